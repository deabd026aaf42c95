/* `cellar cook` from outside: what it writes, and what it leaves alone. */
#include "tests/cook/whole/worlds.h"

#include <glib/gstdio.h>

static void assert_bounds(cellar_bounds found, cellar_bounds wanted, double tolerance) {
    for (int axis = 0; axis < 3; axis++) {
        g_assert_cmpfloat_with_epsilon(found.min[axis], wanted.min[axis], tolerance);
        g_assert_cmpfloat_with_epsilon(found.max[axis], wanted.max[axis], tolerance);
    }
}

static void assert_level_0_is(const char *source) {
    const test_glb glb = test_glb_read(source);
    const GArray *authored = test_glb_triangles(&glb);
    const char *cooked = test_cook(source);
    const GArray *exported = test_export_level(cooked, 0);
    g_assert_cmpuint(exported->len, ==, authored->len);
    g_assert_cmpfloat_with_epsilon(test_area(exported) / test_area(authored), 1, 1e-4);
    assert_bounds(test_bounds(exported), test_bounds(authored), 0.001);

    g_autoptr(cellar_cooked) opened = cellar_cooked_open(cooked, NULL);
    assert_bounds(opened->manifest.world->bounds, test_bounds(authored), 0.001);
}

static void test_level_0_is_the_authored_model(void) {
    assert_level_0_is(test_write_ball(test_folder(), "ball.glb", 12, 0xff0000));
    assert_level_0_is(test_write_hills(test_folder(), "hills.glb", 150));
}

static void test_placements_stand_where_their_rows_say(void) {
    const struct {
        const char *csv;
        cellar_bounds bounds;
    } cases[] = {
        {"asset,x,y,z,yaw\nbox,10,20,30,90\n", {{10, 20, 29}, {14, 22, 30}}},
        {"asset,x,y,z,sx\nbox,10,20,30,-2\n", {{8, 20, 30}, {10, 22, 34}}},
        {"asset,x,y,z\nbox,447600.013,-90000.507,-84900.011\n",
         {{447600.013, -90000.507, -84900.011}, {447601.013, -89998.507, -84896.011}}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const GArray *exported = test_export_level(test_cook(test_write_world(cases[i].csv)), 0);
        assert_bounds(test_bounds(exported), cases[i].bounds, 0.0005);
    }
}

static void test_stated_bounds_are_exact_for_turned_models(void) {
    const char *cooked =
        test_cook(test_write_world("asset,x,y,z,yaw,pitch,scale\nball,5,5,5,45,30,10\n"));
    g_autoptr(cellar_cooked) opened = cellar_cooked_open(cooked, NULL);
    assert_bounds(opened->manifest.world->bounds, test_bounds(test_export_level(cooked, 0)), 0.001);
}

static void test_bytes_do_not_depend_on_threads_folder_order_or_cache(void) {
    g_autofree char *csv = test_scatter(1500, 700);
    const char *wanted = test_digest(test_cook(test_write_world(csv)));

    g_auto(GStrv) lines = g_strsplit(g_strchomp(csv), "\n", -1);
    g_autoptr(GString) reversed = g_string_new(lines[0]);
    for (guint i = g_strv_length(lines) - 1; i > 0; i--) {
        g_string_append_printf(reversed, "\n%s", lines[i]);
    }
    const char *elsewhere = test_write_world(reversed->str);
    const char *threads[] = {"-j1", "--jobs=7"};
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        const char *cooked = test_path(test_folder(), "out");
        g_autoptr(json_t) report =
            test_cellar_json("cook", elsewhere, "-o", cooked, threads[i], NULL);
        g_assert_cmpstr(test_digest(cooked), ==, wanted);
        g_assert_cmpfloat(test_number(report, i == 0 ? "reused" : "built"), ==, 0);
    }
}

static void test_a_failed_cook_names_the_file_and_changes_nothing(void) {
    const char *cooked = test_cook(test_write_world("asset,x,y,z\nbox,0,0,0\n"));
    const char *before = test_digest(cooked);
    const char *folder = test_folder();
    test_write(folder, "empty.glb", "", 0);
    test_write(folder, "half.glb", "glTF\2\0\0\0\xff\xff\0\0", 12);
    test_write(folder, "text.fbx", "a shopping list", -1);
    test_write(folder, "world.json", "{\"assets\": {", -1);

    const char *names[] = {"absent.glb", "empty.glb", "half.glb", "text.fbx", "world.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const test_run run = test_cellar("cook", test_path(folder, names[i]), "-o", cooked, NULL);
        g_assert_cmpint(run.status, ==, 1);
        test_assert_contains(run.err, names[i]);
        g_assert_cmpstr(test_digest(cooked), ==, before);
    }

    const char *fresh = test_path(folder, "fresh");
    test_cellar("cook", test_path(folder, "empty.glb"), "-o", fresh, NULL);
    g_assert_false(g_file_test(fresh, G_FILE_TEST_EXISTS));
}

static void test_every_fault_is_listed_and_keep_going_cooks_the_rest(void) {
    const char *world = test_write_world("asset,x,y,z\nbox,0,0,0\nbxo,0,0,0\nball,9,0,0\n");
    test_write(world, "ball.glb", "glTF", -1);
    const char *cooked = test_path(test_folder(), "out");

    const test_run run = test_cellar("cook", world, "-o", cooked, NULL);
    test_assert_contains(run.err, "things.csv:3");
    test_assert_contains(run.err, "ball.glb");
    g_assert_false(g_file_test(cooked, G_FILE_TEST_EXISTS));

    g_assert_cmpint(test_cellar("cook", world, "-o", cooked, "--keep-going", NULL).status, ==, 1);
    g_assert_cmpuint(test_export_level(cooked, 0)->len, ==, 12);
}

static void test_only_its_own_files_are_removed_and_damage_is_mended(void) {
    const char *cooked = test_cook(test_write_world("asset,x,y,z\nbox,0,0,0\n"));
    const char *mine = test_write(cooked, "music.pak", "mine", -1);
    const char *world = test_write_world("asset,x,y,z\nbox,9,0,0\n");
    json_decref(test_cellar_json("cook", world, "-o", cooked, NULL));
    g_assert_cmpint(g_remove(mine), ==, 0);
    const char *wanted = test_digest(test_cook(world));
    g_assert_cmpstr(test_digest(cooked), ==, wanted);

    g_autofree char *first_pak = g_strndup(wanted, strcspn(wanted, " "));
    test_write(cooked, first_pak, "damaged", -1);
    json_decref(test_cellar_json("cook", world, "-o", cooked, NULL));
    g_assert_cmpstr(test_digest(cooked), ==, wanted);
}

static void test_wrong_usage_has_its_own_status(void) {
    const char *world = test_write_world("asset,x,y,z\n");
    const char *options[][2] = {{"-j", "0"},         {"--cell-size", "-4"}, {"--up", "z"},
                                {"--textures", "x"}, {"--bake", NULL},      {"extra", NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_assert_cmpint(test_cellar("cook", world, options[i][0], options[i][1], NULL).status, ==,
                        2);
    }
}

static void test_a_crowd_on_one_spot_is_parted_until_its_blobs_fit(void) {
    g_autoptr(GString) csv = g_string_new("id,asset,x,y,z\n");
    for (int i = 0; i < 50000; i++) {
        g_string_append_printf(csv, "m%d,,5,0,5\n", i);
    }
    const char *cooked = test_cook(test_write_world(csv->str));
    g_autoptr(cellar_cooked) opened = cellar_cooked_open(cooked, NULL);
    uint32_t entities = 0;
    for (uint32_t i = 0; i < opened->manifest.cell_count; i++) {
        entities += opened->manifest.cells[i].entities;
    }
    g_assert_cmpuint(entities, ==, 50000);
    g_assert_cmpint(test_cellar("verify", cooked, NULL).status, ==, 0);
}

static bool closure_has_asset(const cellar_manifest *manifest, cellar_range closure,
                              const char *name) {
    const uint32_t asset =
        cellar_manifest_find_asset(manifest, cellar_hash_name(name, strlen(name)));
    const cellar_range blobs = manifest->assets[asset].blobs;
    bool has_all = blobs.count > 0;
    for (uint32_t i = 0; i < blobs.count; i++) {
        has_all &=
            cellar_manifest_closure_has(manifest, closure, manifest->indices[blobs.first + i]);
    }
    return has_all;
}

static void test_needs_come_with_the_cell_that_places_them(void) {
    const char *world = test_write_world("asset,x,y,z\nbox,0,0,0\n");
    g_autofree char *sound = g_strnfill(5 << 20, 'a');
    test_write(world, "sound.raw", sound, -1);
    test_write(world, "world.json",
               "{\"assets\": {\"box\": {\"source\": \"box.glb\", \"needs\": [\"ball\"]},"
               "  \"ball\": {\"source\": \"ball.glb\", \"needs\": [\"sound\"]},"
               "  \"sound\": {\"source\": \"sound.raw\", \"kind\": \"data\"}},"
               " \"layers\": [{\"name\": \"world\", \"placements\": [\"things.csv\"]}]}",
               -1);
    g_autoptr(cellar_cooked) opened = cellar_cooked_open(test_cook(world), NULL);
    const cellar_manifest *manifest = &opened->manifest;
    const cellar_cell_record *leaf = &manifest->cells[manifest->cell_count - 1];
    g_assert_true(closure_has_asset(manifest, leaf->closure, "ball"));
    g_assert_true(closure_has_asset(manifest, leaf->play_closure, "sound"));
    g_assert_false(closure_has_asset(manifest, leaf->play_closure, "ball"));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/cook/level-0-is-authored", test_level_0_is_the_authored_model);
    g_test_add_func("/cook/placements", test_placements_stand_where_their_rows_say);
    g_test_add_func("/cook/exact-bounds", test_stated_bounds_are_exact_for_turned_models);
    g_test_add_func("/cook/same-bytes", test_bytes_do_not_depend_on_threads_folder_order_or_cache);
    g_test_add_func("/cook/failure", test_a_failed_cook_names_the_file_and_changes_nothing);
    g_test_add_func("/cook/keep-going", test_every_fault_is_listed_and_keep_going_cooks_the_rest);
    g_test_add_func("/cook/own-files", test_only_its_own_files_are_removed_and_damage_is_mended);
    g_test_add_func("/cook/usage", test_wrong_usage_has_its_own_status);
    g_test_add_func("/cook/crowd-on-one-spot",
                    test_a_crowd_on_one_spot_is_parted_until_its_blobs_fit);
    g_test_add_func("/cook/needs", test_needs_come_with_the_cell_that_places_them);
    return g_test_run();
}
