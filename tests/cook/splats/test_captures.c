/* Captures in whole cooks. */
#include "cook/inspect/cut.h"
#include "tests/cook/whole/watching.h"
#include "tests/support/support.h"

#include <string.h>

enum { HARMONICS = 9, FLOATERS = 5 };

static const float SPLAT_M = 0.01f;

typedef struct ply_row {
    float position[3];
    float color[3];
    float harmonics[HARMONICS];
    float opacity;
    float scale[3];
    float rotation[4];
} ply_row;

/* Splat i of a floor that is 4 m wide and upright in the file. */
static ply_row floor_row(int side, int i) {
    const int row = i / side;
    const float x = 4 * (float)(i % side) / (float)side;
    const float z = 4 * (float)row / (float)side;
    return (ply_row){
        .position = {x, 0, z},
        .color = {x - 2, z - 2, 0},
        .harmonics = {x / 10},
        .opacity = 3,
        .scale = {logf(SPLAT_M), logf(SPLAT_M / 4), logf(SPLAT_M)},
        .rotation = {1, 0, 0, 0},
    };
}

/* The floaters are 5 km above the floor. */
static const char *write_floor(const char *folder, int side, int floaters) {
    g_autoptr(GString) file = g_string_new("ply\nformat binary_little_endian 1.0\n");
    g_string_append_printf(file, "element vertex %d\n", side * side + floaters);
    g_auto(GStrv) names = g_strsplit(
        "x y z f_dc_0 f_dc_1 f_dc_2 f_rest_0 f_rest_1 f_rest_2 f_rest_3 f_rest_4 f_rest_5 f_rest_6 "
        "f_rest_7 f_rest_8 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3",
        " ", 0);
    for (char **name = names; *name != NULL; name++) {
        g_string_append_printf(file, "property float %s\n", *name);
    }
    g_string_append(file, "end_header\n");
    for (int i = 0; i < side * side + floaters; i++) {
        ply_row row = floor_row(side, i);
        row.position[1] = i < side * side ? 0 : 5000;
        g_string_append_len(file, (const char *)&row, sizeof(row));
    }
    return test_write(folder, "floor.ply", file->str, (gssize)file->len);
}

/* Its assets are "box", and "floor" with these further keys. */
static void write_world(const char *folder, double cell_size_m, const char *keys, const char *csv) {
    test_write_box(folder, "box.glb", 1, 2, 4);
    g_autofree char *json = g_strdup_printf(
        "{\"cell_size\": %g, \"assets\": {\"box\": \"box.glb\", \"floor\": {\"source\": "
        "\"floor.ply\", \"up\": \"y\"%s}}, \"layers\": [{\"name\": \"all\", \"placements\": "
        "[\"all.csv\"]}]}",
        cell_size_m, keys);
    test_write(folder, "world.json", json, -1);
    test_write(folder, "all.csv", csv != NULL ? csv : "id,asset,x,y,z\nf,floor,0,0,0\n", -1);
}

static cellar_cooked *cook_and_verify(const char *folder) {
    const char *output = test_cook(folder);
    const test_run run = test_cellar("verify", output, NULL);
    g_assert_cmpstr(run.err, ==, "");
    g_assert_cmpint(run.status, ==, 0);
    return cellar_cooked_open(output, NULL);
}

static cellar_cut_totals measure_level(const cellar_cooked *cooked, uint32_t level) {
    g_autoptr(GArray) cut = cellar_cut_at_level(&cooked->manifest, level);
    return cellar_cut_measure(&cooked->manifest, cut);
}

/* Each splat must be the floor's, with its own harmonics, and none may come twice. */
static void find_on_floor(const cellar_cooked *cooked, const cellar_part_record *parts, int side,
                          GHashTable *found) {
    g_auto(cellar_decoded) piece = {0};
    g_auto(cellar_decoded) band = {0};
    g_assert_true(cellar_cooked_read_blob(cooked, parts[0].mesh, &piece, NULL));
    g_assert_true(cellar_cooked_read_blob(cooked, parts[1].mesh, &band, NULL));
    for (uint32_t i = 0; i < piece.splats.header.count; i++) {
        const cellar_splat_values splat = cellar_splats_value(&piece.splats, i);
        const int index = (int)(lroundf(splat.position[2] * (float)side / 4) * side +
                                lroundf(splat.position[0] * (float)side / 4));
        const ply_row row = floor_row(side, index);
        float harmonics[HARMONICS];
        cellar_splats_band_value(&band.splats, i, harmonics);
        g_assert_cmpfloat_with_epsilon(splat.position[0], row.position[0], 1e-4);
        g_assert_cmpfloat_with_epsilon(splat.color[1], 0.5 + 0.2820948 * row.color[1], 2e-3);
        g_assert_cmpfloat_with_epsilon(harmonics[0], row.harmonics[0], 4e-3);
        g_assert_true(g_hash_table_add(found, GINT_TO_POINTER(index)));
    }
}

static void assert_level_0_is_the_floor(const cellar_cooked *cooked, int side, int floaters) {
    g_autoptr(GArray) cut = cellar_cut_at_level(&cooked->manifest, 0);
    g_autofree bool *needed = cellar_cut_blobs(&cooked->manifest, cut);
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < cooked->manifest.part_count; i++) {
        const cellar_part_record *part = &cooked->manifest.parts[i];
        if (needed[part->mesh] && cooked->manifest.blobs[part->mesh].kind == CELLAR_BLOB_SPLATS) {
            needed[part->mesh] = false;
            find_on_floor(cooked, part, side, found);
        }
    }
    g_assert_cmpuint(g_hash_table_size(found), ==, side * side + floaters);
}

static void test_a_big_capture_is_cut_and_each_level_is_a_quarter(void) {
    enum { SIDE = 270 };
    const char *folder = test_folder();
    write_floor(folder, SIDE, 0);
    write_world(folder, 1, "", NULL);
    g_autoptr(cellar_cooked) cooked = cook_and_verify(folder);
    assert_level_0_is_the_floor(cooked, SIDE, 0);
    g_assert_cmpuint(measure_level(cooked, 0).cells, >=, 16);
    g_assert_cmpfloat_with_epsilon(cooked->manifest.world->bounds.min[0], -3 * SPLAT_M, 1e-5);
    g_assert_cmpfloat_with_epsilon(cooked->manifest.world->bounds.max[1], 0.75 * SPLAT_M, 1e-5);

    const uint32_t last = cellar_cut_level_count(&cooked->manifest) - 1;
    g_assert_cmpuint(measure_level(cooked, last).splats, <=, SIDE * SIDE / 16);
    for (uint32_t level = 1; level <= 2; level++) {
        const cellar_cut_totals finer = measure_level(cooked, level - 1);
        const cellar_cut_totals coarser = measure_level(cooked, level);
        g_assert_cmpuint(coarser.splats, <=, finer.splats / 2);
        g_assert_cmpfloat(coarser.error_m, >, finer.error_m);
        /* The splats' spacing says how far their members must have moved. */
        const double spacing_m = 4 / sqrt((double)coarser.splats);
        g_assert_cmpfloat(coarser.error_m, >, spacing_m / 2);
        g_assert_cmpfloat(coarser.error_m, <, 4 * spacing_m);
    }
}

static void test_a_dynamic_capture_is_whole_and_has_levels(void) {
    enum { SIDE = 260 };
    const char *folder = test_folder();
    write_floor(folder, SIDE, 0);
    write_world(folder, 1, ", \"dynamic\": true", NULL);
    g_autoptr(cellar_cooked) cooked = cook_and_verify(folder);
    assert_level_0_is_the_floor(cooked, SIDE, 0);
    g_assert_cmpuint(measure_level(cooked, 0).cells, ==, 1);
    g_assert_cmpuint(cooked->manifest.dynamic_count, ==, 1);
    g_assert_cmpuint(measure_level(cooked, 1).splats, <=, SIDE * SIDE / 4);
}

static void test_threads_and_shards_change_no_byte(void) {
    const char *folder = test_folder();
    write_floor(folder, 100, FLOATERS);
    write_world(folder, 1, "", "asset,x,y,z\nfloor,0,0,0\nfloor,-9,0,0\nbox,5,0,5\n");
    const char *scratch = test_folder();
    const char *one = test_path(scratch, "one");
    const char *many = test_path(scratch, "many");
    const char *cache = test_path(scratch, "cache");
    json_decref(test_cellar_json("cook", folder, "-o", one, "-j", "1", "--no-cache", NULL));
    json_decref(
        test_cellar_json("cook", folder, "--shard", "1/2", "-j", "5", "--cache", cache, NULL));
    json_decref(
        test_cellar_json("cook", folder, "--shard", "2/2", "-j", "5", "--cache", cache, NULL));
    g_autoptr(json_t) report = test_cellar_json("cook", folder, "-o", many, "--cache", cache, NULL);
    g_assert_cmpfloat(test_number(report, "splats"), ==, 2 * (100 * 100 + FLOATERS));
    g_assert_cmpfloat(test_number(report, "built"), <, test_number(report, "reused") / 4);
    g_assert_cmpstr(test_digest(one), ==, test_digest(many));
}

/* Floors and boxes in turn, mirrored and stretched, in one quadrant. */
static char *scatter(int count, double spread_m) {
    GString *csv = g_string_new("asset,x,y,z,yaw,sx,sy,sz\n");
    for (int i = 0; i < 2 * count; i++) {
        g_string_append_printf(csv, "%s,%d,0,%d,%d,%d,1,2\n", i % 2 == 0 ? "floor" : "box",
                               g_test_rand_int_range(20, (int)spread_m),
                               g_test_rand_int_range(20, (int)spread_m), i % 360,
                               i % 3 == 0 ? -1 : 1);
    }
    return g_string_free(csv, FALSE);
}

static void check_far_cells(int side, int count, uint64_t most_far_splats) {
    const char *folder = test_folder();
    write_floor(folder, side, 0);
    g_autofree char *csv = scatter(count, 500);
    write_world(folder, 128, "", csv);
    g_autoptr(cellar_cooked) cooked = cook_and_verify(folder);
    g_assert_cmpuint(measure_level(cooked, 0).splats, ==, (uint64_t)count * side * side);
    for (uint32_t i = 0; i < cooked->manifest.cell_count; i++) {
        g_assert_cmpuint(cooked->manifest.cells[i].splats, <=, 65536);
    }
    const cellar_cut_totals far = measure_level(cooked, UINT8_MAX);
    g_assert_cmpuint(far.splats, <=, most_far_splats);
    g_assert_cmpuint(far.splats, >=, 100);
    g_assert_cmpuint(far.triangles, >, 0);
}

static void test_a_hundred_captures_are_few_splats_from_afar(void) {
    check_far_cells(150, 100, 20000);
}

static void test_thousands_of_captures_merge_across_placements(void) {
    check_far_cells(1, 5000, 1250);
}

static void test_floaters_are_named_and_cost_no_precision(void) {
    const char *folder = test_folder();
    write_floor(folder, 30, FLOATERS);
    write_world(folder, 128, "", NULL);
    const char *output = test_path(test_folder(), "out");
    const test_run run = test_cellar("cook", folder, "-o", output, "--no-cache", NULL);
    test_assert_contains(run.err, "floor.ply: 5 of its 905 splats lie far from the rest");
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(output, NULL);
    assert_level_0_is_the_floor(cooked, 30, FLOATERS);

    /* The crop that it suggests works as it stands. */
    g_autofree char *keys = g_strconcat(", ", strstr(run.err, "\"crop\""), NULL);
    write_world(folder, 128, keys, NULL);
    g_autoptr(cellar_cooked) cropped = cook_and_verify(folder);
    assert_level_0_is_the_floor(cropped, 30, 0);

    write_world(folder, 128,
                ", \"crop\": {\"min\": [-9, -9, -9], \"max\": [9, 9, 9], \"keep\": \"outside\"}",
                NULL);
    g_autoptr(cellar_cooked) sky = cook_and_verify(folder);
    g_assert_cmpuint(measure_level(sky, 0).splats, ==, FLOATERS);
}

static void test_wrong_keys_are_explained(void) {
    static const char *const CASES[][2] = {
        {", \"crop\": {\"min\": [7, 7, 7], \"max\": [9, 9, 9]}", "keeps none of its 100 splats"},
        {", \"crop\": {\"min\": [7, 7, 7], \"max\": [9, 1, 9]}", "\"min\" is above \"max\" in Y"},
        {", \"crop\": {\"min\": [7, 7, 7]}", "\"max\""},
        {", \"crop\": true", "assets.floor.crop"},
        {", \"collision\": \"mesh\"", "splats have no surface"},
        {", \"scale\": 1e8", "reaches past the limit"},
    };
    const char *folder = test_folder();
    write_floor(folder, 10, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        write_world(folder, 128, CASES[i][0], NULL);
        const test_run run =
            test_cellar("cook", folder, "-o", test_path(folder, "out"), "--no-cache", NULL);
        g_assert_cmpint(run.status, ==, 1);
        test_assert_contains(run.err, CASES[i][1]);
    }
}

static void test_a_model_gives_a_capture_its_collision(void) {
    const char *folder = test_folder();
    write_floor(folder, 60, 0);
    for (int cell_size_m = 1; cell_size_m <= 100; cell_size_m *= 100) {
        write_world(folder, cell_size_m, ", \"collision\": \"box.glb\"", NULL);
        g_autoptr(cellar_cooked) cooked = cook_and_verify(folder);
        g_assert_cmpuint(cooked->manifest.fixture_count, >, 0);
    }
}

static void test_a_saved_capture_reloads(void) {
    const char *folder = test_folder();
    write_floor(folder, 20, 0);
    write_world(folder, 128, "", NULL);
    const char *output = test_path(test_folder(), "out");
    test_watch watch = test_watch_start(folder, "world.json", output, test_folder());
    g_assert_cmpfloat(test_number(test_watch_next(&watch), "splats"), ==, 400);
    write_floor(folder, 30, 0);
    g_assert_cmpfloat(test_number(test_watch_next(&watch), "splats"), ==, 900);
    test_watch_stop(&watch, SIGTERM);
    g_assert_cmpstr(test_digest(output), ==, test_digest(test_cook(folder)));
}

static test_run cook_one_splat_named(const char *folder, const char *name, const char *cache) {
    const struct {
        float position[3];
        float scale[3];
        uint8_t color[4];
        uint8_t rotation[4];
    } record = {{1, 2, 3}, {1, 1, 1}, {9, 9, 9, 255}, {255, 128, 128, 128}};
    test_write(folder, name, (const char *)&record, sizeof(record));
    g_autofree char *json =
        g_strdup_printf("{\"assets\": {\"dot\": {\"source\": \"%s\", \"kind\": \"splats\"}}, "
                        "\"layers\": [{\"name\": \"all\", \"placements\": [\"all.csv\"]}]}",
                        name);
    test_write(folder, "world.json", json, -1);
    test_write(folder, "all.csv", "asset,x,y,z\ndot,0,0,0\n", -1);
    return test_cellar("cook", folder, "-o", test_path(folder, "out"), "--cache", cache, NULL);
}

static void test_a_cached_capture_is_refused_where_a_clean_cook_refuses_it(void) {
    const char *folder = test_folder();
    const char *cache = test_folder();
    g_assert_cmpint(cook_one_splat_named(folder, "dot.splat", cache).status, ==, 0);

    const test_run misnamed = cook_one_splat_named(folder, "dot.ply", cache);
    g_assert_cmpint(misnamed.status, ==, 1);
    test_assert_contains(misnamed.err, "does not start as a PLY");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/captures/cut", test_a_big_capture_is_cut_and_each_level_is_a_quarter);
    g_test_add_func("/captures/dynamic", test_a_dynamic_capture_is_whole_and_has_levels);
    g_test_add_func("/captures/same-bytes", test_threads_and_shards_change_no_byte);
    g_test_add_func("/captures/hundred", test_a_hundred_captures_are_few_splats_from_afar);
    g_test_add_func("/captures/swarm", test_thousands_of_captures_merge_across_placements);
    g_test_add_func("/captures/floaters", test_floaters_are_named_and_cost_no_precision);
    g_test_add_func("/captures/wrong-keys", test_wrong_keys_are_explained);
    g_test_add_func("/captures/collision", test_a_model_gives_a_capture_its_collision);
    g_test_add_func("/captures/watch", test_a_saved_capture_reloads);
    g_test_add_func("/captures/misnamed",
                    test_a_cached_capture_is_refused_where_a_clean_cook_refuses_it);
    return g_test_run();
}
