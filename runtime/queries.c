/* The public functions that look into a world without changing what it does. */
#include "runtime/base/text.h"
#include "runtime/harmonics.h"
#include "runtime/world.h"

#include <string.h>

static const cellar_strategy STRATEGIES[] = {
    [CELLAR_LAYER_RECORD_GRID] = CELLAR_STRATEGY_GRID,
    [CELLAR_LAYER_RECORD_ALWAYS] = CELLAR_STRATEGY_ALWAYS,
    [CELLAR_LAYER_RECORD_ZONE] = CELLAR_STRATEGY_ZONE,
    [CELLAR_LAYER_RECORD_TRIGGER] = CELLAR_STRATEGY_TRIGGER,
};

static void copy_bounds(const cellar_world *world, const cellar_bounds *bounds, double min[3],
                        double max[3]) {
    memcpy(min, bounds->min, sizeof(bounds->min));
    memcpy(max, bounds->max, sizeof(bounds->max));
    cellar_placement_box_out(&world->placement, min, max);
}

const cellar_draws *cellar_world_draws(const cellar_world *world) {
    return cellar_world_may_be_asked(world) ? &world->cut.draws : NULL;
}

cellar_result cellar_world_settings(const cellar_world *world, cellar_settings *out) {
    if (!cellar_world_may_be_asked(world)) {
        return CELLAR_ERROR_ARGUMENT;
    }
    return cellar_struct_write(out, &world->settings, sizeof(world->settings));
}

cellar_result cellar_world_describe(const cellar_world *world, cellar_world_info *out) {
    if (!cellar_world_may_be_asked(world)) {
        return CELLAR_ERROR_ARGUMENT;
    }
    const cellar_catalog *catalog = &world->generation->catalog;
    const cellar_manifest *manifest = &catalog->manifest;
    cellar_world_info info = {
        .generation = world->generation->number,
        .name = manifest->text + manifest->world->name,
        .min_memory_bytes = cellar_harmonics_min_memory(world, &world->settings),
        .layer_count = manifest->layer_count,
        .level_count = catalog->level_count,
        .cell_count = manifest->cell_count,
        .asset_count = manifest->asset_count,
        .material_count = manifest->material_count,
        .changed_cell_count = world->generation->changed_count,
        .provisional = (manifest->world->flags & CELLAR_WORLD_RECORD_PROVISIONAL) != 0,
    };
    copy_bounds(world, &manifest->world->bounds, info.bounds_min, info.bounds_max);
    return cellar_struct_write(out, &info, sizeof(info));
}

cellar_result cellar_world_layer(const cellar_world *world, uint32_t layer,
                                 cellar_layer_info *out) {
    if (!cellar_world_may_be_asked(world) ||
        layer >= world->generation->catalog.manifest.layer_count) {
        return CELLAR_ERROR_ARGUMENT;
    }
    const cellar_generation *generation = world->generation;
    const cellar_layer_record *record = &generation->catalog.manifest.layers[layer];
    cellar_layer_info info = {
        .strategy = STRATEGIES[record->strategy],
        .name = generation->catalog.manifest.text + record->name,
        .range_m = record->range_m * world->placement.scale,
        .draw_distance_m = record->draw_distance_m * world->placement.scale,
        .cell_count = record->cells.count,
        .triggered = generation->triggered[layer],
        .hidden = generation->hidden[layer],
        .drawn = cellar_cut_has_layer(&world->cut, layer) && !generation->hidden[layer],
    };
    copy_bounds(world, &record->volume, info.volume_min, info.volume_max);
    return cellar_struct_write(out, &info, sizeof(info));
}

static cellar_cell_state find_state(const cellar_generation *generation, uint32_t cell) {
    const cellar_cell_status *status = &generation->cells[cell];
    if (cellar_plan_find_cell(generation->plan, cell) == NULL) {
        return status->fading ? CELLAR_CELL_UNLOAD_PENDING : CELLAR_CELL_UNLOADED;
    }
    if (status->batches != NULL) {
        return CELLAR_CELL_RESIDENT;
    }
    return cellar_cell_failures(generation, cell, CELLAR_SIDE_DRAW) > 0 ? CELLAR_CELL_FAILED
                                                                        : CELLAR_CELL_LOADING;
}

static void explain(const cellar_world *world, uint32_t cell, cellar_cell_info *info) {
    const cellar_generation *generation = world->generation;
    const cellar_plan_cell *entry = cellar_plan_find_cell(generation->plan, cell);
    if (entry == NULL) {
        return;
    }
    info->reason = entry->reason;
    info->error_px = entry->error_px;
    info->distance_m = entry->distance_m * world->placement.scale;
    info->viewer = entry->error_px > 0 ? world->viewers.planned[entry->viewer].id : 0;

    const cellar_range children = generation->catalog.manifest.cells[cell].children;
    for (uint32_t i = 0; entry->first_child != CELLAR_NO_INDEX && i < children.count; i++) {
        if (generation->cells[children.first + i].batches == NULL) {
            info->reason = CELLAR_REASON_WAITING;
            info->waiting_for = cellar_cell_id_of(generation, children.first + i);
        }
    }
}

static cellar_cell_info describe_cell(const cellar_world *world, uint32_t cell) {
    const cellar_generation *generation = world->generation;
    const cellar_cell_record *record = &generation->catalog.manifest.cells[cell];
    cellar_cell_info info = {
        .size = sizeof(info),
        .level = record->level,
        .id = cellar_cell_id_of(generation, cell),
        .parent = cellar_cell_id_of(generation, record->parent),
        .child_count = record->children.count,
        .layer = record->layer,
        .name_id = record->id,
        .error_m = record->error_m * world->placement.scale,
        .triangles = record->triangles,
        .splats = cellar_catalog_splats(&generation->catalog, cell),
        .state = find_state(generation, cell),
        .entity_count = record->entities,
        .drawn = generation->cells[cell].drawn,
        .changed = generation->cells[cell].changed,
        .active_entity_count = generation->cells[cell].active_count,
        .proxy = (record->flags & CELLAR_CELL_RECORD_PROXY) != 0,
        .sole_bytes = cellar_catalog_sole_bytes(&generation->catalog, cell, CELLAR_SIDE_DRAW),
        .has_play = cellar_catalog_has_play(&generation->catalog, cell),
        .active = generation->cells[cell].active,
        .due = cellar_plan_activates(cellar_plan_find_play(generation->plan, cell)),
    };
    cellar_text_print(info.name, sizeof(info.name), "%s", cellar_cell_name_of(generation, cell));
    copy_bounds(world, &record->bounds, info.bounds_min, info.bounds_max);
    explain(world, cell, &info);

    const cellar_closure closure =
        cellar_catalog_closure(&generation->catalog, cell, CELLAR_SIDE_DRAW);
    for (uint32_t i = 0; i < closure.count; i++) {
        info.bytes += generation->catalog.blobs[closure.blobs[i]].cost_bytes;
    }
    return info;
}

cellar_result cellar_world_cell(const cellar_world *world, cellar_cell_id cell,
                                cellar_cell_info *out) {
    if (!cellar_world_may_be_asked(world) ||
        cellar_cell_index_of(world->generation, cell) == CELLAR_NO_INDEX) {
        return CELLAR_ERROR_ARGUMENT;
    }
    const cellar_cell_info info =
        describe_cell(world, cellar_cell_index_of(world->generation, cell));
    return cellar_struct_write(out, &info, sizeof(info));
}

static void visit_cells(const cellar_world *world, cellar_range cells, cellar_cell_visitor *visit,
                        void *user) {
    for (uint32_t cell = cells.first; cell < cells.first + cells.count; cell++) {
        const cellar_cell_info info = describe_cell(world, cell);
        if (visit(user, &info)) {
            visit_cells(world, world->generation->catalog.manifest.cells[cell].children, visit,
                        user);
        }
    }
}

void cellar_world_visit(const cellar_world *world, cellar_cell_visitor *visit, void *user) {
    if (!cellar_world_may_be_asked(world) || visit == NULL) {
        return;
    }
    const cellar_catalog *catalog = &world->generation->catalog;
    for (uint32_t layer = 0; layer < catalog->manifest.layer_count; layer++) {
        visit_cells(world, cellar_catalog_roots(catalog, layer), visit, user);
    }
}

cellar_result cellar_world_stats(const cellar_world *world, cellar_stats *out) {
    if (!cellar_world_may_be_asked(world)) {
        return CELLAR_ERROR_ARGUMENT;
    }
    const cellar_residency *residency = &world->residency;
    const cellar_stats stats = {
        .has_picture = cellar_roaming_has_picture(world),
        .settled = world->settled && !world->needs_plan,
        .coarse = world->cut.coarse,
        .late = world->late,
        .over_budget = world->generation->plan->limit != CELLAR_REASON_FINE_ENOUGH ||
                       world->succession.is_refused || world->detached.is_short,
        .play_ready = world->play_ready,
        .frame = world->watchdog.frame,
        .memory_bytes = residency->charged_bytes,
        .fixed_bytes = residency->accounts[CELLAR_ACCOUNT_FIXED],
        .mesh_bytes =
            residency->accounts[CELLAR_ACCOUNT_MESHES] + residency->accounts[CELLAR_ACCOUNT_SPLATS],
        .texture_bytes = residency->accounts[CELLAR_ACCOUNT_TEXTURES],
        .data_bytes = residency->accounts[CELLAR_ACCOUNT_DATA],
        .in_flight_bytes = residency->accounts[CELLAR_ACCOUNT_ARRIVING] +
                           residency->accounts[CELLAR_ACCOUNT_BUFFERS],
        .cached_bytes = residency->cached_bytes,
        .memory_peak_bytes = residency->peak_bytes,
        .triangles = world->cut.triangles + world->detached.triangles,
        .splats = world->cut.splats + world->detached.splats,
        .splat_bytes = residency->accounts[CELLAR_ACCOUNT_SPLATS],
        .bytes_read = world->loader.bytes_read,
        .loads = world->loader.load_count,
        .reloads = world->loader.reload_count,
        .failures = world->loader.failure_count,
        .active_entities = world->play.active_count,
        .shape_bytes = residency->shape_bytes,
        .colliders = world->play.collider_count,
        .cells_drawn = world->cut.draws.cell_count,
        .cells_planned = world->generation->plan->cell_count,
        .cells_loading = world->generation->waiting.count,
        .blobs_pending = residency->missing_count,
        .update_ms = world->update_ms,
        .clear_distance_m = world->cut.clear_distance_m * world->placement.scale,
        .play_caught_up = world->play_caught_up,
        .reloading = world->reload != NULL && cellar_succession_is_busy(world),
    };
    return cellar_struct_write(out, &stats, sizeof(stats));
}

cellar_result cellar_world_level(const cellar_world *world, uint32_t level,
                                 cellar_level_stats *out) {
    if (!cellar_world_may_be_asked(world) || level >= world->generation->catalog.level_count) {
        return CELLAR_ERROR_ARGUMENT;
    }
    const cellar_generation *generation = world->generation;
    cellar_level_stats stats = {0};
    for (uint32_t i = 0; i < generation->plan->cell_count; i++) {
        const uint32_t cell = generation->plan->cells[i].cell;
        const cellar_cell_record *record = &generation->catalog.manifest.cells[cell];
        if (record->level != level) {
            continue;
        }

        stats.cells_planned++;
        if (generation->cells[cell].batches != NULL) {
            stats.cells_resident++;
            stats.bytes += cellar_catalog_sole_bytes(&generation->catalog, cell, CELLAR_SIDE_DRAW);
        }
        if (generation->cells[cell].drawn) {
            stats.cells_drawn++;
            stats.triangles += record->triangles;
            stats.splats += cellar_catalog_splats(&generation->catalog, cell);
        }
    }
    stats.cells_loading = stats.cells_planned - stats.cells_resident;
    return cellar_struct_write(out, &stats, sizeof(stats));
}

cellar_result cellar_world_viewer(const cellar_world *world, uint32_t index,
                                  cellar_viewer_info *out) {
    if (!cellar_world_may_be_asked(world) || index >= world->viewers.planned_count) {
        return CELLAR_ERROR_ARGUMENT;
    }
    const cellar_plan_viewer *planned = &world->viewers.planned[index];
    cellar_viewer_info info = {.blind = planned->blind,
                               .viewer = planned->id,
                               .range_m = planned->range_m * world->placement.scale};
    cellar_placement_point_out(&world->placement, planned->position, info.position);
    cellar_placement_point_out(&world->placement, planned->ahead, info.predicted);
    return cellar_struct_write(out, &info, sizeof(info));
}

bool cellar_world_next_alert(cellar_world *world, cellar_alert *out) {
    /* One that could not be written must not be taken. */
    if (!cellar_world_may_be_asked(world) || out == NULL || out->size <= sizeof(out->size)) {
        return false;
    }
    const cellar_alert *alert = cellar_watchdog_take(&world->watchdog);
    return alert != NULL && cellar_struct_write(out, alert, sizeof(*alert)) == CELLAR_OK;
}
