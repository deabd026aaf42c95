/* The window attached to a game, which is a world in this process with its debug port on. */
#include "editor/address_dialog.h"
#include "editor/map/map_commands.h"
#include "editor/map/map_fallback.h"
#include "editor/map/map_painter.h"
#include "preview/vector.h"
#include "tests/editor/cards.h"
#include "tests/editor/driver.h"
#include "tests/editor/labels.h"
#include "tests/editor/suites.h"

enum { MIB = 1 << 20, FRAME_MS = 10 };

static const char TOKEN[] = "a token that is long enough";

typedef struct game {
    cellar_world *world;
    cellar_viewer_id viewer;
    cellar_pose pose;
    double now_s;
    guint frame_id;
} game;

static gboolean play_frame(gpointer data) {
    game *self = data;
    self->now_s += FRAME_MS / 1000.0;
    cellar_viewer_move(self->world, self->viewer, &self->pose);
    g_assert_cmpint(cellar_world_update(self->world, self->now_s, 3), ==, CELLAR_OK);
    return G_SOURCE_CONTINUE;
}

static void start_game(game *self, const char *cooked, const char *address, const char *token) {
    const cellar_settings settings = CELLAR_SETTINGS(.memory_bytes = (uint64_t)96 * MIB);
    const cellar_port_desc port = CELLAR_PORT_DESC(.address = address, .token = token);
    *self = (game){.pose = CELLAR_POSE(.position = {100, 40, 50}, .direction = {1, 0, 0})};
    self->world = cellar_world_open(
        &CELLAR_WORLD_DESC(.path = cooked, .settings = &settings, .port = &port), NULL);
    g_assert_nonnull(self->world);
    self->viewer = cellar_viewer_add(self->world, NULL);
    self->frame_id = g_timeout_add(FRAME_MS, play_frame, self);
}

static void end_game(game *self) {
    g_source_remove(self->frame_id);
    cellar_world_close(self->world);
}

static cellar_settings settings_of(const game *self) {
    cellar_settings settings = CELLAR_EMPTY(cellar_settings);
    cellar_world_settings(self->world, &settings);
    return settings;
}

static GtkWidget *find_dialog(void) {
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *link = windows; link != NULL; link = link->next) {
        if (CELLAR_IS_ADDRESS_DIALOG(link->data)) {
            return link->data;
        }
    }
    return NULL;
}

static void fill_dialog(const char *address, const char *token_path) {
    GtkWidget *dialog = find_dialog();
    g_assert_nonnull(dialog);
    gtk_editable_set_text(GTK_EDITABLE(driver_find_named(dialog, "address")), address);
    gtk_editable_set_text(GTK_EDITABLE(driver_find_named(dialog, "token-file")), token_path);
    gtk_dialog_response(GTK_DIALOG(dialog), GTK_RESPONSE_ACCEPT);
}

static void attach(CellarWindow *window, const char *address, const char *token_path) {
    driver_act(window, "attach-game", NULL);
    fill_dialog(address, token_path);
    driver_wait_until(find_dialog() == NULL);
}

static bool is_enabled(CellarWindow *window, const char *action) {
    return g_action_group_get_action_enabled(G_ACTION_GROUP(window), action);
}

static CellarGame *game_of(CellarWindow *window) {
    return cellar_workspace_get_game(cellar_window_get_workspace(window));
}

static void check_bad_answers_keep_the_dialog(CellarWindow *window, const char *address) {
    driver_act(window, "attach-game", NULL);
    g_autofree char *unnamed = labels_list_missing(find_dialog());
    g_assert_cmpstr(unnamed, ==, "");
    fill_dialog("127.0.0.1:99999", "");
    driver_wait_until(driver_dialog_shows("give HOST:PORT"));
    fill_dialog(address, test_path(test_folder(), "missing"));
    driver_wait_until(driver_dialog_shows("No such file"));
    g_assert_null(game_of(window));
    gtk_dialog_response(GTK_DIALOG(find_dialog()), GTK_RESPONSE_CANCEL);
}

static void check_map_follows(CellarWindow *window, game *played) {
    GtkWidget *big_map = driver_find(window, CELLAR_TYPE_MAP_FALLBACK);
    CellarMapArea *area = CELLAR_MAP_AREA(driver_find_named(big_map, "CellarMapArea"));
    g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(area)));
    played->pose.position[0] = 120;
    driver_wait_until(cellar_map_area_get_view(area).center.x == 120);
    driver_poll_until(driver_share(window, CELLAR_MAP_VIEWER_COLOR) > 0);

    const cellar_map_view view = cellar_map_area_get_view(area);
    const cellar_map_point middle = {view.width_px / 2, view.height_px / 2};
    cellar_cell_info shown;
    driver_wait_until(cellar_map_area_find_cell(area, middle, &shown));
    g_assert_cmpuint(cellar_world_find_cell(played->world, shown.name_id), !=, 0);

    cellar_map_pan(area, 50, 0);
    g_assert_false(cellar_game_is_followed(game_of(window)));
    g_assert_cmpfloat(cellar_map_area_get_view(area).center.x, <, 120);
    driver_act(window, "follow-viewer", NULL);
    g_assert_cmpfloat(cellar_map_area_get_view(area).center.x, ==, 120);
}

static void check_budgets_change(CellarWindow *window, const game *played) {
    driver_wait_until(driver_shows(window, "of 96.0 MiB"));
    driver_act(window, "budget-preset", g_variant_new_string("phone"));
    driver_wait_until(driver_shows(window, "of 500 k") && driver_shows(window, "100 m"));
    g_assert_true(driver_shows(window, "of 1.00 ms"));
    g_assert_cmpuint(settings_of(played).memory_bytes, ==, 128 * MIB);
    g_assert_cmpfloat(settings_of(played).pixel_error, ==, 8);
    g_assert_cmpuint(settings_of(played).splats, ==, 500000);
    g_assert_cmpint(settings_of(played).harmonics, ==, CELLAR_HARMONICS_DEGREE_0);
    driver_act(window, "fill-budgets", NULL);
    driver_wait_until(cellar_game_fills_budgets(game_of(window)));
    g_assert_true(settings_of(played).fill_budgets);

    /* No slider goes so low. */
    cellar_game_ask_budget(game_of(window), CELLAR_BUDGET_MEMORY, 100);
    driver_wait_until(driver_shows(window, "The game keeps its budgets"));
    g_assert_cmpuint(settings_of(played).memory_bytes, ==, 128 * MIB);
}

static void check_alert_is_visited(CellarWindow *window) {
    CellarPlayback *playback = cellar_workspace_get_playback(cellar_window_get_workspace(window));
    driver_reveal(window, "Timeline");
    driver_act(window, "set-budget", g_variant_new("(sd)", "pixel-error", 0.5));
    driver_act(window, "set-budget", g_variant_new("(sd)", "triangles", 1e4));
    driver_wait_until(driver_shows(window, "Limited by triangles"));
    driver_wait_until(driver_shows(window, "Alerts ("));
    driver_act(window, "previous-alert", NULL);
    g_assert_cmpfloat(cellar_playback_get_playhead_s(playback), >, 0);
    g_assert_false(cellar_game_is_followed(game_of(window)));
    driver_act(window, "follow-viewer", NULL);
    g_assert_true(isnan(cellar_playback_get_playhead_s(playback)));
}

static void test_a_game_alone_is_watched_tuned_lost_and_found(void) {
    const char *cooked = fixture_cook(fixture_bowl(0));
    game played;
    start_game(&played, cooked, "127.0.0.1:0", TOKEN);
    g_autofree char *address = g_strdup(cellar_world_port_address(played.world));
    CellarWindow *window = driver_open(NULL);
    check_bad_answers_keep_the_dialog(window, address);

    attach(window, address, "");
    driver_wait_until(driver_shows(window, "the token is wrong"));
    attach(window, address, test_write(test_folder(), "token", TOKEN, -1));
    driver_wait_until(driver_shows(window, "Live from"));
    g_assert_false(gtk_widget_get_mapped(GTK_WIDGET(driver_viewport(window))));
    check_map_follows(window, &played);
    check_budgets_change(window, &played);
    check_alert_is_visited(window);

    end_game(&played);
    driver_wait_until(driver_shows(window, "The Game Is Gone"));
    driver_wait_until(driver_shows(window, "As last seen"));
    g_assert_true(driver_shows(window, "of 128"));
    g_assert_false(is_enabled(window, "set-budget"));
    start_game(&played, cooked, address, TOKEN);
    driver_wait_until(driver_shows(window, "Live from") && driver_shows(window, "of 96.0 MiB"));
    g_assert_true(is_enabled(window, "set-budget"));

    driver_act(window, "detach", NULL);
    g_assert_true(driver_shows(window, "Attach to Game…"));
    g_assert_false(is_enabled(window, "next-alert"));
    g_assert_true(is_enabled(window, "show-left"));
    end_game(&played);
    attach(window, address, "");
    driver_wait_until(driver_shows(window, "no game listens there"));
    driver_close(window);
}

static double camera_distance_m(CellarWindow *window, const game *played) {
    const cellar_camera camera = driver_status(window).camera;
    return cellar_dvec_distance(camera.position, played->pose.position);
}

static void test_a_world_is_seen_from_the_games_viewer(void) {
    const char *cooked = fixture_cook(cards_new(RED, ONE_CARD));
    game played;
    start_game(&played, cooked, "127.0.0.1:0", NULL);
    CellarWindow *window = driver_open(NULL);
    attach(window, cellar_world_port_address(played.world), "");
    driver_wait_until(driver_shows(window, "Open its world too"));

    cellar_window_open(window, cooked);
    driver_wait_until(camera_distance_m(window, &played) < 0.1);
    g_assert_cmpfloat_with_epsilon(driver_status(window).camera.yaw_radians, -G_PI / 2, 0.01);
    played.pose.position[2] += 1;
    driver_wait_until(camera_distance_m(window, &played) < 0.5);

    CellarSession *session = driver_session(window);
    driver_act(window, "set-budget", g_variant_new("(sd)", "pixel-error", 16.0));
    driver_wait_until(settings_of(&played).pixel_error == 16);
    g_assert_cmpfloat(cellar_session_get_settings(session).pixel_error, ==, 4);

    driver_act(window, "frame-world", NULL);
    driver_wait_until(!cellar_game_is_followed(game_of(window)));
    g_assert_cmpfloat(camera_distance_m(window, &played), >, 50);
    driver_act(window, "follow-viewer", NULL);
    driver_wait_until(camera_distance_m(window, &played) < 0.1);

    driver_act(window, "detach", NULL);
    g_assert_true(driver_shows(window, "of 512"));
    g_assert_false(driver_shows(window, "Live from"));
    driver_close(window);
    end_game(&played);
}

static char *read_url(GSubprocess *server) {
    g_autoptr(GDataInputStream) lines =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(server));
    g_filter_input_stream_set_close_base_stream(G_FILTER_INPUT_STREAM(lines), FALSE);
    g_autofree char *line = g_data_input_stream_read_line(lines, NULL, NULL, NULL);
    g_autoptr(json_t) first = json_loads(line, 0, NULL);
    return g_strdup(json_string_value(json_object_get(first, "url")));
}

static GSubprocess *start_server(const char *token_path) {
    return g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, TEST_CELLAR_PROGRAM, "serve",
                            fixture_cook(cards_new(RED, ONE_CARD)), "--listen", "127.0.0.1:0",
                            "--token-file", token_path, "--json", NULL);
}

static void end_server(GSubprocess *server) {
    g_subprocess_force_exit(server);
    g_subprocess_wait(server, NULL, NULL);
}

static void test_a_link_opens_with_its_token(void) {
    const char *token_path = test_write(test_folder(), "token", TOKEN, -1);
    g_autoptr(GSubprocess) server = start_server(token_path);
    g_autofree char *url = read_url(server);
    CellarWindow *window = driver_open(NULL);

    driver_activate_row(window, "Open Link…");
    fill_dialog(url, "");
    driver_settle(window);
    g_assert_cmpint(cellar_session_get_state(driver_session(window)), ==, CELLAR_SESSION_FAILED);

    driver_act(window, "open-link", NULL);
    fill_dialog(url, token_path);
    driver_wait_until(driver_world(window) != NULL);
    g_assert_true(driver_shows(window, "From a server"));
    driver_act(window, "audit", NULL);
    driver_wait_until(driver_shows(window, "a link cannot be audited"));
    driver_close(window);
    end_server(server);
}

static void test_the_command_lines_token_goes_to_no_other_server(void) {
    g_autoptr(GSubprocess) server = start_server(test_write(test_folder(), "token", TOKEN, -1));
    g_autofree char *url = read_url(server);
    driver_options()->token = g_strdup(TOKEN);
    CellarWindow *window = driver_open(NULL);
    driver_act(window, "open-link", NULL);
    fill_dialog(url, "");
    driver_settle(window);
    end_server(server);
    g_assert_cmpint(cellar_session_get_state(driver_session(window)), ==, CELLAR_SESSION_FAILED);
    g_assert_true(driver_shows(window, "the server needs a token"));
    driver_close(window);
    g_clear_pointer(&driver_options()->token, g_free);
}

static void test_a_cancelled_link_leaves_the_token_as_it_was(void) {
    const char *token_path = test_write(test_folder(), "token", TOKEN, -1);
    g_autoptr(GSubprocess) server = start_server(token_path);
    g_autofree char *url = read_url(server);
    CellarWindow *window = driver_open(NULL);
    cellar_window_open_link(window, url, TOKEN);
    driver_settle(window);
    driver_act(window, "record", NULL);
    cellar_window_open_link(window, url, "a token that is another");
    driver_answer("lost unless you save", "_Cancel");

    driver_act(window, "reopen", NULL);
    driver_answer("lost unless you save", "_Discard");
    driver_settle(window);
    const bool is_open = driver_world(window) != NULL;
    driver_close(window);
    end_server(server);
    g_assert_true(is_open);
}

static void test_a_games_token_is_kept_for_its_address(void) {
    game played;
    start_game(&played, fixture_cook(cards_new(RED, ONE_CARD)), "127.0.0.1:0", TOKEN);
    const char *address = cellar_world_port_address(played.world);
    CellarWindow *window = driver_open(NULL);
    attach(window, address, test_write(test_folder(), "token", TOKEN, -1));
    attach(window, address, "");
    driver_wait_until(driver_shows(window, "Live from") || driver_shows(window, "Refused"));
    g_assert_true(driver_shows(window, "Live from"));
    driver_close(window);
    end_game(&played);
}

void add_attach_tests(void) {
    driver_add_test("/attach/token/for-no-other-server",
                    test_the_command_lines_token_goes_to_no_other_server);
    driver_add_test("/attach/token/outlasts-a-cancel",
                    test_a_cancelled_link_leaves_the_token_as_it_was);
    driver_add_test("/attach/token/kept-for-a-game", test_a_games_token_is_kept_for_its_address);
    driver_add_test("/attach/a-game-alone", test_a_game_alone_is_watched_tuned_lost_and_found);
    driver_add_test("/attach/a-world-from-the-games-viewer",
                    test_a_world_is_seen_from_the_games_viewer);
    driver_add_test("/attach/a-link-opens-with-its-token", test_a_link_opens_with_its_token);
}
