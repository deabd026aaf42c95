/* A line under the picture: where the camera is, and how to move it. */
#ifndef CELLAR_EDITOR_VIEW_CAMERA_HINT_H
#define CELLAR_EDITOR_VIEW_CAMERA_HINT_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_CAMERA_HINT cellar_camera_hint_get_type()
G_DECLARE_FINAL_TYPE(CellarCameraHint, cellar_camera_hint, CELLAR, CAMERA_HINT, CellarPanel)

#endif
