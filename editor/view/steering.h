/* How keys and the pointer move a camera. It needs no GTK. */
#ifndef CELLAR_EDITOR_VIEW_STEERING_H
#define CELLAR_EDITOR_VIEW_STEERING_H

#include "preview/camera.h"

typedef enum cellar_gait {
    CELLAR_GAIT_FLY,
    CELLAR_GAIT_ORBIT, /* It turns about the focus, a point straight ahead. */
    CELLAR_GAIT_WALK,  /* It moves level, for the caller to set on the ground. */
    CELLAR_GAIT_COUNT,
} cellar_gait;

/* What the user has asked for in one frame. */
typedef struct cellar_steering {
    double turn_px[2]; /* Right and down. */
    double pan[2];     /* The same, in picture heights. What is at the focus follows the pointer. */
    double zoom_notches; /* Away from the focus. */
    int forward;         /* These three are 1, 0 or -1. */
    int right;
    int up;
    double travel_m; /* How far those take it. */
} cellar_steering;

/* Says whether the camera has changed. */
bool cellar_steer(const cellar_steering *steering, cellar_gait gait, cellar_camera *camera,
                  double *focus_m);

#endif
