/* The exact bounds of what is placed. A cell's bounds hold the turned boxes of its models, which
 * reach farther than the models do. */
#ifndef CELLAR_COOK_CELLS_EXTENT_H
#define CELLAR_COOK_CELLS_EXTENT_H

#include "cook/partition/items.h"

/* Grows the bounds to hold every vertex of the items. It decodes only the few meshes whose boxes
 * reach past what is known. */
bool cellar_extent_add_items(cellar_bounds *bounds, cellar_items items, GError **error);

#endif
