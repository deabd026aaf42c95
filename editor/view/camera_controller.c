#include "editor/view/camera_controller.h"

#include "editor/view/footing.h"

#include <math.h>

static const double SPEED_PER_NOTCH = 1.3;
static const double HURRY = 4;
/* After a long frame, the camera does not leap. */
static const double MAX_STEP_S = 0.5;
/* A walker is not moved for less, so that it comes to rest. */
static const double LEAST_RISE_M = 0.005;

static const char DATA_KEY[] = "cellar-camera-controller";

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
    bool is_panning;
    cellar_steering steering; /* What the pointer has asked for since the last step. */
    bool needs_footing;       /* The camera or the ground has changed under a walker. */
    uint64_t footing_revision;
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
    if ((modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0) {
        return GDK_EVENT_PROPAGATE;
    }
    if (gdk_keyval_to_lower(key) == GDK_KEY_f) {
        gtk_widget_activate_action(GTK_WIDGET(self->viewport), "win.frame-selection", NULL);
        return GDK_EVENT_STOP;
    }
    if (motion_of(key) == 0) {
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
    self->is_panning =
        gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) == GDK_BUTTON_MIDDLE;
    if (self->is_panning && cellar_viewpoint_get_gait(self->viewpoint) == CELLAR_GAIT_FLY) {
        cellar_footing_focus_ahead(self->viewport);
    }
    gtk_widget_grab_focus(gtk_event_controller_get_widget(gesture));
}

static void on_dragged(camera_controller *self, double x, double y) {
    if (self->is_panning) {
        const double height_px = gtk_widget_get_height(GTK_WIDGET(self->viewport));
        self->steering.pan[0] += (x - self->drag_px[0]) / height_px;
        self->steering.pan[1] += (y - self->drag_px[1]) / height_px;
    } else {
        self->steering.turn_px[0] += x - self->drag_px[0];
        self->steering.turn_px[1] += y - self->drag_px[1];
    }
    self->drag_px[0] = x;
    self->drag_px[1] = y;
    cellar_viewport_wake(self->viewport);
}

static gboolean on_scrolled(camera_controller *self, double x G_GNUC_UNUSED, double notches) {
    if (cellar_viewpoint_get_gait(self->viewpoint) == CELLAR_GAIT_ORBIT) {
        self->steering.zoom_notches += notches;
    } else {
        const double speed = cellar_viewpoint_get_speed(self->viewpoint);
        cellar_viewpoint_set_speed(self->viewpoint, speed * pow(SPEED_PER_NOTCH, -notches));
    }
    cellar_viewport_wake(self->viewport);
    return GDK_EVENT_STOP;
}

/* 1, 0 or -1. */
static int held_along(const camera_controller *self, motion positive, motion negative) {
    return ((self->held & positive) != 0) - ((self->held & negative) != 0);
}

static cellar_steering take_steering(camera_controller *self, double elapsed_s) {
    cellar_steering steering = self->steering;
    self->steering = (cellar_steering){0};
    steering.forward = held_along(self, MOTION_FORWARD, MOTION_BACK);
    steering.right = held_along(self, MOTION_RIGHT, MOTION_LEFT);
    steering.up = held_along(self, MOTION_UP, MOTION_DOWN);

    const double hurry = (self->held & MOTION_HURRY) != 0 ? HURRY : 1;
    steering.travel_m =
        cellar_viewpoint_get_speed(self->viewpoint) * hurry * MIN(elapsed_s, MAX_STEP_S);
    return steering;
}

/* Says whether it has moved the camera. Finer ground may arrive under one that stands still. */
static bool set_on_ground(camera_controller *self, cellar_camera *camera) {
    const cellar_world *world =
        cellar_workspace_get_world(cellar_viewport_get_workspace(self->viewport));
    const uint64_t revision = cellar_world_draws(world)->revision;
    if (!self->needs_footing && revision == self->footing_revision) {
        return false;
    }
    self->footing_revision = revision;

    const double height =
        cellar_footing_find_step(self->viewport, camera->position) + CELLAR_EYE_HEIGHT_M;
    if (fabs(height - camera->position[1]) < LEAST_RISE_M) {
        return false;
    }
    camera->position[1] = height;
    return true;
}

static void on_moved(GObject *viewport) {
    camera_controller *self = g_object_get_data(viewport, DATA_KEY);
    self->needs_footing = true;
}

static void on_step(camera_controller *self, double elapsed_s) {
    const cellar_steering steering = take_steering(self, elapsed_s);
    const cellar_gait gait = cellar_viewpoint_get_gait(self->viewpoint);
    cellar_camera camera = cellar_viewpoint_get_camera(self->viewpoint);
    double focus_m = cellar_viewpoint_get_focus_m(self->viewpoint);

    bool has_moved = cellar_steer(&steering, gait, &camera, &focus_m);
    if (gait == CELLAR_GAIT_WALK) {
        self->needs_footing |= has_moved;
        has_moved |= set_on_ground(self, &camera);
    }
    if (has_moved) {
        cellar_viewpoint_set_focus_m(self->viewpoint, focus_m);
        cellar_viewpoint_move(self->viewpoint, &camera);
    }
    self->needs_footing = false;
}

void cellar_camera_controller_install(CellarViewport *viewport) {
    GtkWidget *widget = GTK_WIDGET(viewport);
    camera_controller *self = g_new0(camera_controller, 1);
    self->viewport = viewport;
    self->viewpoint = cellar_workspace_get_viewpoint(cellar_viewport_get_workspace(viewport));
    g_object_set_data_full(G_OBJECT(viewport), DATA_KEY, self, g_free);
    g_signal_connect_swapped(viewport, "step", G_CALLBACK(on_step), self);
    g_signal_connect_object(self->viewpoint, "moved", G_CALLBACK(on_moved), viewport,
                            G_CONNECT_SWAPPED);

    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key_pressed), self);
    g_signal_connect_swapped(keys, "key-released", G_CALLBACK(on_key_released), self);
    gtk_event_controller_set_name(keys, "camera-keys");
    gtk_widget_add_controller(widget, keys);

    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(on_focus_left), self);
    gtk_event_controller_set_name(focus, "camera-focus");
    gtk_widget_add_controller(widget, focus);

    GtkGesture *drag = gtk_gesture_drag_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begun), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_dragged), self);
    gtk_event_controller_set_name(GTK_EVENT_CONTROLLER(drag), "camera-drag");
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));

    GtkEventController *wheel = gtk_event_controller_scroll_new(
        GTK_EVENT_CONTROLLER_SCROLL_VERTICAL | GTK_EVENT_CONTROLLER_SCROLL_DISCRETE);
    g_signal_connect_swapped(wheel, "scroll", G_CALLBACK(on_scrolled), self);
    gtk_widget_add_controller(widget, wheel);
}
