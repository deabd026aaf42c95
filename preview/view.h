/* What one pass looks at, and how a world position becomes a float for it.
 *
 * Transforms are made relative to `origin`, in doubles. The origin lies on a power-of-two lattice,
 * so two cells that share a vertex round it to the same float and leave no pinhole between them.
 * The shader then takes off the rest of the way to the eye. */
#ifndef CELLAR_PREVIEW_VIEW_H
#define CELLAR_PREVIEW_VIEW_H

#include "preview/camera.h"

#include <cglm/cglm.h>

enum { CELLAR_MAX_CASCADES = 3, CELLAR_VIEW_BINDING = 0, CELLAR_VIEW_SIDES = 4 };

typedef struct cellar_view {
    mat4 clip_from_eye;            /* From a position less the eye's, along the world's axes. */
    vec4 sides[CELLAR_VIEW_SIDES]; /* Planes in that space that face inward. Depth is unbounded. */
    double eye[3];
    double origin[3];
    float smallest_m; /* What has a smaller radius is left out. */
} cellar_view;

/* The uniform block of shaders/view.glsl. */
typedef struct cellar_view_uniforms {
    mat4 clip_from_eye;
    mat4 cascade_from_eye[CELLAR_MAX_CASCADES];
    vec4 cascade_texel_m;
    vec4 ray_right; /* The ray through a pixel is forward + x * right + y * up. */
    vec4 ray_up;
    vec4 ray_forward;
    vec3 eye_from_origin;
    float near_m;
    vec3 to_sun;
    int32_t cascade_count;
    float haze_per_m; /* At the world's lowest point. */
    float haze_height_m;
    float eye_height_m; /* Above that point. */
    float fog_start_m;
    float fog_strength;
    float padding;
    vec2 picture_px;
} cellar_view_uniforms;

void cellar_view_init(cellar_view *view, const double eye[3], mat4 clip_from_eye);

/* Depth is reversed and has no far plane: it is near_m over the distance ahead. In a float buffer
 * that keeps the same relative precision from the near plane to the horizon. */
void cellar_view_init_camera(cellar_view *view, const cellar_camera *camera, double aspect,
                             float near_m);

/* Sets the uniforms that differ between the passes of a frame, and sends them all to the bound
 * uniform buffer. */
void cellar_view_send(const cellar_view *view, cellar_view_uniforms *uniforms);

/* Whether any of a box may be seen. Its centre is relative to the eye. */
bool cellar_view_sees_box(const cellar_view *view, vec3 center, vec3 half_edges[3]);

#endif
