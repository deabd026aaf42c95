/* What panels and tools can rely on. */
#include "editor/widgets/pacer.h"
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

enum { LONG_LIST = 300, ROWS_PER_FRAME = 16 };

static void replace_words(GtkStringList *words, const char *stem) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (int i = 0; i < LONG_LIST; i++) {
        g_autofree char *word = g_strdup_printf("%s %d", stem, i);
        g_strv_builder_add(builder, word);
    }
    g_auto(GStrv) texts = g_strv_builder_end(builder);
    gtk_string_list_splice(words, 0, g_list_model_get_n_items(G_LIST_MODEL(words)),
                           (const char *const *)texts);
}

static bool has_same_items(GListModel *a, GListModel *b) {
    const guint count = MAX(g_list_model_get_n_items(a), g_list_model_get_n_items(b));
    for (guint i = 0; i < count; i++) {
        g_autoptr(GObject) of_a = g_list_model_get_item(a, i);
        g_autoptr(GObject) of_b = g_list_model_get_item(b, i);
        if (of_a != of_b) {
            return false;
        }
    }
    return true;
}

static void assert_few_widgets_change(GListModel *rows G_GNUC_UNUSED, guint position, guint removed,
                                      guint added) {
    enum { ROWS_WITH_WIDGETS = 200 };
    if (position < ROWS_WITH_WIDGETS) {
        g_assert_cmpuint(added, <=, ROWS_PER_FRAME);
        g_assert_cmpuint(removed, <, ROWS_WITH_WIDGETS / 4);
    }
}

static void test_a_long_list_comes_a_few_rows_at_a_time(void) {
    g_autoptr(GtkStringList) words = gtk_string_list_new(NULL);
    GListModel *source = G_LIST_MODEL(words);
    GtkWidget *view = gtk_list_view_new(NULL, NULL);
    GtkWindow *window = g_object_new(GTK_TYPE_WINDOW, "child", view, NULL);
    g_autoptr(GListModel) rows = cellar_pacer_new(source, GTK_LIST_VIEW(view), ROWS_PER_FRAME);
    g_signal_connect(rows, "items-changed", G_CALLBACK(assert_few_widgets_change), NULL);
    replace_words(words, "oak");
    driver_run_for(1);
    g_assert_cmpuint(g_list_model_get_n_items(rows), ==, 0);

    gtk_window_present(window);
    driver_wait_until(has_same_items(rows, source));
    gtk_string_list_remove(words, 1);
    g_assert_true(has_same_items(rows, source));

    replace_words(words, "elm");
    gtk_string_list_remove(words, 0);
    driver_wait_until(has_same_items(rows, source));
    gtk_window_destroy(window);
}

void add_parts_tests(void) {
    driver_add_test("/editor/parts/a-long-list-comes-a-few-rows-at-a-time",
                    test_a_long_list_comes_a_few_rows_at_a_time);
    driver_add_test("/editor/parts/a-tool-draws-over-the-world", test_a_tool_draws_over_the_world);
    driver_add_test("/editor/parts/shared-state-wakes-a-resting-window",
                    test_shared_state_wakes_a_resting_window);
}
