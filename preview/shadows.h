/* The sun's shadows: depth maps of spheres ahead of the camera, each wider than the last. Every
 * call needs the GL context. */
#ifndef CELLAR_PREVIEW_SHADOWS_H
#define CELLAR_PREVIEW_SHADOWS_H

#include "preview/surfaces.h"

typedef struct cellar_shadows cellar_shadows;

/* Each map is `side_px` square. There are at most CELLAR_MAX_CASCADES. */
cellar_shadows *cellar_shadows_new(int cascade_count, int side_px);
void cellar_shadows_free(cellar_shadows *shadows);

/* Redraws the maps that the camera has left or whose world has changed, binds them to
 * CELLAR_SHADOW_UNIT and describes them in `uniforms`, from which it takes the sun. It changes the
 * framebuffer and the viewport. */
void cellar_shadows_update(cellar_shadows *shadows, cellar_surfaces *surfaces,
                           const cellar_world *world, const cellar_camera *camera,
                           cellar_view_uniforms *uniforms);

#endif
