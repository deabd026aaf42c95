/* Turns the keys, drags and wheel that a widget gets into a camera's flight.
 *
 * Signals:
 *   input: there is something new for cellar_camera_controller_steer(). */
#ifndef CELLAR_EDITOR_CAMERA_CONTROLLER_H
#define CELLAR_EDITOR_CAMERA_CONTROLLER_H

#include "preview/camera.h"

#include <gtk/gtk.h>

#define CELLAR_TYPE_CAMERA_CONTROLLER cellar_camera_controller_get_type()
G_DECLARE_FINAL_TYPE(CellarCameraController, cellar_camera_controller, CELLAR, CAMERA_CONTROLLER,
                     GObject)

CellarCameraController *cellar_camera_controller_new(GtkWidget *widget);

/* Applies `elapsed_s` of the input, and says whether the camera is moving. */
bool cellar_camera_controller_steer(CellarCameraController *self, cellar_camera *camera,
                                    double elapsed_s);

double cellar_camera_controller_get_speed(CellarCameraController *self);
void cellar_camera_controller_set_speed(CellarCameraController *self, double metres_per_s);

#endif
