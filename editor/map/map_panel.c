#include "editor/map/map_panel.h"

#include "editor/audit/heat.h"
#include "editor/map/map_commands.h"
#include "editor/map/map_painter.h"
#include "editor/map/map_pointer.h"
#include "editor/widgets/chip.h"
#include "editor/world_page.h"
#include "preview/overlay.h"

struct _CellarMapPanel {
    CellarPanel parent_instance;
    CellarMapArea *area;
    GtkWidget *heat_button;
    GtkDropDown *layers;
    GtkStringList *layer_names; /* "All Layers", and then the world's. */
    GtkLabel *legend;
    GtkLabel *marker_legend;
    GtkLabel *hint;
    GtkWidget *remove_button;

    cellar_map_coloring coloring;
    bool shows_heat;
    uint32_t generation; /* Whose layers are listed; 0 before any. */
};

G_DEFINE_FINAL_TYPE(CellarMapPanel, cellar_map_panel, CELLAR_TYPE_PANEL)

static void append_chip(GString *markup, uint32_t color, const char *text) {
    g_autofree char *chip = cellar_chip_markup(color, text);
    g_string_append_printf(markup, "%s ", chip);
}

static void list_levels(GString *markup, cellar_readout readout) {
    const cellar_world_info info = cellar_readout_describe(readout);
    for (uint32_t level = 0; level < info.level_count; level++) {
        g_autofree char *number = g_strdup_printf(level == 0 ? "%u finest" : "%u", level);
        append_chip(markup, cellar_level_color(level), number);
    }
    for (uint32_t layer = 0; layer < info.layer_count; layer++) {
        if (cellar_readout_layer_is_always(readout, layer)) {
            append_chip(markup, CELLAR_ALWAYS_LAYER_COLOR, "Always");
            return;
        }
    }
}

static void list_states(GString *markup) {
    for (cellar_residency_mark state = 0; state < CELLAR_RESIDENCY_COUNT; state++) {
        append_chip(markup, cellar_residency_color(state), cellar_residency_label(state));
    }
}

static const cellar_findings *findings_of(CellarMapPanel *self) {
    return cellar_auditor_get_findings(
        cellar_workspace_get_auditor(cellar_panel_get_workspace(self)));
}

static void show_legend(CellarMapPanel *self, cellar_readout readout) {
    g_autoptr(GString) markup = g_string_new(NULL);
    if (self->shows_heat && findings_of(self) != NULL) {
        g_autofree char *heat = cellar_heat_legend_markup(
            findings_of(self)->audit, cellar_map_area_is_heat_stale(self->area));
        g_string_append(markup, heat);
    } else if (self->coloring == CELLAR_MAP_BY_STATE) {
        list_states(markup);
    } else if (!cellar_readout_is_empty(readout)) {
        list_levels(markup, readout);
    }
    gtk_label_set_label(self->legend, markup->str);
}

/* The chosen layer is kept by its name, since a new generation may number them differently. */
static void list_layers(CellarMapPanel *self, cellar_readout readout) {
    const guint chosen = gtk_drop_down_get_selected(self->layers);
    g_autofree char *chosen_name =
        chosen > 0 ? g_strdup(gtk_string_list_get_string(self->layer_names, chosen)) : NULL;
    const guint count = g_list_model_get_n_items(G_LIST_MODEL(self->layer_names));
    gtk_drop_down_set_selected(self->layers, 0);
    gtk_string_list_splice(self->layer_names, 1, count - 1, NULL);

    const uint32_t layer_count = cellar_readout_describe(readout).layer_count;
    for (uint32_t i = 0; i < layer_count; i++) {
        const cellar_layer_info layer = cellar_readout_layer(readout, i);
        gtk_string_list_take(self->layer_names, g_utf8_make_valid(layer.name, -1));
        if (g_strcmp0(layer.name, chosen_name) == 0) {
            gtk_drop_down_set_selected(self->layers, i + 1);
        }
    }
}

static void on_layer_chosen(CellarMapPanel *self) {
    const guint chosen = gtk_drop_down_get_selected(self->layers);
    const bool is_all = chosen == 0 || chosen == GTK_INVALID_LIST_POSITION;
    cellar_map_area_set_layer(self->area, is_all ? CELLAR_MAP_ALL_LAYERS : chosen - 1);
}

static void cellar_map_panel_read(CellarPanel *panel, cellar_readout readout) {
    CellarMapPanel *self = CELLAR_MAP_PANEL(panel);
    const cellar_world_info info = cellar_readout_describe(readout);
    if (info.generation != self->generation) {
        self->generation = info.generation;
        list_layers(self, readout);
        show_legend(self, readout);
    }
    cellar_map_area_refresh(self->area);
}

static void follow_viewers(CellarMapPanel *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    cellar_pose poses[CELLAR_SESSION_MAX_VIEWERS];
    const bool has_second = cellar_workspace_get_readout(workspace).world != NULL &&
                            cellar_session_get_viewers(cellar_workspace_get_session(workspace),
                                                       poses, G_N_ELEMENTS(poses)) > 1;
    gtk_widget_set_visible(self->remove_button, has_second);
}

static const char *choose_hint(CellarWorkspace *workspace) {
    if (cellar_workspace_get_snapshot(workspace) == NULL) {
        return "Click to go there. Drag for a second viewer. Right-drag pans, right-click "
               "inspects.";
    }
    if (cellar_workspace_get_world(workspace) != NULL) {
        return "The game’s cells. Click to go there. Drag pans, right-click inspects.";
    }
    return "Point at a cell to read it. Drag pans, the wheel zooms.";
}

static void show_markers(CellarMapPanel *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    const bool is_game = cellar_workspace_get_snapshot(workspace) != NULL;
    const bool is_game_alone = cellar_workspace_has_game_alone(workspace);
    g_autofree char *markup = g_strdup_printf(
        "<span foreground='#%06x'>●</span> %s   <span foreground='#%06x'>●</span> %s   ○ Range",
        CELLAR_MAP_CAMERA_COLOR, is_game_alone ? "Past frame" : "Camera", CELLAR_MAP_VIEWER_COLOR,
        is_game ? "Game’s viewers" : "Second viewer");
    gtk_label_set_markup(self->marker_legend, markup);
    gtk_label_set_label(self->hint, choose_hint(workspace));
}

/* Also when a game comes back, since another run may have another world. */
static void follow_subject(CellarMapPanel *self) {
    self->generation = 0;
    show_markers(self);
    follow_viewers(self);
}

static cellar_map_point middle_of(CellarMapArea *area) {
    const cellar_map_view view = cellar_map_area_get_view(area);
    return (cellar_map_point){view.width_px / 2, view.height_px / 2};
}

static CellarMapArea *area_of(gpointer panel) {
    return CELLAR_MAP_PANEL(panel)->area;
}

static void follow_audit(CellarMapPanel *self) {
    show_legend(self, cellar_workspace_get_readout(cellar_panel_get_workspace(self)));
}

static const char *name_coloring(cellar_map_coloring coloring) {
    return coloring == CELLAR_MAP_BY_STATE ? "state" : "level";
}

/* The cells keep their colouring under the heat map, for when that goes. */
static void set_coloring(GSimpleAction *action, GVariant *value, gpointer panel) {
    CellarMapPanel *self = panel;
    const char *name = g_variant_get_string(value, NULL);
    const bool asks_heat = g_str_equal(name, "heat");
    self->shows_heat = asks_heat && findings_of(self) != NULL;
    if (!asks_heat) {
        self->coloring = g_str_equal(name, "state") ? CELLAR_MAP_BY_STATE : CELLAR_MAP_BY_LEVEL;
    }
    g_simple_action_set_state(
        action, g_variant_new_string(self->shows_heat ? "heat" : name_coloring(self->coloring)));
    gtk_widget_set_visible(GTK_WIDGET(self->layers), !self->shows_heat);
    cellar_map_area_set_coloring(self->area, self->coloring);
    cellar_map_area_set_heat(self->area, self->shows_heat);
    follow_audit(self);
}

static void follow_findings(CellarMapPanel *self) {
    const bool has_findings = findings_of(self) != NULL;
    gtk_widget_set_visible(self->heat_button, has_findings);
    gtk_widget_activate_action(GTK_WIDGET(self), "map.coloring", "s", "heat");
    if (has_findings && gtk_widget_get_ancestor(GTK_WIDGET(self), GTK_TYPE_NOTEBOOK) != NULL) {
        cellar_world_page_reveal(CELLAR_PANEL(self));
    }
}

static void fit(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED, gpointer panel) {
    cellar_map_show_all(area_of(panel));
}

static void zoom(GSimpleAction *action G_GNUC_UNUSED, GVariant *factor, gpointer panel) {
    cellar_map_zoom(area_of(panel), g_variant_get_double(factor), middle_of(area_of(panel)));
}

static void pan(GSimpleAction *action G_GNUC_UNUSED, GVariant *pixels, gpointer panel) {
    double right_px = 0;
    double down_px = 0;
    g_variant_get(pixels, "(dd)", &right_px, &down_px);
    cellar_map_pan(area_of(panel), right_px, down_px);
}

static void go(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED, gpointer panel) {
    cellar_map_go_to(area_of(panel), middle_of(area_of(panel)));
}

static void place_viewer(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                         gpointer panel) {
    cellar_map_place_viewer(area_of(panel), middle_of(area_of(panel)));
}

static void remove_viewer(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED,
                          gpointer panel) {
    cellar_map_remove_viewer(area_of(panel));
}

static const GActionEntry ACTIONS[] = {
    {.name = "coloring", .change_state = set_coloring, .parameter_type = "s", .state = "'level'"},
    {.name = "fit", .activate = fit},
    {.name = "zoom", .activate = zoom, .parameter_type = "d"},
    {.name = "pan", .activate = pan, .parameter_type = "(dd)"},
    {.name = "go", .activate = go},
    {.name = "place-viewer", .activate = place_viewer},
    {.name = "remove-viewer", .activate = remove_viewer},
};

static void cellar_map_panel_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    CellarMapPanel *self = CELLAR_MAP_PANEL(panel);
    cellar_map_area_attach(self->area, workspace);
    cellar_map_pointer_install(self->area);
    cellar_panel_follow(panel, "configured", G_CALLBACK(follow_viewers));
    cellar_panel_follow(panel, "state-changed", G_CALLBACK(follow_subject));
    cellar_panel_follow(panel, "game-changed", G_CALLBACK(follow_subject));
    CellarAuditor *auditor = cellar_workspace_get_auditor(workspace);
    g_signal_connect_object(auditor, "found", G_CALLBACK(follow_findings), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(auditor, "changed", G_CALLBACK(follow_audit), self, G_CONNECT_SWAPPED);

    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(actions), ACTIONS, G_N_ELEMENTS(ACTIONS), self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "map", G_ACTION_GROUP(actions));
}

static void cellar_map_panel_class_init(CellarMapPanelClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_map_panel_attach;
    CELLAR_PANEL_CLASS(class)->read = cellar_map_panel_read;
    g_type_ensure(CELLAR_TYPE_MAP_AREA);

    gtk_widget_class_set_css_name(widget_class, "mappanel");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/map_panel.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarMapPanel, area);
    gtk_widget_class_bind_template_child(widget_class, CellarMapPanel, heat_button);
    gtk_widget_class_bind_template_child(widget_class, CellarMapPanel, layers);
    gtk_widget_class_bind_template_child(widget_class, CellarMapPanel, layer_names);
    gtk_widget_class_bind_template_child(widget_class, CellarMapPanel, legend);
    gtk_widget_class_bind_template_child(widget_class, CellarMapPanel, marker_legend);
    gtk_widget_class_bind_template_child(widget_class, CellarMapPanel, hint);
    gtk_widget_class_bind_template_child(widget_class, CellarMapPanel, remove_button);
    gtk_widget_class_bind_template_callback(widget_class, on_layer_chosen);
}

static void cellar_map_panel_init(CellarMapPanel *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
