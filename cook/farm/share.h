/* Builds one shard's share of a world into the cache. Shards need not run together, nor all of
 * them at all: a share only spares work, and the cook that assembles builds whatever it misses. */
#ifndef CELLAR_COOK_FARM_SHARE_H
#define CELLAR_COOK_FARM_SHARE_H

#include "cook/cells/carryover.h"

typedef struct cellar_share_tally {
    uint64_t cells;       /* In the share. */
    uint64_t built_cells; /* Of those; the others were in the cache. */
    uint64_t built_assets;
    uint64_t sure_cells; /* The fewest that the assembling cook should find thanks to it. */
} cellar_share_tally;

/* For the context's shard, with a `kept` that is new. Faults go to the report. False if the share
 * is not whole; with `keep_going` it is whole without what is faulty. */
bool cellar_share_build(const cellar_context *context, cellar_carryover *kept, const char *cache,
                        bool keep_going, cellar_share_tally *tally);

#endif
