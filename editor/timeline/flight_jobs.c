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

static void start(GTask *task, job described) {
    g_task_set_task_data(task, g_memdup2(&described, sizeof(described)), free_job);
    g_task_run_in_thread(task, run);
}

static cellar_take *fly(const job *self, GCancellable *cancellable, GError **error) {
    return cellar_take_fly(self->route, self->text, &self->venue, cancellable, error);
}

void cellar_flight_job_fly(GTask *task, cellar_venue venue, cellar_route *route, const char *name) {
    start(task, (job){fly, venue, .text = g_strdup(name), .route = route});
}

static cellar_take *open_file(const job *self, GCancellable *cancellable, GError **error) {
    return cellar_take_open(self->text, &self->venue, cancellable, error);
}

void cellar_flight_job_open(GTask *task, cellar_venue venue, const char *path) {
    start(task, (job){open_file, venue, .text = g_strdup(path)});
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
