#include "editor/window.h"

#include "editor/figures_panel.h"
#include "editor/message_list.h"

struct _CellarWindow {
    AdwApplicationWindow parent_instance;
    AdwWindowTitle *title;
    GtkWidget *world_controls;
    GtkStack *pages;
    AdwStatusPage *opening_page;
    GtkProgressBar *progress;
    CellarMessageList *errors;
    CellarMessageList *warnings;
    CellarViewport *viewport;
    GtkWidget *sidebar;
    CellarFiguresPanel *figures;

    const cellar_stream_options *options;
    CellarSession *session;
    GtkFileChooserNative *chooser;
};

G_DEFINE_FINAL_TYPE(CellarWindow, cellar_window, ADW_TYPE_APPLICATION_WINDOW)

static const char *const PAGE_NAMES[] = {
    [CELLAR_SESSION_OPENING] = "opening",
    [CELLAR_SESSION_STREAMING] = "world",
    [CELLAR_SESSION_FAILED] = "failed",
};

static void enable_action(CellarWindow *self, const char *name, bool enabled) {
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self), name);
    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), enabled);
}

static void show_title(CellarWindow *self) {
    if (self->session == NULL) {
        gtk_window_set_title(GTK_WINDOW(self), "Cellar");
        adw_window_title_set_subtitle(self->title, "");
        return;
    }

    const char *path = cellar_session_get_path(self->session);
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *folder_name = g_filename_display_name(folder);
    gtk_window_set_title(GTK_WINDOW(self), name);
    adw_window_title_set_subtitle(self->title, folder_name);
}

static void show_state(CellarWindow *self) {
    CellarSession *session = self->session;
    const bool streaming = session != NULL && cellar_session_get_world(session) != NULL;
    cellar_viewport_set_session(self->viewport, streaming ? session : NULL);
    cellar_figures_panel_follow(self->figures, streaming ? session : NULL,
                                streaming ? self->viewport : NULL);

    enable_action(self, "reopen", session != NULL);
    enable_action(self, "close-world", session != NULL);
    enable_action(self, "frame-world", streaming);
    gtk_widget_set_visible(self->world_controls, streaming);
    gtk_stack_set_visible_child_name(
        self->pages, session != NULL ? PAGE_NAMES[cellar_session_get_state(session)] : "welcome");
    if (streaming) {
        gtk_widget_grab_focus(GTK_WIDGET(self->viewport));
    }
}

static void show_progress(CellarWindow *self, double fraction, const char *stage) {
    adw_status_page_set_title(self->opening_page, "Cooking…");
    gtk_progress_bar_set_fraction(self->progress, fraction);
    gtk_progress_bar_set_text(self->progress, stage);
}

static void start_session(CellarWindow *self, const char *path) {
    self->session = cellar_session_new(path, self->options);
    g_signal_connect_object(self->session, "state-changed", G_CALLBACK(show_state), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->session, "progress", G_CALLBACK(show_progress), self,
                            G_CONNECT_SWAPPED);
    cellar_message_list_set_model(self->errors, cellar_session_get_errors(self->session));
    cellar_message_list_set_model(self->warnings, cellar_session_get_warnings(self->session));

    adw_status_page_set_title(self->opening_page, "Opening…");
    gtk_progress_bar_set_fraction(self->progress, 0);
    gtk_progress_bar_set_text(self->progress, "");
}

void cellar_window_open(CellarWindow *self, const char *path) {
    /* Kept to the end, since `path` may be its own. */
    g_autoptr(CellarSession) previous = g_steal_pointer(&self->session);
    if (path != NULL) {
        start_session(self, path);
    }
    show_title(self);
    show_state(self);
}

static void on_chosen(CellarWindow *self, int response) {
    g_autoptr(GtkFileChooserNative) chooser = g_steal_pointer(&self->chooser);
    if (response == GTK_RESPONSE_ACCEPT) {
        g_autoptr(GFile) file = gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser));
        g_autofree char *path = g_file_get_path(file);
        g_autofree char *uri = g_file_get_uri(file);
        cellar_window_open(self, path != NULL ? path : uri);
    }
}

static void choose(CellarWindow *self, const char *title, GtkFileChooserAction kind) {
    if (self->chooser != NULL) {
        return;
    }
    self->chooser = gtk_file_chooser_native_new(title, GTK_WINDOW(self), kind, NULL, NULL);
    g_signal_connect_swapped(self->chooser, "response", G_CALLBACK(on_chosen), self);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

static void on_open_file(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                         gpointer self) {
    choose(self, "Open a World or a Model", GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void on_open_folder(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                           gpointer self) {
    choose(self, "Open a World’s Folder", GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
}

static void on_reopen(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                      gpointer self) {
    cellar_window_open(self, cellar_session_get_path(CELLAR_WINDOW(self)->session));
}

static void on_close_world(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                           gpointer self) {
    cellar_window_open(self, NULL);
}

static void on_frame_world(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                           gpointer self) {
    cellar_viewport_frame_world(CELLAR_WINDOW(self)->viewport);
}

static void on_overlay(GSimpleAction *action, GVariant *name, gpointer self) {
    cellar_overlay overlay = CELLAR_OVERLAY_NONE;
    if (cellar_overlay_parse(g_variant_get_string(name, NULL), &overlay)) {
        g_simple_action_set_state(action, name);
        cellar_viewport_set_overlay(CELLAR_WINDOW(self)->viewport, overlay);
    }
}

static void add_actions(CellarWindow *self) {
    static const GActionEntry ACTIONS[] = {
        {.name = "open-file", .activate = on_open_file},
        {.name = "open-folder", .activate = on_open_folder},
        {.name = "reopen", .activate = on_reopen},
        {.name = "close-world", .activate = on_close_world},
        {.name = "frame-world", .activate = on_frame_world},
        {.name = "overlay", .parameter_type = "s", .state = "'boxes'", .change_state = on_overlay},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(self), ACTIONS, G_N_ELEMENTS(ACTIONS), self);

    g_autoptr(GPropertyAction) show_figures =
        g_property_action_new("show-figures", self->sidebar, "visible");
    g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(show_figures));
}

CellarWindow *cellar_window_new(GtkApplication *application, const cellar_stream_options *options) {
    CellarWindow *self = g_object_new(CELLAR_TYPE_WINDOW, "application", application, NULL);
    self->options = options;
    return self;
}

void cellar_window_start_at(CellarWindow *self, const cellar_camera *camera) {
    cellar_viewport_start_at(self->viewport, camera);
}

CellarSession *cellar_window_get_session(CellarWindow *self) {
    return self->session;
}

static void cellar_window_dispose(GObject *object) {
    CellarWindow *self = CELLAR_WINDOW(object);
    g_clear_object(&self->chooser);
    /* GTK 4.8 can keep a widget that had the focus, and with it this one's world. */
    if (self->session != NULL) {
        cellar_viewport_set_session(self->viewport, NULL);
        cellar_figures_panel_follow(self->figures, NULL, NULL);
    }
    g_clear_object(&self->session);
    G_OBJECT_CLASS(cellar_window_parent_class)->dispose(object);
}

static void cellar_window_class_init(CellarWindowClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cellar_window_dispose;
    g_type_ensure(CELLAR_TYPE_FIGURES_PANEL);
    g_type_ensure(CELLAR_TYPE_MESSAGE_LIST);
    g_type_ensure(CELLAR_TYPE_VIEWPORT);

    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/window.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, title);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, world_controls);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, opening_page);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, progress);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, errors);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, warnings);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, viewport);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, sidebar);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, figures);
}

static void cellar_window_init(CellarWindow *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    add_actions(self);
    cellar_window_open(self, NULL);
}
