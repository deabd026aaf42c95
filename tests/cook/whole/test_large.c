/* Large models wait until they can be cooked alone, wherever their bytes lie. */
#include "cook/cooker.h"
#include "tests/cook/whole/worlds.h"

#include <glib/gstdio.h>
#include <unistd.h>

enum { LARGE_BYTES = 33 << 20 };

/* One triangle, at the start of a large buffer. */
static void write_tile(const char *world, const char *name) {
    static const float CORNERS[9] = {0, 0, 0, 0, 0, 1, 1, 0, 0};
    g_autofree char *buffer_name = g_strconcat(name, ".bin", NULL);
    const char *buffer = test_write(world, buffer_name, CORNERS, sizeof(CORNERS));
    g_assert_cmpint(truncate(buffer, LARGE_BYTES), ==, 0);

    g_autofree char *text = g_strdup_printf(
        "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}],"
        " 'buffers': [{'uri': '%s', 'byteLength': 36}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 36}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}]}",
        buffer_name);
    g_autofree char *model_name = g_strconcat(name, ".gltf", NULL);
    test_write(world, model_name, g_strdelimit(text, "'", '"'), -1);
}

static const char *write_world(void) {
    const char *world = test_folder();
    write_tile(world, "large");
    write_tile(world, "other");
    test_write(world, "tiles.csv", "asset,x,y,z\nlarge,0,0,0\nother,5,0,0\n", -1);
    test_write(world, "world.json",
               "{\"assets\": {\"large\": \"large.gltf\", \"other\": \"other.gltf\"},"
               " \"layers\": [{\"name\": \"world\", \"placements\": [\"*.csv\"]}]}",
               -1);
    return world;
}

/* The real program, which first adds a byte to the roll. */
static const char *write_counted_program(const char *roll) {
    g_autofree char *quoted_roll = g_shell_quote(roll);
    g_autofree char *quoted_program = g_shell_quote(TEST_CELLAR_PROGRAM);
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\necho >>%s\nexec %s \"$@\"\n", quoted_roll, quoted_program);
    const char *path = test_write(test_folder(), "counted", script, -1);
    g_assert_cmpint(g_chmod(path, 0700), ==, 0);
    return path;
}

static void test_a_model_with_a_large_side_file_is_put_off_and_then_cooked(void) {
    const char *roll = test_path(test_folder(), "roll");
    const cellar_cooker_desc desc = {
        .source = write_world(),
        .output = test_path(test_folder(), "out"),
        .program = write_counted_program(roll),
        .thread_count = 1,
    };
    g_autoptr(cellar_cooker) cooker = cellar_cooker_new(&desc);
    for (int round = 0; round < 2; round++) {
        g_auto(cellar_cook_outcome) outcome = cellar_cooker_run(cooker, &(cellar_progress){0});
        g_assert_true(outcome.is_written);
        g_assert_cmpuint(g_strv_length(outcome.errors), ==, 0);
        g_assert_cmpuint(outcome.triangles, ==, 2);
    }

    /* For each tile, one worker was stopped and another read it. The second cook needed none. */
    GStatBuf status;
    g_assert_cmpint(g_stat(roll, &status), ==, 0);
    g_assert_cmpint(status.st_size, ==, 4);
}

static void test_a_shard_cooks_what_it_has_put_off(void) {
    const char *world = write_world();
    const char *cache = test_folder();
    const char *output = test_path(test_folder(), "out");
    g_autoptr(json_t) share =
        test_cellar_json("cook", world, "-o", output, "--cache", cache, "--shard", "1/1", NULL);
    g_autoptr(json_t) whole = test_cellar_json("cook", world, "-o", output, "--cache", cache, NULL);
    g_assert_cmpfloat(test_number(whole, "triangles"), ==, 2);
    g_assert_cmpfloat(test_number(whole, "built"), ==, 0);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/large/side-file",
                    test_a_model_with_a_large_side_file_is_put_off_and_then_cooked);
    g_test_add_func("/large/shard", test_a_shard_cooks_what_it_has_put_off);
    return g_test_run();
}
