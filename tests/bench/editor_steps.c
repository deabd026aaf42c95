/* `./dev bench`, second part: the longest step of the editor's main loop, apart from GL drawing,
 * while a city cooks, streams, is flown over and is edited. It is a program of its own as it needs
 * a display.
 */
#include "editor/application.h"
#include "editor/edit/editing.h"
#include "editor/edit/handles.h"
#include "editor/inspect/assets_panel.h"
#include "editor/timeline/alerts_panel.h"
#include "editor/widgets/search_list.h"
#include "editor/window.h"
#include "editor/world_page.h"
#include "tests/bench/bench.h"
#include "tests/bench/city.h"

#include <stdio.h>

static const double MAX_STEP_MS = 16;
/* By the frame, so that a slow renderer flies the same way as a quick one. */
static const double FLIGHT_M_PER_FRAME = 10;
static const double FLIGHT_HEIGHT_M = 40;
enum { FRAMES_PER_TAB = 4, TABS_PER_DOCK = 3, START_UP_MS = 1000 };
enum { MANY_ASSETS = 100000, ALERTS_TAB = 1, ASSETS_TAB = 2 };

typedef void snapshot_func(GtkWidget *widget, GtkSnapshot *snapshot);

/* Class functions are given no data, so this cannot be passed to them. */
static struct {
    snapshot_func *snapshot_window;
    snapshot_func *snapshot_viewport;
    double rendering_since_ms; /* 0 unless GTK's renderer is at work. */
    double drawing_ms;         /* In this step. */
    GArray *steps_ms;
} meter;

/* All of it is GL: the world is drawn into a texture. */
static void time_viewport(GtkWidget *widget, GtkSnapshot *snapshot) {
    const double start_ms = bench_thread_ms();
    meter.snapshot_viewport(widget, snapshot);
    meter.drawing_ms += bench_thread_ms() - start_ms;
}

/* The widgets' own painting counts as work. What follows it is the renderer's drawing. */
static void time_window(GtkWidget *widget, GtkSnapshot *snapshot) {
    meter.snapshot_window(widget, snapshot);
    meter.rendering_since_ms = bench_thread_ms();
}

static void on_painted(void) {
    if (meter.rendering_since_ms > 0) {
        meter.drawing_ms += bench_thread_ms() - meter.rendering_since_ms;
        meter.rendering_since_ms = 0;
    }
}

static void wrap_snapshot(GType type, snapshot_func *wrapper, snapshot_func **original) {
    GtkWidgetClass *class = g_type_class_peek(type);
    *original = class->snapshot;
    class->snapshot = wrapper;
}

static void step(void) {
    meter.drawing_ms = 0;
    const double start_ms = bench_thread_ms();
    g_main_context_iteration(NULL, TRUE);
    const double step_ms = bench_thread_ms() - start_ms - meter.drawing_ms;
    g_array_append_val(meter.steps_ms, step_ms);
}

static gboolean set_flag(gpointer flag) {
    *(bool *)flag = true;
    return G_SOURCE_REMOVE;
}

static void run_for(guint milliseconds) {
    bool is_over = false;
    g_timeout_add(milliseconds, set_flag, &is_over);
    while (!is_over) {
        step();
    }
}

static GtkWidget *find(GtkWidget *widget, GType type) {
    GtkWidget *found = G_OBJECT_TYPE(widget) == type ? widget : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); found == NULL && child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        found = find(child, type);
    }
    return found;
}

static void run_until_idle(CellarViewport *viewport) {
    CellarSession *session = cellar_workspace_get_session(cellar_viewport_get_workspace(viewport));
    while (cellar_session_get_state(session) == CELLAR_SESSION_OPENING ||
           cellar_session_get_activity(session).state == CELLAR_COOK_BUSY ||
           !cellar_viewport_get_status(viewport).idle) {
        step();
    }
    if (cellar_session_get_state(session) == CELLAR_SESSION_FAILED ||
        cellar_viewport_get_status(viewport).frames_drawn == 0) {
        bench_fail("the editor could not show %s", cellar_session_get_path(session));
    }
}

static void fly_on(CellarViewpoint *viewpoint) {
    cellar_camera camera = cellar_viewpoint_get_camera(viewpoint);
    camera.position[2] -= FLIGHT_M_PER_FRAME;
    cellar_viewpoint_move(viewpoint, &camera);
}

static void run_frames(CellarViewport *viewport, uint64_t count) {
    const uint64_t last = cellar_viewport_get_status(viewport).frames_drawn + count;
    while (cellar_viewport_get_status(viewport).frames_drawn < last) {
        step();
    }
}

/* A panel that is not on the screen does no work, so each tab takes its turn, one at a time. */
static void fly(CellarWorldPage *page) {
    CellarViewport *viewport = cellar_world_page_get_viewport(page);
    CellarViewpoint *viewpoint =
        cellar_workspace_get_viewpoint(cellar_viewport_get_workspace(viewport));
    cellar_camera camera = CELLAR_CAMERA_DEFAULT;
    camera.position[1] = FLIGHT_HEIGHT_M;
    cellar_viewpoint_jump(viewpoint, &camera);

    const gulong id = g_signal_connect_swapped(viewport, "step", G_CALLBACK(fly_on), viewpoint);
    for (int tab = 0; tab < TABS_PER_DOCK; tab++) {
        for (cellar_dock dock = 0; dock < CELLAR_DOCK_COUNT; dock++) {
            cellar_world_page_set_layout(page, dock, (cellar_dock_layout){.tab = tab});
            run_frames(viewport, FRAMES_PER_TAB);
        }
    }
    g_signal_handler_disconnect(viewport, id);
    run_until_idle(viewport);
}

/* What a user's input does, it does in a step of the loop. */
static void in_a_step(GSourceFunc act, gpointer data) {
    g_idle_add_full(G_PRIORITY_HIGH, act, data, NULL);
    step();
}

static GListModel *rows_of(GtkWidget *panel) {
    return G_LIST_MODEL(gtk_list_view_get_model(GTK_LIST_VIEW(find(panel, GTK_TYPE_LIST_VIEW))));
}

static void run_until_rows(GtkWidget *panel, guint count) {
    while (g_list_model_get_n_items(rows_of(panel)) != count) {
        step();
    }
}

static gboolean raise_alert(gpointer workspace) {
    const cellar_alert alert = CELLAR_STRUCT(
        cellar_alert, .kind = CELLAR_ALERT_LATE,
        .message = "cell streets/0/12/-7 is 31 m from a viewer and not active; slow down, or put a "
                   "viewer ahead of a teleport");
    g_signal_emit_by_name(workspace, "alert", &alert);
    return G_SOURCE_REMOVE;
}

/* They gather behind another tab, and are then shown. */
static void fill_alerts(CellarWorldPage *page) {
    CellarViewport *viewport = cellar_world_page_get_viewport(page);
    for (int i = 0; i < CELLAR_HISTORY_MAX_INCIDENTS; i++) {
        in_a_step(raise_alert, cellar_viewport_get_workspace(viewport));
    }
    cellar_world_page_set_layout(page, CELLAR_DOCK_BOTTOM, (cellar_dock_layout){.tab = ALERTS_TAB});
    run_until_rows(find(GTK_WIDGET(page), CELLAR_TYPE_ALERTS_PANEL), CELLAR_HISTORY_MAX_INCIDENTS);
}

static void search_many_assets(CellarWorldPage *page) {
    cellar_world_page_set_layout(page, CELLAR_DOCK_LEFT, (cellar_dock_layout){.tab = ASSETS_TAB});
    g_autoptr(cellar_roster) roster = cellar_roster_new();
    for (unsigned i = 0; i < MANY_ASSETS; i++) {
        g_autofree char *name = g_strdup_printf("%s_%u", i % 2 == 0 ? "house" : "tree", i);
        cellar_roster_add(roster, &(cellar_listed){name, .weight = i, .id = i, .count = i});
    }

    GtkWidget *list =
        find(find(GTK_WIDGET(page), CELLAR_TYPE_ASSETS_PANEL), CELLAR_TYPE_SEARCH_LIST);
    CellarListing *listing = cellar_search_list_get_listing(CELLAR_SEARCH_LIST(list));
    cellar_listing_set_roster(listing, roster);
    run_until_rows(list, MANY_ASSETS);
    cellar_listing_search(listing, "house");
    run_until_rows(list, MANY_ASSETS / 2);
}

static bool has_row_selected(GtkWidget *handles) {
    g_autoptr(cellar_row) row = cellar_editing_copy_selected(handles);
    return row != NULL;
}

enum { CLICK_STRIDE_PX = 30 };

/* Each click is a little further to the right. */
static gboolean click(gpointer viewport) {
    static double x_px;
    x_px += CLICK_STRIDE_PX;
    const double y_px = gtk_widget_get_height(viewport) / 2.0;
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(viewport);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
        if (g_strcmp0(gtk_event_controller_get_name(controller), "select") == 0) {
            g_signal_emit_by_name(controller, "pressed", 1, x_px, y_px);
            g_signal_emit_by_name(controller, "released", 1, x_px, y_px);
        }
    }
    return G_SOURCE_REMOVE;
}

static gboolean move_selected(gpointer handles) {
    g_autoptr(cellar_row) row = cellar_editing_copy_selected(handles);
    row->pose.position[0] += 1;
    cellar_editing_set(handles, row, NULL);
    return G_SOURCE_REMOVE;
}

static gboolean undo(gpointer viewport) {
    gtk_widget_activate_action(viewport, "win.undo", NULL);
    return G_SOURCE_REMOVE;
}

static void run_until_shown(CellarViewport *viewport) {
    bool has_arrived = false;
    CellarWorkspace *workspace = cellar_viewport_get_workspace(viewport);
    const gulong id =
        g_signal_connect_swapped(workspace, "arrived", G_CALLBACK(set_flag), &has_arrived);
    while (!has_arrived) {
        step();
    }
    g_signal_handler_disconnect(workspace, id);
    run_until_idle(viewport);
}

/* Nothing is saved, so the world stays as it was. False if no click finds a placement. */
static bool edit(CellarWorldPage *page) {
    CellarViewport *viewport = cellar_world_page_get_viewport(page);
    CellarViewpoint *viewpoint =
        cellar_workspace_get_viewpoint(cellar_viewport_get_workspace(viewport));
    cellar_camera camera = cellar_viewpoint_get_camera(viewpoint);
    const double ground_ahead[3] = {camera.position[0], 0, camera.position[2] - FLIGHT_HEIGHT_M};
    cellar_camera_look_at(&camera, ground_ahead);
    cellar_viewpoint_jump(viewpoint, &camera);
    run_until_idle(viewport);

    GtkWidget *handles = find(GTK_WIDGET(page), CELLAR_TYPE_HANDLES);
    const int click_count = gtk_widget_get_width(GTK_WIDGET(viewport)) / CLICK_STRIDE_PX;
    for (int i = 0; i < click_count && !has_row_selected(handles); i++) {
        in_a_step(click, viewport);
        run_until_idle(viewport);
    }
    if (!has_row_selected(handles)) {
        return false;
    }
    in_a_step(move_selected, handles);
    run_until_shown(viewport);
    in_a_step(undo, viewport);
    run_until_shown(viewport);
    return true;
}

static void report(bench *self, const char *phase) {
    g_autofree char *usual = g_strconcat(phase, ", p99 step", NULL);
    g_autofree char *longest = g_strconcat(phase, ", longest step", NULL);
    bench_report(
        self, (bench_figure){"editor", usual, bench_quantile(meter.steps_ms, 0.99), .unit = "ms"});
    bench_report(self, (bench_figure){"editor", longest, bench_quantile(meter.steps_ms, 1), "ms",
                                      .at_most = MAX_STEP_MS});
    g_array_set_size(meter.steps_ms, 0);
}

static void measure(bench *self, CellarWindow *window, const char *world) {
    GtkWidget *widget = GTK_WIDGET(window);
    CellarWorldPage *page = CELLAR_WORLD_PAGE(find(widget, CELLAR_TYPE_WORLD_PAGE));
    wrap_snapshot(CELLAR_TYPE_WINDOW, time_window, &meter.snapshot_window);
    wrap_snapshot(CELLAR_TYPE_VIEWPORT, time_viewport, &meter.snapshot_viewport);
    g_signal_connect_after(gtk_widget_get_frame_clock(widget), "paint", on_painted, NULL);
    run_for(START_UP_MS);
    g_array_set_size(meter.steps_ms, 0);

    cellar_window_open(window, world);
    run_until_idle(cellar_world_page_get_viewport(page));
    report(self, "cooking and opening");
    fly(page);
    report(self, "flying");
    const bool has_edited = edit(page);
    if (!has_edited && !self->worlds_were_chosen) {
        bench_fail("no placement could be clicked");
    }
    report(self, has_edited ? "picking and editing" : "picking, with no hit");
    fill_alerts(page);
    report(self, "listing 1,000 alerts");
    search_many_assets(page);
    report(self, "searching 100,000 assets");
}

/* The user's own layout and cooked folders stay out of it. */
static void isolate(const char *work_folder) {
    g_autofree char *home = g_build_filename(work_folder, "editor", NULL);
    g_autofree char *programs = g_path_get_dirname(BENCH_CELLAR_PROGRAM);
    g_autofree char *path = g_strjoin(G_SEARCHPATH_SEPARATOR_S, programs, g_getenv("PATH"), NULL);
    g_mkdir_with_parents(home, 0777);
    g_setenv("GTK_A11Y", "none", FALSE);
    g_setenv("PATH", path, TRUE);
    g_setenv("XDG_CACHE_HOME", home, TRUE);
    g_setenv("XDG_CONFIG_HOME", home, TRUE);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        bench_fail("usage: %s WORK_FOLDER [WORLD]", argv[0]);
    }
    g_autofree char *work_folder = g_canonicalize_filename(argv[1], NULL);
    g_autofree char *city = g_build_filename(work_folder, "city", NULL);
    isolate(work_folder);
    if (!gtk_init_check()) {
        bench_fail("there is no display for the editor; run this under xvfb-run");
    }
    if (argc == 2) {
        city_write(city, CITY_PLACEMENTS);
    }

    const cellar_stream_options options = {0};
    g_autoptr(GApplication) application =
        G_APPLICATION(cellar_application_new(NULL, &options, NULL));
    g_application_register(application, NULL, NULL);
    g_application_activate(application);
    GtkWindow *window = gtk_application_get_windows(GTK_APPLICATION(application))->data;

    bench self = {.work_folder = work_folder, .worlds_were_chosen = argc > 2};
    meter.steps_ms = g_array_new(FALSE, FALSE, sizeof(double));
    measure(&self, CELLAR_WINDOW(window), argc == 2 ? city : argv[2]);
    gtk_window_destroy(window);
    printf("%u missed\n", self.missed_count);
    return self.missed_count > 0;
}
