#include "editor/view/drawn_export.h"

#include "editor/session/cook_process.h"

#include <inttypes.h>

typedef struct drawn_export {
    CellarViewport *viewport;
    CellarWorkspace *workspace;
    GtkFileChooserNative *chooser;
    GCancellable *cancellable;
    char *file_name; /* For messages, while an export is under way. */
} drawn_export;

static void show_state(drawn_export *self) {
    const bool is_ready =
        cellar_workspace_get_world(self->workspace) != NULL && self->file_name == NULL;
    cellar_workspace_enable_action(self->workspace, "export-drawn", is_ready);
    cellar_workspace_enable_action(self->workspace, "export-drawn-to", is_ready);
}

static void announce(drawn_export *self, const char *opening, const char *rest) {
    g_autofree char *joined = g_strconcat(opening, rest, NULL);
    g_autofree char *text = g_utf8_make_valid(g_strchomp(joined), -1);
    cellar_workspace_announce(self->workspace, text);
}

/* Ids, since a long name is cut short in a cellar_cell_info. */
static GBytes *list_drawn_cells(const cellar_world *world) {
    GString *list = g_string_new(NULL);
    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        cellar_cell_info info = CELLAR_EMPTY(cellar_cell_info);
        cellar_world_cell(world, cell->id, &info);
        g_string_append_printf(list, "0x%016" PRIx64 "\n", info.name_id);
    }
    return g_string_free_to_bytes(list);
}

static char *describe_failure(GBytes *complaint, const GError *error) {
    gsize size = 0;
    const char *text = complaint != NULL ? g_bytes_get_data(complaint, &size) : NULL;
    if (size > 0) {
        return g_strndup(text, size);
    }
    return g_strdup(error != NULL ? error->message : "cellar export was stopped");
}

static void on_ended(GObject *source, GAsyncResult *result, gpointer data) {
    GSubprocess *child = G_SUBPROCESS(source);
    g_autoptr(GBytes) complaint = NULL;
    g_autoptr(GError) error = NULL;
    g_subprocess_communicate_finish(child, result, NULL, &complaint, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        return;
    }

    drawn_export *self = data;
    g_autofree char *file_name = g_steal_pointer(&self->file_name);
    if (error == NULL && g_subprocess_get_successful(child)) {
        announce(self, "Exported ", file_name);
    } else {
        g_autofree char *failure = describe_failure(complaint, error);
        announce(self, "Not exported: ", failure);
    }
    show_state(self);
}

/* NULL if it can be exported. */
static const char *find_obstacle(drawn_export *self) {
    const cellar_world *world = cellar_workspace_get_world(self->workspace);
    if (world == NULL || cellar_world_draws(world)->cell_count == 0) {
        return "nothing is drawn";
    }
    /* A mount's cell may have the name of the base's, which would be written in its place. */
    CellarSession *session = cellar_workspace_get_session(self->workspace);
    if (cellar_session_get_options(session)->mounts != NULL) {
        return "a world with mounts cannot be; open one folder by itself";
    }
    if (cellar_path_is_link(cellar_session_get_cooked_path(session))) {
        return "a world from a server cannot be; open its folder";
    }
    return NULL;
}

static void start_export(drawn_export *self, const char *path) {
    const char *obstacle = find_obstacle(self);
    if (obstacle != NULL) {
        announce(self, "Not exported: ", obstacle);
        return;
    }

    CellarSession *session = cellar_workspace_get_session(self->workspace);
    g_autofree char *cellar = cellar_find_program();
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) child =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_SILENCE |
                             G_SUBPROCESS_FLAGS_STDERR_PIPE,
                         &error, cellar, "export", cellar_session_get_cooked_path(session),
                         "--cells", "-", "-o", path, NULL);
    if (child == NULL) {
        announce(self, "Not exported: ", error->message);
        return;
    }

    g_autoptr(GBytes) list = list_drawn_cells(cellar_session_get_world(session));
    g_subprocess_communicate_async(child, list, self->cancellable, on_ended, self);
    self->file_name = g_filename_display_basename(path);
    announce(self, "Exporting ", self->file_name);
    show_state(self);
}

static void on_export_to(GSimpleAction *action G_GNUC_UNUSED, GVariant *path, gpointer self) {
    start_export(self, g_variant_get_bytestring(path));
}

static void on_chosen(drawn_export *self, int response) {
    g_autoptr(GtkFileChooserNative) chooser = g_steal_pointer(&self->chooser);
    if (response != GTK_RESPONSE_ACCEPT) {
        return;
    }
    g_autoptr(GFile) file = gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser));
    if (g_file_peek_path(file) != NULL) {
        start_export(self, g_file_peek_path(file));
    } else {
        announce(self, "Not exported: ", "choose a folder on this computer");
    }
}

/* A .glb takes the meshes and a .ply the splats, so the name starts as what most is drawn with. */
static void offer_formats(GtkFileChooser *chooser, const cellar_world *world) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(world, &stats);
    gtk_file_chooser_set_current_name(chooser,
                                      stats.splats > stats.triangles ? "view.ply" : "view.glb");
    if (stats.splats > 0 && stats.triangles > 0) {
        gtk_native_dialog_set_title(GTK_NATIVE_DIALOG(chooser),
                                    "Export What Is Drawn: Meshes as .glb, or Splats as .ply");
    }
}

static void on_export(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                      gpointer data) {
    drawn_export *self = data;
    if (self->chooser != NULL) {
        return;
    }
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self->viewport)));
    self->chooser = gtk_file_chooser_native_new("Export What Is Drawn", window,
                                                GTK_FILE_CHOOSER_ACTION_SAVE, "_Export", NULL);
    offer_formats(GTK_FILE_CHOOSER(self->chooser), cellar_workspace_get_world(self->workspace));
    g_signal_connect_swapped(self->chooser, "response", G_CALLBACK(on_chosen), self);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

static void free_tool(gpointer data) {
    drawn_export *self = data;
    g_signal_handlers_disconnect_by_data(self->workspace, self);
    g_cancellable_cancel(self->cancellable);
    g_object_unref(self->cancellable);
    g_object_unref(self->workspace);
    g_clear_object(&self->chooser);
    g_free(self->file_name);
    g_free(self);
}

void cellar_drawn_export_install(CellarViewport *viewport) {
    static const GActionEntry ACTIONS[] = {
        {.name = "export-drawn", .activate = on_export},
        {.name = "export-drawn-to", .parameter_type = "ay", .activate = on_export_to},
    };
    drawn_export *self = g_new0(drawn_export, 1);
    self->viewport = viewport;
    self->workspace = g_object_ref(cellar_viewport_get_workspace(viewport));
    self->cancellable = g_cancellable_new();
    g_object_set_data_full(G_OBJECT(viewport), "cellar-drawn-export", self, free_tool);

    g_action_map_add_action_entries(cellar_workspace_get_actions(self->workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);
    g_signal_connect_swapped(self->workspace, "state-changed", G_CALLBACK(show_state), self);
    /* The window's actions may be gone before the viewport is. */
    g_signal_connect_swapped(viewport, "unrealize", G_CALLBACK(g_cancellable_cancel),
                             self->cancellable);
    show_state(self);
}
