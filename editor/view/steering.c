#include "editor/view/steering.h"

#include "preview/vector.h"

#include <glib.h>

static const double RADIANS_PER_PIXEL = 0.004;
static const double ZOOM_PER_NOTCH = 1.2;
static const double MIN_FOCUS_M = 0.01;
static const double MAX_FOCUS_M = 1e8;

static void advance(cellar_camera *camera, double distance_m) {
    const cellar_camera_axes axes = cellar_camera_get_axes(camera);
    cellar_dvec_advance(camera->position, axes.forward, distance_m);
}

/* About a point `pivot_m` ahead. */
static bool turn(const double turn_px[2], double pivot_m, cellar_camera *camera) {
    if (turn_px[0] == 0 && turn_px[1] == 0) {
        return false;
    }
    advance(camera, pivot_m);
    const double pitch = camera->pitch_radians - turn_px[1] * RADIANS_PER_PIXEL;
    camera->pitch_radians = CLAMP(pitch, -G_PI_2, G_PI_2);
    camera->yaw_radians -= turn_px[0] * RADIANS_PER_PIXEL;
    advance(camera, -pivot_m);
    return true;
}

static bool pan(const double shift[2], double focus_m, cellar_camera *camera) {
    const cellar_camera_axes axes = cellar_camera_get_axes(camera);
    const double picture_height_m = 2 * focus_m * cellar_camera_half_height(camera);
    cellar_dvec_advance(camera->position, axes.right, -shift[0] * picture_height_m);
    cellar_dvec_advance(camera->position, axes.up, shift[1] * picture_height_m);
    return shift[0] != 0 || shift[1] != 0;
}

static bool zoom(double notches, cellar_camera *camera, double *focus_m) {
    if (notches == 0) {
        return false;
    }
    const double wanted_m =
        CLAMP(*focus_m * pow(ZOOM_PER_NOTCH, notches), MIN_FOCUS_M, MAX_FOCUS_M);
    advance(camera, *focus_m - wanted_m);
    *focus_m = wanted_m;
    return true;
}

/* Only a flight follows the gaze up and down: an orbit's focus slides over the ground. */
static bool travel(const cellar_steering *steering, cellar_gait gait, cellar_camera *camera) {
    cellar_camera facing = *camera;
    if (gait != CELLAR_GAIT_FLY) {
        facing.pitch_radians = 0;
    }
    const cellar_camera_axes axes = cellar_camera_get_axes(&facing);
    double heading[3] = {0, gait == CELLAR_GAIT_WALK ? 0 : steering->up, 0};
    cellar_dvec_advance(heading, axes.forward, steering->forward);
    cellar_dvec_advance(heading, axes.right, steering->right);

    const double length = sqrt(cellar_dvec_dot(heading, heading));
    if (length == 0) {
        return false;
    }
    cellar_dvec_advance(camera->position, heading, steering->travel_m / length);
    return true;
}

bool cellar_steer(const cellar_steering *steering, cellar_gait gait, cellar_camera *camera,
                  double *focus_m) {
    bool changed = turn(steering->turn_px, gait == CELLAR_GAIT_ORBIT ? *focus_m : 0, camera);
    if (gait != CELLAR_GAIT_WALK) {
        changed |= pan(steering->pan, *focus_m, camera);
        changed |= zoom(steering->zoom_notches, camera, focus_m);
    }
    return travel(steering, gait, camera) || changed;
}
