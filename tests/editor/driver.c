#include "tests/editor/driver.h"

#include "editor/application.h"

/* LeakSanitizer calls this. Fontconfig links its configuration by offsets, which it cannot follow.
 */
const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig.so\n";
}

/* A process can register only one. */
static GApplication *shared_application(void) {
    static const cellar_stream_options OPTIONS = {0};
    static GApplication *application;
    if (application == NULL) {
        application = G_APPLICATION(cellar_application_new(NULL, &OPTIONS, NULL));
        g_assert_true(g_application_register(application, NULL, NULL));
    }
    return application;
}

CellarWindow *driver_open(const char *path) {
    if (gdk_display_get_default() == NULL) {
        g_test_skip("there is no display; run the tests under xvfb-run");
        return NULL;
    }

    GApplication *application = shared_application();
    g_application_activate(application);
    GtkWindow *window = gtk_application_get_active_window(GTK_APPLICATION(application));
    driver_wait_until(gtk_widget_get_width(GTK_WIDGET(window)) > 0);
    cellar_window_open(CELLAR_WINDOW(window), path);
    return CELLAR_WINDOW(window);
}

void driver_close(CellarWindow *window) {
    gtk_window_destroy(GTK_WINDOW(window));
}

void driver_settle(CellarWindow *window) {
    CellarSession *session = cellar_window_get_session(window);
    driver_wait_until(cellar_session_get_state(session) != CELLAR_SESSION_OPENING);
    driver_wait_until(cellar_session_get_state(session) == CELLAR_SESSION_FAILED ||
                      cellar_viewport_get_status(driver_viewport(window)).idle);
}

static gboolean set_flag(gpointer flag) {
    *(bool *)flag = true;
    return G_SOURCE_REMOVE;
}

void driver_run_for(guint milliseconds) {
    bool over = false;
    g_timeout_add(milliseconds, set_flag, &over);
    driver_wait_until(over);
}

typedef bool widget_test(GtkWidget *widget, const char *text);

static GtkWidget *find(GtkWidget *widget, widget_test *matches, const char *text) {
    if (matches(widget, text)) {
        return widget;
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        GtkWidget *found = find(child, matches, text);
        if (found != NULL) {
            return found;
        }
    }
    return NULL;
}

static bool is_viewport(GtkWidget *widget, const char *text G_GNUC_UNUSED) {
    return CELLAR_IS_VIEWPORT(widget);
}

static bool is_shown_label(GtkWidget *widget, const char *text) {
    return GTK_IS_LABEL(widget) && gtk_widget_get_mapped(widget) &&
           strstr(gtk_label_get_text(GTK_LABEL(widget)), text) != NULL;
}

CellarViewport *driver_viewport(CellarWindow *window) {
    return CELLAR_VIEWPORT(find(GTK_WIDGET(window), is_viewport, NULL));
}

gpointer driver_controller(CellarWindow *window, GType type) {
    g_autoptr(GListModel) controllers =
        gtk_widget_observe_controllers(GTK_WIDGET(driver_viewport(window)));
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (G_OBJECT_TYPE(controller) == type) {
            return controller;
        }
    }
    g_error("the viewport has no %s", g_type_name(type));
}

bool driver_shows(CellarWindow *window, const char *text) {
    return find(GTK_WIDGET(window), is_shown_label, text) != NULL;
}

/* NULL while the widget waits to be drawn. */
static GskRenderNode *snapshot_of(GdkPaintable *paintable) {
    GtkSnapshot *snapshot = gtk_snapshot_new();
    gdk_paintable_snapshot(paintable, snapshot, gdk_paintable_get_intrinsic_width(paintable),
                           gdk_paintable_get_intrinsic_height(paintable));
    return gtk_snapshot_free_to_node(snapshot);
}

fixture_picture *driver_screenshot(CellarWindow *window) {
    g_autoptr(GdkPaintable) paintable = gtk_widget_paintable_new(GTK_WIDGET(window));
    g_autoptr(GskRenderNode) node = snapshot_of(paintable);
    while (node == NULL) {
        g_main_context_iteration(NULL, TRUE);
        node = snapshot_of(paintable);
    }

    GskRenderer *renderer = gtk_native_get_renderer(GTK_NATIVE(window));
    g_autoptr(GdkTexture) texture = gsk_renderer_render_texture(renderer, node, NULL);
    g_autoptr(GBytes) png = gdk_texture_save_to_png_bytes(texture);
    return fixture_read_png(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
}
