/* The triangles of kept materials, such as water. They may become fewer, but are never baked,
 * thinned or grown, so they are set apart from all that can happen to the others. */
#ifndef CELLAR_COOK_LOD_KEPT_H
#define CELLAR_COOK_LOD_KEPT_H

#include "cook/lod/paint.h"
#include "cook/lod/simplify.h"

typedef struct cellar_kept_split {
    cellar_trimesh *kept; /* Both are the caller's. */
    cellar_trimesh *rest; /* It may have no triangles. */
} cellar_kept_split;

/* False, leaving *out alone, if the mesh has no triangle of a kept material. */
bool cellar_kept_set_apart(const cellar_trimesh *mesh, const cellar_palette *palette,
                           cellar_kept_split *out);

/* As cellar_simplify() with its seams kept, but every island stays, with its outermost corners. */
cellar_simplified cellar_kept_simplify(const cellar_trimesh *mesh, cellar_simplify_desc desc);

#endif
