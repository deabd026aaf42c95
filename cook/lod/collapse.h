/* meshoptimizer's edge collapse, the same to its callers whichever release is linked. */
#ifndef CELLAR_COOK_LOD_COLLAPSE_H
#define CELLAR_COOK_LOD_COLLAPSE_H

#include "cook/geometry/space.h"

typedef struct cellar_collapse {
    const cellar_vec *positions;
    const uint8_t *locks; /* NULL, or for each vertex 1 if it must stay and 0 if not. */
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
    size_t target_index_count;
    float max_error;
    bool lock_borders;
    bool may_prune;     /* Small loose parts may go whole, locks or no locks. */
    bool must_not_fold; /* A fold in a flat surface costs no error, but shows if it is blended. */
} cellar_collapse;

/* Fills `out`, which holds index_count, and returns how many indices are left. The error is in the
 * positions' units. */
size_t cellar_collapse_run(const cellar_collapse *job, uint32_t *out, float *error);

/* The longest side of the box round its positions. */
float cellar_collapse_extent(const cellar_collapse *job);

/* Such as "meshoptimizer 1.0". The caller frees it. */
char *cellar_collapse_library_version(void);

#endif
