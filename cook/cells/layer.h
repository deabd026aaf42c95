/* Builds a layer's trees of cells, depth first and on all cores. */
#ifndef CELLAR_COOK_CELLS_LAYER_H
#define CELLAR_COOK_CELLS_LAYER_H

#include "cook/cells/shelf.h"
#include "cook/partition/region.h"

/* Returns the roots, which the array owns; or NULL, with the reason in the report unless the cook
 * was cancelled. It reorders the items within their strands. Subtrees that are on the shelf are
 * taken from it, and new ones are put there. */
GPtrArray *cellar_layer_build(const cellar_context *context, const cellar_source_layer *layer,
                              const GArray *strands, cellar_shelf *shelf);

/* The same for one region of the layer, which is among its roots or below them. */
GPtrArray *cellar_layer_build_part(const cellar_context *context, const cellar_source_layer *layer,
                                   const cellar_region *region, bool is_root, cellar_shelf *shelf);

#endif
