/* The header bar's buttons for the camera.
 *
 * Actions: win.gait ("fly", "orbit" or "walk"), win.frame-world, win.frame-selection, win.ask-place
 * and win.go-to (a text that cellar_place_parse() reads). */
#ifndef CELLAR_EDITOR_VIEW_CAMERA_CONTROLS_H
#define CELLAR_EDITOR_VIEW_CAMERA_CONTROLS_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_CAMERA_CONTROLS cellar_camera_controls_get_type()
G_DECLARE_FINAL_TYPE(CellarCameraControls, cellar_camera_controls, CELLAR, CAMERA_CONTROLS,
                     CellarPanel)

#endif
