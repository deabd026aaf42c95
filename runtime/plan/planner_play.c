/* The part of a plan that goes by distance alone: which layers stream, and which cells play. */
#include "runtime/plan/planner.h"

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
    cellar_plan_layer layer = {.door_m = INFINITY};
    for (uint32_t i = 0; i < input->viewer_count; i++) {
        const cellar_plan_viewer *viewer = &input->viewers[i];
        const double distance_m = cellar_bounds_distance(volume, viewer->position);
        const bool is_near = distance_m <= viewer->range_m * CELLAR_EARLY_SHARE;
        const bool lingers = was_wanted && is_near;
        layer.door_m = fminf(layer.door_m, (float)distance_m);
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

/* The viewers that may have a say about a box. A server has many, and each is near few cells: a
 * child's audience is picked from its parent's. */
typedef struct audience {
    uint32_t count;
    uint8_t viewers[CELLAR_MAX_VIEWERS];
} audience;
_Static_assert(CELLAR_MAX_VIEWERS - 1 <= UINT8_MAX, "an audience cannot name every viewer");

static double range_in(const cellar_layer_record *layer, const cellar_plan_viewer *viewer) {
    return layer->range_m > 0 ? layer->range_m : viewer->range_m;
}

static bool is_beyond_reach(const cellar_plan_viewer *viewer, const cellar_bounds *bounds,
                            double range_m, int axis) {
    const double now = viewer->position[axis];
    const double reach_m = range_m * (1 + CELLAR_EARLY_SHARE) + fabs(viewer->ahead[axis] - now);
    return bounds->min[axis] - now > reach_m || now - bounds->max[axis] > reach_m;
}

/* `wider` is the audience of a box around this one, or NULL for all the viewers. */
static void pick_audience(const cellar_plan_input *input, const cellar_layer_record *layer,
                          const cellar_bounds *bounds, const audience *wider, audience *out) {
    const uint32_t count = wider != NULL ? wider->count : input->viewer_count;
    out->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t index = wider != NULL ? wider->viewers[i] : (uint8_t)i;
        const cellar_plan_viewer *viewer = &input->viewers[index];
        const double range_m = range_in(layer, viewer);
        if (!is_beyond_reach(viewer, bounds, range_m, 0) &&
            !is_beyond_reach(viewer, bounds, range_m, 2)) {
            out->viewers[out->count++] = index;
        }
    }
}

static void ask_viewers(const cellar_plan_input *input, const cellar_layer_record *layer,
                        const cellar_bounds *bounds, const audience *asked,
                        cellar_plan_play *play) {
    for (uint32_t i = 0; i < asked->count; i++) {
        const cellar_plan_viewer *viewer = &input->viewers[asked->viewers[i]];
        const double distance_m = cellar_bounds_distance(bounds, viewer->position);
        const double range_m = range_in(layer, viewer);
        const cellar_play_need need = need_of_viewer(viewer, bounds, range_m, distance_m);
        play->need = need < play->need ? (uint8_t)need : play->need;
        if ((float)(distance_m - range_m) < play->spare_m) {
            play->spare_m = (float)(distance_m - range_m);
        }
        if ((float)distance_m < play->distance_m) {
            play->distance_m = (float)distance_m;
        }
    }
}

/* Also picks the cell's `own` audience. */
static cellar_plan_play judge_by_distance(const cellar_planner *planner, uint32_t index,
                                          const audience *wider, audience *own) {
    const cellar_cell_record *cell = &planner->catalog->manifest.cells[index];
    const cellar_layer_record *layer = &planner->catalog->manifest.layers[cell->layer];
    const cellar_plan_layer *state = &planner->plan->layers[cell->layer];
    const cellar_plan_input *input = planner->input;
    pick_audience(input, layer, &cell->bounds, wider, own);
    if (layer->strategy == CELLAR_LAYER_RECORD_ALWAYS) {
        return (cellar_plan_play){.cell = index, .need = CELLAR_PLAY_ALWAYS};
    }

    cellar_plan_play play = {.due_s = input->now_s,
                             .cell = index,
                             .distance_m = INFINITY,
                             .spare_m = INFINITY,
                             .need = CELLAR_PLAY_NONE};
    if (state->wanted || state->near) {
        ask_viewers(input, layer, &cell->bounds, own, &play);
    }
    if (!state->entered && play.need != CELLAR_PLAY_NONE) {
        const bool is_at_door = state->near && play.need <= CELLAR_PLAY_EARLY;
        play.need = is_at_door ? CELLAR_PLAY_AT_DOOR : CELLAR_PLAY_AHEAD;
        play.spare_m = fmaxf(play.spare_m, state->door_m);
    }

    /* Without this, a crate would die in the arms of a player who carried it out of range. */
    for (const cellar_override_state *moved = cellar_overrides_of_cell(input->overrides, index);
         moved != NULL; moved = moved->next_in_cell) {
        if (cellar_planner_lets_roam(&planner->catalog->manifest, planner->plan, moved)) {
            audience abroad;
            pick_audience(input, layer, &moved->bounds, NULL, &abroad);
            ask_viewers(input, layer, &moved->bounds, &abroad, &play);
        }
    }
    return play;
}

static void grant_grace(const cellar_planner *planner, cellar_plan_play *play) {
    const cellar_manifest *manifest = &planner->catalog->manifest;
    const uint32_t layer = manifest->cells[play->cell].layer;
    const bool is_switched_off = manifest->layers[layer].strategy == CELLAR_LAYER_RECORD_TRIGGER &&
                                 !planner->plan->layers[layer].wanted;
    const cellar_plan_play *before = cellar_plan_find_play(planner->input->last, play->cell);
    if (!is_switched_off && cellar_plan_activates(before) &&
        planner->input->now_s - before->due_s < GRACE_S) {
        play->need = CELLAR_PLAY_GRACE;
        play->due_s = before->due_s;
    }
}

static void put_play(cellar_plan *plan, uint32_t place, cellar_plan_play play) {
    plan->plays[place] = play;
    plan->places[CELLAR_SIDE_PLAY][play.cell] = place;
}

/* By need, and within a need the nearest first. What is nearly required goes by how nearly: by
 * distance, a layer with a long range would be the last to get memory, however soon it was due. */
static double find_priority(const cellar_plan_play *play) {
    const bool is_nearly = play->need == CELLAR_PLAY_EARLY || play->need == CELLAR_PLAY_AT_DOOR;
    const double rank = is_nearly ? CELLAR_PLAY_EARLY : play->need;
    /* It is negative inside the range of a viewer that preloads. */
    const double way_m = is_nearly ? play->spare_m : play->distance_m;
    const double nearness = isfinite(way_m) ? (1 - way_m / (2 + fabs(way_m))) / 2 : 0;
    return nearness - rank;
}

/* Lists the cell if it is wanted, and queues it. */
static void enlist(cellar_planner *planner, cellar_plan_play play) {
    if (play.need > CELLAR_PLAY_GRACE) {
        grant_grace(planner, &play);
    }
    if (play.need != CELLAR_PLAY_NONE && cellar_catalog_has_play(planner->catalog, play.cell)) {
        cellar_heap_push(&planner->heap, find_priority(&play), play.cell);
        put_play(planner->plan, planner->plan->play_count++, play);
    }
}

static void gather(cellar_planner *planner, cellar_range cells, const audience *wider) {
    for (uint32_t index = cells.first; index < cells.first + cells.count; index++) {
        const cellar_cell_record *cell = &planner->catalog->manifest.cells[index];
        if ((cell->flags & CELLAR_CELL_RECORD_LEADS_TO_PLAY) == 0) {
            continue;
        }
        audience own;
        const cellar_plan_play play = judge_by_distance(planner, index, wider, &own);
        if (play.need != CELLAR_PLAY_NONE) {
            enlist(planner, play);
            gather(planner, cell->children, &own);
        }
    }
}

static void enlist_if_missed(cellar_planner *planner, uint32_t index) {
    if (cellar_plan_find_play(planner->plan, index) == NULL) {
        audience own;
        enlist(planner, judge_by_distance(planner, index, NULL, &own));
    }
}

static void gather_all(cellar_planner *planner) {
    for (uint32_t layer = 0; layer < planner->catalog->manifest.layer_count; layer++) {
        gather(planner, cellar_catalog_roots(planner->catalog, layer), NULL);
    }
    const cellar_plan *last = planner->input->last;
    for (uint32_t i = 0; last != NULL && i < last->play_count; i++) {
        enlist_if_missed(planner, last->plays[i].cell);
    }
    /* A cell whose entities have left it may be wanted where none of its ancestors is. */
    for (const cellar_override_state *state = planner->input->overrides->first; state != NULL;
         state = state->next) {
        if (state->next_in_cell == NULL) {
            enlist_if_missed(planner, state->record->cell);
        }
    }
}

void cellar_planner_choose_play(cellar_planner *planner) {
    cellar_plan *plan = planner->plan;
    gather_all(planner);

    bool has_room = true;
    for (uint32_t place = 0; place < plan->play_count; place++) {
        /* The most needed changes places with the one that lies where it belongs. */
        const uint32_t old_place = plan->places[CELLAR_SIDE_PLAY][cellar_heap_pop(&planner->heap)];
        cellar_plan_play play = plan->plays[old_place];
        put_play(plan, old_place, plan->plays[place]);

        has_room = has_room && cellar_tally_add(&planner->tally, (cellar_range){play.cell, 1},
                                                CELLAR_SIDE_PLAY, planner->input->memory_bytes);
        play.fits = has_room;
        plan->short_of_memory |= !has_room;
        if (!has_room && play.need <= CELLAR_PLAY_REQUIRED) {
            cellar_planner_note_limit(planner, CELLAR_REASON_MEMORY, play.cell);
        }
        put_play(plan, place, play);
    }
}
