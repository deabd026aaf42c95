/* Whole worlds as 3D Tiles. tests/interop has other people's programs read them. */
#include "cook/export/tiles/tileset.h"
#include "tests/cook/whole/worlds.h"
#include "tests/formats/tiny_world.h"

/* What a walk through a tileset has met. */
typedef struct survey {
    GArray *leaf_triangles; /* test_triangle */
    guint contents;
    guint tilesets;
} survey;

static void release_json(void *json) {
    json_decref(json);
}

static const json_t *load_json(const char *path) {
    json_t *json = json_load_file(path, 0, NULL);
    g_assert_nonnull(json);
    g_test_queue_destroy(release_json, json);
    return json;
}

static const char *resolve(const char *from, const json_t *tile) {
    const char *uri = json_string_value(test_json_at(tile, "content/uri"));
    g_assert_null(strpbrk(uri, " #?"));
    g_autofree char *folder = g_path_get_dirname(from);
    g_autofree char *name = g_uri_unescape_string(uri, NULL);
    return test_path(folder, name);
}

static double number_at(const json_t *list, size_t index) {
    return json_number_value(json_array_get(list, index));
}

/* Back in the world's Y-up space. */
static cellar_bounds bounds_of(const json_t *volume) {
    const json_t *box = test_json_at(volume, "box");
    const double centre[3] = {number_at(box, 0), number_at(box, 2), -number_at(box, 1)};
    const double half[3] = {number_at(box, 3), number_at(box, 11), number_at(box, 7)};
    cellar_bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = centre[axis] - half[axis];
        bounds.max[axis] = centre[axis] + half[axis];
    }
    return bounds;
}

static void assert_holds(cellar_bounds outer, cellar_bounds inner, double most_to_spare) {
    for (int axis = 0; axis < 3; axis++) {
        const double below = inner.min[axis] - outer.min[axis];
        const double above = outer.max[axis] - inner.max[axis];
        g_assert_cmpfloat(fmin(below, above), >=, 0);
        g_assert_cmpfloat(fmax(below, above), <=, most_to_spare);
    }
}

static void walk(survey *found, const char *path, const json_t *tile) {
    const cellar_bounds bounds = bounds_of(test_json_at(tile, "boundingVolume"));
    const json_t *children = json_object_get(tile, "children");
    g_assert_true(children == NULL || json_array_size(children) > 0);
    size_t index = 0;
    const json_t *child = NULL;
    json_array_foreach(children, index, child) {
        g_assert_cmpfloat(test_number(child, "geometricError"), <,
                          test_number(tile, "geometricError"));
        assert_holds(bounds, bounds_of(test_json_at(child, "boundingVolume")), INFINITY);
        walk(found, path, child);
    }
    if (children != NULL && json_object_get(tile, "content") == NULL) {
        return;
    }

    const char *content = resolve(path, tile);
    if (g_str_has_suffix(content, ".json")) {
        const json_t *root = test_json_at(load_json(content), "root");
        g_assert_null(children);
        g_assert_cmpstr(json_string_value(test_json_at(root, "refine")), ==, "REPLACE");
        assert_holds(bounds, bounds_of(test_json_at(root, "boundingVolume")), 0);
        found->tilesets++;
        walk(found, content, root);
        return;
    }
    const test_glb glb = test_glb_read(content);
    const GArray *triangles = test_glb_triangles(&glb);
    assert_holds(bounds, test_bounds(triangles), INFINITY);
    found->contents++;
    if (children == NULL) {
        g_assert_cmpfloat(test_number(tile, "geometricError"), ==, 0);
        g_array_append_vals(found->leaf_triangles, triangles->data, triangles->len);
    }
}

/* Checks the rules of 3D Tiles on its way. */
static survey survey_tileset(const char *path) {
    const json_t *tileset = load_json(path);
    const json_t *root = test_json_at(tileset, "root");
    g_assert_cmpstr(json_string_value(test_json_at(tileset, "asset/version")), ==, "1.1");
    g_assert_cmpfloat(test_number(tileset, "geometricError"), >,
                      test_number(root, "geometricError"));

    survey found = {.leaf_triangles = g_array_new(FALSE, FALSE, sizeof(test_triangle))};
    g_test_queue_destroy((GDestroyNotify)g_array_unref, found.leaf_triangles);
    walk(&found, path, root);
    return found;
}

static const char *export_to(const char *cooked, const char *path, const char *option) {
    const test_run run = test_cellar("export", cooked, "-o", path, option, NULL);
    g_assert_cmpstr(run.err, ==, "");
    g_assert_cmpint(run.status, ==, 0);
    return path;
}

static const char *new_tileset_path(void) {
    return test_path(test_folder(), "tileset.json");
}

static guint count_files(const char *folder, const char *suffix) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    guint count = 0;
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
        count += g_str_has_suffix(name, suffix) ? 1 : 0;
    }
    return count;
}

static void export_split(const char *cooked_folder, const char *path, uint32_t threads) {
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(cooked_folder, NULL);
    cellar_progress progress = {0};
    const cellar_tileset_desc desc = {.cooked = cooked,
                                      .path = path,
                                      .split_cells = 8,
                                      .thread_count = threads,
                                      .progress = &progress};
    cellar_tileset_totals totals;
    g_assert_true(cellar_tileset_export(&desc, &totals, NULL));
    g_assert_cmpuint(progress.done, ==, progress.total);
}

static void test_the_leaves_are_level_0_whole_or_split_on_any_threads(void) {
    g_autofree char *csv = test_scatter(90, 300);
    const char *cooked = test_cook(test_write_world(csv));
    const GArray *wanted = test_export_level(cooked, 0);
    const char *folders[] = {test_folder(), test_folder(), test_folder()};
    const char *paths[] = {test_path(folders[0], "new/a b#é.json"), test_path(folders[1], "t.json"),
                           test_path(folders[2], "t.json")};
    export_to(cooked, paths[0], NULL);
    export_split(cooked, paths[1], 1);
    export_split(cooked, paths[2], 4);

    const survey whole = survey_tileset(paths[0]);
    const survey split = survey_tileset(paths[1]);
    g_assert_cmpuint(whole.leaf_triangles->len, ==, wanted->len);
    g_assert_cmpfloat_with_epsilon(test_area(whole.leaf_triangles), test_area(wanted), 1e-6);
    g_assert_cmpuint(split.leaf_triangles->len, ==, wanted->len);
    g_assert_cmpuint(split.contents, ==, whole.contents);
    g_assert_cmpuint(whole.tilesets, ==, 0);
    g_assert_cmpuint(split.tilesets, >, 4);

    const char *files = test_path(folders[1], "t.tiles");
    g_assert_cmpstr(test_digest(files), ==, test_digest(test_path(folders[2], "t.tiles")));
    /* Most tiles have the ball, whose texture and levels are files of their own. */
    g_assert_cmpuint(whole.contents, >, 30);
    g_assert_cmpuint(count_files(files, ".png"), ==, 1);
    g_assert_cmpuint(count_files(files, ".bin"), >=, 1);
    g_assert_cmpuint(count_files(files, ".bin"), <=, 5);
}

static void test_far_mirrored_and_framed_things_are_in_tight_boxes(void) {
    const char *cooked = tiny_world_save(tiny_world_new());
    const char *path = export_to(cooked, new_tileset_path(), NULL);
    const survey found = survey_tileset(path);
    const GArray *plain = test_export_level(cooked, 0);
    enum { WEDGE_TRIANGLES = 4 * 4 };
    g_assert_cmpmem(found.leaf_triangles->data, WEDGE_TRIANGLES * sizeof(test_triangle),
                    plain->data, WEDGE_TRIANGLES * sizeof(test_triangle));

    const json_t *piece = test_json_at(load_json(path), "root/children/0/children/0/children/1");
    const test_glb glb = test_glb_read(resolve(path, piece));
    assert_holds(bounds_of(test_json_at(piece, "boundingVolume")),
                 test_bounds(test_glb_triangles(&glb)), 0.002);
}

static void test_terrain_has_its_skirts(void) {
    enum { SIDE = 129, QUADS = (SIDE - 1) * (SIDE - 1), INNER_EDGES = 4 * (SIDE - 1) };
    const char *folder = test_folder();
    g_autofree uint16_t *heights = g_new0(uint16_t, (size_t)SIDE * SIDE);
    test_write(folder, "height.r16", heights, sizeof(uint16_t) * SIDE * SIDE);
    test_write(folder, "world.json",
               "{\"terrain\": {\"heightmap\": \"height.r16\", \"size\": [256, 256],"
               " \"height\": [0, 50]}}",
               -1);
    const survey found = survey_tileset(export_to(test_cook(folder), new_tileset_path(), NULL));
    g_assert_cmpuint(found.leaf_triangles->len, ==, 2 * (QUADS + INNER_EDGES));
    g_assert_cmpfloat(test_bounds(found.leaf_triangles).min[1], <, 0);
}

static void test_every_layer_that_draws_is_a_named_tile(void) {
    const char *folder = test_write_world("asset,x,y,z\nbox,0,0,0\n");
    test_write(folder, "marks.csv", "id,asset,x,y,z\nspawn,,900,0,0\n", -1);
    test_write(folder, "crypt.csv", "id,asset,x,y,z\ntomb,box,1,0,0\n", -1);
    test_write(folder, "fair.csv", "id,asset,x,y,z\nstall,box,2,0,0\n", -1);
    g_autofree char *world =
        g_strdup("{'assets': {'box': 'box.glb'}, 'layers': ["
                 "{'name': 'marks', 'placements': ['marks.csv']},"
                 "{'name': 'sky', 'stream': 'always', 'placements': ['things.csv']},"
                 "{'name': 'crypt', 'stream': 'zone', 'placements': ['crypt.csv'],"
                 " 'volume': {'min': [0, 1, 2], 'max': [10, 20, 30]}},"
                 "{'name': 'fair', 'stream': 'trigger', 'placements': ['fair.csv']}]}");
    test_write(folder, "world.json", g_strdelimit(world, "'", '"'), -1);

    const char *path = export_to(test_cook(folder), new_tileset_path(), NULL);
    g_assert_cmpuint(survey_tileset(path).leaf_triangles->len, ==, 3 * 12);
    const json_t *layers = test_json_at(load_json(path), "root/children");
    g_assert_cmpuint(json_array_size(layers), ==, 3);
    g_assert_cmpstr(json_string_value(test_json_at(layers, "0/extras/layer")), ==, "sky");
    g_assert_cmpstr(json_string_value(test_json_at(layers, "2/extras/stream")), ==, "trigger");
    assert_holds(bounds_of(test_json_at(layers, "1/viewerRequestVolume")),
                 (cellar_bounds){{0, 1, 2}, {10, 20, 30}}, 0.002);
}

static test_glb only_content(const char *path) {
    return test_glb_read(
        resolve(path, test_json_at(load_json(path), "root/children/0/children/0")));
}

static void test_gpu_instances_are_all_but_the_mirrored(void) {
    const char *cooked = test_cook(test_write_world("asset,x,y,z,sx\nbox,447601,0,9,1\n"
                                                    "box,447602,0,9,1\nbox,447603,0,9,1\n"
                                                    "box,447604,0,9,1\nbox,447609,0,9,-1\n"));
    const test_glb glb = only_content(export_to(cooked, new_tileset_path(), "--gpu-instancing"));
    g_assert_cmpuint(json_array_size(test_json_at(glb.json, "nodes")), ==, 2);
    g_assert_cmpuint(json_array_size(test_json_at(glb.json, "extensionsRequired")), ==, 1);

    const json_t *node = test_json_at(glb.json, "nodes/0");
    const float *moves = test_glb_values(
        &glb, test_json_at(node, "extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION"));
    double sum_x = 0;
    for (size_t i = 0; i < 4; i++) {
        sum_x += number_at(test_json_at(node, "translation"), 0) + moves[3 * i];
    }
    g_assert_cmpfloat(sum_x, ==, 4 * 447602.5);
}

/* Its harmonics of degree 1 are 0.1, 0.2 and 0.3 in red. */
static void write_one_splat(const char *folder) {
    static const struct {
        const char *name;
        float value;
    } PROPERTIES[] = {
        {"x", 1},           {"y", 2},        {"z", 3},           {"f_dc_0", 0.5F},
        {"f_dc_1", 0},      {"f_dc_2", 0},   {"f_rest_0", 0.1F}, {"f_rest_1", 0.2F},
        {"f_rest_2", 0.3F}, {"f_rest_3", 0}, {"f_rest_4", 0},    {"f_rest_5", 0},
        {"f_rest_6", 0},    {"f_rest_7", 0}, {"f_rest_8", 0},    {"opacity", 0},
        {"scale_0", -1},    {"scale_1", -2}, {"scale_2", -3},    {"rot_0", 0.8F},
        {"rot_1", 0},       {"rot_2", 0.6F}, {"rot_3", 0},
    };
    g_autoptr(GString) file =
        g_string_new("ply\nformat binary_little_endian 1.0\nelement vertex 1\n");
    for (size_t i = 0; i < G_N_ELEMENTS(PROPERTIES); i++) {
        g_string_append_printf(file, "property float %s\n", PROPERTIES[i].name);
    }
    g_string_append(file, "end_header\n");
    for (size_t i = 0; i < G_N_ELEMENTS(PROPERTIES); i++) {
        g_string_append_len(file, (const char *)&PROPERTIES[i].value, sizeof(float));
    }
    test_write(folder, "one.ply", file->str, (gssize)file->len);
}

static const float *splat_values(const test_glb *glb, const char *name) {
    g_autofree char *path =
        g_strconcat("meshes/0/primitives/0/attributes/KHR_gaussian_splatting:", name, NULL);
    return test_glb_values(glb, test_json_at(glb->json, path));
}

static void test_splats_are_mirrored_in_their_values_not_by_their_node(void) {
    const char *folder = test_folder();
    write_one_splat(folder);
    test_write(folder, "world.json",
               "{\"assets\": {\"one\": {\"source\": \"one.ply\", \"up\": \"y\"}},"
               " \"layers\": [{\"name\": \"all\", \"placements\": [\"all.csv\"]}]}",
               -1);
    for (int sign = -1; sign <= 1; sign += 2) {
        g_autofree char *csv = g_strdup_printf("asset,x,y,z,sx\none,9,0,9,%d\n", sign);
        test_write(folder, "all.csv", csv, -1);
        const test_glb glb = only_content(export_to(test_cook(folder), new_tileset_path(), NULL));
        const json_t *primitive = test_json_at(glb.json, "meshes/0/primitives/0");
        const float *position =
            test_glb_values(&glb, test_json_at(primitive, "attributes/POSITION"));
        const float *rotation = splat_values(&glb, "ROTATION");

        g_assert_null(json_object_get(test_json_at(glb.json, "nodes/0"), "scale"));
        g_assert_cmpfloat(test_number(primitive, "mode"), ==, 0);
        g_assert_cmpfloat_with_epsilon(position[0], sign, 1e-3);
        g_assert_cmpfloat_with_epsilon(rotation[1] * rotation[3], sign * 0.6 * 0.8, 0.01);
        g_assert_cmpfloat_with_epsilon(splat_values(&glb, "SCALE")[1], exp(-2), 0.01);
        g_assert_cmpfloat_with_epsilon(splat_values(&glb, "OPACITY")[0], 0.5, 0.01);
        g_assert_cmpfloat_with_epsilon(splat_values(&glb, "SH_DEGREE_0_COEF_0")[0], 0.5, 0.01);
        g_assert_cmpfloat_with_epsilon(splat_values(&glb, "SH_DEGREE_1_COEF_0")[0], 0.1, 0.01);
        g_assert_cmpfloat_with_epsilon(splat_values(&glb, "SH_DEGREE_1_COEF_2")[0], sign * 0.3,
                                       0.01);
    }
}

static void test_the_globe_has_east_north_and_up(void) {
    const char *cooked = tiny_world_save(tiny_world_new());
    const char *equator = export_to(cooked, new_tileset_path(), "--globe=90,0,100");
    const double wanted[16] = {-1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 6378137 + 100, 0, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        const double found = number_at(test_json_at(load_json(equator), "root/transform"), i);
        g_assert_cmpfloat_with_epsilon(found, wanted[i], 1e-6);
    }

    double pole[16];
    cellar_globe_transform(&(cellar_globe_place){.latitude_deg = 90, .anchor = {1, 2, 3}}, pole);
    g_assert_cmpfloat_with_epsilon(pole[12], -3, 1e-6);
    g_assert_cmpfloat_with_epsilon(pole[13], -1, 1e-6);
    g_assert_cmpfloat_with_epsilon(pole[14], 6356752.3142 - 2, 1e-3);
}

static void test_a_new_export_removes_only_stale_tiles_and_a_failed_one_nothing(void) {
    const char *folder = test_folder();
    const char *path = test_path(folder, "tileset.json");
    const char *files = test_path(folder, "tileset.tiles");
    export_to(tiny_world_save(tiny_world_new()), path, NULL);
    const char *mine[] = {test_write(folder, "index.html", "mine", -1),
                          test_write(files, "tree.glb", "mine", -1)};
    const char *before = test_digest(files);

    tiny_world *damaged = tiny_world_new();
    damaged->frame.matrix[0][3] += 1;
    damaged->pak_files[1]->data[damaged->blobs[TINY_TERRAIN].offset] ^= 1;
    const test_run run = test_cellar("export", tiny_world_save(damaged), "-o", path, NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, ".pak");
    g_assert_cmpstr(test_digest(files), ==, before);
    g_assert_cmpuint(survey_tileset(path).contents, ==, TINY_CELLS);

    export_to(test_cook(test_write_world("asset,x,y,z\nbox,0,0,0\n")), path, NULL);
    g_assert_cmpuint(survey_tileset(path).contents, ==, 1);
    g_assert_cmpuint(count_files(files, ""), ==, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(mine); i++) {
        g_assert_true(g_file_test(mine[i], G_FILE_TEST_EXISTS));
    }
}

static void test_other_json_is_not_replaced_nor_an_option_ignored(void) {
    const char *cooked = tiny_world_save(tiny_world_new());
    const char *folder = test_folder();
    const char *world = test_write(folder, "world.json", "{\"assets\": {}}", -1);
    const char *before = test_digest(folder);
    const test_run refused = test_cellar("export", cooked, "-o", world, NULL);
    g_assert_cmpint(refused.status, ==, 1);
    test_assert_contains(refused.err, "is no tileset");

    const char *path = test_path(folder, "tileset.json");
    const test_run runs[] = {
        test_cellar("export", cooked, "-o", path, "--level", "1", NULL),
        test_cellar("export", cooked, "-o", path, "--layer", "fair", NULL),
        test_cellar("export", cooked, "-o", path, "--globe", "0,91,0", NULL),
        test_cellar("export", cooked, "-o", path, "--anchor", "0,0,0", NULL),
        test_cellar("export", cooked, "-o", test_path(folder, "a.glb"), "--globe", "0,0,0", NULL),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_assert_cmpint(runs[i].status, ==, 2);
    }
    g_assert_cmpstr(test_digest(folder), ==, before);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/tiles/the-leaves-are-level-0-whole-or-split-on-any-threads",
                    test_the_leaves_are_level_0_whole_or_split_on_any_threads);
    g_test_add_func("/tiles/far-mirrored-and-framed-things-are-in-tight-boxes",
                    test_far_mirrored_and_framed_things_are_in_tight_boxes);
    g_test_add_func("/tiles/terrain-has-its-skirts", test_terrain_has_its_skirts);
    g_test_add_func("/tiles/every-layer-that-draws-is-a-named-tile",
                    test_every_layer_that_draws_is_a_named_tile);
    g_test_add_func("/tiles/gpu-instances-are-all-but-the-mirrored",
                    test_gpu_instances_are_all_but_the_mirrored);
    g_test_add_func("/tiles/splats-are-mirrored-in-their-values-not-by-their-node",
                    test_splats_are_mirrored_in_their_values_not_by_their_node);
    g_test_add_func("/tiles/the-globe-has-east-north-and-up", test_the_globe_has_east_north_and_up);
    g_test_add_func("/tiles/a-new-export-removes-only-stale-tiles-and-a-failed-one-nothing",
                    test_a_new_export_removes_only_stale_tiles_and_a_failed_one_nothing);
    g_test_add_func("/tiles/other-json-is-not-replaced-nor-an-option-ignored",
                    test_other_json_is_not_replaced_nor_an_option_ignored);
    return g_test_run();
}
