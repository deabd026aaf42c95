/* What panels and tools can rely on. */
#include "tests/editor/cards.h"
#include "tests/editor/driver.h"
#include "tests/editor/suites.h"

/* It lies behind the card. */
static void mark_a_line(CellarViewport *viewport G_GNUC_UNUSED, cellar_marks *marks) {
    const double from[3] = {-0.5, 0, -0.1};
    const double to[3] = {0.5, 0, -0.1};
    cellar_marks_add_line(marks, from, to, GREEN);
}

static void test_a_tool_draws_over_the_world(void) {
    CellarWindow *window = driver_open_plain(cards_new(RED, ONE_CARD));
    g_assert_cmpfloat(driver_share(window, GREEN), ==, 0);

    g_signal_connect(driver_viewport(window), "mark", G_CALLBACK(mark_a_line), NULL);
    cellar_viewport_redraw(driver_viewport(window));
    driver_assert_rests(window);
    g_assert_cmpfloat(driver_share(window, GREEN), >, 0);
    driver_close(window);
}

static void test_shared_state_wakes_a_resting_window(void) {
    CellarWindow *window = driver_open_plain(cards_new(RED, ONE_CARD));
    CellarWorkspace *workspace = cellar_window_get_workspace(window);
    const double share = driver_share(window, RED);

    cellar_camera camera = driver_status(window).camera;
    camera.position[2] *= 2;
    cellar_viewpoint_jump(cellar_workspace_get_viewpoint(workspace), &camera);
    driver_settle(window);
    g_assert_cmpfloat(driver_share(window, RED), >, 0);
    g_assert_cmpfloat(driver_share(window, RED), <, share);

    g_assert_cmpint(cellar_layer_hide(driver_world(window), "props", true), ==, CELLAR_OK);
    cellar_session_wake(driver_session(window));
    driver_settle(window);
    g_assert_cmpfloat(driver_share(window, RED), ==, 0);

    cellar_workspace_announce(workspace, "<b>&first");
    cellar_workspace_announce(workspace, "<b>&second");
    driver_wait_until(driver_shows(window, "<b>&second") && !driver_shows(window, "first"));

    g_assert_true(driver_shows(window, "Budgets"));
    driver_act(window, "show-right", NULL);
    g_assert_false(driver_shows(window, "Budgets"));
    driver_close(window);
}

void add_parts_tests(void) {
    driver_add_test("/editor/parts/a-tool-draws-over-the-world", test_a_tool_draws_over_the_world);
    driver_add_test("/editor/parts/shared-state-wakes-a-resting-window",
                    test_shared_state_wakes_a_resting_window);
}
