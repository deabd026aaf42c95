#include "editor/session/session.h"

#include "editor/session/cook_process.h"
#include "editor/session/locations.h"

/* How often a resting world is asked whether someone else has cooked it. It draws nothing. */
enum { POLL_MS = 50 };

/* A quarter of a frame at 60 Hz. */
static const double DEFAULT_UPDATE_BUDGET_MS = 4;

struct _CellarSession {
    GObject parent_instance;
    cellar_session_state state;
    char *path;
    cellar_location *location;
    cellar_stream_options options;
    GCancellable *cancellable;
    guint poll_id;

    CellarCookProcess *cook;
    cellar_cook_state cook_state;
    double cook_fraction;
    char *cook_stage;

    bool is_cooked;  /* The cooked folder is worth opening. */
    bool is_opening; /* A worker is opening it. */
    bool changed_meanwhile;
    cellar_stage *stage;
    uint32_t drawn_generation;
    bool drew_provisional;
    gint64 save_us; /* When the save was that is on its way to the screen; 0 if none is. */
    double now_s;   /* Stands still while the editor is idle, or waking would count as a hitch. */
    double update_budget_ms;
    double velocity[3]; /* The camera's. */
    bool wants_reset;
    bool has_settled; /* Ever. */
    char *gl_trouble;
    bool can_retry_gl;
    bool has_suggested_budgets;
    GtkStringList *errors;
    GtkStringList *warnings;
};

G_DEFINE_FINAL_TYPE(CellarSession, cellar_session, G_TYPE_OBJECT)

enum {
    SIGNAL_STATE_CHANGED,
    SIGNAL_NEWS,
    SIGNAL_CONFIGURED,
    SIGNAL_WOKEN,
    SIGNAL_ADVANCED,
    SIGNAL_ALERT,
    SIGNAL_ARRIVED,
    SIGNAL_COUNT,
};
static guint signals[SIGNAL_COUNT];

/* What a worker is given. It has its own copies, since the session may end before it does. */
typedef struct job {
    char *path;
    cellar_stream_options options;
    cellar_follow follow;
} job;

static void copy_options(const cellar_stream_options *from, cellar_stream_options *to) {
    *to = *from;
    to->settings.size = sizeof(to->settings);
    to->layers = g_strdupv(from->layers);
    to->mounts = g_strdupv(from->mounts);
    cellar_stream_options_copy_link(from, to);
}

/* The session's own cook says when it has written. Others do not, so their folders are watched. */
static bool has_other_cooks(const CellarSession *self) {
    return self->cook_state == CELLAR_COOK_ABSENT || self->options.mounts != NULL;
}

static cellar_world_info describe_world(const CellarSession *self) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(self->stage->world, &info);
    return info;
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
    work->follow = has_other_cooks(self) ? CELLAR_FOLLOW_LOCAL : CELLAR_FOLLOW_ASKED;

    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, done, self);
    g_task_set_task_data(task, work, free_job);
    g_task_run_in_thread(task, run);
}

static bool was_cancelled(const GError *error) {
    return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void set_state(CellarSession *self, cellar_session_state state) {
    if (self->state != state) {
        self->state = state;
        g_signal_emit(self, signals[SIGNAL_STATE_CHANGED], 0);
    }
}

static void replace_all(GtkStringList *list, GStrv texts) {
    const guint count = g_list_model_get_n_items(G_LIST_MODEL(list));
    gtk_string_list_splice(list, 0, count, (const char *const *)texts);
}

static void append_text(GtkStringList *list, const char *text) {
    gtk_string_list_take(list, g_utf8_make_valid(text, -1));
}

/* Errors fail a session only if it has no world to go on showing, and none on the way. */
static void announce_errors(CellarSession *self) {
    g_signal_emit(self, signals[SIGNAL_NEWS], 0);
    if (self->stage == NULL && !self->is_opening) {
        set_state(self, CELLAR_SESSION_FAILED);
    }
}

static void fail(CellarSession *self, const char *message) {
    g_clear_object(&self->cook);
    g_clear_handle_id(&self->poll_id, g_source_remove);
    self->cook_state = CELLAR_COOK_ABSENT;
    append_text(self->errors, message);
    g_signal_emit(self, signals[SIGNAL_NEWS], 0);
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
        .collides = true,
        .follow = work->follow,
        .link = cellar_stream_options_link(&work->options),
    };
    GError *error = NULL;
    cellar_stage *stage = cellar_stage_open(&desc, &error);
    if (stage == NULL) {
        g_task_return_error(task, error);
        return;
    }
    g_task_return_pointer(task, stage, (GDestroyNotify)cellar_stage_close);
}

static gboolean on_poll_due(gpointer data) {
    CellarSession *self = data;
    if (cellar_world_poll(self->stage->world)) {
        cellar_session_wake(self);
    }
    return G_SOURCE_CONTINUE;
}

static void begin_streaming(CellarSession *self, cellar_stage *stage) {
    self->stage = stage;
    self->drawn_generation = describe_world(self).generation;
    self->drew_provisional = describe_world(self).provisional;
    if (has_other_cooks(self)) {
        self->poll_id = g_timeout_add(POLL_MS, on_poll_due, self);
    }
    set_state(self, CELLAR_SESSION_STREAMING);
}

static void take_latest(CellarSession *self);

static void on_stage_opened(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    g_autoptr(GError) error = NULL;
    cellar_stage *stage = g_task_propagate_pointer(G_TASK(result), &error);
    if (was_cancelled(error)) {
        return;
    }

    CellarSession *self = data;
    self->is_opening = false;
    if (stage != NULL) {
        begin_streaming(self, stage);
    } else {
        append_text(self->errors, error->message);
        announce_errors(self);
    }
    if (self->changed_meanwhile) {
        take_latest(self);
    }
}

/* Brings in what the cooked folders now hold: as the next generation, or as the first. */
static void take_latest(CellarSession *self) {
    self->changed_meanwhile = self->is_opening;
    if (self->stage != NULL) {
        cellar_world_refresh(self->stage->world);
        cellar_session_wake(self);
    } else if (self->is_cooked && !self->is_opening) {
        self->is_opening = true;
        replace_all(self->errors, NULL);
        run_job(self, self->location->cooked_path, open_stage, on_stage_opened);
        set_state(self, CELLAR_SESSION_OPENING);
        g_signal_emit(self, signals[SIGNAL_NEWS], 0);
    }
}

static void on_cook_progress(CellarSession *self, double fraction, const char *stage) {
    self->cook_state = CELLAR_COOK_BUSY;
    self->cook_fraction = fraction;
    g_free(self->cook_stage);
    self->cook_stage = g_strdup(stage);
    g_signal_emit(self, signals[SIGNAL_NEWS], 0);
}

static void on_cook_report(CellarSession *self, const cellar_cook_report *report) {
    replace_all(self->errors, report->errors);
    replace_all(self->warnings, report->warnings);
    self->cook_state = report->is_final ? CELLAR_COOK_WAITING : CELLAR_COOK_BUSY;
    self->is_cooked = report->ok;
    if (report->ok) {
        const gint64 since_save_us = (gint64)(report->since_save_s * G_USEC_PER_SEC);
        self->save_us = since_save_us > 0 ? g_get_monotonic_time() - since_save_us : 0;
        take_latest(self);
        g_signal_emit(self, signals[SIGNAL_NEWS], 0);
    } else {
        announce_errors(self);
    }
}

static void on_cook_ended(CellarSession *self, const char *failure) {
    g_clear_object(&self->cook);
    self->cook_state = CELLAR_COOK_STOPPED;
    self->is_cooked = false;
    append_text(self->errors, failure);
    announce_errors(self);
}

static void start_cook(CellarSession *self) {
    g_autoptr(GError) error = NULL;
    self->cook = cellar_cook_process_start(self->path, self->location->cooked_path, &error);
    if (self->cook == NULL) {
        on_cook_ended(self, error->message);
        return;
    }

    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(self->cook, "progress", G_CALLBACK(on_cook_progress), self, swapped);
    g_signal_connect_object(self->cook, "report", G_CALLBACK(on_cook_report), self, swapped);
    g_signal_connect_object(self->cook, "ended", G_CALLBACK(on_cook_ended), self, swapped);
    on_cook_progress(self, 0, "");
}

static void locate(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                   GCancellable *cancellable G_GNUC_UNUSED) {
    const job *work = data;
    GError *error = NULL;
    cellar_location *location = cellar_location_find(work->path, &error);
    if (location == NULL) {
        g_task_return_error(task, error);
        return;
    }
    g_task_return_pointer(task, location, (GDestroyNotify)cellar_location_free);
}

static void on_located(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    g_autoptr(GError) error = NULL;
    cellar_location *location = g_task_propagate_pointer(G_TASK(result), &error);
    if (location == NULL) {
        if (!was_cancelled(error)) {
            fail(data, error->message);
        }
        return;
    }

    CellarSession *self = data;
    self->location = location;
    if (location->needs_cook) {
        start_cook(self);
    } else {
        self->is_cooked = true;
        take_latest(self);
    }
}

CellarSession *cellar_session_new(const char *path, const cellar_stream_options *options) {
    CellarSession *self = g_object_new(CELLAR_TYPE_SESSION, NULL);
    self->path = cellar_path_is_link(path) ? g_strdup(path) : g_canonicalize_filename(path, NULL);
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

const char *cellar_session_get_cooked_path(CellarSession *self) {
    return self->location != NULL ? self->location->cooked_path : NULL;
}

bool cellar_session_is_source(CellarSession *self) {
    return self->location != NULL && self->location->needs_cook;
}

const cellar_stream_options *cellar_session_get_options(CellarSession *self) {
    return &self->options;
}

double cellar_session_get_time_s(CellarSession *self) {
    return self->now_s;
}

cellar_world *cellar_session_get_world(CellarSession *self) {
    return self->state == CELLAR_SESSION_STREAMING ? self->stage->world : NULL;
}

void cellar_session_wake(CellarSession *self) {
    g_signal_emit(self, signals[SIGNAL_WOKEN], 0);
}

cellar_cook_activity cellar_session_get_activity(CellarSession *self) {
    const bool busy = self->cook_state == CELLAR_COOK_BUSY;
    return (cellar_cook_activity){
        .state = self->cook_state,
        .fraction = busy ? self->cook_fraction : 0,
        .stage = busy ? self->cook_stage : "",
    };
}

void cellar_session_restart_cook(CellarSession *self) {
    g_return_if_fail(self->cook_state == CELLAR_COOK_STOPPED);
    replace_all(self->errors, NULL);
    start_cook(self);
}

GListModel *cellar_session_get_errors(CellarSession *self) {
    return G_LIST_MODEL(self->errors);
}

GListModel *cellar_session_get_warnings(CellarSession *self) {
    return G_LIST_MODEL(self->warnings);
}

static void announce_configured(CellarSession *self) {
    g_signal_emit(self, signals[SIGNAL_CONFIGURED], 0);
    cellar_session_wake(self);
}

cellar_settings cellar_session_get_settings(CellarSession *self) {
    cellar_settings settings = CELLAR_EMPTY(cellar_settings);
    cellar_world_settings(self->stage->world, &settings);
    return settings;
}

bool cellar_session_configure(CellarSession *self, const cellar_settings *settings,
                              GError **error) {
    const cellar_result result = cellar_world_configure(self->stage->world, settings);
    if (result != CELLAR_OK) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                    "The settings stay as they were: %s", cellar_result_text(result));
        return false;
    }
    cellar_session_retry_gl(self);
    announce_configured(self);
    return true;
}

double cellar_session_get_update_budget_ms(CellarSession *self) {
    return self->update_budget_ms;
}

void cellar_session_set_update_budget_ms(CellarSession *self, double budget_ms) {
    g_return_if_fail(budget_ms > 0);
    self->update_budget_ms = budget_ms;
    announce_configured(self);
}

double cellar_session_get_range_m(CellarSession *self) {
    return self->stage->viewer_desc.range_m;
}

void cellar_session_set_range_m(CellarSession *self, double range_m) {
    if (cellar_stage_set_range(self->stage, range_m)) {
        announce_configured(self);
    }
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

cellar_venue cellar_session_copy_venue(CellarSession *self) {
    cellar_venue venue = {
        .cooked_path = g_strdup(self->location->cooked_path),
        .options.settings = cellar_session_get_settings(self),
        .options.range_m = cellar_session_get_range_m(self),
        .options.layers = list_triggered_layers(self->stage->world),
        .options.mounts = g_strdupv(self->options.mounts),
        .disk = CELLAR_DISK_DEFAULT_MODEL,
    };
    cellar_stream_options_copy_link(&self->options, &venue.options);

    /* A throttle stands for a slow disk: it becomes the model's rate, which a replay can lift. */
    cellar_settings *settings = &venue.options.settings;
    if (settings->bytes_per_second != 0) {
        venue.disk.bytes_per_s = MAX(settings->bytes_per_second, CELLAR_DISK_MIN_BYTES_PER_S);
        settings->bytes_per_second = 0;
    }
    settings->frozen = false;
    return venue;
}

uint32_t cellar_session_get_viewers(CellarSession *self, cellar_pose *out, uint32_t limit) {
    uint32_t count = 0;
    if (count < limit) {
        out[count] = self->stage->pose;
        memcpy(out[count].velocity, self->velocity, sizeof(self->velocity));
        count++;
    }
    if (count < limit && self->stage->second_viewer != 0) {
        out[count++] = self->stage->second_pose;
    }
    return count;
}

void cellar_session_place_second_viewer(CellarSession *self, const double position[3]) {
    if (cellar_stage_place_second_viewer(self->stage, position)) {
        announce_configured(self);
    }
}

void cellar_session_stream_again(CellarSession *self) {
    self->wants_reset = true;
    cellar_session_wake(self);
}

void cellar_session_give_up_gl(CellarSession *self, const char *cause, bool can_retry) {
    if (self->gl_trouble == NULL) {
        self->can_retry_gl = can_retry;
        self->stage->without_gl = true;
        self->gl_trouble = g_utf8_make_valid(cause, -1);
        g_signal_emit(self, signals[SIGNAL_NEWS], 0);
    }
}

const char *cellar_session_get_gl_trouble(CellarSession *self) {
    return self->gl_trouble;
}

bool cellar_session_can_retry_gl(CellarSession *self) {
    return self->can_retry_gl;
}

void cellar_session_retry_gl(CellarSession *self) {
    if (!self->can_retry_gl) {
        return;
    }
    /* What has streamed meanwhile was never uploaded. */
    cellar_world_reset(self->stage->world);
    self->stage->without_gl = false;
    self->can_retry_gl = false;
    g_clear_pointer(&self->gl_trouble, g_free);
    g_signal_emit(self, signals[SIGNAL_NEWS], 0);
    cellar_session_wake(self);
}

void cellar_session_suggest_budgets(CellarSession *self, uint64_t triangles, uint64_t splats) {
    if (self->has_suggested_budgets) {
        return;
    }
    self->has_suggested_budgets = true;

    cellar_settings settings = cellar_session_get_settings(self);
    if (self->options.settings.triangles == 0) {
        settings.triangles = triangles;
    }
    if (self->options.settings.splats == 0) {
        settings.splats = splats;
    }
    cellar_session_configure(self, &settings, NULL);
}

/* Until the first view is whole, frames pay for setting up the window and compiling shaders. */
static bool is_cost_of_starting(const CellarSession *self, const cellar_alert *alert) {
    return !self->has_settled &&
           (alert->kind == CELLAR_ALERT_HITCH || alert->kind == CELLAR_ALERT_SLOW_JOB);
}

static void collect_alerts(CellarSession *self) {
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (cellar_world_next_alert(self->stage->world, &alert)) {
        if (!is_cost_of_starting(self, &alert)) {
            g_signal_emit(self, signals[SIGNAL_ALERT], 0, &alert);
        }
    }

    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(self->stage->world, &stats);
    self->has_settled |= stats.settled;
}

bool cellar_session_has_undrawn_generation(CellarSession *self) {
    return describe_world(self).generation != self->drawn_generation;
}

/* A save that has arrived, or that changed nothing, must not be credited with a later generation.
 */
static void forget_answered_save(CellarSession *self) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(self->stage->world, &stats);
    if (!stats.reloading && !cellar_session_has_undrawn_generation(self)) {
        self->save_us = 0;
    }
}

const cellar_colliders *cellar_session_get_colliders(CellarSession *self) {
    return self->stage->colliders;
}

static void measure_velocity(CellarSession *self, const cellar_shot *shot, uint32_t pose_flags,
                             double elapsed_s) {
    const bool travelled = (pose_flags & CELLAR_POSE_TELEPORT) == 0 && elapsed_s > 0;
    for (int axis = 0; axis < 3; axis++) {
        const double step_m = shot->camera.position[axis] - self->stage->pose.position[axis];
        self->velocity[axis] = travelled ? step_m / elapsed_s : 0;
    }
}

void cellar_session_advance(CellarSession *self, const cellar_shot *shot, uint32_t pose_flags,
                            double elapsed_s, double budget_ms) {
    if (self->wants_reset) {
        self->wants_reset = false;
        cellar_world_reset(self->stage->world);
    }

    self->now_s += elapsed_s;
    measure_velocity(self, shot, pose_flags, elapsed_s);
    cellar_stage_aim(self->stage, shot, pose_flags);
    const cellar_result result = cellar_world_update(self->stage->world, self->now_s, budget_ms);
    if (result != CELLAR_OK) {
        g_autofree char *message =
            g_strdup_printf("%s: streaming stopped: %s", self->path, cellar_result_text(result));
        fail(self, message);
        return;
    }
    forget_answered_save(self);
    collect_alerts(self);
    g_signal_emit(self, signals[SIGNAL_ADVANCED], 0);
}

void cellar_session_mark_drawn(CellarSession *self) {
    if (!cellar_session_has_undrawn_generation(self)) {
        return;
    }

    const cellar_world_info info = describe_world(self);
    cellar_arrival arrival = {.cause = CELLAR_ARRIVAL_OTHER_COOK};
    if (self->save_us != 0) {
        const bool completes = self->drew_provisional && !info.provisional;
        arrival.cause = completes ? CELLAR_ARRIVAL_FAR_LEVELS : CELLAR_ARRIVAL_SAVE;
        arrival.delay_s = (double)(g_get_monotonic_time() - self->save_us) / G_USEC_PER_SEC;
    }
    self->drawn_generation = info.generation;
    self->drew_provisional = info.provisional;
    g_signal_emit(self, signals[SIGNAL_ARRIVED], 0, &arrival);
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
    g_clear_handle_id(&self->poll_id, g_source_remove);
    g_clear_pointer(&self->stage, cellar_stage_close);
    g_object_unref(self->errors);
    g_object_unref(self->warnings);
    cellar_stream_options_clear(&self->options);
    g_clear_pointer(&self->location, cellar_location_free);
    g_free(self->cook_stage);
    g_free(self->gl_trouble);
    g_free(self->path);
    G_OBJECT_CLASS(cellar_session_parent_class)->finalize(object);
}

static void cellar_session_class_init(CellarSessionClass *class) {
    const GType type = CELLAR_TYPE_SESSION;
    G_OBJECT_CLASS(class)->finalize = cellar_session_finalize;
    signals[SIGNAL_STATE_CHANGED] =
        g_signal_new("state-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[SIGNAL_NEWS] =
        g_signal_new("news", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[SIGNAL_CONFIGURED] =
        g_signal_new("configured", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[SIGNAL_WOKEN] =
        g_signal_new("woken", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[SIGNAL_ALERT] = g_signal_new("alert", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                         G_TYPE_NONE, 1, G_TYPE_POINTER);
    signals[SIGNAL_ARRIVED] = g_signal_new("arrived", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                           G_TYPE_NONE, 1, G_TYPE_POINTER);
    signals[SIGNAL_ADVANCED] =
        g_signal_new("advanced", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void cellar_session_init(CellarSession *self) {
    self->update_budget_ms = DEFAULT_UPDATE_BUDGET_MS;
    self->cancellable = g_cancellable_new();
    self->errors = gtk_string_list_new(NULL);
    self->warnings = gtk_string_list_new(NULL);
}
