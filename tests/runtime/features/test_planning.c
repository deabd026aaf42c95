/* The settings that shape the cut, and the questions about it. */
#include "tests/runtime/features/rig.h"

static bool is_drawn(const cellar_cell_info *cell) {
    return cell->drawn;
}

static const cellar_draw_cell *drawn_cell(const rig *self, uint32_t index) {
    const cellar_draws *draws = cellar_world_draws(self->world);
    return CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, index);
}

static void test_a_budget_taken_as_a_target_is_filled_without_alarm(void) {
    g_auto(rig) self = {.settings = {.pixel_error = 200, .triangles = 200000}};
    rig_open(&self, town_cook());
    rig_move(&self, 0, 30, 0, 1);
    rig_settle(&self);
    g_assert_cmpuint(self.stats.triangles, <, 150000);

    self.settings.fill_budgets = true;
    cellar_world_configure(self.world, &self.settings);
    rig_settle(&self);
    g_assert_cmpuint(self.stats.triangles, >, 170000);
    g_assert_cmpuint(self.stats.triangles, <=, 200000 + 2 * 3);
    g_assert_cmpuint(self.alert_counts[CELLAR_ALERT_OVER_BUDGET], ==, 0);
}

static uint64_t triangles_beyond(const rig *self, double side) {
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < self->stats.cells_drawn; i++) {
        const cellar_draw_cell *cell = drawn_cell(self, i);
        triangles += (cell->bounds_min[0] + cell->bounds_max[0]) * side > 0 ? cell->triangles : 0;
    }
    return triangles;
}

static void test_direction_changes_detail_only_with_a_penalty(void) {
    g_auto(rig) self = {.settings = {.pixel_error = 0.5}};
    rig_open(&self, town_cook());
    rig_move(&self, 20, 30, 0, 1);
    rig_settle(&self);
    const char *ahead = rig_list(&self, is_drawn);
    const uint64_t east = triangles_beyond(&self, 1);
    const uint64_t west = triangles_beyond(&self, -1);
    rig_move(&self, 20, 30, 0, -1);
    rig_settle(&self);
    g_assert_cmpstr(rig_list(&self, is_drawn), ==, ahead);

    self.settings.behind_penalty = 50;
    cellar_world_configure(self.world, &self.settings);
    rig_settle(&self);
    g_assert_cmpuint(triangles_beyond(&self, 1), <, east);
    g_assert_cmpuint(triangles_beyond(&self, -1), ==, west);

    rig_move(&self, 20, 30, 0, 1);
    rig_settle(&self);
    g_assert_cmpuint(triangles_beyond(&self, 1), ==, east);
    g_assert_cmpuint(triangles_beyond(&self, -1), <, west);
}

static void test_a_placed_world_streams_as_it_does_at_home(void) {
    const char *town = town_cook();
    g_auto(rig) home = {0};
    rig_open(&home, town);
    rig_move(&home, 100, 30, 40, 1);
    rig_settle(&home);

    /* A quarter turn and twice the size: (x, y, z) goes to (1e6 + 2z, 2y - 500, -2x). */
    g_auto(rig) away = {
        .settings = {.world_transform = {0, 0, 2, 1e6, 0, 2, 0, -500, -2, 0, 0, 0}}};
    rig_open(&away, town);
    cellar_viewer_configure(away.world, away.viewer, &CELLAR_VIEWER_DESC(.range_m = 400));
    rig_move(&away, 1e6 + 80, -440, -200, 1);
    rig_settle(&away);
    g_assert_cmpstr(rig_list(&away, is_drawn), ==, rig_list(&home, is_drawn));
    g_assert_cmpuint(away.stats.active_entities, ==, home.stats.active_entities);
    g_assert_cmpfloat(away.inn_transform[3], ==, 1e6);
    g_assert_cmpfloat(away.inn_transform[7], ==, -460);
    g_assert_cmpfloat(drawn_cell(&away, 0)->frame[11], ==, -2 * drawn_cell(&home, 0)->frame[3]);
    g_assert_cmpfloat(cellar_world_ready(away.world, (double[3]){1e6 + 80, -440, -200}, 400), ==,
                      1);
    g_assert_cmpfloat(cellar_world_ready(away.world, (double[3]){1e6 - 900, -440, 900}, 50), ==, 0);

    double height = 0;
    g_assert_cmpint(cellar_world_ground(away.world, 1e6 + 80, -200, &height), ==,
                    CELLAR_GROUND_EXACT);
    g_assert_cmpfloat_with_epsilon(height, 2 * town_height(100, 40) - 500, 1e-6);
}

static void test_moving_the_origin_reads_nothing_and_a_squash_is_refused(void) {
    g_auto(rig) self = {0};
    rig_open(&self, town_cook());
    rig_move(&self, 100, 30, 40, 1);
    rig_settle(&self);
    const uint64_t bytes_read = self.stats.bytes_read;
    const double x = drawn_cell(&self, 0)->frame[3];

    cellar_settings moved =
        CELLAR_SETTINGS(.world_transform = {1, 0, 0, -100, 0, 1, 0, 0, 0, 0, 1, 0});
    g_assert_cmpint(cellar_world_configure(self.world, &moved), ==, CELLAR_OK);
    rig_move(&self, 0, 30, 40, 1);
    rig_frame(&self);
    g_assert_cmpfloat(drawn_cell(&self, 0)->frame[3], ==, x - 100);
    rig_settle(&self);
    g_assert_cmpuint(self.stats.bytes_read, ==, bytes_read);

    moved.world_transform[5] = 0.5;
    g_assert_cmpint(cellar_world_configure(self.world, &moved), ==, CELLAR_ERROR_ARGUMENT);
    moved.world_transform[5] = -1;
    g_assert_cmpint(cellar_world_configure(self.world, &moved), ==, CELLAR_ERROR_ARGUMENT);
}

typedef struct questioning {
    const cellar_world *world;
    GString *answers;
} questioning;

static bool ask_why(void *user, const cellar_cell_info *cell) {
    questioning *asking = user;
    char text[CELLAR_MESSAGE_BYTES];
    g_assert_cmpint(cellar_world_why(asking->world, cell->id, text, sizeof(text)), ==, CELLAR_OK);
    g_assert_true(g_str_has_prefix(text, cell->name));
    g_assert_true((strstr(text, "not drawn") == NULL) == cell->drawn);
    g_string_append_printf(asking->answers, "%s\n", text);

    char short_text[9];
    cellar_world_why(asking->world, cell->id, short_text, sizeof(short_text));
    g_assert_cmpuint(strlen(short_text), ==, sizeof(short_text) - 1);
    return true;
}

static void assert_some_cell_says(const rig *self, const char *words) {
    g_autoptr(GString) answers = g_string_new(NULL);
    cellar_world_visit(self->world, ask_why, &(questioning){self->world, answers});
    test_assert_contains(answers->str, words);
}

static void test_every_cell_says_why_it_is_as_it_is(void) {
    g_auto(rig) self = {.settings = {.triangles = 150000}, .disk_model = {.bytes_per_s = 1 << 20}};
    rig_open(&self, town_cook());
    rig_move(&self, 0, 30, 0, 1);
    while (!self.stats.has_picture) {
        rig_frame(&self);
    }
    assert_some_cell_says(&self, "is still loading");

    rig_settle(&self);
    assert_some_cell_says(&self, "the triangle budget of 150,000 cannot hold its children");
    assert_some_cell_says(&self, "the viewer sees an error of ");
    assert_some_cell_says(&self, "px where 4.0 are allowed");
    assert_some_cell_says(&self, "it is a leaf");
    assert_some_cell_says(&self, "its layer is not streamed");

    const cellar_viewer_id far_off =
        cellar_viewer_add(self.world, &CELLAR_VIEWER_DESC(.range_m = 1));
    cellar_viewer_move(self.world, far_off, &CELLAR_POSE(.position = {0, 5000, 0}));
    rig_frame(&self);
    assert_some_cell_says(&self, "viewer 1 of 2 sees an error of ");

    char text[8];
    g_assert_cmpint(cellar_world_why(self.world, 0, text, sizeof(text)), ==, CELLAR_ERROR_ARGUMENT);
}

static void test_the_levels_add_up_to_the_whole(void) {
    g_auto(rig) self = {0};
    rig_open(&self, town_cook());
    rig_move(&self, -400, 30, 0, 1);
    do {
        rig_frame(&self);
        cellar_level_stats sum = {0};
        cellar_level_stats level = CELLAR_EMPTY(cellar_level_stats);
        for (uint32_t i = 0; cellar_world_level(self.world, i, &level) == CELLAR_OK; i++) {
            sum.cells_drawn += level.cells_drawn;
            sum.cells_planned += level.cells_planned;
            sum.cells_loading += level.cells_loading;
            sum.triangles += level.triangles;
            sum.bytes += level.bytes;
        }
        g_assert_cmpuint(sum.cells_drawn, ==, self.stats.cells_drawn);
        g_assert_cmpuint(sum.cells_planned, ==, self.stats.cells_planned);
        g_assert_cmpuint(sum.cells_loading, ==, self.stats.cells_loading);
        g_assert_cmpuint(sum.triangles, ==, self.stats.triangles);
        g_assert_cmpuint(sum.bytes, <=, self.stats.mesh_bytes + self.stats.texture_bytes);
    } while (!self.stats.settled);
    g_assert_cmpuint(self.stats.cells_drawn, >, 10);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/planning/target", test_a_budget_taken_as_a_target_is_filled_without_alarm);
    g_test_add_func("/planning/behind", test_direction_changes_detail_only_with_a_penalty);
    g_test_add_func("/planning/placed", test_a_placed_world_streams_as_it_does_at_home);
    g_test_add_func("/planning/origin",
                    test_moving_the_origin_reads_nothing_and_a_squash_is_refused);
    g_test_add_func("/planning/why", test_every_cell_says_why_it_is_as_it_is);
    g_test_add_func("/planning/levels", test_the_levels_add_up_to_the_whole);
    return g_test_run();
}
