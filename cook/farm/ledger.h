/* What shards have put into a cache, so that the cook that assembles notices if it is gone:
 *
 *     shards/WORLD/I-of-N    the cells that shard I left for the world at that path, as text */
#ifndef CELLAR_COOK_FARM_LEDGER_H
#define CELLAR_COOK_FARM_LEDGER_H

#include "cook/steps/shard.h"

#include <glib.h>

/* Failing to write it is no error: it only costs the warning below. */
void cellar_ledger_record(const char *cache, const char *source, cellar_shard shard,
                          uint64_t cells);

/* Removes the world's records. Returns a warning, which the caller frees, if they promised clearly
 * more cells than a cook has just found; else NULL. */
char *cellar_ledger_settle(const char *cache, const char *source, uint64_t reused_cells);

#endif
