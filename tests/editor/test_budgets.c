/* The budgets' scales, and their panel in the real window. */
#include "editor/budgets/budget_actions.h"
#include "editor/budgets/level_table.h"
#include "editor/widgets/quantity.h"
#include "tests/editor/cards.h"
#include "tests/editor/driver.h"
#include "tests/editor/suites.h"
#include "tests/preview/captures.h"

#include <math.h>

enum { MIB = 1 << 20, MESH_COLOR = 0x0072b2, CAPTURE_SPLATS = 12000 };

/* A read that has begun may pass the limit. This is a quarter of the whole bowl. */
enum { ONE_READ_BYTES = 64 << 10 };

static void test_one_of_a_thing_is_singular(void) {
    g_autofree char *both = cellar_format_drawn(1, 1);
    g_assert_cmpstr(both, ==, "1 triangle · 1 splat");
    g_autofree char *none = cellar_format_drawn(0, 0);
    g_assert_cmpstr(none, ==, "0 triangles");
}

static void test_every_step_of_a_slider_gives_a_new_round_value(void) {
    for (cellar_budget budget = 0; budget < CELLAR_BUDGET_COUNT; budget++) {
        const double last = cellar_budget_from_slider(budget, 1);
        const double step = cellar_budget_slider_step(budget);
        int step_count = 0;
        for (double value = cellar_budget_from_slider(budget, 0); value != last; step_count++) {
            const double position = cellar_budget_to_slider(budget, value);
            const double next = cellar_budget_from_slider(budget, fmin(position + step, 1));
            g_assert_true(next > value || next == last);
            value = next;
        }
        if (budget == CELLAR_BUDGET_HARMONICS) {
            g_assert_cmpint(step_count, ==, CELLAR_MAX_HARMONIC_DEGREE);
        } else {
            g_assert_cmpint(step_count, >, 30);
        }
    }
    g_assert_cmpfloat(cellar_budget_from_slider(CELLAR_BUDGET_MEMORY, 0.5), ==, 130 * MIB);
    g_assert_cmpfloat(cellar_budget_from_slider(CELLAR_BUDGET_DISK, 1), ==, 0);
    g_assert_cmpfloat(cellar_budget_clamp(CELLAR_BUDGET_RANGE, -INFINITY), ==, 5);
}

static GtkRange *slider_of(CellarWindow *window, cellar_budget budget) {
    return GTK_RANGE(driver_find_named(GTK_WIDGET(window), cellar_budget_name(budget)));
}

static void slide(CellarWindow *window, cellar_budget budget, double value) {
    gboolean handled = FALSE;
    g_signal_emit_by_name(slider_of(window, budget), "change-value", GTK_SCROLL_JUMP,
                          cellar_budget_to_slider(budget, value), &handled);
}

static cellar_stats stats_of(CellarWindow *window) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(driver_world(window), &stats);
    return stats;
}

static void assert_preset(CellarWindow *window, const char *name) {
    g_autoptr(GVariant) state =
        g_action_group_get_action_state(G_ACTION_GROUP(window), "budget-preset");
    g_assert_cmpstr(g_variant_get_string(state, NULL), ==, name);
}

static void check_presets(CellarWindow *window) {
    CellarSession *session = driver_session(window);
    driver_act(window, "budget-preset", g_variant_new_string("phone"));
    assert_preset(window, "phone");
    g_assert_cmpuint(cellar_session_get_settings(session).memory_bytes, ==, 128 * MIB);
    g_assert_cmpfloat(cellar_session_get_settings(session).pixel_error, ==, 8);
    g_assert_cmpfloat(cellar_session_get_update_budget_ms(session), ==, 1);
    g_assert_cmpfloat(cellar_session_get_range_m(session), ==, 100);
    g_assert_true(driver_shows(window, "of 500 k"));

    slide(window, CELLAR_BUDGET_PIXEL_ERROR, 0.5);
    assert_preset(window, "");
    g_assert_true(driver_shows(window, "0.5 px"));
    g_assert_cmpfloat(gtk_range_get_value(slider_of(window, CELLAR_BUDGET_PIXEL_ERROR)), ==, 0);
}

static void check_triangles_bind(CellarWindow *window) {
    driver_settle(window);
    g_assert_cmpuint(stats_of(window).triangles, >, 20000);
    slide(window, CELLAR_BUDGET_TRIANGLES, 20000);
    driver_settle(window);
    g_assert_cmpuint(stats_of(window).triangles, <=, 20000);
    driver_wait_until(driver_shows(window, "Limited by triangles"));
}

static void check_memory_stops_at_the_least(CellarWindow *window) {
    const double roomy_share = driver_share(window, MESH_COLOR);
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(driver_world(window), &info);
    slide(window, CELLAR_BUDGET_MEMORY, 0);
    driver_settle(window);

    const uint64_t budget_bytes = cellar_session_get_settings(driver_session(window)).memory_bytes;
    g_assert_cmpuint(budget_bytes, ==, MAX(info.min_memory_bytes, MIB));
    g_assert_cmpuint(stats_of(window).memory_bytes, <=, budget_bytes);
    driver_poll_until(driver_share(window, MESH_COLOR) > roomy_share);
}

static bool counts_are_shown(CellarWindow *window) {
    GtkGrid *table = driver_find(window, CELLAR_TYPE_LEVEL_TABLE);
    cellar_level_stats level = CELLAR_EMPTY(cellar_level_stats);
    uint32_t i = 0;
    for (; cellar_world_level(driver_world(window), i, &level) == CELLAR_OK; i++) {
        g_autofree char *drawn = cellar_format_count(level.cells_drawn);
        GtkLabel *label = GTK_LABEL(gtk_grid_get_child_at(table, 1, (int)i + 1));
        if (!g_str_equal(gtk_label_get_text(label), level.cells_drawn > 0 ? drawn : "–")) {
            return false;
        }
    }
    return i > 1;
}

static void check_the_throttle_slows_reading(CellarWindow *window) {
    CellarSession *session = driver_session(window);
    slide(window, CELLAR_BUDGET_DISK, 1);
    g_assert_true(driver_shows(window, "of 64.0 KiB/s"));

    const uint64_t earlier_bytes = stats_of(window).bytes_read;
    const double began_s = cellar_session_get_time_s(session);
    driver_act(window, "budget-preset", g_variant_new_string("pc"));
    slide(window, CELLAR_BUDGET_RANGE, 5000);
    driver_act(window, "stream-again", NULL);
    driver_wait_until(cellar_session_get_time_s(session) > began_s + 0.5);
    const double allowed_bytes = (cellar_session_get_time_s(session) - began_s) * MIB / 16;
    const double slow_bytes = (double)(stats_of(window).bytes_read - earlier_bytes);
    g_assert_cmpfloat(slow_bytes, >, 0);
    g_assert_cmpfloat(slow_bytes, <, allowed_bytes + ONE_READ_BYTES);

    slide(window, CELLAR_BUDGET_DISK, 0);
    g_assert_true(driver_shows(window, "no limit"));
    driver_assert_rests(window);
    g_assert_cmpfloat((double)(stats_of(window).bytes_read - earlier_bytes), >, slow_bytes);
}

static void test_sliders_and_presets_change_what_streams(void) {
    CellarWindow *window = driver_open_plain(fixture_cook(fixture_bowl(0)));
    driver_reveal(window, "Budgets");
    check_presets(window);
    check_triangles_bind(window);
    g_assert_false(gtk_widget_get_mapped(GTK_WIDGET(slider_of(window, CELLAR_BUDGET_SPLATS))));
    driver_wait_until(counts_are_shown(window));
    check_memory_stops_at_the_least(window);
    check_the_throttle_slows_reading(window);

    driver_act(window, "close-world", NULL);
    g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(window), "set-budget"));
    driver_close(window);
}

static const char *text_at(GtkGrid *table, int column, int row) {
    GtkWidget *label = gtk_grid_get_child_at(table, column, row);
    return label != NULL ? gtk_label_get_text(GTK_LABEL(label)) : "";
}

static void test_always_layers_count_toward_no_level(void) {
    const char *folder = cards_new(RED, ONE_CARD);
    test_write(folder, "world.json",
               "{\"assets\": {\"card\": \"squares.gltf\"}, \"layers\": [{\"name\": \"sky\","
               " \"stream\": \"always\", \"placements\": [\"props.csv\"]}]}",
               -1);
    CellarWindow *window = driver_open_plain(folder);
    driver_reveal(window, "Budgets");
    GtkGrid *table = driver_find(window, CELLAR_TYPE_LEVEL_TABLE);
    driver_wait_until(g_str_equal(text_at(table, 1, 2), "1"));
    test_assert_contains(text_at(table, 0, 2), "Always");
    for (int column = 1; column <= 4; column++) {
        g_assert_cmpstr(text_at(table, column, 1), ==, "–");
    }
    driver_close(window);
}

static bool has_slider(CellarWindow *window, cellar_budget budget) {
    return gtk_widget_get_mapped(GTK_WIDGET(slider_of(window, budget)));
}

static void check_splats_are_a_limit_or_a_target(CellarWindow *window) {
    driver_act(window, "go-to", g_variant_new_string("0, 0, 200"));
    driver_settle(window);
    g_assert_cmpuint(stats_of(window).splats, <, CAPTURE_SPLATS);
    driver_act(window, "fill-budgets", NULL);
    driver_settle(window);
    g_assert_cmpuint(stats_of(window).splats, ==, CAPTURE_SPLATS);

    driver_act(window, "fill-budgets", NULL);
    driver_act(window, "go-to", g_variant_new_string("0, 0, 3"));
    slide(window, CELLAR_BUDGET_SPLATS, 10000);
    driver_settle(window);
    g_assert_cmpuint(stats_of(window).splats, <=, 10000);
    driver_wait_until(driver_shows(window, "Limited by splats"));
}

static uint32_t drawn_degree(CellarWindow *window) {
    return cellar_world_draws(driver_world(window))->cells->splat_batches->degree;
}

static void test_a_capture_has_budgets_of_its_own(void) {
    g_autofree capture *source = capture_new(CAPTURE_SPLATS, 0.01, 1);
    CellarWindow *window =
        driver_open_plain(fixture_cook(capture_world(source, "asset,x,y,z\ncapture,0,0,0\n")));
    driver_reveal(window, "Budgets");
    driver_wait_until(has_slider(window, CELLAR_BUDGET_SPLATS) &&
                      !has_slider(window, CELLAR_BUDGET_TRIANGLES));
    check_splats_are_a_limit_or_a_target(window);

    g_assert_cmpuint(drawn_degree(window), ==, 1);
    slide(window, CELLAR_BUDGET_HARMONICS, 0);
    driver_assert_rests(window);
    g_assert_true(driver_shows(window, "up to degree 0"));
    g_assert_cmpuint(drawn_degree(window), ==, 0);
    driver_reveal(window, "Audit");
    g_assert_true(driver_shows(window, "splats, "));
    g_assert_false(driver_shows(window, "triangles, "));

    const char *path = test_path(test_folder(), "drawn.ply");
    driver_act(window, "export-drawn-to", g_variant_new_bytestring(path));
    driver_wait_until(driver_shows(window, "Exported drawn.ply"));
    g_autofree char *exported = NULL;
    g_assert_true(g_file_get_contents(path, &exported, NULL, NULL));
    g_autofree char *count =
        g_strdup_printf("element vertex %" G_GUINT64_FORMAT "\n", stats_of(window).splats);
    test_assert_contains(exported, count);
    driver_close(window);
}

void add_budgets_tests(void) {
    g_test_add_func("/editor/budgets/one-of-a-thing-is-singular", test_one_of_a_thing_is_singular);
    driver_add_test("/editor/budgets/a-capture-has-budgets-of-its-own",
                    test_a_capture_has_budgets_of_its_own);
    driver_add_test("/editor/budgets/always-layers-count-toward-no-level",
                    test_always_layers_count_toward_no_level);
    g_test_add_func("/editor/budgets/every-step-of-a-slider-gives-a-new-round-value",
                    test_every_step_of_a_slider_gives_a_new_round_value);
    driver_add_test("/editor/budgets/sliders-and-presets-change-what-streams",
                    test_sliders_and_presets_change_what_streams);
}
