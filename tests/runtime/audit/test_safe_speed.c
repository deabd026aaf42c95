/* The safe speed is safe and tight, on random worlds, budgets and disks. The last seed printed is
 * the one that failed; CELLAR_SEEDS=FIRST-LAST runs others. */
#include "runtime/sim/audit/audit.h"
#include "tests/runtime/audit/wander.h"
#include "tests/runtime/simulation/realm.h"
#include "tests/runtime/simulation/trial.h"
#include "tests/support/support.h"

#include <math.h>

enum { SEED_COUNT = 10, ROUTES_PER_WORLD = 10, SPLAT_SEED = 10 };

/* A route is long enough to cross this many ranges, within these times. */
static const double ROUTE_RANGES = 4;
static const double MIN_ROUTE_S = 3;
static const double MAX_ROUTE_S = 30;

static double pick_scale(GRand *random, double least, double most) {
    return exp(g_rand_double_range(random, log(least), log(most)));
}

/* An audit, and a flight by sizes, need no pak. */
static void write_manifest(const archive *world, const char *folder) {
    GBytes *bytes = g_hash_table_lookup(world->files, CELLAR_MANIFEST_NAME);
    test_write(folder, CELLAR_MANIFEST_NAME, g_bytes_get_data(bytes, NULL),
               (gssize)g_bytes_get_size(bytes));
}

static char **pick_triggers(GRand *random, const cellar_manifest *manifest) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (uint32_t i = 0; i < manifest->layer_count; i++) {
        if (manifest->layers[i].strategy == CELLAR_LAYER_RECORD_TRIGGER && g_rand_boolean(random)) {
            g_strv_builder_add(names, manifest->text + manifest->layers[i].name);
        }
    }
    return g_strv_builder_end(names);
}

static cellar_audit *run(const cellar_audit_desc *desc) {
    g_autoptr(GError) error = NULL;
    cellar_audit *audit = cellar_audit_run(desc, &error);
    g_assert_no_error(error);
    return audit;
}

/* From what just holds the range to what holds all detail, and most often near the former. */
static uint64_t pick_tight_memory(GRand *random, const cellar_audit *roomy) {
    const uint64_t least_bytes = roomy->fullest.range_bytes;
    const uint64_t most_bytes = MAX(roomy->worst.asked[CELLAR_AUDIT_MEMORY], least_bytes);
    return least_bytes +
           (uint64_t)((double)(most_bytes - least_bytes) * pick_scale(random, 0.02, 1));
}

static uint64_t count_late_frames(const cellar_audit_desc *desc, const cellar_route *route) {
    const cellar_flight_desc flight = {.path = desc->path,
                                       .options = desc->options,
                                       .route = route,
                                       .sizes_only = true,
                                       .disk = desc->disk};
    g_auto(cellar_flight_log) log = {0};
    g_assert_true(cellar_flight_run(&flight, &log, NULL));
    return log.late_frames;
}

static void check_is_safe(GRand *random, const cellar_manifest *manifest,
                          const cellar_audit_desc *desc, const cellar_audit *audit) {
    const double speed_m_per_s = audit->safe_speed_m_per_s;
    const double duration_s =
        CLAMP(ROUTE_RANGES * audit->range_m / speed_m_per_s, MIN_ROUTE_S, MAX_ROUTE_S);
    for (int i = 0; i < ROUTES_PER_WORLD && speed_m_per_s > 0; i++) {
        g_autoptr(cellar_route) route =
            wander_make(random, manifest, audit->range_m, speed_m_per_s, duration_s);
        if (count_late_frames(desc, route) > 0) {
            g_autofree char *text = cellar_route_format(route);
            g_error("late at the safe speed, %g m/s:\n%s", speed_m_per_s, text);
        }
    }
}

static void check_is_tight(const cellar_audit_desc *desc, const cellar_audit *audit) {
    if (audit->safe_speed_m_per_s == CELLAR_AUDIT_TOP_SPEED_M_PER_S) {
        g_assert_null(audit->route);
        return;
    }
    if (audit->safe_speed_m_per_s > 0) {
        g_assert_cmpfloat(audit->route_speed_m_per_s, ==, 3 * audit->safe_speed_m_per_s);
    }
    g_assert_cmpuint(count_late_frames(desc, audit->route), >, 0);
}

/* Returns whether it had a speed to check from both sides. */
static bool check_seed(uint32_t seed, const char *folder) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(archive) world = realm_make(seed);
    write_manifest(world, folder);
    g_auto(cellar_stream_options) options = {
        .settings = CELLAR_EMPTY(cellar_settings),
        .range_m = pick_scale(random, 20, 300),
        .layers = pick_triggers(random, &world->manifest),
    };
    options.settings.pixel_error = (float)pick_scale(random, 1, 64);
    cellar_audit_desc desc = {.path = folder, .options = &options};
    desc.disk.bytes_per_s = (uint64_t)pick_scale(random, 20e3, 100e6);
    desc.disk.latency_ms = pick_scale(random, 0.1, 200);

    g_autoptr(cellar_audit) audit = run(&desc);
    if (g_rand_boolean(random)) {
        options.settings.memory_bytes = pick_tight_memory(random, audit);
        cellar_audit_free(audit);
        audit = run(&desc);
    }
    g_test_message("seed %u: %g m/s, cause %d", seed, audit->safe_speed_m_per_s, audit->cause);
    check_is_tight(&desc, audit);
    check_is_safe(random, &world->manifest, &desc, audit);
    return audit->route != NULL && audit->safe_speed_m_per_s > 0;
}

static void test_the_safe_speed_is_safe_and_tight(void) {
    const trial_seeds seeds = trial_choose_seeds(SEED_COUNT);
    const char *folder = test_folder();
    uint32_t telling_count = 0;
    for (uint64_t seed = seeds.first; seed <= seeds.last; seed++) {
        telling_count += check_seed((uint32_t)seed, folder);
    }
    g_assert_cmpuint(telling_count, >=, (seeds.last - seeds.first) / 2);
}

static void test_splats_are_a_budget_like_the_others(void) {
    const char *folder = test_folder();
    g_assert_true(realm_has_splats(SPLAT_SEED));
    g_autoptr(archive) world = realm_make(SPLAT_SEED);
    write_manifest(world, folder);
    cellar_stream_options options = {.settings = CELLAR_SETTINGS(.splats = 10)};
    const cellar_audit_desc desc = {folder, &options, .disk = CELLAR_DISK_DEFAULT_MODEL};
    g_autoptr(cellar_audit) audit = run(&desc);
    const uint64_t splats = audit->worst.asked[CELLAR_AUDIT_SPLATS];
    g_assert_cmpint(audit->worst.budget, ==, CELLAR_AUDIT_SPLATS);
    g_assert_cmpfloat(audit->worst.share, ==, (double)splats / 10);
    g_assert_cmpuint(audit->assets[0].asked[CELLAR_AUDIT_SPLATS], >, 0);

    options.settings.splats = splats;
    g_autoptr(cellar_audit) roomy = run(&desc);
    g_assert_cmpfloat(roomy->worst.share, ==, 1);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/audit/safe-and-tight", test_the_safe_speed_is_safe_and_tight);
    g_test_add_func("/audit/splats", test_splats_are_a_budget_like_the_others);
    return g_test_run();
}
