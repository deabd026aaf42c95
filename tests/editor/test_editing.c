/* Placements are edited in the real window; the picture and the files show it. */
#include "editor/edit/editing.h"
#include "editor/edit/handle_art.h"
#include "editor/edit/handles.h"
#include "editor/edit/history_controls.h"
#include "editor/edit/placement_editor.h"
#include "tests/editor/cards.h"
#include "tests/editor/driver.h"
#include "tests/editor/suites.h"

#include <signal.h>
#include <sys/resource.h>

static const char ROWS[] = "id;asset;x;y;z;team\r\n"
                           "crate;card;0;0;0;red\r\n"
                           "spawn;;-3,5;2;0;\r\n";

static CellarDocument *document_of(CellarWindow *window) {
    return cellar_workspace_get_document(cellar_window_get_workspace(window));
}

static gpointer handles_of(CellarWindow *window) {
    return driver_find(window, CELLAR_TYPE_HANDLES);
}

static cellar_row *selected_row(CellarWindow *window) {
    cellar_row *row = cellar_editing_copy_selected(handles_of(window));
    g_assert_nonnull(row);
    return row;
}

static double selected_x(CellarWindow *window) {
    g_autoptr(cellar_row) row = selected_row(window);
    return row->pose.position[0];
}

static uint32_t generation_of(CellarWindow *window) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(driver_world(window), &info);
    return info.generation;
}

/* The camera looks north at the origin. */
static CellarWindow *open_for_editing(const char *path) {
    CellarWindow *window = driver_open_plain(path);
    driver_reveal(window, "Inspector");
    cellar_camera camera = CELLAR_CAMERA_DEFAULT;
    camera.position[1] = 0.5;
    camera.position[2] = 12;
    cellar_viewpoint_jump(cellar_workspace_get_viewpoint(cellar_window_get_workspace(window)),
                          &camera);
    driver_wait_until(!cellar_session_is_source(driver_session(window)) ||
                      cellar_document_get_edits(document_of(window)) != NULL);
    driver_settle(window);
    return window;
}

typedef struct pixel {
    double at[2];
} pixel;

static pixel pixel_of(CellarWindow *window, double x, double y) {
    const cellar_screen screen = cellar_editing_get_screen(handles_of(window));
    pixel result;
    g_assert_true(cellar_screen_project(&screen, (double[3]){x, y, 0}, result.at));
    return result;
}

/* Whether the window shows this colour just off the point, clear of handles that start there. */
static bool shows_at(CellarWindow *window, double x, double y, uint32_t color) {
    const pixel place = pixel_of(window, x - 0.6, y - 0.6);
    double in_window[2];
    gtk_widget_translate_coordinates(GTK_WIDGET(driver_viewport(window)), GTK_WIDGET(window),
                                     place.at[0], place.at[1], &in_window[0], &in_window[1]);
    g_autofree fixture_picture *picture = driver_screenshot(window);
    return fixture_pixel(picture, in_window[0] / picture->width, in_window[1] / picture->height) ==
           color;
}

static void click(CellarWindow *window, double x, double y) {
    const pixel place = pixel_of(window, x, y);
    gpointer select = driver_controller_named(window, "select");
    g_signal_emit_by_name(select, "pressed", 1, place.at[0], place.at[1]);
    g_signal_emit_by_name(select, "released", 1, place.at[0], place.at[1]);
}

static void drag(CellarWindow *window, const char *signal, double x_px, double y_px) {
    g_signal_emit_by_name(driver_controller_named(window, "handle-drag"), signal, x_px, y_px);
}

/* Takes the X arrow of the placement at (from, 0, 0), and does not let go. */
static void pull_along_x(CellarWindow *window, double from, double to) {
    const pixel start = pixel_of(window, from, 0);
    drag(window, "drag-begin", start.at[0] + CELLAR_GIZMO_RADIUS_PX, start.at[1]);
    drag(window, "drag-update", pixel_of(window, to, 0).at[0] - start.at[0], 0);
}

static void press(CellarWindow *window, const char *controller, guint key) {
    gboolean is_taken = FALSE;
    g_signal_emit_by_name(driver_controller_named(window, controller), "key-pressed", key, 0, 0,
                          &is_taken);
    g_assert_true(is_taken);
}

static GtkEditable *field(CellarWindow *window, const char *id) {
    GtkWidget *editor = driver_find(window, CELLAR_TYPE_PLACEMENT_EDITOR);
    return GTK_EDITABLE(gtk_widget_get_template_child(editor, CELLAR_TYPE_PLACEMENT_EDITOR, id));
}

static void enter(CellarWindow *window, const char *id, const char *text) {
    /* The fields follow the selection in the main loop. */
    driver_run_for(1);
    driver_wait_until(gtk_widget_get_mapped(GTK_WIDGET(field(window, id))));
    gtk_editable_set_text(field(window, id), text);
    g_signal_emit_by_name(field(window, id), "activate");
}

static bool file_has(const char *folder, const char *name, const char *part) {
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(test_path(folder, name), &text, NULL, NULL));
    return strstr(text, part) != NULL;
}

static void assert_rows(const char *folder, const char *expected) {
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(test_path(folder, "props.csv"), &text, NULL, NULL));
    g_assert_cmpstr(text, ==, expected);
}

static void save(CellarWindow *window) {
    driver_act(window, "save", NULL);
    driver_wait_until(!cellar_document_has_unsaved(document_of(window)));
}

static void test_a_placement_is_moved_undone_and_saved(void) {
    const char *folder = cards_new(RED, ROWS);
    CellarWindow *window = open_for_editing(folder);
    click(window, 0, 0);
    driver_wait_until(driver_shows(window, "crate in props.csv"));

    pull_along_x(window, 0, -3);
    press(window, "handle-keys", GDK_KEY_Escape);
    drag(window, "drag-end", 0, 0);
    g_assert_false(cellar_document_has_unsaved(document_of(window)));

    const uint32_t first = generation_of(window);
    driver_act(window, "snap", NULL);
    pull_along_x(window, 0, 3.1);
    driver_poll_until(shows_at(window, 3, 0, RED));
    g_assert_false(shows_at(window, 0, 0, RED));
    g_assert_cmpuint(generation_of(window), ==, first);
    g_assert_cmpstr(gtk_editable_get_text(field(window, "x")), ==, "3");

    drag(window, "drag-end", 0, 0);
    driver_wait_until(generation_of(window) > first);
    driver_settle(window);
    g_assert_true(shows_at(window, 3, 0, RED));
    g_assert_false(driver_shows(window, "after the save"));
    assert_rows(folder, ROWS);

    enter(window, "x", "3 m");
    g_assert_true(driver_shows(window, "is not a number"));
    enter(window, "sx", "0");
    g_assert_true(gtk_widget_has_css_class(GTK_WIDGET(field(window, "sx")), "error"));
    enter(window, "x", "-1.5");
    driver_poll_until(shows_at(window, -1.5, 0, RED));
    driver_act(window, "undo", NULL);
    g_assert_cmpfloat(selected_x(window), ==, 3);
    driver_act(window, "undo", NULL);
    g_assert_false(cellar_document_has_unsaved(document_of(window)));
    driver_act(window, "redo", NULL);
    driver_act(window, "redo", NULL);
    gtk_editable_set_text(field(window, "new_key"), "team");
    enter(window, "new_value", "blue; navy");

    save(window);
    assert_rows(folder, "id;asset;x;y;z;team\r\n"
                        "crate;card;-1,5;0;0;\"blue; navy\"\r\n"
                        "spawn;;-3,5;2;0;\r\n");

    /* Nothing unsaved hides the file from the cook now, and the fields follow it. */
    cards_place(folder, "id,asset,x,y,z\ncrate,card,4,0,0\n");
    driver_wait_until(g_str_equal(gtk_editable_get_text(field(window, "x")), "4"));
    driver_poll_until(shows_at(window, 4, 0, RED));
    driver_close(window);
}

static void drop(CellarWindow *window, const GValue *value, double x, double y) {
    const pixel place = pixel_of(window, x, y);
    gboolean is_taken = FALSE;
    g_signal_emit_by_name(driver_controller_named(window, "placing"), "drop", value, place.at[0],
                          place.at[1], &is_taken);
    g_assert_true(is_taken);
}

static GValue value_of_file(const char *path) {
    g_autoptr(GFile) file = g_file_new_for_path(path);
    const GSList files = {.data = file};
    GValue value = G_VALUE_INIT;
    g_value_set_boxed(g_value_init(&value, GDK_TYPE_FILE_LIST), &files);
    return value;
}

static void drop_file(CellarWindow *window, const char *path, double x, double y) {
    g_auto(GValue) value = value_of_file(path);
    drop(window, &value, x, y);
}

static void test_placements_come_and_go(void) {
    const char *folder = cards_new(RED, ROWS);
    CellarWindow *window = open_for_editing(folder);
    const char *elsewhere = cards_new(BLUE, ONE_CARD);
    drop_file(window, test_path(elsewhere, "squares.gltf"), 0.5, 0.5);
    g_assert_cmpfloat_with_epsilon(selected_x(window), 0.5, 0.05);
    enter(window, "x", "3");
    driver_poll_until(shows_at(window, 3, 0.5, BLUE));
    g_assert_false(file_has(folder, "world.json", "\"squares\""));

    driver_act(window, "duplicate", NULL);
    enter(window, "y", "3");
    driver_poll_until(shows_at(window, 3, 3, BLUE) && shows_at(window, 3, 0.5, BLUE));

    click(window, -0.5, -0.5);
    press(window, "edit-keys", GDK_KEY_Delete);
    driver_poll_until(driver_share(window, RED) == 0);

    g_assert_cmpfloat(driver_share(window, CELLAR_PIN_COLOR), >, 0);
    const pixel pin = pixel_of(window, -3.5, 2);
    drag(window, "drag-begin", pin.at[0], pin.at[1]);
    drag(window, "drag-end", 0, 0);
    driver_wait_until(driver_shows(window, "Marker spawn"));
    enter(window, "yaw", "90");

    driver_act(window, "place-asset", g_variant_new_string("cart"));
    driver_wait_until(driver_shows(window, "cart"));
    g_auto(GValue) name = G_VALUE_INIT;
    g_value_set_static_string(g_value_init(&name, G_TYPE_STRING), "card");
    drop(window, &name, 3.2, 3.2);

    save(window);
    g_assert_true(file_has(folder, "world.json", "\"squares\""));
    g_assert_false(file_has(folder, "props.csv", "crate"));
    g_assert_true(file_has(folder, "props.csv", "spawn;;-3,5;2;0;;90"));
    g_assert_true(file_has(folder, "props.csv", ";card;3,"));
    driver_close(window);
}

static bool save_looks_enabled(CellarWindow *window) {
    const GType type = CELLAR_TYPE_HISTORY_CONTROLS;
    return gtk_widget_get_sensitive(
        GTK_WIDGET(gtk_widget_get_template_child(driver_find(window, type), type, "save")));
}

/* A limit on the size of files stands for a full disk. Unlike permissions, it binds root too. */
static void fail_to_save(CellarWindow *window) {
    struct rlimit usual;
    g_assert_cmpint(getrlimit(RLIMIT_FSIZE, &usual), ==, 0);
    signal(SIGXFSZ, SIG_IGN);
    g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, usual.rlim_max}), ==, 0);
    driver_act(window, "save", NULL);
    driver_wait_until(driver_dialog_shows("Could Not Save"));
    g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &usual), ==, 0);
    signal(SIGXFSZ, SIG_DFL);
}

static void check_a_failed_save_loses_nothing(CellarWindow *window, const char *folder) {
    g_assert_false(save_looks_enabled(window));
    enter(window, "x", "2");
    g_assert_true(save_looks_enabled(window));
    driver_poll_until(shows_at(window, 2, 0, RED));
    fail_to_save(window);
    g_assert_true(file_has(folder, "props.csv", "crate,card,0,0,0\n"));
    g_assert_cmpfloat(selected_x(window), ==, 2);

    driver_answer("props.csv", "_Try Again");
    driver_wait_until(!cellar_document_has_unsaved(document_of(window)));
    assert_rows(folder, "id,asset,x,y,z\ncrate,card,2,0,0\n");
    g_assert_false(save_looks_enabled(window));
}

static void check_theirs_can_be_taken(CellarWindow *window, const char *folder) {
    static const char THEIRS[] = "id,asset,x,y,z\ncrate,card,-2,0,0\n";
    enter(window, "x", "4");
    cards_place(folder, THEIRS);
    driver_act(window, "save", NULL);
    driver_answer("Another program", "Take _Theirs");
    driver_poll_until(shows_at(window, -2, 0, RED));
    g_assert_false(cellar_document_has_unsaved(document_of(window)));
    assert_rows(folder, THEIRS);

    driver_act(window, "undo", NULL);
    g_assert_cmpfloat(selected_x(window), ==, 4);
}

static void test_a_save_that_fails_or_clashes_loses_nothing(void) {
    const char *folder = cards_new(RED, "id,asset,x,y,z\ncrate,card,0,0,0\n");
    CellarWindow *window = open_for_editing(folder);
    click(window, 0, 0);
    check_a_failed_save_loses_nothing(window, folder);
    check_theirs_can_be_taken(window, folder);
    driver_close(window);
}

static void test_leaving_asks_and_outside_changes_are_kept(void) {
    const char *folder = cards_new(RED, "id,asset,x,y,z\ncrate,card,0,0,0\n");
    CellarWindow *window = open_for_editing(folder);
    click(window, 0, 0);
    enter(window, "x", "3");
    gtk_window_close(GTK_WINDOW(window));
    driver_answer("crate in props.csv", "_Cancel");
    g_assert_cmpfloat(selected_x(window), ==, 3);

    cards_place(folder, "id,asset,x,y,z\ncrate,card,0,0,0\nbox,card,-3,0,0\n");
    driver_poll_until(shows_at(window, -3, 0, RED) && shows_at(window, 3, 0, RED));

    static const char THEIRS[] = "id,asset,x,y,z\ncrate,card,1,0,0\nbox,card,-3,0,0\n";
    cards_place(folder, THEIRS);
    driver_act(window, "save", NULL);
    driver_answer("crate in props.csv", "_Cancel");
    assert_rows(folder, THEIRS);

    driver_act(window, "close-world", NULL);
    driver_answer("lost unless you save", "_Save");
    driver_answer("Another program", "Keep _Mine");
    driver_wait_until(driver_session(window) == NULL);
    assert_rows(folder, "id,asset,x,y,z\ncrate,card,3,0,0\nbox,card,-3,0,0\n");
    driver_close(window);
}

static void test_discarded_edits_do_not_come_back(void) {
    const char *folder = cards_new(RED, ONE_CARD);
    CellarWindow *window = open_for_editing(folder);
    click(window, 0, 0);
    driver_act(window, "duplicate", NULL);
    const uint32_t first = generation_of(window);
    enter(window, "x", "900");
    driver_wait_until(generation_of(window) > first);

    driver_act(window, "reopen", NULL);
    driver_answer("lost unless you save", "_Discard");
    driver_settle(window);
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(driver_world(window), &info);
    g_assert_cmpfloat(info.bounds_max[0], <, 2);
    assert_rows(folder, ONE_CARD);

    const char *cooked = test_path(test_folder(), "cards.cooked");
    g_assert_cmpint(test_cellar("cook", folder, "-o", cooked, NULL).status, ==, 0);
    cellar_window_open(window, cooked);
    driver_settle(window);
    click(window, 0, 0);
    driver_wait_until(driver_shows(window, "A cooked world cannot be edited"));
    g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(window), "delete"));
    driver_close(window);
}

static void type_into(CellarWindow *window, const char *id, const char *text) {
    driver_run_for(1);
    driver_wait_until(gtk_widget_get_mapped(GTK_WIDGET(field(window, id))));
    g_assert_true(gtk_widget_grab_focus(GTK_WIDGET(field(window, id))));
    gtk_editable_set_text(field(window, id), text);
}

static void test_a_duplicate_has_what_was_being_typed(void) {
    CellarWindow *window = open_for_editing(cards_new(RED, ROWS));
    click(window, 0, 0);
    type_into(window, "x", "2");
    driver_act(window, "duplicate", NULL);
    g_assert_cmpfloat(selected_x(window), ==, 2);
    driver_close(window);
}

static void test_what_was_typed_into_a_hidden_field_is_saved(void) {
    const char *folder = cards_new(RED, ROWS);
    CellarWindow *window = open_for_editing(folder);
    click(window, 0, 0);
    type_into(window, "x", "2");
    driver_act(window, "show-right", NULL);
    driver_run_for(100);
    save(window);
    g_assert_true(file_has(folder, "props.csv", "crate;card;2;"));
    driver_close(window);
}

static void test_a_dropped_model_replaces_only_what_cannot_be_edited(void) {
    const char *folder = cards_new(RED, ROWS);
    const char *model = test_path(cards_new(BLUE, ONE_CARD), "squares.gltf");
    CellarWindow *window = driver_open(folder);
    driver_wait_until(driver_world(window) != NULL);
    g_assert_null(cellar_document_get_edits(document_of(window)));
    g_auto(GValue) value = value_of_file(model);
    gboolean is_taken = TRUE;
    g_signal_emit_by_name(driver_controller_named(window, "placing"), "drop", &value, 0.0, 0.0,
                          &is_taken);
    g_assert_false(is_taken);
    g_assert_cmpstr(cellar_session_get_path(driver_session(window)), ==, folder);

    cellar_window_open(window, test_path(folder, "squares.gltf"));
    driver_wait_until(strstr(cellar_document_get_refusal(document_of(window)), "single") != NULL);
    g_signal_emit_by_name(driver_controller_named(window, "placing"), "drop", &value, 0.0, 0.0,
                          &is_taken);
    g_assert_cmpstr(cellar_session_get_path(driver_session(window)), ==, model);
    driver_close(window);
}

static void test_a_signal_to_quit_asks_first(void) {
    CellarWindow *window = open_for_editing(cards_new(RED, ROWS));
    click(window, 0, 0);
    enter(window, "x", "3");
    raise(SIGTERM);
    driver_answer("crate in props.csv", "_Cancel");
    g_assert_cmpfloat(selected_x(window), ==, 3);
    static const int SIGNALS[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        struct sigaction second;
        g_assert_cmpint(sigaction(SIGNALS[i], NULL, &second), ==, 0);
        g_assert_true(second.sa_handler == SIG_DFL);
    }
    driver_close(window);

    window = open_for_editing(cards_new(RED, ROWS));
    GtkApplication *application = gtk_window_get_application(GTK_WINDOW(window));
    raise(SIGINT);
    driver_wait_until(gtk_application_get_windows(application) == NULL);
}

static void test_what_was_typed_outlasts_a_new_selection(void) {
    const char *folder = cards_new(RED, ROWS);
    CellarWindow *window = open_for_editing(folder);
    click(window, 0, 0);
    type_into(window, "x", "2");
    cellar_editing_select(handles_of(window), cellar_name_id("spawn"));
    driver_run_for(100);
    save(window);
    g_assert_true(file_has(folder, "props.csv", "crate;card;2;"));
    g_assert_true(file_has(folder, "props.csv", "spawn;;-3,5;"));
    driver_close(window);
}

void add_editing_tests(void) {
    driver_add_test("/editor/editing/typed-then-selected",
                    test_what_was_typed_outlasts_a_new_selection);
    driver_add_test("/editor/editing/signals", test_a_signal_to_quit_asks_first);
    driver_add_test("/editor/editing/early-drop",
                    test_a_dropped_model_replaces_only_what_cannot_be_edited);
    driver_add_test("/editor/editing/hidden-field",
                    test_what_was_typed_into_a_hidden_field_is_saved);
    driver_add_test("/editor/editing/typed-duplicate", test_a_duplicate_has_what_was_being_typed);
    driver_add_test("/editor/editing/move", test_a_placement_is_moved_undone_and_saved);
    driver_add_test("/editor/editing/come-and-go", test_placements_come_and_go);
    driver_add_test("/editor/editing/troubled-saves",
                    test_a_save_that_fails_or_clashes_loses_nothing);
    driver_add_test("/editor/editing/leaving", test_leaving_asks_and_outside_changes_are_kept);
    driver_add_test("/editor/editing/discard", test_discarded_edits_do_not_come_back);
}
