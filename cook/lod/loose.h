/* A forest that was exported as one mesh. An edge collapse would flatten its trees and then take
 * them a district at a time. So they keep a few faces each, are thinned evenly when that is too
 * many, and grow until they hide as much as they all did. */
#ifndef CELLAR_COOK_LOD_LOOSE_H
#define CELLAR_COOK_LOD_LOOSE_H

#include "cook/lod/model_cut.h"

typedef struct cellar_loose_split {
    cellar_trimesh *loose; /* The parts that stay. Both meshes are the caller's. */
    cellar_trimesh *rest;
    uint32_t least_triangles; /* That `loose` should keep. */
} cellar_loose_split;

/* False, leaving *out alone, unless the mesh has a crowd of small parts off the node's cut. */
bool cellar_loose_set_apart(const cellar_trimesh *mesh, const cellar_model_cut_node *node,
                            const cellar_bounds *bounds, cellar_loose_split *out);

/* `coarse` was simplified from `fine`, and has only positions that it has. Parts that touch the
 * node's cut stay where they are, and nothing leaves `bounds`. */
void cellar_loose_regrow(cellar_trimesh *coarse, const cellar_trimesh *fine,
                         const cellar_model_cut_node *node, const cellar_bounds *bounds);

#endif
