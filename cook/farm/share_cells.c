#include "cook/farm/share_cells.h"

#include "cook/cells/layer.h"

enum {
    /* What a cell costs besides its items, in items. */
    ITEMS_PER_CELL = 32,
    /* A smaller subtree is never parted, so that however many shards there are, the cells in no
     * share stay few beside the others. */
    LEAST_PARTED_CELLS = 48,
};

/* A region with all that it will split into. */
typedef struct subtree {
    const cellar_source_layer *layer;
    cellar_region region;
    bool is_root;
    uint64_t cells;
    uint64_t weight;
    struct subtree *parts;
    uint32_t part_count;
} subtree;

typedef struct cell_share {
    const cellar_context *context;
    cellar_shelf *shelf;
    uint64_t total_weight;
    GPtrArray *own; /* Of subtree. */

    _Atomic uint64_t cells;
    _Atomic uint64_t built_cells;
    _Atomic bool has_failed;
} cell_share;

static void clear_subtree(gpointer data) {
    subtree *tree = data;
    for (uint32_t i = 0; i < tree->part_count; i++) {
        clear_subtree(&tree->parts[i]);
    }
    g_free(tree->parts);
    cellar_region_clear(&tree->region);
}

static void survey(subtree *tree, double cell_size_m) {
    cellar_region narrowed = tree->region;
    cellar_region regions[CELLAR_REGION_MAX_PARTS];
    tree->part_count = cellar_region_split(&narrowed, cell_size_m, regions);
    tree->parts = g_new0(subtree, tree->part_count);
    tree->cells = 1;
    for (uint32_t i = 0; i < tree->part_count; i++) {
        tree->parts[i] = (subtree){.layer = tree->layer, .region = regions[i]};
        survey(&tree->parts[i], cell_size_m);
        tree->cells += tree->parts[i].cells;
    }
    tree->weight = tree->region.census.items + tree->cells * ITEMS_PER_CELL;
}

static void survey_layer(const cellar_context *context, const cellar_sheets *sheets, uint32_t layer,
                         GArray *roots) {
    g_autoptr(GArray) strands = cellar_sheets_list_strands(sheets, layer);
    cellar_region regions[CELLAR_REGION_MAX_PARTS];
    const uint32_t count = cellar_region_roots(strands, context->cell_size_m, regions);
    for (uint32_t i = 0; i < count; i++) {
        subtree root = {&context->world->layers[layer], regions[i], .is_root = true};
        survey(&root, context->cell_size_m);
        g_array_append_val(roots, root);
    }
}

static uint64_t shard_at(const cell_share *self, uint64_t weight_before) {
    return weight_before * self->context->shard.count / self->total_weight;
}

static void choose(cell_share *self, subtree *tree, uint64_t weight_before) {
    const bool lies_across =
        shard_at(self, weight_before) != shard_at(self, weight_before + tree->weight - 1);
    if (lies_across && tree->cells >= LEAST_PARTED_CELLS) {
        for (uint32_t i = 0; i < tree->part_count; i++) {
            choose(self, &tree->parts[i], weight_before);
            weight_before += tree->parts[i].weight;
        }
    } else if (shard_at(self, weight_before + tree->weight / 2) == self->context->shard.index) {
        g_ptr_array_add(self->own, tree);
        cellar_progress_expect(self->context->progress,
                               tree->region.census.items * CELLAR_WORK_PER_PLACEMENT);
    }
}

static void count_cells(cell_share *self, const GPtrArray *cells) {
    for (guint i = 0; cells != NULL && i < cells->len; i++) {
        const cellar_cell *cell = cells->pdata[i];
        self->cells++;
        self->built_cells += cell->built != 0;
        count_cells(self, cell->children);
    }
}

static void build_subtree(void *data, size_t index) {
    cell_share *self = data;
    const subtree *tree = self->own->pdata[index];
    g_autoptr(GPtrArray) tops = cellar_layer_build_part(self->context, tree->layer, &tree->region,
                                                        tree->is_root, self->shelf);
    if (tops == NULL) {
        self->has_failed = true;
    }
    count_cells(self, tops);
}

bool cellar_share_build_cells(const cellar_context *context, cellar_carryover *kept,
                              cellar_share_tally *tally) {
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(subtree));
    g_array_set_clear_func(roots, clear_subtree);
    for (uint32_t layer = 0; layer < context->world->layer_count; layer++) {
        survey_layer(context, kept->sheets, layer, roots);
    }

    g_autoptr(GPtrArray) own = g_ptr_array_new();
    cell_share self = {.context = context, .shelf = kept->shelf, .own = own};
    for (guint i = 0; i < roots->len; i++) {
        self.total_weight += g_array_index(roots, subtree, i).weight;
    }
    uint64_t weight_before = 0;
    for (guint i = 0; i < roots->len; i++) {
        subtree *root = &g_array_index(roots, subtree, i);
        choose(&self, root, weight_before);
        weight_before += root->weight;
    }

    cellar_jobs_for_each(context->jobs, own->len, build_subtree, &self);
    tally->cells += self.cells;
    tally->built_cells += self.built_cells;
    return !self.has_failed;
}
