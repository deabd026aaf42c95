/* The tool that turns keys, drags and the wheel into the viewpoint's flight, orbit or walk. */
#ifndef CELLAR_EDITOR_VIEW_CAMERA_CONTROLLER_H
#define CELLAR_EDITOR_VIEW_CAMERA_CONTROLLER_H

#include "editor/view/viewport.h"

/* It lasts as long as the viewport. */
void cellar_camera_controller_install(CellarViewport *viewport);

#endif
