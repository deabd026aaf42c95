#include "tests/runtime/sources/rover.h"

#include <math.h>
#include <string.h>

static void start(rover *self) {
    g_assert_cmpint(rover_open(self), ==, CELLAR_OK);
    rover_settle(self);
    g_assert_true(self->stats.has_picture);
}

/* Room for the roots, a row more of them, and little detail. */
static uint64_t find_tight_budget(void) {
    rover self = {0};
    start(&self);
    const uint64_t bytes = rover_info(&self).min_memory_bytes + (700 << 10);
    rover_close(&self);
    return bytes;
}

static void test_a_long_drive_is_calm_and_leaves_memory_flat(void) {
    rover self = {0};
    start(&self);
    g_assert_cmpuint(self.leaves_drawn, >, 0);
    rover_drive(&self, 4096, 0, 300);
    const uint64_t early_peak_bytes = self.stats.memory_peak_bytes;
    rover_drive(&self, 20480, 0, 300);

    g_assert_cmpuint(rover_info(&self).generation, >, 200);
    g_assert_cmpuint(self.stats.memory_peak_bytes, <, early_peak_bytes * 21 / 20);
    g_assert_cmpuint(self.stats.memory_peak_bytes, <, self.memory_bytes / 2);
    g_assert_cmpstr(self.alerts->str, ==, "");
    rover_close(&self);
}

static void test_what_two_windows_share_is_made_and_activated_once(void) {
    rover self = {.max_cells = 4096};
    start(&self);
    const uint32_t first_generation = rover_info(&self).generation;
    const uint32_t first_count = self.activation_count;
    rover_drive(&self, 1024, 0, 50);
    rover_settle(&self);
    g_assert_cmpuint(rover_info(&self).generation, >, first_generation + 5);

    /* Entities are activated within 50 m, which is four rows of leaves on either side. */
    g_assert_cmpuint(self.activation_count - first_count, ==, 8 * 1024 / PLAINS_LEAF_M);
    g_assert_cmpuint(self.stats.reloads, ==, 0);

    const int made_count = self.map.made_count;
    const uint32_t generation = rover_info(&self).generation;
    const uint64_t state = rover_state(&self);
    self.x += 0.001;
    rover_settle(&self);
    g_assert_cmpuint(rover_info(&self).generation, ==, generation + 1);
    g_assert_cmpuint(rover_state(&self), ==, state);
    g_assert_cmpint(self.map.made_count, ==, made_count);
    rover_close(&self);
}

static void test_two_routes_give_one_state(void) {
    const uint64_t budgets[] = {0, find_tight_budget()};
    for (size_t i = 0; i < G_N_ELEMENTS(budgets); i++) {
        rover direct = {.memory_bytes = budgets[i], .x = 700, .z = -300};
        start(&direct);
        rover winding = {.memory_bytes = budgets[i]};
        start(&winding);
        rover_drive(&winding, 1500, 400, 300);
        rover_drive(&winding, 700, -300, 200);
        rover_settle(&winding);
        g_assert_cmpuint(rover_state(&winding), ==, rover_state(&direct));
        g_assert_cmpint(winding.stats.over_budget, ==, budgets[i] != 0);

        const int made_count = winding.map.made_count;
        for (int frame = 0; frame < 100; frame++) {
            rover_frame(&winding);
            g_assert_true(winding.stats.settled);
        }
        g_assert_cmpint(winding.map.made_count, ==, made_count);
        rover_close(&direct);
        rover_close(&winding);
    }
}

static void take_random_turn(rover *self) {
    const int choice = g_test_rand_int_range(0, 8);
    if (choice == 0) {
        cellar_world_reset(self->world);
        g_assert_cmpuint(g_hash_table_size(self->meshes), ==, 0);
        g_assert_cmpuint(g_hash_table_size(self->entities), ==, 0);
    } else if (choice == 1) {
        self->x = g_test_rand_double_range(-1e6, 1e6);
    }
    const double step_m = g_test_rand_double_range(-12, 12);
    for (int frame = g_test_rand_int_range(1, 30); frame > 0; frame--) {
        self->z += step_m;
        rover_frame(self);
    }
}

static void test_promises_hold_through_faults_teleports_and_resets(void) {
    const uint64_t tight_bytes = find_tight_budget();
    for (int round = 0; round < 12; round++) {
        const uint64_t memory_bytes = tight_bytes + (uint64_t)g_test_rand_int_range(0, 1 << 20);
        rover self = {.memory_bytes = memory_bytes,
                      .map.fails_every = 5,
                      .later_share = 0.3,
                      .idle_share = 0.4};
        g_assert_cmpint(rover_open(&self), ==, CELLAR_OK);
        self.failed_share = round % 2 == 0 ? 0.001 : 0;
        for (int turn = 0; turn < 25; turn++) {
            take_random_turn(&self);
        }
        /* The others close in whatever they were doing. */
        if (round % 3 == 0) {
            self.map.fails_every = 0;
            self.failed_share = 0;
            rover_settle(&self);
            rover calm = {.memory_bytes = memory_bytes, .x = self.x, .z = self.z};
            start(&calm);
            g_assert_cmpuint(rover_state(&self), ==, rover_state(&calm));
            rover_close(&calm);
        }
        rover_close(&self);
    }
}

static void test_no_hole_when_a_fifth_of_the_content_fails(void) {
    rover self = {.memory_bytes = find_tight_budget(), .map.fails_every = 5, .later_share = 0.3};
    start(&self);
    rover_drive(&self, 3000, 3000, 300);
    g_assert_cmpuint(self.stats.failures, >, 100);
    rover_close(&self);
}

static void test_a_root_missing_beyond_the_horizon_spoils_no_picture(void) {
    rover self = {0};
    start(&self);
    const double known_x = rover_info(&self).bounds_max[0];
    self.map.fails_every = 1;
    rover_drive(&self, 150, 0, 20);
    g_assert_cmpfloat(rover_info(&self).bounds_max[0], >, known_x);
    g_assert_true(self.stats.coarse);
    rover_close(&self);
}

static void test_roots_get_room_from_the_detail(void) {
    rover self = {.memory_bytes = find_tight_budget() - (400 << 10)};
    start(&self);
    g_assert_true(self.stats.over_budget);
    rover_drive(&self, 3000, 1000, 300);
    rover_close(&self);
}

static void test_real_workers_do_the_making(void) {
    rover self = {.threaded = true, .later_share = 0.2};
    start(&self);
    const uint64_t state = rover_state(&self);
    for (int frame = 0; frame < 600; frame++) {
        self.x = frame * 5;
        rover_frame(&self);
    }
    self.x = 0;
    rover_settle(&self);
    g_assert_cmpuint(rover_state(&self), ==, state);

    self.x = 5000;
    rover_frame(&self);
    rover_close(&self);
}

static void test_a_viewer_ahead_prepares_a_teleport(void) {
    rover self = {0};
    start(&self);
    const double goal[3] = {1e9, 2, 0};
    g_assert_cmpfloat(cellar_world_ready(self.world, goal, ROVER_RANGE_M), ==, 0);
    const cellar_viewer_id scout =
        cellar_viewer_add(self.world, &CELLAR_VIEWER_DESC(.range_m = ROVER_RANGE_M));
    cellar_viewer_move(self.world, scout, &CELLAR_POSE(.position = {goal[0], goal[1], goal[2]}));
    rover_settle(&self);
    g_assert_cmpfloat(cellar_world_ready(self.world, goal, ROVER_RANGE_M), ==, 1);

    self.x = goal[0];
    cellar_viewer_remove(self.world, scout);
    rover_frame(&self);
    g_assert_true(self.stats.has_picture);
    g_assert_false(self.stats.late);

    self.x = -1e9;
    rover_frame(&self);
    g_assert_false(self.stats.has_picture);
    g_assert_false(self.stats.play_ready);
    g_assert_true(self.stats.late);
    rover_close(&self);
}

static void test_a_teleport_needs_no_room_for_two_sets_of_roots(void) {
    rover self = {.memory_bytes = find_tight_budget() - (600 << 10)};
    start(&self);
    self.x = 1 << 20;
    rover_settle(&self);
    g_assert_true(self.stats.has_picture);
    rover_close(&self);
}

static void test_bad_content_costs_only_itself(void) {
    const struct {
        plains_fault fault;
        const char *message;
    } cases[] = {
        {PLAINS_MORE_VERTICES, "more vertices than its max_vertices"},
        {PLAINS_MORE_TRIANGLES, "more triangles than its max_triangles"},
        {PLAINS_WILD_INDEX, "a vertex that has not been given"},
        {PLAINS_NAN_VERTEX, "not finite"},
        {PLAINS_OUTSIDE_PARENT, "not inside its parent's"},
        {PLAINS_NAN_BOUNDS, "no box"},
        {PLAINS_HUGE_BOUND, "over the library's limit"},
        {PLAINS_MORE_ENTITIES, "more entities than its max_entities"},
        {PLAINS_MORE_TEXT, "more text than its max_text_bytes"},
        {PLAINS_SAME_IDS, "the same id"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        rover self = {.map.fault = cases[i].fault};
        start(&self);
        rover_drive(&self, 300, 0, 300);
        test_assert_contains(self.alerts->str, "load_failed: plains: cell L");
        test_assert_contains(self.alerts->str, cases[i].message);
        if (cases[i].fault >= PLAINS_MORE_ENTITIES) {
            g_assert_cmpuint(self.activation_count, ==, 0);
            g_assert_cmpuint(self.leaves_drawn, >, 0);
        } else {
            g_assert_cmpuint(self.leaves_drawn, ==, 0);
        }
        rover_close(&self);
    }
}

static void test_an_empty_mesh_never_reaches_the_host(void) {
    rover self = {.map.fault = PLAINS_EMPTY_MESH};
    start(&self);
    g_assert_cmpuint(self.leaves_drawn, >, 0);
    g_assert_cmpstr(self.alerts->str, ==, "");
    rover_close(&self);
}

static void test_roots_that_do_not_fit_are_refused_until_they_do(void) {
    rover probe = {0};
    g_assert_cmpint(rover_open(&probe), ==, CELLAR_OK);
    const uint64_t empty_bytes = rover_info(&probe).min_memory_bytes;
    rover_settle(&probe);
    const uint64_t needed_bytes = rover_info(&probe).min_memory_bytes;
    rover_close(&probe);

    rover below = {.memory_bytes = empty_bytes - 1};
    g_assert_cmpint(rover_open(&below), ==, CELLAR_ERROR_BUDGET);
    rover_close(&below);

    rover self = {.memory_bytes = needed_bytes - 1};
    g_assert_cmpint(rover_open(&self), ==, CELLAR_OK);
    rover_settle(&self);
    g_assert_false(self.stats.has_picture);
    g_assert_true(self.stats.over_budget);
    g_autofree char *figure = g_strdup_printf("of %" G_GUINT64_FORMAT " bytes", needed_bytes);
    test_assert_contains(self.alerts->str, figure);

    self.memory_bytes = needed_bytes;
    cellar_world_configure(self.world, &CELLAR_SETTINGS(.memory_bytes = needed_bytes));
    rover_settle(&self);
    g_assert_true(self.stats.has_picture);
    rover_close(&self);

    rover cramped = {.max_cells = 8};
    g_assert_cmpint(rover_open(&cramped), ==, CELLAR_OK);
    rover_settle(&cramped);
    test_assert_contains(cramped.alerts->str, "raise max_cells");
    rover_close(&cramped);
}

static void test_opening_survives_failed_allocations(void) {
    uint32_t failed_count = 0;
    for (int i = 0; i < 200; i++) {
        rover self = {.max_cells = 8, .failed_share = 0.02};
        const cellar_result result = rover_open(&self);
        g_assert_true(result == CELLAR_OK || result == CELLAR_ERROR_OUT_OF_MEMORY);
        failed_count += result != CELLAR_OK;
        rover_close(&self);
    }
    g_assert_cmpuint(failed_count, >, 100);
}

static void assert_refused(const cellar_world_desc *desc, const char *message) {
    cellar_error error = CELLAR_EMPTY(cellar_error);
    g_assert_null(cellar_world_open(desc, &error));
    g_assert_cmpint(error.code, ==, CELLAR_ERROR_ARGUMENT);
    test_assert_contains(error.message, message);
}

static void test_a_provider_that_makes_no_sense_is_refused(void) {
    plains map = {0};
    cellar_provider provider = plains_provider(&map);
    cellar_world_desc desc =
        CELLAR_WORLD_DESC(.path = "plains", .provider = &provider,
                          .mounts = &CELLAR_MOUNT(.path = "mod"), .mount_count = 1);
    assert_refused(&desc, "no source, mount");
    desc.mount_count = 0;
    provider.horizon_m = NAN;
    assert_refused(&desc, "a horizon above 0");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/provider/a-long-drive-is-calm-and-leaves-memory-flat",
                    test_a_long_drive_is_calm_and_leaves_memory_flat);
    g_test_add_func("/provider/what-two-windows-share-is-made-and-activated-once",
                    test_what_two_windows_share_is_made_and_activated_once);
    g_test_add_func("/provider/two-routes-give-one-state", test_two_routes_give_one_state);
    g_test_add_func("/provider/promises-hold-through-faults-teleports-and-resets",
                    test_promises_hold_through_faults_teleports_and_resets);
    g_test_add_func("/provider/no-hole-when-a-fifth-of-the-content-fails",
                    test_no_hole_when_a_fifth_of_the_content_fails);
    g_test_add_func("/provider/a-root-missing-beyond-the-horizon-spoils-no-picture",
                    test_a_root_missing_beyond_the_horizon_spoils_no_picture);
    g_test_add_func("/provider/roots-get-room-from-the-detail",
                    test_roots_get_room_from_the_detail);
    g_test_add_func("/provider/real-workers-do-the-making", test_real_workers_do_the_making);
    g_test_add_func("/provider/a-viewer-ahead-prepares-a-teleport",
                    test_a_viewer_ahead_prepares_a_teleport);
    g_test_add_func("/provider/a-teleport-needs-no-room-for-two-sets-of-roots",
                    test_a_teleport_needs_no_room_for_two_sets_of_roots);
    g_test_add_func("/provider/bad-content-costs-only-itself", test_bad_content_costs_only_itself);
    g_test_add_func("/provider/an-empty-mesh-never-reaches-the-host",
                    test_an_empty_mesh_never_reaches_the_host);
    g_test_add_func("/provider/roots-that-do-not-fit-are-refused-until-they-do",
                    test_roots_that_do_not_fit_are_refused_until_they_do);
    g_test_add_func("/provider/opening-survives-failed-allocations",
                    test_opening_survives_failed_allocations);
    g_test_add_func("/provider/a-provider-that-makes-no-sense-is-refused",
                    test_a_provider_that_makes_no_sense_is_refused);
    return g_test_run();
}
