#include "editor/timeline/playback.h"

#include "editor/session/workspace.h"
#include "editor/timeline/live_history.h"
#include "editor/widgets/quantity.h"
#include "runtime/sim/flight.h"
#include "runtime/sim/tracker.h"

#include <math.h>

/* A recording ends by itself while its trace still fits in a take. */
static const double MAX_RECORDING_S = 3600;

static const char RECORDING_KEY[] = "cellar-recording-number";

struct _CellarPlayback {
    GObject parent_instance;
    CellarWorkspace *workspace;
    cellar_live_history live;
    cellar_take *take;
    cellar_take *replay;
    cellar_route *unflown;  /* A recording, from its end until it is the take. */
    bool is_unsaved;        /* No file holds the last recording that ended. */
    guint recording_number; /* Of that recording: a save may end after the next. */
    bool is_live;
    double playhead_s;

    cellar_transport transport;
    cellar_tracker *tracker; /* While recording. */
    double recorded_s;
    GCancellable *work; /* While working. */
    bool moves_second_viewer;
};

G_DEFINE_FINAL_TYPE(CellarPlayback, cellar_playback, G_TYPE_OBJECT)

enum { SIGNAL_CHANGED, SIGNAL_SHOWN, SIGNAL_SOUGHT, SIGNAL_INCIDENT, SIGNAL_VISITED, SIGNAL_COUNT };
static guint signals[SIGNAL_COUNT];

static CellarSession *session_of(CellarPlayback *self) {
    return cellar_workspace_get_session(self->workspace);
}

static CellarProblems *problems_of(CellarPlayback *self) {
    return cellar_workspace_get_problems(self->workspace);
}

cellar_transport cellar_playback_get_transport(CellarPlayback *self) {
    return self->transport;
}

const cellar_take *cellar_playback_get_take(CellarPlayback *self) {
    return self->take;
}

const cellar_take *cellar_playback_get_replay(CellarPlayback *self) {
    return self->replay;
}

const cellar_route *cellar_playback_get_route(CellarPlayback *self) {
    return self->take != NULL ? cellar_take_get_route(self->take) : NULL;
}

static bool shows_game(CellarPlayback *self) {
    return cellar_workspace_get_snapshot(self->workspace) != NULL;
}

const cellar_history *cellar_playback_get_live_history(CellarPlayback *self) {
    if (!shows_game(self)) {
        return self->live.history;
    }
    CellarGame *game = cellar_workspace_get_game(self->workspace);
    return cellar_port_client_history(cellar_game_get_client(game));
}

const cellar_history *cellar_playback_get_history(CellarPlayback *self) {
    return self->is_live ? cellar_playback_get_live_history(self) : self->take->review.history;
}

const cellar_history *cellar_playback_get_replay_history(CellarPlayback *self) {
    return self->is_live || self->replay == NULL ? NULL : self->replay->review.history;
}

bool cellar_playback_is_live(CellarPlayback *self) {
    return self->is_live;
}

bool cellar_playback_has_unsaved(CellarPlayback *self) {
    return self->is_unsaved || self->transport == CELLAR_TRANSPORT_RECORDING;
}

bool cellar_playback_can_save(CellarPlayback *self, cellar_flight_file kind) {
    return self->take != NULL || (self->unflown != NULL && kind == CELLAR_FLIGHT_ROUTE);
}

double cellar_playback_get_playhead_s(CellarPlayback *self) {
    return self->playhead_s;
}

/* Drops what the transport was doing. */
static void set_transport(CellarPlayback *self, cellar_transport transport) {
    g_cancellable_cancel(self->work);
    g_clear_object(&self->work);
    g_clear_pointer(&self->tracker, cellar_tracker_free);
    self->transport = transport;
    g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
}

static void show(CellarPlayback *self, bool is_live) {
    self->is_live = is_live;
    self->playhead_s = NAN;
    g_signal_emit(self, signals[SIGNAL_SHOWN], 0);
    g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
}

void cellar_playback_set_live(CellarPlayback *self, bool is_live) {
    g_return_if_fail(is_live || self->take != NULL);
    if (is_live || self->is_live) {
        show(self, is_live);
    }
}

/* Takes `take`, which may be NULL. The old ones last until all that showed them has been told. */
static void set_take(CellarPlayback *self, cellar_take *take) {
    g_autoptr(cellar_take) old_take = self->take;
    g_autoptr(cellar_take) old_replay = g_steal_pointer(&self->replay);
    self->take = take;
    show(self, take == NULL);
    set_transport(self, CELLAR_TRANSPORT_STILL);
    cellar_problems_set_flight(problems_of(self), NULL,
                               take != NULL ? (GStrv)take->warnings->pdata : NULL);
    if (self->moves_second_viewer && cellar_workspace_get_world(self->workspace) != NULL) {
        cellar_session_place_second_viewer(session_of(self), NULL);
    }
    self->moves_second_viewer = false;
}

static void replace_take(CellarPlayback *self, cellar_take *take) {
    g_clear_pointer(&self->unflown, cellar_route_free);
    self->is_unsaved = false;
    set_take(self, take);
}

void cellar_playback_close(CellarPlayback *self) {
    replace_take(self, NULL);
}

static cellar_camera aim(CellarPlayback *self, const double position[3],
                         const double direction[3]) {
    CellarViewpoint *viewpoint = cellar_workspace_get_viewpoint(self->workspace);
    cellar_camera camera = cellar_viewpoint_get_camera(viewpoint);
    cellar_camera_take_pose(&camera, position, direction);
    return camera;
}

static void move_playhead(CellarPlayback *self, double time_s) {
    const cellar_route *route = self->is_live ? NULL : cellar_playback_get_route(self);
    if (route != NULL && cellar_route_viewer_count(route) > 1) {
        const cellar_pose pose = cellar_route_pose(route, 1, time_s, time_s);
        cellar_session_place_second_viewer(session_of(self), pose.position);
        self->moves_second_viewer = true;
    }
    self->playhead_s = time_s;
    g_signal_emit(self, signals[SIGNAL_SOUGHT], 0);
}

static void stop_playing(CellarPlayback *self) {
    if (self->transport == CELLAR_TRANSPORT_PLAYING) {
        set_transport(self, CELLAR_TRANSPORT_STILL);
    }
}

void cellar_playback_seek(CellarPlayback *self, double time_s) {
    const cellar_sample *sample = cellar_history_at(cellar_playback_get_history(self), time_s);
    if (sample == NULL) {
        return;
    }
    const cellar_camera camera = aim(self, sample->moment.position, sample->moment.direction);
    cellar_viewpoint_jump(cellar_workspace_get_viewpoint(self->workspace), &camera);
    move_playhead(self, sample->moment.time_s);
}

/* From inside a cell, the view of that frame shows it as well as any. */
static void turn_to_cell(cellar_camera *camera, const cellar_incident *incident) {
    double center[3];
    bool is_inside = true;
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = (incident->bounds_min[axis] + incident->bounds_max[axis]) / 2;
        is_inside &= camera->position[axis] >= incident->bounds_min[axis] &&
                     camera->position[axis] <= incident->bounds_max[axis];
    }
    if (!is_inside) {
        cellar_camera_look_at(camera, center);
    }
}

void cellar_playback_visit(CellarPlayback *self, const cellar_incident *incident) {
    stop_playing(self);
    cellar_camera camera = aim(self, incident->moment.position, incident->moment.direction);
    CellarSelection *selection = cellar_workspace_get_selection(self->workspace);
    if (incident->cell_name_id != 0) {
        cellar_selected cell = {.cell_name_id = incident->cell_name_id};
        memcpy(cell.bounds_min, incident->bounds_min, sizeof(cell.bounds_min));
        memcpy(cell.bounds_max, incident->bounds_max, sizeof(cell.bounds_max));
        cellar_selection_set(selection, &cell);
        turn_to_cell(&camera, incident);
    } else {
        cellar_selection_set(selection, NULL);
    }
    cellar_viewpoint_jump(cellar_workspace_get_viewpoint(self->workspace), &camera);
    move_playhead(self, incident->moment.time_s);
    g_signal_emit(self, signals[SIGNAL_VISITED], 0, incident);
}

void cellar_playback_play(CellarPlayback *self) {
    const cellar_route *route = cellar_playback_get_route(self);
    g_return_if_fail(route != NULL);
    cellar_playback_set_live(self, false);
    const bool is_under_way =
        self->playhead_s >= 0 && self->playhead_s < cellar_route_duration_s(route);
    cellar_playback_seek(self, is_under_way ? self->playhead_s : 0);
    set_transport(self, CELLAR_TRANSPORT_PLAYING);
}

void cellar_playback_step(CellarPlayback *self, double elapsed_s) {
    if (self->is_live) {
        stop_playing(self);
    }
    if (self->transport != CELLAR_TRANSPORT_PLAYING) {
        return;
    }

    const cellar_route *route = cellar_playback_get_route(self);
    const double duration_s = cellar_route_duration_s(route);
    const double time_s = fmin(self->playhead_s + elapsed_s, duration_s);
    const cellar_pose pose = cellar_route_pose(route, 0, self->playhead_s, time_s);
    const cellar_camera camera = aim(self, pose.position, pose.direction);

    CellarViewpoint *viewpoint = cellar_workspace_get_viewpoint(self->workspace);
    if ((pose.flags & CELLAR_POSE_TELEPORT) != 0) {
        cellar_viewpoint_jump(viewpoint, &camera);
    } else {
        cellar_viewpoint_move(viewpoint, &camera);
    }
    move_playhead(self, time_s);
    if (time_s >= duration_s) {
        stop_playing(self);
    }
}

static void track_viewers(CellarPlayback *self) {
    cellar_pose poses[CELLAR_SESSION_MAX_VIEWERS];
    const uint32_t count = cellar_session_get_viewers(session_of(self), poses, G_N_ELEMENTS(poses));
    for (uint32_t i = 0; i < count; i++) {
        cellar_tracker_add(self->tracker, i, self->recorded_s, &poses[i]);
    }
    /* The session's clock runs only while it is awake, and a pause is part of a flight. */
    cellar_session_wake(session_of(self));
}

void cellar_playback_record(CellarPlayback *self) {
    cellar_playback_set_live(self, true);
    set_transport(self, CELLAR_TRANSPORT_RECORDING);
    self->tracker = cellar_tracker_new();
    self->recorded_s = 0;
    track_viewers(self);
}

/* The runtime's own words name the cooked folder, which the user has never seen. */
static char *explain_small_budget(CellarPlayback *self) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(cellar_workspace_get_world(self->workspace), &info);
    g_autofree char *least = cellar_format_size(info.min_memory_bytes);
    return g_strdup_printf("The flight cannot start under so small a memory budget; raise it. The "
                           "world on screen needs about %s.",
                           least);
}

static void report_failure(CellarPlayback *self, const GError *error) {
    g_autofree char *text = g_error_matches(error, CELLAR_FLIGHT_ERROR, CELLAR_ERROR_BUDGET)
                                ? explain_small_budget(self)
                                : g_strdup(error->message);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    cellar_problems_set_flight(problems_of(self), lines,
                               self->take != NULL ? (GStrv)self->take->warnings->pdata : NULL);
}

/* NULL if it failed, or was cancelled, in which case the playback may be gone. */
static cellar_take *finish_work(gpointer self, GAsyncResult *result) {
    g_autoptr(GError) error = NULL;
    cellar_take *take = g_task_propagate_pointer(G_TASK(result), &error);
    if (take == NULL && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        set_transport(self, CELLAR_TRANSPORT_STILL);
        report_failure(self, error);
    }
    return take;
}

static GTask *begin_work(CellarPlayback *self, GAsyncReadyCallback done) {
    set_transport(self, CELLAR_TRANSPORT_WORKING);
    self->work = g_cancellable_new();
    return g_task_new(NULL, self->work, done, self);
}

static void on_taken(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer self) {
    cellar_take *take = finish_work(self, result);
    if (take != NULL) {
        replace_take(self, take);
    }
}

void cellar_playback_open(CellarPlayback *self, const char *path) {
    g_autoptr(GTask) task = begin_work(self, on_taken);
    cellar_flight_job_open(task, cellar_session_copy_venue(session_of(self)), path);
}

static void on_demonstrated(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer self) {
    cellar_take *take = finish_work(self, result);
    if (take != NULL) {
        replace_take(self, take);
        cellar_playback_play(self);
        g_autofree char *count = cellar_format_count(take->review.totals[CELLAR_TOTAL_LATE_FRAMES]);
        g_autofree char *text = g_strconcat("Late frames on this route: ", count, NULL);
        cellar_workspace_announce(CELLAR_PLAYBACK(self)->workspace, text);
    }
}

void cellar_playback_demonstrate(CellarPlayback *self, const cellar_route *route, const char *name,
                                 const cellar_venue *venue) {
    g_autoptr(GTask) task = begin_work(self, on_demonstrated);
    cellar_flight_job_fly(task, cellar_venue_copy(venue), route, name);
}

static void on_recorded(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer self) {
    cellar_take *take = finish_work(self, result);
    if (take != NULL) {
        g_clear_pointer(&CELLAR_PLAYBACK(self)->unflown, cellar_route_free);
        set_take(self, take);
    }
}

/* The old take goes now, so that there is no doubt which of the two a save is of. */
static void end_recording(CellarPlayback *self) {
    cellar_route_free(self->unflown);
    self->unflown = cellar_tracker_finish(g_steal_pointer(&self->tracker));
    self->is_unsaved = true;
    self->recording_number++;
    set_take(self, NULL);

    g_autoptr(GTask) task = begin_work(self, on_recorded);
    cellar_flight_job_fly(task, cellar_session_copy_venue(session_of(self)), self->unflown,
                          "Recording");
}

void cellar_playback_stop(CellarPlayback *self) {
    if (self->transport == CELLAR_TRANSPORT_RECORDING) {
        end_recording(self);
    } else {
        set_transport(self, CELLAR_TRANSPORT_STILL);
    }
}

static void on_replayed(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    cellar_take *replay = finish_work(data, result);
    if (replay == NULL) {
        return;
    }
    CellarPlayback *self = data;
    g_autoptr(cellar_take) old_replay = self->replay;
    self->replay = replay;
    show(self, false);
    set_transport(self, CELLAR_TRANSPORT_STILL);
    cellar_problems_set_flight(problems_of(self), NULL, (GStrv)self->take->warnings->pdata);
}

void cellar_playback_replay(CellarPlayback *self, const cellar_what_if *changes) {
    g_autoptr(GTask) task = begin_work(self, on_replayed);
    cellar_flight_job_replay(task, self->take, changes);
}

/* A save is never cancelled, so its task keeps the workspace, and with it the playback. */
static void on_saved(GObject *workspace, GAsyncResult *result, gpointer data) {
    CellarPlayback *self = data;
    g_autoptr(GError) error = NULL;
    if (!g_task_propagate_boolean(G_TASK(result), &error)) {
        g_prefix_error(&error, "The flight was not saved; choose another place: ");
        report_failure(self, error);
        return;
    }

    const guint number = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(result), RECORDING_KEY));
    if (self->is_unsaved && number == self->recording_number) {
        self->is_unsaved = false;
        g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
    }
    cellar_workspace_announce(CELLAR_WORKSPACE(workspace), "The flight was saved");
}

void cellar_playback_save(CellarPlayback *self, cellar_flight_file kind, const char *path) {
    g_return_if_fail(cellar_playback_can_save(self, kind));
    g_autoptr(GTask) task = g_task_new(self->workspace, NULL, on_saved, self);
    g_object_set_data(G_OBJECT(task), RECORDING_KEY, GUINT_TO_POINTER(self->recording_number));
    if (self->take != NULL) {
        cellar_flight_job_save(task, self->take, kind, path);
    } else {
        cellar_flight_job_save_route(task, self->unflown, path);
    }
}

static void on_advanced(CellarPlayback *self) {
    const double elapsed_s = cellar_live_history_add_frame(&self->live, session_of(self));
    if (self->transport == CELLAR_TRANSPORT_RECORDING) {
        self->recorded_s += elapsed_s;
        track_viewers(self);
        if (self->recorded_s >= MAX_RECORDING_S) {
            cellar_playback_stop(self);
            cellar_workspace_announce(self->workspace, "A recording ends after an hour");
        }
    }
}

static void on_alert(CellarPlayback *self, const cellar_alert *alert) {
    const cellar_incident *incident =
        cellar_live_history_add_alert(&self->live, session_of(self), alert);
    if (self->is_live && !shows_game(self)) {
        g_signal_emit(self, signals[SIGNAL_INCIDENT], 0, incident);
    }
}

static void on_game_incident(CellarPlayback *self, const cellar_incident *incident) {
    if (self->is_live) {
        g_signal_emit(self, signals[SIGNAL_INCIDENT], 0, incident);
    }
}

static void on_subject_changed(CellarPlayback *self) {
    if (self->is_live) {
        show(self, true);
    }
}

static void start_afresh(CellarPlayback *self) {
    g_autoptr(cellar_history) old_history = self->live.history;
    self->live = (cellar_live_history){.history = cellar_history_new(CELLAR_HISTORY_KEEPS_LATEST)};
    self->moves_second_viewer = false;
    cellar_playback_close(self);
}

CellarPlayback *cellar_playback_new(gpointer workspace) {
    CellarPlayback *self = g_object_new(CELLAR_TYPE_PLAYBACK, NULL);
    self->workspace = workspace;
    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(workspace, "state-changed", G_CALLBACK(start_afresh), self, swapped);
    g_signal_connect_object(workspace, "advanced", G_CALLBACK(on_advanced), self, swapped);
    g_signal_connect_object(workspace, "alert", G_CALLBACK(on_alert), self, swapped);
    g_signal_connect_object(workspace, "game-incident", G_CALLBACK(on_game_incident), self,
                            swapped);
    g_signal_connect_object(workspace, "subject-changed", G_CALLBACK(on_subject_changed), self,
                            swapped);
    return self;
}

static void cellar_playback_finalize(GObject *object) {
    CellarPlayback *self = CELLAR_PLAYBACK(object);
    g_cancellable_cancel(self->work);
    g_clear_object(&self->work);
    cellar_tracker_free(self->tracker);
    cellar_route_free(self->unflown);
    g_clear_pointer(&self->take, cellar_take_unref);
    g_clear_pointer(&self->replay, cellar_take_unref);
    cellar_history_free(self->live.history);
    G_OBJECT_CLASS(cellar_playback_parent_class)->finalize(object);
}

static guint add_signal(const char *name, guint pointer_count) {
    return g_signal_new(name, CELLAR_TYPE_PLAYBACK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, pointer_count, G_TYPE_POINTER);
}

static void cellar_playback_class_init(CellarPlaybackClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_playback_finalize;
    signals[SIGNAL_CHANGED] = add_signal("changed", 0);
    signals[SIGNAL_SHOWN] = add_signal("shown", 0);
    signals[SIGNAL_SOUGHT] = add_signal("sought", 0);
    signals[SIGNAL_INCIDENT] = add_signal("incident", 1);
    signals[SIGNAL_VISITED] = add_signal("visited", 1);
}

static void cellar_playback_init(CellarPlayback *self) {
    self->live.history = cellar_history_new(CELLAR_HISTORY_KEEPS_LATEST);
    self->is_live = true;
    self->playhead_s = NAN;
}
