#include "runtime/sim/recording.h"

#include "formats/amendment.h"
#include "formats/manifest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

G_DEFINE_QUARK(cellar_recording_error, cellar_recording_error)

/* What is known part of the way through the records. */
typedef struct summary {
    cellar_recording *recording;
    const char *mount_path; /* Of the manifest that comes next. */
    uint64_t mount;
    bool has_viewer;
    bool has_pose;
    bool is_ready;
    bool is_flight;
    bool is_steered; /* By a watcher: its inputs no longer follow from its route. */
    double last_now_s;
    guint dated_count; /* Of the recooks: those whose update has been met. */
} summary;

void cellar_recorded_struct(const cellar_trace_record *record, void *out, uint32_t out_bytes) {
    memset(out, 0, out_bytes);
    memcpy(out, record->tail, MIN(out_bytes, record->tail_bytes));
    memcpy(out, &out_bytes, sizeof(out_bytes));
}

static char *name_blob(const char *file, uint64_t offset) {
    return g_strdup_printf("%s@%" PRIu64, file, offset);
}

static bool take_manifest(summary *sum, const cellar_trace_record *record) {
    cellar_recording *recording = sum->recording;
    const char *path = g_steal_pointer(&sum->mount_path);
    if (path == NULL || sum->mount > recording->mounts->len) {
        return false;
    }
    const cellar_recorded_mount mount = {
        .recording = recording,
        .path = path,
        .manifest = record->tail,
        .manifest_bytes = record->tail_bytes,
        .number = (uint32_t)sum->mount,
    };
    const bool is_first = sum->mount == recording->mounts->len;
    g_array_append_val(is_first ? recording->mounts : recording->recooks, mount);
    return true;
}

static void take_layer(GPtrArray *layers, const cellar_trace_record *record) {
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(layers, record->tail, g_str_equal, &index)) {
        g_ptr_array_remove_index(layers, index);
    }
    if (record->subject != 0) {
        g_ptr_array_add(layers, (char *)record->tail);
    }
}

static void take_opening_input(summary *sum, const cellar_trace_record *record) {
    cellar_recording *recording = sum->recording;
    if (record->kind == CELLAR_TRACE_SETTINGS) {
        cellar_recorded_struct(record, &recording->settings, sizeof(recording->settings));
    } else if (record->kind == CELLAR_TRACE_COLLISION) {
        cellar_recorded_struct(record, &recording->shape_allowance,
                               sizeof(recording->shape_allowance));
    } else if (record->kind == CELLAR_TRACE_VIEWER && !sum->has_viewer) {
        cellar_viewer_desc desc;
        cellar_recorded_struct(record, &desc, sizeof(desc));
        recording->range_m = desc.range_m;
        sum->has_viewer = true;
    } else if (record->kind == CELLAR_TRACE_LAYER_TRIGGER) {
        take_layer(recording->layers, record);
    }
    sum->has_pose |= record->kind == CELLAR_TRACE_POSE;
}

/* A trace that never gets ready is all loading screen. */
static bool take_frame(summary *sum, const cellar_trace_frame *frame) {
    cellar_recording *recording = sum->recording;
    if (recording->frame_count++ == 0) {
        recording->first_start_s = frame->start_s;
    } else if (frame->now_s < sum->last_now_s) {
        return false;
    }
    sum->last_now_s = frame->now_s;
    for (; sum->dated_count < recording->recooks->len; sum->dated_count++) {
        cellar_recorded_mount *recook =
            &g_array_index(recording->recooks, cellar_recorded_mount, sum->dated_count);
        recook->frame = recording->frame_count;
        recook->start_s = frame->start_s;
    }

    if (!sum->is_ready) {
        const uint32_t shown = CELLAR_TRACE_FRAME_HAS_PICTURE | CELLAR_TRACE_FRAME_SETTLED;
        recording->ready_frame = recording->frame_count;
        recording->ready_start_s = frame->start_s;
        sum->is_ready = sum->has_pose && (frame->flags & CELLAR_TRACE_FRAME_PLAY_READY) != 0 &&
                        (frame->flags & shown) != 0;
        /* As cellar_flight_may_start() has it. */
        const uint32_t caught_up = CELLAR_TRACE_FRAME_PLAY_CAUGHT_UP | CELLAR_TRACE_FRAME_SETTLED;
        if (cellar_route_viewer_count(recording->route) > 0) {
            sum->is_ready = sum->is_ready && (frame->flags & caught_up) != 0;
        }
    }
    return true;
}

static bool take_flight(summary *sum, const cellar_trace_flight *flight) {
    sum->is_flight = true;
    sum->recording->is_modelled = (flight->flags & CELLAR_TRACE_FLIGHT_REALTIME) == 0;
    sum->recording->disk = (cellar_disk_model){flight->disk_bytes_per_s, flight->disk_latency_ms,
                                               flight->disk_fault_share, flight->seed};
    return flight->disk_bytes_per_s >= CELLAR_DISK_MIN_BYTES_PER_S &&
           flight->disk_latency_ms >= 0 && flight->disk_latency_ms <= CELLAR_DISK_MAX_LATENCY_MS;
}

static bool take_route_key(cellar_route *route, const cellar_trace_route_key *stored) {
    cellar_route_key key = {.time_s = stored->time_s, .has_target = stored->has_target != 0};
    memcpy(key.position, stored->position, sizeof(key.position));
    memcpy(key.target, stored->target, sizeof(key.target));
    g_autofree char *viewer = g_strdup_printf("%" PRIu32, stored->viewer);
    return stored->viewer < CELLAR_MAX_VIEWERS && cellar_route_add(route, viewer, &key) &&
           cellar_route_duration_s(route) <= CELLAR_ROUTE_MAX_HOURS * 3600;
}

static bool covers(uint64_t offset, uint64_t byte_count, const cellar_trace_flaw *flaw) {
    return offset <= flaw->offset && flaw->offset + flaw->byte_count <= offset + byte_count;
}

/* A read fails if it covers one that failed, as it does in a missing or shortened file. */
static cellar_result find_bad_read(const cellar_recording *recording, const char *file,
                                   uint64_t offset, uint64_t byte_count) {
    const GArray *flaws = g_hash_table_lookup(recording->bad_reads, file);
    for (guint i = 0; flaws != NULL && i < flaws->len; i++) {
        const cellar_trace_flaw *flaw = &g_array_index(flaws, cellar_trace_flaw, i);
        if (covers(offset, byte_count, flaw)) {
            return (cellar_result)flaw->result;
        }
    }
    return CELLAR_OK;
}

static void take_bad_read(cellar_recording *recording, const cellar_trace_flaw *flaw) {
    if (find_bad_read(recording, flaw->file, flaw->offset, flaw->byte_count) != CELLAR_OK) {
        return;
    }
    GArray *flaws = g_hash_table_lookup(recording->bad_reads, flaw->file);
    if (flaws == NULL) {
        flaws = g_array_new(FALSE, FALSE, sizeof(*flaw));
        g_hash_table_insert(recording->bad_reads, g_strdup(flaw->file), flaws);
    }
    g_array_append_vals(flaws, flaw, 1);
}

/* False if the record contradicts those before it. */
static bool take_record(summary *sum, const cellar_trace_record *record) {
    cellar_recording *recording = sum->recording;
    recording->is_whole = record->kind == CELLAR_TRACE_END;
    switch (record->kind) {
    case CELLAR_TRACE_BEGIN:
        recording->version = record->tail;
        return true;
    case CELLAR_TRACE_MOUNT:
        sum->mount = record->subject;
        sum->mount_path = record->tail;
        return true;
    case CELLAR_TRACE_MANIFEST:
        return take_manifest(sum, record);
    case CELLAR_TRACE_NO_SPLATS:
        recording->has_no_splats = true;
        return true;
    case CELLAR_TRACE_RGBA_TEXTURES:
        recording->has_rgba_textures = true;
        return true;
    case CELLAR_TRACE_WATCHER:
        sum->is_steered = true;
        return true;
    case CELLAR_TRACE_FRAME:
        return recording->mounts->len > 0 && take_frame(sum, &record->frame);
    case CELLAR_TRACE_FLIGHT:
        return take_flight(sum, &record->flight);
    case CELLAR_TRACE_ROUTE_KEY:
        return take_route_key(recording->route, &record->route_key);
    case CELLAR_TRACE_BAD_BLOB:
        g_hash_table_insert(recording->bad_blobs, name_blob(record->flaw.file, record->flaw.offset),
                            (char *)record->tail);
        return true;
    case CELLAR_TRACE_BAD_READ:
        take_bad_read(recording, &record->flaw);
        return true;
    default:
        if (!sum->is_ready) {
            take_opening_input(sum, record);
        }
        return true;
    }
}

static bool refuse(const cellar_recording *recording, const cellar_trace_reader *reader,
                   GError **error) {
    const char *remedy = "record it again";
    if (reader->status == CELLAR_FORMAT_WRONG_KIND) {
        remedy = "name a trace, such as `cellar fly --trace` writes";
    } else if (reader->status == CELLAR_FORMAT_TOO_NEW) {
        remedy = "update Cellar";
    }
    g_autofree char *place =
        reader->offset > 0 ? g_strdup_printf(" at byte %zu:", reader->offset) : g_strdup("");
    g_set_error(error, CELLAR_RECORDING_ERROR, (int)reader->status, "%s:%s %s; %s", recording->name,
                place, cellar_format_status_text(reader->status), remedy);
    return false;
}

static bool sum_up(cellar_recording *recording, GError **error) {
    summary sum = {.recording = recording};
    cellar_trace_reader reader = cellar_recording_read(recording);
    cellar_trace_record record;
    while (cellar_trace_next(&reader, &record)) {
        if (!take_record(&sum, &record)) {
            reader.status = CELLAR_FORMAT_MALFORMED;
        }
    }
    if (reader.status == CELLAR_FORMAT_OK && !recording->is_whole) {
        reader.status = CELLAR_FORMAT_TRUNCATED;
    }
    recording->is_whole = reader.status == CELLAR_FORMAT_OK;
    g_array_set_size(recording->recooks, sum.dated_count);

    const bool is_usable_part =
        reader.status == CELLAR_FORMAT_TRUNCATED && recording->frame_count > 0;
    if (!recording->is_whole && !is_usable_part) {
        return refuse(recording, &reader, error);
    }
    if (recording->frame_count == 0) {
        g_set_error(error, CELLAR_RECORDING_ERROR, CELLAR_FORMAT_TRUNCATED,
                    "%s: its world was closed before the first update; record it again",
                    recording->name);
        return false;
    }
    if (!recording->is_whole || !sum.is_flight || sum.is_steered ||
        cellar_route_viewer_count(recording->route) == 0) {
        g_clear_pointer(&recording->route, cellar_route_free);
    }
    return true;
}

cellar_recording *cellar_recording_new(const char *name, GBytes *bytes, GError **error) {
    g_autoptr(cellar_recording) recording = g_new(cellar_recording, 1);
    *recording = (cellar_recording){
        .name = g_strdup(name),
        .bytes = g_bytes_ref(bytes),
        .version = "",
        .mounts = g_array_new(FALSE, FALSE, sizeof(cellar_recorded_mount)),
        .recooks = g_array_new(FALSE, FALSE, sizeof(cellar_recorded_mount)),
        .settings = CELLAR_EMPTY(cellar_settings),
        .layers = g_ptr_array_new(),
        .disk = CELLAR_DISK_DEFAULT_MODEL,
        .route = cellar_route_new(),
        .bad_blobs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .bad_reads =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
    };
    return sum_up(recording, error) ? g_steal_pointer(&recording) : NULL;
}

cellar_recording *cellar_recording_load(const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_set_error(error, CELLAR_RECORDING_ERROR, CELLAR_FORMAT_WRONG_KIND,
                    "%s: %s; name a trace, such as `cellar fly --trace` writes", path,
                    g_file_test(path, G_FILE_TEST_EXISTS) ? "it is not a plain file"
                                                          : "there is no such file");
        return NULL;
    }
    char *contents = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &contents, &size, error)) {
        return NULL;
    }
    g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
    return cellar_recording_new(path, bytes, error);
}

void cellar_recording_free(cellar_recording *recording) {
    if (recording != NULL) {
        g_free(recording->name);
        g_bytes_unref(recording->bytes);
        g_array_unref(recording->mounts);
        g_array_unref(recording->recooks);
        g_ptr_array_unref(recording->layers);
        cellar_route_free(recording->route);
        g_hash_table_unref(recording->bad_blobs);
        g_hash_table_unref(recording->bad_reads);
        g_free(recording);
    }
}

bool cellar_file_is_trace(const char *path) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return false;
    }
    const cellar_trace_header expected = cellar_trace_make_header();
    char magic[sizeof(expected.magic)];
    const bool has_magic = fread(magic, sizeof(magic), 1, file) == 1;
    fclose(file);
    return has_magic && memcmp(magic, expected.magic, sizeof(magic)) == 0;
}

GStrv cellar_recording_list_limits(const cellar_recording *recording) {
    GPtrArray *limits = g_ptr_array_new();
    if (!g_str_equal(recording->version, cellar_version())) {
        g_ptr_array_add(
            limits,
            g_strdup_printf("%s: Cellar %s recorded it, so this version's replay may differ",
                            recording->name, recording->version));
    }
    if (!recording->is_whole) {
        g_ptr_array_add(limits, g_strdup_printf("%s: it is cut short; only its first %" PRIu64
                                                " updates are replayed",
                                                recording->name, recording->frame_count));
    }
    g_ptr_array_add(limits, NULL);
    return (GStrv)g_ptr_array_free(limits, FALSE);
}

static bool has_base_manifest(const GArray *mounts, const cellar_file_header *header) {
    for (guint i = 0; i < mounts->len; i++) {
        const cellar_recorded_mount *mount = &g_array_index(mounts, cellar_recorded_mount, i);
        if (mount->number == 0 && mount->manifest_bytes >= sizeof(*header) &&
            memcmp(mount->manifest, header, sizeof(*header)) == 0) {
            return true;
        }
    }
    return false;
}

bool cellar_recording_is_of(const cellar_recording *recording, const char *cooked_path) {
    g_autofree char *path = g_build_filename(cooked_path, CELLAR_MANIFEST_NAME, NULL);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    cellar_file_header header; /* Its checksum stands for the rest. */
    return g_file_get_contents(path, &bytes, &size, NULL) &&
           cellar_amendment_peek(bytes, size, &header) &&
           (has_base_manifest(recording->mounts, &header) ||
            has_base_manifest(recording->recooks, &header));
}

cellar_trace_reader cellar_recording_read(const cellar_recording *recording) {
    return cellar_trace_open(g_bytes_get_data(recording->bytes, NULL),
                             g_bytes_get_size(recording->bytes));
}

static cellar_result measure_file(void *user, const char *file, uint64_t *byte_count) {
    const cellar_recorded_mount *mount = user;
    *byte_count = mount->manifest_bytes;
    return g_str_equal(file, CELLAR_MANIFEST_NAME) ? CELLAR_OK : CELLAR_ERROR_NOT_FOUND;
}

static cellar_result read_file(void *user, const cellar_read *read) {
    const cellar_recorded_mount *mount = user;
    if (!g_str_equal(read->file, CELLAR_MANIFEST_NAME)) {
        return find_bad_read(mount->recording, read->file, read->offset, read->byte_count);
    }
    if (read->offset + read->byte_count > mount->manifest_bytes) {
        return CELLAR_ERROR_DAMAGED;
    }
    memcpy(read->destination, (const uint8_t *)mount->manifest + read->offset, read->byte_count);
    return CELLAR_OK;
}

cellar_source cellar_recorded_mount_source(const cellar_recorded_mount *mount) {
    return CELLAR_STRUCT(cellar_source, .measure = measure_file, .read = read_file,
                         .user = (void *)mount);
}

static const char *find_damage(void *user, const char *file, uint64_t offset) {
    g_autofree char *name = name_blob(file, offset);
    return g_hash_table_lookup(user, name);
}

cellar_dry_run cellar_recording_dry_run(const cellar_recording *recording) {
    return CELLAR_STRUCT(cellar_dry_run, .user = recording->bad_blobs, .find_damage = find_damage);
}
