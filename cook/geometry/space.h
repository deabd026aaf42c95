/* Vectors in floats, and transforms and boxes in the doubles that world positions need. */
#ifndef CELLAR_COOK_GEOMETRY_SPACE_H
#define CELLAR_COOK_GEOMETRY_SPACE_H

#include "formats/manifest.h"

#include <math.h>

typedef struct cellar_vec {
    float at[3];
} cellar_vec;

static inline cellar_vec cellar_vec_add(cellar_vec a, cellar_vec b) {
    return (cellar_vec){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

static inline cellar_vec cellar_vec_sub(cellar_vec a, cellar_vec b) {
    return (cellar_vec){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

static inline cellar_vec cellar_vec_scale(cellar_vec a, float factor) {
    return (cellar_vec){{a.at[0] * factor, a.at[1] * factor, a.at[2] * factor}};
}

/* a + b * factor */
static inline cellar_vec cellar_vec_add_scaled(cellar_vec a, cellar_vec b, float factor) {
    return cellar_vec_add(a, cellar_vec_scale(b, factor));
}

static inline float cellar_vec_dot(cellar_vec a, cellar_vec b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline cellar_vec cellar_vec_cross(cellar_vec a, cellar_vec b) {
    return (cellar_vec){{a.at[1] * b.at[2] - a.at[2] * b.at[1],
                         a.at[2] * b.at[0] - a.at[0] * b.at[2],
                         a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline float cellar_vec_length(cellar_vec a) {
    /* In doubles, because the square of a small triangle's area underflows a float. */
    const double x = a.at[0];
    const double y = a.at[1];
    const double z = a.at[2];
    return (float)sqrt(x * x + y * y + z * z);
}

/* The zero vector stays zero. */
static inline cellar_vec cellar_vec_unit(cellar_vec a) {
    const float length = cellar_vec_length(a);
    return length > 1e-35f ? cellar_vec_scale(a, 1 / length) : (cellar_vec){{0}};
}

typedef struct cellar_triangle {
    cellar_vec corners[3];
} cellar_triangle;

/* Toward its front, and twice as long as its area. */
static inline cellar_vec cellar_triangle_cross(const cellar_triangle *triangle) {
    return cellar_vec_cross(cellar_vec_sub(triangle->corners[1], triangle->corners[0]),
                            cellar_vec_sub(triangle->corners[2], triangle->corners[0]));
}

static inline float cellar_triangle_area(const cellar_triangle *triangle) {
    return cellar_vec_length(cellar_triangle_cross(triangle)) / 2;
}

/* The point with a weight for each corner. */
static inline cellar_vec cellar_triangle_point(const cellar_triangle *triangle,
                                               cellar_vec weights) {
    cellar_vec point = cellar_vec_scale(triangle->corners[0], weights.at[0]);
    point = cellar_vec_add_scaled(point, triangle->corners[1], weights.at[1]);
    return cellar_vec_add_scaled(point, triangle->corners[2], weights.at[2]);
}

/* Weights that spread evenly over a triangle as `index` counts up. */
cellar_vec cellar_triangle_spread(uint32_t index);

/* Rows, with the translation in the last column. */
typedef struct cellar_affine {
    double m[3][4];
} cellar_affine;

#define CELLAR_AFFINE_IDENTITY ((cellar_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

static inline void cellar_affine_apply(const cellar_affine *affine, const double point[3],
                                       double out[3]) {
    for (int row = 0; row < 3; row++) {
        const double *m = affine->m[row];
        out[row] = m[0] * point[0] + m[1] * point[1] + m[2] * point[2] + m[3];
    }
}

static inline cellar_vec cellar_affine_apply_vec(const cellar_affine *affine, cellar_vec point) {
    double out[3];
    cellar_affine_apply(affine, (const double[3]){point.at[0], point.at[1], point.at[2]}, out);
    return (cellar_vec){{(float)out[0], (float)out[1], (float)out[2]}};
}

/* `inner` first. */
cellar_affine cellar_affine_multiply(const cellar_affine *outer, const cellar_affine *inner);
double cellar_affine_determinant(const cellar_affine *affine);

/* False, leaving *out as it was, for a transform that flattens. */
bool cellar_affine_invert(const cellar_affine *affine, cellar_affine *out);

/* Without the translation, and scaled so that directions keep about their length. */
cellar_affine cellar_affine_for_tangents(const cellar_affine *affine);
cellar_affine cellar_affine_for_normals(const cellar_affine *affine);

/* No length grows by more than this. It is exact unless the transform shears. */
double cellar_affine_stretch(const cellar_affine *affine);

#define CELLAR_BOUNDS_EMPTY \
    ((cellar_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void cellar_bounds_add_point(cellar_bounds *bounds, const double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = point[axis] < bounds->min[axis] ? point[axis] : bounds->min[axis];
        bounds->max[axis] = point[axis] > bounds->max[axis] ? point[axis] : bounds->max[axis];
    }
}

static inline void cellar_bounds_add_vec(cellar_bounds *bounds, cellar_vec point) {
    cellar_bounds_add_point(bounds, (const double[3]){point.at[0], point.at[1], point.at[2]});
}

static inline double cellar_bounds_size(const cellar_bounds *bounds, int axis) {
    return bounds->max[axis] - bounds->min[axis];
}

static inline double cellar_bounds_centre(const cellar_bounds *bounds, int axis) {
    return (bounds->min[axis] + bounds->max[axis]) / 2;
}

bool cellar_bounds_is_empty(const cellar_bounds *bounds);
void cellar_bounds_add(cellar_bounds *bounds, const cellar_bounds *other);
int cellar_bounds_longest_axis(const cellar_bounds *bounds);

/* Its longest side; 0 if it is empty. */
double cellar_bounds_extent(const cellar_bounds *bounds);

cellar_bounds cellar_bounds_transform(const cellar_bounds *bounds, const cellar_affine *affine);

#endif
