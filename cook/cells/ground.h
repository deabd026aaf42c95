/* The terrain's tree of cells: a tile of heights each, with its share of the colour map. */
#ifndef CELLAR_COOK_CELLS_GROUND_H
#define CELLAR_COOK_CELLS_GROUND_H

#include "cook/cells/cell.h"

/* The root; or NULL, with the reason in the report unless the cook was cancelled. */
cellar_cell *cellar_ground_build(const cellar_context *context, const char *layer_name);

#endif
