/* The link's thread beside the frame and the workers. `./dev test` also runs this program under
 * ThreadSanitizer. */
#include "tests/runtime/simulation/dice.h"
#include "tests/runtime/simulation/outpost.h"
#include "tests/runtime/simulation/realm.h"

#include <cellar.h>
#include <glib/gstdio.h>
#include <stdlib.h>

enum {
    FIRST_SEED = 3,
    SEED_COUNT = 3,
    EDITION_COUNT = 3,
    JUMP_COUNT = 20,
    CACHE_BYTES = 64 << 10, /* So small that it is trimmed. */
    PAUSE_US = 500,
    DEADLINE_S = 120,
};

typedef struct game {
    cellar_world *world;
    cellar_viewer_id viewer;
    dice chance;
    double game_s;
    int64_t deadline_us;
    uint32_t loss_count;
} game;

/* Each jump is announced, so the server always has something to answer. */
static void jump(game *self) {
    const double x = dice_real(&self->chance, -REALM_HALF_M, REALM_HALF_M);
    const double z = dice_real(&self->chance, -REALM_HALF_M, REALM_HALF_M);
    const cellar_pose pose = CELLAR_POSE(.position = {x, 2, z}, .flags = CELLAR_POSE_TELEPORT);
    cellar_viewer_move(self->world, self->viewer, &pose);
}

static cellar_stats play_frame(game *self) {
    g_assert_cmpint(g_get_monotonic_time(), <, self->deadline_us);
    g_usleep(PAUSE_US);
    self->game_s += 0.05;
    g_assert_cmpint(cellar_world_update(self->world, self->game_s, 8), ==, CELLAR_OK);
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (cellar_world_next_alert(self->world, &alert)) {
        self->loss_count += alert.kind == CELLAR_ALERT_LINK_LOST;
    }
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(self->world, &stats);
    return stats;
}

static uint32_t find_edition(const game *self) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(self->world, &info);
    return (uint32_t)strtoul(info.name, NULL, 10);
}

static void roam_until(game *self, uint32_t edition, uint32_t loss_count) {
    for (int i = 0;
         i < JUMP_COUNT || find_edition(self) != edition || self->loss_count < loss_count; i++) {
        if (i < JUMP_COUNT || i % JUMP_COUNT == 0) {
            jump(self);
        }
        play_frame(self);
    }
}

static void remove_cache(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = g_dir_read_name(listing); name != NULL;
         name = g_dir_read_name(listing)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    g_assert_no_errno(g_rmdir(folder));
}

/* A game with a disk cache jumps about the seed's world, while its server hangs up and pushes new
 * editions. It must come to rest in the last of them, and may close with reads under way. */
static void play_seed(uint32_t seed) {
    g_autoptr(GPtrArray) editions = g_ptr_array_new_with_free_func((GDestroyNotify)archive_free);
    for (uint32_t i = 0; i < EDITION_COUNT; i++) {
        g_ptr_array_add(editions, realm_make_edition(seed, i));
    }
    g_autoptr(outpost) server = outpost_start(editions->pdata[0]);
    g_autofree char *cache = g_dir_make_tmp("cellar-link-XXXXXX", NULL);
    const cellar_link_desc link = CELLAR_LINK_DESC(.cache_path = cache, .cache_bytes = CACHE_BYTES);
    const cellar_world_desc desc =
        CELLAR_WORLD_DESC(.path = outpost_url(server), .link = &link, .worker_count = 3);

    cellar_error error = CELLAR_EMPTY(cellar_error);
    game self = {.world = cellar_world_open(&desc, &error),
                 .deadline_us = g_get_monotonic_time() + DEADLINE_S * G_TIME_SPAN_SECOND};
    g_assert_cmpstr(error.message, ==, "");
    self.viewer = cellar_viewer_add(self.world, &CELLAR_VIEWER_DESC(.range_m = 150));
    dice_seed(&self.chance, seed, DICE_SCRIPT);

    outpost_hang_up(server);
    for (uint32_t i = 0; i < EDITION_COUNT; i++) {
        outpost_publish(server, editions->pdata[i]);
        roam_until(&self, i, 1);
    }
    cellar_stats stats = play_frame(&self);
    while (!stats.settled) {
        stats = play_frame(&self);
    }
    g_assert_cmpuint(stats.loads, >, 0);
    g_assert_true(stats.has_picture);

    jump(&self);
    play_frame(&self);
    cellar_world_close(self.world);
    remove_cache(cache);
}

static void test_a_game_outlasts_a_hang_up_and_new_editions(void) {
    for (uint32_t i = 0; i < SEED_COUNT; i++) {
        play_seed(FIRST_SEED + i);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/threads/link", test_a_game_outlasts_a_hang_up_and_new_editions);
    return g_test_run();
}
