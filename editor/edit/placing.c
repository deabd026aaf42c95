#include "editor/edit/placing.h"

#include "cook/world/asset_kind.h"
#include "editor/edit/editing.h"
#include "preview/vector.h"

static const char CHOOSER_KEY[] = "cellar-model-chooser";

/* How far ahead a model goes when the pointer is on the sky. */
static const double AHEAD_M = 20;

/* On the surface under the pixel, or else at height 0, or else ahead. */
static void find_spot(CellarPanel *panel, const double at_px[2], double out[3]) {
    static const double ORIGIN[3] = {0};
    static const double UP[3] = {0, 1, 0};
    const cellar_screen screen = cellar_editing_get_screen(panel);
    cellar_hit hit;
    if (cellar_viewport_pick(cellar_panel_get_viewport(panel), at_px[0], at_px[1], &hit)) {
        memcpy(out, hit.position, sizeof(hit.position));
    } else if (!cellar_screen_meet_plane(&screen, at_px, ORIGIN, UP, out)) {
        double ray[3];
        cellar_screen_ray(&screen, at_px, ray);
        memcpy(out, screen.camera.position, sizeof(screen.camera.position));
        cellar_dvec_advance(out, ray, AHEAD_M);
    }
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = cellar_gizmo_round_m(out[axis]);
    }
}

/* NULL after saying why not. */
static cellar_edits *demand_edits(CellarPanel *panel) {
    CellarDocument *document = cellar_editing_get_document(panel);
    const char *refusal = cellar_document_get_refusal(document);
    if (refusal != NULL) {
        cellar_workspace_announce(cellar_panel_get_workspace(panel), refusal);
    }
    return cellar_document_get_edits(document);
}

static bool place_asset(CellarPanel *panel, const char *asset, const double at_px[2]) {
    cellar_edits *edits = demand_edits(panel);
    if (edits == NULL) {
        return false;
    }
    double position[3];
    find_spot(panel, at_px, position);
    g_autoptr(GError) error = NULL;
    const uint64_t entity = cellar_edits_place(edits, asset, position, &error);
    if (entity == 0) {
        cellar_workspace_announce(cellar_panel_get_workspace(panel), error->message);
        return false;
    }
    cellar_document_commit(cellar_editing_get_document(panel));
    cellar_editing_select(panel, entity);
    gtk_widget_grab_focus(GTK_WIDGET(cellar_panel_get_viewport(panel)));
    return true;
}

static bool place_file(CellarPanel *panel, GFile *file, const double at_px[2]) {
    cellar_edits *edits = demand_edits(panel);
    if (edits == NULL) {
        return false;
    }
    const char *path = g_file_peek_path(file);
    if (path == NULL) {
        cellar_workspace_announce(
            cellar_panel_get_workspace(panel),
            "Only a file on this computer can be placed. Copy it here first.");
        return false;
    }
    g_autoptr(GError) error = NULL;
    const char *asset = cellar_edits_adopt_model(edits, path, &error);
    if (asset == NULL) {
        cellar_workspace_announce(cellar_panel_get_workspace(panel), error->message);
        return false;
    }
    return place_asset(panel, asset, at_px);
}

static bool is_to_be_opened(CellarPanel *panel, const char *path) {
    cellar_source_kind kind = CELLAR_SOURCE_DATA;
    cellar_asset_kind_guess(path, &kind);
    return kind == CELLAR_SOURCE_DATA ||
           !cellar_document_is_editable(cellar_editing_get_document(panel));
}

static gboolean on_drop(CellarPanel *panel, const GValue *value, double x, double y) {
    const double at_px[2] = {x, y};
    if (G_VALUE_HOLDS_STRING(value)) {
        const char *asset = g_value_get_string(value);
        return asset != NULL && place_asset(panel, asset, at_px);
    }

    const GSList *files = g_value_get_boxed(value);
    const char *first = files != NULL ? g_file_peek_path(files->data) : NULL;
    if (first != NULL && is_to_be_opened(panel, first)) {
        return gtk_widget_activate_action(GTK_WIDGET(panel), "win.open-path", "^ay", first);
    }
    bool has_placed = false;
    for (; files != NULL; files = files->next) {
        has_placed |= place_file(panel, files->data, at_px);
    }
    return has_placed;
}

static void find_middle(CellarPanel *panel, double out_px[2]) {
    const cellar_screen screen = cellar_editing_get_screen(panel);
    out_px[0] = screen.width / 2;
    out_px[1] = screen.height / 2;
}

static void on_place_asset(GSimpleAction *action G_GNUC_UNUSED, GVariant *name, gpointer panel) {
    double middle_px[2];
    find_middle(panel, middle_px);
    place_asset(panel, g_variant_get_string(name, NULL), middle_px);
}

static void on_chosen(CellarPanel *panel, int response) {
    g_autoptr(GtkFileChooserNative) chooser = g_object_steal_data(G_OBJECT(panel), CHOOSER_KEY);
    if (response == GTK_RESPONSE_ACCEPT) {
        g_autoptr(GFile) file = gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser));
        double middle_px[2];
        find_middle(panel, middle_px);
        place_file(panel, file, middle_px);
    }
}

static void on_add_model(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                         gpointer panel) {
    if (demand_edits(panel) == NULL || g_object_get_data(panel, CHOOSER_KEY) != NULL) {
        return;
    }
    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
        "Add a Model or Capture", GTK_WINDOW(gtk_widget_get_root(panel)),
        GTK_FILE_CHOOSER_ACTION_OPEN, "_Add", NULL);
    g_object_set_data_full(panel, CHOOSER_KEY, chooser, g_object_unref);
    g_signal_connect_object(chooser, "response", G_CALLBACK(on_chosen), panel, G_CONNECT_SWAPPED);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void cellar_placing_install(CellarPanel *panel) {
    static const GActionEntry ACTIONS[] = {
        {.name = "add-model", .activate = on_add_model},
        {.name = "place-asset", .activate = on_place_asset, .parameter_type = "s"},
    };
    g_action_map_add_action_entries(cellar_workspace_get_actions(cellar_panel_get_workspace(panel)),
                                    ACTIONS, G_N_ELEMENTS(ACTIONS), panel);

    GType types[] = {GDK_TYPE_FILE_LIST, G_TYPE_STRING};
    GtkDropTarget *target = gtk_drop_target_new(G_TYPE_INVALID, GDK_ACTION_COPY);
    gtk_drop_target_set_gtypes(target, types, G_N_ELEMENTS(types));
    gtk_event_controller_set_name(GTK_EVENT_CONTROLLER(target), "placing");
    g_signal_connect_object(target, "drop", G_CALLBACK(on_drop), panel, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(GTK_WIDGET(cellar_panel_get_viewport(panel)),
                              GTK_EVENT_CONTROLLER(target));
}
