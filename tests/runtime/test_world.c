/* What a game sees through the public header. */
#include "tests/runtime/game.h"
#include "tests/runtime/town.h"

#include <math.h>

static void test_play_arrives_with_data_and_ground(void) {
    game self = {0};
    game_open(&self, town_cook());
    g_assert_cmpfloat(cellar_world_ready(self.world, self.pose.position, 100), ==, 0);
    game_settle(&self);
    g_assert_cmpfloat(cellar_world_ready(self.world, self.pose.position, 100), ==, 1);
    g_assert_cmpstr(self.inn_keeper, ==, "Ada");
    g_assert_cmpuint(self.data_bytes, ==, TOWN_DATA_BYTES);

    double height = 0;
    g_assert_cmpint(cellar_world_ground(self.world, 24, -8, &height), ==, CELLAR_GROUND_EXACT);
    g_assert_cmpfloat_with_epsilon(height, town_height(24, -8), 0.001);
    g_assert_cmpint(cellar_world_ground(self.world, 500, 500, &height), ==, CELLAR_GROUND_COARSE);
    g_assert_cmpint(cellar_world_ground(self.world, 600, 0, &height), ==, CELLAR_GROUND_NONE);
    game_close(&self);
}

/* Large meshes take a shorter way. */
static void test_colours_unpack_alike_in_small_and_large_meshes(void) {
    enum { VERTEX_COUNT = 300 };
    uint8_t bytes[VERTEX_COUNT][4];
    for (size_t i = 0; i < sizeof(bytes); i++) {
        bytes[i / 4][i % 4] = (uint8_t)(i < 4 ? 128 : i * 7);
    }
    cellar_attribute color = {
        .use = CELLAR_ATTRIBUTE_COLOR,
        .component = CELLAR_COMPONENT_U8,
        .component_count = 4,
        .flags = CELLAR_ATTRIBUTE_SRGB,
        .stride = sizeof(bytes[0]),
        .bytes = bytes,
        .scale = {1.0 / 255, 1.0 / 255, 1.0 / 255, 1.0 / 255},
    };
    cellar_mesh_upload mesh = {.size = sizeof(mesh),
                               .vertex_count = VERTEX_COUNT,
                               .attribute_count = 1,
                               .attribute_stride = sizeof(color),
                               .attributes = &color};
    float all[VERTEX_COUNT][4];
    g_assert_true(cellar_mesh_unpack(&mesh, CELLAR_ATTRIBUTE_COLOR, &all[0][0], 0));
    g_assert_cmpfloat_with_epsilon(all[0][2], 0.2159, 1e-4);
    g_assert_cmpfloat_with_epsilon(all[0][3], 0.5020, 1e-4);

    mesh.vertex_count = 1;
    for (size_t i = 0; i < VERTEX_COUNT; i++) {
        float one[4];
        color.bytes = bytes[i];
        g_assert_true(cellar_mesh_unpack(&mesh, CELLAR_ATTRIBUTE_COLOR, one, 0));
        g_assert_cmpmem(one, sizeof(one), all[i], sizeof(one));
    }
}

static void test_a_viewer_is_reported_as_it_was_planned_for(void) {
    game self = {.settings.world_transform = {2, 0, 0, 100, 0, 2, 0, 0, 0, 0, 2, 0}};
    game_open(&self, town_cook());
    const cellar_pose pose =
        CELLAR_POSE(.flags = CELLAR_POSE_VELOCITY, .position = {10, 20, 30}, .velocity = {4, 0, 0});
    cellar_viewer_move(self.world, self.viewer, &pose);
    game_frame(&self);

    cellar_settings settings = CELLAR_EMPTY(cellar_settings);
    cellar_world_settings(self.world, &settings);
    settings.frozen = true;
    cellar_world_configure(self.world, &settings);
    game_move(&self, 500, 0, 0);
    game_frame(&self);

    cellar_viewer_info info = CELLAR_EMPTY(cellar_viewer_info);
    g_assert_cmpint(cellar_world_viewer(self.world, 0, &info), ==, CELLAR_OK);
    g_assert_cmpuint(info.viewer, ==, self.viewer);
    g_assert_cmpfloat(info.position[0], ==, 10);
    g_assert_cmpfloat(info.predicted[0], ==, 18);
    g_assert_cmpfloat(info.predicted[2], ==, 30);
    g_assert_cmpint(cellar_world_viewer(self.world, 1, &info), ==, CELLAR_ERROR_ARGUMENT);
    game_close(&self);
}

static void test_layers_follow_their_strategies(void) {
    game self = {0};
    game_open(&self, town_cook());
    game_move(&self, 50, 5000, 0);
    game_settle(&self);
    g_assert_cmpuint(self.stats.active_entities, ==, 2);

    game_move(&self, 50, 30, 10.001);
    game_settle(&self);
    const uint64_t outside_count = self.stats.active_entities;
    game_move(&self, 50, 30, 9.999);
    game_settle(&self);
    g_assert_cmpuint(self.stats.active_entities, ==, outside_count + 4);

    g_assert_cmpint(cellar_layer_trigger(self.world, "fair", true), ==, CELLAR_OK);
    game_settle(&self);
    g_assert_cmpuint(self.stats.active_entities, ==, outside_count + 4 + 8);

    const uint64_t triangles = self.stats.triangles;
    cellar_layer_hide(self.world, "sky", true);
    game_settle(&self);
    g_assert_cmpuint(self.stats.triangles, ==, triangles - 6);
    game_close(&self);
}

static void test_blind_viewer_loads_nothing_to_draw(void) {
    game self = {0};
    game_open(&self, town_cook());
    cellar_viewer_configure(self.world, self.viewer, &CELLAR_VIEWER_DESC(.blind = true));
    game_settle(&self);
    g_assert_cmpuint(self.stats.active_entities, >, 100);
    g_assert_cmpuint(self.stats.mesh_bytes + self.stats.texture_bytes, ==, 0);
    game_close(&self);
}

static cellar_asset_info find_asset(const cellar_world *world, const char *name) {
    cellar_asset_info asset = CELLAR_EMPTY(cellar_asset_info);
    g_assert_cmpint(cellar_world_find_asset(world, cellar_name_id(name), &asset), ==, CELLAR_OK);
    g_assert_cmpstr(asset.name, ==, name);
    return asset;
}

typedef struct use_count {
    const cellar_world *world;
    uint64_t asset_id;
    uint32_t cells;
} use_count;

static bool count_use(void *user, const cellar_cell_info *cell) {
    use_count *count = user;
    uint64_t ids[3];
    const uint32_t found = cellar_cell_assets(count->world, cell->id, ids, G_N_ELEMENTS(ids));
    g_assert_cmpuint(found, <=, G_N_ELEMENTS(ids));
    for (uint32_t i = 0; i < found; i++) {
        count->cells += ids[i] == count->asset_id;
    }
    g_assert_cmpuint(cellar_world_find_cell(count->world, cell->name_id), ==, cell->id);
    g_assert_cmpuint(cellar_cell_children(count->world, cell->id, NULL, 0), ==, cell->child_count);
    return true;
}

static void assert_cells_agree_both_ways(const cellar_world *world, const char *asset) {
    enum { STEP = 7 };
    use_count count = {world, cellar_name_id(asset), 0};
    cellar_world_visit(world, count_use, &count);
    g_assert_cmpuint(count.cells, >, 0);

    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    uint32_t total = 0;
    for (uint32_t first = 0; first < info.cell_count; first += STEP) {
        cellar_cell_id cells[STEP];
        total += cellar_asset_cells(world, count.asset_id, first, cells, STEP);
    }
    g_assert_cmpuint(total, ==, count.cells);
}

static void assert_town_dependencies(const cellar_world *world) {
    const cellar_asset_info hut = find_asset(world, "hut");
    const cellar_asset_info song = find_asset(world, "song");
    const uint64_t huts_across = 2 * TOWN_HALF_M / TOWN_STEP_M;
    g_assert_cmpuint(hut.placement_count, ==, huts_across * huts_across);
    g_assert_cmpuint(hut.texture_bytes, >, 0);
    g_assert_cmpuint(hut.bytes, >, hut.texture_bytes);
    g_assert_cmpint(song.kind, ==, CELLAR_ASSET_DATA);
    g_assert_cmpuint(song.bytes, >=, TOWN_DATA_BYTES);

    uint64_t id = 0;
    g_assert_cmpuint(cellar_asset_needs(world, hut.id, &id, 1), ==, 1);
    g_assert_cmpuint(id, ==, song.id);
    g_assert_cmpuint(cellar_asset_users(world, song.id, &id, 1), ==, 1);
    g_assert_cmpuint(id, ==, hut.id);
    g_assert_cmpuint(cellar_asset_users(world, hut.id, NULL, 0), ==, 0);
    g_assert_cmpuint(cellar_asset_needs(world, cellar_name_id("nothing"), NULL, 0), ==, 0);
    assert_cells_agree_both_ways(world, "hut");
    assert_cells_agree_both_ways(world, "song");
    assert_cells_agree_both_ways(world, "box");
}

static void assert_inn_is_found(const cellar_world *world) {
    cellar_entity inn = CELLAR_EMPTY(cellar_entity);
    g_assert_cmpint(cellar_world_find_entity(world, cellar_name_id("inn"), &inn), ==, CELLAR_OK);
    g_assert_cmpstr(cellar_entity_property(&inn, "keeper"), ==, "Ada");

    uint64_t ids[64];
    const uint32_t count =
        cellar_cell_entities(world, inn.cell, inn.asset_id, ids, G_N_ELEMENTS(ids));
    g_assert_cmpuint(count, <=, G_N_ELEMENTS(ids));
    uint32_t inns = 0;
    for (uint32_t i = 0; i < count; i++) {
        inns += ids[i] == inn.id;
    }
    g_assert_cmpuint(inns, ==, 1);
    g_assert_cmpuint(cellar_cell_entities(world, inn.cell, cellar_name_id("box"), NULL, 0), ==, 0);
}

static void test_dependencies_run_both_ways(void) {
    const char *town = town_cook();
    game self = {0};
    game_open(&self, town);
    g_assert_cmpuint(find_asset(self.world, "song").resident_bytes, ==, 0);
    g_assert_cmpint(
        cellar_world_find_entity(self.world, cellar_name_id("inn"), &CELLAR_EMPTY(cellar_entity)),
        ==, CELLAR_ERROR_ARGUMENT);
    game_settle(&self);
    g_assert_cmpuint(find_asset(self.world, "song").resident_bytes, >=, TOWN_DATA_BYTES);
    assert_town_dependencies(self.world);
    assert_inn_is_found(self.world);
    game_close(&self);

    cellar_world *mounted = cellar_world_open(
        &CELLAR_WORLD_DESC(.path = town, .mounts = &CELLAR_MOUNT(.path = town), .mount_count = 1),
        NULL);
    assert_town_dependencies(mounted);
    cellar_world_close(mounted);
}

static void test_misuse_is_refused(void) {
    game self = {0};
    game_open(&self, town_cook());
    game_settle(&self);
    cellar_world *world = self.world;
    g_assert_cmpint(self.nested_result, ==, CELLAR_ERROR_MISUSE);
    g_assert_cmpint(cellar_world_update(world, -1, 1), ==, CELLAR_ERROR_ARGUMENT);
    g_assert_cmpint(cellar_world_finish(world, 1, true), ==, CELLAR_ERROR_ARGUMENT);
    g_assert_cmpint(cellar_layer_trigger(world, "sky", true), ==, CELLAR_ERROR_ARGUMENT);
    g_assert_cmpint(cellar_world_cell(world, 7, &CELLAR_EMPTY(cellar_cell_info)), ==,
                    CELLAR_ERROR_ARGUMENT);
    g_assert_cmpint(cellar_world_configure(world, &CELLAR_SETTINGS(.memory_bytes = 1)), ==,
                    CELLAR_ERROR_BUDGET);
    g_assert_cmpint(cellar_viewer_move(world, self.viewer, &CELLAR_POSE(.position = {NAN})), ==,
                    CELLAR_ERROR_ARGUMENT);

    cellar_viewer_remove(world, self.viewer);
    g_assert_cmpuint(cellar_viewer_add(world, NULL), !=, self.viewer);
    g_assert_cmpint(cellar_viewer_move(world, self.viewer, &self.pose), ==, CELLAR_ERROR_ARGUMENT);
    game_close(&self);
}

static void test_reset_streams_the_same_again(void) {
    game self = {0};
    game_open(&self, town_cook());
    game_settle(&self);
    const uint64_t state_hash = cellar_witness_testify(self.witness).state_hash;
    cellar_world_reset(self.world);
    g_assert_cmpuint(cellar_witness_testify(self.witness).held_bytes, ==, 0);
    game_settle(&self);
    g_assert_cmpuint(cellar_witness_testify(self.witness).state_hash, ==, state_hash);
    game_close(&self);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/world/play-arrives-with-data-and-ground",
                    test_play_arrives_with_data_and_ground);
    g_test_add_func("/world/a-viewer-is-reported-as-it-was-planned-for",
                    test_a_viewer_is_reported_as_it_was_planned_for);
    g_test_add_func("/world/layers-follow-their-strategies", test_layers_follow_their_strategies);
    g_test_add_func("/world/blind-viewer-loads-nothing-to-draw",
                    test_blind_viewer_loads_nothing_to_draw);
    g_test_add_func("/world/misuse-is-refused", test_misuse_is_refused);
    g_test_add_func("/world/colours-unpack-alike-in-small-and-large-meshes",
                    test_colours_unpack_alike_in_small_and_large_meshes);
    g_test_add_func("/world/reset-streams-the-same-again", test_reset_streams_the_same_again);
    g_test_add_func("/world/dependencies-run-both-ways", test_dependencies_run_both_ways);
    return g_test_run();
}
