#include "editor/view/camera_controls.h"

#include "editor/view/footing.h"
#include "editor/view/place.h"
#include "preview/vector.h"

#include <string.h>

/* Clear of most roofs and trees, and near enough for the finest level. */
static const double ARRIVAL_HEIGHT_M = 40;

static const struct {
    const char *name;
    const char *label;
} GAITS[CELLAR_GAIT_COUNT] = {
    [CELLAR_GAIT_FLY] = {"fly", "Fly"},
    [CELLAR_GAIT_ORBIT] = {"orbit", "Orbit"},
    [CELLAR_GAIT_WALK] = {"walk", "Walk"},
};

struct _CellarCameraControls {
    CellarPanel parent_instance;
    GtkMenuButton *gait_button;
    GtkMenuButton *place_button;
    GtkWidget *place_entry;
    GtkLabel *place_note;
    CellarViewpoint *viewpoint;
    CellarSelection *selection;
};

G_DEFINE_FINAL_TYPE(CellarCameraControls, cellar_camera_controls, CELLAR_TYPE_PANEL)

static cellar_world_info describe_world(CellarCameraControls *self) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(cellar_workspace_get_world(cellar_panel_get_workspace(self)), &info);
    return info;
}

static void focus_viewport(CellarCameraControls *self) {
    gtk_widget_grab_focus(GTK_WIDGET(cellar_panel_get_viewport(self)));
}

/* It circles the selection; without one, what it looks at. */
static void begin_orbit(CellarCameraControls *self) {
    const cellar_selected *selected = cellar_selection_get(self->selection);
    if (selected == NULL) {
        cellar_footing_focus_ahead(cellar_panel_get_viewport(self));
        return;
    }

    double center[3];
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = (selected->bounds_min[axis] + selected->bounds_max[axis]) / 2;
    }
    cellar_camera camera = cellar_viewpoint_get_camera(self->viewpoint);
    cellar_camera_look_at(&camera, center);
    cellar_viewpoint_set_focus_m(self->viewpoint, cellar_dvec_distance(camera.position, center));
    cellar_viewpoint_move(self->viewpoint, &camera);
}

static bool is_over(const cellar_world_info *world, const double point[3]) {
    return point[0] >= world->bounds_min[0] && point[0] <= world->bounds_max[0] &&
           point[2] >= world->bounds_min[2] && point[2] <= world->bounds_max[2];
}

/* It lands straight below; from outside the world, on what it looks at, or else in the middle. */
static void begin_walk(CellarCameraControls *self) {
    CellarViewport *viewport = cellar_panel_get_viewport(self);
    const cellar_world_info world = describe_world(self);
    cellar_camera camera = cellar_viewpoint_get_camera(self->viewpoint);
    if (!is_over(&world, camera.position)) {
        if (cellar_footing_focus_ahead(viewport)) {
            const cellar_camera_axes axes = cellar_camera_get_axes(&camera);
            cellar_dvec_advance(camera.position, axes.forward,
                                cellar_viewpoint_get_focus_m(self->viewpoint));
        } else {
            cellar_bounds_center(&world, camera.position);
        }
        camera.position[1] += CELLAR_EYE_HEIGHT_M;
    }

    camera.position[1] =
        cellar_footing_find_landing(viewport, camera.position) + CELLAR_EYE_HEIGHT_M;
    camera.pitch_radians = 0;
    cellar_viewpoint_jump(self->viewpoint, &camera);
}

static void change_gait(CellarCameraControls *self, cellar_gait gait) {
    if (gait == CELLAR_GAIT_ORBIT) {
        begin_orbit(self);
    } else if (gait == CELLAR_GAIT_WALK) {
        begin_walk(self);
    }
    cellar_viewpoint_set_gait(self->viewpoint, gait);
    cellar_viewport_wake(cellar_panel_get_viewport(self));
    focus_viewport(self);
}

static void on_gait(GSimpleAction *action G_GNUC_UNUSED, GVariant *name, gpointer self) {
    for (cellar_gait gait = 0; gait < CELLAR_GAIT_COUNT; gait++) {
        if (g_str_equal(g_variant_get_string(name, NULL), GAITS[gait].name)) {
            change_gait(self, gait);
        }
    }
}

static void show_gait(CellarCameraControls *self) {
    const cellar_gait gait = cellar_viewpoint_get_gait(self->viewpoint);
    GActionMap *actions = cellar_workspace_get_actions(cellar_panel_get_workspace(self));
    g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "gait")),
                              g_variant_new_string(GAITS[gait].name));
    gtk_menu_button_set_label(self->gait_button, GAITS[gait].label);
}

static void on_frame_world(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                           gpointer self) {
    cellar_viewport_frame_world(cellar_panel_get_viewport(self));
}

static void on_frame_selection(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                               gpointer data) {
    CellarCameraControls *self = data;
    const cellar_selected *selected = cellar_selection_get(self->selection);
    if (selected == NULL) {
        cellar_workspace_announce(cellar_panel_get_workspace(self),
                                  "Nothing is selected; click something first");
        return;
    }
    cellar_viewpoint_show_box(self->viewpoint, selected->bounds_min, selected->bounds_max);
}

static bool go_to(CellarCameraControls *self, const char *text, GError **error) {
    cellar_place place;
    if (!cellar_place_parse(text, &place, error)) {
        return false;
    }

    if (place.has_height) {
        cellar_viewpoint_stop_walking(self->viewpoint);
    } else {
        const bool walks = cellar_viewpoint_get_gait(self->viewpoint) == CELLAR_GAIT_WALK;
        place.position[1] = describe_world(self).bounds_max[1] + CELLAR_EYE_HEIGHT_M;
        place.position[1] =
            cellar_footing_find_landing(cellar_panel_get_viewport(self), place.position) +
            (walks ? CELLAR_EYE_HEIGHT_M : ARRIVAL_HEIGHT_M);
    }
    cellar_camera camera = cellar_viewpoint_get_camera(self->viewpoint);
    memcpy(camera.position, place.position, sizeof(camera.position));
    cellar_viewpoint_set_focus_m(self->viewpoint, ARRIVAL_HEIGHT_M);
    cellar_viewpoint_jump(self->viewpoint, &camera);
    return true;
}

static void on_go_to(GSimpleAction *action G_GNUC_UNUSED, GVariant *text, gpointer self) {
    g_autoptr(GError) error = NULL;
    if (!go_to(self, g_variant_get_string(text, NULL), &error)) {
        cellar_workspace_announce(cellar_panel_get_workspace(self), error->message);
    }
}

static void on_ask_place(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                         gpointer self) {
    gtk_menu_button_popup(CELLAR_CAMERA_CONTROLS(self)->place_button);
}

static void on_place_asked(CellarCameraControls *self) {
    const cellar_camera camera = cellar_viewpoint_get_camera(self->viewpoint);
    g_autofree char *here = cellar_place_format(camera.position);
    gtk_editable_set_text(GTK_EDITABLE(self->place_entry), here);
    gtk_editable_select_region(GTK_EDITABLE(self->place_entry), 0, -1);
    gtk_label_set_label(self->place_note, "X, Y, Z in metres, or X, Z for above the ground");
    gtk_widget_remove_css_class(GTK_WIDGET(self->place_note), "error");
}

static void on_place_entered(CellarCameraControls *self) {
    g_autoptr(GError) error = NULL;
    if (!go_to(self, gtk_editable_get_text(GTK_EDITABLE(self->place_entry)), &error)) {
        gtk_label_set_label(self->place_note, error->message);
        gtk_widget_add_css_class(GTK_WIDGET(self->place_note), "error");
        return;
    }
    gtk_menu_button_popdown(self->place_button);
    focus_viewport(self);
}

static const GActionEntry ACTIONS[] = {
    {.name = "gait", .parameter_type = "s", .state = "'fly'", .change_state = on_gait},
    {.name = "frame-world", .activate = on_frame_world},
    {.name = "frame-selection", .activate = on_frame_selection},
    {.name = "ask-place", .activate = on_ask_place},
    {.name = "go-to", .parameter_type = "s", .activate = on_go_to},
};

static void show_state(CellarCameraControls *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    const bool streaming = cellar_workspace_get_world(workspace) != NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(ACTIONS); i++) {
        cellar_workspace_enable_action(workspace, ACTIONS[i].name, streaming);
    }
    gtk_widget_set_visible(GTK_WIDGET(self), streaming);
}

static void cellar_camera_controls_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    CellarCameraControls *self = CELLAR_CAMERA_CONTROLS(panel);
    self->viewpoint = cellar_workspace_get_viewpoint(workspace);
    self->selection = cellar_workspace_get_selection(workspace);
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);
    g_signal_connect_object(self->viewpoint, "gait-changed", G_CALLBACK(show_gait), self,
                            G_CONNECT_SWAPPED);
    cellar_panel_follow(self, "state-changed", G_CALLBACK(show_state));
    show_state(self);
}

static void cellar_camera_controls_class_init(CellarCameraControlsClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_camera_controls_attach;
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/camera_controls.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarCameraControls, gait_button);
    gtk_widget_class_bind_template_child(widget_class, CellarCameraControls, place_button);
    gtk_widget_class_bind_template_child(widget_class, CellarCameraControls, place_entry);
    gtk_widget_class_bind_template_child(widget_class, CellarCameraControls, place_note);
    gtk_widget_class_bind_template_callback(widget_class, on_place_asked);
    gtk_widget_class_bind_template_callback(widget_class, on_place_entered);
}

static void cellar_camera_controls_init(CellarCameraControls *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
