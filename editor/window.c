#include "editor/window.h"

#include "editor/message_list.h"
#include "editor/parts.h"

struct _CellarWindow {
    AdwApplicationWindow parent_instance;
    AdwHeaderBar *header;
    AdwWindowTitle *title;
    GtkStack *pages;
    AdwStatusPage *opening_page;
    GtkProgressBar *progress;
    AdwStatusPage *failed_page;
    CellarMessageList *errors;

    const cellar_stream_options *options;
    CellarWorkspace *workspace;
    CellarViewport *viewport;
    GtkFileChooserNative *chooser;
};

G_DEFINE_FINAL_TYPE(CellarWindow, cellar_window, ADW_TYPE_APPLICATION_WINDOW)

static const char *const PAGE_NAMES[] = {
    [CELLAR_SESSION_OPENING] = "opening",
    [CELLAR_SESSION_STREAMING] = "world",
    [CELLAR_SESSION_FAILED] = "failed",
};

static void show_title(CellarWindow *self, CellarSession *session) {
    if (session == NULL) {
        gtk_window_set_title(GTK_WINDOW(self), "Cellar");
        adw_window_title_set_subtitle(self->title, "");
        return;
    }

    const char *path = cellar_session_get_path(session);
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *folder_name = g_filename_display_name(folder);
    gtk_window_set_title(GTK_WINDOW(self), name);
    adw_window_title_set_subtitle(self->title, folder_name);
}

static void show_state(CellarWindow *self) {
    CellarSession *session = cellar_workspace_get_session(self->workspace);
    show_title(self, session);
    cellar_workspace_enable_action(self->workspace, "reopen", session != NULL);
    cellar_workspace_enable_action(self->workspace, "close-world", session != NULL);

    const char *page = session != NULL ? PAGE_NAMES[cellar_session_get_state(session)] : "welcome";
    gtk_stack_set_visible_child_name(self->pages, page);
    if (cellar_workspace_get_world(self->workspace) != NULL) {
        gtk_widget_grab_focus(GTK_WIDGET(self->viewport));
    }
}

static const char *describe_prospect(cellar_cook_state state) {
    switch (state) {
    case CELLAR_COOK_WAITING:
        return "It opens by itself once the errors are mended and saved.";
    case CELLAR_COOK_BUSY:
        return "Cooking…";
    default:
        return "";
    }
}

static void show_news(CellarWindow *self) {
    CellarSession *session = cellar_workspace_get_session(self->workspace);
    if (session == NULL) {
        return;
    }

    const cellar_cook_activity activity = cellar_session_get_activity(session);
    const bool busy = activity.state == CELLAR_COOK_BUSY;
    adw_status_page_set_title(self->opening_page, busy ? "Cooking…" : "Opening…");
    gtk_progress_bar_set_fraction(self->progress, activity.fraction);
    gtk_progress_bar_set_text(self->progress, activity.stage);
    adw_status_page_set_description(self->failed_page, describe_prospect(activity.state));
    cellar_message_list_set_model(self->errors, cellar_session_get_errors(session));
}

static void go_to(gpointer window, const char *path) {
    CellarWindow *self = window;
    if (path != NULL) {
        cellar_workspace_open(self->workspace, path, self->options);
    } else {
        cellar_workspace_close(self->workspace);
    }
}

void cellar_window_open(CellarWindow *self, const char *path) {
    cellar_departure_request(cellar_workspace_get_departure(self->workspace), go_to, self, path);
}

static void quit(gpointer window, const char *destination G_GNUC_UNUSED) {
    gtk_window_destroy(window);
}

static gboolean cellar_window_close_request(GtkWindow *window) {
    CellarWindow *self = CELLAR_WINDOW(window);
    cellar_departure_request(cellar_workspace_get_departure(self->workspace), quit, self, NULL);
    return TRUE;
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
    CellarSession *session = cellar_workspace_get_session(CELLAR_WINDOW(self)->workspace);
    cellar_window_open(self, cellar_session_get_path(session));
}

static void on_close_world(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                           gpointer self) {
    cellar_window_open(self, NULL);
}

static void on_open_path(GSimpleAction *action G_GNUC_UNUSED, GVariant *path, gpointer self) {
    cellar_window_open(self, g_variant_get_bytestring(path));
}

static void add_actions(CellarWindow *self) {
    static const GActionEntry ACTIONS[] = {
        {.name = "open-file", .activate = on_open_file},
        {.name = "open-folder", .activate = on_open_folder},
        {.name = "open-path", .activate = on_open_path, .parameter_type = "ay"},
        {.name = "reopen", .activate = on_reopen},
        {.name = "close-world", .activate = on_close_world},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(self), ACTIONS, G_N_ELEMENTS(ACTIONS), self);
}

CellarWindow *cellar_window_new(GtkApplication *application, const cellar_stream_options *options) {
    CellarWindow *self = g_object_new(CELLAR_TYPE_WINDOW, "application", application, NULL);
    self->options = options;
    return self;
}

void cellar_window_start_at(CellarWindow *self, const cellar_camera *camera) {
    cellar_viewport_start_at(self->viewport, camera);
}

CellarWorkspace *cellar_window_get_workspace(CellarWindow *self) {
    return self->workspace;
}

static void cellar_window_dispose(GObject *object) {
    CellarWindow *self = CELLAR_WINDOW(object);
    g_clear_object(&self->chooser);
    /* GTK 4.8 can keep a widget that had the focus, and with it the workspace. */
    if (self->workspace != NULL) {
        g_signal_handlers_disconnect_by_data(self->workspace, self);
        cellar_departure_cancel(cellar_workspace_get_departure(self->workspace));
        cellar_workspace_close(self->workspace);
    }
    g_clear_object(&self->workspace);
    G_OBJECT_CLASS(cellar_window_parent_class)->dispose(object);
}

static void cellar_window_class_init(CellarWindowClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cellar_window_dispose;
    GTK_WINDOW_CLASS(class)->close_request = cellar_window_close_request;
    g_type_ensure(CELLAR_TYPE_MESSAGE_LIST);

    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/window.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, header);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, title);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, opening_page);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, progress);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, failed_page);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, errors);
}

static void cellar_window_init(CellarWindow *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    self->workspace = cellar_workspace_new(G_ACTION_MAP(self));
    add_actions(self);

    CellarWorldPage *page = cellar_world_page_new(self->workspace);
    self->viewport = cellar_world_page_get_viewport(page);
    gtk_stack_add_named(self->pages, GTK_WIDGET(page), PAGE_NAMES[CELLAR_SESSION_STREAMING]);
    cellar_parts_install(self->header, page);

    g_signal_connect_swapped(self->workspace, "state-changed", G_CALLBACK(show_state), self);
    g_signal_connect_swapped(self->workspace, "news", G_CALLBACK(show_news), self);
    show_state(self);
}
