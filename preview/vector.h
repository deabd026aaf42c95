/* The little that the preview needs of vectors in doubles; cglm has only floats. */
#ifndef CELLAR_PREVIEW_VECTOR_H
#define CELLAR_PREVIEW_VECTOR_H

#include <math.h>

static inline double cellar_dvec_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double cellar_dvec_distance(const double a[3], const double b[3]) {
    const double between[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    return sqrt(cellar_dvec_dot(between, between));
}

static inline void cellar_dvec_advance(double point[3], const double direction[3], double length) {
    for (int axis = 0; axis < 3; axis++) {
        point[axis] += direction[axis] * length;
    }
}

/* The difference is taken first, so that it keeps its precision far from the origin. */
static inline void cellar_dvec_offset(const double point[3], const double origin[3], float out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = (float)(point[axis] - origin[axis]);
    }
}

/* Zero inside the box. */
static inline double cellar_dvec_distance_to_box(const double point[3], const double min[3],
                                                 const double max[3]) {
    double nearest[3];
    for (int axis = 0; axis < 3; axis++) {
        nearest[axis] = fmin(fmax(point[axis], min[axis]), max[axis]);
    }
    return cellar_dvec_distance(point, nearest);
}

/* Bit N of `corner` chooses the far side along axis N. */
static inline void cellar_dvec_box_corner(const double min[3], const double max[3], int corner,
                                          double out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = (corner & (1 << axis)) != 0 ? max[axis] : min[axis];
    }
}

#endif
