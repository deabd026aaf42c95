#include "editor/view/camera_hint.h"

#include "editor/view/place.h"
#include "editor/widgets/quantity.h"

struct _CellarCameraHint {
    CellarPanel parent_instance;
    GtkLabel *label;
};

G_DEFINE_FINAL_TYPE(CellarCameraHint, cellar_camera_hint, CELLAR_TYPE_PANEL)

static char *describe_steering(CellarViewpoint *viewpoint) {
    g_autofree char *speed = cellar_format_metres(cellar_viewpoint_get_speed(viewpoint));
    switch (cellar_viewpoint_get_gait(viewpoint)) {
    case CELLAR_GAIT_ORBIT:
        return g_strdup("Drag to orbit  ·  Middle drag to pan  ·  Wheel to zoom");
    case CELLAR_GAIT_WALK:
        return g_strdup_printf("Drag to look  ·  WASD to walk  ·  Wheel: %s m/s", speed);
    default:
        return g_strdup_printf("Drag to look  ·  WASD, Q E to fly  ·  Wheel: %s m/s", speed);
    }
}

static void cellar_camera_hint_refresh(CellarPanel *panel,
                                       const cellar_world *world G_GNUC_UNUSED) {
    CellarCameraHint *self = CELLAR_CAMERA_HINT(panel);
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    CellarViewpoint *viewpoint = cellar_workspace_get_viewpoint(workspace);
    const cellar_camera camera = cellar_viewpoint_get_camera(viewpoint);

    g_autofree char *place = cellar_place_format(camera.position);
    g_autofree char *steering = describe_steering(viewpoint);
    g_autofree char *text = g_strdup_printf("At %s  ·  %s", place, steering);
    gtk_label_set_label(self->label, text);

    const char *trouble = cellar_session_get_gl_trouble(cellar_workspace_get_session(workspace));
    gtk_widget_set_visible(GTK_WIDGET(self->label), trouble == NULL);
}

static void cellar_camera_hint_class_init(CellarCameraHintClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->refresh = cellar_camera_hint_refresh;
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/camera_hint.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarCameraHint, label);
}

static void cellar_camera_hint_init(CellarCameraHint *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
