#include "tests/bench/player.h"

#include "cook/cli/route_file.h"

cellar_route *player_read_route(const bench_world *world) {
    g_autofree char *path = g_build_filename(world->authored, "route.csv", NULL);
    g_autoptr(GError) error = NULL;
    cellar_route *route = cellar_route_file_read(path, &error);
    if (route == NULL) {
        bench_fail("%s", error->message);
    }
    return route;
}

void player_update(player *self) {
    self->now_s += PLAYER_FRAME_S;
    const double start_ms = bench_thread_ms();
    cellar_world_update(self->world, self->now_s, PLAYER_BUDGET_MS);
    const double update_ms = bench_thread_ms() - start_ms;
    g_array_append_val(self->updates_ms, update_ms);

    cellar_world_stats(self->world, &self->stats);
    if (self->stats.failures > 0) {
        bench_fail("a load failed; `cellar verify` shows whether the cooked world is damaged");
    }
}

void player_frame(player *self) {
    player_update(self);
    cellar_world_wait(self->world, PLAYER_FRAME_S * 1000);
}

void player_settle(player *self) {
    do {
        player_frame(self);
    } while (!self->stats.settled);
}

static bool activate(void *user, const cellar_entity *entity) {
    player *self = user;
    self->entities[entity->id % PLAYER_ENTITY_SLOTS] = *entity;
    return true;
}

static void deactivate(void *user, const cellar_entity *entity) {
    player *self = user;
    self->entities[entity->id % PLAYER_ENTITY_SLOTS].id = 0;
}

static cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh,
                                 cellar_handle *handle) {
    (void)user;
    *handle = mesh->ticket;
    return CELLAR_ANSWER_DONE;
}

void player_open(player *self, const bench_world *world) {
    const cellar_host host = CELLAR_HOST(.user = self, .upload_mesh = upload_mesh,
                                         .activate = activate, .deactivate = deactivate);
    cellar_error error = CELLAR_EMPTY(cellar_error);
    *self = (player){
        .world =
            cellar_world_open(&CELLAR_WORLD_DESC(.path = world->cooked, .host = &host), &error),
        .stats = CELLAR_EMPTY(cellar_stats),
        .updates_ms = g_array_new(FALSE, FALSE, sizeof(double)),
    };
    if (self->world == NULL) {
        bench_fail("%s", error.message);
    }
}

void player_close(player *self) {
    cellar_world_close(self->world);
    g_array_unref(self->updates_ms);
}
