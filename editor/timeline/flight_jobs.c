#include "editor/timeline/flight_jobs.h"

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
    cellar_venue_clear(&self->venue);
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

static void start(GTask *task, GTaskThreadFunc thread, job described) {
    g_task_set_task_data(task, g_memdup2(&described, sizeof(described)), free_job);
    g_task_run_in_thread(task, thread);
}

static cellar_route *copy_route(const cellar_route *route) {
    cellar_route *copy = cellar_route_new();
    for (uint32_t viewer = 0; viewer < cellar_route_viewer_count(route); viewer++) {
        g_autofree char *name = g_strdup_printf("%u", viewer);
        uint32_t count = 0;
        const cellar_route_key *keys = cellar_route_keys(route, viewer, &count);
        for (uint32_t i = 0; i < count; i++) {
            cellar_route_add(copy, name, &keys[i]);
        }
    }
    return copy;
}

static cellar_take *fly(const job *self, GCancellable *cancellable, GError **error) {
    return cellar_take_fly(self->route, self->text, &self->venue, cancellable, error);
}

void cellar_flight_job_fly(GTask *task, cellar_venue venue, const cellar_route *route,
                           const char *name) {
    start(task, run, (job){fly, venue, .text = g_strdup(name), .route = copy_route(route)});
}

static cellar_take *open_file(const job *self, GCancellable *cancellable, GError **error) {
    return cellar_take_open(self->text, &self->venue, cancellable, error);
}

void cellar_flight_job_open(GTask *task, cellar_venue venue, const char *path) {
    start(task, run, (job){open_file, venue, .text = g_strdup(path)});
}

static cellar_take *replay(const job *self, GCancellable *cancellable, GError **error) {
    return cellar_take_replay(self->take, &self->changes, cancellable, error);
}

void cellar_flight_job_replay(GTask *task, cellar_take *take, const cellar_what_if *changes) {
    start(task, run, (job){replay, .take = cellar_take_ref(take), .changes = *changes});
}

static bool write_file(const job *self, GError **error) {
    if (self->route != NULL) {
        g_autofree char *text = cellar_route_format(self->route);
        return g_file_set_contents(self->text, text, -1, error);
    }
    return self->kind == CELLAR_FLIGHT_ROUTE
               ? cellar_take_save_route(self->take, self->text, error)
               : cellar_take_save_trace(self->take, self->text, error);
}

static void save(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                 GCancellable *cancellable G_GNUC_UNUSED) {
    GError *error = NULL;
    if (!write_file(data, &error)) {
        g_task_return_error(task, error);
        return;
    }
    g_task_return_boolean(task, TRUE);
}

void cellar_flight_job_save(GTask *task, cellar_take *take, cellar_flight_file kind,
                            const char *path) {
    start(task, save, (job){.text = g_strdup(path), .take = cellar_take_ref(take), .kind = kind});
}

void cellar_flight_job_save_route(GTask *task, const cellar_route *route, const char *path) {
    start(task, save, (job){.text = g_strdup(path), .route = copy_route(route)});
}
