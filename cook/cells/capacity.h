/* Whether a world can have as few cells as a manifest holds, told before any is built. */
#ifndef CELLAR_COOK_CELLS_CAPACITY_H
#define CELLAR_COOK_CELLS_CAPACITY_H

#include "cook/partition/sheets.h"

/* Reports a world whose gathered sheets need more than `max_cells`. It counts only the cells that
 * are certain, so a world that passes by a little may still be refused when it is packed. */
bool cellar_capacity_check(const cellar_context *context, const cellar_sheets *sheets,
                           uint64_t max_cells);

#endif
