#include "cook/farm/share.h"

#include "cook/cells/capacity.h"
#include "cook/farm/share_assets.h"
#include "cook/farm/share_cells.h"

/* The tiles of other shards are there too, and draw nothing. */
static void count_tiles(const cellar_cell *tile, cellar_share_tally *tally) {
    tally->cells += tile->own_shape != NULL;
    tally->sure_cells += tile->own_shape != NULL;
    tally->built_cells += tile->built != 0;
    for (guint i = 0; i < cellar_cell_child_count(tile); i++) {
        count_tiles(tile->children->pdata[i], tally);
    }
}

/* It needs no asset, so it comes first: shards that wait for one have done this meanwhile. */
static void build_terrain(const cellar_context *context, cellar_carryover *kept,
                          cellar_share_tally *tally) {
    context->progress->stage = "terrain";
    const cellar_cell *root = cellar_carryover_terrain(kept, context, "terrain");
    if (root != NULL) {
        count_tiles(root, tally);
    }
}

bool cellar_share_build(const cellar_context *context, cellar_carryover *kept, const char *cache,
                        bool keep_going, cellar_share_tally *tally) {
    context->progress->stage = "placements";
    if (!cellar_sheets_read(kept->sheets, context)) {
        return false;
    }
    if (context->world->terrain != NULL) {
        build_terrain(context, kept, tally);
    }

    context->progress->stage = "assets";
    uint64_t doubtful_cells = 0;
    kept->assets = cellar_share_cook_assets(context, kept->sheets, cache, tally, &doubtful_cells);
    if (!cellar_sheets_gather(kept->sheets, context, &kept->assets) ||
        !cellar_capacity_check(context, kept->sheets, CELLAR_MANIFEST_MAX_CELLS) ||
        cellar_context_must_stop(context, keep_going)) {
        return false;
    }

    context->progress->stage = "cells";
    const uint64_t cells_before = tally->cells;
    const bool is_whole = cellar_share_build_cells(context, kept, tally);
    const uint64_t cells = tally->cells - cells_before;
    tally->sure_cells += cells - MIN(cells, doubtful_cells);
    return is_whole && !cellar_context_must_stop(context, keep_going);
}
