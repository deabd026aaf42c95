#include "editor/timeline/live_history.h"

#include "runtime/sim/review.h"

static cellar_stats stats_of(CellarSession *session) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(cellar_session_get_world(session), &stats);
    return stats;
}

static cellar_moment make_moment(CellarSession *session) {
    cellar_pose pose = CELLAR_EMPTY(cellar_pose);
    cellar_session_get_viewers(session, &pose, 1);
    cellar_moment moment = {.time_s = cellar_session_get_time_s(session),
                            .frame = stats_of(session).frame};
    memcpy(moment.position, pose.position, sizeof(moment.position));
    memcpy(moment.direction, pose.direction, sizeof(moment.direction));
    return moment;
}

double cellar_live_history_add_frame(cellar_live_history *live, CellarSession *session) {
    const cellar_stats stats = stats_of(session);
    cellar_sample sample = {.moment = make_moment(session)};
    const double elapsed_s = sample.moment.time_s - live->time_s;

    float *values = sample.levels.values;
    values[CELLAR_MEASURE_FRAME_MS] = (float)(elapsed_s * 1000);
    values[CELLAR_MEASURE_UPDATE_MS] = (float)stats.update_ms;
    values[CELLAR_MEASURE_MEMORY_BYTES] = (float)stats.memory_bytes;
    values[CELLAR_MEASURE_READ_BYTES] =
        (float)(stats.bytes_read - MIN(live->bytes_read, stats.bytes_read));

    float *budgets = sample.levels.budgets;
    budgets[CELLAR_MEASURE_FRAME_MS] = CELLAR_FRAME_BUDGET_MS;
    budgets[CELLAR_MEASURE_UPDATE_MS] = (float)cellar_session_get_update_budget_ms(session);
    budgets[CELLAR_MEASURE_MEMORY_BYTES] = (float)cellar_session_get_settings(session).memory_bytes;

    cellar_history_add(live->history, &sample);
    live->time_s = sample.moment.time_s;
    live->bytes_read = stats.bytes_read;
    return elapsed_s;
}

const cellar_incident *cellar_live_history_add_alert(cellar_live_history *live,
                                                     CellarSession *session,
                                                     const cellar_alert *alert) {
    cellar_incident incident = {.moment = make_moment(session), .kind = alert->kind};
    g_strlcpy(incident.message, alert->message, sizeof(incident.message));

    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    if (cellar_world_cell(cellar_session_get_world(session), alert->cell, &cell) == CELLAR_OK) {
        incident.cell_name_id = cell.name_id;
        memcpy(incident.bounds_min, cell.bounds_min, sizeof(incident.bounds_min));
        memcpy(incident.bounds_max, cell.bounds_max, sizeof(incident.bounds_max));
    }
    return cellar_history_add_incident(live->history, &incident);
}
