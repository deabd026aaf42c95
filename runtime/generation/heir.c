#include "runtime/generation/heir.h"

#include "runtime/generation/pairing.h"
#include "runtime/host/colliders.h"

typedef struct inheritance {
    const cellar_catalog *catalog; /* The heir's. */
    const uint32_t *successors;
    bool *is_in_base;
    uint64_t common_bytes;
} inheritance;

typedef void blob_visitor(inheritance *self, const cellar_catalog *catalog, uint32_t blob);

static void visit_cells(inheritance *self, const cellar_catalog *catalog, cellar_range cells,
                        cellar_side side, blob_visitor *visit) {
    for (uint32_t cell = cells.first; cell < cells.first + cells.count; cell++) {
        const cellar_closure closure = cellar_catalog_closure(catalog, cell, side);
        for (uint32_t i = 0; i < closure.count; i++) {
            visit(self, catalog, closure.blobs[i]);
        }
    }
}

/* The blobs that cellar_planner_base_bytes() counts. */
static void visit_base(inheritance *self, const cellar_catalog *catalog, blob_visitor *visit) {
    for (uint32_t i = 0; i < catalog->manifest.layer_count; i++) {
        const cellar_layer_record *layer = &catalog->manifest.layers[i];
        if (layer->strategy == CELLAR_LAYER_RECORD_GRID) {
            visit_cells(self, catalog, cellar_catalog_roots(catalog, i), CELLAR_SIDE_DRAW, visit);
        } else if (layer->strategy == CELLAR_LAYER_RECORD_ALWAYS) {
            visit_cells(self, catalog, layer->cells, CELLAR_SIDE_DRAW, visit);
            visit_cells(self, catalog, layer->cells, CELLAR_SIDE_PLAY, visit);
        }
    }
}

static void mark_in_base(inheritance *self, const cellar_catalog *catalog, uint32_t blob) {
    (void)catalog;
    self->is_in_base[blob] = true;
}

static void count_if_common(inheritance *self, const cellar_catalog *before, uint32_t old_blob) {
    (void)before;
    const uint32_t blob = self->successors[old_blob];
    if (blob != CELLAR_NO_INDEX && self->is_in_base[blob]) {
        self->is_in_base[blob] = false;
        self->common_bytes += self->catalog->blobs[blob].cost_bytes;
    }
}

static void share_resources(const cellar_heir *heir, const cellar_generation *before) {
    for (uint32_t i = 0; i < before->catalog.manifest.blob_count; i++) {
        if (heir->successors[i] != CELLAR_NO_INDEX) {
            heir->generation->resources[heir->successors[i]] = before->resources[i];
        }
    }
}

bool cellar_heir_prepare(cellar_heir *heir, cellar_generation *generation,
                         const cellar_generation *before, const cellar_world_placement *placement) {
    const cellar_manifest *manifest = &generation->catalog.manifest;
    cellar_arena *arena = &heir->arena;
    inheritance self = {.catalog = &generation->catalog};
    self.is_in_base = cellar_arena_take(arena, manifest->blob_count, sizeof(bool));
    heir->successors = cellar_pair_blobs(&before->catalog, &generation->catalog, arena);
    self.successors = heir->successors;
    heir->generation = generation;
    heir->cells = cellar_pair_cells(&before->catalog, &generation->catalog, arena);
    cellar_plan_init(&heir->last, &generation->catalog, arena);
    cellar_cut_init(&heir->cut, generation, placement, &generation->arena);
    if (arena->failed || !cellar_generation_list_resources(generation)) {
        return false;
    }

    share_resources(heir, before);
    if (!cellar_generation_furnish(generation, before->catalog.band_count)) {
        return false;
    }
    visit_base(&self, self.catalog, mark_in_base);
    visit_base(&self, &before->catalog, count_if_common);
    heir->extra_bytes = generation->base_bytes - self.common_bytes;
    return true;
}

static void take_layers(cellar_heir *heir, const cellar_generation *before) {
    cellar_generation *generation = heir->generation;
    const cellar_manifest *manifest = &generation->catalog.manifest;
    for (uint32_t i = 0; i < manifest->layer_count; i++) {
        for (uint32_t old = 0; old < before->catalog.manifest.layer_count; old++) {
            if (before->catalog.manifest.layers[old].id == manifest->layers[i].id) {
                generation->triggered[i] =
                    before->triggered[old] &&
                    manifest->layers[i].strategy == CELLAR_LAYER_RECORD_TRIGGER;
                generation->hidden[i] = before->hidden[old];
                heir->last.layers[i] = before->plan->layers[old];
            }
        }
    }
}

static void take_holdings(cellar_generation *generation, const cellar_generation *before) {
    const cellar_manifest *manifest = &generation->catalog.manifest;
    cellar_holdings *holdings = &generation->holdings;
    if (holdings->held_count == 0 && before->holdings.held_count == 0) {
        return;
    }
    holdings->held_count = 0;
    for (uint32_t i = 0; i < manifest->asset_count; i++) {
        const uint32_t old =
            cellar_manifest_find_asset(&before->catalog.manifest, manifest->assets[i].id);
        holdings->by_asset[i].count =
            old != CELLAR_NO_INDEX ? before->holdings.by_asset[old].count : 0;
        holdings->held_count += holdings->by_asset[i].count > 0;
    }
}

/* Enough for hysteresis and grace times, which ask only about one cell at a time. */
static void take_plan(cellar_heir *heir, const cellar_generation *before) {
    const cellar_catalog *catalog = &heir->generation->catalog;
    cellar_plan *last = &heir->last;
    last->short_of_memory = before->plan->short_of_memory;
    for (uint32_t i = 0; i < before->plan->cell_count; i++) {
        cellar_plan_cell entry = before->plan->cells[i];
        entry.cell = heir->cells[entry.cell];
        if (entry.cell != CELLAR_NO_INDEX && cellar_plan_find_cell(last, entry.cell) == NULL) {
            last->places[CELLAR_SIDE_DRAW][entry.cell] = last->cell_count;
            last->cells[last->cell_count++] = entry;
        }
    }
    for (uint32_t i = 0; i < before->plan->play_count; i++) {
        cellar_plan_play play = before->plan->plays[i];
        play.cell = heir->cells[play.cell];
        if (play.cell != CELLAR_NO_INDEX && cellar_catalog_has_play(catalog, play.cell) &&
            cellar_plan_find_play(last, play.cell) == NULL) {
            last->places[CELLAR_SIDE_PLAY][play.cell] = last->play_count;
            last->plays[last->play_count++] = play;
        }
    }
}

void cellar_heir_plan(cellar_heir *heir, const cellar_generation *before,
                      const cellar_plan_input *input) {
    cellar_generation *generation = heir->generation;
    cellar_plan_clear(&heir->last, &generation->catalog);
    take_layers(heir, before);
    take_plan(heir, before);
    take_holdings(generation, before);
    cellar_overrides_inherit(&generation->overrides, &before->overrides);

    cellar_plan_input own = *input;
    own.triggered = generation->triggered;
    own.overrides = &generation->overrides;
    own.holdings = &generation->holdings;
    own.last = input->last != NULL ? &heir->last : NULL;
    if (own.memory_bytes < generation->base_bytes) {
        own.memory_bytes = generation->base_bytes;
    }
    cellar_generation_drop_plan(generation, cellar_generation_replan(generation, &own));
}

static bool play_alike(const cellar_generation *generation, uint32_t cell,
                       const cellar_generation *before, uint32_t old_cell) {
    const cellar_closure now = cellar_catalog_closure(&generation->catalog, cell, CELLAR_SIDE_PLAY);
    const cellar_closure then =
        cellar_catalog_closure(&before->catalog, old_cell, CELLAR_SIDE_PLAY);
    bool are_alike =
        now.count == then.count && cellar_colliders_are_alike(generation, cell, before, old_cell);
    for (uint32_t i = 0; are_alike && i < now.count; i++) {
        are_alike = generation->resources[now.blobs[i]] == before->resources[then.blobs[i]];
    }
    return are_alike;
}

/* The host hears nothing of it. */
static void move_entities(cellar_generation *generation, uint32_t cell, cellar_generation *before,
                          uint32_t old_cell) {
    cellar_cell_status *status = &generation->cells[cell];
    cellar_cell_status *old = &before->cells[old_cell];
    cellar_cell_engage(generation, cell);
    cellar_colliders_pass_on(generation, cell, before, old_cell);
    status->active = old->active;
    status->offered_count = old->offered_count;
    status->active_count = old->active_count;
    old->offered_count = 0;
    old->active_count = 0;
}

void cellar_heir_take_entities(cellar_heir *heir, cellar_generation *before) {
    cellar_generation *generation = heir->generation;
    for (uint32_t i = 0; i < before->engaged.count; i++) {
        const uint32_t old_cell = before->engaged.cells[i];
        const uint32_t cell = heir->cells[old_cell];
        if (cell != CELLAR_NO_INDEX && play_alike(generation, cell, before, old_cell) &&
            !cellar_overrides_are_lost(&before->overrides, old_cell,
                                       &generation->catalog.manifest)) {
            move_entities(generation, cell, before, old_cell);
        }
    }
}
