/* The runtime's promises on random worlds, in the manner of TigerBeetle's simulator. The last seed
 * printed is the one that failed; CELLAR_SEEDS runs it again. */
#include "tests/runtime/simulation/judge.h"
#include "tests/runtime/simulation/script.h"
#include "tests/runtime/simulation/trial.h"

#include <math.h>

enum { SEED_COUNT = 400, SAMPLE_COUNT = 30, LAP_COUNT = 100, LAP_FRAMES = 24 };

static void test_promises_hold_on_every_seed(void) {
    trial_run_range(SEED_COUNT, false);
}

/* Seeds that have failed. A change to how worlds or games are made gives them another meaning: take
 * the fault's fix out, and find new ones. */
static void test_retries_of_a_lost_pak_starve_nothing(void) {
    static const uint32_t SEEDS[] = {429, 671, 1287, 1474, 3267, 3630, 3993, 5907};
    for (size_t i = 0; i < G_N_ELEMENTS(SEEDS); i++) {
        trial_run(SEEDS[i], false);
    }
}

static uint64_t digest_rough_game(const archive *world, uint32_t seed) {
    session rough = script_rough_session(world, seed);
    session_open(&rough, seed);
    script_play(&rough, seed, false, NULL);
    const uint64_t digest = dice_digest(rough.engine.play_digest, rough.stats.bytes_read);
    session_close(&rough);
    return digest;
}

static void test_a_seed_repeats_exactly(void) {
    for (uint32_t seed = 1; seed <= SAMPLE_COUNT; seed++) {
        g_autoptr(archive) world = realm_make(seed);
        g_assert_cmphex(digest_rough_game(world, seed), ==, digest_rough_game(world, seed));
    }
}

static bool needs_pak(const archive *world, cellar_range cells, uint32_t pak) {
    for (uint32_t cell = cells.first; cell < cells.first + cells.count; cell++) {
        const cellar_range closure = world->manifest.cells[cell].closure;
        for (uint32_t i = 0; i < closure.count; i++) {
            if (world->manifest.blobs[archive_index(world, closure, i)].pak == pak) {
                return true;
            }
        }
    }
    return false;
}

/* Returns how many cells are drawn coarse for want of the pak. */
static uint32_t fly_without_pak(const archive *world, uint32_t pak, uint32_t seed) {
    char name[CELLAR_PAK_NAME_BYTES];
    cellar_pak_name(&world->manifest.paks[pak], name);
    session game = script_calm_session(world, seed);
    game.machine.faults.lost_pak = name;
    session_open(&game, seed);
    game.wanted = script_plain_situation();
    game.wanted.settings.detail = CELLAR_DETAIL_LEVEL;
    session_settle(&game);

    uint32_t coarse_count = 0;
    for (uint32_t index = 0; index < world->manifest.cell_count; index++) {
        const cellar_cell_record *cell = &world->manifest.cells[index];
        if (game.drawn[index] && cell->level > 0) {
            g_assert_true(needs_pak(world, cell->children, pak));
            g_assert_true(game.lost_pak_was_named);
            coarse_count++;
        }
    }
    session_close(&game);
    return coarse_count;
}

static void test_lost_pak_costs_only_its_detail(void) {
    uint32_t coarse_count = 0;
    for (uint32_t seed = 1; seed <= SAMPLE_COUNT; seed++) {
        g_autoptr(archive) world = realm_make(seed);
        if (world->manifest.pak_count > 0) {
            coarse_count += fly_without_pak(world, world->manifest.pak_count / 2, seed);
        }
    }
    g_assert_cmpuint(coarse_count, >, 0);
}

/* Returns the most that the heap and the engine held at the end of a frame. */
static int64_t fly_lap(session *game) {
    int64_t most_bytes = 0;
    double *position = game->wanted.players[0].pose.position;
    for (int frame = 0; frame < LAP_FRAMES; frame++) {
        position[0] = REALM_HALF_M * cos(2 * G_PI * frame / LAP_FRAMES);
        position[2] = REALM_HALF_M * sin(2 * G_PI * frame / LAP_FRAMES);
        session_frame(game, 0.5);
        most_bytes = MAX(most_bytes, game->machine.heap_bytes + game->machine.copied_bytes);
    }
    return most_bytes;
}

static void test_a_hundred_laps_leave_memory_flat(void) {
    uint64_t reload_count = 0;
    for (uint32_t seed = 1; seed <= 4; seed++) {
        g_autoptr(archive) world = realm_make(seed);
        session game = script_calm_session(world, seed);
        session_open(&game, seed);
        game.wanted = script_plain_situation();
        game.wanted.settings.memory_bytes = game.min_memory_bytes + (40 << 10);

        int64_t early_bytes = 0;
        for (int lap = 0; lap < LAP_COUNT; lap++) {
            const int64_t lap_bytes = fly_lap(&game);
            early_bytes = lap < LAP_COUNT / 10 ? MAX(early_bytes, lap_bytes) : early_bytes;
            g_assert_cmpint(lap_bytes, <=, early_bytes);
        }
        reload_count += game.stats.reloads;
        session_close(&game);
    }
    g_assert_cmpuint(reload_count, >, LAP_COUNT);
}

static uint64_t count_uploads(const session *game, cellar_blob_kind kind) {
    const cellar_manifest *manifest = &game->machine.world->manifest;
    uint64_t count = 0;
    for (guint i = 0; i < game->engine.holdings->len; i++) {
        const holding *held = &g_array_index(game->engine.holdings, holding, i);
        if (held->kind == HOLDING_MESH && manifest->blobs[held->source].kind == kind) {
            count++;
        }
    }
    return count;
}

/* Returns how many blobs the new band has. */
static uint64_t raise_degree(session *game, uint32_t degree) {
    const cellar_stats before = game->stats;
    g_assert_cmpuint(count_uploads(game, cellar_splats_kind(degree)), ==, 0);
    game->wanted.settings.harmonics = CELLAR_HARMONICS_DEGREE_0 + degree;
    do {
        session_frame(game, 0.01);
        cellar_held_asset held = CELLAR_EMPTY(cellar_held_asset);
        cellar_asset_held(game->world, REALM_PROP, &held);
        g_assert_true(held.state == CELLAR_HELD_READY || !game->wanted.holds_prop);
        g_assert_cmpuint(game->stats.splats, ==, before.splats);
        g_assert_false(game->stats.coarse);
    } while (!game->stats.settled);
    judge_rest(game);

    const uint64_t band_blobs = count_uploads(game, cellar_splats_kind(degree));
    g_assert_cmpuint(game->stats.loads - before.loads, ==, band_blobs);
    g_assert_true((game->stats.splat_bytes > before.splat_bytes) == (band_blobs > 0));
    return band_blobs;
}

static void test_a_higher_degree_reads_its_band_and_nothing_blinks(void) {
    uint64_t band_blobs = 0;
    for (uint32_t seed = 1; seed <= 2 * SAMPLE_COUNT; seed++) {
        if (!realm_has_splats(seed)) {
            continue;
        }
        g_autoptr(archive) world = realm_make(seed);
        session game = script_calm_session(world, seed);
        session_open(&game, seed);
        game.wanted = script_plain_situation();
        game.wanted.settings.harmonics = CELLAR_HARMONICS_DEGREE_0;
        game.wanted.holds_prop = world->manifest.node_count > 0;
        game.wanted.props[0].flags = world->manifest.dynamic_count > 0 ? CELLAR_OVERRIDE_MOVED : 0;
        session_settle(&game);
        g_assert_true(game.stats.splat_bytes == 0 || !game.engine.habits.lacks_splats);
        for (uint32_t degree = 1; degree <= CELLAR_MAX_HARMONIC_DEGREE; degree++) {
            band_blobs += raise_degree(&game, degree);
        }
        session_close(&game);
    }
    g_assert_cmpuint(band_blobs, >, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/simulation/seeds", test_promises_hold_on_every_seed);
    g_test_add_func("/simulation/retries-of-a-lost-pak-starve-nothing",
                    test_retries_of_a_lost_pak_starve_nothing);
    g_test_add_func("/simulation/a-seed-repeats-exactly", test_a_seed_repeats_exactly);
    g_test_add_func("/simulation/lost-pak-costs-only-its-detail",
                    test_lost_pak_costs_only_its_detail);
    g_test_add_func("/simulation/a-hundred-laps-leave-memory-flat",
                    test_a_hundred_laps_leave_memory_flat);
    g_test_add_func("/simulation/a-higher-degree-reads-its-band-and-nothing-blinks",
                    test_a_higher_degree_reads_its_band_and_nothing_blinks);
    return g_test_run();
}
