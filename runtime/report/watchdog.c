#include "runtime/report/watchdog.h"

#include "runtime/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

static const double HITCH_MS = 33;
static const double SLOW_JOB_MS = 8;

/* A condition has ended when it has not been seen for this long: longer than any back-off. */
static const double LULL_S = 3;

/* Each hitch withholds more of the frame's budget; a second of calm frames gives it all back. */
static const double THROTTLE_STEP = 0.25;
static const double MAX_THROTTLE = 0.75;
static const double RECOVERY_PER_FRAME = 0.0125;

/* A host that finishes its work a few frames late never shows this many rises without a fall. */
static const double SAMPLE_S = 1;
enum { GROWTH_RISES = 8 };

/* Notes that the condition holds now, and returns whether it is new. */
static bool note_condition(cellar_watchdog *watchdog, cellar_alarm alarm) {
    cellar_condition *stalest = &watchdog->conditions[0];
    for (int i = 0; i < CELLAR_WATCHDOG_KEPT_CONDITIONS; i++) {
        cellar_condition *condition = &watchdog->conditions[i];
        if (condition->kind == alarm.kind && condition->subject == alarm.subject &&
            condition->until_s != 0 && watchdog->now_s < condition->until_s) {
            condition->until_s = watchdog->now_s + LULL_S;
            return false;
        }
        if (condition->until_s < stalest->until_s) {
            stalest = condition;
        }
    }
    *stalest = (cellar_condition){alarm.kind, alarm.subject, watchdog->now_s + LULL_S};
    return true;
}

void cellar_watchdog_raise(cellar_watchdog *watchdog, cellar_alarm alarm, const char *format, ...) {
    if (!note_condition(watchdog, alarm)) {
        return;
    }

    cellar_alert *alert = &watchdog->alerts[watchdog->raised_count++ % CELLAR_WATCHDOG_KEPT_ALERTS];
    *alert = CELLAR_STRUCT(cellar_alert, .kind = alarm.kind, .frame = watchdog->frame,
                           .cell = alarm.cell, .figure = alarm.figure);
    va_list arguments;
    va_start(arguments, format);
    cellar_text_print_list(alert->message, sizeof(alert->message), format, arguments);
    va_end(arguments);
}

double cellar_watchdog_begin_frame(cellar_watchdog *watchdog, double now_s,
                                   const cellar_last_frame *last) {
    const double frame_ms = (now_s - watchdog->now_s) * 1000;
    watchdog->now_s = now_s;
    watchdog->frame++;
    const double judged_ms = last->settled ? fmin(last->update_ms, frame_ms) : frame_ms;
    if (!last->in_play || judged_ms < HITCH_MS) {
        watchdog->throttle = fmax(watchdog->throttle - RECOVERY_PER_FRAME, 0);
        return 1 - watchdog->throttle;
    }

    const bool is_ours = last->update_ms > frame_ms / 2;
    const cellar_alarm alarm = {.kind = CELLAR_ALERT_HITCH, .cell = last->cell, .figure = frame_ms};
    cellar_watchdog_raise(watchdog, alarm, "a frame took %.0f ms, %.0f of them streaming%s%s; %s",
                          frame_ms, last->update_ms, last->cell != 0 ? " cell " : "",
                          last->cell != 0 ? last->cell_name : "",
                          is_ours ? "give the update less time, or make the callbacks quicker"
                                  : "look at the rest of the frame");

    /* One hitch may be chance: it is the next that finds the budget smaller. */
    const double share = 1 - watchdog->throttle;
    watchdog->throttle = fmin(watchdog->throttle + THROTTLE_STEP, MAX_THROTTLE);
    return share;
}

void cellar_watchdog_time_job(cellar_watchdog *watchdog, double job_ms, const char *what) {
    if (job_ms > SLOW_JOB_MS) {
        const cellar_alarm alarm = {.kind = CELLAR_ALERT_SLOW_JOB, .figure = job_ms};
        cellar_watchdog_raise(watchdog, alarm,
                              "the host took %.0f ms to %s; do that work off the frame", job_ms,
                              what);
    }
}

bool cellar_watchdog_wants_sample(const cellar_watchdog *watchdog) {
    return watchdog->now_s >= watchdog->next_sample_s;
}

void cellar_watchdog_sample_stranded(cellar_watchdog *watchdog, uint64_t bytes) {
    watchdog->next_sample_s = watchdog->now_s + SAMPLE_S;
    if (bytes != watchdog->stranded_bytes) {
        watchdog->rise_count = bytes > watchdog->stranded_bytes ? watchdog->rise_count + 1 : 0;
    }
    watchdog->stranded_bytes = bytes;

    if (watchdog->rise_count >= GROWTH_RISES) {
        const cellar_alarm alarm = {.kind = CELLAR_ALERT_GROWTH, .figure = (double)bytes};
        cellar_watchdog_raise(watchdog, alarm,
                              "%" PRIu64 " bytes that nothing wants are still with the host, and "
                              "rising; end each upload and release with cellar_world_finish()",
                              bytes);
    }
}

const cellar_alert *cellar_watchdog_take(cellar_watchdog *watchdog) {
    if (watchdog->taken_count == watchdog->raised_count) {
        return NULL;
    }
    if (watchdog->raised_count - watchdog->taken_count > CELLAR_WATCHDOG_KEPT_ALERTS) {
        watchdog->taken_count = watchdog->raised_count - CELLAR_WATCHDOG_KEPT_ALERTS;
    }
    return &watchdog->alerts[watchdog->taken_count++ % CELLAR_WATCHDOG_KEPT_ALERTS];
}

const char *cellar_alert_name(cellar_alert_kind kind) {
    static const char *const NAMES[CELLAR_WATCHDOG_KINDS] = {
        [CELLAR_ALERT_HITCH] = "hitch",         [CELLAR_ALERT_SLOW_JOB] = "slow_job",
        [CELLAR_ALERT_STALL] = "stall",         [CELLAR_ALERT_LOAD_FAILED] = "load_failed",
        [CELLAR_ALERT_LATE] = "late",           [CELLAR_ALERT_OVER_BUDGET] = "over_budget",
        [CELLAR_ALERT_THRASH] = "thrash",       [CELLAR_ALERT_GROWTH] = "growth",
        [CELLAR_ALERT_LINK_LOST] = "link_lost",
    };
    return (unsigned)kind < CELLAR_WATCHDOG_KINDS ? NAMES[kind] : "unknown";
}
