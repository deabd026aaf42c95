#include "runtime/sim/audit/demand.h"

#include <math.h>
#include <string.h>

enum {
    /* Tiles along the map's longer side. There are fewer where each plan is huge. */
    MAX_MAP_SIDE = 80,
    MIN_MAP_SIDE = 8,
    MAP_PLANNED_CELLS = 3000000,
    /* Spots from which the worst is climbed to, and the steps that each climb may take. */
    CLIMB_COUNT = 6,
    CLIMB_STEPS = 24,
    CLIMB_PLANNED_CELLS = 1000000,
};

static const double MIN_TILE_M = 0.25;

typedef struct surveyor {
    cellar_rig *rig;
    cellar_audit *audit;
    GArray *spots;
} surveyor;

static void count_play(cellar_rig *rig, cellar_play_need least, cellar_play_need most) {
    for (uint32_t i = 0; i < rig->plan.play_count; i++) {
        const cellar_plan_play *play = &rig->plan.plays[i];
        if (play->need >= least && play->need <= most) {
            cellar_tally_add(&rig->planner.tally, (cellar_range){play->cell, 1}, CELLAR_SIDE_PLAY,
                             UINT64_MAX);
        }
    }
}

/* The base has been counted, and with it some of the roots. */
static void count_drawn(cellar_rig *rig) {
    for (uint32_t i = 0; i < rig->plan.cell_count; i++) {
        const uint32_t index = rig->plan.cells[i].cell;
        const cellar_cell_record *cell = &rig->manifest->cells[index];
        const uint32_t strategy = rig->manifest->layers[cell->layer].strategy;
        const bool is_base =
            strategy == CELLAR_LAYER_RECORD_ALWAYS ||
            (strategy == CELLAR_LAYER_RECORD_GRID && cell->parent == CELLAR_NO_INDEX);
        if (!is_base) {
            cellar_tally_add(&rig->planner.tally, (cellar_range){index, 1}, CELLAR_SIDE_DRAW,
                             UINT64_MAX);
        }
    }
}

static cellar_audit_spot measure(cellar_rig *rig, const cellar_audit *audit,
                                 const double position[3]) {
    cellar_audit_spot spot = {0};
    memcpy(spot.position, position, sizeof(spot.position));
    cellar_rig_plan(rig, position, CELLAR_RIG_UNLIMITED);
    spot.asked[CELLAR_AUDIT_TRIANGLES] = rig->planner.triangles;
    spot.asked[CELLAR_AUDIT_SPLATS] = rig->planner.splats;

    cellar_planner_base_bytes(&rig->planner);
    count_play(rig, CELLAR_PLAY_REQUIRED, CELLAR_PLAY_REQUIRED);
    spot.range_bytes = cellar_rig_budget_for(rig, rig->planner.tally.bytes);
    count_play(rig, CELLAR_PLAY_EARLY, CELLAR_PLAY_AHEAD);
    count_drawn(rig);
    spot.asked[CELLAR_AUDIT_MEMORY] = cellar_rig_budget_for(rig, rig->planner.tally.bytes);

    /* A forced level overrides all budgets but memory. */
    const bool is_forced = rig->world->settings.detail == CELLAR_DETAIL_LEVEL;
    const cellar_audit_budget end = is_forced ? CELLAR_AUDIT_TRIANGLES : CELLAR_AUDIT_BUDGET_COUNT;
    for (cellar_audit_budget budget = 0; budget < end; budget++) {
        const double share = (double)spot.asked[budget] / (double)audit->budgets[budget];
        if (share > spot.share) {
            spot.share = share;
            spot.budget = budget;
        }
    }
    return spot;
}

static size_t find_tile(const cellar_audit_map *map, const double position[3]) {
    const double column = floor((position[0] - map->min_x) / map->tile_m);
    const double row = floor((position[2] - map->min_z) / map->tile_m);
    return (size_t)CLAMP(row, 0, map->rows - 1) * map->columns +
           (size_t)CLAMP(column, 0, map->columns - 1);
}

cellar_audit_spot cellar_demand_visit(cellar_rig *rig, cellar_audit *audit,
                                      const double position[3]) {
    const cellar_audit_spot spot = measure(rig, audit, position);
    cellar_audit_tile *tile = &audit->map.tiles[find_tile(&audit->map, position)];
    tile->exceeds_range |= spot.range_bytes > audit->budgets[CELLAR_AUDIT_MEMORY];
    if (spot.share > tile->share) {
        tile->share = (float)spot.share;
        tile->height_m = (float)position[1];
    }
    const bool is_heavier =
        spot.asked[CELLAR_AUDIT_MEMORY] > audit->worst.asked[CELLAR_AUDIT_MEMORY];
    if (spot.share > audit->worst.share || (spot.share == audit->worst.share && is_heavier)) {
        audit->worst = spot;
    }
    if (spot.range_bytes > audit->fullest.range_bytes) {
        audit->fullest = spot;
    }
    return spot;
}

static cellar_audit_spot visit(surveyor *self, const double position[3]) {
    const cellar_audit_spot spot = cellar_demand_visit(self->rig, self->audit, position);
    g_array_append_val(self->spots, spot);
    return spot;
}

/* The height of the leaf that is nearest to a point of the map. */
typedef struct height_search {
    double point[3];
    double gap_m;
    double height_m;
} height_search;

static double gap_on_map(const cellar_bounds *bounds, const double point[3]) {
    return cellar_bounds_distance(bounds, (double[3]){point[0], bounds->min[1], point[2]});
}

static void search_height(const cellar_manifest *manifest, cellar_range cells,
                          height_search *search) {
    uint32_t nearest = 0;
    for (uint32_t i = 1; i < cells.count; i++) {
        if (gap_on_map(&manifest->cells[cells.first + i].bounds, search->point) <
            gap_on_map(&manifest->cells[cells.first + nearest].bounds, search->point)) {
            nearest = i;
        }
    }
    /* Starting with the nearest spares most of the others. */
    for (uint32_t i = 0; i < cells.count; i++) {
        const cellar_cell_record *cell =
            &manifest->cells[cells.first + (nearest + i) % cells.count];
        const double gap_m = gap_on_map(&cell->bounds, search->point);
        if (gap_m >= search->gap_m) {
            continue;
        }
        if (cell->children.count == 0) {
            search->gap_m = gap_m;
            search->height_m = (cell->bounds.min[1] + cell->bounds.max[1]) / 2;
        }
        search_height(manifest, cell->children, search);
    }
}

static void put_on_surface(const cellar_rig *rig, double position[3]) {
    height_search search = {{position[0], 0, position[2]}, INFINITY, position[1]};
    for (uint32_t layer = 0; layer < rig->manifest->layer_count; layer++) {
        if (cellar_rig_layer_streams(rig, layer)) {
            search_height(rig->manifest, cellar_catalog_roots(rig->catalog, layer), &search);
        }
    }
    position[1] = search.height_m;
}

static void lay_out_map(cellar_rig *rig, cellar_audit_map *map) {
    const cellar_bounds bounds = cellar_rig_bounds(rig);
    double centre[3];
    cellar_bounds_centre(&bounds, centre);
    put_on_surface(rig, centre);
    const cellar_plan *plan = cellar_rig_plan(rig, centre, CELLAR_RIG_UNLIMITED);
    const double side = sqrt(MAP_PLANNED_CELLS / (plan->cell_count + plan->play_count + 1.0));

    const double width_m = bounds.max[0] - bounds.min[0];
    const double depth_m = bounds.max[2] - bounds.min[2];
    const double tile_count = floor(CLAMP(side, MIN_MAP_SIDE, MAX_MAP_SIDE));
    map->tile_m = fmax(fmax(width_m, depth_m) / tile_count, MIN_TILE_M);
    map->columns = (uint32_t)CLAMP(ceil(width_m / map->tile_m), 1, tile_count);
    map->rows = (uint32_t)CLAMP(ceil(depth_m / map->tile_m), 1, tile_count);
    map->min_x = centre[0] - map->columns * map->tile_m / 2;
    map->min_z = centre[2] - map->rows * map->tile_m / 2;
    map->tiles = g_new0(cellar_audit_tile, (size_t)map->columns * map->rows);
}

/* The greatest share of a budget that the cell takes by itself. */
static double weigh_cell(const surveyor *self, uint32_t index) {
    const cellar_cell_record *cell = &self->rig->manifest->cells[index];
    const uint64_t *budgets = self->audit->budgets;
    uint64_t bytes = 0;
    for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
        const cellar_closure closure = cellar_catalog_closure(self->rig->catalog, index, side);
        for (uint32_t i = 0; i < closure.count; i++) {
            bytes += self->rig->catalog->blobs[closure.blobs[i]].cost_bytes;
        }
    }
    return fmax((double)bytes / (double)budgets[CELLAR_AUDIT_MEMORY],
                fmax(cell->triangles / (double)budgets[CELLAR_AUDIT_TRIANGLES],
                     cell->splats / (double)budgets[CELLAR_AUDIT_SPLATS]));
}

/* As near to the cell's middle as a viewer can be while its layer streams. */
static void stand_in_cell(const cellar_manifest *manifest, uint32_t index, double out[3]) {
    const cellar_layer_record *layer = &manifest->layers[manifest->cells[index].layer];
    cellar_bounds_centre(&manifest->cells[index].bounds, out);
    if (layer->strategy == CELLAR_LAYER_RECORD_ZONE) {
        cellar_bounds_clamp(&layer->volume, out);
    }
}

typedef struct landmark {
    double weight; /* 0 if the tile has no leaf. */
    double position[3];
} landmark;

/* By tile: its heaviest leaf. However large the tiles are, no heap falls between two samples. */
static landmark *find_landmarks(const surveyor *self) {
    const cellar_manifest *manifest = self->rig->manifest;
    const cellar_audit_map *map = &self->audit->map;
    landmark *landmarks = g_new0(landmark, (size_t)map->columns * map->rows);
    for (uint32_t index = 0; index < manifest->cell_count; index++) {
        const cellar_cell_record *cell = &manifest->cells[index];
        if (cell->children.count == 0 && cellar_rig_layer_streams(self->rig, cell->layer)) {
            landmark found = {.weight = weigh_cell(self, index)};
            stand_in_cell(manifest, index, found.position);
            landmark *kept = &landmarks[find_tile(map, found.position)];
            *kept = found.weight > kept->weight ? found : *kept;
        }
    }
    return landmarks;
}

static void visit_tiles(surveyor *self) {
    const cellar_audit_map *map = &self->audit->map;
    g_autofree landmark *landmarks = find_landmarks(self);
    for (uint32_t row = 0; row < map->rows; row++) {
        for (uint32_t column = 0; column < map->columns; column++) {
            const uint32_t index = row * map->columns + column;
            if (!cellar_rig_goes_on(self->rig, (double)index / (map->columns * map->rows))) {
                return;
            }
            double *position = landmarks[index].position;
            if (landmarks[index].weight == 0) {
                position[0] = map->min_x + (column + 0.5) * map->tile_m;
                position[2] = map->min_z + (row + 0.5) * map->tile_m;
                put_on_surface(self->rig, position);
            }
            visit(self, position);
        }
    }
}

/* A small zone may share its tile with something heavier, and add to it. */
static void visit_zones(surveyor *self) {
    const cellar_manifest *manifest = self->rig->manifest;
    for (uint32_t layer = 0; layer < manifest->layer_count; layer++) {
        const cellar_range roots = cellar_catalog_roots(self->rig->catalog, layer);
        const bool is_zone = manifest->layers[layer].strategy == CELLAR_LAYER_RECORD_ZONE;
        for (uint32_t i = 0; is_zone && i < roots.count; i++) {
            double position[3];
            stand_in_cell(manifest, roots.first + i, position);
            visit(self, position);
        }
    }
}

/* A compass search: it steps to a worse neighbour while there is one, and else halves its step. */
static void climb(surveyor *self, cellar_audit_spot spot) {
    const cellar_bounds bounds = cellar_rig_bounds(self->rig);
    const uint64_t limit = self->rig->planned_cells + CLIMB_PLANNED_CELLS / CLIMB_COUNT;
    double step_m = fmin(self->audit->map.tile_m, self->audit->range_m);
    for (int i = 0; i < CLIMB_STEPS && self->rig->planned_cells < limit; i++) {
        const cellar_audit_spot from = spot;
        for (int way = 0; way < 6; way++) {
            double position[3];
            memcpy(position, from.position, sizeof(position));
            position[way / 2] += way % 2 == 0 ? step_m : -step_m;
            cellar_bounds_clamp(&bounds, position);
            const cellar_audit_spot next = cellar_demand_visit(self->rig, self->audit, position);
            spot = next.share > spot.share ? next : spot;
        }
        step_m = spot.share > from.share ? step_m : step_m / 2;
    }
    g_array_append_val(self->spots, spot);
}

static int compare_by_falling_share(const void *a, const void *b) {
    const double first = ((const cellar_audit_spot *)a)->share;
    const double second = ((const cellar_audit_spot *)b)->share;
    return (first < second) - (first > second);
}

GArray *cellar_demand_survey(cellar_rig *rig, cellar_audit *audit) {
    surveyor self = {rig, audit, g_array_new(FALSE, FALSE, sizeof(cellar_audit_spot))};
    lay_out_map(rig, &audit->map);
    visit_tiles(&self);
    visit_zones(&self);

    g_array_sort(self.spots, compare_by_falling_share);
    const guint count = MIN(self.spots->len, CLIMB_COUNT);
    for (guint i = 0; i < count && cellar_rig_goes_on(rig, 1); i++) {
        climb(&self, g_array_index(self.spots, cellar_audit_spot, i));
    }
    return self.spots;
}
