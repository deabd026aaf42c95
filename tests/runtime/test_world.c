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
    g_test_add_func("/world/layers-follow-their-strategies", test_layers_follow_their_strategies);
    g_test_add_func("/world/blind-viewer-loads-nothing-to-draw",
                    test_blind_viewer_loads_nothing_to_draw);
    g_test_add_func("/world/misuse-is-refused", test_misuse_is_refused);
    g_test_add_func("/world/reset-streams-the-same-again", test_reset_streams_the_same_again);
    return g_test_run();
}
