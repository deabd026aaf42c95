/* `inspect` and `deps`, which describe a world from its manifest. */
#include "tests/cook/export/glb_reader.h"
#include "tests/formats/tiny_world.h"

static void test_totals_are_the_worlds(void) {
    const tiny_world *tiny = tiny_world_new();
    g_autoptr(json_t) world = test_cellar_json("inspect", tiny_world_save(tiny), NULL);
    g_assert_cmpfloat(test_number(world, "cells"), ==, TINY_CELLS);
    g_assert_cmpfloat(test_number(world, "placements"), ==, 4);
    g_assert_cmpfloat(test_number(world, "triangles"), ==, 24);
    g_assert_cmpfloat(test_number(world, "splats"), ==, 0);
    g_assert_cmpfloat(test_number(world, "largest_blob"), ==,
                      tiny->blobs[TINY_TERRAIN].decoded_bytes);
    g_assert_cmpfloat(test_number(world, "bytes"), ==,
                      cellar_manifest_size(&tiny->manifest) + tiny->pak_files[0]->len +
                          tiny->pak_files[1]->len);
    g_assert_cmpfloat(json_number_value(test_json_at(world, "bounds/max/0")), ==, 447620.001);
    g_assert_cmpstr(json_string_value(test_json_at(world, "assets/1/needs/0")), ==, "chatter");
    g_assert_cmpfloat(test_number(test_json_at(world, "layers/0"), "triangles"), ==, 16);
}

static void test_min_memory_is_the_least_that_streams(void) {
    const char *cooked = tiny_world_save(tiny_world_new());
    g_autoptr(json_t) world = test_cellar_json("inspect", cooked, NULL);
    for (int shortfall = 0; shortfall <= 1; shortfall++) {
        g_autofree char *memory =
            g_strdup_printf("%.0f", test_number(world, "min_memory") - shortfall);
        const test_run run = test_cellar("export", cooked, "-o", test_path(cooked, "out.glb"),
                                         "--eye", "0,0,0", "--memory", memory, NULL);
        g_assert_cmpint(run.status, ==, shortfall);
    }
}

static void test_a_level_covers_all_layers_and_counts_a_blob_once(void) {
    const tiny_world *tiny = tiny_world_new();
    g_autoptr(json_t) world = test_cellar_json("inspect", tiny_world_save(tiny), "--cells", NULL);
    g_assert_cmpuint(json_array_size(test_json_at(world, "levels")), ==, 2);
    g_assert_cmpstr(json_string_value(test_json_at(world, "cell_list/1/parent")), ==, "root");

    const json_t *coarse = test_json_at(world, "levels/1");
    g_assert_cmpfloat(test_number(coarse, "cells"), ==, 2);
    g_assert_cmpfloat(test_number(coarse, "triangles"), ==, 3 + 8);
    g_assert_cmpfloat(test_number(coarse, "error"), ==, 0.5);

    const uint32_t drawn[] = {TINY_FINE_MESH,   TINY_SMALL_MIPS, TINY_TOP_BAND,
                              TINY_BOTTOM_BAND, TINY_DRAW_LIST,  TINY_TERRAIN};
    double bytes = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(drawn); i++) {
        bytes += tiny->blobs[drawn[i]].decoded_bytes;
    }
    g_assert_cmpfloat(test_number(test_json_at(world, "levels/0"), "bytes"), ==, bytes);
}

static void test_deps_lists_what_an_asset_needs(void) {
    const test_run run = test_cellar("deps", tiny_world_save(tiny_world_new()), NULL);
    test_assert_contains(run.out, "asset wedge\n  needs asset chatter");
    test_assert_contains(run.out, "  mesh wedge, level 1 (1 triangle, ");
    test_assert_contains(run.out, "  material wood\n    texture grain.png");
    test_assert_contains(run.out, "  material grass\n");
}

static void test_why_leads_back_to_the_cells(void) {
    const char *cooked = tiny_world_save(tiny_world_new());
    g_autoptr(json_t) graph = test_cellar_json("deps", cooked, "--why", "chatter", NULL);
    g_autoptr(GString) cells = g_string_new(NULL);
    size_t index = 0;
    const json_t *node = NULL;
    json_array_foreach(test_json_at(graph, "nodes"), index, node) {
        if (strcmp(json_string_value(test_json_at(node, "kind")), "cell") == 0) {
            g_string_append_printf(cells, "%s ", json_string_value(test_json_at(node, "name")));
        }
    }
    g_assert_cmpstr(cells->str, ==, "far piece root ");
    test_assert_contains(test_cellar("deps", cooked, "--why", "chatter", NULL).out,
                         "needed by asset wedge");

    const test_run mistyped = test_cellar("deps", cooked, "--why", "wedg", NULL);
    g_assert_cmpint(mistyped.status, ==, 1);
    test_assert_contains(mistyped.err, "did you mean \"wedge\"?");
}

static void test_names_stay_text(void) {
    tiny_world *tiny = tiny_world_new();
    tiny->assets[tiny->wedge].name = tiny_world_add_text(tiny, "a\"];\\N&lt;\033[2J\xff");
    const char *cooked = tiny_world_save(tiny);
    test_assert_contains(test_cellar("deps", cooked, "--dot", NULL).out,
                         "label=\"a\\\"];\\\\N&amp;lt;");

    const char *const commands[] = {"inspect", "deps"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const test_run run = test_cellar(commands[i], cooked, NULL);
        test_assert_contains(run.out, "a\"];");
        g_assert_null(strchr(run.out, '\033'));
        json_decref(test_cellar_json(commands[i], cooked, NULL));
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/inspect/totals-are-the-worlds", test_totals_are_the_worlds);
    g_test_add_func("/inspect/min-memory-is-the-least-that-streams",
                    test_min_memory_is_the_least_that_streams);
    g_test_add_func("/inspect/a-level-covers-all-layers-and-counts-a-blob-once",
                    test_a_level_covers_all_layers_and_counts_a_blob_once);
    g_test_add_func("/inspect/deps-lists-what-an-asset-needs", test_deps_lists_what_an_asset_needs);
    g_test_add_func("/inspect/why-leads-back-to-the-cells", test_why_leads_back_to_the_cells);
    g_test_add_func("/inspect/names-stay-text", test_names_stay_text);
    return g_test_run();
}
