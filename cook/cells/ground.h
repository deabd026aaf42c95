/* The terrain's tree of cells: a tile of heights each, with its share of the colour map. */
#ifndef CELLAR_COOK_CELLS_GROUND_H
#define CELLAR_COOK_CELLS_GROUND_H

#include "cook/cells/cell.h"

/* The root; or NULL, with the reason in the report unless the cook was cancelled. */
cellar_cell *cellar_ground_build(const cellar_context *context, const char *layer_name,
                                 cellar_hash *inputs);

/* Stands for all that the tree depends on, as it is now. The above sets `inputs` to the same, for
 * what it read. */
cellar_hash cellar_ground_inputs(const cellar_context *context);

#endif
