#include "tests/runtime/simulation/session.h"

#include "tests/runtime/simulation/judge.h"

#include <stdlib.h>
#include <string.h>

/* Far more than any world here needs: to reach it is to hang. */
enum { MAX_WAITING_FRAMES = 20000, WORKER_COUNT = 3 };

static const double WAITING_FRAME_S = 0.25;

#define ASSERT_OK(call) g_assert_cmpint((call), ==, CELLAR_OK)

static cellar_world *open_world(session *self, cellar_error *error) {
    const cellar_host host = engine_host(&self->engine);
    const cellar_source source = machine_source(&self->machine);
    const cellar_allocator allocator = machine_allocator(&self->machine);
    const cellar_clock clock = machine_clock(&self->machine);
    const cellar_mount mount = CELLAR_MOUNT(.path = "patch", .source = &source);
    const cellar_world_desc desc =
        CELLAR_WORLD_DESC(.path = "realm", .host = &host, .source = &source,
                          .allocator = &allocator, .clock = &clock, .mounts = &mount,
                          .mount_count = self->is_mounted, .worker_count = WORKER_COUNT,
                          .no_workers = !self->machine.threaded);
    return cellar_world_open(&desc, error);
}

static bool note_cell(void *user, const cellar_cell_info *cell) {
    session *self = user;
    const unsigned long index = strtoul(cell->name, NULL, 10);
    self->cell_ids[index] = cell->id;
    g_hash_table_insert(self->cell_indices, &self->cell_ids[index], GUINT_TO_POINTER(index + 1));
    return true;
}

static void learn_generation(session *self) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    ASSERT_OK(cellar_world_describe(self->world, &info));
    if (info.generation == self->generation) {
        return;
    }
    const uint32_t edition = (uint32_t)strtoul(info.name, NULL, 10);
    g_assert_cmpuint(info.generation, ==, self->generation + 1);
    g_assert_true(self->generation == 0 || edition > self->edition);
    self->generation = info.generation;
    self->edition = edition;
    self->min_memory_bytes = info.min_memory_bytes;
    g_hash_table_remove_all(self->cell_indices);
    cellar_world_visit(self->world, note_cell, self);
}

void session_open(session *self, uint32_t seed) {
    machine_start(&self->machine, seed);
    self->engine.machine = &self->machine;
    engine_start(&self->engine, seed);

    cellar_error error = CELLAR_EMPTY(cellar_error);
    self->world = open_world(self, &error);
    if (self->world == NULL) {
        g_assert_cmpint(self->machine.heap_bytes, ==, 0);
        const bool was_healed = atomic_exchange(&self->machine.healed, true);
        self->world = open_world(self, &error);
        self->machine.healed = was_healed;
    }
    g_assert_cmpstr(error.message, ==, "");

    self->stats = CELLAR_EMPTY(cellar_stats);
    ASSERT_OK(cellar_world_stats(self->world, &self->stats));
    self->cell_indices = g_hash_table_new(g_int64_hash, g_int64_equal);
    self->editions = g_ptr_array_new_with_free_func((GDestroyNotify)archive_free);
    learn_generation(self);
    self->machine.peak_bytes = 0;
}

void session_close(session *self) {
    engine_begin_emptying(&self->engine);
    cellar_world_close(self->world);
    engine_end_emptying(&self->engine);
    engine_stop(&self->engine);
    machine_stop(&self->machine);
    g_hash_table_unref(self->cell_indices);
    g_ptr_array_unref(self->editions);
}

void session_recook(session *self, uint32_t seed) {
    archive *next = realm_make_edition(seed, self->editions->len + 1);
    g_ptr_array_add(self->editions, next);
    self->machine.published = next;
}

void session_reset(session *self) {
    engine_begin_emptying(&self->engine);
    ASSERT_OK(cellar_world_reset(self->world));
    engine_end_emptying(&self->engine);
    const cellar_draws *draws = cellar_world_draws(self->world);
    g_assert_cmpuint(draws->cell_count + draws->fading_count, ==, 0);
    memset(self->sightings, 0, sizeof(self->sightings));
    memset(self->layer_was_drawn, 0, sizeof(self->layer_was_drawn));
}

bool session_is_up_to_date(const session *self) {
    return self->edition == atomic_load(&self->machine.published)->edition;
}

uint32_t session_cell_index(const session *self, cellar_cell_id id) {
    const guint place = GPOINTER_TO_UINT(g_hash_table_lookup(self->cell_indices, &id));
    g_assert_cmpuint(place, >, 0);
    return place - 1;
}

double session_scale(const session *self) {
    /* Placements here keep the world upright. */
    const double scale = self->wanted.settings.world_transform[5];
    return scale != 0 ? scale : 1;
}

static void place_vector(const session *self, const double vector[3], double out[3]) {
    const double *matrix = self->wanted.settings.world_transform;
    for (int row = 0; row < 3; row++) {
        const double *m = &matrix[4 * row];
        const double placed = m[0] * vector[0] + m[1] * vector[1] + m[2] * vector[2];
        out[row] = matrix[5] != 0 ? placed : vector[row];
    }
}

void session_place(const session *self, const double point[3], double out[3]) {
    place_vector(self, point, out);
    for (int row = 0; row < 3; row++) {
        out[row] += self->wanted.settings.world_transform[4 * row + 3];
    }
}

static void tell_player(session *self, int index) {
    player *wanted = &self->wanted.players[index];
    cellar_viewer_id *viewer = &self->viewers[index];
    if (!wanted->present) {
        if (*viewer != 0) {
            ASSERT_OK(cellar_viewer_remove(self->world, *viewer));
        }
        *viewer = 0;
        return;
    }

    cellar_viewer_desc desc = wanted->desc;
    desc.range_m *= session_scale(self);
    if (*viewer == 0) {
        *viewer = cellar_viewer_add(self->world, &desc);
    } else {
        ASSERT_OK(cellar_viewer_configure(self->world, *viewer, &desc));
    }

    cellar_pose pose = wanted->pose;
    session_place(self, wanted->pose.position, pose.position);
    place_vector(self, wanted->pose.direction, pose.direction);
    place_vector(self, wanted->pose.velocity, pose.velocity);
    ASSERT_OK(cellar_viewer_move(self->world, *viewer, &pose));
    wanted->pose.flags &= ~(uint32_t)CELLAR_POSE_TELEPORT;
}

static void tell_prop(session *self, uint64_t id, const prop *wanted, const prop *told) {
    if (wanted->flags == told->flags && wanted->position[0] == told->position[0]) {
        return;
    }
    if ((wanted->flags & CELLAR_OVERRIDE_MOVED) != 0) {
        double at[3];
        session_place(self, wanted->position, at);
        double transform[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
        if (self->wanted.settings.world_transform[5] != 0) {
            memcpy(transform, self->wanted.settings.world_transform, sizeof(transform));
        }
        for (int row = 0; row < 3; row++) {
            transform[4 * row + 3] = at[row];
        }
        ASSERT_OK(cellar_entity_move(self->world, id, transform));
    } else {
        ASSERT_OK(cellar_entity_reset(self->world, id));
    }
    ASSERT_OK(cellar_entity_hide(self->world, id, (wanted->flags & CELLAR_OVERRIDE_HIDDEN) != 0));
}

/* It is acquired under a budget that cannot refuse, and must then make do with the game's. */
static void tell_holding(session *self) {
    if (!self->wanted.holds_prop) {
        ASSERT_OK(cellar_asset_release(self->world, REALM_PROP));
        return;
    }
    cellar_settings roomy = self->wanted.settings;
    roomy.memory_bytes = CELLAR_DEFAULT_MEMORY_BYTES;
    ASSERT_OK(cellar_world_configure(self->world, &roomy));
    ASSERT_OK(cellar_asset_acquire(self->world, REALM_PROP));
    ASSERT_OK(cellar_world_configure(self->world, &self->wanted.settings));
}

/* Another degree has another least budget, to which a lower one is raised. */
static void fit_budget_to_harmonics(session *self) {
    cellar_settings settings = self->wanted.settings;
    settings.memory_bytes = CELLAR_DEFAULT_MEMORY_BYTES;
    ASSERT_OK(cellar_world_configure(self->world, &settings));
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    ASSERT_OK(cellar_world_describe(self->world, &info));
    self->min_memory_bytes = info.min_memory_bytes;

    settings.memory_bytes = info.min_memory_bytes - 1;
    g_assert_cmpint(cellar_world_configure(self->world, &settings), ==, CELLAR_ERROR_BUDGET);
    self->wanted.settings.memory_bytes =
        MAX(self->wanted.settings.memory_bytes, info.min_memory_bytes);
}

/* Only what has changed, since each of these calls makes the runtime plan again. */
static void tell_situation(session *self) {
    const cellar_manifest *manifest = &self->machine.world->manifest;
    const situation *wanted = &self->wanted;
    if (wanted->settings.harmonics != self->told.settings.harmonics) {
        fit_budget_to_harmonics(self);
    }
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference does no harm. */
    if (memcmp(&wanted->settings, &self->told.settings, sizeof(wanted->settings)) != 0) {
        ASSERT_OK(cellar_world_configure(self->world, &wanted->settings));
    }
    for (uint32_t layer = 0; layer < manifest->layer_count; layer++) {
        const char *name = manifest->text + manifest->layers[layer].name;
        if (wanted->triggered[layer] != self->told.triggered[layer]) {
            ASSERT_OK(cellar_layer_trigger(self->world, name, wanted->triggered[layer]));
        }
        if (wanted->hidden[layer] != self->told.hidden[layer]) {
            ASSERT_OK(cellar_layer_hide(self->world, name, wanted->hidden[layer]));
        }
    }
    for (uint32_t i = 0; i < manifest->dynamic_count; i++) {
        tell_prop(self, manifest->dynamics[i].id, &wanted->props[i], &self->told.props[i]);
    }
    if (wanted->holds_prop != self->told.holds_prop) {
        tell_holding(self);
    }
    for (int i = 0; i < SESSION_MAX_PLAYERS; i++) {
        tell_player(self, i);
    }

    memcpy(&self->told, wanted, sizeof(*wanted));
    if (!wanted->settings.frozen) {
        memcpy(self->heeded, wanted->players, sizeof(self->heeded));
    }
}

static void read_alerts(session *self) {
    const char *lost_pak = self->machine.faults.lost_pak;
    cellar_alert alert;
    alert.size = sizeof(alert);
    while (cellar_world_next_alert(self->world, &alert)) {
        g_assert_cmpuint(alert.frame, <=, self->stats.frame);
        self->lost_pak_was_named |= lost_pak != NULL && strstr(alert.message, lost_pak) != NULL;
    }
}

static void update(session *self) {
    const cellar_stats before = self->stats;
    engine_finish_tickets(&self->engine, self->world);

    const double start_s = self->machine.clock_s;
    self->engine.may_be_called = true;
    machine_forbid_blocking(true);
    ASSERT_OK(cellar_world_update(self->world, self->game_s, self->budget_ms));
    machine_forbid_blocking(false);
    self->engine.may_be_called = false;
    judge_time(self, self->machine.clock_s - start_s);

    if (!self->machine.threaded) {
        ASSERT_OK(cellar_world_work(self->world));
    } else if (self->machine.healed || self->stats.frame % 2 == 0) {
        cellar_world_wait(self->world, 100);
    }
    ASSERT_OK(cellar_world_stats(self->world, &self->stats));
    learn_generation(self);
    read_alerts(self);
    judge_frame(self, &before);
}

void session_frame(session *self, double elapsed_s) {
    self->game_s += elapsed_s;
    self->machine.clock_s += elapsed_s;
    tell_situation(self);
    update(self);

    for (int frame = 0; self->wanted.settings.lockstep && !self->stats.play_caught_up; frame++) {
        g_assert_cmpint(frame, <, MAX_WAITING_FRAMES);
        self->machine.clock_s += WAITING_FRAME_S;
        update(self);
    }
}

void session_settle(session *self) {
    self->machine.healed = true;
    self->wanted.settings.frozen = false;
    for (int i = 0; i < SESSION_MAX_PLAYERS; i++) {
        cellar_pose *pose = &self->wanted.players[i].pose;
        memset(pose->velocity, 0, sizeof(pose->velocity));
    }

    if (self->editions->len > 0) {
        ASSERT_OK(cellar_world_refresh(self->world));
    }

    /* A world is settled while it waits to retry what has often failed, so that is not enough. */
    bool can_finish = false;
    int frames = 0;
    do {
        g_assert_cmpint(frames++, <, MAX_WAITING_FRAMES);
        session_frame(self, WAITING_FRAME_S);
        can_finish = self->machine.faults.lost_pak == NULL && session_is_up_to_date(self);
    } while (!self->stats.settled || (can_finish && self->stats.blobs_pending > 0));
}
