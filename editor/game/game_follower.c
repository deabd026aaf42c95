#include "editor/game/game_follower.h"

#include "preview/vector.h"

/* Snapshots come ten times a second. The camera glides between them, this far behind. */
static const double LAG_S = 0.15;
/* Nearer than these it has arrived, and frames stop. */
static const double ARRIVED_M = 0.01;
static const double ARRIVED_RADIANS = 0.001;

static const char FOLLOWER_KEY[] = "cellar-game-follower";

typedef struct follower {
    bool is_steering;
    bool is_world_new; /* Its first step frames it, which is not the user's doing. */
    bool is_far;       /* The camera has been elsewhere, and jumps back. */
} follower;

static follower *follower_of(CellarViewport *viewport) {
    return g_object_get_data(G_OBJECT(viewport), FOLLOWER_KEY);
}

static CellarGame *game_of(CellarViewport *viewport) {
    return cellar_workspace_get_game(cellar_viewport_get_workspace(viewport));
}

static CellarViewpoint *viewpoint_of(CellarViewport *viewport) {
    return cellar_workspace_get_viewpoint(cellar_viewport_get_workspace(viewport));
}

/* False unless there is a viewer to follow. */
static bool find_goal(CellarViewport *viewport, cellar_camera *out) {
    CellarGame *game = game_of(viewport);
    cellar_pose pose;
    if (game == NULL || !cellar_game_is_followed(game) || !cellar_game_get_pose(game, 0, &pose)) {
        return false;
    }
    *out = cellar_viewpoint_get_camera(viewpoint_of(viewport));
    cellar_camera_take_pose(out, pose.position, pose.direction);
    return true;
}

/* False if it is there already. */
static bool glide(cellar_camera *camera, const cellar_camera *goal, double elapsed_s) {
    const double turn = remainder(goal->yaw_radians - camera->yaw_radians, 2 * G_PI);
    const double tilt = goal->pitch_radians - camera->pitch_radians;
    if (cellar_dvec_distance(camera->position, goal->position) < ARRIVED_M &&
        hypot(turn, tilt) < ARRIVED_RADIANS) {
        return false;
    }

    const double share = 1 - exp(-elapsed_s / LAG_S);
    for (int axis = 0; axis < 3; axis++) {
        camera->position[axis] += (goal->position[axis] - camera->position[axis]) * share;
    }
    camera->yaw_radians += turn * share;
    camera->pitch_radians += tilt * share;
    return true;
}

static void on_step(CellarViewport *viewport, double elapsed_s) {
    follower *self = follower_of(viewport);
    self->is_far |= self->is_world_new;
    self->is_world_new = false;
    cellar_camera goal;
    if (!find_goal(viewport, &goal)) {
        self->is_far = true;
        return;
    }

    CellarViewpoint *viewpoint = viewpoint_of(viewport);
    cellar_camera camera = cellar_viewpoint_get_camera(viewpoint);
    const double range_m = cellar_game_get_budget(game_of(viewport), CELLAR_BUDGET_RANGE);
    self->is_steering = true;
    if (self->is_far || cellar_dvec_distance(camera.position, goal.position) > range_m) {
        cellar_viewpoint_stop_walking(viewpoint);
        cellar_viewpoint_jump(viewpoint, &goal);
    } else if (glide(&camera, &goal, elapsed_s)) {
        cellar_viewpoint_move(viewpoint, &camera);
    }
    self->is_steering = false;
    self->is_far = false;
}

static void on_reported(CellarViewport *viewport) {
    cellar_camera goal;
    cellar_camera camera = cellar_viewpoint_get_camera(viewpoint_of(viewport));
    if (find_goal(viewport, &goal) && glide(&camera, &goal, 0)) {
        cellar_viewport_wake(viewport);
    }
}

static void on_moved(CellarViewport *viewport) {
    const follower *self = follower_of(viewport);
    CellarWorkspace *workspace = cellar_viewport_get_workspace(viewport);
    if (!self->is_steering && !self->is_world_new &&
        cellar_workspace_get_snapshot(workspace) != NULL) {
        cellar_game_set_followed(game_of(viewport), false);
    }
}

static void on_state_changed(CellarViewport *viewport) {
    follower_of(viewport)->is_world_new =
        cellar_workspace_get_world(cellar_viewport_get_workspace(viewport)) != NULL;
}

static void on_game_changed(CellarViewport *viewport) {
    CellarGame *game = game_of(viewport);
    GActionMap *actions = cellar_workspace_get_actions(cellar_viewport_get_workspace(viewport));
    GSimpleAction *action = G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "follow-viewer"));
    g_simple_action_set_enabled(action, game != NULL);
    g_simple_action_set_state(action,
                              g_variant_new_boolean(game != NULL && cellar_game_is_followed(game)));
    on_reported(viewport);
}

/* A timeline that was held at a past frame goes on too. */
static void on_follow(GSimpleAction *action G_GNUC_UNUSED, GVariant *state, gpointer viewport) {
    const bool follows = g_variant_get_boolean(state);
    if (follows) {
        CellarWorkspace *workspace = cellar_viewport_get_workspace(viewport);
        cellar_playback_set_live(cellar_workspace_get_playback(workspace), true);
    }
    cellar_game_set_followed(game_of(viewport), follows);
}

void cellar_game_follower_install(CellarViewport *viewport) {
    static const GActionEntry ACTIONS[] = {
        {.name = "follow-viewer", .state = "false", .change_state = on_follow},
    };
    CellarWorkspace *workspace = cellar_viewport_get_workspace(viewport);
    g_object_set_data_full(G_OBJECT(viewport), FOLLOWER_KEY, g_new0(follower, 1), g_free);
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), viewport);

    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect(viewport, "step", G_CALLBACK(on_step), NULL);
    g_signal_connect_object(viewpoint_of(viewport), "moved", G_CALLBACK(on_moved), viewport,
                            swapped);
    g_signal_connect_object(workspace, "reported", G_CALLBACK(on_reported), viewport, swapped);
    g_signal_connect_object(workspace, "state-changed", G_CALLBACK(on_state_changed), viewport,
                            swapped);
    g_signal_connect_object(workspace, "game-changed", G_CALLBACK(on_game_changed), viewport,
                            swapped);
    on_game_changed(viewport);
}
