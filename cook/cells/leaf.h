/* The cells that hold the authored content. */
#ifndef CELLAR_COOK_CELLS_LEAF_H
#define CELLAR_COOK_CELLS_LEAF_H

#include "cook/cells/cell.h"

/* For sorted items, none of them a big model. It takes the name. */
cellar_cell *cellar_leaf_build(const cellar_context *context, const cellar_source_layer *layer,
                               char *name, const double origin[3], cellar_items items,
                               GError **error);

/* The tree of one item's big model, moved to where the item stands. Its blobs are the model's,
 * however often that is placed. The cells' names start with the layer's. */
cellar_cell *cellar_leaf_hang(const cellar_context *context, const cellar_source_layer *layer,
                              const cellar_item *item, GError **error);

/* Sorts the tallies by model, and makes one of those for the same model. */
void cellar_tallies_merge(GArray *tallies);

#endif
