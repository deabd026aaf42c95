/* The graph of what assets need. */
#ifndef CELLAR_COOK_WORLD_NEEDS_H
#define CELLAR_COOK_WORLD_NEEDS_H

#include "cook/world/json_fields.h"
#include "cook/world/world.h"

/* Reports each cycle with its chain, and removes the need that closes it. `list` is the
 * "assets" that they were read from. */
void cellar_needs_break_cycles(cellar_source_asset *assets, uint32_t count,
                               const cellar_fields *list);

#endif
