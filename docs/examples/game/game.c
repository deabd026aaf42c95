#include "game.h"

#include <math.h>

#include "colliders.h"
#include "shapes.h"
#include "uploads.h"

static const char WALKER_ASSET[] = "walker";
static const uint64_t MEMORY_BYTES = 64 << 20;
static const double UPDATE_MS = 2;
static const double RANGE_M = 48;
static const double FOOTING_M = 16; /* What must be solid around the walker before it may move. */
static const double SPEED_M_S = 7;
static const double TURN_RAD_S = 2.4;
static const double TURN_RAD_PX = 0.005;
static const double REACH_M = 4;
static const double HEAD_M = 2.2;
static const double CAMERA_BEHIND_M = 7;
static const double CAMERA_SLOPE = 0.1;

bool game_open(game *self, const char *cooked_path, const char *save_path, int height_px) {
    *self = (game){.save_path = save_path};
    physics_open(&self->bodies);

    const cellar_host host = {
        .size = sizeof(host),
        .user = &self->bodies,
        .upload_mesh = upload_mesh,
        .release_mesh = release_mesh,
        .upload_texture = upload_texture,
        .release_texture = release_texture,
        .build_shape = build_shape,
        .free_shape = free_shape,
        .shape_allowance = &SHAPE_ALLOWANCE,
        .add_collider = add_collider,
        .move_collider = move_collider,
        .remove_collider = remove_collider,
    };
    cellar_error error = CELLAR_EMPTY(cellar_error);
    self->world = cellar_world_open(
        &CELLAR_WORLD_DESC(.path = cooked_path, .memory_bytes = MEMORY_BYTES, .host = &host),
        &error);
    if (self->world == NULL) {
        SDL_SetError("%s", error.message);
        return false;
    }

    self->viewer = cellar_viewer_add(
        self->world,
        &CELLAR_VIEWER_DESC(.range_m = RANGE_M, .picture_height_px = (uint32_t)height_px));
    if (cellar_asset_acquire(self->world, WALKER_ASSET) != CELLAR_OK) {
        SDL_SetError("%s has no asset \"%s\", or no room for it", cooked_path, WALKER_ASSET);
        return false;
    }
    return renderer_start(&self->painter);
}

void game_close(game *self) {
    /* First, as it gives back its colliders. */
    cellar_world_close(self->world);
    physics_close(&self->bodies);
}

void game_teleport(game *self, const stance *to) {
    self->walker = *to;
    self->has_started = true;
    self->teleported = true;
    physics_restart(&self->bodies, to->feet);
}

/* The marker is in an always-layer, so it becomes active wherever the viewer is. */
static void go_to_start(game *self) {
    cellar_entity start = CELLAR_EMPTY(cellar_entity);
    if (cellar_world_find_entity(self->world, cellar_name_id("start"), &start) == CELLAR_OK) {
        const double *place = start.transform;
        game_teleport(self, &(stance){.feet = {place[3], place[7], place[11]}});
    }
}

static bool has_fallen_off(const game *self) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(self->world, &info);
    return self->walker.feet[1] < info.bounds_min[1] - RANGE_M;
}

static void find_ahead(const stance *walker, double out[3]) {
    out[0] = -sin(walker->heading_rad);
    out[1] = 0;
    out[2] = -cos(walker->heading_rad);
}

static void find_head(const stance *walker, double out[3]) {
    dCopyVector3(out, walker->feet);
    out[1] += HEAD_M;
}

static void strike(game *self) {
    double head[3];
    double ahead[3];
    find_head(&self->walker, head);
    find_ahead(&self->walker, ahead);
    const uint64_t id = collider_entity(physics_cast(&self->bodies, head, ahead, REACH_M).geom);

    cellar_entity struck = CELLAR_EMPTY(cellar_entity);
    if (cellar_world_find_entity(self->world, id, &struck) == CELLAR_OK &&
        cellar_entity_property(&struck, "breakable") != NULL) {
        cellar_entity_hide(self->world, id, true);
    }
}

static void save_or_load(game *self, const controls *keys) {
    if (keys->pressed[SDL_SCANCODE_F5] &&
        !save_write(self->save_path, self->world, &self->walker)) {
        SDL_Log("%s", SDL_GetError());
    }

    if (keys->pressed[SDL_SCANCODE_F9]) {
        stance saved;
        if (save_read(self->save_path, self->world, &saved)) {
            game_teleport(self, &saved);
        } else {
            SDL_Log("%s", SDL_GetError());
        }
    }
}

/* A recook may raise the terrain over the walker's head. */
static void climb_out(game *self) {
    stance above = self->walker;
    const cellar_ground ground =
        cellar_world_ground(self->world, above.feet[0], above.feet[2], &above.feet[1]);
    if (ground == CELLAR_GROUND_EXACT && above.feet[1] > self->walker.feet[1] + WALKER_RADIUS_M) {
        game_teleport(self, &above);
    }
}

static void walk(game *self, const controls *keys) {
    const int turn = keys->held[SDL_SCANCODE_A] - keys->held[SDL_SCANCODE_D];
    const int pace = keys->held[SDL_SCANCODE_W] - keys->held[SDL_SCANCODE_S];
    self->walker.heading_rad += turn * TURN_RAD_S / TICKS_PER_S - keys->dragged_px * TURN_RAD_PX;

    double velocity[3];
    find_ahead(&self->walker, velocity);
    dScaleVector3(velocity, pace * SPEED_M_S);
    physics_step(&self->bodies, velocity, 1.0 / TICKS_PER_S);
    physics_feet(&self->bodies, self->walker.feet);
    colliders_report_moves(&self->bodies, self->world);
}

static void stream(game *self) {
    cellar_pose pose = CELLAR_POSE(.flags = self->teleported ? CELLAR_POSE_TELEPORT : 0);
    dCopyVector3(pose.position, self->walker.feet);
    find_ahead(&self->walker, pose.direction);
    cellar_viewer_move(self->world, self->viewer, &pose);
    self->teleported = false;

    cellar_world_update(self->world, (double)self->tick / TICKS_PER_S, UPDATE_MS);
    self->tick++;
}

void game_tick(game *self, const controls *keys) {
    /* Time stands still until there is ground to stand on, so nothing falls through it. */
    if (self->has_started && cellar_world_ready(self->world, self->walker.feet, FOOTING_M) == 1) {
        climb_out(self);
        walk(self, keys);
    }

    if (!self->has_started || has_fallen_off(self)) {
        go_to_start(self);
    }
    if (keys->pressed[SDL_SCANCODE_E]) {
        strike(self);
    }
    save_or_load(self, keys);
    stream(self);
}

/* Behind the walker's head, and in front of whatever is in the way. */
static void place_camera(const game *self, scene *shown) {
    double back[3];
    find_ahead(&self->walker, back);
    dNegateVector3(back);
    back[1] = CAMERA_SLOPE;
    find_head(&self->walker, shown->target);

    const ray_hit hit = physics_cast(&self->bodies, shown->target, back, CAMERA_BEHIND_M);
    dAddVectorScaledVector3(shown->eye, shown->target, back, fmax(0.8 * hit.distance_m, 0.01));
}

void game_draw(const game *self, int width_px, int height_px) {
    const double *feet = self->walker.feet;
    const double c = cos(self->walker.heading_rad);
    const double s = sin(self->walker.heading_rad);
    scene shown = {
        .width_px = width_px,
        .height_px = height_px,
        .draws = cellar_world_draws(self->world),
        .figure = CELLAR_EMPTY(cellar_held_asset),
        .figure_frame = {c, 0, s, feet[0], 0, 1, 0, feet[1], -s, 0, c, feet[2]},
    };
    cellar_asset_held(self->world, WALKER_ASSET, &shown.figure);
    place_camera(self, &shown);
    renderer_draw(&self->painter, &shown);
}
