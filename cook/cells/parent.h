/* A cell that stands for its children from afar. A near one draws their instances with coarser
 * models; a far one draws a proxy. */
#ifndef CELLAR_COOK_CELLS_PARENT_H
#define CELLAR_COOK_CELLS_PARENT_H

#include "cook/cells/cell.h"

/* The cell has its origin and its children, and `items` are all of theirs. */
bool cellar_parent_build(cellar_cell *cell, const cellar_context *context, double width_m,
                         GError **error);

#endif
