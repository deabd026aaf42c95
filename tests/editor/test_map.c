/* The map's geometry and tiles, and the map in the real window, with GL and without. */
#include "editor/map/map_area.h"
#include "editor/map/map_painter.h"
#include "tests/editor/cards.h"
#include "tests/editor/driver.h"
#include "tests/editor/suites.h"

#include <math.h>

/* More than a legend covers. */
static const double CELLS_SHARE = 0.02;

static void test_north_is_up_and_zooming_keeps_the_place(void) {
    cellar_map_view view = {.width_px = 200, .height_px = 100};
    const double north_west[3] = {1e6, 0, -500};
    const double south_east[3] = {1e6 + 100, 0, 420};
    cellar_map_view_fit(&view, north_west, south_east);
    const cellar_map_point corner = cellar_map_view_project(&view, north_west);
    g_assert_cmpfloat_with_epsilon(corner.x, 95, 1e-6);
    g_assert_cmpfloat_with_epsilon(corner.y, 4, 1e-6);
    g_assert_cmpfloat(cellar_map_view_scale_bar_m(&view, 80), ==, 500);

    cellar_map_view_zoom(&view, 3, corner);
    cellar_map_view_pan(&view, 7, -2);
    g_assert_cmpfloat_with_epsilon(cellar_map_view_project(&view, north_west).x, 102, 1e-6);
    g_assert_cmpfloat_with_epsilon(cellar_map_view_project(&view, north_west).y, 2, 1e-6);
    g_assert_cmpfloat(cellar_map_view_scale_bar_m(&view, 80), ==, 200);

    cellar_map_view_fit(&view, north_west, north_west);
    g_assert_cmpfloat(view.metres_per_px, >, 0);
}

static uint32_t painted_at(cairo_surface_t *surface, int x, int y) {
    const unsigned char *row = cairo_image_surface_get_data(surface) +
                               (ptrdiff_t)y * cairo_image_surface_get_stride(surface);
    return ((const uint32_t *)(const void *)row)[x] & 0xffffff;
}

static void test_a_route_is_broken_at_a_teleport(void) {
    g_autoptr(cellar_route) route = cellar_route_new();
    const cellar_route_key keys[] = {
        {.time_s = 0, .position = {0, 0, 10}},
        {.time_s = 1, .position = {20, 0, 10}},
        {.time_s = 1, .position = {40, 0, 10}},
        {.time_s = 2, .position = {60, 0, 10}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        cellar_route_add(route, "player", &keys[i]);
    }

    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 60, 20);
    const cellar_map_painter painter = {.cairo = cairo_create(surface),
                                        .view = {{30, 10}, 1, 60, 20}};
    cellar_map_paint_route(&painter, route);
    cairo_destroy(painter.cairo);
    cairo_surface_flush(surface);
    g_assert_cmphex(painted_at(surface, 10, 10), ==, CELLAR_MAP_ROUTE_COLOR);
    g_assert_cmphex(painted_at(surface, 30, 10), ==, 0);
    g_assert_cmphex(painted_at(surface, 50, 10), ==, CELLAR_MAP_ROUTE_COLOR);
    cairo_surface_destroy(surface);
}

enum { GRID_LEVEL = 7, GRID_M = 1 << GRID_LEVEL };

static void provide_square(cellar_cell_sink *sink, uint32_t level, double x, double z) {
    const double width_m = 1 << level;
    cellar_provide_cell(
        sink, &CELLAR_STRUCT(cellar_provided_cell, .level = level,
                             .key = {(int64_t)x, 0, (int64_t)z}, .bounds_min = {x, 0, z},
                             .bounds_max = {x + width_m, 3, z + width_m}, .error_m = level));
}

static void list_roots(void *user G_GNUC_UNUSED, const double min[3] G_GNUC_UNUSED,
                       const double max[3] G_GNUC_UNUSED, cellar_cell_sink *sink) {
    provide_square(sink, GRID_LEVEL, 0, 0);
}

static void list_children(void *user G_GNUC_UNUSED, const cellar_provided_cell *parent,
                          cellar_cell_sink *sink) {
    const double half_m = (parent->bounds_max[0] - parent->bounds_min[0]) / 2;
    for (int row = 0; row < 2; row++) {
        for (int column = 0; column < 2; column++) {
            provide_square(sink, parent->level - 1, parent->bounds_min[0] + column * half_m,
                           parent->bounds_min[2] + row * half_m);
        }
    }
}

/* Every one of its 1 m leaves is drawn. */
static cellar_world *open_grid(void) {
    const cellar_provider provider =
        CELLAR_PROVIDER(.max_cells = 2 * GRID_M * GRID_M, .horizon_m = 1000,
                        .list_roots = list_roots, .list_children = list_children);
    const cellar_settings settings = CELLAR_SETTINGS(.detail = CELLAR_DETAIL_LEVEL);
    cellar_world *world =
        cellar_world_open(&CELLAR_WORLD_DESC(.path = "grid", .provider = &provider,
                                             .settings = &settings, .no_workers = true),
                          NULL);
    g_assert_nonnull(world);
    cellar_viewer_move(world, cellar_viewer_add(world, NULL), &CELLAR_POSE(.flags = 0));
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    for (int frame = 0; !stats.settled; frame++) {
        cellar_world_update(world, frame, 1000);
        cellar_world_work(world);
        cellar_world_stats(world, &stats);
    }
    g_assert_cmpuint(stats.cells_drawn, ==, GRID_M * GRID_M);
    return world;
}

static void test_many_cells_become_few_tiles_with_no_gap(void) {
    cellar_world *world = open_grid();
    const double size_px = 8 * GRID_M;
    cellar_map_query query = {
        .view = {{GRID_M / 2.0, GRID_M / 2.0}, GRID_M / size_px, size_px, size_px},
        .layer = CELLAR_MAP_ALL_LAYERS,
    };
    g_autoptr(GArray) far = cellar_map_tiles_new((cellar_readout){.world = world}, &query);
    g_assert_cmpuint(far->len, <=, CELLAR_MAP_MAX_CELLS);
    double covered = 0;
    for (guint i = 0; i < far->len; i++) {
        const cellar_map_tile *tile = &g_array_index(far, cellar_map_tile, i);
        g_assert_cmphex(tile->color, ==, cellar_level_color(0));
        covered += (tile->max.x - tile->min.x) * (tile->max.y - tile->min.y);
    }
    g_assert_cmpfloat(covered, ==, size_px * size_px);

    cellar_map_view_zoom(&query.view, 8, (cellar_map_point){0, 0});
    g_autoptr(GArray) near = cellar_map_tiles_new((cellar_readout){.world = world}, &query);
    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    cellar_world_cell(world, cellar_map_tiles_find(near, (cellar_map_point){160, 96})->cell, &cell);
    g_assert_cmpuint(cell.level, ==, 0);
    g_assert_cmpfloat(cell.bounds_min[0], ==, 2);
    g_assert_cmpfloat(cell.bounds_min[2], ==, 1);
    g_assert_cmpfloat(cellar_map_floor_m(world, (cellar_map_point){5, 5}), ==, 3);

    query.layer = 1;
    g_autoptr(GArray) none = cellar_map_tiles_new((cellar_readout){.world = world}, &query);
    g_assert_cmpuint(none->len, ==, 0);
    cellar_world_close(world);
}

static CellarMapArea *find_shown_area(GtkWidget *widget) {
    if (CELLAR_IS_MAP_AREA(widget) && gtk_widget_get_mapped(widget)) {
        return CELLAR_MAP_AREA(widget);
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        CellarMapArea *found = find_shown_area(child);
        if (found != NULL) {
            return found;
        }
    }
    return NULL;
}

static CellarMapArea *wait_for_area(CellarWindow *window) {
    driver_wait_until(find_shown_area(GTK_WIDGET(window)) != NULL);
    CellarMapArea *area = find_shown_area(GTK_WIDGET(window));
    driver_wait_until(gtk_widget_get_width(GTK_WIDGET(area)) > 0);
    return area;
}

static cellar_map_point pixel_of(CellarMapArea *area, double x, double z) {
    const cellar_map_view view = cellar_map_area_get_view(area);
    return cellar_map_view_project(&view, (double[]){x, 0, z});
}

static void drag(CellarMapArea *area, guint button, cellar_map_point from, cellar_map_point to) {
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(area));
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) gesture = g_list_model_get_item(controllers, i);
        if (GTK_IS_GESTURE_DRAG(gesture) &&
            gtk_gesture_single_get_button(GTK_GESTURE_SINGLE(gesture)) == button) {
            g_signal_emit_by_name(gesture, "drag-begin", from.x, from.y);
            g_signal_emit_by_name(gesture, "drag-update", to.x - from.x, to.y - from.y);
            g_signal_emit_by_name(gesture, "drag-end", to.x - from.x, to.y - from.y);
        }
    }
}

static void click(CellarMapArea *area, guint button, cellar_map_point pixel) {
    drag(area, button, pixel, pixel);
}

static bool is_in_play(CellarWindow *window, double x, double z) {
    double height_m = 0;
    return cellar_world_ground(driver_world(window), x, z, &height_m) == CELLAR_GROUND_EXACT;
}

static void check_a_click_goes_there(CellarWindow *window, CellarMapArea *area) {
    g_assert_false(is_in_play(window, -300, 350));
    click(area, GDK_BUTTON_PRIMARY, pixel_of(area, -300, 350));
    driver_settle(window);

    const cellar_camera camera = driver_status(window).camera;
    double ground_m = 0;
    g_assert_cmpfloat_with_epsilon(camera.position[0], -300, 1e-6);
    g_assert_cmpfloat_with_epsilon(camera.position[2], 350, 1e-6);
    g_assert_cmpint(cellar_world_ground(driver_world(window), -300, 350, &ground_m), ==,
                    CELLAR_GROUND_EXACT);
    g_assert_cmpfloat(camera.position[1], >, ground_m);
    g_assert_cmpfloat(driver_share(window, CELLAR_MAP_CAMERA_COLOR), >, 0);
}

static void check_the_second_viewer(CellarWindow *window, CellarMapArea *area) {
    const double without_share = driver_share(window, CELLAR_MAP_VIEWER_COLOR);
    g_assert_false(is_in_play(window, 400, -400));
    drag(area, GDK_BUTTON_PRIMARY, pixel_of(area, 0, 0), pixel_of(area, 400, -400));
    driver_settle(window);
    g_assert_true(is_in_play(window, 400, -400));
    g_assert_cmpfloat_with_epsilon(driver_status(window).camera.position[0], -300, 1e-6);
    g_assert_cmpfloat(driver_share(window, CELLAR_MAP_VIEWER_COLOR), >, without_share);

    cellar_pose poses[3];
    drag(area, GDK_BUTTON_PRIMARY, pixel_of(area, 400, -400), pixel_of(area, 400, 0));
    g_assert_cmpuint(cellar_session_get_viewers(driver_session(window), poses, 3), ==, 2);
    g_assert_cmpfloat_with_epsilon(poses[1].position[2], 0, 1e-6);
    g_assert_true(driver_shows(window, "Remove Viewer"));

    drag(area, GDK_BUTTON_PRIMARY, pixel_of(area, 400, 0), (cellar_map_point){-20, 0});
    g_assert_cmpuint(cellar_session_get_viewers(driver_session(window), poses, 3), ==, 1);
    g_assert_false(driver_shows(window, "Remove Viewer"));
}

static void check_panning_and_zooming(CellarMapArea *area) {
    const cellar_map_point fitted = pixel_of(area, 100, 100);
    drag(area, GDK_BUTTON_SECONDARY, (cellar_map_point){10, 10}, (cellar_map_point){40, 10});
    g_assert_cmpfloat_with_epsilon(pixel_of(area, 100, 100).x, fitted.x + 30, 1e-6);

    const double metres_per_px = cellar_map_area_get_view(area).metres_per_px;
    gtk_widget_activate_action(GTK_WIDGET(area), "map.zoom", "d", 2.0);
    g_assert_cmpfloat(cellar_map_area_get_view(area).metres_per_px, ==, metres_per_px / 2);
    gtk_widget_activate_action(GTK_WIDGET(area), "map.fit", NULL);
    g_assert_cmpfloat_with_epsilon(pixel_of(area, 100, 100).x, fitted.x, 1e-6);
}

static void check_a_cell_is_painted_and_selected(CellarWindow *window, CellarMapArea *area) {
    const cellar_map_point pixel = pixel_of(area, 300, -300);
    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    g_assert_true(cellar_map_area_find_cell(area, pixel, &cell));
    g_assert_true(cell.drawn);
    g_assert_cmpfloat(driver_share(window, cellar_level_color(cell.level)), >, CELLS_SHARE / 10);

    const uint32_t planned = cellar_residency_color(CELLAR_RESIDENCY_AS_PLANNED);
    gtk_widget_activate_action(GTK_WIDGET(area), "map.coloring", "s", "state");
    g_assert_true(driver_shows(window, "Unloading"));
    driver_poll_until(driver_share(window, planned) > CELLS_SHARE);

    click(area, GDK_BUTTON_SECONDARY, pixel);
    CellarSelection *selection =
        cellar_workspace_get_selection(cellar_window_get_workspace(window));
    g_assert_cmpuint(cellar_selection_get(selection)->cell_name_id, ==, cell.name_id);
    driver_poll_until(driver_share(window, CELLAR_MAP_SELECTION_COLOR) > 0);
}

static void check_a_route_is_painted(CellarWindow *window) {
    const char *route =
        test_write(test_folder(), "line.csv", "t,x,y,z\n0,-400,0,-200\n1,400,0,-200\n", -1);
    g_assert_cmpfloat(driver_share(window, CELLAR_MAP_ROUTE_COLOR), ==, 0);
    driver_act(window, "open-flight-path", g_variant_new_bytestring(route));
    driver_poll_until(driver_share(window, CELLAR_MAP_ROUTE_COLOR) > 0);
}

static void test_the_pointer_moves_the_camera_a_viewer_and_the_map(void) {
    CellarWindow *window = driver_open_plain(fixture_cook(fixture_bowl(0)));
    driver_reveal(window, "Map");
    CellarMapArea *area = wait_for_area(window);
    driver_settle(window);
    g_assert_false(driver_shows(window, "No usable OpenGL"));

    check_a_click_goes_there(window, area);
    check_the_second_viewer(window, area);
    driver_settle(window);
    check_panning_and_zooming(area);
    check_a_cell_is_painted_and_selected(window, area);
    check_a_route_is_painted(window);
    driver_assert_rests(window);
    driver_close(window);
}

static CellarWindow *open_without_gl(const char *path) {
    CellarWindow *window = driver_open(NULL);
    g_autoptr(GError) error = g_error_new_literal(GDK_GL_ERROR, 0, "No <driver>");
    GtkWidget *viewport = GTK_WIDGET(driver_viewport(window));
    gtk_widget_realize(viewport);
    gtk_gl_area_set_error(GTK_GL_AREA(viewport), error);
    cellar_window_open(window, path);
    driver_settle(window);
    return window;
}

static void test_without_gl_it_says_so_and_streams_on_the_map(void) {
    CellarWindow *window = open_without_gl(fixture_cook(fixture_bowl(0)));
    CellarMapArea *area = wait_for_area(window);
    driver_reveal(window, "Budgets");
    g_assert_true(driver_shows(window, "No usable OpenGL"));
    g_assert_true(driver_shows(window, "No <driver>"));
    check_a_click_goes_there(window, area);
    driver_act(window, "set-budget", g_variant_new("(sd)", "triangles", 1e4));
    driver_wait_until(driver_shows(window, "Limited by triangles"));

    const char *cards = cards_new(RED, ONE_CARD);
    cellar_window_open(window, cards);
    driver_wait_until(driver_world(window) != NULL && driver_shows(window, "2 of "));
    cards_place(cards, ONE_CARD "card,5,0,5\n");
    driver_wait_until(driver_shows(window, "4 of "));
    driver_assert_rests(window);
    g_assert_cmpuint(driver_status(window).frames_drawn, ==, 0);
    driver_close(window);
}

void add_map_tests(void) {
    g_test_add_func("/editor/map/north-is-up-and-zooming-keeps-the-place",
                    test_north_is_up_and_zooming_keeps_the_place);
    g_test_add_func("/editor/map/a-route-is-broken-at-a-teleport",
                    test_a_route_is_broken_at_a_teleport);
    g_test_add_func("/editor/map/many-cells-become-few-tiles-with-no-gap",
                    test_many_cells_become_few_tiles_with_no_gap);
    driver_add_test("/editor/map/the-pointer-moves-the-camera-a-viewer-and-the-map",
                    test_the_pointer_moves_the_camera_a_viewer_and_the_map);
    driver_add_test("/editor/map/without-gl-it-says-so-and-streams-on-the-map",
                    test_without_gl_it_says_so_and_streams_on_the_map);
}
