/* Markers, scenes, lights, and what a layer can ask for. */
#include "tests/cook/hosted/models.h"
#include "tests/cook/hosted/sight.h"
#include "tests/cook/whole/worlds.h"

static sight *cook_and_open(const char *folder) {
    return sight_open(CELLAR_WORLD_DESC(.path = test_cook(folder)));
}

static void assert_at(const cellar_entity *entity, double x, double y, double z) {
    g_assert_cmpfloat_with_epsilon(entity->transform[3], x, 1e-6);
    g_assert_cmpfloat_with_epsilon(entity->transform[7], y, 1e-6);
    g_assert_cmpfloat_with_epsilon(entity->transform[11], z, 1e-6);
}

static void test_a_marker_is_an_entity_that_draws_nothing(void) {
    const sight *seen =
        cook_and_open(test_write_world("id,asset,x,y,z,yaw,team\nspawn,,3,4,5,90,red\n"));
    const cellar_entity spawn = sight_entity(seen, "spawn");
    assert_at(&spawn, 3, 4, 5);
    g_assert_cmpfloat_with_epsilon(spawn.transform[2], 1, 1e-6);
    g_assert_cmpuint(spawn.asset_id, ==, 0);
    g_assert_cmpstr(cellar_entity_property(&spawn, "team"), ==, "red");

    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(seen->world, &stats);
    g_assert_cmpuint(stats.triangles, ==, 0);
}

static void test_a_scene_brings_its_empties_and_lights(void) {
    const char *folder = test_folder();
    model_write_json(
        folder, "inn.gltf",
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, 1, 2]}], 'nodes': ["
        " {'name': 'seat', 'translation': [1, 0, 0], 'extras': {'comfort': 3}},"
        " {'name': 'lamp', 'translation': [0, 2, 0],"
        "  'extensions': {'KHR_lights_punctual': {'light': 0}}},"
        " {'name': 'candle', 'extensions': {'KHR_lights_punctual': {'light': 1}}}],"
        " 'extensions': {'KHR_lights_punctual': {'lights': ["
        "  {'type': 'spot', 'color': [1, 0.5, 0.25], 'intensity': 800, 'range': 12.5,"
        "   'spot': {'innerConeAngle': 0.2, 'outerConeAngle': 0.6}}, {'type': 'point'}]}}}");
    test_write(folder, "a.csv", "id,asset,x,y,z,yaw\ninn,inn,10,0,20,90\n", -1);
    model_write_world(folder, "{'assets': {'inn': {'source': 'inn.gltf', 'scene': true}},"
                              " 'layers': [{'name': 'world', 'placements': ['a.csv']}]}");
    const sight *seen = cook_and_open(folder);

    const cellar_entity seat = sight_entity(seen, "inn/seat");
    assert_at(&seat, 10, 0, 19);
    g_assert_cmpstr(cellar_entity_property(&seat, "comfort"), ==, "3");
    g_assert_null(cellar_entity_property(&seat, "light_type"));

    const cellar_entity lamp = sight_entity(seen, "inn/lamp");
    assert_at(&lamp, 10, 2, 20);
    static const char *const SPOT[][2] = {
        {"light_type", "spot"},
        {"light_color", "[1.0,0.5,0.25]"},
        {"light_intensity", "800"},
        {"light_range", "12.5"},
        {"light_inner_cone", "0.2"},
        {"light_outer_cone", "0.6"},
        {"light_direction", "[0.0,0.0,-1.0]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(SPOT); i++) {
        g_assert_cmpstr(cellar_entity_property(&lamp, SPOT[i][0]), ==, SPOT[i][1]);
    }

    const cellar_entity candle = sight_entity(seen, "inn/candle");
    g_assert_cmpstr(cellar_entity_property(&candle, "light_type"), ==, "point");
    g_assert_null(cellar_entity_property(&candle, "light_range"));
    g_assert_null(cellar_entity_property(&candle, "light_direction"));
}

/* The layer has the box, at the origin. The ball stands beside it, in a layer with no options. */
static const char *write_two_layers(const char *options) {
    const char *folder = test_write_world("id,asset,x,y,z\nbox,box,0,0,0\n");
    test_write(folder, "other.csv", "id,asset,x,y,z\nball,ball,2,0,0\n", -1);
    g_autofree char *json =
        g_strdup_printf("{'assets': {'box': 'box.glb', 'ball': 'ball.glb'}, 'layers': ["
                        " {'name': 'special', 'placements': ['things.csv'], %s},"
                        " {'name': 'plain', 'placements': ['other.csv']}]}",
                        options);
    model_write_world(folder, json);
    return folder;
}

static void test_scenery_is_drawn_and_activates_nothing(void) {
    const sight *seen = cook_and_open(write_two_layers("'entities': false"));
    g_assert_cmpuint(sight_faces(seen, "grey")->len, ==, 12);
    g_assert_false(g_hash_table_contains(seen->active, "box"));
    g_assert_true(g_hash_table_contains(seen->active, "ball"));
}

static void test_a_marker_in_scenery_is_warned_of(void) {
    const char *folder = write_two_layers("'entities': false");
    test_write(folder, "things.csv", "id,asset,x,y,z\nbox,box,0,0,0\nspawn,,1,2,3\n", -1);
    const test_run run =
        test_cellar("cook", folder, "-o", test_path(test_folder(), "out"), "--no-cache", NULL);
    g_assert_cmpint(run.status, ==, 0);
    test_assert_contains(run.err, "things.csv:3: ");
    test_assert_contains(run.err, "\"entities\": false");
}

static void test_a_layers_range_replaces_the_viewers(void) {
    sight *near = cook_and_open(write_two_layers("'range': 20"));
    g_assert_true(g_hash_table_contains(near->active, "box"));
    sight_move(near, 100, 0, 0);
    g_assert_false(g_hash_table_contains(near->active, "box"));
    g_assert_true(g_hash_table_contains(near->active, "ball"));

    sight *far = cook_and_open(write_two_layers("'range': 1000"));
    sight_move(far, 900, 0, 0);
    g_assert_true(g_hash_table_contains(far->active, "box"));
    g_assert_false(g_hash_table_contains(far->active, "ball"));
}

static void test_a_layer_is_not_drawn_past_its_distance(void) {
    sight *seen = cook_and_open(write_two_layers("'draw_distance': 50"));
    sight_move(seen, 100, 0, 0);
    g_assert_cmpuint(sight_faces(seen, "grey")->len, ==, 0);
    g_assert_cmpuint(sight_faces(seen, "skin")->len, >, 0);
    g_assert_true(g_hash_table_contains(seen->active, "box"));

    sight_move(seen, 45, 0, 0);
    g_assert_cmpuint(sight_faces(seen, "grey")->len, ==, 12);
}

void add_entity_tests(void) {
    g_test_add_func("/entities/marker", test_a_marker_is_an_entity_that_draws_nothing);
    g_test_add_func("/entities/scene", test_a_scene_brings_its_empties_and_lights);
    g_test_add_func("/entities/scenery", test_scenery_is_drawn_and_activates_nothing);
    g_test_add_func("/entities/marker-in-scenery", test_a_marker_in_scenery_is_warned_of);
    g_test_add_func("/entities/range", test_a_layers_range_replaces_the_viewers);
    g_test_add_func("/entities/draw-distance", test_a_layer_is_not_drawn_past_its_distance);
}
