/* The timeline, its alerts and its flights, in the real window. */
#include "editor/timeline/alerts_panel.h"
#include "editor/timeline/replay_button.h"
#include "editor/timeline/timeline_chart.h"
#include "editor/world_page.h"
#include "tests/editor/cards.h"
#include "tests/editor/driver.h"
#include "tests/editor/suites.h"

#include <math.h>

static const char STREET[] = "asset,x,y,z\ncard,0,0,0\ncard,300,0,0\ncard,600,0,0\ncard,900,0,0\n";
static const char DRIVE[] = "t,x,y,z,tx,ty,tz\n0,0,0,4,0,0,0\n1,900,0,4,900,0,0\n";

static CellarPlayback *playback_of(CellarWindow *window) {
    return cellar_workspace_get_playback(cellar_window_get_workspace(window));
}

static gpointer part_of(CellarWindow *window, GType type, const char *name) {
    return gtk_widget_get_template_child(driver_find(window, type), type, name);
}

static gpointer controller_of(CellarTimelineChart *chart, const char *name) {
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(chart));
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
        if (g_strcmp0(gtk_event_controller_get_name(controller), name) == 0) {
            return controller;
        }
    }
    g_error("the chart has no controller named %s", name);
}

static double x_of(CellarTimelineChart *chart, double time_s) {
    const cellar_timeline_scene scene = cellar_timeline_chart_get_scene(chart);
    const int gutter_px = cellar_timeline_gutter_px(GTK_WIDGET(chart), &scene);
    const int width_px = gtk_widget_get_width(GTK_WIDGET(chart)) - gutter_px;
    return gutter_px + cellar_time_span_share(scene.span, time_s) * width_px;
}

static void press(CellarTimelineChart *chart, double time_s, double y_px) {
    g_signal_emit_by_name(controller_of(chart, "scrub"), "drag-begin", x_of(chart, time_s), y_px);
}

static double share_of_style(CellarWindow *window, const char *color_name) {
    GdkRGBA color;
    GtkStyleContext *style = gtk_widget_get_style_context(GTK_WIDGET(window));
    g_assert_true(gtk_style_context_lookup_color(style, color_name, &color));
    const long rgb = lroundf(color.red * 255) << 16 | lroundf(color.green * 255) << 8 |
                     lroundf(color.blue * 255);
    return driver_share(window, (uint32_t)rgb);
}

static void stand_at(CellarWindow *window, double x) {
    cellar_camera camera = CELLAR_CAMERA_DEFAULT;
    camera.position[0] = x;
    camera.position[2] = 4;
    cellar_viewpoint_jump(cellar_workspace_get_viewpoint(cellar_window_get_workspace(window)),
                          &camera);
}

static void set_memory(CellarWindow *window, uint64_t bytes) {
    cellar_settings settings = cellar_session_get_settings(driver_session(window));
    settings.memory_bytes = bytes;
    g_assert_true(cellar_session_configure(driver_session(window), &settings, NULL));
    driver_settle(window);
}

static uint64_t min_memory_of(CellarWindow *window) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(driver_world(window), &info);
    return info.min_memory_bytes;
}

/* The position of the first alert that a budget raised about a cell. */
static guint find_held_cell(const cellar_history *history, cellar_incident *out) {
    uint32_t count = 0;
    const cellar_incident *incidents = cellar_history_incidents(history, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (incidents[i].kind == CELLAR_ALERT_OVER_BUDGET && incidents[i].cell_name_id != 0) {
            *out = incidents[i];
            return i;
        }
    }
    g_error("no budget held back a cell");
}

static void assert_is_at(CellarWindow *window, const cellar_incident *incident) {
    g_assert_cmpfloat(cellar_playback_get_playhead_s(playback_of(window)), ==,
                      incident->moment.time_s);
    g_assert_cmpfloat(driver_status(window).camera.position[0], ==, incident->moment.position[0]);
    const cellar_selected *selected =
        cellar_selection_get(cellar_workspace_get_selection(cellar_window_get_workspace(window)));
    g_assert_nonnull(selected);
    g_assert_cmpuint(selected->cell_name_id, ==, incident->cell_name_id);
}

/* Longer than any hitch. */
static void dawdle(void) {
    g_usleep(50 * G_TIME_SPAN_MILLISECOND);
}

static void check_starting_raises_no_alert(CellarWindow *window) {
    const gulong id = g_signal_connect(driver_viewport(window), "step", dawdle, NULL);
    driver_settle(window);
    g_signal_handler_disconnect(driver_viewport(window), id);
    uint32_t count = 0;
    cellar_history_incidents(cellar_playback_get_history(playback_of(window)), &count);
    g_assert_cmpuint(count, ==, 0);
}

static void test_an_alert_leads_to_its_frame_place_and_cell(void) {
    const char *folder = cards_new(RED, STREET);
    CellarWindow *window = driver_open(folder);
    check_starting_raises_no_alert(window);
    stand_at(window, 600);
    driver_settle(window);
    set_memory(window, min_memory_of(window));
    cellar_incident held;
    const guint position = find_held_cell(cellar_playback_get_history(playback_of(window)), &held);
    g_assert_cmpfloat(held.moment.position[0], ==, 600);

    stand_at(window, -5000);
    cellar_world_page_reveal(driver_find(window, CELLAR_TYPE_ALERTS_PANEL));
    driver_wait_until(driver_shows(window, held.message));
    g_assert_true(driver_shows(window, "Over budget"));
    GtkWidget *list = part_of(window, CELLAR_TYPE_ALERTS_PANEL, "list");
    g_assert_true(gtk_widget_activate_action(list, "list.activate-item", "u", position));
    assert_is_at(window, &held);
    CellarTimelineChart *chart = driver_find(window, CELLAR_TYPE_TIMELINE_CHART);
    driver_wait_until(gtk_widget_get_width(GTK_WIDGET(chart)) > 0);
    g_assert_true(driver_shows(window, held.message));
    driver_assert_rests(window);
    g_assert_cmpfloat(share_of_style(window, "error_color"), >, 0);

    driver_act(window, "fit-timeline", NULL);
    g_assert_true(isnan(cellar_playback_get_playhead_s(playback_of(window))));
    press(chart, 0.01, 3 * CELLAR_TIMELINE_RULER_PX);
    g_assert_cmpfloat(driver_status(window).camera.position[0], !=, 600);
    press(chart, held.moment.time_s, CELLAR_TIMELINE_RULER_PX / 2.0);
    g_assert_cmpfloat(cellar_playback_get_playhead_s(playback_of(window)), ==, held.moment.time_s);

    cards_paint(folder, GREEN);
    driver_wait_until(driver_shows(window, "1 Error"));
    driver_act(window, "show-problems", NULL);
    driver_wait_until(driver_shows(window, "does not fit beside the old"));
    set_memory(window, CELLAR_DEFAULT_MEMORY_BYTES);
    driver_wait_until(driver_shows(window, "No Problems"));
    g_assert_false(driver_shows(window, "1 Error"));
    driver_close(window);
}

static void wait_for_transport(CellarWindow *window) {
    driver_wait_until(cellar_playback_get_transport(playback_of(window)) == CELLAR_TRANSPORT_STILL);
}

static void act_on_file(CellarWindow *window, const char *action, const char *path) {
    driver_act(window, action, g_variant_new_bytestring(path));
    wait_for_transport(window);
    driver_wait_until(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void check_zoom_and_read_out(CellarTimelineChart *chart) {
    const double x_px = x_of(chart, 0.51);
    const double length_s = cellar_timeline_chart_get_scene(chart).span.length_s;
    gboolean is_handled = FALSE;
    g_signal_emit_by_name(controller_of(chart, "point"), "motion", x_px, 40.0);
    g_signal_emit_by_name(controller_of(chart, "wheel"), "scroll", 0.0, -3.0, &is_handled);
    const cellar_timeline_scene scene = cellar_timeline_chart_get_scene(chart);
    g_assert_cmpfloat(scene.span.length_s, <, length_s / 2);
    g_assert_cmpfloat_with_epsilon(x_of(chart, 0.51), x_px, 0.01);
    g_autofree char *read_out = cellar_timeline_describe(&scene);
    test_assert_contains(read_out, "#31, Frame 16.7 ms");

    g_signal_emit_by_name(controller_of(chart, "pan"), "drag-begin", x_px, 40.0);
    g_signal_emit_by_name(controller_of(chart, "pan"), "drag-update", 20.0, 0.0);
    g_assert_cmpfloat_with_epsilon(x_of(chart, 0.51), x_px + 20, 0.01);
    g_signal_emit_by_name(controller_of(chart, "point"), "leave");
}

static void check_replay(CellarWindow *window) {
    g_assert_cmpfloat(share_of_style(window, "warning_color"), ==, 0);
    gtk_spin_button_set_value(part_of(window, CELLAR_TYPE_REPLAY_BUTTON, "disk"), 0.01);
    driver_act(window, "replay", NULL);
    wait_for_transport(window);
    const uint64_t *before = cellar_playback_get_take(playback_of(window))->review.totals;
    const uint64_t *after = cellar_playback_get_replay(playback_of(window))->review.totals;
    g_assert_cmpuint(after[CELLAR_TOTAL_LOADING_MS], >, before[CELLAR_TOTAL_LOADING_MS]);
    g_assert_cmpfloat(share_of_style(window, "warning_color"), >, 0);

    cellar_playback_replay(playback_of(window), &(cellar_what_if){.memory_bytes = 1024});
    driver_wait_until(driver_shows(window, "The world on screen needs about"));
    g_assert_false(driver_shows(window, cellar_session_get_cooked_path(driver_session(window))));
}

static void test_a_flight_is_opened_scrubbed_played_and_replayed(void) {
    const char *files = test_folder();
    CellarWindow *window = driver_open_plain(cards_new(RED, STREET));
    act_on_file(window, "open-flight-path", test_write(files, "bad.csv", "t,x,y,z\n0,<b>,0,0", -1));
    driver_wait_until(driver_shows(window, "bad.csv:2"));
    g_assert_null(cellar_playback_get_take(playback_of(window)));

    act_on_file(window, "open-flight-path", test_write(files, "<b>&.csv", DRIVE, -1));
    CellarTimelineChart *chart = driver_find(window, CELLAR_TYPE_TIMELINE_CHART);
    driver_wait_until(gtk_widget_get_width(GTK_WIDGET(chart)) > 0);
    g_assert_true(driver_shows(window, "<b>&.csv, simulated"));
    g_assert_false(driver_shows(window, "1 Error"));
    press(chart, 0.5, 3 * CELLAR_TIMELINE_RULER_PX);
    g_assert_cmpfloat_with_epsilon(driver_status(window).camera.position[0], 450, 20);
    driver_settle(window);
    g_assert_cmpfloat(driver_share(window, RED), ==, 0);
    check_zoom_and_read_out(chart);

    driver_act(window, "play", NULL);
    wait_for_transport(window);
    g_assert_cmpfloat(driver_status(window).camera.position[0], ==, 900);
    driver_assert_rests(window);
    g_assert_cmpfloat(driver_share(window, RED), >, 0.01);
    check_replay(window);
    driver_close(window);
}

static void check_an_unsaved_recording_is_guarded(CellarWindow *window) {
    const cellar_take *take = cellar_playback_get_take(playback_of(window));
    const char *const threats[] = {"record", "close-flight", "close-world"};
    for (size_t i = 0; i < G_N_ELEMENTS(threats); i++) {
        driver_act(window, threats[i], NULL);
        driver_answer("lost unless you save", "_Cancel");
        g_assert_true(cellar_playback_get_take(playback_of(window)) == take);
        g_assert_cmpint(cellar_playback_get_transport(playback_of(window)), ==,
                        CELLAR_TRANSPORT_STILL);
    }

    const char *route = test_write(test_folder(), "drive.csv", DRIVE, -1);
    driver_act(window, "open-flight-path", g_variant_new_bytestring(route));
    driver_answer("lost unless you save", "_Discard");
    driver_wait_until(driver_shows(window, "drive.csv, simulated"));
}

static void record_a_jump(CellarWindow *window) {
    stand_at(window, 0);
    driver_settle(window);
    driver_act(window, "record", NULL);
    driver_run_for(100);
    stand_at(window, 900);
    const uint64_t frames_drawn = driver_status(window).frames_drawn;
    driver_wait_until(driver_status(window).frames_drawn > frames_drawn);
    driver_act(window, "record", NULL);
    wait_for_transport(window);
}

static void test_a_recording_is_saved_as_what_the_commands_read(void) {
    CellarWindow *window = driver_open_plain(cards_new(RED, STREET));
    record_a_jump(window);
    check_an_unsaved_recording_is_guarded(window);
    record_a_jump(window);
    uint32_t count = 0;
    const cellar_route_key *keys =
        cellar_route_keys(cellar_playback_get_route(playback_of(window)), 0, &count);
    g_assert_cmpfloat(keys[0].position[0], ==, 0);
    g_assert_cmpfloat(keys[count - 1].position[0], ==, 900);

    const char *route = test_path(test_folder(), "route.csv");
    const char *trace = test_path(test_folder(), "flight");
    act_on_file(window, "save-route-path", route);
    act_on_file(window, "save-trace-path", trace);
    const char *cooked = cellar_session_get_cooked_path(driver_session(window));
    g_autoptr(json_t) flown = test_cellar_json("fly", cooked, "--route", route, NULL);
    g_autoptr(json_t) replayed = test_cellar_json("replay", trace, NULL);
    g_assert_cmpfloat(test_number(flown, "frames"), ==, test_number(replayed, "frames"));
    g_assert_true(
        json_equal(json_object_get(flown, "state_hash"), json_object_get(replayed, "state_hash")));

    driver_wait_until(!cellar_playback_has_unsaved(playback_of(window)));
    driver_act(window, "close-flight", NULL);
    g_assert_true(cellar_playback_is_live(playback_of(window)));
    act_on_file(window, "open-flight-path", trace);
    const cellar_take *take = cellar_playback_get_take(playback_of(window));
    g_assert_cmpfloat((double)take->review.totals[CELLAR_TOTAL_READ_BYTES], ==,
                      test_number(flown, "bytes_read"));
    g_assert_false(driver_shows(window, "Warning"));

    driver_act(window, "save-route-path", g_variant_new_bytestring(test_path(route, "in-a-file")));
    driver_wait_until(driver_shows(window, "was not saved"));
    driver_act(window, "replay", NULL);
    driver_close(window);
}

static void test_a_recording_is_guarded_until_it_is_flown_or_saved(void) {
    CellarWindow *window = driver_open_plain(cards_new(RED, STREET));
    CellarPlayback *playback = playback_of(window);
    driver_act(window, "record", NULL);
    driver_run_for(100);
    g_assert_true(cellar_playback_has_unsaved(playback));
    driver_act(window, "close-world", NULL);
    driver_answer("lost unless you save", "_Cancel");
    g_assert_cmpint(cellar_playback_get_transport(playback), ==, CELLAR_TRANSPORT_RECORDING);

    driver_act(window, "record", NULL);
    g_assert_true(cellar_playback_has_unsaved(playback));
    driver_act(window, "cancel-flight", NULL);
    g_assert_null(cellar_playback_get_take(playback));
    driver_act(window, "reopen", NULL);
    driver_answer("lost unless you save", "_Cancel");

    const char *route = test_path(test_folder(), "route.csv");
    act_on_file(window, "save-route-path", route);
    driver_wait_until(!cellar_playback_has_unsaved(playback));
    act_on_file(window, "open-flight-path", route);
    g_assert_nonnull(cellar_playback_get_route(playback));

    /* The save and the flight may end in either order. */
    driver_act(window, "record", NULL);
    driver_act(window, "record", NULL);
    act_on_file(window, "save-route-path", test_path(test_folder(), "second.csv"));
    driver_wait_until(!cellar_playback_has_unsaved(playback));
    g_assert_nonnull(cellar_playback_get_take(playback));
    driver_close(window);
}

void add_timeline_tests(void) {
    driver_add_test("/editor/timeline/a-recording-is-guarded-until-it-is-flown-or-saved",
                    test_a_recording_is_guarded_until_it_is_flown_or_saved);
    driver_add_test("/editor/timeline/an-alert-leads-to-its-frame-place-and-cell",
                    test_an_alert_leads_to_its_frame_place_and_cell);
    driver_add_test("/editor/timeline/a-flight-is-opened-scrubbed-played-and-replayed",
                    test_a_flight_is_opened_scrubbed_played_and_replayed);
    driver_add_test("/editor/timeline/a-recording-is-saved-as-what-the-commands-read",
                    test_a_recording_is_saved_as_what_the_commands_read);
}
