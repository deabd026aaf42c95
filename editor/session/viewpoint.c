#include "editor/session/viewpoint.h"

static const double MIN_SPEED_M_PER_S = 0.001;
static const double MAX_SPEED_M_PER_S = 100000;
/* A jog, as in most games. */
static const double WALKING_M_PER_S = 4;
/* From any lower, the camera would often end up inside a hill. */
static const double HIGHEST_SHOWING_PITCH_RADIANS = -0.45;

struct _CellarViewpoint {
    GObject parent_instance;
    cellar_camera camera;
    bool has_jumped;
    cellar_gait gait;
    double focus_m;
    double flying_m_per_s;
    double walking_m_per_s;
};

G_DEFINE_FINAL_TYPE(CellarViewpoint, cellar_viewpoint, G_TYPE_OBJECT)

static guint moved_signal;
static guint gait_changed_signal;

CellarViewpoint *cellar_viewpoint_new(void) {
    return g_object_new(CELLAR_TYPE_VIEWPOINT, NULL);
}

cellar_camera cellar_viewpoint_get_camera(CellarViewpoint *self) {
    return self->camera;
}

void cellar_viewpoint_move(CellarViewpoint *self, const cellar_camera *camera) {
    self->camera = *camera;
    g_signal_emit(self, moved_signal, 0);
}

void cellar_viewpoint_jump(CellarViewpoint *self, const cellar_camera *camera) {
    self->has_jumped = true;
    cellar_viewpoint_move(self, camera);
}

void cellar_viewpoint_show_box(CellarViewpoint *self, const double min[3], const double max[3]) {
    cellar_camera camera = self->camera;
    camera.pitch_radians = MIN(camera.pitch_radians, HIGHEST_SHOWING_PITCH_RADIANS);
    self->focus_m = cellar_camera_show_box(&camera, min, max);
    cellar_viewpoint_stop_walking(self);
    cellar_viewpoint_jump(self, &camera);
}

bool cellar_viewpoint_take_jump(CellarViewpoint *self) {
    const bool has_jumped = self->has_jumped;
    self->has_jumped = false;
    return has_jumped;
}

cellar_gait cellar_viewpoint_get_gait(CellarViewpoint *self) {
    return self->gait;
}

void cellar_viewpoint_set_gait(CellarViewpoint *self, cellar_gait gait) {
    self->gait = gait;
    g_signal_emit(self, gait_changed_signal, 0);
}

void cellar_viewpoint_stop_walking(CellarViewpoint *self) {
    if (self->gait == CELLAR_GAIT_WALK) {
        cellar_viewpoint_set_gait(self, CELLAR_GAIT_FLY);
    }
}

double cellar_viewpoint_get_focus_m(CellarViewpoint *self) {
    return self->focus_m;
}

void cellar_viewpoint_set_focus_m(CellarViewpoint *self, double distance_m) {
    self->focus_m = distance_m;
}

static double *speed_of(CellarViewpoint *self) {
    return self->gait == CELLAR_GAIT_WALK ? &self->walking_m_per_s : &self->flying_m_per_s;
}

double cellar_viewpoint_get_speed(CellarViewpoint *self) {
    return *speed_of(self);
}

void cellar_viewpoint_set_speed(CellarViewpoint *self, double metres_per_s) {
    *speed_of(self) = CLAMP(metres_per_s, MIN_SPEED_M_PER_S, MAX_SPEED_M_PER_S);
    g_signal_emit(self, gait_changed_signal, 0);
}

static void cellar_viewpoint_class_init(CellarViewpointClass *class) {
    moved_signal = g_signal_new("moved", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
    gait_changed_signal = g_signal_new("gait-changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST,
                                       0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void cellar_viewpoint_init(CellarViewpoint *self) {
    self->camera = CELLAR_CAMERA_DEFAULT;
    self->focus_m = 1;
    self->flying_m_per_s = 1;
    self->walking_m_per_s = WALKING_M_PER_S;
}
