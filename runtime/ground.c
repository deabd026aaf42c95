/* What a game asks about a place: whether it is ready, and where its ground is. */
#include "runtime/world.h"

typedef struct readiness {
    const cellar_generation *generation;
    const double *position;
    double radius_m;
    double active;
    uint32_t total;
} readiness;

static void count_cell(readiness *count, uint32_t index) {
    const cellar_cell_record *cell = &count->generation->catalog.manifest.cells[index];
    const cellar_cell_status *status = &count->generation->cells[index];
    if (cellar_catalog_has_play(&count->generation->catalog, index)) {
        count->total++;
        /* After a restored save, the host has yet to be told where things are. */
        const cellar_overrides *overrides = &count->generation->overrides;
        const bool is_stale =
            overrides->has_news && cellar_overrides_of_cell(overrides, index) != NULL;
        count->active +=
            status->active && !is_stale ? 1 : status->offered_count / (cell->entities + 1.0);
    }
}

/* An entity that was moved here comes with the cell in which it was placed. */
static void count_moved(readiness *count) {
    const cellar_generation *generation = count->generation;
    for (const cellar_override_state *state = generation->overrides.first; state != NULL;
         state = state->next) {
        if (cellar_planner_lets_roam(&generation->catalog.manifest, generation->plan, state) &&
            cellar_bounds_distance(&state->bounds, count->position) <= count->radius_m) {
            count_cell(count, state->record->cell);
        }
    }
}

static void count_ready(readiness *count, cellar_range cells) {
    for (uint32_t index = cells.first; index < cells.first + cells.count; index++) {
        const cellar_cell_record *cell = &count->generation->catalog.manifest.cells[index];
        if ((cell->flags & CELLAR_CELL_RECORD_LEADS_TO_PLAY) == 0 ||
            cellar_bounds_distance(&cell->bounds, count->position) > count->radius_m) {
            continue;
        }
        count_cell(count, index);
        count_ready(count, cell->children);
    }
}

static bool layer_plays_at(const cellar_generation *generation, uint32_t layer,
                           const double position[3]) {
    const cellar_layer_record *record = &generation->catalog.manifest.layers[layer];
    if (record->strategy == CELLAR_LAYER_RECORD_ZONE) {
        return cellar_bounds_distance(&record->volume, position) == 0;
    }
    return record->strategy != CELLAR_LAYER_RECORD_TRIGGER || generation->triggered[layer];
}

double cellar_world_ready(const cellar_world *world, const double position[3], double radius_m) {
    if (!cellar_world_may_be_asked(world) || position == NULL ||
        !cellar_doubles_are_finite(position, 3) || !(radius_m >= 0)) {
        return 0;
    }
    const cellar_generation *generation = world->generation;
    double point[3];
    cellar_placement_point_in(&world->placement, position, point);
    if (!cellar_roaming_covers(world, point)) {
        return 0;
    }
    readiness count = {
        .generation = generation, .position = point, .radius_m = radius_m / world->placement.scale};
    for (uint32_t layer = 0; layer < generation->catalog.manifest.layer_count; layer++) {
        if (layer_plays_at(generation, layer, point)) {
            count_ready(&count, cellar_catalog_roots(&generation->catalog, layer));
        }
    }
    count_moved(&count);
    return count.total > 0 ? count.active / count.total : 1;
}

typedef struct ground_search {
    const cellar_generation *generation;
    double x;
    double z;
    cellar_ground found;
    uint32_t level;
    double height;
} ground_search;

static void try_blob(ground_search *search, const cellar_cell_record *cell, uint32_t blob) {
    const cellar_resource *resource = search->generation->resources[blob];
    const bool is_exact = resource->blob->kind == CELLAR_BLOB_GROUND;
    const bool is_finer = resource->blob->kind == CELLAR_BLOB_TERRAIN &&
                          search->found != CELLAR_GROUND_EXACT && cell->level < search->level;
    if (resource->state == CELLAR_RESOURCE_RESIDENT && (is_exact || is_finer)) {
        search->found = is_exact ? CELLAR_GROUND_EXACT : CELLAR_GROUND_COARSE;
        search->level = cell->level;
        search->height = cell->origin[1] + cellar_terrain_height(&resource->content->grid,
                                                                 search->x - cell->origin[0],
                                                                 search->z - cell->origin[2], NULL);
    }
}

static void search_cells(ground_search *search, cellar_range cells) {
    const cellar_catalog *catalog = &search->generation->catalog;
    for (uint32_t index = cells.first; index < cells.first + cells.count; index++) {
        const cellar_cell_record *cell = &catalog->manifest.cells[index];
        if (!(search->x >= cell->bounds.min[0] && search->x <= cell->bounds.max[0] &&
              search->z >= cell->bounds.min[2] && search->z <= cell->bounds.max[2])) {
            continue;
        }
        for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
            const cellar_closure closure = cellar_catalog_closure(catalog, index, side);
            for (uint32_t i = 0; i < closure.count; i++) {
                try_blob(search, cell, closure.blobs[i]);
            }
        }
        search_cells(search, cell->children);
    }
}

cellar_ground cellar_world_ground(const cellar_world *world, double x, double z, double *height) {
    if (!cellar_world_may_be_asked(world) || height == NULL ||
        world->loader.workers.dry_run != NULL || !cellar_placement_is_upright(&world->placement)) {
        return CELLAR_GROUND_NONE;
    }
    const cellar_catalog *catalog = &world->generation->catalog;
    double point[3];
    cellar_placement_point_in(&world->placement, (const double[3]){x, 0, z}, point);
    ground_search search = {
        .generation = world->generation, .x = point[0], .z = point[2], .level = UINT32_MAX};
    for (uint32_t layer = 0; layer < catalog->manifest.layer_count; layer++) {
        if ((catalog->manifest.layers[layer].flags & CELLAR_LAYER_RECORD_TERRAIN) != 0) {
            search_cells(&search, cellar_catalog_roots(catalog, layer));
        }
    }
    if (search.found != CELLAR_GROUND_NONE) {
        *height = (search.height - point[1]) * world->placement.scale;
    }
    return search.found;
}
