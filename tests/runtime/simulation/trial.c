#include "tests/runtime/simulation/trial.h"

#include "tests/runtime/simulation/judge.h"
#include "tests/runtime/simulation/script.h"

/* One seed in so many has each of these. They share no factor, so that all mixtures come up. */
enum {
    TWIN_STRIDE = 4,   /* Played a second time without faults; half of these in lockstep. */
    ABRUPT_STRIDE = 7, /* Closed in mid-flight. */
    LOST_PAK_STRIDE = 11,
    RECOOK_STRIDE = 2, /* Odd seeds, which have no twin, are cooked again as they play. */
};

enum { RESTING_FRAMES = 5 };

/* The last is faster than a generation loads. */
static const double RECOOK_SHARES[] = {0.01, 0.02, 0.03, 0.05, 0.15};

static void check_play_ignores_faults(const session *rough, uint32_t seed, uint64_t rough_due) {
    const bool lockstep = rough->wanted.settings.lockstep;
    session calm = script_calm_session(rough->machine.world, seed);
    session_open(&calm, seed);
    uint64_t calm_due = 0;
    script_play(&calm, seed, lockstep, &calm_due);
    g_assert_cmphex(calm_due, ==, rough_due);
    if (lockstep) {
        g_assert_cmphex(calm.engine.play_digest, ==, rough->engine.play_digest);
    }
    session_close(&calm);
}

static void check_state_ignores_route(const session *rough, uint32_t seed) {
    session direct = script_calm_session(rough->machine.published, seed);
    session_open(&direct, seed);
    direct.wanted = rough->wanted;
    session_settle(&direct);
    g_assert_cmpmem(direct.drawn, sizeof(direct.drawn), rough->drawn, sizeof(rough->drawn));
    g_assert_cmpmem(direct.engine.active, sizeof(direct.engine.active), rough->engine.active,
                    sizeof(rough->engine.active));
    g_assert_cmpuint(direct.stats.fixed_bytes, ==, rough->stats.fixed_bytes);
    session_close(&direct);
}

/* Players turn on the spot too, unless a behind-penalty makes that matter. */
static void check_rest_costs_nothing(session *self) {
    const uint64_t read_count = self->machine.read_count;
    const uint64_t allocation_count = self->machine.allocation_count;
    const uint64_t call_count = self->engine.call_count;
    for (int frame = 0; frame < RESTING_FRAMES; frame++) {
        for (int i = 0; i < SESSION_MAX_PLAYERS && self->wanted.settings.behind_penalty == 0; i++) {
            self->wanted.players[i].pose.direction[0] = frame % 2 == 0 ? 1 : -1;
        }
        session_frame(self, 1);
        g_assert_true(self->stats.settled);
    }
    g_assert_cmpuint(self->machine.read_count, ==, read_count);
    g_assert_cmpuint(self->machine.allocation_count, ==, allocation_count);
    g_assert_cmpuint(self->engine.call_count, ==, call_count);
}

/* Without one of its paks a world must still settle, but is not as it was asked to be. */
static void check_rest(session *rough, uint32_t seed) {
    session_settle(rough);
    g_assert_cmpuint(rough->stats.memory_bytes, <=, rough->wanted.settings.memory_bytes);
    if (!session_is_up_to_date(rough)) {
        g_assert_true(rough->stats.over_budget);
        rough->wanted.settings.memory_bytes = CELLAR_DEFAULT_MEMORY_BYTES;
        session_settle(rough);
        g_assert_true(session_is_up_to_date(rough));
    }
    if (rough->machine.faults.lost_pak == NULL) {
        judge_rest(rough);
        check_state_ignores_route(rough, seed);
        check_rest_costs_nothing(rough);
    }
}

void trial_run(uint32_t seed, bool threaded) {
    g_test_message("CELLAR_SEEDS=%u", seed);
    g_autoptr(archive) world = realm_make(seed);
    session rough = script_rough_session(world, seed);
    rough.machine.threaded = threaded;
    const bool has_twin = seed % TWIN_STRIDE == 0;
    char lost_pak[CELLAR_PAK_NAME_BYTES];
    if (seed % LOST_PAK_STRIDE == 0 && !has_twin && world->manifest.pak_count > 0) {
        cellar_pak_name(&world->manifest.paks[seed % world->manifest.pak_count], lost_pak);
        rough.machine.faults.lost_pak = lost_pak;
    }
    /* A worker could read a base and its mount from two editions, which the judge cannot follow. */
    if (seed % RECOOK_STRIDE == 1 && rough.machine.faults.lost_pak == NULL &&
        !(threaded && rough.is_mounted)) {
        rough.recook_share = RECOOK_SHARES[seed / RECOOK_STRIDE % G_N_ELEMENTS(RECOOK_SHARES)];
    }
    session_open(&rough, seed);

    uint64_t due_digest = 0;
    script_play(&rough, seed, seed % (2 * TWIN_STRIDE) == 0, has_twin ? &due_digest : NULL);
    if (has_twin) {
        check_play_ignores_faults(&rough, seed, due_digest);
    }
    if (seed % ABRUPT_STRIDE != 0) {
        check_rest(&rough, seed);
    }
    session_close(&rough);
}

static guint64 parse_seed(const char *text) {
    g_autoptr(GError) error = NULL;
    guint64 seed = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, &seed, &error)) {
        g_error("CELLAR_SEEDS: %s; give SEED or FIRST-LAST", error->message);
    }
    return seed;
}

trial_seeds trial_choose_seeds(uint32_t count) {
    guint64 first = 1;
    guint64 last = count;
    const char *range = g_getenv("CELLAR_SEEDS");
    if (range != NULL && range[0] != '\0') {
        g_auto(GStrv) ends = g_strsplit(range, "-", 2);
        first = parse_seed(ends[0]);
        last = ends[1] != NULL ? parse_seed(ends[1]) : first;
    }
    g_assert_cmpuint(first, <=, last);
    return (trial_seeds){first, last};
}

void trial_run_range(uint32_t count, bool threaded) {
    const trial_seeds seeds = trial_choose_seeds(count);
    for (uint64_t seed = seeds.first; seed <= seeds.last; seed++) {
        trial_run((uint32_t)seed, threaded);
    }
}
