#include "runtime/sim/audit/rig.h"

#include <string.h>

static double read_clock(void *user) {
    return ((const cellar_rig *)user)->clock_s;
}

static bool open_world(cellar_rig *rig, GError **error) {
    const cellar_stream_options *options = rig->desc->options;
    const cellar_host host = cellar_witness_host(rig->witness);
    const cellar_clock clock = CELLAR_STRUCT(cellar_clock, .user = rig, .now_s = read_clock);
    const cellar_settings settings = cellar_stream_options_settings(options);
    cellar_world_desc desc =
        CELLAR_WORLD_DESC(.host = &host, .clock = &clock, .settings = &settings);
    cellar_supply_connect(rig->supply, &desc);

    cellar_error failure = CELLAR_EMPTY(cellar_error);
    rig->world = cellar_world_open(&desc, &failure);
    if (rig->world == NULL) {
        g_set_error_literal(error, CELLAR_FLIGHT_ERROR, (int)failure.code, failure.message);
        return false;
    }
    for (char **name = options->layers; name != NULL && *name != NULL; name++) {
        if (!cellar_flight_switch_layer(&rig->flight, rig->world, *name, true, error)) {
            return false;
        }
    }
    return true;
}

/* The runtime itself says what the planner is told of a viewer, and of the budget. */
static bool learn_inputs(cellar_rig *rig, GError **error) {
    cellar_world *world = rig->world;
    rig->viewer =
        cellar_viewer_add(world, &CELLAR_VIEWER_DESC(.range_m = rig->desc->options->range_m));
    if (cellar_viewer_move(world, rig->viewer, &CELLAR_EMPTY(cellar_pose)) != CELLAR_OK) {
        g_set_error(error, CELLAR_FLIGHT_ERROR, CELLAR_ERROR_ARGUMENT,
                    "%s: an audit needs a range above zero", rig->desc->path);
        return false;
    }
    cellar_viewers_observe(&world->viewers, &world->placement, false, 0);
    rig->planned_viewer = world->viewers.planned[0];
    rig->plan_bytes = cellar_world_plan_input(world, true).memory_bytes;
    return true;
}

static bool make_planner(cellar_rig *rig, GError **error) {
    rig->catalog = &rig->world->generation->catalog;
    rig->manifest = &rig->catalog->manifest;
    rig->arena.allocator = &rig->world->allocator;
    cellar_planner_init(&rig->planner, rig->catalog, &rig->arena);
    cellar_plan_init(&rig->plan, rig->catalog, &rig->arena);
    rig->blob_marks = cellar_arena_take(&rig->arena, rig->manifest->blob_count, sizeof(uint32_t));
    if (rig->arena.failed) {
        g_set_error(error, CELLAR_FLIGHT_ERROR, CELLAR_ERROR_OUT_OF_MEMORY, "%s: %s",
                    rig->desc->path, cellar_result_text(CELLAR_ERROR_OUT_OF_MEMORY));
    }
    return !rig->arena.failed;
}

bool cellar_rig_open(cellar_rig *rig, const cellar_audit_desc *desc, GError **error) {
    rig->desc = desc;
    if (cellar_stream_options_use_link(desc->options, desc->path)) {
        g_set_error(error, CELLAR_FLIGHT_ERROR, CELLAR_ERROR_ARGUMENT,
                    "%s: a link cannot be audited; audit the cooked folders behind it", desc->path);
        return false;
    }

    rig->flight = (cellar_flight_desc){
        .path = desc->path,
        .options = desc->options,
        .sizes_only = true,
        .disk = {.bytes_per_s = desc->disk.bytes_per_s, .latency_ms = desc->disk.latency_ms},
    };
    rig->supply = cellar_supply_new(&rig->flight, NULL, &rig->clock_s);
    rig->witness = cellar_witness_new(&rig->clock_s);
    return open_world(rig, error) && learn_inputs(rig, error) && make_planner(rig, error);
}

void cellar_rig_close(cellar_rig *rig) {
    cellar_arena_clear(&rig->arena);
    cellar_world_close(rig->world);
    cellar_witness_free(rig->witness);
    g_clear_pointer(&rig->supply, cellar_supply_free);
}

const cellar_plan *cellar_rig_plan(cellar_rig *rig, const double position[3],
                                   cellar_rig_question question) {
    cellar_plan_viewer viewer = rig->planned_viewer;
    memcpy(viewer.position, position, sizeof(viewer.position));
    memcpy(viewer.ahead, position, sizeof(viewer.ahead));
    cellar_settings settings = rig->world->settings;
    cellar_plan_input input = cellar_world_plan_input(rig->world, true);
    input.viewers = &viewer;
    input.viewer_count = 1;
    input.draws = true;
    input.settings = &settings;
    input.memory_bytes = rig->plan_bytes;

    if (question == CELLAR_RIG_PLAY) {
        viewer.blind = true;
    } else if (question == CELLAR_RIG_UNLIMITED) {
        input.memory_bytes = UINT64_MAX;
        settings.triangles = UINT64_MAX;
        settings.splats = UINT64_MAX;
        settings.fill_budgets = false;
    }
    cellar_planner_run(&rig->planner, &input, &rig->plan);
    rig->planned_cells += rig->plan.cell_count + rig->plan.play_count + 1;
    return &rig->plan;
}

uint64_t cellar_rig_budget_for(const cellar_rig *rig, uint64_t plan_bytes) {
    return rig->world->settings.memory_bytes - rig->plan_bytes + plan_bytes;
}

bool cellar_rig_layer_streams(const cellar_rig *rig, uint32_t layer) {
    const uint32_t strategy = rig->manifest->layers[layer].strategy;
    if (strategy == CELLAR_LAYER_RECORD_TRIGGER) {
        return rig->world->generation->triggered[layer];
    }
    return strategy != CELLAR_LAYER_RECORD_ALWAYS;
}

double cellar_rig_layer_range_m(const cellar_rig *rig, uint32_t layer) {
    const double own_m = rig->manifest->layers[layer].range_m;
    return own_m > 0 ? own_m : rig->planned_viewer.range_m;
}

cellar_bounds cellar_rig_bounds(const cellar_rig *rig) {
    const cellar_manifest *manifest = rig->manifest;
    cellar_bounds bounds = manifest->world->bounds;
    bool is_first = true;
    for (uint32_t layer = 0; layer < manifest->layer_count; layer++) {
        const cellar_range roots = cellar_catalog_roots(rig->catalog, layer);
        for (uint32_t i = 0; i < roots.count && cellar_rig_layer_streams(rig, layer); i++) {
            const cellar_bounds *root = &manifest->cells[roots.first + i].bounds;
            bounds = is_first ? *root : bounds;
            is_first = false;
            cellar_bounds_widen(&bounds, root);
        }
    }

    /* A volume may be far larger than what is in it. Only its part nearest to that counts. */
    for (uint32_t layer = 0; layer < manifest->layer_count; layer++) {
        if (manifest->layers[layer].strategy == CELLAR_LAYER_RECORD_ZONE) {
            cellar_bounds nearest = bounds;
            cellar_bounds_clamp(&manifest->layers[layer].volume, nearest.min);
            cellar_bounds_clamp(&manifest->layers[layer].volume, nearest.max);
            cellar_bounds_widen(&bounds, &nearest);
        }
    }
    return bounds;
}

bool cellar_rig_is_new(cellar_rig *rig, uint32_t blob) {
    const bool is_new = rig->blob_marks[blob] != rig->mark;
    rig->blob_marks[blob] = rig->mark;
    return is_new;
}

void cellar_rig_forget_blobs(cellar_rig *rig) {
    rig->mark++;
}

void cellar_rig_begin_stage(cellar_rig *rig, const char *stage, double end) {
    rig->stage = stage;
    rig->stage_start = rig->stage_end;
    rig->stage_end = end;
    cellar_rig_goes_on(rig, 0);
}

bool cellar_rig_goes_on(cellar_rig *rig, double share) {
    const double done = rig->stage_start + (rig->stage_end - rig->stage_start) * MIN(share, 1);
    rig->done_share = MAX(rig->done_share, done);
    if (rig->desc->progress != NULL && !rig->is_cancelled) {
        rig->is_cancelled = !rig->desc->progress(rig->desc->user, rig->done_share, rig->stage);
    }
    return !rig->is_cancelled;
}

void cellar_bounds_centre(const cellar_bounds *bounds, double out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = (bounds->min[axis] + bounds->max[axis]) / 2;
    }
}

void cellar_bounds_clamp(const cellar_bounds *bounds, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = CLAMP(point[axis], bounds->min[axis], bounds->max[axis]);
    }
}
