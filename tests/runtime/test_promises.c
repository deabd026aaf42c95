/* Seeded storms of teleports, budget changes, faults and a tardy host, judged every frame. */
#include "tests/runtime/game.h"
#include "tests/runtime/town.h"

#include <math.h>

enum { STORM_COUNT = 60, STORM_FRAMES = 400, SPARE_BYTES = 9 << 20 };

/* What the library allocates without charging it: its lock and the like. */
enum { UNCHARGED_BYTES = 1024 };

static cellar_settings random_settings(GRand *random, uint64_t min_memory) {
    const int spare = g_rand_int_range(random, -SPARE_BYTES / 8, SPARE_BYTES);
    return CELLAR_SETTINGS(.memory_bytes = min_memory + (uint64_t)MAX(spare, 0),
                           .detail = (cellar_detail)g_rand_int_range(random, 0, 3),
                           .level = (uint32_t)g_rand_int_range(random, 0, 3),
                           .triangles = (uint64_t)g_rand_int_range(random, 1, 400000),
                           .pixel_error = g_rand_double_range(random, 0.5, 16),
                           .fade_s = g_rand_boolean(random) ? 0.3 : 0);
}

static void stir(game *self, GRand *random, uint64_t min_memory, double velocity[2]) {
    const int dice = g_rand_int_range(random, 0, 100);
    if (dice == 0) {
        self->settings = random_settings(random, min_memory);
        g_assert_cmpint(cellar_world_configure(self->world, &self->settings), ==, CELLAR_OK);
    } else if (dice == 1) {
        cellar_layer_trigger(self->world, "fair", g_rand_boolean(random));
    } else if (dice < 4) {
        game_move(self, g_rand_double_range(random, -TOWN_HALF_M, TOWN_HALF_M), 30,
                  g_rand_double_range(random, -20, 20));
    } else if (dice < 7) {
        velocity[0] = g_rand_double_range(random, -5, 5);
        velocity[1] = g_rand_double_range(random, -5, 5);
    }
    game_move(self, self->pose.position[0] + velocity[0], 30, self->pose.position[2] + velocity[1]);
}

static uint64_t end_at_home(game *self) {
    cellar_layer_trigger(self->world, "fair", true);
    game_move(self, 50, 30, 0);
    game_settle(self);
    g_assert_cmpuint(self->stats.memory_bytes, <=, self->settings.memory_bytes);
    return cellar_witness_testify(self->witness).state_hash;
}

static void ride_storm(game *self, GRand *random, uint64_t min_memory) {
    double velocity[2] = {0};
    bool has_picture = false;
    for (int frame = 0; frame < STORM_FRAMES; frame++) {
        const uint64_t before_bytes = self->stats.memory_bytes;
        stir(self, random, min_memory, velocity);
        game_frame(self);

        has_picture |= self->stats.has_picture;
        g_assert_false(has_picture && cellar_witness_sees_hole(self->witness, &self->pose, 1));
        g_assert_true(cellar_witness_sees_late(self->witness, &self->pose, 100) ==
                      self->stats.late);
        /* Above a budget that was lowered, memory may only fall. */
        g_assert_cmpuint(self->stats.memory_bytes, <=,
                         MAX(self->settings.memory_bytes, before_bytes));
        g_assert_cmpuint(g_atomic_pointer_add(&self->allocated_bytes, 0), <=,
                         self->stats.memory_bytes + UNCHARGED_BYTES);
    }
}

static void run_storm(const char *path, uint64_t min_memory, uint32_t seed, bool threaded) {
    g_test_message("storm %u", seed);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    game rough = {
        .settings = random_settings(random, min_memory),
        .disk_model = {UINT64_C(100000) << seed % 10, seed % 7 * 10, seed % 3 * 0.1, seed},
        .threaded = threaded,
        .later_share = seed % 2 * 0.3,
        .refused_share = 0.1,
    };
    g_assert_cmpint(game_open(&rough, path), ==, CELLAR_OK);
    rough.failed_allocation_share = threaded ? 0 : 0.03;
    ride_storm(&rough, random, min_memory);

    game calm = {.settings = rough.settings};
    g_assert_cmpint(game_open(&calm, path), ==, CELLAR_OK);
    g_assert_cmpuint(end_at_home(&rough), ==, end_at_home(&calm));
    g_assert_cmpuint(calm.stats.memory_peak_bytes, <=, calm.settings.memory_bytes);
    game_close(&calm);
    game_close(&rough);
}

static void test_storms_leave_no_hole_and_one_state(void) {
    const char *path = town_cook();
    const uint64_t min_memory = game_min_memory(path);
    const int count = g_test_slow() ? 50 * STORM_COUNT : STORM_COUNT;
    for (int i = 0; i < count; i++) {
        run_storm(path, min_memory, g_test_rand_int(), i % 10 == 0);
    }
}

static void test_witness_sees_what_is_missing(void) {
    game self = {0};
    game_open(&self, town_cook());
    game_frame(&self);
    g_assert_true(cellar_witness_sees_hole(self.witness, &self.pose, 1));
    g_assert_true(cellar_witness_sees_late(self.witness, &self.pose, 100));

    game_settle(&self);
    g_assert_false(cellar_witness_sees_hole(self.witness, &self.pose, 1));
    g_assert_false(cellar_witness_sees_late(self.witness, &self.pose, 100));
    g_assert_true(cellar_witness_sees_late(self.witness, &self.pose, 300));
    game_close(&self);
}

static void test_steady_frames_neither_read_nor_allocate(void) {
    const char *path = town_cook();
    game self = {.settings.memory_bytes = game_min_memory(path) + (6 << 20),
                 .settings.pixel_error = 0.1};
    game_open(&self, path);
    game_settle(&self);
    g_assert_true(self.stats.over_budget);

    const uint64_t bytes_read = self.stats.bytes_read;
    const gint allocation_count = self.allocation_count;
    for (int frame = 0; frame < 300; frame++) {
        self.pose.direction[0] = frame % 2 ? 1 : -1;
        cellar_viewer_move(self.world, self.viewer, &self.pose);
        game_frame(&self);
    }
    g_assert_cmpuint(self.stats.bytes_read, ==, bytes_read);
    g_assert_cmpint(self.allocation_count, ==, allocation_count);
    game_close(&self);
}

enum { LAP_FRAMES = 600 };

/* Each frame makes a plan, and entities come and go. But all detail stays, and the second lap finds
 * every blob resident. It keeps clear of the zone, whose cells would be drawn anew. */
static void test_moving_over_the_same_cells_allocates_nothing(void) {
    game self = {.settings.pixel_error = 1e-6};
    game_open(&self, town_cook());
    gint allocation_count = 0;
    uint64_t fewest_active = UINT64_MAX;
    uint64_t most_active = 0;
    for (int lap = 0; lap < 2; lap++) {
        game_settle(&self);
        allocation_count = self.allocation_count;
        for (int frame = 0; frame <= LAP_FRAMES; frame++) {
            game_move(&self, TOWN_HALF_M * sin(2 * G_PI * frame / LAP_FRAMES), 30, -300);
            game_frame(&self);
            fewest_active = MIN(fewest_active, self.stats.active_entities);
            most_active = MAX(most_active, self.stats.active_entities);
        }
        g_assert_true((self.allocation_count == allocation_count) == (lap == 1));
    }
    g_assert_cmpuint(fewest_active, <, most_active);
    game_close(&self);
}

/* Returns in how many of the frames the world was settled. */
static int tremble(game *self, double reach_m, int frame_count) {
    int settled_count = 0;
    for (int frame = 0; frame < frame_count; frame++) {
        game_move(self, frame % 2 ? reach_m : -reach_m, 30, 0);
        game_frame(self);
        settled_count += self->stats.settled;
    }
    return settled_count;
}

static void test_a_trembling_viewer_lets_the_world_settle(void) {
    game self = {0};
    game_open(&self, town_cook());
    tremble(&self, 0.01, 300);
    const gint allocation_count = self.allocation_count;
    const uint64_t revision = cellar_world_draws(self.world)->revision;
    g_assert_cmpint(tremble(&self, 0.01, 60), ==, 60);
    g_assert_cmpint(self.allocation_count, ==, allocation_count);
    g_assert_cmpuint(cellar_world_draws(self.world)->revision, ==, revision);
    g_assert_cmpint(tremble(&self, 0.1, 120), ==, 0);

    /* One nudge is no tremor: the plan at rest is still to come. */
    game_move(&self, 0, 30, 0);
    game_settle(&self);
    g_assert_cmpint(tremble(&self, 0.01, 1), ==, 0);
    game_close(&self);
}

static void test_opening_fails_cleanly(void) {
    const char *path = town_cook();
    game poor = {.settings.memory_bytes = game_min_memory(path) - 1};
    g_assert_cmpint(game_open(&poor, path), ==, CELLAR_ERROR_BUDGET);
    game_close(&poor);

    for (uint32_t seed = 0; seed < 100; seed++) {
        game unlucky = {.disk_model.seed = seed, .failed_allocation_share = 0.1};
        g_assert_cmpint(game_open(&unlucky, path), ==, CELLAR_ERROR_OUT_OF_MEMORY);
        game_close(&unlucky);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/promises/storms-leave-no-hole-and-one-state",
                    test_storms_leave_no_hole_and_one_state);
    g_test_add_func("/promises/witness-sees-what-is-missing", test_witness_sees_what_is_missing);
    g_test_add_func("/promises/steady-frames-neither-read-nor-allocate",
                    test_steady_frames_neither_read_nor_allocate);
    g_test_add_func("/promises/moving-over-the-same-cells-allocates-nothing",
                    test_moving_over_the_same_cells_allocates_nothing);
    g_test_add_func("/promises/a-trembling-viewer-lets-the-world-settle",
                    test_a_trembling_viewer_lets_the_world_settle);
    g_test_add_func("/promises/opening-fails-cleanly", test_opening_fails_cleanly);
    return g_test_run();
}
