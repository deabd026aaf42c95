/* Builds a layer's trees of cells, depth first and on all cores. */
#ifndef CELLAR_COOK_CELLS_LAYER_H
#define CELLAR_COOK_CELLS_LAYER_H

#include "cook/cells/cell.h"

/* Returns the roots, which the array owns; or NULL, with the reason in the report unless the cook
 * was cancelled. It reorders the items. */
GPtrArray *cellar_layer_build(const cellar_context *context, const cellar_source_layer *layer,
                              cellar_items items);

#endif
