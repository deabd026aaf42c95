#include "cook/cells/capacity.h"

#include "cook/partition/region.h"

#include <inttypes.h>

typedef struct cell_count {
    uint64_t items;
    uint64_t in_big_models; /* Each of their placements has a tree of its own, under its region. */
} cell_count;

static bool is_always(const cellar_context *context, uint32_t layer) {
    return context->world->layers[layer].stream == CELLAR_SOURCE_STREAM_ALWAYS;
}

/* An always-layer keeps only the leaves of its trees, which are over half. */
static uint64_t count_kept(uint64_t tree_cells, bool keeps_only_leaves) {
    return keeps_only_leaves ? tree_cells / 2 : tree_cells;
}

static void count_items(const cellar_context *context, const cellar_sheets *sheets, uint32_t layer,
                        cell_count *count) {
    g_autoptr(GPtrArray) own = cellar_sheets_of_layer(sheets, layer);
    uint64_t branches = 0;
    for (guint i = 0; i < own->len; i++) {
        const cellar_sheet *sheet = own->pdata[i];
        count->items += sheet->strand.items.count;
        /* A top may be the one cell of its region, and is counted there. */
        branches += sheet->branches;
    }
    count->in_big_models += count_kept(branches, is_always(context, layer));
}

/* Clears the regions. */
static uint64_t count_regions(cellar_region *regions, uint32_t count, double cell_size_m) {
    uint64_t cells = count;
    for (uint32_t i = 0; i < count; i++) {
        cellar_region parts[CELLAR_REGION_MAX_PARTS];
        const uint32_t part_count = cellar_region_split(&regions[i], cell_size_m, parts);
        cells += count_regions(parts, part_count, cell_size_m);
        cellar_region_clear(&regions[i]);
    }
    return cells;
}

static uint64_t count_grid(const cellar_context *context, const cellar_sheets *sheets,
                           uint32_t layer) {
    g_autoptr(GArray) strands = cellar_sheets_list_strands(sheets, layer);
    cellar_region roots[CELLAR_REGION_MAX_PARTS];
    const uint32_t count = cellar_region_roots(strands, context->cell_size_m, roots);
    return count_kept(count_regions(roots, count, context->cell_size_m), is_always(context, layer));
}

bool cellar_capacity_check(const cellar_context *context, const cellar_sheets *sheets,
                           uint64_t max_cells) {
    const cellar_source_world *world = context->world;
    cell_count count = {0};
    for (uint32_t i = 0; i < world->layer_count; i++) {
        count_items(context, sheets, i, &count);
    }

    /* A grid has fewer than two regions for each item, so most worlds need not be divided. */
    uint64_t cells = count.in_big_models;
    const bool may_overflow = cells + 2 * count.items > max_cells;
    for (uint32_t i = 0; i < world->layer_count && may_overflow && cells <= max_cells; i++) {
        cells += count_grid(context, sheets, i);
    }
    if (cells <= max_cells) {
        return true;
    }

    const bool is_by_big_models = count.in_big_models > cells / 2;
    cellar_report_error(context->report, NULL, 0,
                        "%s: it needs at least %" PRIu64 " cells, and the limit is %" PRIu64 "; %s",
                        world->name, cells, max_cells,
                        is_by_big_models
                            ? "each placement of a very detailed model has cells of its "
                              "own, so place fewer of those, or simplify them"
                            : "give it a larger cell_size");
    return false;
}
