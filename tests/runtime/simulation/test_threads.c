/* The simulation on real workers. `./dev test` also runs this program under ThreadSanitizer. */
#include "tests/runtime/simulation/script.h"
#include "tests/runtime/simulation/trial.h"

#include <pthread.h>

enum { SEED_COUNT = 100, OPENING_COUNT = 10, BUSY_SEED = 3, WORLD_COUNT = 3 };

static void test_promises_hold_on_workers(void) {
    trial_run_range(SEED_COUNT, true);
}

/* Returns what is held once all has streamed in. Closing asserts that nothing is left of it. */
static int64_t open_and_close(const archive *world) {
    session game = script_calm_session(world, BUSY_SEED);
    game.machine.threaded = true;
    session_open(&game, BUSY_SEED);
    game.wanted = script_plain_situation();
    session_settle(&game);
    g_assert_cmpuint(game.stats.loads, >, 0);
    const int64_t held_bytes = game.machine.heap_bytes + game.machine.copied_bytes;
    session_close(&game);
    return held_bytes;
}

static void *open_and_close_often(void *world) {
    const int64_t first_bytes = open_and_close(world);
    for (int i = 1; i < OPENING_COUNT; i++) {
        g_assert_cmpint(open_and_close(world), ==, first_bytes);
    }
    return NULL;
}

static void test_ten_openings_leave_memory_flat(void) {
    g_autoptr(archive) world = realm_make(BUSY_SEED);
    open_and_close_often(world);
}

static void test_worlds_share_nothing(void) {
    g_autoptr(archive) world = realm_make(BUSY_SEED);
    pthread_t threads[WORLD_COUNT];
    for (int i = 0; i < WORLD_COUNT; i++) {
        g_assert_cmpint(pthread_create(&threads[i], NULL, open_and_close_often, world), ==, 0);
    }
    for (int i = 0; i < WORLD_COUNT; i++) {
        pthread_join(threads[i], NULL);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/threads/seeds", test_promises_hold_on_workers);
    g_test_add_func("/threads/ten-openings-leave-memory-flat", test_ten_openings_leave_memory_flat);
    g_test_add_func("/threads/worlds-share-nothing", test_worlds_share_nothing);
    return g_test_run();
}
