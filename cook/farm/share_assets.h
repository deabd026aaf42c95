/* The assets of a shard. Each is cooked by one shard, whether they run together or in turn. */
#ifndef CELLAR_COOK_FARM_SHARE_ASSETS_H
#define CELLAR_COOK_FARM_SHARE_ASSETS_H

#include "cook/farm/share.h"

/* Returns the assets that cells are shared out over, which are the same in every shard. A *tile*,
 * a large file that is hardly placed, is not among them: its own shard cooks it, and no other
 * waits for it. `doubtful_cells` says how many cells may come out wrong for the lack of tiles. The
 * sheets must have been read. */
cellar_assets cellar_share_cook_assets(const cellar_context *context, const cellar_sheets *sheets,
                                       const char *cache, cellar_share_tally *tally,
                                       uint64_t *doubtful_cells);

#endif
