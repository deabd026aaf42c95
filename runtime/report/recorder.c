#include "runtime/report/recorder.h"

#include "runtime/base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The rest of CELLAR_TRACE_MEMORY_BYTES holds the recorder's other fields. */
enum { BUFFER_BYTES = CELLAR_TRACE_MEMORY_BYTES - 256 };

struct cellar_recorder {
    cellar_trace_sink sink;
    const cellar_clock *clock;
    const cellar_allocator *allocator;
    bool failed;
    uint64_t alert_count;
    cellar_trace_work work; /* The run of slices that is under way, if work_name is set. */
    const char *work_name;
    size_t used_bytes;
    uint8_t buffer[BUFFER_BYTES]; /* Room for a piece's header, and then its records. */
};
_Static_assert(sizeof(cellar_recorder) <= CELLAR_TRACE_MEMORY_BYTES, "more than cellar.h promises");

static void hand_over(cellar_recorder *recorder, const void *bytes, size_t size) {
    if (!recorder->failed && size > 0) {
        recorder->failed = !recorder->sink.write(recorder->sink.user, bytes, size);
    }
}

bool cellar_recorder_flush(cellar_recorder *recorder) {
    if (recorder == NULL) {
        return true;
    }
    const size_t header_bytes = sizeof(cellar_trace_piece);
    if (recorder->used_bytes > header_bytes) {
        const cellar_trace_piece piece =
            cellar_trace_make_piece(CELLAR_TRACE_TAG_RECORDS, recorder->buffer + header_bytes,
                                    (uint32_t)(recorder->used_bytes - header_bytes));
        memcpy(recorder->buffer, &piece, header_bytes);
        hand_over(recorder, recorder->buffer, recorder->used_bytes);
        recorder->used_bytes = header_bytes;
    }
    return !recorder->failed;
}

static void add(cellar_recorder *recorder, const cellar_trace_record *record) {
    const size_t size = cellar_trace_record_size(record);
    if (size > BUFFER_BYTES - recorder->used_bytes) {
        cellar_recorder_flush(recorder);
    }
    /* Only an absurd name can be too long. A trace with a gap would mislead, so it ends here. */
    recorder->failed |= size > BUFFER_BYTES - recorder->used_bytes;
    if (!recorder->failed) {
        cellar_trace_record_write(record, recorder->buffer + recorder->used_bytes);
        recorder->used_bytes += size;
    }
}

static void add_with_text(cellar_recorder *recorder, cellar_trace_record *record,
                          const char *text) {
    record->tail = text;
    record->tail_bytes = (uint32_t)strlen(text) + 1;
    add(recorder, record);
}

static void end_work(cellar_recorder *recorder) {
    if (recorder->work_name != NULL) {
        cellar_trace_record record = {.kind = CELLAR_TRACE_WORK, .work = recorder->work};
        add_with_text(recorder, &record, recorder->work_name);
        recorder->work_name = NULL;
    }
}

cellar_recorder *cellar_recorder_open(const cellar_trace_sink *sink, const cellar_clock *clock,
                                      const cellar_allocator *allocator) {
    cellar_recorder *recorder = cellar_allocate(allocator, sizeof(*recorder));
    if (recorder == NULL) {
        return NULL;
    }
    memset(recorder, 0, sizeof(*recorder));
    recorder->sink = *sink;
    recorder->clock = clock;
    recorder->allocator = allocator;
    recorder->used_bytes = sizeof(cellar_trace_piece);

    const cellar_trace_header header = cellar_trace_make_header();
    hand_over(recorder, &header, sizeof(header));
    add_with_text(recorder, &(cellar_trace_record){.kind = CELLAR_TRACE_BEGIN}, cellar_version());
    return recorder;
}

void cellar_recorder_close(cellar_recorder *recorder) {
    if (recorder != NULL) {
        end_work(recorder);
        add(recorder, &(cellar_trace_record){.kind = CELLAR_TRACE_END});
        cellar_recorder_flush(recorder);
        cellar_free(recorder->allocator, recorder, sizeof(*recorder));
    }
}

void cellar_recorder_manifest(cellar_recorder *recorder, uint32_t mount, const char *path,
                              const void *bytes, size_t size) {
    if (recorder == NULL) {
        return;
    }
    cellar_trace_record record = {.kind = CELLAR_TRACE_MOUNT, .subject = mount};
    add_with_text(recorder, &record, path);
    cellar_recorder_flush(recorder);

    const uint8_t zeros[CELLAR_TRACE_ALIGNMENT] = {0};
    const cellar_trace_piece piece =
        cellar_trace_make_piece(CELLAR_TRACE_TAG_MANIFEST, bytes, (uint32_t)size);
    hand_over(recorder, &piece, sizeof(piece));
    hand_over(recorder, bytes, size);
    hand_over(recorder, zeros, cellar_trace_padding(size));
}

void cellar_recorder_input(cellar_recorder *recorder, cellar_trace_kind kind, uint64_t subject,
                           const void *given) {
    if (recorder == NULL) {
        return;
    }
    /* NULL means all defaults, and so does a struct of nothing but its size. */
    static const uint32_t EMPTY_STRUCT = sizeof(uint32_t);
    cellar_trace_record record = {.kind = (uint16_t)kind, .subject = subject, .tail = given};
    if (given != NULL) {
        memcpy(&record.tail_bytes, given, sizeof(record.tail_bytes));
    }
    if (record.tail_bytes < EMPTY_STRUCT) {
        record.tail = &EMPTY_STRUCT;
        record.tail_bytes = EMPTY_STRUCT;
    }
    add(recorder, &record);
}

void cellar_recorder_switch(cellar_recorder *recorder, cellar_trace_kind kind, const char *name,
                            bool on) {
    if (recorder != NULL) {
        cellar_trace_record record = {.kind = (uint16_t)kind, .subject = on};
        add_with_text(recorder, &record, name);
    }
}

static void add_bad_blob(cellar_recorder *recorder, const char *file, const cellar_job_blob *blob) {
    cellar_trace_record record = {
        .kind = CELLAR_TRACE_BAD_BLOB,
        .flaw = {.offset = blob->record->offset,
                 .byte_count = blob->record->stored_bytes,
                 .result = CELLAR_ERROR_DAMAGED},
    };
    snprintf(record.flaw.file, sizeof(record.flaw.file), "%s", file);
    add_with_text(recorder, &record, blob->problem);
}

void cellar_recorder_load(cellar_recorder *recorder, const cellar_job *job, cellar_cell_id cell,
                          double start_s) {
    if (recorder == NULL) {
        return;
    }
    cellar_trace_record record = {
        .kind = CELLAR_TRACE_READ,
        .read = {.start_s = start_s,
                 .end_s = recorder->clock->now_s(recorder->clock->user),
                 .offset = job->read.offset,
                 .byte_count = job->read.byte_count,
                 .cell = cell},
    };
    for (uint32_t i = 0; i < job->blob_count; i++) {
        const cellar_job_blob *blob = &job->blobs[i];
        record.read.loaded_count += blob->content != NULL;
        record.read.failed_count += blob->problem != NULL;
        if (blob->is_damaged) {
            add_bad_blob(recorder, job->file, blob);
        }
    }
    add_with_text(recorder, &record, job->file);
}

void cellar_recorder_slice(cellar_recorder *recorder, const char *what, double start_s,
                           double end_s) {
    if (recorder == NULL) {
        return;
    }
    if (what != recorder->work_name) {
        end_work(recorder);
        recorder->work_name = what;
        recorder->work = (cellar_trace_work){.start_s = start_s};
    }
    recorder->work.end_s = end_s;
    recorder->work.longest_ms = fmax(recorder->work.longest_ms, (end_s - start_s) * 1000);
    recorder->work.slice_count++;
}

cellar_trace_alert cellar_recorder_describe_alert(const cellar_world *world,
                                                  const cellar_alert *alert) {
    cellar_trace_alert stored = {.kind = alert->kind, .cell = alert->cell, .figure = alert->figure};
    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    if (cellar_world_cell(world, alert->cell, &cell) == CELLAR_OK) {
        stored.cell_name_id = cell.name_id;
        memcpy(stored.bounds_min, cell.bounds_min, sizeof(stored.bounds_min));
        memcpy(stored.bounds_max, cell.bounds_max, sizeof(stored.bounds_max));
    }
    return stored;
}

static void add_alerts(cellar_recorder *recorder, const cellar_world *world,
                       const cellar_watchdog *watchdog) {
    if (watchdog->raised_count - recorder->alert_count > CELLAR_WATCHDOG_KEPT_ALERTS) {
        recorder->alert_count = watchdog->raised_count - CELLAR_WATCHDOG_KEPT_ALERTS;
    }
    while (recorder->alert_count < watchdog->raised_count) {
        const cellar_alert *alert =
            &watchdog->alerts[recorder->alert_count++ % CELLAR_WATCHDOG_KEPT_ALERTS];
        cellar_trace_record record = {.kind = CELLAR_TRACE_ALERT,
                                      .alert = cellar_recorder_describe_alert(world, alert)};
        add_with_text(recorder, &record, alert->message);
    }
}

static uint32_t frame_flags(const cellar_stats *stats) {
    uint32_t flags = 0;
    flags |= stats->has_picture ? CELLAR_TRACE_FRAME_HAS_PICTURE : 0U;
    flags |= stats->play_ready ? CELLAR_TRACE_FRAME_PLAY_READY : 0U;
    flags |= stats->play_caught_up ? CELLAR_TRACE_FRAME_PLAY_CAUGHT_UP : 0U;
    flags |= stats->settled ? CELLAR_TRACE_FRAME_SETTLED : 0U;
    flags |= stats->coarse ? CELLAR_TRACE_FRAME_COARSE : 0U;
    flags |= stats->late ? CELLAR_TRACE_FRAME_LATE : 0U;
    flags |= stats->over_budget ? CELLAR_TRACE_FRAME_OVER_BUDGET : 0U;
    return flags;
}

cellar_trace_frame cellar_recorder_describe_frame(const cellar_stats *stats, double now_s,
                                                  double budget_ms, double start_s) {
    return (cellar_trace_frame){
        .now_s = now_s,
        .budget_ms = budget_ms,
        .start_s = start_s,
        .update_ms = stats->update_ms,
        .fixed_bytes = stats->fixed_bytes,
        .mesh_bytes = stats->mesh_bytes,
        .texture_bytes = stats->texture_bytes,
        .data_bytes = stats->data_bytes,
        .in_flight_bytes = stats->in_flight_bytes,
        .cached_bytes = stats->cached_bytes,
        .triangles = stats->triangles,
        .splats = stats->splats,
        .active_entities = stats->active_entities,
        .cells_drawn = stats->cells_drawn,
        .cells_loading = stats->cells_loading,
        .blobs_pending = stats->blobs_pending,
        .flags = frame_flags(stats),
    };
}

void cellar_recorder_frame(cellar_recorder *recorder, const cellar_world *world,
                           const cellar_watchdog *watchdog, double now_s, double budget_ms,
                           double start_s) {
    if (recorder == NULL) {
        return;
    }
    end_work(recorder);
    add_alerts(recorder, world, watchdog);

    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(world, &stats);
    const cellar_trace_frame frame =
        cellar_recorder_describe_frame(&stats, now_s, budget_ms, start_s);
    add(recorder, &(cellar_trace_record){.kind = CELLAR_TRACE_FRAME, .frame = frame});
}
