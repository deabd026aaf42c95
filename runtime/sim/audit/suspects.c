#include "runtime/sim/audit/suspects.h"

#include "runtime/sim/audit/crowding.h"

#include <math.h>
#include <string.h>

enum {
    HEAVY_CELLS_PER_LAYER = 24,
    /* Of the survey's spots: so many of the heaviest, of the fullest, and from all over. */
    SPOTS_PER_KIND = 32,
    /* A dash is also tried this many times twice as long, to find where the disk cannot keep up. */
    DOUBLINGS = 3,
    MARGIN_BISECTIONS = 14,
    UNFIT_CELLS_PER_SPOT = 8,
    BISECTIONS = 24,
    /* The search stops short after so many, which only plans of a whole huge world come to. */
    MAX_PLANNED_CELLS = 20000000,
};

/* How far a dash starts before a threshold, and ends past one, as a share of the way between. */
static const double OVERSHOOT_SHARE = 1e-3;

static const double CLOSE_ENOUGH_SHARE = 0.85;

typedef struct lister {
    cellar_rig *rig;
    GArray *dashes;
    uint64_t planned_limit;
} lister;

static bool may_list(const lister *self) {
    return !self->rig->is_cancelled && self->rig->planned_cells < self->planned_limit;
}

static void add_with_longer(lister *self, cellar_dash dash) {
    if (!may_list(self)) {
        return;
    }
    const double detail_s = cellar_dash_bound_detail_s(self->rig, dash.start);
    for (int i = 0; i <= DOUBLINGS; i++) {
        cellar_dash_bound(self->rig, &dash, detail_s);
        if (isfinite(dash.speed_m_per_s)) {
            g_array_append_val(self->dashes, dash);
        }
        dash.length_m *= 2;
        dash.enters_zone = false;
    }
}

/* Aims the dash at `goal`, from `from_m` away to `to_m` away, and a hair more at both ends. */
static void place(cellar_dash *dash, const double goal[3], double from_m, double to_m) {
    const double overshoot_m = (from_m - to_m) * OVERSHOOT_SHARE;
    for (int axis = 0; axis < 3; axis++) {
        dash->start[axis] = goal[axis] - dash->direction[axis] * (from_m + overshoot_m);
    }
    dash->length_m = from_m - to_m + 2 * overshoot_m;
}

/* Finds the cell's point that is nearest to the position, and the way there. Returns how far. */
static double aim(const cellar_rig *rig, cellar_dash *dash, const double position[3],
                  double goal[3]) {
    const cellar_bounds *bounds = &rig->manifest->cells[dash->cell].bounds;
    const double distance_m = cellar_bounds_distance(bounds, position);
    memcpy(goal, position, 3 * sizeof(*goal));
    cellar_bounds_clamp(bounds, goal);
    for (int axis = 0; axis < 3; axis++) {
        dash->direction[axis] = distance_m > 0 ? (goal[axis] - position[axis]) / distance_m : 0;
    }
    return distance_m;
}

static double range_of_cell(const cellar_rig *rig, uint32_t cell) {
    return cellar_rig_layer_range_m(rig, rig->manifest->cells[cell].layer);
}

/* At each face of the box, where that is nearest to `near`: from all sides, above and below. */
static void add_from_all_sides(lister *self, cellar_dash dash, const cellar_bounds *box,
                               const double near[3], double from_m, double to_m) {
    for (int way = 0; way < 6; way++) {
        const int axis = way / 2;
        const bool is_rising = way % 2 == 1;
        double goal[3];
        memcpy(goal, near, sizeof(goal));
        cellar_bounds_clamp(box, goal);
        goal[axis] = is_rising ? box->min[axis] : box->max[axis];
        memset(dash.direction, 0, sizeof(dash.direction));
        dash.direction[axis] = is_rising ? 1 : -1;
        place(&dash, goal, from_m, to_m);
        if (dash.enters_zone) {
            /* A thin volume must not be overshot. */
            const double depth_m = box->max[axis] - box->min[axis];
            const double outside_m = fabs(goal[axis] - dash.start[axis]);
            dash.length_m = fmin(dash.length_m, outside_m + depth_m / 2);
        }
        add_with_longer(self, dash);
    }
}

static void add_at_cell(lister *self, uint32_t index, const double near[3]) {
    const cellar_cell_record *cell = &self->rig->manifest->cells[index];
    const cellar_layer_record *layer = &self->rig->manifest->layers[cell->layer];
    const double range_m = range_of_cell(self->rig, index);
    add_from_all_sides(self, (cellar_dash){.cell = index}, &cell->bounds, near,
                       range_m * (1 + CELLAR_EARLY_SHARE), range_m);
    if (layer->strategy == CELLAR_LAYER_RECORD_ZONE) {
        add_from_all_sides(self, (cellar_dash){.cell = index, .enters_zone = true}, &layer->volume,
                           near, self->rig->planned_viewer.range_m * CELLAR_EARLY_SHARE, 0);
    }
}

/* Roughly the time that the cell's play takes. With `is_alone`, without what an earlier cell has
 * too: one big sound in many cells must not hide another that is in one. */
static double weigh_play(cellar_rig *rig, uint32_t cell, bool is_alone) {
    const cellar_closure closure = cellar_catalog_closure(rig->catalog, cell, CELLAR_SIDE_PLAY);
    double host_s = cellar_witness_activation_s(rig->manifest->cells[cell].entities);
    double disk_s = 0;
    for (uint32_t i = 0; i < closure.count; i++) {
        const cellar_blob_record *blob = &rig->manifest->blobs[closure.blobs[i]];
        if (!is_alone || cellar_rig_is_new(rig, closure.blobs[i])) {
            host_s += cellar_witness_upload_s(blob->decoded_bytes);
            disk_s += blob->stored_bytes / (double)rig->flight.disk.bytes_per_s +
                      rig->flight.disk.latency_ms / 1000 / rig->world->loader.window;
        }
    }
    return disk_s + cellar_dash_spread_s(host_s);
}

/* A zone's cell that is out of range of all its volume is never due. */
static bool can_fall_due(const cellar_rig *rig, uint32_t index) {
    const cellar_cell_record *cell = &rig->manifest->cells[index];
    const cellar_layer_record *layer = &rig->manifest->layers[cell->layer];
    if (!cellar_catalog_has_play(rig->catalog, index) ||
        !cellar_rig_layer_streams(rig, cell->layer)) {
        return false;
    }
    double nearest[3];
    cellar_bounds_centre(&cell->bounds, nearest);
    cellar_bounds_clamp(&layer->volume, nearest);
    return layer->strategy != CELLAR_LAYER_RECORD_ZONE ||
           cellar_bounds_distance(&cell->bounds, nearest) <= range_of_cell(rig, index);
}

static void add_heavy_cells(lister *self, uint32_t layer, bool is_alone) {
    cellar_rig *rig = self->rig;
    const cellar_range cells = rig->manifest->layers[layer].cells;
    g_autofree cellar_heap_item *items = g_new(cellar_heap_item, cells.count);
    cellar_heap heap = {.items = items};
    cellar_rig_forget_blobs(rig);
    for (uint32_t index = cells.first; index < cells.first + cells.count; index++) {
        if (can_fall_due(rig, index)) {
            cellar_heap_push(&heap, weigh_play(rig, index, is_alone), index);
        }
    }
    for (int i = 0; i < HEAVY_CELLS_PER_LAYER / 2 && heap.count > 0; i++) {
        const uint32_t index = cellar_heap_pop(&heap);
        double centre[3];
        cellar_bounds_centre(&rig->manifest->cells[index].bounds, centre);
        add_at_cell(self, index, centre);
    }
}

/* The nearest cell of a layer that is farther than `beyond_m`. */
typedef struct cell_search {
    const double *position;
    double beyond_m;
    double distance_m;
    uint32_t cell;
} cell_search;

static void search_cells(const cellar_rig *rig, cellar_range cells, cell_search *search) {
    for (uint32_t index = cells.first; index < cells.first + cells.count; index++) {
        const cellar_cell_record *cell = &rig->manifest->cells[index];
        const double distance_m = cellar_bounds_distance(&cell->bounds, search->position);
        if ((cell->flags & CELLAR_CELL_RECORD_LEADS_TO_PLAY) == 0 ||
            distance_m >= search->distance_m) {
            continue;
        }
        if (distance_m > search->beyond_m && can_fall_due(rig, index)) {
            search->distance_m = distance_m;
            search->cell = index;
        }
        search_cells(rig, cell->children, search);
    }
}

static uint32_t find_nearest(const cellar_rig *rig, uint32_t layer, const double position[3],
                             double beyond_m) {
    cell_search search = {position, beyond_m, INFINITY, CELLAR_NO_INDEX};
    search_cells(rig, cellar_catalog_roots(rig->catalog, layer), &search);
    return search.cell;
}

/* Out of the spot, with its detail on the disk, at the first cell that it does not have. */
static void add_leaving(lister *self, uint32_t layer, const double position[3]) {
    const double range_m = cellar_rig_layer_range_m(self->rig, layer);
    const double early_m = range_m * (1 + CELLAR_EARLY_SHARE);
    cellar_dash dash = {.cell = find_nearest(self->rig, layer, position, early_m)};
    if (dash.cell != CELLAR_NO_INDEX) {
        double goal[3];
        aim(self->rig, &dash, position, goal);
        place(&dash, goal, early_m, range_m);
        add_with_longer(self, dash);
    }
}

static void add_at_spot(lister *self, const cellar_audit_spot *spot, bool is_goal_too) {
    for (uint32_t layer = 0; layer < self->rig->manifest->layer_count; layer++) {
        if (!cellar_rig_layer_streams(self->rig, layer)) {
            continue;
        }
        add_leaving(self, layer, spot->position);
        const uint32_t cell =
            is_goal_too ? find_nearest(self->rig, layer, spot->position, -1) : CELLAR_NO_INDEX;
        if (cell != CELLAR_NO_INDEX &&
            cellar_bounds_distance(&self->rig->manifest->cells[cell].bounds, spot->position) <=
                cellar_rig_layer_range_m(self->rig, layer)) {
            add_at_cell(self, cell, spot->position);
        }
    }
}

static void add_top_spots(lister *self, const GArray *spots, bool by_range) {
    g_autofree cellar_heap_item *items = g_new(cellar_heap_item, spots->len);
    cellar_heap heap = {.items = items};
    for (guint i = 0; i < spots->len; i++) {
        const cellar_audit_spot *spot = &g_array_index(spots, cellar_audit_spot, i);
        const uint64_t detail_bytes = spot->asked[CELLAR_AUDIT_MEMORY] - spot->range_bytes;
        cellar_heap_push(&heap, (double)(by_range ? spot->range_bytes : detail_bytes), i);
    }
    for (int i = 0; i < SPOTS_PER_KIND && heap.count > 0; i++) {
        const bool is_goal_too = i < SPOTS_PER_KIND / 4;
        add_at_spot(self, &g_array_index(spots, cellar_audit_spot, cellar_heap_pop(&heap)),
                    is_goal_too);
    }
}

static bool is_loaded_at(cellar_rig *rig, const cellar_dash *dash, double along_m) {
    double position[3];
    cellar_dash_point(dash, along_m, position);
    const cellar_plan_play *play =
        cellar_plan_find_play(cellar_rig_plan(rig, position, CELLAR_RIG_PLAY), dash->cell);
    return play != NULL && play->fits;
}

/* Starts at the last point on the way at which the cell still does not fit. */
static void add_unfit(lister *self, uint32_t cell, const double position[3], bool is_at_door) {
    cellar_rig *rig = self->rig;
    cellar_dash dash = {.cell = cell, .lacks_memory = true};
    double goal[3];
    const double distance_m = aim(rig, &dash, position, goal);
    double due_m = distance_m - range_of_cell(rig, cell);
    if (is_at_door) {
        const cellar_bounds *volume =
            &rig->manifest->layers[rig->manifest->cells[cell].layer].volume;
        due_m = cellar_bounds_distance(volume, position);
        memcpy(goal, position, sizeof(goal));
        cellar_bounds_clamp(volume, goal);
        for (int axis = 0; axis < 3; axis++) {
            dash.direction[axis] = (goal[axis] - position[axis]) / due_m;
        }
    }
    if (!(due_m > 0)) {
        return;
    }

    memcpy(dash.start, position, sizeof(dash.start));
    double unfit_m = 0;
    double fit_m = due_m;
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle_m = (unfit_m + fit_m) / 2;
        *(is_loaded_at(rig, &dash, middle_m) ? &fit_m : &unfit_m) = middle_m;
    }
    cellar_dash_point(&dash, due_m, goal);
    place(&dash, goal, due_m - unfit_m, 0);
    add_with_longer(self, dash);
}

static void add_unfit_at(lister *self, const double position[3]) {
    const cellar_plan *plan = cellar_rig_plan(self->rig, position, CELLAR_RIG_PLAY);
    cellar_plan_play unfit[UNFIT_CELLS_PER_SPOT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->play_count && count < UNFIT_CELLS_PER_SPOT; i++) {
        if (!plan->plays[i].fits) {
            unfit[count++] = plan->plays[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        add_unfit(self, unfit[i].cell, position, unfit[i].need == CELLAR_PLAY_AT_DOOR);
    }
}

/* Where memory cannot hold what is loaded early, a viewer has less than the usual margin. This
 * bisects for the least. */
static void add_crowded(lister *self, const cellar_audit *audit) {
    double position[3];
    memcpy(position, audit->fullest.position, sizeof(position));
    double held_m = 0;
    double unheld_m = audit->range_m * CELLAR_EARLY_SHARE;
    for (uint32_t layer = 0; layer < self->rig->manifest->layer_count; layer++) {
        unheld_m = fmax(unheld_m, cellar_rig_layer_range_m(self->rig, layer) * CELLAR_EARLY_SHARE);
    }
    if (!cellar_crowding_find(self->rig, unheld_m, self->rig->plan_bytes, position)) {
        return;
    }

    add_unfit_at(self, position);
    for (int i = 0; i < MARGIN_BISECTIONS && held_m < unheld_m * CLOSE_ENOUGH_SHARE; i++) {
        const double margin_m = (held_m + unheld_m) / 2;
        double crowded[3];
        memcpy(crowded, position, sizeof(crowded));
        if (cellar_crowding_find(self->rig, margin_m, self->rig->plan_bytes, crowded)) {
            unheld_m = margin_m;
            memcpy(position, crowded, sizeof(position));
            add_unfit_at(self, position);
        } else {
            held_m = margin_m;
        }
    }
}

GArray *cellar_suspects_list(cellar_rig *rig, const cellar_audit *audit, const GArray *spots) {
    lister self = {rig, g_array_new(FALSE, FALSE, sizeof(cellar_dash)), UINT64_MAX};
    add_crowded(&self, audit);
    const uint32_t layer_count = rig->manifest->layer_count;
    for (uint32_t layer = 0; layer < layer_count; layer++) {
        self.planned_limit = rig->planned_cells + MAX_PLANNED_CELLS / layer_count;
        add_heavy_cells(&self, layer, true);
        add_heavy_cells(&self, layer, false);
        cellar_rig_goes_on(rig, 0.5 * (layer + 1) / layer_count);
    }

    self.planned_limit = rig->planned_cells + MAX_PLANNED_CELLS;
    add_top_spots(&self, spots, true);
    add_top_spots(&self, spots, false);
    for (guint i = 0; i < spots->len; i += spots->len / SPOTS_PER_KIND + 1) {
        add_at_spot(&self, &g_array_index(spots, cellar_audit_spot, i), false);
    }
    g_array_sort(self.dashes, cellar_dash_compare);
    return self.dashes;
}
