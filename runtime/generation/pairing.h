/* Finds, for each blob and each cell of one catalog, the same one in the next. */
#ifndef CELLAR_RUNTIME_GENERATION_PAIRING_H
#define CELLAR_RUNTIME_GENERATION_PAIRING_H

#include "runtime/catalog/catalog.h"

/* Both return an array in `arena`, by index in `before`, of indices in `after` or CELLAR_NO_INDEX.
 * No index is in it twice. NULL when out of memory. */
uint32_t *cellar_pair_blobs(const cellar_catalog *before, const cellar_catalog *after,
                            cellar_arena *arena);
uint32_t *cellar_pair_cells(const cellar_catalog *before, const cellar_catalog *after,
                            cellar_arena *arena);

#endif
