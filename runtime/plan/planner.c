#include "runtime/plan/planner.h"

#include <math.h>

/* A refined cell's need counts for this much more. At 1, a camera that hovers on a threshold, or at
 * the edge of a budget, would make cells flicker and be read again and again. */
static const double HYSTERESIS = 1.25;

/* Inside a cell the distance is zero; without a floor, all such cells would tie. */
static const double MIN_DISTANCE_M = 0.1;

void cellar_planner_init(cellar_planner *planner, const cellar_catalog *catalog,
                         cellar_arena *arena) {
    *planner = (cellar_planner){.catalog = catalog};
    cellar_tally_init(&planner->tally, catalog, arena);
    planner->heap.items =
        cellar_arena_take(arena, catalog->manifest.cell_count, sizeof(cellar_heap_item));
    planner->family = cellar_arena_take(arena, catalog->manifest.asset_count, sizeof(uint32_t));
    planner->is_in_family = cellar_arena_take(arena, catalog->manifest.asset_count, sizeof(bool));
}

static bool is_base_layer(const cellar_layer_record *layer) {
    return layer->strategy == CELLAR_LAYER_RECORD_GRID ||
           layer->strategy == CELLAR_LAYER_RECORD_ALWAYS;
}

uint64_t cellar_planner_base_bytes(cellar_planner *planner) {
    const cellar_manifest *manifest = &planner->catalog->manifest;
    cellar_tally_begin(&planner->tally, true);
    for (uint32_t i = 0; i < manifest->layer_count; i++) {
        const cellar_layer_record *layer = &manifest->layers[i];
        if (layer->strategy == CELLAR_LAYER_RECORD_GRID) {
            cellar_tally_add(&planner->tally, cellar_catalog_roots(planner->catalog, i),
                             CELLAR_SIDE_DRAW, UINT64_MAX);
        } else if (layer->strategy == CELLAR_LAYER_RECORD_ALWAYS) {
            cellar_tally_add(&planner->tally, layer->cells, CELLAR_SIDE_DRAW, UINT64_MAX);
            cellar_tally_add(&planner->tally, layer->cells, CELLAR_SIDE_PLAY, UINT64_MAX);
        }
    }
    return planner->tally.bytes;
}

uint64_t cellar_planner_play_bytes(cellar_planner *planner, const cellar_plan *plan) {
    const uint64_t base_bytes = cellar_planner_base_bytes(planner);
    for (uint32_t i = 0; i < plan->play_count; i++) {
        if (cellar_plan_activates(&plan->plays[i])) {
            cellar_tally_add(&planner->tally, (cellar_range){plan->plays[i].cell, 1},
                             CELLAR_SIDE_PLAY, UINT64_MAX);
        }
    }
    for (uint32_t i = 0; i < plan->asset_count; i++) {
        const cellar_range entry = {cellar_catalog_asset_entry(planner->catalog, plan->assets[i]),
                                    1};
        for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
            if (cellar_plan_has_asset(plan, plan->assets[i], side)) {
                cellar_tally_add(&planner->tally, entry, side, UINT64_MAX);
            }
        }
    }
    return planner->tally.bytes - base_bytes;
}

void cellar_planner_note_limit(cellar_planner *planner, cellar_reason budget, uint32_t cell) {
    cellar_plan *plan = planner->plan;
    plan->short_of_memory |= budget == CELLAR_REASON_MEMORY;
    if (plan->limit == CELLAR_REASON_FINE_ENOUGH) {
        plan->limit = budget;
        plan->limited_cell = cell;
    }
}

static double square_distance(const cellar_bounds *bounds, const double point[3]) {
    double distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        distance = fmax(distance, bounds->min[axis] - point[axis]);
        distance = fmax(distance, point[axis] - bounds->max[axis]);
    }
    return distance;
}

static double measure(const cellar_settings *settings, const cellar_bounds *bounds,
                      const double point[3]) {
    if (settings->detail == CELLAR_DETAIL_RINGS && settings->square_rings) {
        return square_distance(bounds, point);
    }
    return cellar_bounds_distance(bounds, point);
}

/* fmin() is a call into libm, and this is asked for every cell and viewer. */
static double lesser(double a, double b) {
    return a < b ? a : b;
}

/* Fills in how the viewers see the cell. Returns the least distance, now or soon. */
static double look_at(const cellar_plan_input *input, const cellar_cell_record *cell,
                      cellar_plan_cell *entry) {
    double nearest_m = INFINITY;
    for (uint32_t i = 0; i < input->viewer_count; i++) {
        const cellar_plan_viewer *viewer = &input->viewers[i];
        if (viewer->blind) {
            continue;
        }
        double distance_m = measure(input->settings, &cell->bounds, viewer->position);
        entry->distance_m = (float)lesser(entry->distance_m, distance_m);
        if (viewer->moving) {
            distance_m = lesser(distance_m, measure(input->settings, &cell->bounds, viewer->ahead));
        }
        if (input->settings->behind_penalty > 1 &&
            cellar_bounds_are_behind(&cell->bounds, viewer->position, viewer->direction)) {
            distance_m *= input->settings->behind_penalty;
        }
        distance_m = distance_m > MIN_DISTANCE_M ? distance_m : MIN_DISTANCE_M;
        nearest_m = lesser(nearest_m, distance_m);

        const float error_px = (float)(cell->error_m * viewer->focal_px / distance_m);
        if (error_px > entry->error_px) {
            entry->error_px = error_px;
            entry->viewer = (uint16_t)i;
        }
    }
    return nearest_m;
}

/* How badly the cell needs its children: above 1, it should have them. */
static double find_need(const cellar_settings *settings, const cellar_cell_record *cell,
                        double error_px, double distance_m) {
    if (settings->detail == CELLAR_DETAIL_PIXEL_ERROR) {
        return error_px / settings->pixel_error;
    }
    const double ring_need = ldexp(settings->lod_distance_m, cell->level - 1) / distance_m;
    if (settings->detail == CELLAR_DETAIL_RINGS) {
        return ring_need;
    }
    return cell->level > settings->level ? 2 + ring_need : 0;
}

static void add_cell(cellar_planner *planner, uint32_t index, double urgency) {
    const cellar_manifest *manifest = &planner->catalog->manifest;
    const cellar_cell_record *cell = &manifest->cells[index];
    cellar_plan *plan = planner->plan;
    const uint32_t place = plan->cell_count++;
    plan->places[CELLAR_SIDE_DRAW][index] = place;

    cellar_plan_cell *entry = &plan->cells[place];
    *entry = (cellar_plan_cell){
        .cell = index,
        .first_child = CELLAR_NO_INDEX,
        .urgency = (float)urgency,
        .distance_m = INFINITY,
        .reason = cell->children.count == 0 ? CELLAR_REASON_LEAF : CELLAR_REASON_FINE_ENOUGH,
    };
    const double distance_m = look_at(planner->input, cell, entry);
    const double draw_distance_m = manifest->layers[cell->layer].draw_distance_m;
    entry->culled = draw_distance_m > 0 && entry->distance_m > draw_distance_m;
    if (cell->children.count == 0 || (entry->culled && distance_m > draw_distance_m)) {
        return;
    }

    /* The threshold remembers what was wanted and the queue what was granted, so that a spell
     * under a tight budget does not move the threshold. */
    const cellar_settings *settings = planner->input->settings;
    const double need = find_need(settings, cell, entry->error_px, distance_m);
    const cellar_plan_cell *before = cellar_plan_find_cell(planner->input->last, index);
    const bool was_refined = before != NULL && before->first_child != CELLAR_NO_INDEX;
    entry->wanted = need * (before != NULL && before->wanted ? HYSTERESIS : 1) > 1;
    if (entry->wanted || (settings->fill_budgets && need > 0)) {
        cellar_heap_push(&planner->heap, was_refined ? need * HYSTERESIS : need, place);
    }
}

typedef struct draw_load {
    uint64_t triangles;
    uint64_t splats;
} draw_load;

static draw_load weigh(const cellar_planner *planner, cellar_range cells) {
    const cellar_manifest *manifest = &planner->catalog->manifest;
    draw_load load = {0};
    for (uint32_t i = 0; i < cells.count; i++) {
        const cellar_cell_record *cell = &manifest->cells[cells.first + i];
        if (manifest->layers[cell->layer].strategy != CELLAR_LAYER_RECORD_ALWAYS) {
            load.triangles += cell->triangles;
            load.splats += cellar_catalog_splats(planner->catalog, cells.first + i);
        }
    }
    return load;
}

/* Charges for `cells` in place of what weighs `replaced`, unless that breaks a budget, which it
 * then returns. A lighter replacement earns no credit: the heavier cell is drawn until it is in. */
static cellar_reason charge(cellar_planner *planner, cellar_range cells, draw_load replaced) {
    const cellar_settings *settings = planner->input->settings;
    const draw_load load = weigh(planner, cells);
    const uint64_t triangles =
        load.triangles > replaced.triangles ? load.triangles - replaced.triangles : 0;
    const uint64_t splats = load.splats > replaced.splats ? load.splats - replaced.splats : 0;

    if (settings->detail != CELLAR_DETAIL_LEVEL) {
        if (triangles > 0 && planner->triangles + triangles > settings->triangles) {
            return CELLAR_REASON_TRIANGLES;
        }
        if (splats > 0 && planner->splats + splats > settings->splats) {
            return CELLAR_REASON_SPLATS;
        }
    }
    if (!cellar_tally_add(&planner->tally, cells, CELLAR_SIDE_DRAW, planner->input->memory_bytes)) {
        return CELLAR_REASON_MEMORY;
    }
    planner->triangles += triangles;
    planner->splats += splats;
    return CELLAR_REASON_REFINED;
}

/* Memory alone can keep a layer out: over the triangle budget is better than a missing layer. */
static void charge_roots(cellar_planner *planner, bool of_base) {
    const cellar_manifest *manifest = &planner->catalog->manifest;
    for (uint32_t i = 0; i < manifest->layer_count && planner->input->draws; i++) {
        cellar_plan_layer *layer = &planner->plan->layers[i];
        if (!layer->wanted || is_base_layer(&manifest->layers[i]) != of_base) {
            continue;
        }

        const cellar_range roots = cellar_catalog_roots(planner->catalog, i);
        layer->streamed = cellar_tally_add(&planner->tally, roots, CELLAR_SIDE_DRAW,
                                           planner->input->memory_bytes);
        if (!layer->streamed) {
            cellar_planner_note_limit(planner, CELLAR_REASON_MEMORY,
                                      roots.count > 0 ? roots.first : CELLAR_NO_INDEX);
            continue;
        }
        const draw_load load = weigh(planner, roots);
        planner->triangles += load.triangles;
        planner->splats += load.splats;
    }
}

static void add_roots(cellar_planner *planner) {
    for (uint32_t i = 0; i < planner->catalog->manifest.layer_count; i++) {
        cellar_plan_layer *layer = &planner->plan->layers[i];
        const cellar_range roots = cellar_catalog_roots(planner->catalog, i);
        layer->first_root = planner->plan->cell_count;
        for (uint32_t k = 0; k < roots.count && layer->streamed; k++) {
            add_cell(planner, roots.first + k, INFINITY);
        }
    }
}

/* Stops at the first refinement that does not fit. Going on with cheaper ones would give far cells
 * the detail that a near one was refused, and reshuffle them at every step. */
static void refine(cellar_planner *planner) {
    cellar_plan *plan = planner->plan;
    cellar_reason outcome = CELLAR_REASON_REFINED;
    while (planner->heap.count > 0 && outcome == CELLAR_REASON_REFINED) {
        const double need = planner->heap.items[0].priority;
        cellar_plan_cell *entry = &plan->cells[cellar_heap_pop(&planner->heap)];
        const cellar_range children = planner->catalog->manifest.cells[entry->cell].children;
        outcome = charge(planner, children, weigh(planner, (cellar_range){entry->cell, 1}));
        entry->reason = (uint8_t)outcome;
        if (outcome != CELLAR_REASON_REFINED) {
            plan->short_of_memory |= outcome == CELLAR_REASON_MEMORY;
            /* Reaching a target is no cause for alarm. */
            if (entry->wanted) {
                cellar_planner_note_limit(planner, outcome, entry->cell);
            }
            break;
        }

        entry->first_child = plan->cell_count;
        for (uint32_t i = 0; i < children.count; i++) {
            add_cell(planner, children.first + i, need);
        }
    }

    for (uint32_t i = 0; i < planner->heap.count; i++) {
        plan->cells[planner->heap.items[i].index].reason = (uint8_t)outcome;
    }
    planner->heap.count = 0;
}

static void limit_unpaid_detail(cellar_tally *tally, const cellar_plan_sharing *sharing) {
    const uint64_t unpaid_bytes = tally->bytes - tally->paid_bytes;
    if (sharing->unpaid_detail_bytes < sharing->unpaid_bytes - unpaid_bytes) {
        tally->unpaid_limit_bytes = unpaid_bytes + sharing->unpaid_detail_bytes;
    }
}

static void make_plan(cellar_planner *planner, bool exact) {
    cellar_plan_clear(planner->plan, planner->catalog);
    cellar_tally_begin(&planner->tally, exact);
    planner->triangles = 0;
    planner->splats = 0;
    const cellar_plan_sharing *sharing = planner->input->sharing;
    if (sharing != NULL) {
        planner->tally.is_paid = sharing->is_paid;
        planner->tally.unpaid_limit_bytes = sharing->unpaid_bytes;
    }

    cellar_planner_choose_layers(planner);
    charge_roots(planner, true);
    cellar_planner_choose_held(planner);
    cellar_planner_choose_play(planner);
    cellar_planner_choose_moved(planner);
    charge_roots(planner, false);
    add_roots(planner);
    if (sharing != NULL) {
        limit_unpaid_detail(&planner->tally, sharing);
    }
    refine(planner);
}

void cellar_planner_run(cellar_planner *planner, const cellar_plan_input *input,
                        cellar_plan *plan) {
    planner->input = input;
    planner->plan = plan;

    /* What fits by the quick upper bound is the very plan that exact costs would give. */
    const bool was_short = input->last != NULL && input->last->short_of_memory;
    const bool needs_exact = was_short || input->sharing != NULL;
    if (!needs_exact) {
        make_plan(planner, false);
    }
    if (needs_exact || plan->short_of_memory) {
        make_plan(planner, true);
    }
}
