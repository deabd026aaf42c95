#include "editor/timeline/flight_files.h"

#include "editor/timeline/flight_guard.h"

typedef struct errand {
    const char *action;
    const char *path_action;
    const char *title;
    const char *suggested_name; /* NULL to open. */
    cellar_flight_file kind;
    bool is_of_audit; /* It saves the audit's route, and not the take. */
} errand;

static const errand ERRANDS[] = {
    {"open-flight", "open-flight-path", .title = "Open a Route or a Trace"},
    {"save-route", "save-route-path", "Save as a Route", "route.csv", .kind = CELLAR_FLIGHT_ROUTE},
    {"save-trace", "save-trace-path", "Save as a Trace", "flight.trace",
     .kind = CELLAR_FLIGHT_TRACE},
    {"save-audit-route", "save-audit-route-path", "Save the Late Route", "late.csv",
     .is_of_audit = true},
};

/* The viewport holds the dialog under this key while it is open. */
static const char CHOOSER_KEY[] = "cellar-flight-chooser";

static const errand *errand_of(gpointer object) {
    return g_object_get_data(object, "errand");
}

static CellarPlayback *playback_of(CellarViewport *viewport) {
    return cellar_workspace_get_playback(cellar_viewport_get_workspace(viewport));
}

static CellarAuditor *auditor_of(CellarViewport *viewport) {
    return cellar_workspace_get_auditor(cellar_viewport_get_workspace(viewport));
}

static void on_path(GSimpleAction *action, GVariant *value, CellarViewport *viewport) {
    const errand *asked = errand_of(action);
    const char *path = g_variant_get_bytestring(value);
    if (asked->is_of_audit) {
        cellar_auditor_save_route(auditor_of(viewport), path);
    } else if (asked->suggested_name != NULL) {
        cellar_playback_save(playback_of(viewport), asked->kind, path);
    } else if (!cellar_flight_guard_holds(viewport, action, value)) {
        cellar_playback_open(playback_of(viewport), path);
    }
}

static void on_chosen(GtkFileChooser *chooser, int response, CellarViewport *viewport) {
    if (response == GTK_RESPONSE_ACCEPT) {
        g_autoptr(GFile) file = gtk_file_chooser_get_file(chooser);
        g_autofree char *path = g_file_get_parse_name(file);
        const char *local_path = g_file_peek_path(file);
        g_autofree char *action = g_strconcat("win.", errand_of(chooser)->path_action, NULL);
        gtk_widget_activate_action(GTK_WIDGET(viewport), action, "^ay",
                                   local_path != NULL ? local_path : path);
    }
    g_object_set_data(G_OBJECT(viewport), CHOOSER_KEY, NULL);
}

static void add_filters(GtkFileChooser *chooser) {
    g_autoptr(GtkFileFilter) flights = gtk_file_filter_new();
    gtk_file_filter_set_name(flights, "Routes and traces");
    gtk_file_filter_add_suffix(flights, "csv");
    gtk_file_filter_add_suffix(flights, "trace");
    gtk_file_chooser_add_filter(chooser, flights);

    g_autoptr(GtkFileFilter) all = gtk_file_filter_new();
    gtk_file_filter_set_name(all, "All files");
    gtk_file_filter_add_pattern(all, "*");
    gtk_file_chooser_add_filter(chooser, all);
}

static void on_ask(GSimpleAction *action, GVariant *value G_GNUC_UNUSED, CellarViewport *viewport) {
    if (g_object_get_data(G_OBJECT(viewport), CHOOSER_KEY) != NULL) {
        return;
    }
    const errand *asked = errand_of(action);
    const bool saves = asked->suggested_name != NULL;
    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
        asked->title, GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(viewport))),
        saves ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
    if (saves) {
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), asked->suggested_name);
    } else {
        add_filters(GTK_FILE_CHOOSER(chooser));
    }

    g_object_set_data(G_OBJECT(chooser), "errand", (gpointer)asked);
    g_object_set_data_full(G_OBJECT(viewport), CHOOSER_KEY, chooser, g_object_unref);
    g_signal_connect_object(chooser, "response", G_CALLBACK(on_chosen), viewport, 0);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void enable_actions(CellarViewport *viewport) {
    CellarWorkspace *workspace = cellar_viewport_get_workspace(viewport);
    const bool can_open =
        cellar_workspace_get_world(workspace) != NULL &&
        cellar_playback_get_transport(playback_of(viewport)) != CELLAR_TRANSPORT_RECORDING;
    const bool has_late_route = cellar_auditor_has_route(auditor_of(viewport));
    for (size_t i = 0; i < G_N_ELEMENTS(ERRANDS); i++) {
        const bool has_flight = cellar_playback_can_save(playback_of(viewport), ERRANDS[i].kind);
        const bool can_save = ERRANDS[i].is_of_audit ? has_late_route : has_flight;
        const bool enabled = ERRANDS[i].suggested_name != NULL ? can_save : can_open;
        cellar_workspace_enable_action(workspace, ERRANDS[i].action, enabled);
        cellar_workspace_enable_action(workspace, ERRANDS[i].path_action, enabled);
    }
}

static void add_action(CellarViewport *viewport, const errand *asked, const char *name,
                       const GVariantType *type, GCallback activate) {
    g_autoptr(GSimpleAction) action = g_simple_action_new(name, type);
    g_object_set_data(G_OBJECT(action), "errand", (gpointer)asked);
    g_signal_connect_object(action, "activate", activate, viewport, 0);
    g_action_map_add_action(cellar_workspace_get_actions(cellar_viewport_get_workspace(viewport)),
                            G_ACTION(action));
}

void cellar_flight_files_install(CellarViewport *viewport) {
    for (size_t i = 0; i < G_N_ELEMENTS(ERRANDS); i++) {
        add_action(viewport, &ERRANDS[i], ERRANDS[i].action, NULL, G_CALLBACK(on_ask));
        add_action(viewport, &ERRANDS[i], ERRANDS[i].path_action, G_VARIANT_TYPE_BYTESTRING,
                   G_CALLBACK(on_path));
    }
    g_signal_connect_object(playback_of(viewport), "changed", G_CALLBACK(enable_actions), viewport,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(auditor_of(viewport), "found", G_CALLBACK(enable_actions), viewport,
                            G_CONNECT_SWAPPED);
    enable_actions(viewport);
}
