#include "runtime/port/survey.h"

#include "runtime/harmonics.h"
#include "runtime/world.h"

#include <string.h>

/* The pace doubles each time a generation spoils the work: a provider makes them often. */
enum { FIRST_PACE = 128, MAX_PACE = 1024, ENDING_BYTES = 64 };

_Static_assert((int)CELLAR_MAX_VIEWERS <= (int)CELLAR_PORT_MAX_VIEWERS, "viewers would be lost");

void cellar_survey_reset(cellar_survey *survey) {
    survey->generation = 0;
    survey->is_done = false;
}

/* Nothing follows what did not fit, so no cell comes without its parent or its layer. */
static bool add(cellar_survey *survey, cellar_port_kind kind, const void *record,
                const char *text) {
    const size_t room_bytes =
        survey->is_full ? 0 : CELLAR_SURVEY_BYTES - ENDING_BYTES - survey->used_bytes;
    const size_t size =
        cellar_port_write(kind, record, text, survey->bytes + survey->used_bytes, room_bytes);
    survey->used_bytes += size;
    survey->is_full = size == 0;
    return size > 0;
}

static void add_world(cellar_survey *survey, const cellar_world *world) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_describe(world, &info);
    cellar_world_stats(world, &stats);
    cellar_port_world record = {
        .frame = stats.frame,
        .figures = cellar_recorder_describe_frame(&stats, 0, 0, 0),
        .min_memory_bytes = info.min_memory_bytes,
        .memory_peak_bytes = stats.memory_peak_bytes,
        .bytes_read = stats.bytes_read,
        .loads = stats.loads,
        .reloads = stats.reloads,
        .failures = stats.failures,
        .splat_bytes = stats.splat_bytes,
        .generation = info.generation,
        .level_count = info.level_count,
        .cell_count = info.cell_count,
        .changed_cell_count = info.changed_cell_count,
        .cells_planned = stats.cells_planned,
        .provisional = info.provisional,
    };
    memcpy(record.bounds_min, info.bounds_min, sizeof(record.bounds_min));
    memcpy(record.bounds_max, info.bounds_max, sizeof(record.bounds_max));
    add(survey, CELLAR_PORT_WORLD, &record, info.name);
}

static void add_budgets(cellar_survey *survey, const cellar_world *world, double budget_ms) {
    const cellar_settings *settings = &world->settings;
    const cellar_viewers *viewers = &world->viewers;
    const cellar_port_budgets budgets = {{
        [CELLAR_PORT_BUDGET_MEMORY_BYTES] = (double)settings->memory_bytes,
        [CELLAR_PORT_BUDGET_TRIANGLES] = (double)settings->triangles,
        [CELLAR_PORT_BUDGET_SPLATS] = (double)settings->splats,
        [CELLAR_PORT_BUDGET_HARMONICS] = cellar_harmonics_degree(settings),
        [CELLAR_PORT_BUDGET_FILL] = settings->fill_budgets,
        [CELLAR_PORT_BUDGET_PIXEL_ERROR] = settings->pixel_error,
        [CELLAR_PORT_BUDGET_BYTES_PER_SECOND] = (double)settings->bytes_per_second,
        [CELLAR_PORT_BUDGET_UPDATE_MS] = budget_ms,
        [CELLAR_PORT_BUDGET_RANGE_M] =
            viewers->planned_count > 0 ? viewers->planned_slots[0]->desc.range_m : 0,
    }};
    add(survey, CELLAR_PORT_BUDGETS, &budgets, NULL);
}

static void add_viewers(cellar_survey *survey, const cellar_world *world) {
    cellar_viewer_info info = CELLAR_EMPTY(cellar_viewer_info);
    for (uint32_t i = 0; cellar_world_viewer(world, i, &info) == CELLAR_OK; i++) {
        cellar_port_viewer record = {
            .id = info.viewer, .range_m = info.range_m, .blind = info.blind};
        memcpy(record.position, info.position, sizeof(record.position));
        memcpy(record.predicted, info.predicted, sizeof(record.predicted));
        add(survey, CELLAR_PORT_VIEWER, &record, NULL);
    }
}

static void add_layer(cellar_survey *survey, const cellar_world *world, uint32_t layer) {
    cellar_layer_info info = CELLAR_EMPTY(cellar_layer_info);
    cellar_world_layer(world, layer, &info);
    cellar_port_layer record = {
        .cell_count = info.cell_count,
        .strategy = (uint8_t)info.strategy,
        .triggered = info.triggered,
        .hidden = info.hidden,
        .drawn = info.drawn,
        .range_m = info.range_m,
        .draw_distance_m = info.draw_distance_m,
    };
    memcpy(record.volume_min, info.volume_min, sizeof(record.volume_min));
    memcpy(record.volume_max, info.volume_max, sizeof(record.volume_max));
    add(survey, CELLAR_PORT_LAYER, &record, info.name);
}

static uint16_t cell_flags(const cellar_cell_info *info, bool drawn) {
    unsigned flags = drawn ? CELLAR_PORT_CELL_DRAWN : 0U;
    flags |= info->has_play ? CELLAR_PORT_CELL_HAS_PLAY : 0U;
    flags |= info->active ? CELLAR_PORT_CELL_ACTIVE : 0U;
    flags |= info->due ? CELLAR_PORT_CELL_DUE : 0U;
    flags |= info->changed ? CELLAR_PORT_CELL_CHANGED : 0U;
    flags |= info->proxy ? CELLAR_PORT_CELL_PROXY : 0U;
    return (uint16_t)flags;
}

static bool add_cell(cellar_survey *survey, const cellar_world *world,
                     const cellar_survey_mark *mark) {
    cellar_cell_info info = CELLAR_EMPTY(cellar_cell_info);
    cellar_world_cell(world, cellar_cell_id_of(world->generation, mark->cell), &info);
    const bool has_failed = mark->state == CELLAR_CELL_LOADING && info.state == CELLAR_CELL_FAILED;
    const bool is_waiting =
        mark->reason == CELLAR_REASON_REFINED && info.reason == CELLAR_REASON_WAITING;
    cellar_port_cell record = {
        .id = info.id,
        .error_m = info.error_m,
        .error_px = info.error_px,
        .distance_m = info.distance_m,
        .parent = info.parent,
        .name_id = info.name_id,
        .triangles = info.triangles,
        .splats = info.splats,
        .bytes = info.bytes,
        .sole_bytes = info.sole_bytes,
        .entity_count = info.entity_count,
        .layer = info.layer,
        .level = info.level,
        .flags = cell_flags(&info, mark->drawn),
        .state = has_failed ? (uint8_t)CELLAR_CELL_FAILED : mark->state,
        .reason = is_waiting ? (uint8_t)CELLAR_REASON_WAITING : mark->reason,
    };
    memcpy(record.bounds_min, info.bounds_min, sizeof(record.bounds_min));
    memcpy(record.bounds_max, info.bounds_max, sizeof(record.bounds_max));
    return info.layer < survey->layer_count && add(survey, CELLAR_PORT_CELL, &record, info.name);
}

static uint32_t at_most(uint32_t count, uint32_t limit) {
    return count < limit ? count : limit;
}

static void mark_plan(cellar_survey *survey, const cellar_generation *generation) {
    const cellar_plan *plan = generation->plan;
    survey->mark_count = at_most(plan->cell_count, CELLAR_PORT_MAX_CELLS);
    survey->omitted_count = plan->cell_count - survey->mark_count;
    for (uint32_t i = 0; i < survey->mark_count; i++) {
        const cellar_cell_status *status = &generation->cells[plan->cells[i].cell];
        survey->marks[i] = (cellar_survey_mark){
            .cell = plan->cells[i].cell,
            .state = status->batches != NULL ? CELLAR_CELL_RESIDENT : CELLAR_CELL_LOADING,
            .reason = plan->cells[i].reason,
            .drawn = status->drawn,
        };
    }
}

/* Those of the layers that are not streamed, so that a map shows where they lie. */
static void mark_other_roots(cellar_survey *survey, const cellar_generation *generation) {
    for (uint32_t layer = 0; layer < survey->layer_count; layer++) {
        if (generation->plan->layers[layer].streamed) {
            continue;
        }
        const cellar_range roots = cellar_catalog_roots(&generation->catalog, layer);
        const uint32_t count = at_most(roots.count, CELLAR_PORT_MAX_CELLS - survey->mark_count);
        for (uint32_t i = 0; i < count; i++) {
            survey->marks[survey->mark_count++] = (cellar_survey_mark){.cell = roots.first + i};
        }
        survey->omitted_count += roots.count - count;
    }
}

static void begin(cellar_survey *survey, const cellar_world *world, double budget_ms) {
    const cellar_generation *generation = world->generation;
    survey->pace = survey->generation == 0 ? FIRST_PACE : at_most(2 * survey->pace, MAX_PACE);
    survey->generation = generation->number;
    survey->layer_count = at_most(generation->catalog.manifest.layer_count, CELLAR_PORT_MAX_LAYERS);
    survey->done_count = 0;
    survey->used_bytes = 0;
    survey->is_full = false;

    add_world(survey, world);
    add_budgets(survey, world, budget_ms);
    add_viewers(survey, world);
    mark_plan(survey, generation);
    mark_other_roots(survey, generation);
}

void cellar_survey_advance(cellar_survey *survey, const cellar_world *world, double budget_ms) {
    if (survey->is_done) {
        return;
    }
    if (survey->generation != world->generation->number) {
        begin(survey, world, budget_ms);
    }

    const uint32_t total = survey->layer_count + survey->mark_count;
    const uint32_t end = at_most(survey->done_count + survey->pace, total);
    for (uint32_t i = survey->done_count; i < end; i++) {
        if (i < survey->layer_count) {
            add_layer(survey, world, i);
        } else if (!add_cell(survey, world, &survey->marks[i - survey->layer_count])) {
            survey->omitted_count++;
        }
    }
    survey->done_count = end;

    if (end == total) {
        survey->used_bytes += cellar_port_write(CELLAR_PORT_END, &survey->omitted_count, NULL,
                                                survey->bytes + survey->used_bytes, ENDING_BYTES);
        survey->is_done = true;
    }
}
