/* The exact bounds of what is placed. A cell's bounds hold the turned boxes of its models, which
 * reach farther than the models do. */
#ifndef CELLAR_COOK_PARTITION_EXTENT_H
#define CELLAR_COOK_PARTITION_EXTENT_H

#include "cook/partition/items.h"

/* What the boxes alone tell. */
typedef struct cellar_extent {
    cellar_bounds inner; /* The models reach at least this far. */
    cellar_bounds outer; /* And no farther than this. */

    /* The last refinement, since most cooks of a watch ask for the same again. */
    bool was_refined;
    cellar_bounds refined_from;
    cellar_bounds refined_to;
} cellar_extent;

cellar_extent cellar_extent_of_items(cellar_items items);

/* Grows the bounds to hold every vertex and capture of the items, whose extent is given. It decodes
 * only the meshes whose boxes reach past the bounds, so first add all the inner bounds that are
 * known. */
bool cellar_extent_refine(cellar_bounds *bounds, cellar_extent *extent, cellar_items items,
                          GError **error);

#endif
