/* Garland and Heckbert's quadric: the sum of squared distances to planes, weighted by area. */
#ifndef CELLAR_COOK_LOD_QUADRIC_H
#define CELLAR_COOK_LOD_QUADRIC_H

#include "cook/geometry/lanes.h"

/* It takes an offset from its own vertex: with a common origin, a dense surface's errors would be
 * lost in rounding. */
typedef struct cellar_quadric {
    float xx;
    float yy;
    float zz;
    float yz;
    float zx;
    float xy;
    cellar_vec slope; /* Half of the gradient at the vertex. */
    float constant;
} cellar_quadric;

static inline float cellar_quadric_weight(const cellar_quadric *q) {
    return q->xx + q->yy + q->zz;
}

static inline cellar_floats cellar_quadric_at(const cellar_quadric *q, cellar_vecs d) {
    const float *slope = q->slope.at;
    const cellar_vecs pull = {
        q->xx * d.x + 2 * (q->xy * d.y + slope[0]),
        q->yy * d.y + 2 * (q->yz * d.z + slope[1]),
        q->zz * d.z + 2 * (q->zx * d.x + slope[2]),
    };
    return cellar_vecs_dot(d, pull) + q->constant;
}

/* `offset` leads from the vertex of `added` to that of `sum`. */
static inline void cellar_quadric_add(cellar_quadric *sum, const cellar_quadric *added,
                                      cellar_vec offset) {
    const float *d = offset.at;
    const cellar_vec bend = {{added->xx * d[0] + added->xy * d[1] + added->zx * d[2],
                              added->xy * d[0] + added->yy * d[1] + added->yz * d[2],
                              added->zx * d[0] + added->yz * d[1] + added->zz * d[2]}};
    const cellar_vec slope = cellar_vec_add(added->slope, bend);
    sum->xx += added->xx;
    sum->yy += added->yy;
    sum->zz += added->zz;
    sum->yz += added->yz;
    sum->zx += added->zx;
    sum->xy += added->xy;
    sum->slope = cellar_vec_add(sum->slope, slope);
    sum->constant += cellar_vec_dot(offset, cellar_vec_add(slope, added->slope)) + added->constant;
}

#endif
