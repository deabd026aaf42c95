/* Gives a coarse shape the colours and shading of the mesh that it stands for. */
#ifndef CELLAR_COOK_LOD_BAKE_H
#define CELLAR_COOK_LOD_BAKE_H

#include "cook/lod/paint.h"

/* All borrowed. */
typedef struct cellar_original {
    const cellar_trimesh *mesh;
    const cellar_bvh *bvh; /* Of the mesh. */
    const cellar_palette *palette;
} cellar_original;

/* The shape's triangles with CELLAR_PAINT_BAKED. Each shows what an eye sees of the original
 * through it, from `reach` in front of it to as far behind. */
cellar_trimesh *cellar_bake(const cellar_trimesh *shape, const cellar_original *original,
                            float reach);

#endif
