/* `cellar audit`, checked against `cellar fly`; and the runtime's rules that a safe speed rests on.
 */
#include "runtime/sim/audit/legend.h"
#include "tests/runtime/audit/hamlet.h"

#include <math.h>
#include <stb_image.h>
#include <string.h>

#define WORLD_LAYER "{'name': 'world', 'placements': ['world.csv']}"
#define ZONE_LAYER                                                   \
    "{'name': 'cave', 'stream': 'zone', 'placements': ['cave.csv']," \
    " 'volume': {'min': [100, -5, -5], 'max': [110, 5, 5]}}"

static const char *route(const char *text) {
    return test_write(test_folder(), "route.csv", text, -1);
}

static double coordinate(const json_t *spot, int axis) {
    return json_number_value(json_array_get(json_object_get(spot, "position"), axis));
}

static const char *rest_at(const json_t *spot) {
    g_autofree char *text = g_strdup_printf("t,x,y,z\n0,%f,%f,%f\n", coordinate(spot, 0),
                                            coordinate(spot, 1), coordinate(spot, 2));
    return route(text);
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* With one more option, which keeps the call short. */
static double count_late(const char *path, const char *route_path, const char *option) {
    g_autoptr(json_t) flight = test_cellar_json("fly", path, "--route", route_path, option, NULL);
    return test_number(flight, "late_frames");
}

static bool is_over_budget(const char *path, const json_t *spot, double memory_bytes) {
    g_autofree char *value = g_strdup_printf("--memory=%.0f", memory_bytes);
    const test_run run = test_cellar("fly", path, "--route", rest_at(spot), value, NULL);
    g_assert_cmpint(run.status, ==, 0);
    return strstr(run.out, "over_budget") != NULL;
}

static void test_the_worst_spot_asks_just_what_a_flight_takes(void) {
    const char *folder = hamlet_new();
    hamlet_place(folder, "world", "pin", 10, -900000, 0);
    hamlet_place(folder, "world", "pin", 10, 700000, 500000);
    hamlet_place(folder, "world", "pin", 1000, 4000, -3000);
    hamlet_place(folder, "world", "tent", 400, 4000, -3000);
    hamlet_place(folder, "world", "tent", 400, 4040, -3000);
    const char *path = hamlet_cook(folder, WORLD_LAYER);
    g_autoptr(json_t) audit = test_cellar_json("audit", path, "--triangles=5000", NULL);
    const json_t *worst = json_object_get(audit, "worst");
    g_assert_cmpfloat(hypot(coordinate(worst, 0) - 4000, coordinate(worst, 2) + 3000), <, 200);
    g_assert_cmpstr(text_of(worst, "budget"), ==, "triangles");
    const json_t *heaviest = json_array_get(json_object_get(worst, "assets"), 0);
    g_assert_cmpstr(text_of(heaviest, "name"), ==, "tent");
    g_assert_cmpfloat(test_number(heaviest, "triangles"), ==, 800 * 3);

    g_autoptr(json_t) flight = test_cellar_json("fly", path, "--route", rest_at(worst), NULL);
    g_assert_cmpfloat(test_number(flight, "triangles_end"), ==, test_number(worst, "triangles"));
    g_assert_false(is_over_budget(path, worst, test_number(worst, "bytes")));
    g_assert_true(is_over_budget(path, worst, test_number(worst, "bytes") - 1));
}

static char *memory_for_one_sound(const char *path) {
    g_autoptr(json_t) facts = test_cellar_json("inspect", path, NULL);
    return g_strdup_printf("--memory=%.0f",
                           test_number(facts, "min_memory") + 1.5 * HAMLET_SOUND_BYTES);
}

/* The horn is the nearer, but the bell is a metre from being in its layer's range. */
static void test_memory_goes_to_what_is_due_soonest(void) {
    const char *folder = hamlet_new();
    hamlet_place(folder, "far", "bell", 1, -401, 0);
    hamlet_place(folder, "world", "horn", 1, 240, 0);
    const char *path = hamlet_cook(folder, WORLD_LAYER
                                   ", {'name': 'far', 'range': 400, 'placements': ['far.csv']}");
    g_autofree char *tight = memory_for_one_sound(path);
    g_assert_cmpfloat(count_late(path, route("t,x,y,z\n0,0,0,0\n1,-2,0,0\n"), tight), ==, 0);
}

/* Both sounds are in range only from a lens a metre thick, in a world of 900 km. */
static void test_the_one_spot_that_memory_cannot_hold_is_found(void) {
    const char *folder = hamlet_new();
    hamlet_place(folder, "world", "bell", 1, 0, 0);
    hamlet_place(folder, "world", "horn", 1, 399, 0);
    hamlet_place(folder, "world", "pin", 1, 900000, 900000);
    const char *path = hamlet_cook(folder, WORLD_LAYER);
    g_autofree char *tight = memory_for_one_sound(path);

    const char *late_route = test_path(folder, "late.csv");
    const test_run run =
        test_cellar("audit", path, tight, "--route-out", late_route, "--json", NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, "raise --memory to at least");
    g_autoptr(json_t) audit = json_loads(run.out, 0, NULL);
    const json_t *range = json_object_get(audit, "range");
    g_assert_true(json_is_false(json_object_get(audit, "ok")));
    g_assert_cmpfloat(test_number(audit, "safe_speed"), ==, 0);
    g_assert_cmpfloat_with_epsilon(coordinate(range, 0), 199.5, 1);
    g_assert_cmpfloat(count_late(path, late_route, tight), >, 0);

    g_autofree char *enough = g_strdup_printf("--memory=%.0f", test_number(range, "bytes"));
    g_assert_cmpint(test_cellar("audit", path, enough, NULL).status, ==, 0);
    g_autoptr(json_t) roomy = test_cellar_json("audit", path, NULL);
    g_assert_cmpfloat(test_number(json_object_get(roomy, "range"), "bytes"), ==,
                      test_number(range, "bytes"));
    g_assert_cmpfloat(count_late(path, rest_at(range), enough), ==, 0);
}

static const char *cook_belfry(void) {
    const char *folder = hamlet_new();
    hamlet_place(folder, "world", "bell", 1, 0, 0);
    hamlet_place(folder, "world", "pin", 1, 300, 300);
    return hamlet_cook(folder, WORLD_LAYER);
}

/* The sound takes a second to read, and a viewer has 50 m to go. */
static void test_an_unsafe_speed_fails_with_a_route_that_is_late(void) {
    const char *path = cook_belfry();
    const char *disk = "--disk-rate=100K";
    g_autoptr(json_t) audit = test_cellar_json("audit", path, disk, NULL);
    const double safe_m_per_s = test_number(audit, "safe_speed");
    g_assert_cmpfloat(safe_m_per_s, >, 45 / 3.0);
    g_assert_cmpfloat(safe_m_per_s, <, 45);
    g_assert_cmpstr(text_of(json_object_get(audit, "late"), "cause"), ==, "play");

    g_autofree char *safe = g_strdup_printf("--speed=%g", safe_m_per_s);
    g_assert_cmpint(test_cellar("audit", path, disk, safe, NULL).status, ==, 0);
    const double factors[] = {1.01, 3, 1000};
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        g_autofree char *unsafe = g_strdup_printf("--speed=%g", factors[i] * safe_m_per_s);
        const char *late_route = test_path(test_folder(), "late.csv");
        const test_run run =
            test_cellar("audit", path, disk, unsafe, "--route-out", late_route, NULL);
        g_assert_cmpint(run.status, ==, 1);
        test_assert_contains(run.err, "is not safe");
        g_assert_cmpfloat(count_late(path, late_route, disk), >, 0);
    }

    /* From a step outside the range, the moment that the loading screen ends. */
    g_assert_cmpfloat(count_late(path, route("t,x,y,z\n0,-201,0,0\n1,-190,0,0\n"), disk), ==, 0);
}

static void test_any_speed_is_safe_where_nothing_streams(void) {
    const char *folder = hamlet_new();
    hamlet_place(folder, "world", "pin", 3, 0, 0);
    hamlet_place(folder, "fair", "bell", 1, 0, 0);
    const char *path =
        hamlet_cook(folder, "{'name': 'world', 'entities': false, 'placements': ['world.csv']},"
                            "{'name': 'fair', 'stream': 'trigger', 'placements': ['fair.csv']}");
    const char *rest = test_path(folder, "rest.csv");
    g_autoptr(json_t) off =
        test_cellar_json("audit", path, "--speed=3e6", "--route-out", rest, NULL);
    g_assert_cmpfloat(test_number(off, "safe_speed"), ==, 1e6);
    g_assert_true(json_is_null(json_object_get(off, "late")));
    g_assert_cmpstr(json_string_value(json_array_get(json_object_get(off, "layers_off"), 0)), ==,
                    "fair");
    g_assert_cmpfloat(count_late(path, rest, NULL), ==, 0);

    g_autoptr(json_t) on = test_cellar_json("audit", path, "--layer=fair", NULL);
    g_assert_cmpfloat(test_number(on, "safe_speed"), <, 1000);
}

static void test_no_speed_is_safe_into_a_crowded_zone(void) {
    const char *folder = hamlet_new();
    hamlet_place(folder, "cave", "pin", 2000, 105, 0);
    const char *path = hamlet_cook(folder, ZONE_LAYER);
    const char *late_route = test_path(folder, "late.csv");
    g_autoptr(json_t) audit = test_cellar_json("audit", path, "--route-out", late_route, NULL);
    g_assert_cmpfloat(test_number(audit, "safe_speed"), ==, 0);
    g_assert_cmpstr(text_of(json_object_get(audit, "late"), "cause"), ==, "zone");
    g_assert_cmpfloat(count_late(path, late_route, NULL), >, 0);
}

static void test_a_sudden_step_into_a_zone_is_not_late(void) {
    const char *folder = hamlet_new();
    hamlet_place(folder, "world", "pin", 4000, 0, 0);
    hamlet_place(folder, "cave", "bell", 100, 105, 0);
    const char *path = hamlet_cook(folder, WORLD_LAYER "," ZONE_LAYER);
    const char *at_once = route("t,x,y,z\n0,99.99,0,0\n0.1,100.1,0,0\n");
    g_assert_cmpfloat(count_late(path, at_once, "--disk-rate=100K"), ==, 0);

    /* The step falls in the frames that go on deactivating the crowd, a second after it is left. */
    const char *leaving =
        route("t,x,y,z\n0,0,0,0\n0.1,0,0,0\n0.1,99,0,0\n1.12,99,0,0\n1.13,101,0,0\n");
    g_assert_cmpfloat(count_late(path, leaving, "--range=10"), ==, 0);
}

static guint count_pixels(const char *path, cellar_audit_color color) {
    int width = 0;
    int height = 0;
    stbi_uc *pixels = stbi_load(path, &width, &height, NULL, 3);
    g_assert_nonnull(pixels);
    const stbi_uc wanted[] = {color.red, color.green, color.blue};
    guint count = 0;
    for (size_t i = 0; i < (size_t)width * height; i++) {
        count += memcmp(&pixels[3 * i], wanted, sizeof(wanted)) == 0;
    }
    stbi_image_free(pixels);
    return count;
}

static void test_the_map_is_hot_where_a_budget_is_passed(void) {
    const char *path = cook_belfry();
    const char *map = test_path(test_folder(), "map.png");
    const cellar_audit_color hottest = cellar_audit_ramp(CELLAR_AUDIT_RAMP_END);
    json_decref(test_cellar_json("audit", path, "--map", map, NULL));
    g_assert_cmpuint(count_pixels(map, hottest), <, 1000);
    json_decref(test_cellar_json("audit", path, "--map", map, "--triangles=1", NULL));
    g_assert_cmpuint(count_pixels(map, hottest), >, 100000);
}

static void test_bad_input_is_named(void) {
    const char *path = cook_belfry();
    const struct {
        const char *path;
        const char *option;
        int status;
        const char *message;
    } cases[] = {
        {path, "--speed=fast", 2, "--speed"},
        {path, "--speed=-1", 2, "--speed"},
        {path, "--disk-rate=5", 2, "--disk-rate"},
        {path, "--memory=1K", 1, "at least"},
        {path, "--layer=fair", 1, "no trigger layer named \"fair\""},
        {path, "--route-out=no/such/folder.csv", 1, "cannot be written"},
        {test_folder(), NULL, 1, "world.cellar"},
        {"cellar://127.0.0.1:1", NULL, 1, "a link cannot be audited"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const test_run run = test_cellar("audit", cases[i].path, cases[i].option, NULL);
        g_assert_cmpint(run.status, ==, cases[i].status);
        test_assert_contains(run.err, cases[i].message);
    }
}

typedef struct watcher {
    double cancel_share;
    double share;
} watcher;

static bool watch(void *user, double share, const char *stage) {
    watcher *self = user;
    g_assert_nonnull(stage);
    g_assert_cmpfloat(self->share, <, self->cancel_share);
    g_assert_cmpfloat(share, >=, self->share);
    self->share = share;
    return share < self->cancel_share;
}

static void test_it_can_be_cancelled_at_any_stage(void) {
    const cellar_stream_options options = {0};
    cellar_audit_desc desc = {cook_belfry(), &options, CELLAR_DISK_DEFAULT_MODEL,
                              .progress = watch};
    for (int tenths = 1; tenths <= 11; tenths++) {
        watcher seen = {.cancel_share = tenths / 10.0 - 0.01};
        desc.user = &seen;
        g_autoptr(GError) error = NULL;
        g_autoptr(cellar_audit) audit = cellar_audit_run(&desc, &error);
        g_assert_true((audit != NULL) == (seen.cancel_share > 1));
        if (audit == NULL) {
            g_assert_error(error, CELLAR_AUDIT_ERROR, CELLAR_AUDIT_ERROR_CANCELLED);
        } else {
            g_assert_cmpfloat(seen.share, ==, 1);
        }
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/audit/worst-spot", test_the_worst_spot_asks_just_what_a_flight_takes);
    g_test_add_func("/audit/range", test_the_one_spot_that_memory_cannot_hold_is_found);
    g_test_add_func("/audit/unsafe-speed", test_an_unsafe_speed_fails_with_a_route_that_is_late);
    g_test_add_func("/audit/nothing-streams", test_any_speed_is_safe_where_nothing_streams);
    g_test_add_func("/audit/crowded-zone", test_no_speed_is_safe_into_a_crowded_zone);
    g_test_add_func("/audit/step-into-a-zone", test_a_sudden_step_into_a_zone_is_not_late);
    g_test_add_func("/audit/due-soonest", test_memory_goes_to_what_is_due_soonest);
    g_test_add_func("/audit/map", test_the_map_is_hot_where_a_budget_is_passed);
    g_test_add_func("/audit/bad-input", test_bad_input_is_named);
    g_test_add_func("/audit/cancel", test_it_can_be_cancelled_at_any_stage);
    return g_test_run();
}
