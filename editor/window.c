#include "editor/window.h"

#include "editor/about.h"
#include "editor/game/game_page.h"
#include "editor/parts.h"
#include "editor/problems/message_list.h"
#include "editor/remote_actions.h"
#include "editor/session/world_name.h"
#include "editor/shortcuts.h"
#include "editor/welcome_page.h"

struct _CellarWindow {
    AdwApplicationWindow parent_instance;
    AdwHeaderBar *header;
    AdwWindowTitle *title;
    GtkWidget *dock_toggles;
    GtkStack *pages;
    CellarWelcomePage *welcome_page;
    AdwStatusPage *opening_page;
    GtkProgressBar *progress;
    AdwStatusPage *failed_page;
    CellarMessageList *errors;

    const cellar_stream_options *options;
    GHashTable *tokens; /* By the address of a link or a game. */
    char *asked_token;  /* Counts only once its link is opened, which may be cancelled. */
    CellarWorkspace *workspace;
    CellarWorldPage *world_page;
    CellarViewport *viewport;
    cellar_style style;
    GtkFileChooserNative *chooser;
};

G_DEFINE_FINAL_TYPE(CellarWindow, cellar_window, ADW_TYPE_APPLICATION_WINDOW)

static const char *const PAGE_NAMES[] = {
    [CELLAR_SESSION_OPENING] = "opening",
    [CELLAR_SESSION_STREAMING] = "world",
    [CELLAR_SESSION_FAILED] = "failed",
};

static const AdwColorScheme COLOR_SCHEMES[] = {
    [CELLAR_STYLE_SYSTEM] = ADW_COLOR_SCHEME_DEFAULT,
    [CELLAR_STYLE_LIGHT] = ADW_COLOR_SCHEME_FORCE_LIGHT,
    [CELLAR_STYLE_DARK] = ADW_COLOR_SCHEME_FORCE_DARK,
};

static void show_game_title(CellarWindow *self) {
    const cellar_snapshot *snapshot = cellar_workspace_get_snapshot(self->workspace);
    const char *address = cellar_game_get_address(cellar_workspace_get_game(self->workspace));
    g_autofree char *place = g_strdup_printf("Game at %s", address);
    gtk_window_set_title(GTK_WINDOW(self), snapshot != NULL ? snapshot->info.name : "Cellar");
    adw_window_title_set_subtitle(self->title, place);
}

static void show_title(CellarWindow *self) {
    CellarSession *session = cellar_workspace_get_session(self->workspace);
    if (cellar_workspace_has_game_alone(self->workspace)) {
        show_game_title(self);
        return;
    }
    if (session == NULL) {
        gtk_window_set_title(GTK_WINDOW(self), "Cellar");
        adw_window_title_set_subtitle(self->title, "");
        return;
    }

    const char *path = cellar_session_get_path(session);
    g_autofree char *name = cellar_world_name(path);
    g_autofree char *place = cellar_world_place(path);
    gtk_window_set_title(GTK_WINDOW(self), name);
    adw_window_title_set_subtitle(self->title, cellar_path_is_link(path) ? "From a server" : place);
}

static const char *choose_page(CellarWindow *self) {
    CellarSession *session = cellar_workspace_get_session(self->workspace);
    if (session != NULL) {
        return PAGE_NAMES[cellar_session_get_state(session)];
    }
    if (cellar_workspace_get_snapshot(self->workspace) != NULL) {
        return PAGE_NAMES[CELLAR_SESSION_STREAMING];
    }
    return cellar_workspace_get_game(self->workspace) != NULL ? "game" : "welcome";
}

static void show_page(CellarWindow *self) {
    show_title(self);
    gtk_stack_set_visible_child_name(self->pages, choose_page(self));
    gtk_widget_set_visible(self->dock_toggles, gtk_stack_get_visible_child(self->pages) ==
                                                   GTK_WIDGET(self->world_page));
}

static void show_state(CellarWindow *self) {
    CellarSession *session = cellar_workspace_get_session(self->workspace);
    cellar_workspace_enable_action(self->workspace, "open-sample", session == NULL);
    cellar_workspace_enable_action(self->workspace, "reopen", session != NULL);
    cellar_workspace_enable_action(self->workspace, "close-world", session != NULL);

    show_page(self);
    if (cellar_workspace_get_world(self->workspace) != NULL) {
        cellar_welcome_page_remember(self->welcome_page, cellar_session_get_path(session));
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

/* Styling and shaping the text of every panel is too much for the frame that first shows them, so
 * it is done while the world is still being opened. */
static void lay_out_ahead(CellarWindow *self) {
    GtkWidget *page = GTK_WIDGET(self->world_page);
    const int width_px = gtk_widget_get_width(GTK_WIDGET(self->pages));
    const int height_px = gtk_widget_get_height(GTK_WIDGET(self->pages));
    GtkRequisition least;
    gtk_widget_get_preferred_size(page, &least, NULL);
    if (width_px >= least.width && height_px >= least.height) {
        gtk_widget_allocate(page, width_px, height_px, -1, NULL);
    }
}

static void show_news(CellarWindow *self) {
    CellarSession *session = cellar_workspace_get_session(self->workspace);
    if (session == NULL) {
        return;
    }

    if (cellar_session_get_state(session) == CELLAR_SESSION_OPENING) {
        lay_out_ahead(self);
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
    if (path == NULL) {
        cellar_workspace_close(self->workspace);
        return;
    }

    cellar_stream_options options = *self->options;
    if (cellar_path_is_link(path)) {
        options.token = g_hash_table_lookup(self->tokens, path);
    }
    cellar_workspace_open(self->workspace, path, &options);
}

void cellar_window_open(CellarWindow *self, const char *path) {
    cellar_departure_request(cellar_workspace_get_departure(self->workspace), go_to, self, path);
}

static void go_to_link(gpointer window, const char *link) {
    CellarWindow *self = window;
    cellar_window_keep_token(self, link, self->asked_token);
    go_to(self, link);
}

void cellar_window_open_link(CellarWindow *self, const char *link, const char *token) {
    g_free(self->asked_token);
    self->asked_token = g_strdup(token);
    cellar_departure_request(cellar_workspace_get_departure(self->workspace), go_to_link, self,
                             link);
}

void cellar_window_keep_token(CellarWindow *self, const char *address, const char *token) {
    if (token != NULL) {
        g_hash_table_insert(self->tokens, g_strdup(address), g_strdup(token));
    }
}

const char *cellar_window_get_token(CellarWindow *self, const char *address) {
    return g_hash_table_lookup(self->tokens, address);
}

static void restore_layout(CellarWindow *self) {
    const cellar_layout layout = cellar_layout_load();
    gtk_window_set_default_size(GTK_WINDOW(self), layout.width_px, layout.height_px);
    g_object_set(self, "maximized", layout.is_maximized, NULL);
    g_action_group_change_action_state(G_ACTION_GROUP(self), "style",
                                       g_variant_new_string(cellar_style_name(layout.style)));
    for (cellar_dock dock = 0; dock < CELLAR_DOCK_COUNT; dock++) {
        cellar_world_page_set_layout(self->world_page, dock, layout.docks[dock]);
    }
}

static void save_layout(CellarWindow *self) {
    cellar_layout layout = {
        .is_maximized = gtk_window_is_maximized(GTK_WINDOW(self)),
        .style = self->style,
    };
    gtk_window_get_default_size(GTK_WINDOW(self), &layout.width_px, &layout.height_px);
    for (cellar_dock dock = 0; dock < CELLAR_DOCK_COUNT; dock++) {
        layout.docks[dock] = cellar_world_page_get_layout(self->world_page, dock);
    }
    cellar_layout_save(&layout);
}

static void quit(gpointer window, const char *destination G_GNUC_UNUSED) {
    save_layout(window);
    gtk_window_destroy(window);
}

static gboolean cellar_window_close_request(GtkWindow *window) {
    CellarWindow *self = CELLAR_WINDOW(window);
    cellar_departure_request(cellar_workspace_get_departure(self->workspace), quit, self, NULL);
    return TRUE;
}

/* In a dialog, since only the world's page shows notices. */
static void refuse_remote_file(CellarWindow *self) {
    GtkWidget *dialog =
        gtk_message_dialog_new(GTK_WINDOW(self), GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT,
                               GTK_MESSAGE_ERROR, GTK_BUTTONS_CLOSE, "Could Not Open");
    gtk_message_dialog_format_secondary_text(
        GTK_MESSAGE_DIALOG(dialog),
        "Only a file on this computer can be opened. Copy it here first.");
    g_signal_connect(dialog, "response", G_CALLBACK(gtk_window_destroy), NULL);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void open_file(CellarWindow *self, GFile *file) {
    const char *path = g_file_peek_path(file);
    if (path == NULL) {
        refuse_remote_file(self);
        return;
    }
    cellar_window_open(self, path);
}

/* Of several files, such as all those in a world's folder, the world's own is the one meant. */
static gboolean on_drop(CellarWindow *self, const GValue *value) {
    g_autoptr(GSList) files = gdk_file_list_get_files(g_value_get_boxed(value));
    if (files == NULL) {
        return FALSE;
    }

    GFile *meant = files->data;
    for (const GSList *link = files; link != NULL; link = link->next) {
        g_autofree char *name = g_file_get_basename(link->data);
        if (g_strcmp0(name, "world.json") == 0 || g_strcmp0(name, "world.cellar") == 0) {
            meant = link->data;
        }
    }
    open_file(self, meant);
    return TRUE;
}

static void accept_drops(CellarWindow *self) {
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}

static void on_chosen(CellarWindow *self, int response) {
    g_autoptr(GtkFileChooserNative) chooser = g_steal_pointer(&self->chooser);
    if (response == GTK_RESPONSE_ACCEPT) {
        g_autoptr(GFile) file = gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser));
        open_file(self, file);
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
    choose(self, "Open a World, a Model or a Capture", GTK_FILE_CHOOSER_ACTION_OPEN);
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

static void on_open_sample(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                           gpointer self) {
    cellar_welcome_page_open_sample(CELLAR_WINDOW(self)->welcome_page);
}

static void on_style(GSimpleAction *action, GVariant *name, gpointer window) {
    CellarWindow *self = window;
    self->style = cellar_style_parse(g_variant_get_string(name, NULL));
    g_simple_action_set_state(action, g_variant_new_string(cellar_style_name(self->style)));
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(), COLOR_SCHEMES[self->style]);
}

static void on_show_shortcuts(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                              gpointer self) {
    gtk_window_present(cellar_shortcuts_window_new(self));
}

static void on_show_about(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                          gpointer self) {
    cellar_about_show(self);
}

static void add_actions(CellarWindow *self) {
    static const GActionEntry ACTIONS[] = {
        {.name = "open-file", .activate = on_open_file},
        {.name = "open-folder", .activate = on_open_folder},
        {.name = "open-path", .activate = on_open_path, .parameter_type = "ay"},
        {.name = "open-sample", .activate = on_open_sample},
        {.name = "reopen", .activate = on_reopen},
        {.name = "close-world", .activate = on_close_world},
        {.name = "style", .parameter_type = "s", .state = "'system'", .change_state = on_style},
        {.name = "show-shortcuts", .activate = on_show_shortcuts},
        {.name = "show-about", .activate = on_show_about},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(self), ACTIONS, G_N_ELEMENTS(ACTIONS), self);
}

CellarWindow *cellar_window_new(GtkApplication *application, const cellar_stream_options *options) {
    CellarWindow *self = g_object_new(CELLAR_TYPE_WINDOW, "application", application, NULL);
    self->options = options;
    cellar_shortcuts_bind(GTK_WINDOW(self));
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
        cellar_workspace_set_game(self->workspace, NULL);
        cellar_workspace_close(self->workspace);
    }
    g_clear_pointer(&self->tokens, g_hash_table_unref);
    g_clear_pointer(&self->asked_token, g_free);
    g_clear_object(&self->workspace);
    G_OBJECT_CLASS(cellar_window_parent_class)->dispose(object);
}

static void cellar_window_class_init(CellarWindowClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cellar_window_dispose;
    GTK_WINDOW_CLASS(class)->close_request = cellar_window_close_request;
    g_type_ensure(CELLAR_TYPE_MESSAGE_LIST);
    g_type_ensure(CELLAR_TYPE_WELCOME_PAGE);

    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/window.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, header);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, title);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, dock_toggles);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, welcome_page);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, opening_page);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, progress);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, failed_page);
    gtk_widget_class_bind_template_child(widget_class, CellarWindow, errors);
}

static void cellar_window_init(CellarWindow *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    self->tokens = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    self->workspace = cellar_workspace_new(G_ACTION_MAP(self));
    add_actions(self);
    cellar_remote_actions_install(self);
    gtk_stack_add_named(self->pages, cellar_game_page_new(self->workspace), "game");

    CellarWorldPage *page = cellar_world_page_new(self->workspace);
    self->world_page = page;
    self->viewport = cellar_world_page_get_viewport(page);
    gtk_stack_add_named(self->pages, GTK_WIDGET(page), PAGE_NAMES[CELLAR_SESSION_STREAMING]);
    cellar_parts_install(self->header, page);
    restore_layout(self);
    accept_drops(self);

    g_signal_connect_swapped(self->workspace, "state-changed", G_CALLBACK(show_state), self);
    g_signal_connect_swapped(self->workspace, "news", G_CALLBACK(show_news), self);
    g_signal_connect_swapped(self->workspace, "game-changed", G_CALLBACK(show_page), self);
    show_state(self);
}
