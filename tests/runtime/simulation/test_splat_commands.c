/* The command line on a random world that has splats. */
#include "tests/runtime/simulation/realm.h"
#include "tests/support/support.h"

#include <math.h>

enum { SEED = 22 };

static const char *save_world(void) {
    g_autoptr(archive) world = realm_make(SEED);
    g_assert_true(world->has_splats);
    const char *folder = test_folder();
    GHashTableIter files;
    g_hash_table_iter_init(&files, world->files);
    void *name = NULL;
    void *bytes = NULL;
    while (g_hash_table_iter_next(&files, &name, &bytes)) {
        test_write(folder, name, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    }
    return folder;
}

/* Takes the report. */
static double take_number(json_t *report, const char *key) {
    const double number = test_number(report, key);
    json_decref(report);
    return number;
}

static void test_a_trace_keeps_the_degree_and_replay_may_change_it(void) {
    const char *world = save_world();
    const char *trace = test_path(test_folder(), "a.trace");
    const double all = take_number(test_cellar_json("fly", world, "--strict", NULL), "memory_end");
    const double none = take_number(
        test_cellar_json("fly", world, "--strict", "--harmonics", "0", "--trace", trace, NULL),
        "memory_end");
    g_assert_cmpfloat(none, <, all);
    g_assert_cmpfloat(take_number(test_cellar_json("replay", trace, NULL), "memory_end"), ==, none);
    g_assert_cmpfloat(
        take_number(test_cellar_json("replay", trace, "--harmonics", "3", NULL), "memory_end"), ==,
        all);
}

static double count_always_splats(const char *world) {
    json_t *report = test_cellar_json("inspect", world, NULL);
    const json_t *layers = json_object_get(report, "layers");
    double splats = 0;
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *layer = json_array_get(layers, i);
        if (g_str_equal(json_string_value(json_object_get(layer, "stream")), "always")) {
            splats += test_number(layer, "splats");
        }
    }
    json_decref(report);
    return splats;
}

/* Always-layers are outside it. */
static void test_the_budget_is_a_limit_or_a_target(void) {
    const char *world = save_world();
    const double most =
        take_number(test_cellar_json("fly", world, "--level", "0", NULL), "splats_peak");
    const double least =
        take_number(test_cellar_json("fly", world, "--pixel-error", "1e9", NULL), "splats_peak");
    const double allowed = floor((least + most) / 2);
    g_autofree char *text = g_strdup_printf("%.0f", allowed - count_always_splats(world));
    const double filled = take_number(test_cellar_json("fly", world, "--pixel-error", "1e9",
                                                       "--fill-budgets", "--splats", text, NULL),
                                      "splats_peak");
    g_assert_cmpfloat(filled, >, least);
    g_assert_cmpfloat(filled, <=, allowed);
}

static void test_inspect_deps_and_diff_know_splats(void) {
    const char *world = save_world();
    g_assert_cmpfloat(take_number(test_cellar_json("inspect", world, NULL), "splats"), >, 0);

    json_t *graph = test_cellar_json("deps", world, NULL);
    g_autofree char *nodes = json_dumps(graph, 0);
    json_decref(graph);
    test_assert_contains(nodes, "\"kind\": \"splats\"");

    g_assert_cmpfloat(take_number(test_cellar_json("diff", world, world, NULL), "cells_changed"),
                      ==, 0);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/splat-commands/a-trace-keeps-the-degree-and-replay-may-change-it",
                    test_a_trace_keeps_the_degree_and_replay_may_change_it);
    g_test_add_func("/splat-commands/the-budget-is-a-limit-or-a-target",
                    test_the_budget_is_a_limit_or_a_target);
    g_test_add_func("/splat-commands/inspect-deps-and-diff-know-splats",
                    test_inspect_deps_and_diff_know_splats);
    return g_test_run();
}
