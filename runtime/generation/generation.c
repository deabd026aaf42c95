#include "runtime/generation/generation.h"

#include "runtime/draw/batches.h"

#include <assert.h>

static void claim(cellar_generation *generation, uint32_t blob) {
    const cellar_catalog *catalog = &generation->catalog;
    cellar_resource *resource = generation->resources[blob];
    resource->blob = &catalog->manifest.blobs[blob];
    resource->origin = catalog->blobs[blob].origin;
    resource->recipe = catalog->blobs[blob].recipe;
    resource->pak = resource->recipe == NULL ? &catalog->manifest.paks[resource->blob->pak] : NULL;
}

/* A blob that has moved to another pak has not failed there. */
void cellar_generation_claim_all(cellar_generation *generation) {
    for (uint32_t i = 0; i < generation->catalog.manifest.blob_count; i++) {
        cellar_resource *resource = generation->resources[i];
        if (cellar_generation_owns(generation, i)) {
            continue;
        }
        const cellar_pak_record *pak = resource->pak;
        claim(generation, i);
        if (resource->failures > 0 && pak != NULL &&
            !cellar_hash_equal(pak->hash, resource->pak->hash)) {
            resource->failures = 0;
        }
    }
}

bool cellar_generation_owns(const cellar_generation *generation, uint32_t blob) {
    const cellar_resource *resource = generation->resources[blob];
    return resource != NULL && resource->blob == &generation->catalog.manifest.blobs[blob];
}

bool cellar_generation_list_resources(cellar_generation *generation) {
    generation->resources = cellar_arena_take(
        &generation->arena, generation->catalog.manifest.blob_count, sizeof(void *));
    return generation->resources != NULL;
}

static bool make_resources(cellar_generation *generation) {
    const uint32_t blob_count = generation->catalog.manifest.blob_count;
    for (uint32_t i = 0; i < blob_count; i++) {
        if (generation->resources[i] != NULL) {
            continue;
        }
        cellar_resource *resource = cellar_allocate(generation->arena.allocator, sizeof(*resource));
        if (resource == NULL) {
            return false;
        }
        *resource = (cellar_resource){0};
        generation->resources[i] = resource;
        claim(generation, i);
    }

    for (uint32_t i = 0; i < blob_count; i++) {
        const uint32_t previous = generation->catalog.blobs[i].previous;
        if (previous != CELLAR_NO_INDEX && cellar_generation_owns(generation, i)) {
            generation->resources[i]->previous = generation->resources[previous];
        }
    }
    return true;
}

static bool make_tables(cellar_generation *generation) {
    const cellar_manifest *manifest = &generation->catalog.manifest;
    cellar_arena *arena = &generation->arena;
    generation->cells = cellar_arena_take(arena, cellar_catalog_entry_count(&generation->catalog),
                                          sizeof(cellar_cell_status));
    generation->triggered = cellar_arena_take(arena, manifest->layer_count, sizeof(bool));
    generation->hidden = cellar_arena_take(arena, manifest->layer_count, sizeof(bool));
    generation->waiting.cells = cellar_arena_take(arena, manifest->cell_count, sizeof(uint32_t));
    generation->engaged.cells = cellar_arena_take(arena, manifest->cell_count, sizeof(uint32_t));
    generation->holdings.by_asset =
        cellar_arena_take(arena, manifest->asset_count, sizeof(cellar_holding));
    cellar_overrides_init(&generation->overrides, manifest, arena);
    cellar_planner_init(&generation->planner, &generation->catalog, arena);
    cellar_plan_init(&generation->plans[0], &generation->catalog, arena);
    cellar_plan_init(&generation->plans[1], &generation->catalog, arena);
    generation->plan = &generation->plans[0];
    return !arena->failed && make_resources(generation) && cellar_materials_make(generation);
}

void cellar_generation_price_base(cellar_generation *generation, uint32_t band_count) {
    generation->catalog.band_count = band_count;
    generation->base_bytes = generation->banded_base_bytes[band_count];
    generation->min_memory_bytes =
        generation->fixed_bytes + generation->catalog.load_bytes + generation->base_bytes;
}

bool cellar_generation_furnish(cellar_generation *generation, uint32_t band_count) {
    if (!make_tables(generation)) {
        return false;
    }
    cellar_catalog *catalog = &generation->catalog;
    generation->fixed_bytes =
        generation->arena.bytes + catalog->manifest.blob_count * sizeof(cellar_resource);
    for (uint32_t count = 0; count < CELLAR_BAND_COUNTS; count++) {
        catalog->band_count = count;
        generation->banded_base_bytes[count] = count == 0 || catalog->banded != NULL
                                                   ? cellar_planner_base_bytes(&generation->planner)
                                                   : generation->banded_base_bytes[0];
    }
    cellar_generation_price_base(generation, band_count);
    return true;
}

void cellar_generation_close(cellar_generation *generation) {
    const uint32_t blob_count = generation->catalog.manifest.blob_count;
    for (uint32_t i = 0; generation->resources != NULL && i < blob_count; i++) {
        if (cellar_generation_owns(generation, i)) {
            assert(generation->resources[i]->state == CELLAR_RESOURCE_ABSENT);
            cellar_free(generation->arena.allocator, generation->resources[i],
                        sizeof(cellar_resource));
        }
    }
    cellar_arena_clear(&generation->arena);
}

void cellar_cell_hold(cellar_generation *generation, uint32_t cell, cellar_side side,
                      double now_s) {
    cellar_hold *hold = &generation->cells[cell].holds[side];
    if (hold->count++ > 0) {
        return;
    }
    hold->arrived_count = 0;
    hold->since_s = (float)now_s;
    generation->residency->promised_bytes +=
        cellar_catalog_own_bytes(&generation->catalog, cell, side);

    const cellar_closure closure = cellar_catalog_closure(&generation->catalog, cell, side);
    for (uint32_t i = 0; i < closure.count; i++) {
        cellar_resource_pin(generation->residency, generation->resources[closure.blobs[i]]);
    }
}

void cellar_cell_let_go(cellar_generation *generation, uint32_t cell, cellar_side side) {
    if (--generation->cells[cell].holds[side].count > 0) {
        return;
    }
    if (side == CELLAR_SIDE_DRAW) {
        cellar_batches_free(generation, cell);
        generation->cells[cell].band_count = 0;
    }
    generation->residency->promised_bytes -=
        cellar_catalog_own_bytes(&generation->catalog, cell, side);

    const cellar_closure closure = cellar_catalog_closure(&generation->catalog, cell, side);
    for (uint32_t i = 0; i < closure.count; i++) {
        cellar_resource_unpin(generation->residency, generation->resources[closure.blobs[i]]);
    }
}

void cellar_cell_engage(cellar_generation *generation, uint32_t cell) {
    if (!generation->cells[cell].engaged) {
        generation->cells[cell].engaged = true;
        generation->engaged.cells[generation->engaged.count++] = cell;
        cellar_cell_hold(generation, cell, CELLAR_SIDE_PLAY, 0);
    }
}

const cellar_plan *cellar_generation_replan(cellar_generation *generation,
                                            const cellar_plan_input *input) {
    const cellar_plan *old = generation->plan;
    cellar_plan *plan = &generation->plans[old == &generation->plans[0] ? 1 : 0];
    generation->plan = plan;
    generation->waiting.count = 0;
    if (input == NULL) {
        cellar_plan_clear(plan, &generation->catalog);
        return old;
    }

    cellar_planner_run(&generation->planner, input, plan);
    for (uint32_t i = 0; i < plan->cell_count; i++) {
        const uint32_t cell = plan->cells[i].cell;
        cellar_cell_hold(generation, cell, CELLAR_SIDE_DRAW, input->now_s);
        if (generation->cells[cell].batches == NULL || cellar_cell_lacks_bands(generation, cell)) {
            generation->waiting.cells[generation->waiting.count++] = cell;
        }
    }
    for (uint32_t i = 0; i < plan->play_count && plan->plays[i].fits; i++) {
        cellar_cell_hold(generation, plan->plays[i].cell, CELLAR_SIDE_PLAY, input->now_s);
    }
    for (uint32_t i = 0; i < plan->asset_count; i++) {
        const uint32_t entry = cellar_catalog_asset_entry(&generation->catalog, plan->assets[i]);
        for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
            if (cellar_plan_has_asset(plan, plan->assets[i], side)) {
                cellar_cell_hold(generation, entry, side, input->now_s);
            }
        }
    }
    return old;
}

/* Backwards, so that the least needed are the first to be evicted. */
void cellar_generation_drop_plan(cellar_generation *generation, const cellar_plan *old) {
    for (uint32_t i = old->cell_count; i-- > 0;) {
        cellar_cell_let_go(generation, old->cells[i].cell, CELLAR_SIDE_DRAW);
    }
    for (uint32_t i = old->play_count; i-- > 0;) {
        if (old->plays[i].fits) {
            cellar_cell_let_go(generation, old->plays[i].cell, CELLAR_SIDE_PLAY);
        }
    }
    for (uint32_t i = old->asset_count; i-- > 0;) {
        const uint32_t entry = cellar_catalog_asset_entry(&generation->catalog, old->assets[i]);
        for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
            if (cellar_plan_has_asset(old, old->assets[i], side)) {
                cellar_cell_let_go(generation, entry, side);
            }
        }
    }
}

bool cellar_cell_has_arrived(cellar_generation *generation, uint32_t cell, cellar_side side) {
    const cellar_closure closure = cellar_catalog_closure(&generation->catalog, cell, side);
    cellar_hold *hold = &generation->cells[cell].holds[side];
    for (; hold->arrived_count < closure.count; hold->arrived_count++) {
        const cellar_resource *resource = generation->resources[closure.blobs[hold->arrived_count]];
        if (resource->state != CELLAR_RESOURCE_RESIDENT) {
            return false;
        }
    }
    return true;
}

bool cellar_cell_lacks_bands(const cellar_generation *generation, uint32_t cell) {
    const cellar_catalog *catalog = &generation->catalog;
    const cellar_banded *banded = cellar_catalog_banded(catalog, cell);
    return banded != NULL && banded->blob_counts[generation->cells[cell].band_count] <
                                 banded->blob_counts[catalog->band_count];
}

void cellar_cell_set_band_count(cellar_generation *generation, uint32_t cell, uint32_t band_count) {
    cellar_cell_status *status = &generation->cells[cell];
    status->band_count = (uint8_t)band_count;
    if (status->batches != NULL) {
        status->is_rebanded = true;
        generation->is_rebanded = true;
    }
}

uint32_t cellar_cell_failures(const cellar_generation *generation, uint32_t cell,
                              cellar_side side) {
    const cellar_closure closure = cellar_catalog_closure(&generation->catalog, cell, side);
    uint32_t failures = 0;
    for (uint32_t i = 0; i < closure.count; i++) {
        const cellar_resource *resource = generation->resources[closure.blobs[i]];
        failures = resource->failures > failures ? resource->failures : failures;
    }
    return failures;
}

cellar_cell_id cellar_cell_id_of(const cellar_generation *generation, uint32_t cell) {
    const bool is_cell = cell < generation->catalog.manifest.cell_count;
    return is_cell ? (uint64_t)generation->number << 32 | cell : 0;
}

uint32_t cellar_cell_index_of(const cellar_generation *generation, cellar_cell_id id) {
    const uint32_t cell = (uint32_t)id;
    const bool is_ours =
        id >> 32 == generation->number && cell < generation->catalog.manifest.cell_count;
    return is_ours ? cell : CELLAR_NO_INDEX;
}

const char *cellar_cell_name_of(const cellar_generation *generation, uint32_t cell) {
    const cellar_manifest *manifest = &generation->catalog.manifest;
    if (cell != CELLAR_NO_INDEX && cell >= manifest->cell_count) {
        return manifest->text + manifest->assets[cell - manifest->cell_count].name;
    }
    return cell == CELLAR_NO_INDEX ? "" : manifest->text + manifest->cells[cell].name;
}
