/* A designer's whole round in one window with every dock open. Each part has its own, closer tests;
 * this one finds what they do to each other. */
#include "editor/edit/handle_art.h"
#include "editor/timeline/alerts_panel.h"
#include "editor/world_page.h"
#include "tests/editor/cards.h"
#include "tests/editor/driver.h"
#include "tests/editor/labels.h"
#include "tests/editor/suites.h"

static const char ROWS[] = "id,asset,x,y,z\ncrate,card,0,0,0\nfar,card,300,0,0\nend,card,900,0,0\n";
static const char MOVED_ROWS[] =
    "id,asset,x,y,z\ncrate,card,3,0,0\nfar,card,300,0,0\nend,card,900,0,0\n";

/* The smallest screen that the editor is laid out for. */
enum { SMALL_SCREEN_WIDTH_PX = 1280, SMALL_SCREEN_HEIGHT_PX = 720 };

typedef struct pixel {
    double x;
    double y;
} pixel;

static CellarWorkspace *workspace_of(CellarWindow *window) {
    return cellar_window_get_workspace(window);
}

static const cellar_selected *selected(CellarWindow *window) {
    return cellar_selection_get(cellar_workspace_get_selection(workspace_of(window)));
}

static bool has_unsaved(CellarWindow *window) {
    return cellar_document_has_unsaved(cellar_workspace_get_document(workspace_of(window)));
}

/* In the viewport, for a point of the plane that the cards stand in. */
static pixel pixel_of(CellarWindow *window, double x, double y) {
    const double width = gtk_widget_get_width(GTK_WIDGET(driver_viewport(window)));
    const double height = gtk_widget_get_height(GTK_WIDGET(driver_viewport(window)));
    const cellar_camera camera = driver_status(window).camera;
    double share[2];
    g_assert_true(cellar_camera_project(&camera, width / height, (double[3]){x, y, 0}, share));
    return (pixel){share[0] * width, share[1] * height};
}

/* Of the card at `x`, clear of its handles and of the legend. */
static uint32_t color_of_card(CellarWindow *window, double x) {
    const pixel place = pixel_of(window, x + 0.6, -0.6);
    pixel shown;
    gtk_widget_translate_coordinates(GTK_WIDGET(driver_viewport(window)), GTK_WIDGET(window),
                                     place.x, place.y, &shown.x, &shown.y);
    g_autofree fixture_picture *picture = driver_screenshot(window);
    return fixture_pixel(picture, shown.x / picture->width, shown.y / picture->height);
}

static void stand_at(CellarWindow *window, double x, double z) {
    cellar_camera camera = CELLAR_CAMERA_DEFAULT;
    camera.position[0] = x;
    camera.position[2] = z;
    cellar_viewpoint_jump(cellar_workspace_get_viewpoint(workspace_of(window)), &camera);
    driver_settle(window);
}

static void fly_backward(CellarWindow *window) {
    stand_at(window, 0, 9);
    cellar_viewpoint_set_speed(cellar_workspace_get_viewpoint(workspace_of(window)), 2);
    const double near_share = driver_share(window, RED);

    driver_hold_key(window, GDK_KEY_s);
    driver_wait_until(driver_status(window).camera.position[2] > 10);
    driver_release_key(window, GDK_KEY_s);
    driver_settle(window);
    g_assert_cmpfloat(driver_share(window, RED), <, near_share);
    g_assert_cmphex(color_of_card(window, 0), ==, RED);
}

static void switch_overlays(CellarWindow *window) {
    driver_act(window, "overlay", g_variant_new_string("residency"));
    driver_settle(window);
    driver_wait_until(driver_shows(window, "As planned"));
    g_assert_cmphex(color_of_card(window, 0), !=, RED);

    driver_act(window, "overlay", g_variant_new_string("none"));
    driver_settle(window);
    g_assert_cmphex(color_of_card(window, 0), ==, RED);
}

static void pick(CellarWindow *window) {
    const pixel card = pixel_of(window, 0, 0);
    gpointer click = driver_controller_named(window, "select");
    g_signal_emit_by_name(click, "pressed", 1, card.x, card.y);
    g_signal_emit_by_name(click, "released", 1, card.x, card.y);
    g_assert_nonnull(selected(window));
    driver_wait_until(driver_shows(window, "crate in props.csv"));
}

static void wait_for_card_at(CellarWindow *window, double x, double vacated_x) {
    driver_poll_until(color_of_card(window, x) == RED && color_of_card(window, vacated_x) != RED);
}

static void move_undo_and_redo(CellarWindow *window) {
    const pixel from = pixel_of(window, 0, 0);
    gpointer drag = driver_controller_named(window, "handle-drag");
    driver_act(window, "snap", NULL);
    g_signal_emit_by_name(drag, "drag-begin", from.x + CELLAR_GIZMO_RADIUS_PX, from.y);
    g_signal_emit_by_name(drag, "drag-update", pixel_of(window, 3, 0).x - from.x, 0.0);
    g_signal_emit_by_name(drag, "drag-end", 0.0, 0.0);
    wait_for_card_at(window, 3, 0);

    driver_act(window, "undo", NULL);
    g_assert_false(has_unsaved(window));
    wait_for_card_at(window, 0, 3);
    driver_act(window, "redo", NULL);
    wait_for_card_at(window, 3, 0);
}

static void save(CellarWindow *window, const char *folder) {
    driver_act(window, "save", NULL);
    driver_wait_until(!has_unsaved(window));
    g_autofree char *rows = NULL;
    g_assert_true(g_file_get_contents(test_path(folder, "props.csv"), &rows, NULL, NULL));
    g_assert_cmpstr(rows, ==, MOVED_ROWS);
}

static void edit_outside(CellarWindow *window, const char *folder) {
    cards_paint(folder, BLUE);
    driver_poll_until(color_of_card(window, 3) == BLUE);
    driver_wait_until(cellar_session_get_activity(driver_session(window)).state ==
                      CELLAR_COOK_WAITING);
    driver_settle(window);
}

static void starve(CellarWindow *window) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(driver_world(window), &info);
    cellar_settings settings = cellar_session_get_settings(driver_session(window));
    settings.memory_bytes = info.min_memory_bytes;
    g_assert_true(cellar_session_configure(driver_session(window), &settings, NULL));
    driver_settle(window);
}

static void provoke_an_alert_and_click_it(CellarWindow *window) {
    stand_at(window, 300, 4);
    starve(window);
    stand_at(window, -5000, 4);

    const cellar_history *history =
        cellar_playback_get_history(cellar_workspace_get_playback(workspace_of(window)));
    uint32_t count = 0;
    const cellar_incident *incidents = cellar_history_incidents(history, &count);
    guint position = 0;
    while (position < count && (incidents[position].kind != CELLAR_ALERT_OVER_BUDGET ||
                                incidents[position].cell_name_id == 0)) {
        position++;
    }
    g_assert_cmpuint(position, <, count);
    const uint64_t cell_name_id = incidents[position].cell_name_id;

    GtkWidget *alerts = driver_find(window, CELLAR_TYPE_ALERTS_PANEL);
    cellar_world_page_reveal(CELLAR_PANEL(alerts));
    driver_wait_until(driver_shows(window, "Over budget"));
    GObject *list = gtk_widget_get_template_child(alerts, CELLAR_TYPE_ALERTS_PANEL, "list");
    gtk_widget_activate_action(GTK_WIDGET(list), "list.activate-item", "u", position);
    g_assert_cmpfloat(driver_status(window).camera.position[0], ==, 300);
    g_assert_cmpuint(selected(window)->cell_name_id, ==, cell_name_id);
}

/* By now the panels hold rows and fields that an empty window lacks. */
static void assert_is_usable_by_all(CellarWindow *window) {
    g_autofree char *unnamed = labels_list_missing(GTK_WIDGET(window));
    g_assert_cmpstr(unnamed, ==, "");

    GtkRequisition least;
    gtk_widget_get_preferred_size(GTK_WIDGET(window), &least, NULL);
    g_assert_cmpint(least.width, <=, SMALL_SCREEN_WIDTH_PX);
    g_assert_cmpint(least.height, <=, SMALL_SCREEN_HEIGHT_PX);
}

static void test_a_designer_makes_the_whole_round(void) {
    const char *folder = cards_new(RED, ROWS);
    CellarWindow *window = driver_open_plain(folder);
    driver_reveal(window, "Map");
    driver_reveal(window, "Timeline");

    fly_backward(window);
    switch_overlays(window);
    pick(window);
    move_undo_and_redo(window);
    assert_is_usable_by_all(window);
    save(window, folder);
    edit_outside(window, folder);
    provoke_an_alert_and_click_it(window);
    assert_is_usable_by_all(window);
    driver_assert_rests(window);
    driver_close(window);
}

void add_journey_tests(void) {
    driver_add_test("/editor/journey/a-designer-makes-the-whole-round",
                    test_a_designer_makes_the_whole_round);
}
