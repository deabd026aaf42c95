#include "editor/camera_controller.h"

#include "preview/vector.h"

static const double RADIANS_PER_PIXEL = 0.004;
static const double SPEED_PER_NOTCH = 1.3;
static const double HURRY = 4;
static const double MIN_SPEED_M_PER_S = 0.001;
static const double MAX_SPEED_M_PER_S = 100000;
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

struct _CellarCameraController {
    GObject parent_instance;
    guint held; /* motion */
    double speed_m_per_s;
    double drag_px[2]; /* From where the drag began. */
    double turn_px[2]; /* The part of it that the camera has not been given. */
};

G_DEFINE_FINAL_TYPE(CellarCameraController, cellar_camera_controller, G_TYPE_OBJECT)

static guint input_signal;

static guint motion_of(guint key) {
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        if (KEYS[i].key == gdk_keyval_to_lower(key)) {
            return KEYS[i].motion;
        }
    }
    return 0;
}

static gboolean on_key_pressed(CellarCameraController *self, guint key, guint code G_GNUC_UNUSED,
                               GdkModifierType modifiers) {
    if (motion_of(key) == 0 || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0) {
        return GDK_EVENT_PROPAGATE;
    }
    self->held |= motion_of(key);
    g_signal_emit(self, input_signal, 0);
    return GDK_EVENT_STOP;
}

static void on_key_released(CellarCameraController *self, guint key) {
    self->held &= ~motion_of(key);
}

/* The release of a held key would go elsewhere, and the camera would fly on. */
static void on_focus_left(CellarCameraController *self) {
    self->held = 0;
}

static void on_drag_begun(CellarCameraController *self, double x G_GNUC_UNUSED,
                          double y G_GNUC_UNUSED, GtkEventController *gesture) {
    self->drag_px[0] = 0;
    self->drag_px[1] = 0;
    gtk_widget_grab_focus(gtk_event_controller_get_widget(gesture));
}

static void on_dragged(CellarCameraController *self, double x, double y) {
    self->turn_px[0] += x - self->drag_px[0];
    self->turn_px[1] += y - self->drag_px[1];
    self->drag_px[0] = x;
    self->drag_px[1] = y;
    g_signal_emit(self, input_signal, 0);
}

static gboolean on_scrolled(CellarCameraController *self, double x G_GNUC_UNUSED, double notches) {
    cellar_camera_controller_set_speed(self, self->speed_m_per_s * pow(SPEED_PER_NOTCH, -notches));
    g_signal_emit(self, input_signal, 0);
    return GDK_EVENT_STOP;
}

static void connect_to(CellarCameraController *self, gpointer controller, const char *signal,
                       GCallback handler) {
    g_signal_connect_object(controller, signal, handler, self, G_CONNECT_SWAPPED);
}

CellarCameraController *cellar_camera_controller_new(GtkWidget *widget) {
    CellarCameraController *self = g_object_new(CELLAR_TYPE_CAMERA_CONTROLLER, NULL);

    GtkEventController *keys = gtk_event_controller_key_new();
    connect_to(self, keys, "key-pressed", G_CALLBACK(on_key_pressed));
    connect_to(self, keys, "key-released", G_CALLBACK(on_key_released));
    gtk_widget_add_controller(widget, keys);

    GtkEventController *focus = gtk_event_controller_focus_new();
    connect_to(self, focus, "leave", G_CALLBACK(on_focus_left));
    gtk_widget_add_controller(widget, focus);

    GtkGesture *drag = gtk_gesture_drag_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    connect_to(self, drag, "drag-begin", G_CALLBACK(on_drag_begun));
    connect_to(self, drag, "drag-update", G_CALLBACK(on_dragged));
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));

    GtkEventController *wheel = gtk_event_controller_scroll_new(
        GTK_EVENT_CONTROLLER_SCROLL_VERTICAL | GTK_EVENT_CONTROLLER_SCROLL_DISCRETE);
    connect_to(self, wheel, "scroll", G_CALLBACK(on_scrolled));
    gtk_widget_add_controller(widget, wheel);
    return self;
}

static bool turn(CellarCameraController *self, cellar_camera *camera) {
    const bool turned = self->turn_px[0] != 0 || self->turn_px[1] != 0;
    const double pitch = camera->pitch_radians - self->turn_px[1] * RADIANS_PER_PIXEL;
    camera->pitch_radians = CLAMP(pitch, -G_PI_2, G_PI_2);
    camera->yaw_radians -= self->turn_px[0] * RADIANS_PER_PIXEL;
    self->turn_px[0] = 0;
    self->turn_px[1] = 0;
    return turned;
}

/* 1, 0 or -1. */
static int held_along(const CellarCameraController *self, motion positive, motion negative) {
    return ((self->held & positive) != 0) - ((self->held & negative) != 0);
}

static bool fly(const CellarCameraController *self, cellar_camera *camera, double elapsed_s) {
    const cellar_camera_axes axes = cellar_camera_get_axes(camera);
    double heading[3] = {0, held_along(self, MOTION_UP, MOTION_DOWN), 0};
    cellar_dvec_advance(heading, axes.forward, held_along(self, MOTION_FORWARD, MOTION_BACK));
    cellar_dvec_advance(heading, axes.right, held_along(self, MOTION_RIGHT, MOTION_LEFT));
    const double length = sqrt(cellar_dvec_dot(heading, heading));
    if (length == 0) {
        return false;
    }

    const double speed = self->speed_m_per_s * ((self->held & MOTION_HURRY) != 0 ? HURRY : 1);
    cellar_dvec_advance(camera->position, heading, speed * MIN(elapsed_s, MAX_STEP_S) / length);
    return true;
}

bool cellar_camera_controller_steer(CellarCameraController *self, cellar_camera *camera,
                                    double elapsed_s) {
    const bool turned = turn(self, camera);
    return fly(self, camera, elapsed_s) || turned;
}

double cellar_camera_controller_get_speed(CellarCameraController *self) {
    return self->speed_m_per_s;
}

void cellar_camera_controller_set_speed(CellarCameraController *self, double metres_per_s) {
    self->speed_m_per_s = CLAMP(metres_per_s, MIN_SPEED_M_PER_S, MAX_SPEED_M_PER_S);
}

static void cellar_camera_controller_class_init(CellarCameraControllerClass *class) {
    input_signal = g_signal_new("input", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void cellar_camera_controller_init(CellarCameraController *self) {
    self->speed_m_per_s = 1;
}
