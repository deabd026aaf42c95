#include "tests/runtime/simulation/script.h"

#include <math.h>
#include <string.h>

enum { MIN_FRAMES = 20, MAX_FRAMES = 200, DUE_SAMPLE_FRAMES = 8, MAX_SPEED_M_PER_S = 400 };

typedef struct script {
    session *game;
    dice chance;
    dice cook_chance;
    dice prop_chance;
    dice harmonics_chance;
    uint64_t world_bytes;
    uint64_t tables_bytes; /* Roughly, of one generation. */
    bool lockstep;
} script;

session script_calm_session(const archive *world, uint32_t seed) {
    session calm = {.machine = {.world = world, .window = 8}, .budget_ms = 1};
    calm.engine.habits.filter_stride = seed % 5;
    calm.engine.habits.finish_share = 1;
    calm.engine.habits.collides = seed % 4 != 0;
    calm.engine.habits.lacks_splats = world->has_splats && seed % 17 == 10;
    calm.is_mounted = seed % 3 == 1;
    return calm;
}

session script_rough_session(const archive *world, uint32_t seed) {
    dice chance;
    dice_seed(&chance, seed, DICE_FAULTS);
    session rough = script_calm_session(world, seed);
    rough.budget_ms = dice_chance(&chance, 0.1) ? 0 : dice_scale(&chance, 0.1, 4);
    rough.machine.polled = dice_chance(&chance, 0.7);
    rough.machine.window = (uint32_t)dice_scale(&chance, 1, 64);

    machine_faults *faults = &rough.machine.faults;
    faults->failed_allocation_share = dice_maybe(&chance, 0.1);
    faults->failed_read_share = dice_maybe(&chance, 0.4);
    faults->corrupt_read_share = dice_maybe(&chance, 0.2);
    faults->stalled_read_share = dice_maybe(&chance, 0.03);
    faults->max_read_s = dice_scale(&chance, 0.001, 1);

    engine_habits *habits = &rough.engine.habits;
    habits->keep_bytes = dice_chance(&chance, 0.5);
    habits->whole_chains = habits->keep_bytes && dice_chance(&chance, 0.5);
    habits->call_s = dice_scale(&chance, 1e-6, 2e-4);
    habits->later_share = dice_maybe(&chance, 1);
    habits->refused_share = dice_maybe(&chance, 0.2);
    habits->finish_share = dice_real(&chance, 0.1, 1);
    return rough;
}

situation script_plain_situation(void) {
    return (situation){
        .settings =
            CELLAR_SETTINGS(.memory_bytes = CELLAR_DEFAULT_MEMORY_BYTES,
                            .triangles = CELLAR_DEFAULT_TRIANGLES, .splats = CELLAR_DEFAULT_SPLATS,
                            .pixel_error = CELLAR_DEFAULT_PIXEL_ERROR),
        .players[0] = {true,
                       CELLAR_VIEWER_DESC(.range_m = CELLAR_DEFAULT_RANGE_M,
                                          .fov_degrees = CELLAR_DEFAULT_FOV_DEGREES,
                                          .picture_height_px = CELLAR_DEFAULT_PICTURE_HEIGHT_PX),
                       CELLAR_EMPTY(cellar_pose)},
    };
}

static void change_memory(script *self) {
    const double spare_bytes = dice_scale(&self->chance, 0.01, 2) * (double)self->world_bytes;
    /* Two generations' tables outweigh a world this small. */
    const uint64_t shares = self->game->recook_share > 0 ? dice_int(&self->cook_chance, 1, 3) : 1;
    const uint64_t tables_bytes = (shares - 1) * self->tables_bytes;
    self->game->wanted.settings.memory_bytes =
        self->game->min_memory_bytes + tables_bytes +
        (dice_chance(&self->chance, 0.1) ? 0 : (uint64_t)spare_bytes);
}

static void change_detail(script *self) {
    dice *chance = &self->chance;
    cellar_settings *settings = &self->game->wanted.settings;
    settings->detail = dice_int(chance, CELLAR_DETAIL_PIXEL_ERROR, CELLAR_DETAIL_RINGS);
    settings->triangles = (uint64_t)dice_scale(chance, 100, 1e6);
    settings->splats = (uint64_t)dice_scale(chance, 500, 1e6);
    settings->pixel_error = dice_scale(chance, 0.5, 64);
    settings->lod_distance_m = dice_scale(chance, 5, 300);
    settings->level = dice_int(chance, 0, REALM_MAX_LEVEL / 2);
    settings->square_rings = dice_chance(chance, 0.5);
    settings->fill_budgets = dice_chance(chance, 0.2);
    settings->behind_penalty = dice_chance(chance, 0.2) ? dice_real(chance, 1, 8) : 0;
}

static void change_pace(script *self) {
    dice *chance = &self->chance;
    cellar_settings *settings = &self->game->wanted.settings;
    settings->fade_s = dice_maybe(chance, 1);
    settings->frozen = dice_chance(chance, 0.15);
    settings->lockstep = self->lockstep;
    settings->bytes_in_flight = dice_chance(chance, 0.2) ? (uint64_t)dice_scale(chance, 1, 1e5) : 0;
    settings->bytes_per_second =
        dice_chance(chance, 0.2) ? (uint64_t)dice_scale(chance, 1e4, 1e6) : 0;
}

static void change_placement(script *self) {
    double *placement = self->game->wanted.settings.world_transform;
    const double scale = dice_scale(&self->chance, 0.1, 10);
    const double angle_rad = dice_real(&self->chance, 0, 2 * G_PI);
    const double shift_m = dice_real(&self->chance, -1e5, 1e5);
    const double c = scale * cos(angle_rad);
    const double s = scale * sin(angle_rad);
    const double matrix[12] = {c, 0, s, shift_m, 0, scale, 0, shift_m / 3, -s, 0, c, -shift_m};
    memcpy(placement, matrix, sizeof(matrix));
}

static void switch_layer(script *self) {
    const cellar_manifest *manifest = &self->game->machine.world->manifest;
    situation *wanted = &self->game->wanted;
    const uint32_t layer = dice_int(&self->chance, 0, manifest->layer_count - 1);
    wanted->hidden[layer] = dice_chance(&self->chance, 0.15);
    wanted->triggered[layer] = manifest->layers[layer].strategy == CELLAR_LAYER_RECORD_TRIGGER &&
                               !wanted->triggered[layer];
}

/* The first player has most of the turns. */
static player *choose_player(script *self) {
    const uint32_t index = dice_int(&self->chance, 0, SESSION_MAX_PLAYERS - 1);
    return &self->game->wanted.players[dice_chance(&self->chance, 0.4) ? 0 : index];
}

static void put_anywhere(dice *chance, cellar_pose *pose) {
    pose->position[0] = dice_real(chance, -1.2, 1.2) * REALM_HALF_M;
    pose->position[1] = dice_real(chance, 1, 1.5 * REALM_HEIGHT_M);
    pose->position[2] = dice_real(chance, -1.2, 1.2) * REALM_HALF_M;
}

static void teleport(script *self) {
    cellar_pose *pose = &choose_player(self)->pose;
    put_anywhere(&self->chance, pose);
    pose->flags |= dice_chance(&self->chance, 0.5) ? CELLAR_POSE_TELEPORT : 0;
}

static void steer(script *self) {
    dice *chance = &self->chance;
    cellar_pose *pose = &choose_player(self)->pose;
    const double speed_m_per_s = dice_maybe(chance, MAX_SPEED_M_PER_S);
    for (int axis = 0; axis < 3; axis += 2) {
        pose->velocity[axis] = dice_real(chance, -1, 1) * speed_m_per_s;
        pose->direction[axis] = dice_real(chance, -1, 1);
    }
    pose->flags = dice_chance(chance, 0.5) ? CELLAR_POSE_VELOCITY : 0;
}

static void change_player(script *self) {
    dice *chance = &self->chance;
    player *one = choose_player(self);
    if (!one->present) {
        one->pose = CELLAR_EMPTY(cellar_pose);
        put_anywhere(chance, &one->pose);
    }
    one->present = dice_chance(chance, 0.75);
    one->desc = CELLAR_EMPTY(cellar_viewer_desc);
    one->desc.blind = dice_chance(chance, 0.2);
    one->desc.preloads = dice_chance(chance, 0.1);
    one->desc.range_m = dice_scale(chance, 10, REALM_HALF_M);
    one->desc.fov_degrees = dice_real(chance, 20, 120);
    one->desc.picture_height_px = dice_int(chance, 100, 2000);
}

static void lose_device(script *self) {
    session_reset(self->game);
}

static const struct {
    void (*happen)(script *self);
    double share; /* Of the frames, in the busiest game. */
} EVENTS[] = {
    {change_memory, 0.1},     {change_detail, 0.1}, {change_pace, 0.1},
    {change_placement, 0.01}, {switch_layer, 0.2},  {teleport, 0.3},
    {change_player, 0.15},    {steer, 0.3},         {lose_device, 0.01},
};

/* The engine expects a cell's entities in their order, so those of such cells are only moved. */
static void handle_props(script *self, double share) {
    const cellar_manifest *manifest = &self->game->machine.world->manifest;
    situation *wanted = &self->game->wanted;
    dice *chance = &self->prop_chance;
    if (manifest->node_count > 0 && dice_chance(chance, share / 4)) {
        wanted->holds_prop = !wanted->holds_prop;
    }
    if (manifest->dynamic_count > 0 && dice_chance(chance, share)) {
        const uint32_t index = dice_int(chance, 0, manifest->dynamic_count - 1);
        const bool is_entity = manifest->cells[manifest->dynamics[index].cell].entities > 0;
        cellar_pose pose;
        put_anywhere(chance, &pose);
        wanted->props[index].flags =
            is_entity ? CELLAR_OVERRIDE_MOVED
                      : dice_int(chance, 0, CELLAR_OVERRIDE_HIDDEN | CELLAR_OVERRIDE_MOVED);
        memcpy(wanted->props[index].position, pose.position, sizeof(pose.position));
    }
}

/* At times with the least memory that the new degree allows. */
static void maybe_change_harmonics(script *self, double share) {
    dice *chance = &self->harmonics_chance;
    if (!self->game->machine.world->has_splats || !dice_chance(chance, share)) {
        return;
    }
    cellar_settings *settings = &self->game->wanted.settings;
    settings->harmonics = dice_int(chance, CELLAR_HARMONICS_ALL, CELLAR_HARMONICS_DEGREE_3);
    if (dice_chance(chance, 0.2) && settings->harmonics != self->game->told.settings.harmonics) {
        settings->memory_bytes = 1;
    }
}

/* A game that is not told finds out when it misses a pak. */
static void maybe_recook(script *self, uint32_t seed) {
    if (dice_chance(&self->cook_chance, self->game->recook_share)) {
        session_recook(self->game, seed);
        if (dice_chance(&self->cook_chance, 0.7)) {
            g_assert_cmpint(cellar_world_refresh(self->game->world), ==, CELLAR_OK);
        }
    }
}

static void move_players(situation *wanted, double elapsed_s) {
    for (int i = 0; i < SESSION_MAX_PLAYERS; i++) {
        cellar_pose *pose = &wanted->players[i].pose;
        for (int axis = 0; axis < 3; axis++) {
            pose->position[axis] += pose->velocity[axis] * elapsed_s;
            if (fabs(pose->position[axis]) > REALM_HALF_M) {
                pose->velocity[axis] = -copysign(pose->velocity[axis], pose->position[axis]);
            }
        }
    }
}

static bool digest_due(void *user, const cellar_cell_info *cell) {
    uint64_t *digest = user;
    *digest = dice_digest(*digest, cell->due);
    return true;
}

static void begin(script *self) {
    const cellar_manifest *manifest = &self->game->machine.world->manifest;
    for (uint32_t i = 0; i < manifest->blob_count; i++) {
        self->world_bytes += manifest->blobs[i].decoded_bytes;
    }
    self->tables_bytes = 3 * cellar_manifest_size(manifest);
    self->game->wanted = script_plain_situation();
    put_anywhere(&self->chance, &self->game->wanted.players[0].pose);
    change_memory(self);
    change_detail(self);
    change_pace(self);
    switch_layer(self);
    steer(self);
}

void script_play(session *game, uint32_t seed, bool lockstep, uint64_t *due_digest) {
    script self = {.game = game, .lockstep = lockstep};
    dice_seed(&self.chance, seed, DICE_SCRIPT);
    dice_seed(&self.cook_chance, seed, DICE_COOK);
    dice_seed(&self.prop_chance, seed, DICE_PROPS);
    const double prop_share = dice_maybe(&self.prop_chance, 0.5);
    dice_seed(&self.harmonics_chance, seed, DICE_HARMONICS);
    const double harmonics_share = dice_scale(&self.harmonics_chance, 0.01, 0.4);
    begin(&self);

    const uint32_t frame_count = dice_int(&self.chance, MIN_FRAMES, MAX_FRAMES);
    const double frame_s = dice_scale(&self.chance, 1.0 / 120, 0.25);
    const double busyness = dice_scale(&self.chance, 0.05, 1);
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        for (size_t i = 0; i < G_N_ELEMENTS(EVENTS); i++) {
            if (dice_chance(&self.chance, EVENTS[i].share * busyness)) {
                EVENTS[i].happen(&self);
            }
        }
        maybe_recook(&self, seed);
        handle_props(&self, prop_share);
        maybe_change_harmonics(&self, harmonics_share);
        const bool is_paused = dice_chance(&self.chance, 0.02);
        const double elapsed_s = is_paused ? 0 : frame_s * dice_real(&self.chance, 0.5, 1.5);
        move_players(&game->wanted, elapsed_s);
        session_frame(game, elapsed_s);
        if (due_digest != NULL && frame % DUE_SAMPLE_FRAMES == 0) {
            cellar_world_visit(game->world, digest_due, due_digest);
        }
    }
}
