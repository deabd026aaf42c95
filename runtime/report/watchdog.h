/* The watchdog: turns what the other units tell it into alerts, and throttles under hitches. */
#ifndef CELLAR_RUNTIME_REPORT_WATCHDOG_H
#define CELLAR_RUNTIME_REPORT_WATCHDOG_H

#include "runtime/base/error.h"

enum {
    CELLAR_WATCHDOG_KEPT_ALERTS = 64,
    CELLAR_WATCHDOG_KINDS = CELLAR_ALERT_LINK_LOST + 1,
    CELLAR_WATCHDOG_KEPT_CONDITIONS = 32,
};

typedef struct cellar_condition {
    cellar_alert_kind kind;
    uint64_t subject;
    double until_s;
} cellar_condition;

typedef struct cellar_watchdog {
    cellar_alert alerts[CELLAR_WATCHDOG_KEPT_ALERTS]; /* A ring. */
    uint64_t raised_count;
    uint64_t taken_count;
    cellar_condition conditions[CELLAR_WATCHDOG_KEPT_CONDITIONS];
    uint64_t frame;
    double now_s;
    double throttle; /* The share of the frame's budget that is withheld. */
    double next_sample_s;
    uint64_t stranded_bytes; /* At the last sample. */
    uint32_t rise_count;     /* Since they last fell. */
} cellar_watchdog;

typedef struct cellar_alarm {
    cellar_alert_kind kind;
    uint64_t subject; /* Tells one lasting condition from another of its kind. */
    cellar_cell_id cell;
    double figure;
} cellar_alarm;

/* Call it for as long as the condition lasts: only the first call after a lull makes an alert. */
void cellar_watchdog_raise(cellar_watchdog *watchdog, cellar_alarm alarm, const char *format, ...)
    CELLAR_PRINTF(3, 4);

typedef struct cellar_last_frame {
    bool in_play; /* Not on a loading screen. */
    bool settled; /* The host may then stop its frames, so only a slow update is a hitch. */
    double update_ms;
    cellar_cell_id cell; /* The most urgent one that was loading, or 0. */
    const char *cell_name;
} cellar_last_frame;

/* Starts a frame and judges the one before. Returns the share of its budget that it may use. */
double cellar_watchdog_begin_frame(cellar_watchdog *watchdog, double now_s,
                                   const cellar_last_frame *last);

/* `what` completes "the host took 9 ms to ". */
void cellar_watchdog_time_job(cellar_watchdog *watchdog, double job_ms, const char *what);

/* Once a second it wants to know the bytes that are charged although nothing wants them, the cache
 * apart. If those keep rising it raises `growth`. */
bool cellar_watchdog_wants_sample(const cellar_watchdog *watchdog);
void cellar_watchdog_sample_stranded(cellar_watchdog *watchdog, uint64_t bytes);

/* NULL if there is none. Valid until the next is raised. */
const cellar_alert *cellar_watchdog_take(cellar_watchdog *watchdog);

#endif
