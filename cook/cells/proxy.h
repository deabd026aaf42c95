/* A far cell's one mesh: all that stands below it, merged, with its colours baked in. */
#ifndef CELLAR_COOK_CELLS_PROXY_H
#define CELLAR_COOK_CELLS_PROXY_H

#include "cook/cells/aim.h"
#include "cook/cells/cell.h"

/* Makes the proxy the cell's own shape, and raises the cell's error to what was measured. The cell
 * has its origin, content and tallies. Dynamic models and kept materials are left out. */
bool cellar_proxy_build(cellar_cell *cell, const cellar_context *context, const cellar_aim *aim,
                        GError **error);

#endif
