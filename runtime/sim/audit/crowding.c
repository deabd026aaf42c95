#include "runtime/sim/audit/crowding.h"

#include <math.h>
#include <string.h>

enum {
    /* Only a large world that is about equally full everywhere needs so many. */
    MAX_BOXES = 200000,
    MAX_VISITED_CELLS = 20000000,
};

/* Boxes are not split below this share of the shortest range. */
static const double MIN_BOX_SHARE = 1e-3;

typedef struct search {
    cellar_rig *rig;
    double margin_m;
    double min_box_m;
    uint64_t visited_cells;
    GArray *boxes;
    cellar_heap open;    /* Of those, by their bound. */
    uint64_t most_bytes; /* At `position`; at first, what is to be passed. */
    double position[3];
} search;

static double gap_between(const cellar_bounds *a, const cellar_bounds *b) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double gap = MAX(a->min[axis] - b->max[axis], b->min[axis] - a->max[axis]);
        squared += gap > 0 ? gap * gap : 0;
    }
    return sqrt(squared);
}

static void count_near(search *self, cellar_range cells, const cellar_bounds *box, double reach_m) {
    cellar_rig *rig = self->rig;
    self->visited_cells += cells.count;
    for (uint32_t index = cells.first; index < cells.first + cells.count; index++) {
        const cellar_cell_record *cell = &rig->manifest->cells[index];
        if ((cell->flags & CELLAR_CELL_RECORD_LEADS_TO_PLAY) != 0 &&
            gap_between(&cell->bounds, box) <= reach_m) {
            cellar_tally_add(&rig->planner.tally, (cellar_range){index, 1}, CELLAR_SIDE_PLAY,
                             UINT64_MAX);
            count_near(self, cell->children, box, reach_m);
        }
    }
}

/* No viewer in the box needs more. For a box that is a point, it is exact. */
static uint64_t bound_bytes(search *self, const cellar_bounds *box) {
    cellar_rig *rig = self->rig;
    const double door_m = fmin(rig->planned_viewer.range_m * CELLAR_EARLY_SHARE, self->margin_m);
    cellar_planner_base_bytes(&rig->planner);
    for (uint32_t layer = 0; layer < rig->manifest->layer_count; layer++) {
        const cellar_layer_record *record = &rig->manifest->layers[layer];
        const bool is_outside = record->strategy == CELLAR_LAYER_RECORD_ZONE &&
                                gap_between(&record->volume, box) > door_m;
        if (cellar_rig_layer_streams(rig, layer) && !is_outside) {
            const double range_m = cellar_rig_layer_range_m(rig, layer);
            count_near(self, cellar_catalog_roots(rig->catalog, layer), box,
                       range_m + fmin(range_m * CELLAR_EARLY_SHARE, self->margin_m));
        }
    }
    return rig->planner.tally.bytes;
}

static void try_point(search *self, const double position[3]) {
    cellar_bounds point;
    memcpy(point.min, position, sizeof(point.min));
    memcpy(point.max, position, sizeof(point.max));
    const uint64_t bytes = bound_bytes(self, &point);
    if (bytes > self->most_bytes) {
        self->most_bytes = bytes;
        memcpy(self->position, position, sizeof(self->position));
    }
}

static void consider(search *self, const cellar_bounds *box) {
    const uint64_t bytes = bound_bytes(self, box);
    if (bytes <= self->most_bytes) {
        return;
    }
    double centre[3];
    cellar_bounds_centre(box, centre);
    try_point(self, centre);

    /* Of equal bounds the newest goes first, which dives to a spot that reaches them. */
    const double newness = (double)self->boxes->len / MAX_BOXES / 2;
    cellar_heap_push(&self->open, (double)bytes + newness, self->boxes->len);
    g_array_append_vals(self->boxes, box, 1);
}

static void split(search *self, cellar_bounds box) {
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (box.max[axis] - box.min[axis] > box.max[longest] - box.min[longest]) {
            longest = axis;
        }
    }
    if (box.max[longest] - box.min[longest] < self->min_box_m) {
        return;
    }
    cellar_bounds upper = box;
    upper.min[longest] = (box.min[longest] + box.max[longest]) / 2;
    box.max[longest] = upper.min[longest];
    consider(self, &box);
    consider(self, &upper);
}

static bool has_more_to_find(const search *self) {
    return self->open.count > 0 && floor(self->open.items[0].priority) > (double)self->most_bytes &&
           self->boxes->len + 2 <= MAX_BOXES && self->visited_cells < MAX_VISITED_CELLS;
}

bool cellar_crowding_find(cellar_rig *rig, double margin_m, uint64_t plan_bytes,
                          double position[3]) {
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(cellar_bounds));
    g_autofree cellar_heap_item *items = g_new(cellar_heap_item, MAX_BOXES);
    search self = {.rig = rig,
                   .margin_m = margin_m,
                   .min_box_m = INFINITY,
                   .boxes = boxes,
                   .open.items = items,
                   .most_bytes = plan_bytes};
    for (uint32_t layer = 0; layer < rig->manifest->layer_count; layer++) {
        self.min_box_m = fmin(self.min_box_m, cellar_rig_layer_range_m(rig, layer) * MIN_BOX_SHARE);
    }

    /* From outside the world's box, every cell is farther than from the nearest point in it. */
    const cellar_bounds world = cellar_rig_bounds(rig);
    try_point(&self, position);
    consider(&self, &world);
    while (has_more_to_find(&self) && cellar_rig_goes_on(rig, 0)) {
        split(&self, g_array_index(boxes, cellar_bounds, cellar_heap_pop(&self.open)));
    }
    memcpy(position, self.position, sizeof(self.position));
    return self.most_bytes > plan_bytes;
}
