#include "runtime/sim/logbook.h"

#include "formats/trace.h"

#include <string.h>

struct cellar_logbook {
    cellar_trace_sink sink;
    GString *held; /* Until the start. */
    bool failed;
};

cellar_logbook *cellar_logbook_new(const cellar_trace_sink *sink) {
    cellar_logbook *logbook = g_new0(cellar_logbook, 1);
    logbook->sink = *sink;
    logbook->held = g_string_new(NULL);
    return logbook;
}

void cellar_logbook_free(cellar_logbook *logbook) {
    if (logbook != NULL && logbook->held != NULL) {
        g_string_free(logbook->held, TRUE);
    }
    g_free(logbook);
}

static bool write_bytes(void *user, const void *bytes, size_t byte_count) {
    cellar_logbook *logbook = user;
    if (logbook->held != NULL) {
        g_string_append_len(logbook->held, bytes, (gssize)byte_count);
    } else if (!logbook->failed) {
        logbook->failed = !logbook->sink.write(logbook->sink.user, bytes, byte_count);
    }
    return !logbook->failed;
}

cellar_trace_sink cellar_logbook_sink(cellar_logbook *logbook) {
    return CELLAR_STRUCT(cellar_trace_sink, .user = logbook, .write = write_bytes);
}

static void add_record(GByteArray *records, const cellar_trace_record *record) {
    const guint offset = records->len;
    g_byte_array_set_size(records, offset + (guint)cellar_trace_record_size(record));
    cellar_trace_record_write(record, records->data + offset);
}

static void write_piece(cellar_logbook *logbook, const GByteArray *records) {
    const cellar_trace_piece piece =
        cellar_trace_make_piece(CELLAR_TRACE_TAG_RECORDS, records->data, records->len);
    write_bytes(logbook, &piece, sizeof(piece));
    write_bytes(logbook, records->data, records->len);
}

static void add_route(GByteArray *records, const cellar_route *route) {
    for (uint32_t viewer = 0; viewer < cellar_route_viewer_count(route); viewer++) {
        uint32_t count = 0;
        const cellar_route_key *keys = cellar_route_keys(route, viewer, &count);
        for (uint32_t i = 0; i < count; i++) {
            cellar_trace_route_key key = {
                .time_s = keys[i].time_s, .viewer = viewer, .has_target = keys[i].has_target};
            memcpy(key.position, keys[i].position, sizeof(key.position));
            memcpy(key.target, keys[i].target, sizeof(key.target));
            add_record(records,
                       &(cellar_trace_record){.kind = CELLAR_TRACE_ROUTE_KEY, .route_key = key});
        }
    }
}

void cellar_logbook_start(cellar_logbook *logbook, const cellar_disk_model *disk, bool realtime,
                          const cellar_route *route) {
    g_autoptr(GByteArray) records = g_byte_array_new();
    const cellar_trace_flight flight = {
        .disk_bytes_per_s = disk->bytes_per_s,
        .disk_latency_ms = disk->latency_ms,
        .disk_fault_share = disk->fault_share,
        .seed = disk->seed,
        .flags = realtime ? CELLAR_TRACE_FLIGHT_REALTIME : 0U,
    };
    add_record(records, &(cellar_trace_record){.kind = CELLAR_TRACE_FLIGHT, .flight = flight});
    if (route != NULL) {
        add_route(records, route);
    }
    write_piece(logbook, records);

    g_autoptr(GString) held = g_steal_pointer(&logbook->held);
    write_bytes(logbook, held->str, held->len);
}

void cellar_logbook_add_bad_read(cellar_logbook *logbook, const cellar_read *read,
                                 cellar_result result) {
    cellar_trace_record record = {
        .kind = CELLAR_TRACE_BAD_READ,
        .flaw = {.offset = read->offset,
                 .byte_count = (uint32_t)read->byte_count,
                 .result = result},
    };
    g_strlcpy(record.flaw.file, read->file, sizeof(record.flaw.file));
    g_autoptr(GByteArray) records = g_byte_array_new();
    add_record(records, &record);
    write_piece(logbook, records);
}

bool cellar_logbook_has_failed(const cellar_logbook *logbook) {
    return logbook != NULL && logbook->failed;
}
