/* The view that shows a whole world. It needs no GL, and nothing of the world to be loaded. */
#ifndef CELLAR_PREVIEW_FRAMING_H
#define CELLAR_PREVIEW_FRAMING_H

#include "preview/camera.h"

/* Looks down on `target` from the south-east, from just far enough to show all of the world in a
 * picture `aspect` times as wide as it is high. With no target, the world is centred. */
void cellar_camera_frame(cellar_camera *camera, const cellar_world *world, const double *target,
                         double aspect);

#endif
