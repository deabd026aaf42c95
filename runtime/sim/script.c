#include "runtime/sim/script.h"

#include <inttypes.h>

/* A longer pause changes nothing more, and would cost the virtual clock its precision. */
static const double MAX_STEP_S = 3600;

static uint64_t count_or(uint64_t change, uint64_t recorded) {
    return change != 0 ? change : recorded;
}

static double amount_or(double change, double recorded) {
    return change != 0 ? change : recorded;
}

cellar_settings cellar_settings_changed(const cellar_settings *recorded,
                                        const cellar_settings *changes) {
    cellar_settings out = *recorded;
    if (changes->detail != CELLAR_DETAIL_PIXEL_ERROR || changes->pixel_error != 0) {
        out.detail = changes->detail;
        out.level = changes->level;
    }
    out.memory_bytes = count_or(changes->memory_bytes, out.memory_bytes);
    out.triangles = count_or(changes->triangles, out.triangles);
    out.splats = count_or(changes->splats, out.splats);
    out.harmonics = changes->harmonics != CELLAR_HARMONICS_ALL ? changes->harmonics : out.harmonics;
    out.bytes_in_flight = count_or(changes->bytes_in_flight, out.bytes_in_flight);
    out.bytes_per_second = count_or(changes->bytes_per_second, out.bytes_per_second);
    out.pixel_error = amount_or(changes->pixel_error, out.pixel_error);
    out.lod_distance_m = amount_or(changes->lod_distance_m, out.lod_distance_m);
    out.behind_penalty = amount_or(changes->behind_penalty, out.behind_penalty);
    out.fill_budgets |= changes->fill_budgets;
    return out;
}

bool cellar_settings_change_anything(const cellar_settings *changes) {
    const uint64_t counts = changes->memory_bytes | changes->triangles | changes->splats |
                            changes->bytes_in_flight | changes->bytes_per_second;
    return counts != 0 || changes->detail != CELLAR_DETAIL_PIXEL_ERROR ||
           changes->pixel_error != 0 || changes->behind_penalty != 0 || changes->fill_budgets ||
           changes->harmonics != CELLAR_HARMONICS_ALL;
}

static bool give_settings(const cellar_script *script, const cellar_trace_record *record) {
    cellar_world *world = script->crew->world;
    cellar_settings recorded;
    cellar_recorded_struct(record, &recorded, sizeof(recorded));
    cellar_settings before = CELLAR_EMPTY(cellar_settings);
    cellar_world_settings(world, &before);
    const cellar_settings settings = cellar_settings_changed(&recorded, &script->changes->settings);
    if (cellar_world_configure(world, &settings) != CELLAR_OK) {
        return false;
    }

    bool has_moved = false;
    for (size_t i = 0; i < G_N_ELEMENTS(settings.world_transform); i++) {
        has_moved |= settings.world_transform[i] != before.world_transform[i];
    }
    if (has_moved) {
        cellar_witness_survey(script->witness, world);
    }
    return true;
}

static bool give_viewer(const cellar_script *script, const cellar_trace_record *record) {
    cellar_viewer_desc desc;
    cellar_recorded_struct(record, &desc, sizeof(desc));
    desc.range_m = amount_or(script->changes->range_m, desc.range_m);
    return cellar_crew_configure(script->crew, record->subject, &desc);
}

static bool give_pose(const cellar_script *script, const cellar_trace_record *record) {
    cellar_pose pose;
    cellar_recorded_struct(record, &pose, sizeof(pose));
    return cellar_crew_move(script->crew, record->subject, &pose);
}

/* A replay may take in a recook some frames apart from the recording, or have less memory: then an
 * entity or an asset is refused, as it would have been. */
static void give_override(cellar_world *world, const cellar_trace_record *record) {
    cellar_override given;
    cellar_recorded_struct(record, &given, sizeof(given));
    if ((given.flags & CELLAR_OVERRIDE_MOVED) != 0) {
        cellar_entity_move(world, given.entity, given.transform);
    } else {
        cellar_entity_reset(world, given.entity);
    }
    cellar_entity_hide(world, given.entity, (given.flags & CELLAR_OVERRIDE_HIDDEN) != 0);
}

static bool is_among(char **names, const char *name) {
    return names != NULL && g_strv_contains((const char *const *)names, name);
}

static bool give_input(const cellar_script *script, const cellar_trace_record *record) {
    cellar_world *world = script->crew->world;
    switch (record->kind) {
    case CELLAR_TRACE_SETTINGS:
        return give_settings(script, record);
    case CELLAR_TRACE_VIEWER:
        return give_viewer(script, record);
    case CELLAR_TRACE_POSE:
        return give_pose(script, record);
    case CELLAR_TRACE_VIEWER_GONE:
        return cellar_crew_remove(script->crew, record->subject);
    case CELLAR_TRACE_LAYER_TRIGGER:
        return is_among(script->changes->layers, record->tail) ||
               is_among(script->layers_off, record->tail) ||
               cellar_layer_trigger(world, record->tail, record->subject != 0) == CELLAR_OK;
    case CELLAR_TRACE_LAYER_HIDE:
        return cellar_layer_hide(world, record->tail, record->subject != 0) == CELLAR_OK;
    case CELLAR_TRACE_OVERRIDE:
        give_override(world, record);
        return true;
    case CELLAR_TRACE_ASSET_HOLD:
        (record->subject != 0 ? cellar_asset_acquire : cellar_asset_release)(world, record->tail);
        return true;
    case CELLAR_TRACE_RESET:
        return cellar_world_reset(world) == CELLAR_OK;
    default:
        return true;
    }
}

bool cellar_script_next(cellar_script *script, cellar_cue *cue, GError **error) {
    script->frame_count++;
    cellar_trace_record record;
    while (cellar_trace_next(&script->reader, &record) && record.kind != CELLAR_TRACE_FRAME) {
        if (!give_input(script, &record)) {
            g_set_error(error, CELLAR_RECORDING_ERROR, CELLAR_FORMAT_MALFORMED,
                        "%s: this world refuses a setting, viewer or layer of update %" PRIu64
                        "; raise --memory, or replay it with the Cellar that recorded it",
                        script->recording->name, script->frame_count);
            return false;
        }
    }

    *cue = (cellar_cue){
        .game_step_s = MIN(record.frame.now_s - script->frame.now_s, MAX_STEP_S),
        .clock_step_s = CLAMP(record.frame.start_s - script->frame.start_s, 0, MAX_STEP_S),
        .budget_ms = record.frame.budget_ms,
    };
    script->frame = record.frame;
    return true;
}

bool cellar_script_start(cellar_script *script, GError **error) {
    script->reader = cellar_recording_read(script->recording);
    cellar_cue cue;
    while (script->frame_count < script->recording->ready_frame) {
        if (!cellar_script_next(script, &cue, error)) {
            return false;
        }
    }
    return true;
}

bool cellar_script_has_ended(const cellar_script *script) {
    return script->frame_count == script->recording->frame_count;
}
