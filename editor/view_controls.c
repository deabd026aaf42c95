#include "editor/view_controls.h"

struct _CellarViewControls {
    CellarPanel parent_instance;
};

G_DEFINE_FINAL_TYPE(CellarViewControls, cellar_view_controls, CELLAR_TYPE_PANEL)

static void on_frame_world(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                           gpointer self) {
    cellar_viewport_frame_world(cellar_panel_get_viewport(self));
}

static void on_overlay(GSimpleAction *action, GVariant *name, gpointer self) {
    cellar_overlay overlay = CELLAR_OVERLAY_NONE;
    if (cellar_overlay_parse(g_variant_get_string(name, NULL), &overlay)) {
        g_simple_action_set_state(action, name);
        cellar_viewport_set_overlay(cellar_panel_get_viewport(self), overlay);
    }
}

static void show_state(CellarPanel *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    const bool streaming = cellar_workspace_get_world(workspace) != NULL;
    cellar_workspace_enable_action(workspace, "frame-world", streaming);
    gtk_widget_set_visible(GTK_WIDGET(self), streaming);
}

static void cellar_view_controls_attach(CellarPanel *self, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {
        {.name = "frame-world", .activate = on_frame_world},
        {.name = "overlay", .parameter_type = "s", .state = "'boxes'", .change_state = on_overlay},
    };
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);
    cellar_panel_follow(self, "state-changed", G_CALLBACK(show_state));
    show_state(self);
}

static void cellar_view_controls_class_init(CellarViewControlsClass *class) {
    CELLAR_PANEL_CLASS(class)->attach = cellar_view_controls_attach;
    gtk_widget_class_set_template_from_resource(GTK_WIDGET_CLASS(class),
                                                "/cellar/editor/view_controls.ui");
}

static void cellar_view_controls_init(CellarViewControls *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
