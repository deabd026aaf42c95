#include "cook/cli/flight_report.h"

#include "cook/cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* More would bury the figures; the JSON has them all. */
enum { MAX_PRINTED_ALERTS = 12 };

/* To the microsecond; null for what never happened. */
static json_t *milliseconds(double value) {
    return value >= 0 ? json_real(round(value * 1000) / 1000) : json_null();
}

static void set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static json_t *list_alerts(const GArray *alerts) {
    json_t *list = json_array();
    for (guint i = 0; i < alerts->len; i++) {
        const cellar_flight_alert *alert = &g_array_index(alerts, cellar_flight_alert, i);
        json_array_append_new(list,
                              json_pack("{s:s, s:I, s:o}", "kind", cellar_alert_name(alert->kind),
                                        "frame", (json_int_t)alert->frame, "message",
                                        cellar_cli_json_text(alert->message)));
    }
    return list;
}

static void print_json(const cellar_flight_log *log) {
    json_t *object = json_object();
    set_count(object, "frames", log->frames);
    json_object_set_new(object, "first_picture_ms", milliseconds(log->first_picture_ms));
    json_object_set_new(object, "ready_ms", milliseconds(log->ready_ms));
    json_object_set_new(object, "update_ms",
                        json_pack("{s:o, s:o, s:o}", "p50", milliseconds(log->update_p50_ms), "p99",
                                  milliseconds(log->update_p99_ms), "max",
                                  milliseconds(log->update_max_ms)));
    set_count(object, "hitches", log->hitches);
    set_count(object, "hole_frames", log->hole_frames);
    set_count(object, "late_frames", log->late_frames);
    set_count(object, "coarse_frames", log->coarse_frames);
    set_count(object, "memory_peak", log->memory_peak);
    set_count(object, "memory_end", log->memory_end);
    set_count(object, "triangles_peak", log->triangles_peak);
    set_count(object, "triangles_end", log->triangles_end);
    set_count(object, "splats_peak", log->splats_peak);
    set_count(object, "bytes_read", log->bytes_read);
    set_count(object, "loads", log->loads);
    set_count(object, "reloads", log->reloads);
    set_count(object, "active_end", log->active_end);
    set_count(object, "generations", log->generations);
    json_object_set_new(object, "state_hash", json_sprintf("%016" PRIx64, log->state_hash));
    json_object_set_new(object, "alerts", list_alerts(log->alerts));
    cellar_cli_print_json(object);
}

static char *format_ms(double value, const char *format) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    if (value < 0) {
        return g_strdup("never");
    }
    return g_strconcat(g_ascii_formatd(number, sizeof(number), format, value), " ms", NULL);
}

static void print_times(const cellar_flight_log *log) {
    g_autofree char *picture = format_ms(log->first_picture_ms, "%.0f");
    g_autofree char *ready = format_ms(log->ready_ms, "%.0f");
    g_autofree char *p50 = format_ms(log->update_p50_ms, "%.3f");
    g_autofree char *p99 = format_ms(log->update_p99_ms, "%.3f");
    g_autofree char *max = format_ms(log->update_max_ms, "%.3f");
    printf("Loading    first picture %s, ready %s\n", picture, ready);
    printf("Update     median %s, p99 %s, worst %s\n", p50, p99, max);
}

static void print_alerts(const GArray *alerts) {
    printf("Alerts     %u\n", alerts->len);
    for (guint i = 0; i < MIN(alerts->len, MAX_PRINTED_ALERTS); i++) {
        const cellar_flight_alert *alert = &g_array_index(alerts, cellar_flight_alert, i);
        printf("  frame %" PRIu64 ", %s: %s\n", alert->frame, cellar_alert_name(alert->kind),
               alert->message);
    }
    if (alerts->len > MAX_PRINTED_ALERTS) {
        printf("  and %u more, which --json lists\n", alerts->len - MAX_PRINTED_ALERTS);
    }
}

static void print_text(const cellar_flight_log *log) {
    g_autofree char *peak = cellar_format_size(log->memory_peak);
    g_autofree char *end = cellar_format_size(log->memory_end);
    g_autofree char *read = cellar_format_size(log->bytes_read);
    printf("Frames     %" PRIu64 ": %" PRIu64 " with holes, %" PRIu64 " late, %" PRIu64
           " coarse, %" PRIu64 " %s\n",
           log->frames, log->hole_frames, log->late_frames, log->coarse_frames, log->hitches,
           log->hitches == 1 ? "hitch" : "hitches");
    print_times(log);
    printf("Memory     peak %s, at the end %s\n", peak, end);
    printf("Triangles  peak %" PRIu64 ", at the end %" PRIu64 "\n", log->triangles_peak,
           log->triangles_end);
    if (log->splats_peak > 0) {
        printf("Splats     peak %" PRIu64 "\n", log->splats_peak);
    }
    printf("Read       %s in %" PRIu64 " loads, %" PRIu64 " of them repeated\n", read, log->loads,
           log->reloads);
    printf("End state  %016" PRIx64 ", %" PRIu64 " %s active\n", log->state_hash, log->active_end,
           log->active_end == 1 ? "entity" : "entities");
    print_alerts(log->alerts);
}

void cellar_flight_report_print(const cellar_flight_log *log, bool json) {
    if (json) {
        print_json(log);
    } else {
        print_text(log);
    }
}

int cellar_flight_report_judge(const cellar_flight_log *log, bool strict) {
    if (strict && log->hole_frames + log->late_frames + log->hitches > 0) {
        cellar_cli_print_error("the flight had a hole, a late frame or a hitch; see its alerts");
        return CELLAR_EXIT_FAILED;
    }
    return CELLAR_EXIT_DONE;
}
