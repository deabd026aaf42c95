/* The window around the panels: its welcome page, drops, menus, and what it remembers. */
#include "editor/world_page.h"
#include "tests/editor/cards.h"
#include "tests/editor/driver.h"
#include "tests/editor/labels.h"
#include "tests/editor/suites.h"

#include <glib/gstdio.h>

enum { LIGHT_BACKGROUND = 0xfafafa, DARK_BACKGROUND = 0x242424, WIDE_DOCK_PX = 380 };

static void drop(CellarWindow *window, const char *first, const char *second) {
    g_autoptr(GFile) first_file = g_file_new_for_commandline_arg(first);
    g_autoptr(GFile) second_file = g_file_new_for_commandline_arg(second);
    g_autoptr(GSList) files = g_slist_append(g_slist_append(NULL, first_file), second_file);
    g_auto(GValue) value = G_VALUE_INIT;
    g_value_set_boxed(g_value_init(&value, GDK_TYPE_FILE_LIST), files);

    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(window));
    gboolean is_taken = FALSE;
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_DROP_TARGET(controller)) {
            g_signal_emit_by_name(controller, "drop", &value, 0.0, 0.0, &is_taken);
        }
    }
    g_assert_true(is_taken);
}

static void test_a_dropped_world_opens_and_becomes_a_recent_one(void) {
    const char *folder = test_path(test_folder(), "<b>&valley");
    g_assert_cmpint(g_rename(cards_new(RED, ONE_CARD), folder), ==, 0);
    CellarWindow *window = driver_open(NULL);
    drop(window, test_path(folder, "props.csv"), test_path(folder, "world.json"));
    driver_settle(window);
    g_assert_cmpfloat(driver_share(window, RED), >, 0);
    g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(window)), ==, "<b>&valley");

    drop(window, "elsewhere:///props.csv", "elsewhere:///world.json");
    g_assert_nonnull(driver_world(window));
    driver_answer("Only a file on this computer", "_Close");

    driver_act(window, "close-world", NULL);
    driver_wait_until(driver_shows(window, "<b>&valley"));
    driver_activate_row(window, "<b>&valley");
    driver_wait_until(driver_world(window) != NULL);
    driver_close(window);
}

/* Generating a real one takes seconds, and is tested with `cellar new`. */
static void test_the_sample_is_never_written_over(void) {
    const char *folder = test_path(g_get_user_data_dir(), "cellar/sample");
    g_remove(test_path(folder, "world.json"));
    test_write(folder, "notes.txt", "mine", -1);
    CellarWindow *window = driver_open(NULL);
    driver_activate_row(window, "Open the Sample");
    driver_wait_until(driver_shows(window, "The sample cannot be made"));
    g_assert_true(driver_shows(window, folder));

    test_write(folder, "world.json", "{\"edited\"", -1);
    driver_activate_row(window, "Open the Sample");
    driver_wait_until(driver_session(window) != NULL);
    driver_settle(window);
    g_assert_true(driver_shows(window, "world.json:1"));
    driver_close(window);
}

static gboolean hold_up(CellarDeparture *departure G_GNUC_UNUSED, int *count) {
    (*count)++;
    return TRUE;
}

static int right_dock_px(CellarWindow *window) {
    CellarWorldPage *page = driver_find(window, CELLAR_TYPE_WORLD_PAGE);
    return cellar_world_page_get_layout(page, CELLAR_DOCK_RIGHT).size_px;
}

static void test_closing_can_be_held_up_and_keeps_the_layout(void) {
    const char *world = cards_new(RED, ONE_CARD);
    CellarWindow *window = driver_open(NULL);
    g_assert_cmpfloat(driver_share(window, LIGHT_BACKGROUND), >, 0.4);
    driver_act(window, "style", g_variant_new_string("dark"));
    driver_poll_until(driver_share(window, DARK_BACKGROUND) > 0.4);

    cellar_window_open(window, world);
    driver_settle(window);
    const int width_px = gtk_widget_get_width(GTK_WIDGET(window));
    GtkPaned *divider = driver_find(window, GTK_TYPE_PANED);
    const int growth_px = WIDE_DOCK_PX - right_dock_px(window);
    gtk_paned_set_position(divider, gtk_paned_get_position(divider) - growth_px);
    driver_wait_until(right_dock_px(window) == WIDE_DOCK_PX);

    driver_act(window, "show-right", NULL);

    int asked_count = 0;
    CellarDeparture *departure =
        cellar_workspace_get_departure(cellar_window_get_workspace(window));
    g_signal_connect(departure, "ask", G_CALLBACK(hold_up), &asked_count);
    driver_act(window, "close-world", NULL);
    cellar_departure_cancel(departure);
    cellar_departure_proceed(departure);
    gtk_window_close(GTK_WINDOW(window));
    g_assert_cmpint(asked_count, ==, 2);
    g_assert_nonnull(driver_world(window));
    cellar_departure_proceed(departure);

    AdwStyleManager *styles = adw_style_manager_get_default();
    adw_style_manager_set_color_scheme(styles, ADW_COLOR_SCHEME_DEFAULT);
    window = driver_open_as_left(world);
    driver_settle(window);
    g_assert_true(adw_style_manager_get_dark(styles));
    g_assert_cmpint(gtk_widget_get_width(GTK_WIDGET(window)), ==, width_px);
    GtkWidget *dock = gtk_paned_get_end_child(driver_find(window, GTK_TYPE_PANED));
    g_assert_false(gtk_widget_get_visible(dock));
    driver_act(window, "show-right", NULL);
    driver_wait_until(gtk_widget_get_width(dock) == WIDE_DOCK_PX);
    driver_close(window);
}

static void assert_keys_have_actions(CellarWindow *window) {
    GtkApplication *application = gtk_window_get_application(GTK_WINDOW(window));
    g_auto(GStrv) actions = gtk_application_list_action_descriptions(application);
    for (size_t i = 0; actions[i] != NULL; i++) {
        g_autofree char *name = NULL;
        g_autoptr(GVariant) target = NULL;
        g_assert_true(g_action_parse_detailed_name(actions[i], &name, &target, NULL));
        if (g_str_has_prefix(name, "win.") &&
            !g_action_group_has_action(G_ACTION_GROUP(window), name + strlen("win."))) {
            g_error("%s has a key, but there is no such action", name);
        }

        g_auto(GStrv) keys = gtk_application_get_accels_for_action(application, actions[i]);
        for (size_t key = 0; keys[key] != NULL; key++) {
            g_auto(GStrv) users = gtk_application_get_actions_for_accel(application, keys[key]);
            g_assert_cmpuint(g_strv_length(users), ==, 1);
        }
    }
}

static void test_every_key_has_one_action_and_is_listed(void) {
    CellarWindow *window = driver_open(NULL);
    assert_keys_have_actions(window);
    /* As accelerators they would never reach a text field. */
    static const char *const TYPED[] = {"Home", "<Control>z", "<Control><Shift>z", "<Control>y"};
    GtkApplication *application = gtk_window_get_application(GTK_WINDOW(window));
    for (size_t i = 0; i < G_N_ELEMENTS(TYPED); i++) {
        g_auto(GStrv) takers = gtk_application_get_actions_for_accel(application, TYPED[i]);
        g_assert_null(takers[0]);
    }

    driver_act(window, "show-shortcuts", NULL);
    driver_wait_until(driver_dialog_shows("Show the whole world"));
    driver_act(window, "show-about", NULL);
    driver_wait_until(driver_dialog_shows(CELLAR_VERSION_TEXT));
    driver_close(window);
}

static void test_every_control_has_a_name(void) {
    CellarWindow *window = driver_open(NULL);
    g_autofree char *missing = labels_list_missing(GTK_WIDGET(window));
    g_assert_cmpstr(missing, ==, "");

    adw_header_bar_pack_end(driver_find(window, ADW_TYPE_HEADER_BAR),
                            gtk_button_new_from_icon_name("cellar-symbolic"));
    g_autofree char *found = labels_list_missing(GTK_WIDGET(window));
    g_assert_cmpstr(found, ==, "a GtkButton in CellarWindow\n");
    driver_close(window);
}

void add_shell_tests(void) {
    driver_add_test("/editor/shell/every-control-has-a-name", test_every_control_has_a_name);
    driver_add_test("/editor/shell/a-dropped-world-opens-and-becomes-a-recent-one",
                    test_a_dropped_world_opens_and_becomes_a_recent_one);
    driver_add_test("/editor/shell/the-sample-is-never-written-over",
                    test_the_sample_is_never_written_over);
    driver_add_test("/editor/shell/closing-can-be-held-up-and-keeps-the-layout",
                    test_closing_can_be_held_up_and_keeps_the_layout);
    driver_add_test("/editor/shell/every-key-has-one-action-and-is-listed",
                    test_every_key_has_one_action_and_is_listed);
}
