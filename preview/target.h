/* The preview's own framebuffer, which has the float depth that a window's lacks. Every call needs
 * the GL context. */
#ifndef CELLAR_PREVIEW_TARGET_H
#define CELLAR_PREVIEW_TARGET_H

#include <epoxy/gl.h>
#include <glib.h>
#include <stdbool.h>

/* Start from zero. */
typedef struct cellar_target {
    int width;
    int height;
    int samples;
    GLenum format;   /* Of its colours. */
    GLuint drawn;    /* The framebuffer that is drawn to. */
    GLuint resolved; /* With several samples, the framebuffer that holds their mean. */
    GLuint renderbuffers[3];
} cellar_target;

void cellar_target_clear(cellar_target *target);

/* Binds it for drawing, remade if need be. Zero samples turn antialiasing off. */
bool cellar_target_begin(cellar_target *target, int width, int height, int samples, GLenum format,
                         GError **error);

/* Binds the finished picture as the read framebuffer. */
void cellar_target_end(const cellar_target *target);

#endif
