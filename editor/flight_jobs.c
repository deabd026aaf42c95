#include "editor/flight_jobs.h"

/* Each kind of job uses the fields that it needs. */
typedef struct job {
    cellar_take *(*work)(const struct job *self, GCancellable *cancellable, GError **error);
    cellar_venue venue;
    char *text; /* A path or a name. */
    cellar_route *route;
    cellar_take *take;
    cellar_what_if changes;
    cellar_flight_file kind;
} job;

static void free_job(gpointer data) {
    job *self = data;
    g_free(self->venue.cooked_path);
    cellar_stream_options_clear(&self->venue.options);
    g_free(self->text);
    cellar_route_free(self->route);
    g_clear_pointer(&self->take, cellar_take_unref);
    g_free(self);
}

static void run(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                GCancellable *cancellable) {
    const job *self = data;
    GError *error = NULL;
    cellar_take *take = self->work(self, cancellable, &error);
    if (take == NULL) {
        g_task_return_error(task, error);
        return;
    }
    g_task_return_pointer(task, take, (GDestroyNotify)cellar_take_unref);
}

static void start(GTask *task, job described) {
    g_task_set_task_data(task, g_memdup2(&described, sizeof(described)), free_job);
    g_task_run_in_thread(task, run);
}

static GStrv list_triggered_layers(const cellar_world *world) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
    for (uint32_t i = 0; cellar_world_layer(world, i, &layer) == CELLAR_OK; i++) {
        if (layer.strategy == CELLAR_STRATEGY_TRIGGER && layer.triggered) {
            g_strv_builder_add(names, layer.name);
        }
    }
    return g_strv_builder_end(names);
}

static cellar_venue copy_venue(CellarSession *session) {
    cellar_stream_options options = {
        .settings = cellar_session_get_settings(session),
        .range_m = cellar_session_get_range_m(session),
        .layers = list_triggered_layers(cellar_session_get_world(session)),
        .mounts = g_strdupv(cellar_session_get_options(session)->mounts),
    };
    cellar_stream_options_copy_link(cellar_session_get_options(session), &options);
    return (cellar_venue){g_strdup(cellar_session_get_cooked_path(session)), options};
}

static cellar_take *fly(const job *self, GCancellable *cancellable, GError **error) {
    return cellar_take_fly(self->route, self->text, &self->venue, cancellable, error);
}

void cellar_flight_job_fly(GTask *task, CellarSession *session, cellar_route *route,
                           const char *name) {
    start(task, (job){fly, copy_venue(session), .text = g_strdup(name), .route = route});
}

static cellar_take *open_file(const job *self, GCancellable *cancellable, GError **error) {
    return cellar_take_open(self->text, &self->venue, cancellable, error);
}

void cellar_flight_job_open(GTask *task, CellarSession *session, const char *path) {
    start(task, (job){open_file, copy_venue(session), .text = g_strdup(path)});
}

static cellar_take *replay(const job *self, GCancellable *cancellable, GError **error) {
    return cellar_take_replay(self->take, &self->changes, cancellable, error);
}

void cellar_flight_job_replay(GTask *task, cellar_take *take, const cellar_what_if *changes) {
    start(task, (job){replay, .take = cellar_take_ref(take), .changes = *changes});
}

static cellar_take *save(const job *self, GCancellable *cancellable G_GNUC_UNUSED, GError **error) {
    const bool is_saved = self->kind == CELLAR_FLIGHT_ROUTE
                              ? cellar_take_save_route(self->take, self->text, error)
                              : cellar_take_save_trace(self->take, self->text, error);
    return is_saved ? cellar_take_ref(self->take) : NULL;
}

void cellar_flight_job_save(GTask *task, cellar_take *take, cellar_flight_file kind,
                            const char *path) {
    start(task, (job){save, .text = g_strdup(path), .take = cellar_take_ref(take), .kind = kind});
}
