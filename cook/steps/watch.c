/* The kernel's events only say when to check. What decides is a survey, which compares the disk
 * with the cook's inputs. So a save is seen even if it came before its folder was watched, and
 * nothing that a cook writes can set off the next one. */
#include "cook/steps/watch.h"

#include "cook/import/paths.h"
#include "cook/steps/watch_folders.h"
#include "cook/world/pattern.h"

#include <glib-unix.h>
#include <string.h>

enum {
    /* One save is often several files, or several steps. */
    QUIET_MS = 50,
    /* A program may keep a file open for good, so it is awaited only while it writes. */
    WRITER_QUIET_MS = 1000,
    /* How soon the files that a cook under way discovers are followed. */
    DISCOVERY_MS = 100,
    /* The kernel says nothing of saves from other machines, or through other hard links. */
    POLL_MS = 2000,
    POLL_WITHOUT_EVENTS_MS = 300,
    /* A huge world is polled less often, so that polling takes at most this part of the time. */
    POLL_SHARE = 20,
};

struct cellar_watch {
    cellar_watch_desc desc; /* Its strings are the two below. */
    char *product;
    char *cache;
    cellar_watch_folders *folders;
    bool has_warned;
    bool expects_product;

    guint event_source;
    guint quiet_source; /* Waits for a burst of events to end. */
    guint poll_source;
    int64_t event_us;  /* Of the burst's last event; 0 outside a burst. */
    int64_t survey_us; /* How long the last whole survey took. */
    size_t surveyed;   /* So many of the inputs are followed. */

    /* The cook to come. */
    bool is_owed;
    int64_t saved_us;
    GPtrArray *changed;

    /* The cook under way, if `thread` is set. */
    GThread *thread;
    GCancellable *cancellable;
    GSource *ended;
    cellar_watch_cause cause;
    bool is_second_try;
    bool has_written;
};

static void await_quiet(cellar_watch *watch);
static void schedule_poll(cellar_watch *watch);
static void take_events(cellar_watch *watch);

static void owe_cook(cellar_watch *watch) {
    watch->is_owed = true;
    g_cancellable_cancel(watch->cancellable);
}

static void add_changed(cellar_watch *watch, const char *path) {
    if (watch->changed->len < CELLAR_WATCH_MAX_CHANGED &&
        !g_ptr_array_find_with_equal_func(watch->changed, path, g_str_equal, NULL)) {
        g_ptr_array_add(watch->changed, g_strdup(path));
    }
}

static void notice_change(cellar_watch *watch, const char *path) {
    g_autofree char *tidy = g_canonicalize_filename(path, "/");
    add_changed(watch, tidy);
    if (!watch->is_owed && watch->event_us == 0) {
        watch->saved_us = g_get_monotonic_time();
    }
    owe_cook(watch);
}

static bool is_in_cache(const cellar_watch *watch, const char *folder) {
    if (watch->cache == NULL || !g_str_has_prefix(folder, watch->cache)) {
        return false;
    }
    return folder[strlen(watch->cache)] == '/';
}

/* Only an expansion tells which folders matter, and it must be repeated if it found one that was
 * not watched while it ran. */
static bool pattern_is_outdated(cellar_watch *watch, const cellar_input *input) {
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) followed = g_hash_table_new(g_str_hash, g_str_equal);
    cellar_pattern_result result;
    guint followed_before = 0;
    do {
        followed_before = g_hash_table_size(followed);
        const guint first = folders->len;
        result = (cellar_pattern_result){.folders = folders};
        cellar_pattern_expand(input->path, input->pattern, &result);
        for (guint i = first; i < folders->len; i++) {
            char *folder = folders->pdata[i];
            if (!is_in_cache(watch, folder) && g_hash_table_add(followed, folder)) {
                cellar_watch_folders_follow_pattern(watch->folders, folder, input->pattern);
            }
        }
    } while (g_hash_table_size(followed) > followed_before && result.digest == input->matches);
    return result.digest != input->matches;
}

static void survey_input(cellar_watch *watch, const cellar_input *input, GHashTable *listings) {
    if (input->pattern != NULL) {
        if (pattern_is_outdated(watch, input)) {
            g_autofree char *whole = g_canonicalize_filename(input->pattern, input->path);
            notice_change(watch, whole);
        }
        return;
    }

    cellar_watch_folders_follow_path(watch->folders, input->path);
    if (cellar_input_is_outdated(input, listings)) {
        notice_change(watch, input->path);
    }
}

static void survey_new_inputs(cellar_watch *watch) {
    g_autoptr(GHashTable) listings = cellar_import_path_listings_new();
    const cellar_input *input = cellar_inputs_at(watch->desc.inputs, watch->surveyed);
    while (input != NULL) {
        survey_input(watch, input, listings);
        watch->surveyed++;
        input = cellar_inputs_at(watch->desc.inputs, watch->surveyed);
    }
}

/* Only its being there counts: two watches with one output would otherwise take turns for ever. */
static void survey_product(cellar_watch *watch) {
    if (!watch->expects_product) {
        return;
    }
    cellar_watch_folders_follow_path(watch->folders, watch->product);
    if (!g_file_test(watch->product, G_FILE_TEST_EXISTS)) {
        notice_change(watch, watch->product);
    }
}

static void warn_of_limit(cellar_watch *watch) {
    const char *limit = cellar_watch_folders_limit(watch->folders);
    if (limit == NULL || watch->has_warned) {
        return;
    }
    watch->has_warned = true;
    g_autofree char *message =
        g_strdup_printf("the system will not watch any more folders, so saves are found by "
                        "polling, a little later; raise %s with sysctl",
                        limit);
    watch->desc.warn(watch->desc.user, message);
}

static void survey(cellar_watch *watch) {
    const int64_t start_us = g_get_monotonic_time();
    /* A cook under way has yet to come to some of its files, which must stay followed. */
    const bool has_all_inputs = watch->thread == NULL && !watch->is_owed;
    if (has_all_inputs) {
        cellar_watch_folders_begin(watch->folders);
    }
    watch->surveyed = 0;
    survey_new_inputs(watch);
    survey_product(watch);
    if (has_all_inputs) {
        cellar_watch_folders_end(watch->folders);
    }
    watch->survey_us = g_get_monotonic_time() - start_us;
    warn_of_limit(watch);
}

static gpointer run_cook(gpointer data) {
    cellar_watch *watch = data;
    watch->has_written = watch->desc.cook(watch->desc.user, &watch->cause, watch->cancellable);
    g_source_set_ready_time(watch->ended, 0);
    return NULL;
}

static void start_cook(cellar_watch *watch) {
    g_strfreev(watch->cause.changed);
    watch->cause.saved_us = watch->saved_us;
    g_ptr_array_add(watch->changed, NULL);
    watch->cause.changed = (GStrv)g_ptr_array_steal(watch->changed, NULL);

    watch->is_owed = false;
    watch->expects_product =
        watch->expects_product && g_file_test(watch->product, G_FILE_TEST_EXISTS);
    watch->surveyed = 0;
    cellar_inputs_clear(watch->desc.inputs);
    g_cancellable_reset(watch->cancellable);
    watch->thread = g_thread_new("watch", run_cook, watch);
    schedule_poll(watch);
}

/* A file that can never be read as it was seen must not make the watch cook for ever. */
static void settle_doubt(cellar_watch *watch) {
    const bool tries_again =
        !watch->is_owed && !watch->is_second_try && cellar_inputs_are_doubted(watch->desc.inputs);
    watch->is_second_try = tries_again;
    if (tries_again) {
        owe_cook(watch);
    }
}

static gboolean on_cook_ended(gpointer data) {
    cellar_watch *watch = data;
    g_source_set_ready_time(watch->ended, -1);
    g_thread_join(g_steal_pointer(&watch->thread));
    const bool has_waited = watch->is_owed;

    /* Whoever has read the first report may save, and a writer shows only in a watched folder. */
    if (!watch->expects_product) {
        survey_new_inputs(watch);
    }
    /* A generation is news at once; a failure may only have met a save halfway. */
    if (watch->has_written) {
        watch->expects_product = true;
        watch->desc.report(watch->desc.user, &watch->cause);
    }
    survey(watch);
    settle_doubt(watch);
    if (!watch->has_written && !watch->is_owed) {
        watch->desc.report(watch->desc.user, &watch->cause);
    } else if (!watch->has_written) {
        for (char **path = watch->cause.changed; *path != NULL; path++) {
            add_changed(watch, *path);
        }
    }

    /* The survey may have seen the start of a save whose events are yet to come. */
    if (watch->is_owed && watch->quiet_source == 0) {
        if (has_waited) {
            start_cook(watch);
        } else {
            await_quiet(watch);
        }
    }
    schedule_poll(watch);
    return G_SOURCE_CONTINUE;
}

static gboolean on_quiet(gpointer data) {
    cellar_watch *watch = data;
    watch->quiet_source = 0;
    cellar_watch_folders_forget_writers(watch->folders);
    survey(watch);
    if (watch->is_owed && watch->event_us != 0) {
        watch->saved_us = watch->event_us;
    }
    watch->event_us = 0;

    take_events(watch);
    if (watch->is_owed && watch->thread == NULL && watch->quiet_source == 0) {
        start_cook(watch);
    }
    return G_SOURCE_REMOVE;
}

static void await_quiet(cellar_watch *watch) {
    const bool has_writer = cellar_watch_folders_has_writer(watch->folders);
    g_clear_handle_id(&watch->quiet_source, g_source_remove);
    watch->quiet_source = g_timeout_add(has_writer ? WRITER_QUIET_MS : QUIET_MS, on_quiet, watch);
}

static void take_events(cellar_watch *watch) {
    if (!cellar_watch_folders_read(watch->folders)) {
        return;
    }
    const bool starts_burst = watch->event_us == 0;
    watch->event_us = g_get_monotonic_time();
    await_quiet(watch);

    if (watch->thread == NULL || watch->is_owed) {
        return;
    }
    /* The cook may not have come to the file yet, and half a table still reads as a table. */
    if (cellar_watch_folders_has_writer(watch->folders)) {
        owe_cook(watch);
    } else if (starts_burst) {
        survey(watch);
    }
}

static gboolean on_events(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition,
                          gpointer data) {
    take_events(data);
    return G_SOURCE_CONTINUE;
}

static gboolean on_poll(gpointer data) {
    cellar_watch *watch = data;
    watch->poll_source = 0;
    const bool is_limited = cellar_watch_folders_limit(watch->folders) != NULL;
    if (!watch->is_owed) {
        if (watch->thread != NULL && !is_limited) {
            survey_new_inputs(watch);
        } else {
            survey(watch);
        }
        if (watch->is_owed && watch->quiet_source == 0) {
            await_quiet(watch);
        }
    }
    schedule_poll(watch);
    return G_SOURCE_REMOVE;
}

static guint poll_period_ms(const cellar_watch *watch) {
    const int64_t affordable_ms = watch->survey_us * POLL_SHARE / G_TIME_SPAN_MILLISECOND;
    if (cellar_watch_folders_limit(watch->folders) != NULL) {
        return (guint)MAX(POLL_WITHOUT_EVENTS_MS, affordable_ms);
    }
    return watch->thread != NULL ? DISCOVERY_MS : (guint)MAX(POLL_MS, affordable_ms);
}

static void schedule_poll(cellar_watch *watch) {
    g_clear_handle_id(&watch->poll_source, g_source_remove);
    watch->poll_source = g_timeout_add(poll_period_ms(watch), on_poll, watch);
}

static gboolean dispatch(G_GNUC_UNUSED GSource *source, GSourceFunc callback, gpointer data) {
    return callback(data);
}

/* A source that fires when another thread sets its ready time. */
static GSource *new_signal(GSourceFunc callback, gpointer data) {
    static GSourceFuncs funcs = {.dispatch = dispatch};
    GSource *source = g_source_new(&funcs, sizeof(GSource));
    g_source_set_callback(source, callback, data, NULL);
    g_source_attach(source, NULL);
    return source;
}

cellar_watch *cellar_watch_new(const cellar_watch_desc *desc) {
    cellar_watch *watch = g_new0(cellar_watch, 1);
    watch->desc = *desc;
    watch->product = cellar_import_path_resolve(NULL, desc->product);
    watch->cache = desc->cache != NULL ? cellar_import_path_resolve(NULL, desc->cache) : NULL;
    watch->desc.product = watch->product;
    watch->desc.cache = watch->cache;
    watch->folders = cellar_watch_folders_new();
    watch->changed = g_ptr_array_new_with_free_func(g_free);
    watch->cancellable = g_cancellable_new();
    watch->ended = new_signal(on_cook_ended, watch);

    const int fd = cellar_watch_folders_fd(watch->folders);
    if (fd >= 0) {
        watch->event_source = g_unix_fd_add(fd, G_IO_IN, on_events, watch);
    }
    watch->is_owed = true;
    watch->quiet_source = g_idle_add(on_quiet, watch);
    return watch;
}

void cellar_watch_free(cellar_watch *watch) {
    if (watch->thread != NULL) {
        g_cancellable_cancel(watch->cancellable);
        g_thread_join(watch->thread);
    }
    g_clear_handle_id(&watch->event_source, g_source_remove);
    g_clear_handle_id(&watch->quiet_source, g_source_remove);
    g_clear_handle_id(&watch->poll_source, g_source_remove);
    g_source_destroy(watch->ended);
    g_source_unref(watch->ended);

    g_object_unref(watch->cancellable);
    g_strfreev(watch->cause.changed);
    g_ptr_array_unref(watch->changed);
    cellar_watch_folders_free(watch->folders);
    g_free(watch->cache);
    g_free(watch->product);
    g_free(watch);
}
