#include "editor/timeline/flight_take.h"

#include "cook/world/route_table.h"
#include "runtime/sim/flight.h"

#include <glib/gstdio.h>
#include <inttypes.h>

typedef struct trace_buffer {
    GByteArray *bytes;
    GCancellable *cancellable;
    bool is_full;
} trace_buffer;

static void add_warning(cellar_take *take, char *text) {
    g_ptr_array_insert(take->warnings, (gint)take->warnings->len - 1, g_utf8_make_valid(text, -1));
    g_free(text);
}

/* Takes the recording, which may be NULL. */
static cellar_take *make_take(const char *name, cellar_recording *recording) {
    if (recording == NULL) {
        return NULL;
    }
    cellar_take *take = g_atomic_rc_box_new(cellar_take);
    *take = (cellar_take){
        .name = g_utf8_make_valid(name, -1),
        .recording = recording,
        .review = cellar_review_make(recording),
        .warnings = g_ptr_array_new_with_free_func(g_free),
    };
    g_ptr_array_add(take->warnings, NULL);
    if (take->review.totals[CELLAR_TOTAL_ALERTS] > CELLAR_HISTORY_MAX_INCIDENTS) {
        add_warning(take, g_strdup_printf("%s: only the first %d of its %" PRIu64 " alerts are "
                                          "listed; `cellar replay` prints them all",
                                          name, CELLAR_HISTORY_MAX_INCIDENTS,
                                          take->review.totals[CELLAR_TOTAL_ALERTS]));
    }
    return take;
}

static void refuse_length(const char *name, GError **error) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                "%s: its trace is over %d MiB, which is more than the editor holds; use `cellar "
                "fly` and `cellar replay` for it",
                name, CELLAR_TAKE_MAX_TRACE_BYTES >> 20);
}

/* Refusing a write is what ends a flight early. */
static bool keep_trace(void *user, const void *bytes, size_t byte_count) {
    trace_buffer *buffer = user;
    buffer->is_full = buffer->bytes->len + byte_count > CELLAR_TAKE_MAX_TRACE_BYTES;
    if (buffer->is_full || g_cancellable_is_cancelled(buffer->cancellable)) {
        return false;
    }
    g_byte_array_append(buffer->bytes, bytes, (guint)byte_count);
    return true;
}

static cellar_take *run_flight(cellar_flight_desc desc, const char *name, GCancellable *cancellable,
                               GError **error) {
    trace_buffer buffer = {.bytes = g_byte_array_new(), .cancellable = cancellable};
    const cellar_trace_sink sink =
        CELLAR_STRUCT(cellar_trace_sink, .user = &buffer, .write = keep_trace);
    desc.trace = &sink;

    g_auto(cellar_flight_log) log = {0};
    g_autoptr(GError) failure = NULL;
    const bool has_flown = cellar_flight_run(&desc, &log, &failure);
    g_autoptr(GBytes) trace = g_byte_array_free_to_bytes(buffer.bytes);
    if (has_flown) {
        return make_take(name, cellar_recording_new(name, trace, error));
    }

    if (buffer.is_full) {
        refuse_length(name, error);
    } else if (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
        g_propagate_error(error, g_steal_pointer(&failure));
    }
    return NULL;
}

cellar_take *cellar_take_fly(const cellar_route *route, const char *name, const cellar_venue *venue,
                             GCancellable *cancellable, GError **error) {
    const cellar_flight_desc desc = {
        .path = venue->cooked_path,
        .options = &venue->options,
        .route = route,
        .disk = venue->disk,
        .realtime = cellar_stream_options_use_link(&venue->options, venue->cooked_path),
    };
    return run_flight(desc, name, cancellable, error);
}

cellar_take *cellar_take_replay(const cellar_take *take, const cellar_what_if *changes,
                                GCancellable *cancellable, GError **error) {
    const cellar_stream_options options = {
        .settings = CELLAR_SETTINGS(.memory_bytes = changes->memory_bytes,
                                    .triangles = changes->triangles, .splats = changes->splats),
        .range_m = changes->range_m,
    };
    cellar_flight_desc desc = {
        .path = take->name,
        .options = &options,
        .recording = take->recording,
        .disk = take->recording->disk,
    };
    if (changes->disk_bytes_per_s != 0) {
        desc.disk.bytes_per_s = MAX(changes->disk_bytes_per_s, CELLAR_DISK_MIN_BYTES_PER_S);
    }
    return run_flight(desc, take->name, cancellable, error);
}

static cellar_take *open_route(const char *path, const char *name, const cellar_venue *venue,
                               GCancellable *cancellable, GError **error) {
    g_autoptr(cellar_route) route = cellar_route_new();
    g_auto(GStrv) warnings = NULL;
    if (!cellar_route_table_read(path, cellar_route_take_row, route, &warnings, error)) {
        return NULL;
    }
    cellar_take *take = cellar_take_fly(route, name, venue, cancellable, error);
    for (char **warning = warnings; take != NULL && *warning != NULL; warning++) {
        add_warning(take, g_strdup(*warning));
    }
    return take;
}

static cellar_take *open_trace(const char *path, const char *name, const cellar_venue *venue,
                               GError **error) {
    cellar_take *take = make_take(name, cellar_recording_load(path, error));
    if (take == NULL) {
        return NULL;
    }

    g_auto(GStrv) limits = cellar_recording_list_limits(take->recording);
    for (char **limit = limits; *limit != NULL; limit++) {
        add_warning(take, g_strdup(*limit));
    }
    if (!cellar_recording_is_of(take->recording, venue->cooked_path)) {
        add_warning(take,
                    g_strdup_printf("%s: it was recorded in another world or an earlier cook, "
                                    "so its figures are not of what is on screen",
                                    name));
    }
    return take;
}

cellar_take *cellar_take_open(const char *path, const cellar_venue *venue,
                              GCancellable *cancellable, GError **error) {
    g_autofree char *name = g_filename_display_basename(path);
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE,
                    "%s: there is no such file; choose a route (.csv) or a trace", path);
        return NULL;
    }
    if (status.st_size > CELLAR_TAKE_MAX_TRACE_BYTES) {
        refuse_length(name, error);
        return NULL;
    }
    if (g_str_has_suffix(path, ".trace") || cellar_file_is_trace(path)) {
        return open_trace(path, name, venue, error);
    }
    return open_route(path, name, venue, cancellable, error);
}

cellar_take *cellar_take_ref(cellar_take *take) {
    return g_atomic_rc_box_acquire(take);
}

static void clear_take(gpointer data) {
    cellar_take *take = data;
    g_free(take->name);
    cellar_recording_free(take->recording);
    cellar_review_clear(&take->review);
    g_ptr_array_unref(take->warnings);
}

void cellar_take_unref(cellar_take *take) {
    g_atomic_rc_box_release_full(take, clear_take);
}

const cellar_route *cellar_take_get_route(const cellar_take *take) {
    return take->recording->route != NULL ? take->recording->route : take->review.route;
}

cellar_what_if cellar_take_get_conditions(const cellar_take *take) {
    const cellar_recording *recording = take->recording;
    const cellar_settings *settings = &recording->settings;
    return (cellar_what_if){
        .memory_bytes =
            settings->memory_bytes != 0 ? settings->memory_bytes : CELLAR_DEFAULT_MEMORY_BYTES,
        .triangles = settings->triangles != 0 ? settings->triangles : CELLAR_DEFAULT_TRIANGLES,
        .splats = settings->splats != 0 ? settings->splats : CELLAR_DEFAULT_SPLATS,
        .disk_bytes_per_s = recording->disk.bytes_per_s,
        .range_m = recording->range_m != 0 ? recording->range_m : CELLAR_DEFAULT_RANGE_M,
    };
}

bool cellar_take_save_route(const cellar_take *take, const char *path, GError **error) {
    const cellar_route *route = cellar_take_get_route(take);
    if (route == NULL) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                    "%s: no viewer was ever placed in it, so it has no route", take->name);
        return false;
    }
    g_autofree char *text = cellar_route_format(route);
    return g_file_set_contents(path, text, -1, error);
}

bool cellar_take_save_trace(const cellar_take *take, const char *path, GError **error) {
    gsize size = 0;
    const char *bytes = g_bytes_get_data(take->recording->bytes, &size);
    return g_file_set_contents(path, bytes, (gssize)size, error);
}
