#include "editor/audit/auditor.h"

#include "editor/session/workspace.h"

#include <stdatomic.h>

enum { PROGRESS_MS = 100 };

/* The worker reads the findings' conditions, and the main thread its progress. */
typedef struct job {
    cellar_findings *findings;
    GCancellable *cancellable; /* The task's. */
    _Atomic double share;
    _Atomic(const char *) stage;
} job;

struct _CellarAuditor {
    GObject parent_instance;
    CellarWorkspace *workspace;
    cellar_disk_model disk;
    double speed_m_per_s;

    GTask *task; /* While it runs. */
    guint progress_id;
    cellar_findings *findings;
    cellar_staleness staleness;
    char *error;
};

G_DEFINE_FINAL_TYPE(CellarAuditor, cellar_auditor, G_TYPE_OBJECT)

enum { SIGNAL_CHANGED, SIGNAL_PROGRESSED, SIGNAL_FOUND, SIGNAL_COUNT };
static guint signals[SIGNAL_COUNT];

static void free_findings(cellar_findings *findings) {
    cellar_venue_clear(&findings->venue);
    cellar_audit_free(findings->audit);
    g_free(findings);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_findings, free_findings)

static void free_job(gpointer data) {
    job *work = data;
    g_clear_pointer(&work->findings, free_findings);
    g_free(work);
}

/* All but the audit. Fades and a forced level are aids to looking, which a game would not have. */
static cellar_findings *note_conditions(CellarAuditor *self) {
    CellarSession *session = cellar_workspace_get_session(self->workspace);
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(cellar_session_get_world(session), &info);

    cellar_findings *findings = g_new0(cellar_findings, 1);
    findings->venue = cellar_session_copy_venue(session);
    findings->venue.disk = self->disk;
    findings->speed_m_per_s = self->speed_m_per_s;
    findings->generation = info.generation;

    const cellar_settings *opened = &cellar_session_get_options(session)->settings;
    cellar_settings *settings = &findings->venue.options.settings;
    settings->fade_s = opened->fade_s;
    settings->detail = opened->detail;
    settings->level = opened->level;
    return findings;
}

static bool have_same_budgets(const cellar_stream_options *a, const cellar_stream_options *b) {
    return a->settings.memory_bytes == b->settings.memory_bytes &&
           a->settings.triangles == b->settings.triangles &&
           a->settings.splats == b->settings.splats &&
           a->settings.harmonics == b->settings.harmonics &&
           a->settings.pixel_error == b->settings.pixel_error && a->range_m == b->range_m;
}

static cellar_staleness judge_staleness(CellarAuditor *self) {
    const cellar_findings *then = self->findings;
    if (then == NULL) {
        return CELLAR_FRESH;
    }

    g_autoptr(cellar_findings) now = note_conditions(self);
    if (now->generation != then->generation) {
        return CELLAR_STALE_WORLD;
    }
    if (!have_same_budgets(&now->venue.options, &then->venue.options)) {
        return CELLAR_STALE_BUDGETS;
    }
    if (!g_strv_equal((const char *const *)now->venue.options.layers,
                      (const char *const *)then->venue.options.layers)) {
        return CELLAR_STALE_LAYERS;
    }
    const bool is_same_question = now->venue.disk.bytes_per_s == then->venue.disk.bytes_per_s &&
                                  now->venue.disk.latency_ms == then->venue.disk.latency_ms &&
                                  now->speed_m_per_s == then->speed_m_per_s;
    return is_same_question ? CELLAR_FRESH : CELLAR_STALE_QUESTION;
}

static void follow_conditions(CellarAuditor *self) {
    const cellar_staleness staleness = judge_staleness(self);
    if (staleness != self->staleness) {
        self->staleness = staleness;
        g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
    }
}

void cellar_auditor_set_question(CellarAuditor *self, cellar_disk_model disk,
                                 double speed_m_per_s) {
    self->disk = disk;
    self->speed_m_per_s = speed_m_per_s;
    follow_conditions(self);
}

/* Says all that has changed, with this error or none. */
static void announce(CellarAuditor *self, const GError *error) {
    g_free(self->error);
    self->error = error != NULL ? g_utf8_make_valid(error->message, -1) : NULL;
    g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
}

/* Takes `findings`, which may be NULL. The old ones last until all have been told. */
static void replace_findings(CellarAuditor *self, cellar_findings *findings) {
    g_autoptr(cellar_findings) old_findings = self->findings;
    self->findings = findings;
    self->staleness = judge_staleness(self);
    g_signal_emit(self, signals[SIGNAL_FOUND], 0);
}

/* The worker ends by itself, soon after. */
static void drop_task(CellarAuditor *self) {
    if (self->task != NULL) {
        g_cancellable_cancel(g_task_get_cancellable(self->task));
    }
    g_clear_object(&self->task);
    g_clear_handle_id(&self->progress_id, g_source_remove);
}

static bool note_progress(void *user, double share, const char *stage) {
    job *work = user;
    work->share = share;
    work->stage = stage;
    return !g_cancellable_is_cancelled(work->cancellable);
}

static void run(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                GCancellable *cancellable G_GNUC_UNUSED) {
    job *work = data;
    cellar_findings *findings = work->findings;
    const cellar_audit_desc desc = {
        .path = findings->venue.cooked_path,
        .options = &findings->venue.options,
        .disk = findings->venue.disk,
        .speed_m_per_s = findings->speed_m_per_s,
        .progress = note_progress,
        .user = work,
    };
    GError *error = NULL;
    findings->audit = cellar_audit_run(&desc, &error);
    if (findings->audit == NULL) {
        g_task_return_error(task, error);
        return;
    }
    g_task_return_boolean(task, TRUE);
}

/* If it was cancelled, the auditor may be gone. */
static void on_done(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer self) {
    g_autoptr(GError) error = NULL;
    const bool has_found = g_task_propagate_boolean(G_TASK(result), &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        return;
    }

    job *work = g_task_get_task_data(G_TASK(result));
    drop_task(self);
    if (has_found) {
        replace_findings(self, g_steal_pointer(&work->findings));
    }
    announce(self, error);
}

static gboolean on_progress_due(gpointer self) {
    g_signal_emit(self, signals[SIGNAL_PROGRESSED], 0);
    return G_SOURCE_CONTINUE;
}

void cellar_auditor_start(CellarAuditor *self) {
    drop_task(self);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    job *work = g_new0(job, 1);
    work->findings = note_conditions(self);
    work->cancellable = cancellable;
    work->stage = "opening";

    self->task = g_task_new(NULL, cancellable, on_done, self);
    g_task_set_task_data(self->task, work, free_job);
    g_task_run_in_thread(self->task, run);
    self->progress_id = g_timeout_add(PROGRESS_MS, on_progress_due, self);
    announce(self, NULL);
}

void cellar_auditor_cancel(CellarAuditor *self) {
    drop_task(self);
    announce(self, NULL);
}

bool cellar_auditor_is_running(CellarAuditor *self) {
    return self->task != NULL;
}

double cellar_auditor_get_progress(CellarAuditor *self, const char **stage) {
    const job *work = g_task_get_task_data(self->task);
    *stage = work->stage;
    return work->share;
}

const char *cellar_auditor_get_error(CellarAuditor *self) {
    return self->error;
}

const cellar_findings *cellar_auditor_get_findings(CellarAuditor *self) {
    return self->findings;
}

cellar_staleness cellar_auditor_get_staleness(CellarAuditor *self) {
    return self->staleness;
}

bool cellar_auditor_has_route(CellarAuditor *self) {
    return self->findings != NULL && self->findings->audit->route != NULL;
}

void cellar_auditor_fly_route(CellarAuditor *self) {
    cellar_playback_demonstrate(cellar_workspace_get_playback(self->workspace),
                                self->findings->audit->route, "The audit’s route",
                                &self->findings->venue);
}

/* It has a few rows, so it needs no worker. */
void cellar_auditor_save_route(CellarAuditor *self, const char *path) {
    g_autofree char *text = cellar_route_format(self->findings->audit->route);
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents(path, text, -1, &error)) {
        cellar_workspace_announce(self->workspace, "The route was saved");
    }
    g_prefix_error(&error, "The route was not saved; choose another place: ");
    announce(self, error);
}

static void start_afresh(CellarAuditor *self) {
    drop_task(self);
    replace_findings(self, NULL);
    announce(self, NULL);
}

CellarAuditor *cellar_auditor_new(gpointer workspace) {
    CellarAuditor *self = g_object_new(CELLAR_TYPE_AUDITOR, NULL);
    self->workspace = workspace;
    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(workspace, "state-changed", G_CALLBACK(start_afresh), self, swapped);
    g_signal_connect_object(workspace, "configured", G_CALLBACK(follow_conditions), self, swapped);
    g_signal_connect_object(workspace, "advanced", G_CALLBACK(follow_conditions), self, swapped);
    return self;
}

static void cellar_auditor_finalize(GObject *object) {
    CellarAuditor *self = CELLAR_AUDITOR(object);
    drop_task(self);
    g_clear_pointer(&self->findings, free_findings);
    g_free(self->error);
    G_OBJECT_CLASS(cellar_auditor_parent_class)->finalize(object);
}

static guint add_signal(const char *name) {
    return g_signal_new(name, CELLAR_TYPE_AUDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, 0);
}

static void cellar_auditor_class_init(CellarAuditorClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_auditor_finalize;
    signals[SIGNAL_CHANGED] = add_signal("changed");
    signals[SIGNAL_PROGRESSED] = add_signal("progressed");
    signals[SIGNAL_FOUND] = add_signal("found");
}

static void cellar_auditor_init(CellarAuditor *self) {
    self->disk = CELLAR_DISK_DEFAULT_MODEL;
}
