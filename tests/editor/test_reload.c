/* Files change outside, and the real window shows it. */
#include "editor/session/locations.h"
#include "tests/editor/cards.h"
#include "tests/editor/driver.h"
#include "tests/editor/suites.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

/* A card in view covers more of the window than this. */
static const double CARD_SHARE = 0.02;

static const char BROKEN[] = "asset,x,y,z\n<b>&card,0,0,0\n";

static void cook_into(const char *source, const char *cooked) {
    g_assert_cmpint(test_cellar("cook", source, "-o", cooked, NULL).status, ==, 0);
}

static cellar_world_info info_of(CellarWindow *window) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(driver_world(window), &info);
    return info;
}

static cellar_cook_state cook_state_of(CellarWindow *window) {
    return cellar_session_get_activity(driver_session(window)).state;
}

static void wait_for_color(CellarWindow *window, uint32_t color) {
    driver_poll_until(driver_share(window, color) >= CARD_SHARE);
    driver_wait_until(cook_state_of(window) != CELLAR_COOK_BUSY);
    driver_settle(window);
}

static bool has_argument(const char *command, size_t size, const char *argument) {
    for (size_t at = 0; at < size; at += strlen(command + at) + 1) {
        if (g_str_equal(command + at, argument)) {
            return true;
        }
    }
    return false;
}

/* A child of this process that was given `source` as an argument; 0 if there is none. */
static pid_t find_cook(const char *source) {
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    g_autofree char *parent_line = g_strdup_printf("\nPPid:\t%d\n", getpid());
    for (const char *id = g_dir_read_name(processes); id != NULL; id = g_dir_read_name(processes)) {
        g_autofree char *status_path = g_build_filename("/proc", id, "status", NULL);
        g_autofree char *command_path = g_build_filename("/proc", id, "cmdline", NULL);
        g_autofree char *status = NULL;
        g_autofree char *command = NULL;
        gsize size = 0;
        if (g_file_get_contents(status_path, &status, NULL, NULL) &&
            strstr(status, parent_line) != NULL &&
            g_file_get_contents(command_path, &command, &size, NULL) &&
            has_argument(command, size, source)) {
            return (pid_t)g_ascii_strtoll(id, NULL, 10);
        }
    }
    return 0;
}

static void keep_arrival(cellar_arrival *out, const cellar_arrival *arrival) {
    *out = *arrival;
}

static void test_a_save_arrives_and_the_camera_stays(void) {
    const char *folder = cards_new(RED, ONE_CARD);
    CellarWindow *window = driver_open_plain(folder);
    const cellar_camera camera = driver_status(window).camera;
    const double share = driver_share(window, RED);
    g_assert_cmpfloat(share, >, CARD_SHARE);
    g_assert_false(driver_shows(window, "after the save"));

    cellar_arrival arrival = {0};
    g_signal_connect_swapped(driver_session(window), "arrived", G_CALLBACK(keep_arrival), &arrival);
    g_autoptr(GTimer) since_before_save = g_timer_new();
    cards_paint(folder, GREEN);
    driver_wait_until(driver_shows(window, "s after the save"));
    g_assert_cmpfloat(arrival.delay_s, >, 0);
    g_assert_cmpfloat(arrival.delay_s, <, g_timer_elapsed(since_before_save, NULL));
    wait_for_color(window, GREEN);
    g_assert_cmpfloat(driver_share(window, RED), ==, 0);
    g_assert_cmpuint(info_of(window).generation, >, 1);
    g_assert_false(driver_shows(window, "Cooking"));

    cards_place(folder, "asset,x,y,z\ncard,500,0,500\n");
    driver_wait_until(info_of(window).bounds_min[0] > 400);
    driver_assert_rests(window);
    g_assert_cmpfloat(driver_share(window, GREEN), ==, 0);
    const cellar_camera later = driver_status(window).camera;
    g_assert_cmpmem(later.position, sizeof(later.position), camera.position,
                    sizeof(camera.position));
    g_assert_cmpfloat(later.yaw_radians, ==, camera.yaw_radians);
    driver_close(window);
}

static void test_the_legend_follows_a_world_that_grows_and_shrinks(void) {
    const char *folder = cards_new(RED, ONE_CARD);
    CellarWindow *window = driver_open_plain(folder);
    driver_act(window, "overlay", g_variant_new_string("residency"));
    cards_place(folder, "asset,x,y,z\ncard,0,0,0\ncard,300,0,300\ncard,3000,0,3000\n");
    driver_wait_until(info_of(window).level_count > 1);
    driver_act(window, "overlay", g_variant_new_string("boxes"));
    driver_wait_until(driver_shows(window, "Level 1"));

    cards_place(folder, ONE_CARD);
    driver_wait_until(!driver_shows(window, "Level 1"));
    g_assert_cmpuint(info_of(window).level_count, ==, 1);
    wait_for_color(window, RED);
    driver_close(window);
}

static void test_a_broken_save_keeps_the_world_until_it_is_mended(void) {
    const char *folder = cards_new(RED, ONE_CARD);
    CellarWindow *window = driver_open_plain(folder);
    cards_place(folder, BROKEN);
    driver_wait_until(driver_shows(window, "props.csv:2"));
    g_assert_true(driver_shows(window, "<b>&card"));
    g_assert_true(driver_shows(window, "last good world"));
    g_assert_true(driver_shows(window, "1 Error"));
    g_assert_cmpfloat(driver_share(window, RED), >, CARD_SHARE);
    driver_assert_rests(window);

    /* This gives the very world that is on screen, so no new generation clears the error. */
    cards_place(folder, ONE_CARD);
    driver_wait_until(!driver_shows(window, "props.csv:2"));
    g_assert_false(driver_shows(window, "last good world"));
    driver_settle(window);
    g_assert_cmpuint(info_of(window).generation, ==, 1);
    driver_close(window);
}

static void test_a_failed_first_cook_opens_once_it_is_mended(void) {
    const char *folder = cards_new(RED, BROKEN);
    CellarWindow *window = driver_open_plain(folder);
    g_assert_true(driver_shows(window, "opens by itself"));
    cards_place(folder, ONE_CARD);
    wait_for_color(window, RED);
    g_assert_false(driver_shows(window, "props.csv:2"));
    driver_close(window);
}

static void test_warnings_come_and_go_with_saves(void) {
    const char *folder = cards_new(RED, ONE_CARD);
    CellarWindow *window = driver_open_plain(folder);
    g_assert_false(driver_shows(window, "Warning"));
    cards_describe(folder, "\"cell_sise\": 64,");
    driver_wait_until(driver_shows(window, "1 Warning"));
    driver_act(window, "show-problems", NULL);
    driver_wait_until(driver_shows(window, "cell_sise"));

    cards_describe(folder, "");
    driver_wait_until(!driver_shows(window, "Warning"));
    driver_close(window);
}

static void test_a_cooked_folder_follows_other_cooks(void) {
    const char *folder = cards_new(RED, ONE_CARD);
    const char *cooked = test_folder();
    cook_into(folder, cooked);
    CellarWindow *window = driver_open_plain(cooked);
    wait_for_color(window, RED);
    driver_assert_rests(window);

    cards_paint(folder, BLUE);
    cook_into(folder, cooked);
    driver_wait_until(driver_shows(window, "latest cook"));
    wait_for_color(window, BLUE);
    driver_assert_rests(window);
    driver_close(window);
}

static void test_a_mount_is_drawn_and_followed(void) {
    const char *patch = cards_new(GREEN, ONE_CARD);
    const char *cooked_patch = test_folder();
    cook_into(patch, cooked_patch);
    char *mounts[] = {(char *)cooked_patch, NULL};
    driver_options()->mounts = mounts;
    CellarWindow *window = driver_open_plain(cards_new(RED, ONE_CARD));
    driver_options()->mounts = NULL;
    g_assert_cmpfloat(driver_share(window, GREEN), >, CARD_SHARE);
    g_assert_cmpfloat(driver_share(window, RED), ==, 0);

    cards_paint(patch, BLUE);
    cook_into(patch, cooked_patch);
    wait_for_color(window, BLUE);
    driver_close(window);
}

static void test_a_cook_that_dies_is_reported_and_can_be_restarted(void) {
    const char *folder = cards_new(RED, ONE_CARD);
    CellarWindow *window = driver_open_plain(folder);
    const pid_t cook = find_cook(folder);
    g_assert_cmpint(cook, >, 0);
    kill(cook, SIGKILL);
    driver_wait_until(driver_shows(window, "no longer followed"));
    g_assert_true(driver_shows(window, "cellar cook stopped"));
    g_assert_cmpfloat(driver_share(window, RED), >, CARD_SHARE);

    cards_paint(folder, GREEN);
    driver_act(window, "recook", NULL);
    g_assert_true(driver_shows(window, "Cooking"));
    wait_for_color(window, GREEN);
    g_assert_false(driver_shows(window, "cellar cook stopped"));
    driver_close(window);
}

static void test_two_windows_share_a_source_and_leave_no_cook(void) {
    const char *folder = cards_new(RED, ONE_CARD);
    CellarWindow *first = driver_open_plain(folder);
    CellarWindow *second = driver_open_plain(folder);
    cards_paint(folder, GREEN);
    wait_for_color(first, GREEN);
    wait_for_color(second, GREEN);

    driver_close(first);
    cards_paint(folder, BLUE);
    wait_for_color(second, BLUE);
    g_assert_cmpint(find_cook(folder), >, 0);
    driver_close(second);
    driver_poll_until(find_cook(folder) == 0);
}

static void test_a_cooked_folder_has_one_editor_at_a_time(void) {
    const char *source = test_folder();
    cellar_location *first = cellar_location_find(source, NULL);
    cellar_location *second = cellar_location_find(source, NULL);
    g_assert_cmpstr(first->cooked_path, !=, second->cooked_path);

    g_autofree char *freed_path = g_strdup(first->cooked_path);
    cellar_location_free(first);
    cellar_location *third = cellar_location_find(source, NULL);
    g_assert_cmpstr(third->cooked_path, ==, freed_path);
    cellar_location_free(second);
    cellar_location_free(third);
}

void add_reload_tests(void) {
    driver_add_test("/editor/reload/a-save-arrives-and-the-camera-stays",
                    test_a_save_arrives_and_the_camera_stays);
    driver_add_test("/editor/reload/the-legend-follows-a-world-that-grows-and-shrinks",
                    test_the_legend_follows_a_world_that_grows_and_shrinks);
    driver_add_test("/editor/reload/a-broken-save-keeps-the-world-until-it-is-mended",
                    test_a_broken_save_keeps_the_world_until_it_is_mended);
    driver_add_test("/editor/reload/a-failed-first-cook-opens-once-it-is-mended",
                    test_a_failed_first_cook_opens_once_it_is_mended);
    driver_add_test("/editor/reload/warnings-come-and-go-with-saves",
                    test_warnings_come_and_go_with_saves);
    driver_add_test("/editor/reload/a-cooked-folder-follows-other-cooks",
                    test_a_cooked_folder_follows_other_cooks);
    driver_add_test("/editor/reload/a-mount-is-drawn-and-followed",
                    test_a_mount_is_drawn_and_followed);
    driver_add_test("/editor/reload/a-cook-that-dies-is-reported-and-can-be-restarted",
                    test_a_cook_that_dies_is_reported_and_can_be_restarted);
    driver_add_test("/editor/reload/two-windows-share-a-source-and-leave-no-cook",
                    test_two_windows_share_a_source_and_leave_no_cook);
    g_test_add_func("/editor/reload/a-cooked-folder-has-one-editor-at-a-time",
                    test_a_cooked_folder_has_one_editor_at_a_time);
}
