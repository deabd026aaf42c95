/* The real window, on a display. */
#include "tests/editor/driver.h"
#include "tests/editor/suites.h"

#include <epoxy/gl.h>

enum { RED = 0xff0000, RESIDENT_GREEN = 0x06d6a0 };

/* More than a swatch of the legend covers. */
static const double BOXES_SHARE = 0.001;

static const char *red_square(void) {
    return fixture_squares("[{'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 1]},"
                           "  'extensions': {'KHR_materials_unlit': {}}}]",
                           "[{'mesh': 0}]");
}

static void test_a_source_is_cooked_and_drawn(void) {
    CellarWindow *window = driver_open(NULL);
    g_assert_true(driver_shows(window, "Open File"));

    cellar_window_open(window, red_square());
    driver_settle(window);
    g_assert_cmpfloat(driver_share(window, RED), >, 0.1);
    g_assert_true(driver_shows(window, "squares.gltf"));
    driver_wait_until(driver_shows(window, "Up to date"));
    g_assert_true(driver_shows(window, "of 512.0 MiB"));
    g_assert_true(driver_shows(window, "2 of "));

    driver_act(window, "close-world", NULL);
    g_assert_true(driver_shows(window, "Open File"));
    driver_close(window);
}

static void test_keys_fly_a_drag_turns_and_the_wheel_sets_the_speed(void) {
    CellarWindow *window = driver_open(fixture_cook(red_square()));
    driver_settle(window);
    const cellar_viewport_status start = driver_status(window);
    const double start_share = driver_share(window, RED);

    gboolean handled = FALSE;
    g_signal_emit_by_name(driver_controller(window, GTK_TYPE_EVENT_CONTROLLER_SCROLL), "scroll",
                          0.0, -5.0, &handled);
    g_assert_cmpfloat(driver_status(window).speed_m_per_s, >, 2 * start.speed_m_per_s);

    driver_hold_key(window, GDK_KEY_s);
    driver_wait_until(driver_status(window).camera.position[2] > 1.5 * start.camera.position[2]);
    /* Shift may go down while a key is held. */
    driver_release_key(window, GDK_KEY_S);
    driver_settle(window);
    g_assert_cmpfloat(driver_share(window, RED), <, 0.6 * start_share);

    gpointer drag = driver_controller_named(window, "camera-drag");
    g_signal_emit_by_name(drag, "drag-begin", 0.0, 0.0);
    g_signal_emit_by_name(drag, "drag-update", 500.0, 0.0);
    driver_settle(window);
    g_assert_cmpfloat(driver_status(window).camera.yaw_radians, <, start.camera.yaw_radians);
    g_assert_cmpfloat(driver_share(window, RED), ==, 0);

    driver_act(window, "frame-world", NULL);
    driver_settle(window);
    g_assert_cmpfloat_with_epsilon(driver_share(window, RED), start_share, 0.001);
    driver_close(window);
}

static void test_overlays_change_the_picture_and_the_legend(void) {
    CellarWindow *window = driver_open(fixture_bowl(0));
    driver_act(window, "overlay", g_variant_new_string("none"));
    driver_settle(window);
    g_assert_cmpfloat(driver_share(window, RESIDENT_GREEN), <, BOXES_SHARE);

    driver_act(window, "overlay", g_variant_new_string("residency"));
    driver_settle(window);
    g_assert_cmpfloat(driver_share(window, RESIDENT_GREEN), >, BOXES_SHARE);
    driver_wait_until(driver_shows(window, "As planned"));
    g_assert_false(driver_shows(window, "By Level"));

    driver_act(window, "overlay", g_variant_new_string("memory"));
    driver_wait_until(driver_shows(window, "To 1 MiB"));
    driver_act(window, "overlay", g_variant_new_string("none"));
    driver_wait_until(!driver_shows(window, "To 1 MiB"));
    driver_close(window);
}

static void test_an_idle_window_draws_no_frames(void) {
    CellarWindow *window = driver_open(fixture_bowl(0));
    driver_settle(window);
    const uint64_t frames = driver_status(window).frames_drawn;
    g_assert_cmpuint(frames, >, 0);

    driver_run_for(500);
    g_assert_true(driver_status(window).idle);
    g_assert_cmpuint(driver_status(window).frames_drawn, ==, frames);
    driver_close(window);
}

static void test_errors_are_shown_as_text_and_can_be_mended(void) {
    const char *folder = test_folder();
    test_write(folder, "card.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", -1);
    test_write(folder, "props.csv", "asset,x,y,z\n<b>&card,0,0,0\n", -1);
    test_write(folder, "world.json",
               "{\"assets\": {\"card\": \"card.obj\"},"
               " \"layers\": [{\"name\": \"props\", \"placements\": [\"props.csv\"]}]}",
               -1);
    CellarWindow *window = driver_open(folder);
    driver_settle(window);
    g_assert_true(driver_shows(window, "props.csv:2"));
    g_assert_true(driver_shows(window, "<b>&card"));

    test_write(folder, "props.csv", "asset,x,y,z\ncard,0,0,0\n", -1);
    driver_act(window, "reopen", NULL);
    driver_settle(window);
    g_assert_nonnull(driver_world(window));
    g_assert_false(driver_shows(window, "props.csv:2"));

    cellar_window_open(window, test_write(test_folder(), "world.cellar", "junk", -1));
    driver_settle(window);
    g_assert_null(driver_world(window));
    g_assert_true(driver_shows(window, "/world.cellar"));
    driver_close(window);
}

static void test_opening_another_world_abandons_the_first(void) {
    const char *square = fixture_cook(red_square());
    CellarWindow *window = driver_open(fixture_bowl(0));
    cellar_window_open(window, fixture_bowl(0));
    cellar_window_open(window, square);
    driver_settle(window);
    g_assert_cmpfloat(driver_share(window, RED), >, 0.1);
    driver_close(window);
}

static void cause_gl_error(void) {
    glEnable(GL_NONE);
}

static void fail_to_draw(CellarWindow *window) {
    const gulong id = g_signal_connect(driver_viewport(window), "mark", cause_gl_error, NULL);
    cellar_viewport_redraw(driver_viewport(window));
    driver_wait_until(driver_shows(window, "failed to draw"));
    g_signal_handler_disconnect(driver_viewport(window), id);
    driver_assert_rests(window);
}

static void test_a_failed_draw_is_tried_again(void) {
    CellarWindow *window = driver_open_plain(fixture_cook(red_square()));
    fail_to_draw(window);
    g_assert_false(driver_shows(window, "install an OpenGL"));
    driver_act(window, "set-budget", g_variant_new("(sd)", "triangles", 1e4));
    driver_poll_until(driver_share(window, RED) > 0.1);
    g_assert_cmpuint(cellar_session_get_settings(driver_session(window)).triangles, ==, 10000);

    fail_to_draw(window);
    g_signal_emit_by_name(driver_find_named(GTK_WIDGET(window), "draw-again"), "clicked");
    driver_poll_until(driver_share(window, RED) > 0.1);
    driver_assert_rests(window);
    driver_close(window);
}

static void test_the_command_refuses_what_is_not_there(void) {
    const test_run absent = test_cellar("edit", test_path(test_folder(), "absent.glb"), NULL);
    g_assert_cmpint(absent.status, ==, 1);
    test_assert_contains(absent.err, "absent.glb");
    g_assert_cmpint(test_cellar("edit", "one", "two", NULL).status, ==, 2);
    test_assert_contains(test_cellar("edit", "--help", NULL).out, "Example:");
}

void add_window_tests(void) {
    driver_add_test("/editor/window/a-failed-draw-is-tried-again",
                    test_a_failed_draw_is_tried_again);
    driver_add_test("/editor/window/a-source-is-cooked-and-drawn",
                    test_a_source_is_cooked_and_drawn);
    driver_add_test("/editor/window/keys-fly-a-drag-turns-and-the-wheel-sets-the-speed",
                    test_keys_fly_a_drag_turns_and_the_wheel_sets_the_speed);
    driver_add_test("/editor/window/overlays-change-the-picture-and-the-legend",
                    test_overlays_change_the_picture_and_the_legend);
    driver_add_test("/editor/window/an-idle-window-draws-no-frames",
                    test_an_idle_window_draws_no_frames);
    driver_add_test("/editor/window/errors-are-shown-as-text-and-can-be-mended",
                    test_errors_are_shown_as_text_and_can_be_mended);
    driver_add_test("/editor/window/opening-another-world-abandons-the-first",
                    test_opening_another_world_abandons_the_first);
    g_test_add_func("/editor/window/the-command-refuses-what-is-not-there",
                    test_the_command_refuses_what_is_not_there);
}
