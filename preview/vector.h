/* The little that the preview needs of vectors in doubles; cglm has only floats. */
#ifndef CELLAR_PREVIEW_VECTOR_H
#define CELLAR_PREVIEW_VECTOR_H

#include <math.h>
#include <stdbool.h>

static inline double cellar_dvec_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void cellar_dvec_cross(const double a[3], const double b[3], double out[3]) {
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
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

/* Distances along a ray. */
typedef struct cellar_span {
    double near_m;
    double far_m;
} cellar_span;

/* Whether a ray crosses the box, grown by `margin_m`, and where. */
static inline bool cellar_dvec_cross_box(const double origin[3], const double direction[3],
                                         const double min[3], const double max[3], double margin_m,
                                         cellar_span *out) {
    *out = (cellar_span){0, INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        const double low_m = (min[axis] - margin_m - origin[axis]) / direction[axis];
        const double high_m = (max[axis] + margin_m - origin[axis]) / direction[axis];
        out->near_m = fmax(out->near_m, fmin(low_m, high_m));
        out->far_m = fmin(out->far_m, fmax(low_m, high_m));
    }
    return out->near_m < out->far_m;
}

/* Bit N of `corner` chooses the far side along axis N. */
static inline void cellar_dvec_box_corner(const double min[3], const double max[3], int corner,
                                          double out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = (corner & (1 << axis)) != 0 ? max[axis] : min[axis];
    }
}

#endif
