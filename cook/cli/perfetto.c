#include "cook/cli/perfetto.h"

#include "cook/cli/cli.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { PROCESS = 1 };
/* Nanoseconds over a day, without a double's noise digits. */
enum { TIME_DIGITS = 15 };
typedef enum track { TRACK_UPDATES = 1, TRACK_HOST, TRACK_ALERTS } track;
typedef enum counter { MEMORY, TRIANGLES, CELLS, ENTITIES, COUNTER_COUNT } counter;

static const char *const COUNTER_NAMES[COUNTER_COUNT] = {
    [MEMORY] = "memory", [TRIANGLES] = "drawn", [CELLS] = "cells", [ENTITIES] = "entities"};

typedef struct timeline {
    FILE *file;
    const char *separator; /* Before the next event. */
    double origin_s;
    json_int_t frame_count;
    json_int_t read_count;
    json_t *counters[COUNTER_COUNT]; /* As last written. */
    GPtrArray *alerts;               /* Events that wait for their update's time. */
} timeline;

static json_t *number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *microseconds(double seconds) {
    return number(round(seconds * 1e9) / 1e3);
}

/* Takes `args`. */
static json_t *new_event(const char *phase, const char *name, track on, json_t *args) {
    return json_pack("{s:s, s:o, s:i, s:i, s:o}", "ph", phase, "name", cellar_cli_json_text(name),
                     "pid", PROCESS, "tid", (int)on, "args", args);
}

/* Takes `event`. */
static void add_event(timeline *self, json_t *event, double at_s) {
    json_object_set_new(event, "ts", microseconds(at_s - self->origin_s));
    fputs(self->separator, self->file);
    json_dumpf(event, self->file, JSON_COMPACT | JSON_REAL_PRECISION(TIME_DIGITS));
    self->separator = ",\n";
    json_decref(event);
}

static void add_span(timeline *self, json_t *event, double start_s, double length_s) {
    json_object_set_new(event, "dur", microseconds(length_s));
    add_event(self, event, start_s);
}

static void add_name(timeline *self, const char *of, track on, const char *name) {
    json_t *args = json_pack("{s:o}", "name", cellar_cli_json_text(name));
    add_event(self, new_event("M", of, on, args), self->origin_s);
}

/* Takes `values`. */
static void add_counter(timeline *self, counter which, json_t *values, double at_s) {
    if (!json_equal(values, self->counters[which])) {
        add_event(self, new_event("C", COUNTER_NAMES[which], TRACK_UPDATES, json_incref(values)),
                  at_s);
    }
    json_decref(self->counters[which]);
    self->counters[which] = values;
}

static void add_counters(timeline *self, const cellar_trace_frame *frame) {
    add_counter(self, MEMORY,
                json_pack("{s:I, s:I, s:I, s:I, s:I}", "manifest", (json_int_t)frame->fixed_bytes,
                          "meshes", (json_int_t)frame->mesh_bytes, "textures",
                          (json_int_t)frame->texture_bytes, "data", (json_int_t)frame->data_bytes,
                          "in flight", (json_int_t)frame->in_flight_bytes),
                frame->start_s);
    add_counter(self, TRIANGLES,
                json_pack("{s:I, s:I}", "triangles", (json_int_t)frame->triangles, "splats",
                          (json_int_t)frame->splats),
                frame->start_s);
    add_counter(self, CELLS,
                json_pack("{s:I, s:I}", "drawn", (json_int_t)frame->cells_drawn, "loading",
                          (json_int_t)frame->cells_loading),
                frame->start_s);
    add_counter(self, ENTITIES, json_pack("{s:I}", "active", (json_int_t)frame->active_entities),
                frame->start_s);
}

static void add_frame(timeline *self, const cellar_trace_frame *frame) {
    json_t *args = json_pack("{s:I, s:o, s:b, s:b, s:b}", "update", ++self->frame_count,
                             "budget_ms", number(frame->budget_ms), "coarse",
                             (frame->flags & CELLAR_TRACE_FRAME_COARSE) != 0, "late",
                             (frame->flags & CELLAR_TRACE_FRAME_LATE) != 0, "over_budget",
                             (frame->flags & CELLAR_TRACE_FRAME_OVER_BUDGET) != 0);
    add_span(self, new_event("X", "update", TRACK_UPDATES, args), frame->start_s,
             frame->update_ms / 1000);
    add_counters(self, frame);
    while (self->alerts->len > 0) {
        add_event(self, g_ptr_array_steal_index(self->alerts, 0), frame->start_s);
    }
}

static void add_read_end(timeline *self, const char *phase, json_t *args, double at_s) {
    json_t *event = new_event(phase, "read", TRACK_UPDATES, args);
    json_object_set_new(event, "cat", json_string("disk"));
    json_object_set_new(event, "id", json_integer(self->read_count));
    add_event(self, event, at_s);
}

/* Reads overlap, so each is a pair of asynchronous events. */
static void add_read(timeline *self, const cellar_trace_read *read, const char *file) {
    self->read_count++;
    json_t *args =
        json_pack("{s:o, s:I, s:I, s:I, s:I}", "file", cellar_cli_json_text(file), "offset",
                  (json_int_t)read->offset, "bytes", (json_int_t)read->byte_count, "blobs_loaded",
                  (json_int_t)read->loaded_count, "blobs_failed", (json_int_t)read->failed_count);
    add_read_end(self, "b", args, read->start_s);
    add_read_end(self, "e", json_object(), read->end_s);
}

static void add_work(timeline *self, const cellar_trace_work *work, const char *what) {
    json_t *args = json_pack("{s:I, s:o}", "slices", (json_int_t)work->slice_count, "longest_ms",
                             number(work->longest_ms));
    add_span(self, new_event("X", what, TRACK_HOST, args), work->start_s,
             work->end_s - work->start_s);
}

static void add_alert(timeline *self, const cellar_trace_alert *alert, const char *message) {
    json_t *args = json_pack("{s:o, s:o}", "message", cellar_cli_json_text(message), "figure",
                             number(alert->figure));
    const char *name = cellar_alert_name((cellar_alert_kind)alert->kind);
    g_ptr_array_add(self->alerts, new_event("i", name, TRACK_ALERTS, args));
}

static void add_records(timeline *self, const cellar_recording *recording) {
    cellar_trace_reader reader = cellar_recording_read(recording);
    cellar_trace_record record;
    while (cellar_trace_next(&reader, &record)) {
        if (record.kind == CELLAR_TRACE_FRAME) {
            add_frame(self, &record.frame);
        } else if (record.kind == CELLAR_TRACE_READ) {
            add_read(self, &record.read, record.tail);
        } else if (record.kind == CELLAR_TRACE_WORK) {
            add_work(self, &record.work, record.tail);
        } else if (record.kind == CELLAR_TRACE_ALERT) {
            add_alert(self, &record.alert, record.tail);
        }
    }
}

static void release_json(void *value) {
    json_decref(value);
}

static void write_timeline(const cellar_recording *recording, FILE *file) {
    g_autoptr(GPtrArray) alerts = g_ptr_array_new_with_free_func(release_json);
    timeline self = {
        .file = file, .separator = "\n", .origin_s = recording->first_start_s, .alerts = alerts};
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", file);
    add_name(&self, "process_name", TRACK_UPDATES,
             g_array_index(recording->mounts, cellar_recorded_mount, 0).path);
    add_name(&self, "thread_name", TRACK_UPDATES, "Updates");
    add_name(&self, "thread_name", TRACK_HOST, "Host work");
    add_name(&self, "thread_name", TRACK_ALERTS, "Alerts");
    add_records(&self, recording);
    for (counter which = 0; which < COUNTER_COUNT; which++) {
        json_decref(self.counters[which]);
    }
    fputs("\n]}\n", file);
}

bool cellar_perfetto_write(const cellar_recording *recording, const char *path, GError **error) {
    FILE *file = fopen(path, "wb");
    bool is_written = file != NULL;
    if (file != NULL) {
        write_timeline(recording, file);
        is_written = ferror(file) == 0;
        is_written = fclose(file) == 0 && is_written;
    }
    if (!is_written) {
        const int failure = errno;
        g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(failure),
                    "%s: the timeline cannot be written: %s; name another place", path,
                    g_strerror(failure));
    }
    return is_written;
}
