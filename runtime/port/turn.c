/* The port's turns in the frame's update. They only ever try the lock: what cannot be handed over
 * now waits for the next update. */
#include "runtime/harmonics.h"
#include "runtime/port/state.h"
#include "runtime/world.h"

#include <string.h>

static bool has_budget(const cellar_port_change *change, cellar_port_budget budget) {
    return (change->which >> budget & 1) != 0;
}

static bool is_sound(const cellar_port_change *change) {
    bool all_are = change->which >> CELLAR_PORT_BUDGET_COUNT == 0;
    for (int budget = 0; budget < CELLAR_PORT_BUDGET_COUNT; budget++) {
        const double value = change->budgets.values[budget];
        all_are &= !has_budget(change, budget) || (value >= 0 && value <= CELLAR_PORT_MAX_FIGURE);
    }
    return all_are;
}

static void take_count(const cellar_port_change *change, cellar_port_budget budget, uint64_t *out) {
    if (has_budget(change, budget)) {
        *out = (uint64_t)change->budgets.values[budget];
    }
}

static void take_amount(const cellar_port_change *change, cellar_port_budget budget, double *out) {
    if (has_budget(change, budget)) {
        *out = change->budgets.values[budget];
    }
}

static void set_ranges(cellar_world *world, double range_m) {
    for (uint32_t i = 0; i < world->viewers.slot_count; i++) {
        const cellar_viewer_slot *slot = &world->viewers.slots[i];
        if (slot->id != 0) {
            cellar_viewer_desc desc = slot->desc;
            desc.range_m = range_m;
            cellar_viewer_configure(world, slot->id, &desc);
        }
    }
}

/* Through the game's own calls, which check it and record it. */
static cellar_result apply(cellar_world *world, cellar_port_errand *errand) {
    const cellar_port_change *change = &errand->change;
    if (!is_sound(change)) {
        return CELLAR_ERROR_ARGUMENT;
    }
    cellar_settings settings = world->settings;
    take_count(change, CELLAR_PORT_BUDGET_MEMORY_BYTES, &settings.memory_bytes);
    take_count(change, CELLAR_PORT_BUDGET_TRIANGLES, &settings.triangles);
    take_count(change, CELLAR_PORT_BUDGET_SPLATS, &settings.splats);
    take_count(change, CELLAR_PORT_BUDGET_BYTES_PER_SECOND, &settings.bytes_per_second);
    take_amount(change, CELLAR_PORT_BUDGET_PIXEL_ERROR, &settings.pixel_error);
    if (has_budget(change, CELLAR_PORT_BUDGET_HARMONICS)) {
        const double degree = change->budgets.values[CELLAR_PORT_BUDGET_HARMONICS];
        if (degree > CELLAR_MAX_HARMONIC_DEGREE) {
            return CELLAR_ERROR_ARGUMENT;
        }
        settings.harmonics = CELLAR_HARMONICS_DEGREE_0 + (uint32_t)degree;
    }
    if (has_budget(change, CELLAR_PORT_BUDGET_FILL)) {
        settings.fill_budgets = change->budgets.values[CELLAR_PORT_BUDGET_FILL] != 0;
    }
    errand->min_memory_bytes = cellar_harmonics_min_memory(world, &settings);
    const cellar_result result = cellar_world_configure(world, &settings);
    if (result != CELLAR_OK) {
        return result;
    }

    take_amount(change, CELLAR_PORT_BUDGET_UPDATE_MS, &world->port->imposed_budget_ms);
    if (has_budget(change, CELLAR_PORT_BUDGET_RANGE_M)) {
        set_ranges(world, change->budgets.values[CELLAR_PORT_BUDGET_RANGE_M]);
    }
    world->port->is_stale = true;
    cellar_recorder_input(world->recorder, CELLAR_TRACE_WATCHER, 0, NULL);
    return CELLAR_OK;
}

static void run_errands(cellar_world *world) {
    cellar_port *port = world->port;
    for (int i = 0; i < CELLAR_PORT_MAX_PEERS; i++) {
        cellar_port_errand *errand = &port->errands[i];
        if (errand->state == CELLAR_PORT_ERRAND_ASKED) {
            errand->result = apply(world, errand);
            errand->state = CELLAR_PORT_ERRAND_ANSWERED;
        }
    }
}

double cellar_port_begin_frame(cellar_world *world, double budget_ms) {
    cellar_port *port = world->port;
    if (port == NULL) {
        return budget_ms;
    }
    port->is_stale |= world->needs_plan;
    if (cellar_os_try_lock(port->monitor)) {
        run_errands(world);
        if (port->snapshot == CELLAR_PORT_SNAPSHOT_ASKED && !port->is_surveying) {
            cellar_survey_reset(port->survey);
            port->is_surveying = true;
            port->is_stale = false;
        }
        cellar_os_unlock(port->monitor);
    }
    port->budget_ms = port->imposed_budget_ms > 0 ? port->imposed_budget_ms : budget_ms;
    return port->budget_ms;
}

void cellar_port_survey(cellar_world *world) {
    cellar_port *port = world->port;
    if (port != NULL && port->is_surveying) {
        cellar_survey_advance(port->survey, world, port->budget_ms);
    }
}

static cellar_port_frame describe_frame(const cellar_world *world, double now_s) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(world, &stats);
    cellar_port_frame frame = {
        .moment = {.frame = stats.frame,
                   .time_s = world->last_update_s - world->port->first_start_s},
        .figures = cellar_recorder_describe_frame(&stats, now_s, world->port->budget_ms,
                                                  world->last_update_s),
        .bytes_read = stats.bytes_read,
        .memory_budget_bytes = world->settings.memory_bytes,
    };
    if (world->viewers.planned_count > 0) {
        const cellar_pose *pose = &world->viewers.planned_slots[0]->pose;
        memcpy(frame.moment.position, pose->position, sizeof(pose->position));
        memcpy(frame.moment.direction, pose->direction, sizeof(pose->direction));
    }
    return frame;
}

static void share_alerts(const cellar_world *world, const cellar_port_moment *moment) {
    cellar_port *port = world->port;
    const cellar_watchdog *watchdog = &world->watchdog;
    if (watchdog->raised_count - port->alert_count > CELLAR_WATCHDOG_KEPT_ALERTS) {
        port->alert_count = watchdog->raised_count - CELLAR_WATCHDOG_KEPT_ALERTS;
    }
    while (port->alert_count < watchdog->raised_count) {
        const size_t index = port->alert_count++ % CELLAR_WATCHDOG_KEPT_ALERTS;
        const cellar_alert *alert = &watchdog->alerts[index];
        port->alerts[index].record = (cellar_port_alert){
            *moment, cellar_recorder_describe_alert(world, alert), port->alert_count};
        memcpy(port->alerts[index].message, alert->message, sizeof(alert->message));
    }
}

void cellar_port_end_frame(cellar_world *world, double now_s) {
    cellar_port *port = world->port;
    if (port == NULL) {
        return;
    }
    if (world->watchdog.frame == 1) {
        port->first_start_s = world->last_update_s;
    }
    const cellar_port_frame frame = describe_frame(world, now_s);
    if (port->unshared_count < CELLAR_PORT_UNSHARED_FRAMES) {
        port->unshared[port->unshared_count++] = frame;
    }
    port->is_stale |= !world->settled;
    if (!cellar_os_try_lock(port->monitor)) {
        return;
    }

    for (uint32_t i = 0; i < port->unshared_count; i++) {
        port->frames[port->frame_count++ % CELLAR_PORT_KEPT_FRAMES] = port->unshared[i];
    }
    port->unshared_count = 0;
    share_alerts(world, &frame.moment);
    if (port->is_surveying && port->survey->is_done) {
        port->snapshot = CELLAR_PORT_SNAPSHOT_READY;
        port->is_surveying = false;
    }
    cellar_os_unlock(port->monitor);
}

bool cellar_port_needs_frame(cellar_port *port) {
    if (port == NULL || !cellar_os_try_lock(port->monitor)) {
        return false;
    }
    bool is_needed = port->unshared_count > 0 || port->is_surveying;
    is_needed |=
        port->snapshot == CELLAR_PORT_SNAPSHOT_ASKED && (port->is_stale || port->has_newcomer);
    for (int i = 0; i < CELLAR_PORT_MAX_PEERS; i++) {
        is_needed |= port->errands[i].state == CELLAR_PORT_ERRAND_ASKED;
    }
    cellar_os_unlock(port->monitor);
    return is_needed;
}
