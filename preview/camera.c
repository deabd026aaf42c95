#include "preview/camera.h"

#include "preview/vector.h"

#include <glib.h>
#include <string.h>

static const double RADIANS_PER_DEGREE = G_PI / 180;
/* The share of the picture that the sphere around a box fills: some surroundings help. */
static const double BOX_FILL = 0.7;
/* Stands for the size of a world that is empty, or a single point. */
static const double EMPTY_RADIUS_M = 1;

cellar_camera_axes cellar_camera_get_axes(const cellar_camera *camera) {
    const double sin_yaw = sin(camera->yaw_radians);
    const double cos_yaw = cos(camera->yaw_radians);
    const double sin_pitch = sin(camera->pitch_radians);
    const double cos_pitch = cos(camera->pitch_radians);
    return (cellar_camera_axes){
        .right = {cos_yaw, 0, -sin_yaw},
        .up = {sin_yaw * sin_pitch, cos_pitch, cos_yaw * sin_pitch},
        .forward = {-sin_yaw * cos_pitch, sin_pitch, -cos_yaw * cos_pitch},
    };
}

double cellar_camera_half_height(const cellar_camera *camera) {
    return tan(camera->fov_degrees * RADIANS_PER_DEGREE / 2);
}

void cellar_camera_ray(const cellar_camera *camera, double aspect, double x, double y,
                       double direction[3]) {
    const cellar_camera_axes axes = cellar_camera_get_axes(camera);
    const double half_height = cellar_camera_half_height(camera);
    memcpy(direction, axes.forward, sizeof(axes.forward));
    cellar_dvec_advance(direction, axes.right, (2 * x - 1) * half_height * aspect);
    cellar_dvec_advance(direction, axes.up, (1 - 2 * y) * half_height);

    const double length = sqrt(cellar_dvec_dot(direction, direction));
    for (int axis = 0; axis < 3; axis++) {
        direction[axis] /= length;
    }
}

bool cellar_camera_project(const cellar_camera *camera, double aspect, const double point[3],
                           double out[2]) {
    const cellar_camera_axes axes = cellar_camera_get_axes(camera);
    double offset[3] = {point[0], point[1], point[2]};
    cellar_dvec_advance(offset, camera->position, -1);
    const double ahead_m = cellar_dvec_dot(offset, axes.forward);
    if (ahead_m <= 0) {
        return false;
    }

    const double height_m = 2 * ahead_m * cellar_camera_half_height(camera);
    out[0] = 0.5 + cellar_dvec_dot(offset, axes.right) / (height_m * aspect);
    out[1] = 0.5 - cellar_dvec_dot(offset, axes.up) / height_m;
    return true;
}

void cellar_camera_look_at(cellar_camera *camera, const double target[3]) {
    const double west = camera->position[0] - target[0];
    const double north = camera->position[2] - target[2];
    camera->yaw_radians = atan2(west, north);
    camera->pitch_radians = atan2(target[1] - camera->position[1], hypot(west, north));
}

void cellar_camera_take_pose(cellar_camera *camera, const double position[3],
                             const double direction[3]) {
    double target[3];
    bool has_direction = false;
    for (int axis = 0; axis < 3; axis++) {
        camera->position[axis] = position[axis];
        target[axis] = position[axis] + direction[axis];
        has_direction |= direction[axis] != 0;
    }
    if (has_direction) {
        cellar_camera_look_at(camera, target);
    }
}

double cellar_camera_show_box(cellar_camera *camera, const double min[3], const double max[3]) {
    const double diagonal_m = cellar_dvec_distance(min, max);
    const double radius_m = diagonal_m > 0 ? diagonal_m / 2 : EMPTY_RADIUS_M;
    const double half_fov_radians = camera->fov_degrees * RADIANS_PER_DEGREE / 2;
    const double distance_m = radius_m / (sin(half_fov_radians) * BOX_FILL);

    for (int axis = 0; axis < 3; axis++) {
        camera->position[axis] = (min[axis] + max[axis]) / 2;
    }
    const cellar_camera_axes axes = cellar_camera_get_axes(camera);
    cellar_dvec_advance(camera->position, axes.forward, -distance_m);
    return distance_m;
}

double cellar_camera_clearance_m(const cellar_camera *camera, const cellar_world *world) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);

    const double *eye = camera->position;
    double ground_m = 0;
    if (cellar_world_ground(world, eye[0], eye[2], &ground_m) != CELLAR_GROUND_NONE) {
        return fabs(eye[1] - ground_m);
    }
    return cellar_dvec_distance_to_box(eye, info.bounds_min, info.bounds_max);
}

void cellar_bounds_center(const cellar_world_info *world, double out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = (world->bounds_min[axis] + world->bounds_max[axis]) / 2;
    }
}

double cellar_bounds_radius_m(const cellar_world_info *world) {
    const double radius_m = cellar_dvec_distance(world->bounds_min, world->bounds_max) / 2;
    return radius_m > 0 ? radius_m : EMPTY_RADIUS_M;
}
