/* Items as the payloads of draw lists and play blobs. A leaf's items must be sorted first. */
#ifndef CELLAR_COOK_CELLS_LISTS_H
#define CELLAR_COOK_CELLS_LISTS_H

#include "cook/cells/cell.h"

/* Of those that have a model which is an instance in that cell. Empty if there are none. */
GBytes *cellar_list_instances(cellar_items items, const cellar_cell *cell, GError **error);

/* Of those that have a solid that is not a big model's. Empty if there are none. */
GBytes *cellar_list_colliders(cellar_items items, const double origin[3]);

/* Of those that are placements. Empty if there are none. */
GBytes *cellar_list_entities(cellar_items items, uint32_t *count, GError **error);

/* Adds a blob unless the payload is empty. */
void cellar_list_add_blob(cellar_draft *draft, cellar_blob_kind kind, GBytes *payload);

/* Into an order that depends on nothing but the items themselves. */
void cellar_items_sort(cellar_items items);

#endif
