/* Draws a streaming world with OpenGL 3.3. Every call needs the same GL context to be current. */
#ifndef CELLAR_PREVIEW_RENDERER_H
#define CELLAR_PREVIEW_RENDERER_H

#include "preview/camera.h"
#include "preview/colliders.h"
#include "preview/look.h"

#include <glib.h>

typedef enum cellar_quality {
    CELLAR_QUALITY_FULL,
    CELLAR_QUALITY_FAST, /* No antialiasing, and fewer shadows: for flying on a software renderer.
                          */
} cellar_quality;

typedef struct cellar_shot {
    cellar_camera camera;
    int width;
    int height;
    int line_width_px; /* Default: 1, which is all that some drivers can draw. */
    cellar_look look;
    const cellar_marks *marks; /* Optional. Unlike the overlay's boxes, nothing hides them. */
    const cellar_colliders *colliders; /* Optional: the stage's, for the collision guide. */
    /* For pictures that are measured: a flat colour in place of the sky, and no haze, shadows or
     * antialiasing, so that a pixel is either the background or a surface. */
    bool has_background;
    uint32_t background; /* 0xRRGGBB */
    /* For pictures that follow each other: splats are sorted on another thread, and if that takes
     * longer than `patience_s`, they are drawn in the last order. Otherwise the picture waits. */
    bool may_lag;
    double patience_s;
} cellar_shot;

typedef struct cellar_renderer cellar_renderer;

/* Whether the current context draws on the processor. */
bool cellar_gl_is_software(void);

/* A renderer serves one world, whose shadows it keeps. Fails if the context is too old. */
cellar_renderer *cellar_renderer_new(cellar_quality quality, GError **error);
void cellar_renderer_free(cellar_renderer *renderer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_renderer, cellar_renderer_free)

/* Draws a world that cellar_stage_open() opened into the renderer's own framebuffer, and leaves
 * that bound for reading. */
bool cellar_renderer_draw(cellar_renderer *renderer, const cellar_world *world,
                          const cellar_shot *shot, GError **error);

/* Whether the last picture's splats were in an earlier order; and if so, whether drawing again
 * would now bring a newer one. Neither needs the context. */
bool cellar_renderer_lags(const cellar_renderer *renderer);
bool cellar_renderer_has_newer_order(const cellar_renderer *renderer);

#endif
