#include <string.h>
#include <unistd.h>

#include "cook/world/world.h"
#include "formats/hash.h"
#include "tests/cook/world/reading.h"

/* With single quotes for double ones, like every world here. */
static const char FULL_WORLD[] =
    "{'version': 1, 'name': 'valley', 'cell_size': 64,"
    " 'terrain': {'heightmap': 'h.r16', 'size': [80, 40], 'height': [4, 21], 'origin': [-4, 7],"
    "             'samples': [9, 5], 'colormap': 'c.jpg'},"
    " 'assets': {'pine': 'models\\\\pine.glb', 'chatter': 'chatter.ogg',"
    "            'inn': {'source': 'inn.fbx', 'scale': 2, 'up': 'z', 'collision': 'hull.obj',"
    "                    'needs': ['pine', 'chatter', 'pine'], 'dynamic': true, 'scene': true}},"
    " 'layers': [{'name': 'crypt', 'stream': 'zone', 'placements': [], 'entities': false,"
    "             'volume': {'min': [0, 1, 2], 'max': [3, 4, 5]}, 'range': 9, 'draw_distance': "
    "8}]}";

static cellar_source_world *parse(const char *folder, const char *text, cellar_report *report) {
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return cellar_source_world_parse(json, strlen(json), test_path(folder, "world.json"), report);
}

static void test_every_key_is_read(void) {
    g_autoptr(cellar_report) report = cellar_report_new();
    g_autoptr(cellar_source_world) world = parse(test_folder(), FULL_WORLD, report);
    test_assert_no_error(report);
    g_assert_cmpuint(cellar_report_count(report, CELLAR_SEVERITY_WARNING), ==, 0);
    g_assert_cmpstr(world->name, ==, "valley");
    g_assert_cmpfloat(world->cell_size_m, ==, 64);

    const cellar_source_terrain *terrain = world->terrain;
    g_assert_true(terrain->size_m[1] == 40 && terrain->origin_m[0] == -4);
    g_assert_true(terrain->height_m[1] == 21 && terrain->samples[0] == 9);
    g_assert_cmpstr(terrain->colormap.name, ==, "c.jpg");

    const cellar_source_asset *inn = &world->assets[1];
    const uint32_t needs[] = {0, 2};
    g_assert_cmpuint(inn->id, ==, cellar_hash_name("inn", 3));
    g_assert_cmpmem(inn->needs, inn->need_count * sizeof *needs, needs, sizeof needs);
    g_assert_true(inn->dynamic && inn->scene && inn->collision == CELLAR_SOURCE_COLLISION_FILE);
    g_assert_cmpint(world->assets[0].kind, ==, CELLAR_SOURCE_DATA);
    g_assert_true(g_str_has_suffix(world->assets[2].file.path, "/models/pine.glb"));

    double matrix[9];
    const double z_up_doubled[9] = {2, 0, 0, 0, 0, 2, 0, -2, 0};
    cellar_source_asset_matrix(inn, matrix);
    g_assert_cmpmem(matrix, sizeof matrix, z_up_doubled, sizeof z_up_doubled);

    const cellar_source_layer *layer = &world->layers[0];
    g_assert_true(layer->stream == CELLAR_SOURCE_STREAM_ZONE && !layer->entities);
    g_assert_true(layer->volume_min[2] == 2 && layer->volume_max[0] == 3);
    g_assert_true(layer->range_m == 9 && layer->draw_distance_m == 8);
}

static void test_one_run_lists_every_fault(void) {
    const char *folder = test_folder();
    test_write(folder, "props.csv", "", -1);
    g_autoptr(cellar_report) report = cellar_report_new();
    g_autoptr(cellar_source_world) world =
        parse(folder,
              "{'cellsize': 1, 'cell_size': 0, 'terrain': {'heightmap': 'h.png', 'size': 5},"
              " 'assets': {'a': {'source': 'a.glb', 'needs': ['box'], 'scale': '2'}, 'c': 3, 'd': "
              "'d.xyz',"
              "            'box': {'source': 'b.glb', 'needs': ['a', 'bxo'], 'up': 'x'}},"
              " 'layers': [{'name': 'l', 'placements': ['prosp.csv', 'props.csv', 'no/*.csv']},"
              "            {'name': 'l', 'stream': 'zone', 'placements': './props.csv'}]}",
              report);

    g_assert_null(world->terrain);
    test_assert_warning(report, "\"cellsize\" is ignored (did you mean \"cell_size\"?)");
    test_assert_warning(report, "no file matches \"no/*.csv\"");
    test_assert_warning(report, "d.xyz is of no known type");
    const char *const errors[] = {
        "world.json:1: cell_size: 0 is out of range",
        "terrain.size: must be a list of 2 numbers",
        "terrain: \"height\" is missing",
        "assets.a.scale: must be a number",
        "cycle: a -> box -> a",
        "assets.box.needs: no asset named \"bxo\" (did you mean \"box\"?)",
        "assets.box.up: \"x\" is not one of",
        "assets.c: must be",
        "no file \"prosp.csv\" (did you mean \"props.csv\"?)",
        "layers[1].name: two layers",
        "layers[1]: \"volume\" is missing",
        "is in the layer \"l\" too",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        test_assert_error(report, errors[i]);
    }
    g_assert_cmpuint(cellar_report_count(report, CELLAR_SEVERITY_ERROR), ==, G_N_ELEMENTS(errors));
}

static void test_every_fault_has_its_line(void) {
    g_autoptr(cellar_report) report = cellar_report_new();
    g_autoptr(cellar_source_world) world =
        parse(test_folder(),
              "\r\n"
              "{'$schema': ['} \\' \\n \\\\', {}, [[], -1.5e+3, null], {'name': true}],\r\n"
              " 'cell_size':\n"
              "     0, 'assets': {\n"
              "   'caf\\u00e9': {'source': 'a.glb',\n"
              "       'colour': 1,\n"
              "       'needs': 'caf\\u00e9'},\n"
              "   'b': null,\n"
              "   ' c': 'c.glb'},\n"
              " 'layers': [true,\n"
              "   true,\n"
              "   {'name': 'l', 'stream': 'zone',\n"
              "    'volume': {'min': [0, 0, 0],\n"
              "               'max': 'far'}}]}",
              report);

    test_assert_warning(report, "world.json:6: assets.café: unknown key");
    const char *const errors[] = {
        "world.json:3: cell_size: 0 is out of range",
        "world.json:7: assets.café.needs: these assets form a cycle",
        "world.json:8: assets.b: must be",
        "world.json:9: assets: the name \" c\"",
        "world.json:10: layers[0]: must be",
        "world.json:11: layers[1]: must be",
        "world.json:12: layers[2]: \"placements\" is missing",
        "world.json:14: layers[2].volume.max: must be",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        test_assert_error(report, errors[i]);
    }
}

static void test_what_is_no_world_is_refused(void) {
    const char *const cases[][2] = {
        {"", "the file is empty"},
        {"{'assets': {", "cut short"},
        {"{\n'name': 'a',\n'name': 'b'}", "world.json:3: duplicate"},
        {"{'name': 'models\\pine'}", "forward slashes"},
        {"[]", "must be an object"},
        {"{'version': 2}", "update Cellar"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cellar_report) report = cellar_report_new();
        g_assert_null(parse(test_folder(), cases[i][0], report));
        test_assert_error(report, cases[i][1]);
    }
}

static void test_patterns_give_each_file_once_in_order(void) {
    const char *folder = test_folder();
    const char *const names[] = {"p/b.csv",   "p/A.CSV",  "p/deep/er/c.csv", "p/.#b.csv",
                                 "p/~$b.csv", "p/b.csv~", "p/d.csv/note"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        test_write(folder, names[i], "", -1);
    }
    g_assert_cmpint(symlink("..", test_path(folder, "p/deep/loop")), ==, 0);

    g_autoptr(cellar_report) report = cellar_report_new();
    g_autoptr(cellar_source_world) world = parse(
        folder, "{'layers': [{'name': 'l', 'placements': ['p\\\\?.csv', 'p/**/*.csv', 'q/*']}]}",
        report);
    test_assert_no_error(report);
    const cellar_source_layer *layer = &world->layers[0];
    g_assert_cmpuint(layer->file_count, ==, 3);
    g_assert_cmpstr(layer->files[0].name, ==, "p/A.CSV");
    g_assert_cmpstr(layer->files[1].name, ==, "p/b.csv");
    g_assert_cmpstr(layer->files[2].name, ==, "p/deep/er/c.csv");

    g_assert_cmpuint(world->pattern_count, ==, 3);
    g_assert_cmpstr(world->patterns[0].text, ==, "p/?.csv");
    g_assert_cmpuint(world->patterns[0].matches, !=, world->patterns[1].matches);
}

static void test_a_single_file_gets_its_kind_and_axes(void) {
    const char *folder = test_folder();
    const char *mesh = test_write(folder, "hut.ply", "ply\nproperty float rot_0\nend_header\n", -1);
    const char *splats = test_write(folder, "yard.ply", "ply\nproperty float f_dc_0\n", -1);

    g_autoptr(cellar_source_world) hut =
        cellar_source_world_of_file(mesh, CELLAR_SOURCE_UP_Z, 3, NULL);
    g_assert_cmpuint(cellar_source_world_find_asset(hut, "hut"), ==, 0);
    g_assert_true(hut->single_file && hut->layer_count == 1 && hut->assets[0].scene);
    g_assert_true(hut->assets[0].up == CELLAR_SOURCE_UP_Z && hut->assets[0].scale == 3);

    g_autoptr(cellar_source_world) yard =
        cellar_source_world_of_file(splats, CELLAR_SOURCE_UP_DEFAULT, 0, NULL);
    g_assert_cmpint(yard->assets[0].kind, ==, CELLAR_SOURCE_SPLATS);
    g_assert_true(yard->assets[0].up == CELLAR_SOURCE_UP_MINUS_Y && yard->assets[0].scale == 1);
}

static void test_a_damaged_world_is_consistent_or_refused(void) {
    const char *path = test_path(test_folder(), "world.json");
    g_autofree char *json = g_strdelimit(g_strdup(FULL_WORLD), "'", '"');
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GBytes) file = test_mutate(json, strlen(json));
        g_autoptr(cellar_report) report = cellar_report_new();
        g_autoptr(cellar_source_world) world = cellar_source_world_parse(
            g_bytes_get_data(file, NULL), g_bytes_get_size(file), path, report);
        bool sound = cellar_report_check(report, NULL);
        g_assert_true(world != NULL || !sound);

        for (uint32_t i = 0; world != NULL && i < world->asset_count; i++) {
            const cellar_source_asset *asset = &world->assets[i];
            g_assert_cmpuint(cellar_source_world_find_asset(world, asset->name), ==, i);
            g_assert_true(asset->scale > 0 && (asset->file.path != NULL || !sound));
        }
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/world/keys", test_every_key_is_read);
    g_test_add_func("/world/faults", test_one_run_lists_every_fault);
    g_test_add_func("/world/no-world", test_what_is_no_world_is_refused);
    g_test_add_func("/world/patterns", test_patterns_give_each_file_once_in_order);
    g_test_add_func("/world/single-file", test_a_single_file_gets_its_kind_and_axes);
    g_test_add_func("/world/damaged", test_a_damaged_world_is_consistent_or_refused);
    g_test_add_func("/world/lines", test_every_fault_has_its_line);
    return g_test_run();
}
