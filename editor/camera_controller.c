#include "editor/camera_controller.h"

#include "preview/vector.h"

static const double RADIANS_PER_PIXEL = 0.004;
static const double SPEED_PER_NOTCH = 1.3;
static const double HURRY = 4;
/* After a long frame, the camera does not leap. */
static const double MAX_STEP_S = 0.5;

typedef enum motion {
    MOTION_FORWARD = 1 << 0,
    MOTION_BACK = 1 << 1,
    MOTION_RIGHT = 1 << 2,
    MOTION_LEFT = 1 << 3,
    MOTION_UP = 1 << 4,
    MOTION_DOWN = 1 << 5,
    MOTION_HURRY = 1 << 6,
} motion;

static const struct {
    guint key;
    motion motion;
} KEYS[] = {
    {GDK_KEY_w, MOTION_FORWARD}, {GDK_KEY_Up, MOTION_FORWARD},    {GDK_KEY_s, MOTION_BACK},
    {GDK_KEY_Down, MOTION_BACK}, {GDK_KEY_d, MOTION_RIGHT},       {GDK_KEY_Right, MOTION_RIGHT},
    {GDK_KEY_a, MOTION_LEFT},    {GDK_KEY_Left, MOTION_LEFT},     {GDK_KEY_e, MOTION_UP},
    {GDK_KEY_q, MOTION_DOWN},    {GDK_KEY_Shift_L, MOTION_HURRY}, {GDK_KEY_Shift_R, MOTION_HURRY},
};

typedef struct camera_controller {
    CellarViewport *viewport;
    CellarViewpoint *viewpoint;
    guint held;        /* motion */
    double drag_px[2]; /* From where the drag began. */
    double turn_px[2]; /* The part of it that the camera has not been given. */
} camera_controller;

static guint motion_of(guint key) {
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        if (KEYS[i].key == gdk_keyval_to_lower(key)) {
            return KEYS[i].motion;
        }
    }
    return 0;
}

static gboolean on_key_pressed(camera_controller *self, guint key, guint code G_GNUC_UNUSED,
                               GdkModifierType modifiers) {
    if (motion_of(key) == 0 || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0) {
        return GDK_EVENT_PROPAGATE;
    }
    self->held |= motion_of(key);
    cellar_viewport_wake(self->viewport);
    return GDK_EVENT_STOP;
}

static void on_key_released(camera_controller *self, guint key) {
    self->held &= ~motion_of(key);
}

/* The release of a held key would go elsewhere, and the camera would fly on. */
static void on_focus_left(camera_controller *self) {
    self->held = 0;
}

static void on_drag_begun(camera_controller *self, double x G_GNUC_UNUSED, double y G_GNUC_UNUSED,
                          GtkEventController *gesture) {
    self->drag_px[0] = 0;
    self->drag_px[1] = 0;
    gtk_widget_grab_focus(gtk_event_controller_get_widget(gesture));
}

static void on_dragged(camera_controller *self, double x, double y) {
    self->turn_px[0] += x - self->drag_px[0];
    self->turn_px[1] += y - self->drag_px[1];
    self->drag_px[0] = x;
    self->drag_px[1] = y;
    cellar_viewport_wake(self->viewport);
}

static gboolean on_scrolled(camera_controller *self, double x G_GNUC_UNUSED, double notches) {
    const double speed = cellar_viewpoint_get_speed(self->viewpoint);
    cellar_viewpoint_set_speed(self->viewpoint, speed * pow(SPEED_PER_NOTCH, -notches));
    cellar_viewport_wake(self->viewport);
    return GDK_EVENT_STOP;
}

static bool turn(camera_controller *self, cellar_camera *camera) {
    const bool turned = self->turn_px[0] != 0 || self->turn_px[1] != 0;
    const double pitch = camera->pitch_radians - self->turn_px[1] * RADIANS_PER_PIXEL;
    camera->pitch_radians = CLAMP(pitch, -G_PI_2, G_PI_2);
    camera->yaw_radians -= self->turn_px[0] * RADIANS_PER_PIXEL;
    self->turn_px[0] = 0;
    self->turn_px[1] = 0;
    return turned;
}

/* 1, 0 or -1. */
static int held_along(const camera_controller *self, motion positive, motion negative) {
    return ((self->held & positive) != 0) - ((self->held & negative) != 0);
}

static bool fly(const camera_controller *self, cellar_camera *camera, double elapsed_s) {
    const cellar_camera_axes axes = cellar_camera_get_axes(camera);
    double heading[3] = {0, held_along(self, MOTION_UP, MOTION_DOWN), 0};
    cellar_dvec_advance(heading, axes.forward, held_along(self, MOTION_FORWARD, MOTION_BACK));
    cellar_dvec_advance(heading, axes.right, held_along(self, MOTION_RIGHT, MOTION_LEFT));
    const double length = sqrt(cellar_dvec_dot(heading, heading));
    if (length == 0) {
        return false;
    }

    const double hurry = (self->held & MOTION_HURRY) != 0 ? HURRY : 1;
    const double speed = cellar_viewpoint_get_speed(self->viewpoint) * hurry;
    cellar_dvec_advance(camera->position, heading, speed * MIN(elapsed_s, MAX_STEP_S) / length);
    return true;
}

static void on_step(camera_controller *self, double elapsed_s) {
    cellar_camera camera = cellar_viewpoint_get_camera(self->viewpoint);
    const bool turned = turn(self, &camera);
    if (fly(self, &camera, elapsed_s) || turned) {
        cellar_viewpoint_move(self->viewpoint, &camera);
    }
}

void cellar_camera_controller_install(CellarViewport *viewport) {
    GtkWidget *widget = GTK_WIDGET(viewport);
    camera_controller *self = g_new0(camera_controller, 1);
    self->viewport = viewport;
    self->viewpoint = cellar_workspace_get_viewpoint(cellar_viewport_get_workspace(viewport));
    g_object_set_data_full(G_OBJECT(viewport), "cellar-camera-controller", self, g_free);
    g_signal_connect_swapped(viewport, "step", G_CALLBACK(on_step), self);

    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key_pressed), self);
    g_signal_connect_swapped(keys, "key-released", G_CALLBACK(on_key_released), self);
    gtk_widget_add_controller(widget, keys);

    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(on_focus_left), self);
    gtk_widget_add_controller(widget, focus);

    GtkGesture *drag = gtk_gesture_drag_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begun), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_dragged), self);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));

    GtkEventController *wheel = gtk_event_controller_scroll_new(
        GTK_EVENT_CONTROLLER_SCROLL_VERTICAL | GTK_EVENT_CONTROLLER_SCROLL_DISCRETE);
    g_signal_connect_swapped(wheel, "scroll", G_CALLBACK(on_scrolled), self);
    gtk_widget_add_controller(widget, wheel);
}
