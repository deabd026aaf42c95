#include "editor/view/view_controls.h"

#include <string.h>

enum { NO_LEVEL = -1 };

/* Long enough not to be taken for a pop, and short enough that few cells are drawn twice. */
static const double FADE_S = 0.35;

struct _CellarViewControls {
    CellarPanel parent_instance;
    GtkMenuButton *overlay_button;
    GMenu *level_menu;
    uint32_t level_count;          /* In that menu. */
    cellar_detail unforced_detail; /* What releasing a forced level returns to. */
};

G_DEFINE_FINAL_TYPE(CellarViewControls, cellar_view_controls, CELLAR_TYPE_PANEL)

static GAction *action_named(CellarViewControls *self, const char *name) {
    GActionMap *actions = cellar_workspace_get_actions(cellar_panel_get_workspace(self));
    return g_action_map_lookup_action(actions, name);
}

/* NULL unless it is streaming. */
static CellarSession *session_of(CellarViewControls *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    const bool streaming = cellar_workspace_get_world(workspace) != NULL;
    return streaming ? cellar_workspace_get_session(workspace) : NULL;
}

static void configure(CellarViewControls *self, const cellar_settings *settings) {
    g_autoptr(GError) error = NULL;
    if (!cellar_session_configure(session_of(self), settings, &error)) {
        cellar_workspace_announce(cellar_panel_get_workspace(self), error->message);
    }
}

static void on_overlay(GSimpleAction *action, GVariant *name, gpointer data) {
    CellarViewControls *self = data;
    cellar_overlay overlay = CELLAR_OVERLAY_NONE;
    if (!cellar_overlay_parse(g_variant_get_string(name, NULL), &overlay)) {
        return;
    }
    g_simple_action_set_state(action, name);
    cellar_viewport_set_overlay(cellar_panel_get_viewport(self), overlay);

    g_autofree char *label =
        g_strdup(overlay == CELLAR_OVERLAY_NONE ? "overlay" : cellar_overlay_name(overlay));
    label[0] = g_ascii_toupper(label[0]);
    gtk_menu_button_set_label(self->overlay_button, label);
}

static void on_guide(GSimpleAction *action, GVariant *shown, gpointer self) {
    cellar_guide guide;
    if (cellar_guide_parse(g_action_get_name(G_ACTION(action)) + strlen("show-"), &guide)) {
        g_simple_action_set_state(action, shown);
        cellar_viewport_show_guide(cellar_panel_get_viewport(self), guide,
                                   g_variant_get_boolean(shown));
    }
}

static void on_fog(GSimpleAction *action, GVariant *on, gpointer self) {
    g_simple_action_set_state(action, on);
    cellar_viewport_allow_fog(cellar_panel_get_viewport(self), g_variant_get_boolean(on));
}

static void on_flash(GSimpleAction *action, GVariant *on, gpointer self) {
    g_simple_action_set_state(action, on);
    cellar_viewport_allow_flash(cellar_panel_get_viewport(self), g_variant_get_boolean(on));
}

static void apply_fade(CellarViewControls *self) {
    if (session_of(self) == NULL) {
        return;
    }
    g_autoptr(GVariant) on = g_action_get_state(action_named(self, "fade"));
    const double fade_s = g_variant_get_boolean(on) ? FADE_S : 0;
    cellar_settings settings = cellar_session_get_settings(session_of(self));
    if (settings.fade_s != fade_s) {
        settings.fade_s = fade_s;
        configure(self, &settings);
    }
}

static void on_fade(GSimpleAction *action, GVariant *on, gpointer self) {
    g_simple_action_set_state(action, on);
    apply_fade(self);
}

static void on_freeze(GSimpleAction *action G_GNUC_UNUSED, GVariant *frozen, gpointer self) {
    cellar_settings settings = cellar_session_get_settings(session_of(self));
    settings.frozen = g_variant_get_boolean(frozen);
    configure(self, &settings);
}

static void on_force_level(GSimpleAction *action G_GNUC_UNUSED, GVariant *value, gpointer data) {
    CellarViewControls *self = data;
    const int32_t level = g_variant_get_int32(value);
    cellar_settings settings = cellar_session_get_settings(session_of(self));
    settings.detail = level >= 0 ? CELLAR_DETAIL_LEVEL : self->unforced_detail;
    settings.level = (uint32_t)MAX(level, 0);
    configure(self, &settings);
}

static void show_settings(CellarViewControls *self) {
    if (session_of(self) == NULL) {
        return;
    }
    const cellar_settings settings = cellar_session_get_settings(session_of(self));
    const bool is_forced = settings.detail == CELLAR_DETAIL_LEVEL;
    if (!is_forced) {
        self->unforced_detail = settings.detail;
    }
    g_simple_action_set_state(G_SIMPLE_ACTION(action_named(self, "freeze")),
                              g_variant_new_boolean(settings.frozen));
    g_simple_action_set_state(G_SIMPLE_ACTION(action_named(self, "force-level")),
                              g_variant_new_int32(is_forced ? (int32_t)settings.level : NO_LEVEL));
}

static void add_level(GMenu *menu, const char *label, int32_t level) {
    g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);
    g_menu_item_set_action_and_target(item, "win.force-level", "i", level);
    g_menu_append_item(menu, item);
}

static void list_levels(CellarViewControls *self) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(cellar_session_get_world(session_of(self)), &info);
    if (info.level_count == self->level_count) {
        return;
    }
    self->level_count = info.level_count;

    g_menu_remove_all(self->level_menu);
    add_level(self->level_menu, "None: by Distance", NO_LEVEL);
    for (uint32_t level = 0; level < info.level_count; level++) {
        g_autofree char *label =
            g_strdup_printf("Level %u%s", level, level == 0 ? ", as Authored" : "");
        add_level(self->level_menu, label, (int32_t)level);
    }
}

static void show_state(CellarViewControls *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    const bool streaming = session_of(self) != NULL;
    cellar_workspace_enable_action(workspace, "freeze", streaming);
    cellar_workspace_enable_action(workspace, "force-level", streaming);
    gtk_widget_set_visible(GTK_WIDGET(self), streaming);
    if (streaming) {
        self->unforced_detail = CELLAR_DETAIL_PIXEL_ERROR;
        show_settings(self);
        list_levels(self);
        apply_fade(self);
    }
}

static void start_effects(CellarViewControls *self) {
    static const char *const EFFECTS[] = {"fog", "fade", "flash"};
    gboolean animates = FALSE;
    g_object_get(gtk_widget_get_settings(GTK_WIDGET(self)), "gtk-enable-animations", &animates,
                 NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(EFFECTS); i++) {
        g_action_change_state(action_named(self, EFFECTS[i]), g_variant_new_boolean(animates));
    }
}

static void cellar_view_controls_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {
        {.name = "overlay", .parameter_type = "s", .state = "'boxes'", .change_state = on_overlay},
        {.name = "show-wireframe", .state = "false", .change_state = on_guide},
        {.name = "show-zones", .state = "false", .change_state = on_guide},
        {.name = "show-collision", .state = "false", .change_state = on_guide},
        {.name = "show-ranges", .state = "false", .change_state = on_guide},
        {.name = "fog", .state = "false", .change_state = on_fog},
        {.name = "fade", .state = "false", .change_state = on_fade},
        {.name = "flash", .state = "false", .change_state = on_flash},
        {.name = "freeze", .state = "false", .change_state = on_freeze},
        {.name = "force-level",
         .parameter_type = "i",
         .state = "-1",
         .change_state = on_force_level},
    };
    CellarViewControls *self = CELLAR_VIEW_CONTROLS(panel);
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);
    cellar_panel_follow(self, "state-changed", G_CALLBACK(show_state));
    cellar_panel_follow(self, "configured", G_CALLBACK(show_settings));
    cellar_panel_follow(self, "arrived", G_CALLBACK(list_levels));
    start_effects(self);
    show_state(self);
}

static void cellar_view_controls_class_init(CellarViewControlsClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_view_controls_attach;
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/view_controls.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarViewControls, overlay_button);
    gtk_widget_class_bind_template_child(widget_class, CellarViewControls, level_menu);
}

static void cellar_view_controls_init(CellarViewControls *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
