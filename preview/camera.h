/* Where a picture is taken from. It needs no GL. */
#ifndef CELLAR_PREVIEW_CAMERA_H
#define CELLAR_PREVIEW_CAMERA_H

#include <cellar.h>

/* Start from CELLAR_CAMERA_DEFAULT, which looks north. A camera never rolls. */
typedef struct cellar_camera {
    double position[3];
    double yaw_radians;   /* Right-handed about Y: turning left raises it. */
    double pitch_radians; /* Up from the horizon. */
    double fov_degrees;   /* Vertical. */
} cellar_camera;

#define CELLAR_CAMERA_DEFAULT ((cellar_camera){.fov_degrees = CELLAR_DEFAULT_FOV_DEGREES})

typedef struct cellar_camera_axes {
    double right[3];
    double up[3];
    double forward[3];
} cellar_camera_axes;

cellar_camera_axes cellar_camera_get_axes(const cellar_camera *camera);

/* Half the picture's height, one metre ahead. */
double cellar_camera_half_height(const cellar_camera *camera);

/* In these two, places in the picture run from 0 to 1, from the top left. The direction has a
 * length of 1. Projecting fails for a point that is not ahead of the eye. */
void cellar_camera_ray(const cellar_camera *camera, double aspect, double x, double y,
                       double direction[3]);
bool cellar_camera_project(const cellar_camera *camera, double aspect, const double point[3],
                           double out[2]);

/* Turns the camera where it stands. */
void cellar_camera_look_at(cellar_camera *camera, const double target[3]);

/* Stands there, and looks that way unless the direction is zero. */
void cellar_camera_take_pose(cellar_camera *camera, const double position[3],
                             const double direction[3]);

/* Moves the camera, without turning it, to where the box fills most of the picture. Returns how
 * far it then is from the box's centre. */
double cellar_camera_show_box(cellar_camera *camera, const double min[3], const double max[3]);

/* How far the camera is from the ground, or from the world's box: the scale of what it sees. */
double cellar_camera_clearance_m(const cellar_camera *camera, const cellar_world *world);

/* The sphere around a world's bounds. The radius is never zero. */
void cellar_bounds_center(const cellar_world_info *world, double out[3]);
double cellar_bounds_radius_m(const cellar_world_info *world);

#endif
