/* Picking, the inspector, and the lists of layers and assets. */
#include "editor/inspect/layer_row.h"
#include "editor/inspect/selector.h"
#include "editor/widgets/search_list.h"
#include "tests/editor/cards.h"
#include "tests/editor/driver.h"
#include "tests/editor/suites.h"

static const char ROWS[] = "asset,x,y,z,id,yaw\n"
                           "card,0,0,0,front,0\n"
                           "card,1,0,-3,back,0\n"
                           "card,0,0,2,turned-away,180\n";

static const char WORLD[] =
    "{'assets': {'card': {'source': 'squares.gltf', 'needs': ['<song>']},"
    "            '<song>': {'source': 'song.bin', 'kind': 'data'}},"
    " 'layers': [{'name': 'props', 'placements': ['props.csv']},"
    "            {'name': 'fair', 'stream': 'trigger', 'placements': ['fair.csv']}]}";

static const char *make_world(void) {
    enum { SONG_BYTES = 100000 };
    const char *folder = cards_new(RED, ROWS);
    g_autofree char *world = g_strdelimit(g_strdup(WORLD), "'", '"');
    g_autofree char *song = g_malloc0(SONG_BYTES);
    test_write(folder, "world.json", world, -1);
    test_write(folder, "song.bin", song, SONG_BYTES);
    test_write(folder, "fair.csv", "asset,x,y,z\ncard,-3,0,0\n", -1);
    return folder;
}

static CellarWorkspace *workspace_of(CellarWindow *window) {
    return cellar_viewport_get_workspace(driver_viewport(window));
}

static const cellar_selected *selected(CellarWindow *window) {
    return cellar_selection_get(cellar_workspace_get_selection(workspace_of(window)));
}

static void face_the_cards(CellarWindow *window) {
    cellar_camera camera = CELLAR_CAMERA_DEFAULT;
    camera.position[2] = 8;
    cellar_viewpoint_jump(cellar_workspace_get_viewpoint(workspace_of(window)), &camera);
    driver_settle(window);
}

static void find_pixel(CellarWindow *window, const double point[3], double out[2]) {
    const double width = gtk_widget_get_width(GTK_WIDGET(driver_viewport(window)));
    const double height = gtk_widget_get_height(GTK_WIDGET(driver_viewport(window)));
    const cellar_camera camera = driver_status(window).camera;
    g_assert_true(cellar_camera_project(&camera, width / height, point, out));
    out[0] *= width;
    out[1] *= height;
}

static void press_and_release(CellarWindow *window, const double point[3], double slide_px) {
    double pixel[2];
    find_pixel(window, point, pixel);
    gpointer click = driver_controller_named(window, "select");
    g_signal_emit_by_name(click, "pressed", 1, pixel[0] - slide_px, pixel[1]);
    g_signal_emit_by_name(click, "released", 1, pixel[0], pixel[1]);
}

/* The first widget of a type that is shown under `parent`; for a label, with this text. */
static gpointer find_under(GtkWidget *parent, GType type, const char *text) {
    if (G_TYPE_CHECK_INSTANCE_TYPE(parent, type) &&
        (text == NULL || g_str_has_prefix(gtk_label_get_label(GTK_LABEL(parent)), text))) {
        return parent;
    }
    for (GtkWidget *child = gtk_widget_get_first_child(parent); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        gpointer found = gtk_widget_get_visible(child) ? find_under(child, type, text) : NULL;
        if (found != NULL) {
            return found;
        }
    }
    return NULL;
}

static GtkWidget *find_row(GtkWidget *panel, GType row_type, const char *text) {
    driver_wait_until(find_under(panel, GTK_TYPE_LABEL, text) != NULL);
    return gtk_widget_get_ancestor(find_under(panel, GTK_TYPE_LABEL, text), row_type);
}

static void follow_link(CellarWindow *window, const char *text) {
    GtkWidget *row = find_row(driver_reveal(window, "Inspector"), GTK_TYPE_LIST_BOX_ROW, text);
    g_assert_true(gtk_widget_activate(row));
}

static void check_picking(CellarWindow *window) {
    double pixel[2];
    cellar_hit hit;
    find_pixel(window, (double[]){1.75, 0.5, -3}, pixel);
    g_assert_true(cellar_viewport_pick(driver_viewport(window), pixel[0], pixel[1], &hit));
    g_assert_cmpuint(hit.entity, ==, cellar_name_id("back"));
    g_assert_cmpfloat_with_epsilon(hit.position[0], 1.75, 0.001);
    g_assert_cmpfloat_with_epsilon(hit.position[1], 0.5, 0.001);
    g_assert_cmpfloat_with_epsilon(hit.position[2], -3, 0.001);

    const double on_all_three[3] = {0.5, 0, 0};
    press_and_release(window, on_all_three, 30);
    g_assert_null(selected(window));
    press_and_release(window, on_all_three, 0);
    g_assert_cmpuint(selected(window)->entity, ==, cellar_name_id("front"));
    g_assert_cmpfloat_with_epsilon(selected(window)->bounds_max[0], 1, 0.001);
    driver_poll_until(driver_share(window, CELLAR_SELECTION_COLOR) > 0);
}

static void check_links(CellarWindow *window) {
    driver_wait_until(driver_shows(window, "it is a leaf, and nothing is finer"));
    follow_link(window, "<song>");
    driver_wait_until(driver_shows(window, "Assets that need it"));
    driver_wait_until(driver_shows(window, "Nearest cells that need it"));
    follow_link(window, "props/");
    g_assert_cmpuint(selected(window)->entity, ==, 0);

    driver_act(window, "inspect-back", NULL);
    driver_act(window, "inspect-back", NULL);
    g_assert_cmpuint(selected(window)->entity, ==, cellar_name_id("front"));
}

static void test_a_click_is_explained_and_survives_a_reload(void) {
    const char *folder = make_world();
    CellarWindow *window = driver_open_plain(folder);
    face_the_cards(window);
    check_picking(window);
    check_links(window);

    cards_place(folder, "asset,x,y,z,id\ncard,500,0,0,front\ncard,1,0,-3,back\n");
    driver_wait_until(selected(window)->bounds_min[0] > 498);
    g_assert_cmpuint(selected(window)->entity, ==, cellar_name_id("front"));

    press_and_release(window, (double[]){0, 3, 0}, 0);
    g_assert_null(selected(window));
    driver_wait_until(driver_shows(window, "Nothing Selected"));
    driver_assert_rests(window);
    driver_close(window);
}

static char *name_at(CellarListing *listing, guint position) {
    g_autoptr(CellarListingItem) item = g_list_model_get_item(G_LIST_MODEL(listing), position);
    return g_strdup(cellar_listing_item_get(item)->name);
}

static void assert_name_at(CellarListing *listing, guint position, const char *expected) {
    g_autofree char *name = name_at(listing, position);
    g_assert_cmpstr(name, ==, expected);
}

static void check_layers(CellarWindow *window) {
    GtkWidget *panel = driver_reveal(window, "Layers");
    GtkWidget *props = find_row(panel, CELLAR_TYPE_LAYER_ROW, "props");
    GtkWidget *fair = find_row(panel, CELLAR_TYPE_LAYER_ROW, "fair");
    g_assert_null(find_under(props, GTK_TYPE_SWITCH, NULL));

    g_signal_emit_by_name(find_under(props, GTK_TYPE_BUTTON, NULL), "clicked");
    driver_poll_until(driver_share(window, RED) == 0);
    g_assert_true(driver_shows(window, "Grid · hidden"));
    gtk_switch_set_active(find_under(fair, GTK_TYPE_SWITCH, NULL), TRUE);
    driver_poll_until(driver_share(window, RED) > 0);
    g_signal_emit_by_name(find_under(props, GTK_TYPE_BUTTON, NULL), "clicked");
}

static char *drag_from(GtkWidget *row) {
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(row);
    g_autoptr(GObject) source = g_list_model_get_item(controllers, 0);
    g_autoptr(GdkContentProvider) content = NULL;
    g_signal_emit_by_name(source, "prepare", 0.0, 0.0, &content);
    g_auto(GValue) value = G_VALUE_INIT;
    g_assert_true(
        gdk_content_provider_get_value(content, g_value_init(&value, G_TYPE_STRING), NULL));
    return g_value_dup_string(&value);
}

static void check_assets(CellarWindow *window) {
    GtkWidget *panel = driver_reveal(window, "Assets");
    CellarSearchList *list = find_under(panel, CELLAR_TYPE_SEARCH_LIST, NULL);
    CellarListing *listing = cellar_search_list_get_listing(list);
    driver_wait_until(driver_shows(window, "2 assets"));
    assert_name_at(listing, 0, "<song>");

    gtk_editable_set_text(find_under(panel, GTK_TYPE_SEARCH_ENTRY, NULL), "CAR");
    driver_wait_until(driver_shows(window, "1 of 2 assets"));
    g_autofree char *dragged = drag_from(find_row(panel, GTK_TYPE_BOX, "card"));
    g_assert_cmpstr(dragged, ==, "card");

    const double z = driver_status(window).camera.position[2];
    g_signal_emit_by_name(cellar_search_list_get_view(list), "activate", 0);
    driver_wait_until(selected(window) != NULL && selected(window)->entity != 0);
    g_assert_cmpfloat(driver_status(window).camera.position[2], !=, z);
}

static void test_lists_switch_layers_and_find_assets(void) {
    CellarWindow *window = driver_open_plain(make_world());
    face_the_cards(window);
    check_layers(window);
    check_assets(window);
    driver_assert_rests(window);
    driver_close(window);
}

static void test_a_coarse_cell_says_why_and_leads_to_its_children(void) {
    enum { SIDE = 24, STEP_M = 16 };
    g_autoptr(GString) rows = g_string_new("asset,x,y,z\n");
    for (int i = 0; i < SIDE * SIDE; i++) {
        g_string_append_printf(rows, "card,%d,0,%d\n", i % SIDE * STEP_M, -(i / SIDE * STEP_M));
    }
    CellarWindow *window = driver_open_plain(cards_new(RED, rows->str));
    cellar_settings settings = cellar_session_get_settings(driver_session(window));
    settings.detail = CELLAR_DETAIL_LEVEL;
    settings.level = 1;
    g_assert_true(cellar_session_configure(driver_session(window), &settings, NULL));
    face_the_cards(window);

    press_and_release(window, (double[]){0.1, 0.2, 0}, 0);
    driver_wait_until(driver_shows(window, "is drawn: level 1 is forced"));
    const uint64_t drawn = selected(window)->cell_name_id;
    GtkWidget *children = find_row(driver_reveal(window, "Inspector"), GTK_TYPE_BOX, "Children");
    g_assert_true(gtk_widget_activate(find_under(children, GTK_TYPE_LIST_BOX_ROW, NULL)));
    g_assert_true(driver_shows(window, "is not drawn, because"));
    g_assert_true(driver_shows(window, "Unloaded, not drawn"));

    GtkWidget *parent = find_row(driver_reveal(window, "Inspector"), GTK_TYPE_BOX, "Parent");
    g_assert_true(gtk_widget_activate(find_under(parent, GTK_TYPE_LIST_BOX_ROW, NULL)));
    g_assert_cmpuint(selected(window)->cell_name_id, ==, drawn);
    driver_close(window);
}

enum { MANY = 100000 };

static void list_many(CellarListing *listing, guint recounted) {
    g_autoptr(cellar_roster) roster = cellar_roster_new();
    for (guint i = 0; i < MANY; i++) {
        g_autofree char *name = g_strdup_printf("%s %u", i % 2 == 0 ? "Éik" : "den", i);
        cellar_roster_add(roster, &(cellar_listed){name, .weight = i, .count = i == recounted});
    }
    cellar_listing_set_roster(listing, roster);
    driver_wait_until(cellar_listing_is_settled(listing));
}

static void count_added(guint *total, guint position G_GNUC_UNUSED, guint removed G_GNUC_UNUSED,
                        guint added) {
    *total += added;
}

static void test_a_long_listing_sorts_searches_and_keeps_its_rows(void) {
    g_autoptr(CellarListing) listing = cellar_listing_new();
    guint added = 0;
    g_signal_connect_swapped(listing, "items-changed", G_CALLBACK(count_added), &added);
    list_many(listing, MANY);
    g_assert_cmpuint(added, ==, MANY);
    assert_name_at(listing, 0, "den 99999");
    assert_name_at(listing, MANY - 1, "Éik 0");

    list_many(listing, 500);
    g_assert_cmpuint(added, ==, MANY + 1);

    cellar_listing_search(listing, "den");
    cellar_listing_search(listing, " 7777 éIK");
    driver_wait_until(cellar_listing_is_settled(listing));
    g_assert_cmpuint(g_list_model_get_n_items(G_LIST_MODEL(listing)), ==, 5);
    assert_name_at(listing, 0, "Éik 77778");
}

static bool check_name_is_cut_whole(void *count, const cellar_cell_info *cell) {
    g_assert_true(g_utf8_validate(cell->name, -1, NULL));
    g_assert_cmpuint(strlen(cell->name), ==, CELLAR_CELL_NAME_BYTES - 2);
    (*(int *)count)++;
    return true;
}

static void test_a_long_name_is_cut_between_characters(void) {
    g_autoptr(GString) json =
        g_string_new("{\"assets\": {\"card\": \"squares.gltf\"}, \"layers\": [{\"name\": \"");
    for (int i = 0; i < CELLAR_CELL_NAME_BYTES; i++) {
        g_string_append(json, "é");
    }
    g_string_append(json, "\", \"placements\": [\"props.csv\"]}]}");
    const char *folder = cards_new(RED, ONE_CARD);
    test_write(folder, "world.json", json->str, -1);

    cellar_world *world = cellar_world_open(&CELLAR_WORLD_DESC(.path = fixture_cook(folder)), NULL);
    int count = 0;
    cellar_world_visit(world, check_name_is_cut_whole, &count);
    g_assert_cmpint(count, >, 0);
    cellar_world_close(world);
}

void add_inspector_tests(void) {
    g_test_add_func("/editor/inspector/a-long-name-is-cut-between-characters",
                    test_a_long_name_is_cut_between_characters);
    driver_add_test("/editor/inspector/a-click-is-explained-and-survives-a-reload",
                    test_a_click_is_explained_and_survives_a_reload);
    driver_add_test("/editor/inspector/lists-switch-layers-and-find-assets",
                    test_lists_switch_layers_and_find_assets);
    driver_add_test("/editor/inspector/a-coarse-cell-says-why-and-leads-to-its-children",
                    test_a_coarse_cell_says_why_and_leads_to_its_children);
    g_test_add_func("/editor/inspector/a-long-listing-sorts-searches-and-keeps-its-rows",
                    test_a_long_listing_sorts_searches_and_keeps_its_rows);
}
