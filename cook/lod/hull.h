/* The last levels of a model: a few faces fitted to its silhouette. An edge collapse that goes so
 * far leaves slivers or nothing. Both results need cellar_bake(). */
#ifndef CELLAR_COOK_LOD_HULL_H
#define CELLAR_COOK_LOD_HULL_H

#include "cook/lod/cover.h"
#include "cook/lod/silhouette.h"

/* A tapered box, which serves for a house or a tree, on a plate if the model stands on a tile. */
cellar_trimesh *cellar_hull_block(const cellar_silhouette *silhouette, const cellar_cover *cover,
                                  int32_t lattice_log2);

/* One level quad, for a road or a lawn; NULL unless the model is flat. */
cellar_trimesh *cellar_hull_plate(const cellar_silhouette *silhouette, int32_t lattice_log2);

#endif
