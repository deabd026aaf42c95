#include "editor/session.h"

#include "editor/cook_process.h"
#include "editor/locations.h"

enum { MAX_ALERTS = 20 };

struct _CellarSession {
    GObject parent_instance;
    cellar_session_state state;
    char *path;
    char *cooked_path;
    cellar_stream_options options;
    GCancellable *cancellable;
    CellarCookProcess *cook;
    cellar_stage *stage;
    double now_s; /* Stands still while the editor is idle, or waking would count as a hitch. */
    GtkStringList *errors;
    GtkStringList *warnings;
    GtkStringList *alerts;
};

G_DEFINE_FINAL_TYPE(CellarSession, cellar_session, G_TYPE_OBJECT)

enum { SIGNAL_STATE_CHANGED, SIGNAL_PROGRESS, SIGNAL_ADVANCED, SIGNAL_COUNT };
static guint signals[SIGNAL_COUNT];

/* What a worker is given. It has its own copies, since the session may end before it does. */
typedef struct job {
    char *path;
    cellar_stream_options options;
    bool needs_cook; /* Set by locate(). */
} job;

static void copy_options(const cellar_stream_options *from, cellar_stream_options *to) {
    *to = *from;
    to->settings.size = sizeof(to->settings);
    to->layers = g_strdupv(from->layers);
    to->mounts = g_strdupv(from->mounts);
}

static void free_job(gpointer data) {
    job *work = data;
    cellar_stream_options_clear(&work->options);
    g_free(work->path);
    g_free(work);
}

/* `done` must not touch the session if the job was cancelled. */
static void run_job(CellarSession *self, const char *path, GTaskThreadFunc run,
                    GAsyncReadyCallback done) {
    job *work = g_new0(job, 1);
    work->path = g_strdup(path);
    copy_options(&self->options, &work->options);

    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, done, self);
    g_task_set_task_data(task, work, free_job);
    g_task_run_in_thread(task, run);
}

/* The job's result; or NULL if it failed, which fails the session, or was cancelled. */
static gpointer finish_job(GAsyncResult *result, gpointer session) {
    g_autoptr(GError) error = NULL;
    gpointer value = g_task_propagate_pointer(G_TASK(result), &error);
    if (value == NULL && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        cellar_session_fail(session, error->message);
    }
    return value;
}

static void set_state(CellarSession *self, cellar_session_state state) {
    self->state = state;
    g_signal_emit(self, signals[SIGNAL_STATE_CHANGED], 0);
}

void cellar_session_fail(CellarSession *self, const char *message) {
    g_autofree char *text = g_utf8_make_valid(message, -1);
    gtk_string_list_append(self->errors, text);
    set_state(self, CELLAR_SESSION_FAILED);
}

static void open_stage(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                       GCancellable *cancellable G_GNUC_UNUSED) {
    const job *work = data;
    const cellar_stage_desc desc = {
        .path = work->path,
        .settings = &work->options.settings,
        .range_m = work->options.range_m,
        .layers = (const char *const *)work->options.layers,
        .mounts = (const char *const *)work->options.mounts,
    };
    GError *error = NULL;
    cellar_stage *stage = cellar_stage_open(&desc, &error);
    if (stage == NULL) {
        g_task_return_error(task, error);
        return;
    }
    g_task_return_pointer(task, stage, (GDestroyNotify)cellar_stage_close);
}

static void on_stage_opened(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    cellar_stage *stage = finish_job(result, data);
    if (stage != NULL) {
        CellarSession *self = data;
        self->stage = stage;
        set_state(self, CELLAR_SESSION_STREAMING);
    }
}

static void replace_all(GtkStringList *list, GStrv texts) {
    const guint count = g_list_model_get_n_items(G_LIST_MODEL(list));
    gtk_string_list_splice(list, 0, count, (const char *const *)texts);
}

static void on_cook_progress(CellarSession *self, double fraction, const char *stage) {
    g_signal_emit(self, signals[SIGNAL_PROGRESS], 0, fraction, stage);
}

static void on_cook_report(CellarSession *self, const cellar_cook_report *report) {
    replace_all(self->errors, report->errors);
    replace_all(self->warnings, report->warnings);
    if (report->ok) {
        run_job(self, self->cooked_path, open_stage, on_stage_opened);
    } else {
        set_state(self, CELLAR_SESSION_FAILED);
    }
}

static void on_cook_ended(CellarSession *self, const char *failure) {
    g_clear_object(&self->cook);
    if (failure != NULL) {
        cellar_session_fail(self, failure);
    }
}

static void start_cook(CellarSession *self) {
    g_autoptr(GError) error = NULL;
    self->cook = cellar_cook_process_start(self->path, self->cooked_path, &error);
    if (self->cook == NULL) {
        cellar_session_fail(self, error->message);
        return;
    }

    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(self->cook, "progress", G_CALLBACK(on_cook_progress), self, swapped);
    g_signal_connect_object(self->cook, "report", G_CALLBACK(on_cook_report), self, swapped);
    g_signal_connect_object(self->cook, "ended", G_CALLBACK(on_cook_ended), self, swapped);
}

static void locate(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                   GCancellable *cancellable G_GNUC_UNUSED) {
    job *work = data;
    GError *error = NULL;
    char *cooked_path = cellar_find_cooked_folder(work->path);
    if (cooked_path == NULL) {
        work->needs_cook = true;
        cooked_path = cellar_prepare_cook_output(work->path, &error);
    }

    if (cooked_path == NULL) {
        g_task_return_error(task, error);
        return;
    }
    g_task_return_pointer(task, cooked_path, g_free);
}

static void on_located(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    char *cooked_path = finish_job(result, data);
    if (cooked_path == NULL) {
        return;
    }

    CellarSession *self = data;
    const job *work = g_task_get_task_data(G_TASK(result));
    self->cooked_path = cooked_path;
    if (work->needs_cook) {
        start_cook(self);
    } else {
        run_job(self, cooked_path, open_stage, on_stage_opened);
    }
}

CellarSession *cellar_session_new(const char *path, const cellar_stream_options *options) {
    CellarSession *self = g_object_new(CELLAR_TYPE_SESSION, NULL);
    self->path = g_canonicalize_filename(path, NULL);
    copy_options(options, &self->options);
    run_job(self, self->path, locate, on_located);
    return self;
}

cellar_session_state cellar_session_get_state(CellarSession *self) {
    return self->state;
}

const char *cellar_session_get_path(CellarSession *self) {
    return self->path;
}

cellar_world *cellar_session_get_world(CellarSession *self) {
    return self->state == CELLAR_SESSION_STREAMING ? self->stage->world : NULL;
}

GListModel *cellar_session_get_errors(CellarSession *self) {
    return G_LIST_MODEL(self->errors);
}

GListModel *cellar_session_get_warnings(CellarSession *self) {
    return G_LIST_MODEL(self->warnings);
}

GListModel *cellar_session_get_alerts(CellarSession *self) {
    return G_LIST_MODEL(self->alerts);
}

void cellar_session_suggest_triangles(CellarSession *self, uint64_t triangles) {
    if (self->options.settings.triangles == 0) {
        cellar_settings settings = self->options.settings;
        settings.triangles = triangles;
        cellar_world_configure(self->stage->world, &settings);
    }
}

static void collect_alerts(CellarSession *self) {
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (cellar_world_next_alert(self->stage->world, &alert)) {
        g_autofree char *message = g_utf8_make_valid(alert.message, -1);
        const char *const newest[] = {message, NULL};
        gtk_string_list_splice(self->alerts, 0, 0, newest);
        if (g_list_model_get_n_items(G_LIST_MODEL(self->alerts)) > MAX_ALERTS) {
            gtk_string_list_remove(self->alerts, MAX_ALERTS);
        }
    }
}

void cellar_session_advance(CellarSession *self, const cellar_shot *shot, uint32_t pose_flags,
                            double elapsed_s, double budget_ms) {
    self->now_s += elapsed_s;
    cellar_stage_aim(self->stage, shot, pose_flags);
    const cellar_result result = cellar_world_update(self->stage->world, self->now_s, budget_ms);
    if (result != CELLAR_OK) {
        g_autofree char *message =
            g_strdup_printf("%s: streaming stopped: %s", self->path, cellar_result_text(result));
        cellar_session_fail(self, message);
        return;
    }
    collect_alerts(self);
    g_signal_emit(self, signals[SIGNAL_ADVANCED], 0);
}

void cellar_session_release_gl(CellarSession *self) {
    if (self->stage != NULL) {
        cellar_world_reset(self->stage->world);
    }
}

static void cellar_session_finalize(GObject *object) {
    CellarSession *self = CELLAR_SESSION(object);
    g_cancellable_cancel(self->cancellable);
    g_object_unref(self->cancellable);
    g_clear_object(&self->cook);
    g_clear_pointer(&self->stage, cellar_stage_close);
    g_object_unref(self->errors);
    g_object_unref(self->warnings);
    g_object_unref(self->alerts);
    cellar_stream_options_clear(&self->options);
    g_free(self->cooked_path);
    g_free(self->path);
    G_OBJECT_CLASS(cellar_session_parent_class)->finalize(object);
}

static void cellar_session_class_init(CellarSessionClass *class) {
    const GType type = CELLAR_TYPE_SESSION;
    G_OBJECT_CLASS(class)->finalize = cellar_session_finalize;
    signals[SIGNAL_STATE_CHANGED] =
        g_signal_new("state-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[SIGNAL_PROGRESS] = g_signal_new("progress", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                            NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE, G_TYPE_STRING);
    signals[SIGNAL_ADVANCED] =
        g_signal_new("advanced", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void cellar_session_init(CellarSession *self) {
    self->cancellable = g_cancellable_new();
    self->errors = gtk_string_list_new(NULL);
    self->warnings = gtk_string_list_new(NULL);
    self->alerts = gtk_string_list_new(NULL);
}
