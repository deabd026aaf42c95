/* Makes a mesh with fewer triangles, on the same vertices' positions. */
#ifndef CELLAR_COOK_LOD_SIMPLIFY_H
#define CELLAR_COOK_LOD_SIMPLIFY_H

#include "cook/geometry/trimesh.h"

typedef enum cellar_simplify_method {
    /* Keeps the borders between materials, UV islands and colours, so materials still fit. */
    CELLAR_SIMPLIFY_KEEPING_SEAMS,
    /* These two keep only the shape: the result needs cellar_bake(). */
    CELLAR_SIMPLIFY_SHAPE,
    /* Merges the vertices in each box of a grid. It is crude, but no mesh can resist it. */
    CELLAR_SIMPLIFY_ON_GRID,
} cellar_simplify_method;

typedef struct cellar_simplify_desc {
    cellar_simplify_method method;
    uint32_t target_triangles;
    float max_error; /* It stops short of the target here. The grid ignores this. */
    /* Open edges stay as they are, and the triangles that they need are added to the target. */
    bool lock_borders;
    /* Whether a lattice position must stay. May be NULL. */
    bool (*is_locked)(const void *data, const int32_t position[3]);
    const void *lock_data;
    /* Small loose parts may go whole. At a cut one may be a scrap of a large surface. */
    bool may_prune;
    bool must_not_fold; /* A fold in a flat surface costs no error, but shows if it is blended. */
} cellar_simplify_desc;

typedef struct cellar_simplified {
    cellar_trimesh *mesh; /* The caller's. It may have no triangles. */
    float error;          /* The simplifier's own estimate. */
    uint32_t border_triangles;
} cellar_simplified;

cellar_simplified cellar_simplify(const cellar_trimesh *mesh, const cellar_simplify_desc *desc);

#endif
