#include "tests/editor/driver.h"

#include "editor/application.h"
#include "editor/world_page.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/* Far longer than any wait takes on a busy machine with sanitizers. */
enum { PATIENCE_S = 120, HEARTBEAT_MS = 1000, REST_MS = 300 };

/* Pixels are most of what these tests cost. */
enum { WINDOW_WIDTH_PX = 840, WINDOW_HEIGHT_PX = 480 };

/* LeakSanitizer calls this. Fontconfig links its configuration by offsets, which it cannot follow.
 */
const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig.so\n";
}

#ifdef __SANITIZE_ADDRESS__
/* GLib makes a table of quarks as it is loaded, and abandons it on purpose when the 2,049th comes.
 * So leaks count only from the end of open_display(). */
__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(void) = __lsan_disable;
#endif

/* GTK loads Mesa's driver to try it, and unloads it again. On some processors that strands a block
 * which the driver's globals pointed to, under no name that could be suppressed. None of Cellar's
 * code runs here. */
static bool open_display(void) {
    const bool is_open = gtk_init_check();
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
    return is_open;
}

/* The window needs none of the desktop's services, and finds `cellar` on the path. */
void driver_start_gtk(void) {
    g_autofree char *folder = g_path_get_dirname(TEST_CELLAR_PROGRAM);
    g_autofree char *path = g_strjoin(G_SEARCHPATH_SEPARATOR_S, folder, g_getenv("PATH"), NULL);
    g_setenv("PATH", path, TRUE);
    g_setenv("XDG_CACHE_HOME", TEST_EDITOR_CACHE, TRUE);
    g_setenv("XDG_CONFIG_HOME", TEST_EDITOR_CACHE "/config", TRUE);
    g_setenv("XDG_DATA_HOME", TEST_EDITOR_CACHE "/data", TRUE);
    g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
    g_setenv("GSK_RENDERER", "cairo", TRUE);
    g_setenv("GTK_A11Y", "test", TRUE);
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    g_setenv("GIO_USE_VFS", "local", TRUE);
    g_setenv("ADW_DISABLE_PORTAL", "1", TRUE);
    if (open_display()) {
        adw_init();
        g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
    }
}

static cellar_stream_options shared_options;

cellar_stream_options *driver_options(void) {
    return &shared_options;
}

/* A process can register only one. */
static GApplication *shared_application(void) {
    static GApplication *application;
    if (application == NULL) {
        application = G_APPLICATION(cellar_application_new(NULL, &shared_options, NULL));
        g_assert_true(g_application_register(application, NULL, NULL));
    }
    return application;
}

static void take_window(GtkApplication *application G_GNUC_UNUSED, GtkWindow *window,
                        GtkWindow **out) {
    *out = window;
}

static void skip_for_no_display(void) {
    g_test_skip("there is no display; run the tests under xvfb-run");
}

void driver_add_test(const char *name, GTestFunc test) {
    g_test_add_func(name, gdk_display_get_default() != NULL ? test : skip_for_no_display);
}

CellarWindow *driver_open_as_left(const char *path) {
    GApplication *application = shared_application();
    GtkWindow *window = NULL;
    const gulong id =
        g_signal_connect(application, "window-added", G_CALLBACK(take_window), &window);
    g_application_activate(application);
    g_signal_handler_disconnect(application, id);
    driver_wait_until(gtk_widget_get_width(GTK_WIDGET(window)) > 0);
    cellar_window_open(CELLAR_WINDOW(window), path);
    return CELLAR_WINDOW(window);
}

CellarWindow *driver_open(const char *path) {
    cellar_layout_save(&(cellar_layout){
        .width_px = WINDOW_WIDTH_PX,
        .height_px = WINDOW_HEIGHT_PX,
        .docks[CELLAR_DOCK_LEFT].is_hidden = true,
        .docks[CELLAR_DOCK_BOTTOM].is_hidden = true,
    });
    return driver_open_as_left(path);
}

CellarWindow *driver_open_plain(const char *path) {
    CellarWindow *window = driver_open(path);
    driver_act(window, "overlay", g_variant_new_string("none"));
    driver_settle(window);
    return window;
}

CellarSession *driver_session(CellarWindow *window) {
    return cellar_workspace_get_session(cellar_window_get_workspace(window));
}

cellar_world *driver_world(CellarWindow *window) {
    return cellar_workspace_get_world(cellar_window_get_workspace(window));
}

void driver_close(CellarWindow *window) {
    gtk_window_destroy(GTK_WINDOW(window));
}

void driver_settle(CellarWindow *window) {
    CellarSession *session = driver_session(window);
    driver_wait_until(cellar_session_get_state(session) != CELLAR_SESSION_OPENING);
    driver_wait_until(cellar_session_get_state(session) == CELLAR_SESSION_FAILED ||
                      driver_status(window).idle);
}

static gboolean set_flag(gpointer flag) {
    *(bool *)flag = true;
    return G_SOURCE_REMOVE;
}

void driver_run_for(guint milliseconds) {
    bool over = false;
    g_timeout_add(milliseconds, set_flag, &over);
    while (!over) {
        g_main_context_iteration(NULL, TRUE);
    }
}

static gboolean beat(gpointer data G_GNUC_UNUSED) {
    return G_SOURCE_CONTINUE;
}

void driver_go_on(gint64 began_us, guint pause_ms, const char *condition) {
    if (g_get_monotonic_time() - began_us > (gint64)PATIENCE_S * G_USEC_PER_SEC) {
        g_error("waited in vain at %s", condition);
    }
    if (pause_ms > 0) {
        driver_run_for(pause_ms);
        return;
    }

    const guint heartbeat = g_timeout_add(HEARTBEAT_MS, beat, NULL);
    g_main_context_iteration(NULL, TRUE);
    g_source_remove(heartbeat);
}

void driver_assert_rests(CellarWindow *window) {
    driver_settle(window);
    const uint64_t frames = driver_status(window).frames_drawn;
    driver_run_for(REST_MS);
    g_assert_true(driver_status(window).idle);
    g_assert_cmpuint(driver_status(window).frames_drawn, ==, frames);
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

static bool has_type(GtkWidget *widget, const char *type_name) {
    return g_type_is_a(G_OBJECT_TYPE(widget), g_type_from_name(type_name));
}

static bool is_docked_as(GtkWidget *widget, const char *title) {
    GtkWidget *dock = gtk_widget_get_ancestor(widget, GTK_TYPE_NOTEBOOK);
    return dock != NULL && gtk_notebook_page_num(GTK_NOTEBOOK(dock), widget) >= 0 &&
           g_str_equal(gtk_notebook_get_tab_label_text(GTK_NOTEBOOK(dock), widget), title);
}

static bool is_shown_label(GtkWidget *widget, const char *text) {
    return GTK_IS_LABEL(widget) && gtk_widget_get_mapped(widget) &&
           strstr(gtk_label_get_text(GTK_LABEL(widget)), text) != NULL;
}

gpointer driver_find(CellarWindow *window, GType type) {
    GtkWidget *widget = find(GTK_WIDGET(window), has_type, g_type_name(type));
    g_assert_nonnull(widget);
    return widget;
}

static bool has_name(GtkWidget *widget, const char *name) {
    return g_str_equal(gtk_widget_get_name(widget), name);
}

GtkWidget *driver_find_named(GtkWidget *root, const char *name) {
    GtkWidget *widget = find(root, has_name, name);
    g_assert_nonnull(widget);
    return widget;
}

GtkWidget *driver_reveal(CellarWindow *window, const char *title) {
    GtkWidget *panel = find(GTK_WIDGET(window), is_docked_as, title);
    g_assert_nonnull(panel);
    cellar_world_page_reveal(CELLAR_PANEL(panel));
    driver_wait_until(gtk_widget_get_mapped(panel) && gtk_widget_get_width(panel) > 0);
    return panel;
}

CellarViewport *driver_viewport(CellarWindow *window) {
    return driver_find(window, CELLAR_TYPE_VIEWPORT);
}

cellar_viewport_status driver_status(CellarWindow *window) {
    return cellar_viewport_get_status(driver_viewport(window));
}

void driver_act(CellarWindow *window, const char *name, GVariant *value) {
    g_assert_true(g_action_group_get_action_enabled(G_ACTION_GROUP(window), name));
    g_action_group_activate_action(G_ACTION_GROUP(window), name, value);
}

void driver_open_menu(CellarWindow *window, const char *text) {
    GtkWidget *label = find(GTK_WIDGET(window), is_shown_label, text);
    g_assert_nonnull(label);
    gtk_menu_button_popup(GTK_MENU_BUTTON(gtk_widget_get_ancestor(label, GTK_TYPE_MENU_BUTTON)));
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

gpointer driver_controller_named(CellarWindow *window, const char *name) {
    g_autoptr(GListModel) controllers =
        gtk_widget_observe_controllers(GTK_WIDGET(driver_viewport(window)));
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (g_strcmp0(gtk_event_controller_get_name(GTK_EVENT_CONTROLLER(controller)), name) == 0) {
            return controller;
        }
    }
    g_error("the viewport has no controller named %s", name);
}

bool driver_shows(CellarWindow *window, const char *text) {
    return find(GTK_WIDGET(window), is_shown_label, text) != NULL;
}

bool driver_dialog_shows(const char *text) {
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *link = windows; link != NULL; link = link->next) {
        if (find(link->data, is_shown_label, text) != NULL) {
            return true;
        }
    }
    return false;
}

void driver_activate_row(CellarWindow *window, const char *text) {
    GtkWidget *label = find(GTK_WIDGET(window), is_shown_label, text);
    g_assert_nonnull(label);
    g_assert_true(gtk_widget_activate(gtk_widget_get_ancestor(label, GTK_TYPE_LIST_BOX_ROW)));
}

/* NULL while the widget waits to be drawn. */
static GskRenderNode *snapshot_of(GdkPaintable *paintable) {
    GtkSnapshot *snapshot = gtk_snapshot_new();
    gdk_paintable_snapshot(paintable, snapshot, gdk_paintable_get_intrinsic_width(paintable),
                           gdk_paintable_get_intrinsic_height(paintable));
    return gtk_snapshot_free_to_node(snapshot);
}

static void keep_picture(GdkTexture *texture) {
    const char *folder = g_getenv("CELLAR_TEST_PICTURES");
    if (folder != NULL) {
        g_autofree char *name = g_path_get_basename(g_test_get_path());
        g_autofree char *path = g_strdup_printf("%s/%s.png", folder, name);
        g_assert_true(gdk_texture_save_to_png(texture, path));
    }
}

static fixture_picture *download(GdkTexture *texture) {
    const int width = gdk_texture_get_width(texture);
    const int height = gdk_texture_get_height(texture);
    const size_t count = (size_t)width * (size_t)height;
    fixture_picture *picture = g_malloc(sizeof(*picture) + count * sizeof(uint32_t));
    picture->width = width;
    picture->height = height;

    /* GDK gives 0xAARRGGBB. */
    gdk_texture_download(texture, (guchar *)picture->pixels, (size_t)width * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        picture->pixels[i] &= 0xffffff;
    }
    return picture;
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
    keep_picture(texture);
    return download(texture);
}

double driver_share(CellarWindow *window, uint32_t color) {
    g_autofree fixture_picture *picture = driver_screenshot(window);
    return fixture_share(picture, color);
}

static GtkMessageDialog *find_dialog(void) {
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *window = windows; window != NULL; window = window->next) {
        if (GTK_IS_MESSAGE_DIALOG(window->data)) {
            return window->data;
        }
    }
    return NULL;
}

static bool click_button(GtkWidget *widget, const char *label) {
    if (GTK_IS_BUTTON(widget) && g_strcmp0(gtk_button_get_label(GTK_BUTTON(widget)), label) == 0) {
        g_signal_emit_by_name(widget, "clicked");
        return true;
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        if (click_button(child, label)) {
            return true;
        }
    }
    return false;
}

void driver_answer(const char *question, const char *button) {
    driver_wait_until(find_dialog() != NULL);
    g_autoptr(GtkWidget) dialog = g_object_ref(GTK_WIDGET(find_dialog()));
    g_autofree char *body = NULL;
    g_object_get(dialog, "secondary-text", &body, NULL);
    g_assert_nonnull(strstr(body, question));
    g_assert_true(click_button(dialog, button));
}

static void press_held_key(CellarWindow *window) {
    const guint key = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(window), "held-key"));
    gboolean is_taken = FALSE;
    g_signal_emit_by_name(driver_controller_named(window, "camera-keys"), "key-pressed", key, 0, 0,
                          &is_taken);
    g_assert_true(is_taken);
}

void driver_hold_key(CellarWindow *window, guint key) {
    g_object_set_data(G_OBJECT(window), "held-key", GUINT_TO_POINTER(key));
    g_signal_connect_swapped(driver_controller_named(window, "camera-focus"), "leave",
                             G_CALLBACK(press_held_key), window);
    press_held_key(window);
}

void driver_release_key(CellarWindow *window, guint key) {
    g_signal_handlers_disconnect_by_data(driver_controller_named(window, "camera-focus"), window);
    g_signal_emit_by_name(driver_controller_named(window, "camera-keys"), "key-released", key, 0,
                          0);
}
