/* The part of a plan that goes by distance alone: which layers stream, and which cells play. */
#include "runtime/planner.h"

#include <math.h>

/* Keeps a viewer who paces along a border from making entities blink. It must not outlast the
 * rest, after which plans forget what came before. */
static const double GRACE_S = CELLAR_REST_S;

/* Whether the way from the viewer to where it is heading meets the box: the slab test. */
static bool heads_into(const cellar_plan_viewer *viewer, const cellar_bounds *box) {
    double enter = 0;
    double leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double start = viewer->position[axis];
        const double step = viewer->ahead[axis] - start;
        if (step != 0) {
            const double at_min = (box->min[axis] - start) / step;
            const double at_max = (box->max[axis] - start) / step;
            enter = fmax(enter, fmin(at_min, at_max));
            leave = fmin(leave, fmax(at_min, at_max));
        } else if (start < box->min[axis] || start > box->max[axis]) {
            return false;
        }
    }
    return enter <= leave;
}

static cellar_plan_layer judge_zone(const cellar_plan_input *input, const cellar_bounds *volume,
                                    bool was_wanted) {
    cellar_plan_layer layer = {0};
    for (uint32_t i = 0; i < input->viewer_count; i++) {
        const cellar_plan_viewer *viewer = &input->viewers[i];
        const double distance_m = cellar_bounds_distance(volume, viewer->position);
        const bool is_near = distance_m <= viewer->range_m * CELLAR_EARLY_SHARE;
        const bool lingers = was_wanted && is_near;
        layer.near |= is_near;
        layer.entered |= distance_m == 0;
        layer.wanted |= distance_m == 0 || lingers || heads_into(viewer, volume);
    }
    return layer;
}

void cellar_planner_choose_layers(cellar_planner *planner) {
    const cellar_manifest *manifest = &planner->catalog->manifest;
    const cellar_plan_input *input = planner->input;
    for (uint32_t i = 0; i < manifest->layer_count; i++) {
        const cellar_layer_record *record = &manifest->layers[i];
        if (record->strategy == CELLAR_LAYER_RECORD_ZONE) {
            const bool was_wanted = input->last != NULL && input->last->layers[i].wanted;
            planner->plan->layers[i] = judge_zone(input, &record->volume, was_wanted);
        } else {
            const bool on = record->strategy != CELLAR_LAYER_RECORD_TRIGGER || input->triggered[i];
            planner->plan->layers[i] = (cellar_plan_layer){.wanted = on, .entered = on};
        }
    }
}

static cellar_play_need need_of_viewer(const cellar_plan_viewer *viewer,
                                       const cellar_bounds *bounds, double range_m,
                                       double distance_m) {
    if (distance_m <= range_m && !viewer->preloads) {
        return CELLAR_PLAY_REQUIRED;
    }
    if (distance_m <= range_m * (1 + CELLAR_EARLY_SHARE)) {
        return CELLAR_PLAY_EARLY;
    }
    if (viewer->moving && cellar_bounds_distance(bounds, viewer->ahead) <= range_m) {
        return CELLAR_PLAY_AHEAD;
    }
    return CELLAR_PLAY_NONE;
}

/* A server has many viewers, and this settles nearly all of them for any one cell. */
static bool is_beyond_reach(const cellar_plan_viewer *viewer, const cellar_bounds *bounds,
                            double range_m, int axis) {
    const double now = viewer->position[axis];
    const double reach_m = range_m * (1 + CELLAR_EARLY_SHARE) + fabs(viewer->ahead[axis] - now);
    return bounds->min[axis] - now > reach_m || now - bounds->max[axis] > reach_m;
}

static void ask_viewers(const cellar_plan_input *input, const cellar_layer_record *layer,
                        const cellar_bounds *bounds, cellar_plan_play *play) {
    for (uint32_t i = 0; i < input->viewer_count; i++) {
        const cellar_plan_viewer *viewer = &input->viewers[i];
        const double range_m = layer->range_m > 0 ? layer->range_m : viewer->range_m;
        if (is_beyond_reach(viewer, bounds, range_m, 0) ||
            is_beyond_reach(viewer, bounds, range_m, 2)) {
            continue;
        }
        const double distance_m = cellar_bounds_distance(bounds, viewer->position);
        const cellar_play_need need = need_of_viewer(viewer, bounds, range_m, distance_m);
        play->need = need < play->need ? need : play->need;
        play->distance_m = fminf(play->distance_m, (float)distance_m);
    }
}

static cellar_plan_play judge_by_distance(const cellar_planner *planner, uint32_t index) {
    const cellar_cell_record *cell = &planner->catalog->manifest.cells[index];
    const cellar_layer_record *layer = &planner->catalog->manifest.layers[cell->layer];
    const cellar_plan_layer *state = &planner->plan->layers[cell->layer];
    const cellar_plan_input *input = planner->input;
    if (layer->strategy == CELLAR_LAYER_RECORD_ALWAYS) {
        return (cellar_plan_play){.cell = index, .need = CELLAR_PLAY_ALWAYS};
    }

    cellar_plan_play play = {
        .due_s = input->now_s, .cell = index, .distance_m = INFINITY, .need = CELLAR_PLAY_NONE};
    if (state->wanted || state->near) {
        ask_viewers(input, layer, &cell->bounds, &play);
    }
    if (!state->entered && play.need != CELLAR_PLAY_NONE) {
        const bool is_at_door = state->near && play.need <= CELLAR_PLAY_EARLY;
        play.need = is_at_door ? CELLAR_PLAY_AT_DOOR : CELLAR_PLAY_AHEAD;
    }

    /* Without this, a crate would die in the arms of a player who carried it out of range. */
    for (const cellar_override_state *moved = cellar_overrides_of_cell(input->overrides, index);
         moved != NULL; moved = moved->next_in_cell) {
        if (cellar_planner_lets_roam(&planner->catalog->manifest, planner->plan, moved)) {
            ask_viewers(input, layer, &moved->bounds, &play);
        }
    }
    return play;
}

static cellar_plan_play judge(const cellar_planner *planner, uint32_t index) {
    const cellar_manifest *manifest = &planner->catalog->manifest;
    cellar_plan_play play = judge_by_distance(planner, index);
    const uint32_t layer = manifest->cells[index].layer;
    const bool is_switched_off = manifest->layers[layer].strategy == CELLAR_LAYER_RECORD_TRIGGER &&
                                 !planner->plan->layers[layer].wanted;
    const cellar_plan_play *before = cellar_plan_find_play(planner->input->last, index);
    if (play.need > CELLAR_PLAY_GRACE && !is_switched_off && cellar_plan_activates(before) &&
        planner->input->now_s - before->due_s < GRACE_S) {
        play.need = CELLAR_PLAY_GRACE;
        play.due_s = before->due_s;
    }
    return play;
}

/* By need, and within a need the nearest first. */
static void enqueue(cellar_planner *planner, const cellar_plan_play *play) {
    const double nearness = 1 / (2 + (double)play->distance_m);
    cellar_heap_push(&planner->heap, nearness - (double)play->need, play->cell);
}

/* Those of the last plan have been queued already. */
static void enqueue_if_new(cellar_planner *planner, uint32_t index) {
    if (cellar_catalog_has_play(planner->catalog, index) &&
        cellar_plan_find_play(planner->input->last, index) == NULL) {
        const cellar_plan_play play = judge(planner, index);
        if (play.need != CELLAR_PLAY_NONE) {
            enqueue(planner, &play);
        }
    }
}

static void gather(cellar_planner *planner, cellar_range cells) {
    for (uint32_t index = cells.first; index < cells.first + cells.count; index++) {
        const cellar_cell_record *cell = &planner->catalog->manifest.cells[index];
        if ((cell->flags & CELLAR_CELL_RECORD_LEADS_TO_PLAY) == 0 ||
            judge_by_distance(planner, index).need == CELLAR_PLAY_NONE) {
            continue;
        }
        if (cellar_overrides_of_cell(planner->input->overrides, index) == NULL) {
            enqueue_if_new(planner, index);
        }
        gather(planner, cell->children);
    }
}

static void gather_all(cellar_planner *planner) {
    const cellar_plan *last = planner->input->last;
    for (uint32_t i = 0; last != NULL && i < last->play_count; i++) {
        const cellar_plan_play play = judge(planner, last->plays[i].cell);
        if (play.need != CELLAR_PLAY_NONE) {
            enqueue(planner, &play);
        }
    }
    /* A cell whose entities have left it may be wanted where none of its ancestors is. */
    for (const cellar_override_state *state = planner->input->overrides->first; state != NULL;
         state = state->next) {
        if (state->next_in_cell == NULL) {
            enqueue_if_new(planner, state->record->cell);
        }
    }
    for (uint32_t layer = 0; layer < planner->catalog->manifest.layer_count; layer++) {
        gather(planner, cellar_catalog_roots(planner->catalog, layer));
    }
}

void cellar_planner_choose_play(cellar_planner *planner) {
    cellar_plan *plan = planner->plan;
    gather_all(planner);

    bool has_room = true;
    while (planner->heap.count > 0) {
        cellar_plan_play play = judge(planner, cellar_heap_pop(&planner->heap));
        has_room = has_room && cellar_tally_add(&planner->tally, (cellar_range){play.cell, 1},
                                                CELLAR_SIDE_PLAY, planner->input->memory_bytes);
        play.fits = has_room;
        plan->short_of_memory |= !has_room;
        if (!has_room && play.need <= CELLAR_PLAY_REQUIRED) {
            cellar_planner_note_limit(planner, CELLAR_REASON_MEMORY, play.cell);
        }
        plan->places[CELLAR_SIDE_PLAY][play.cell] = plan->play_count;
        plan->plays[plan->play_count++] = play;
    }
}
