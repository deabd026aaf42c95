/* Four numbers, or four vectors, that are worked on at once. Each lane rounds as a lone float
 * would, so the results are the same on every processor. */
#ifndef CELLAR_COOK_GEOMETRY_LANES_H
#define CELLAR_COOK_GEOMETRY_LANES_H

#include "cook/geometry/space.h"

#include <string.h>

enum { CELLAR_LANES = 4 };

typedef float cellar_floats __attribute__((vector_size(CELLAR_LANES * sizeof(float))));
/* A comparison gives these, with -1 for true. */
typedef int32_t cellar_ints __attribute__((vector_size(CELLAR_LANES * sizeof(int32_t))));

typedef struct cellar_vecs {
    cellar_floats x;
    cellar_floats y;
    cellar_floats z;
} cellar_vecs;

static inline cellar_floats cellar_floats_load(const float *values) {
    cellar_floats loaded;
    memcpy(&loaded, values, sizeof(loaded));
    return loaded;
}

static inline void cellar_floats_store(float *values, cellar_floats stored) {
    memcpy(values, &stored, sizeof(stored));
}

static inline cellar_ints cellar_ints_load(const uint32_t *values) {
    cellar_ints loaded;
    memcpy(&loaded, values, sizeof(loaded));
    return loaded;
}

static inline cellar_floats cellar_floats_abs(cellar_floats a) {
    return (cellar_floats)((cellar_ints)a & INT32_MAX);
}

static inline cellar_floats cellar_floats_sqrt(cellar_floats a) {
    return (cellar_floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

static inline float cellar_floats_sum(cellar_floats a) {
    return (a[0] + a[2]) + (a[1] + a[3]);
}

static inline float cellar_floats_least(cellar_floats a) {
    const float even = a[0] < a[2] ? a[0] : a[2];
    const float odd = a[1] < a[3] ? a[1] : a[3];
    return even < odd ? even : odd;
}

/* A bit for each lane of a comparison, the first lowest. */
static inline uint32_t cellar_ints_bits(cellar_ints truths) {
    const cellar_ints bits = truths & (cellar_ints){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
}

static inline cellar_vecs cellar_vecs_sub(cellar_vecs a, cellar_vec b) {
    return (cellar_vecs){a.x - b.at[0], a.y - b.at[1], a.z - b.at[2]};
}

static inline cellar_floats cellar_vecs_dot(cellar_vecs a, cellar_vecs b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline cellar_vecs cellar_vecs_cross(cellar_vecs a, cellar_vecs b) {
    return (cellar_vecs){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#endif
