#include "preview/target.h"

#include "preview/error.h"

enum { DRAWN_COLOR, DRAWN_DEPTH, RESOLVED_COLOR };

void cellar_target_clear(cellar_target *target) {
    glDeleteFramebuffers(1, &target->drawn);
    glDeleteFramebuffers(1, &target->resolved);
    glDeleteRenderbuffers(G_N_ELEMENTS(target->renderbuffers), target->renderbuffers);
    *target = (cellar_target){0};
}

static void attach(const cellar_target *target, int index, GLenum attachment, GLenum format,
                   int samples) {
    glBindRenderbuffer(GL_RENDERBUFFER, target->renderbuffers[index]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, target->width,
                                     target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER,
                              target->renderbuffers[index]);
}

static bool make(cellar_target *target) {
    glGenRenderbuffers(G_N_ELEMENTS(target->renderbuffers), target->renderbuffers);
    if (target->samples > 0) {
        glGenFramebuffers(1, &target->resolved);
        glBindFramebuffer(GL_FRAMEBUFFER, target->resolved);
        attach(target, RESOLVED_COLOR, GL_COLOR_ATTACHMENT0, target->format, 0);
    }

    glGenFramebuffers(1, &target->drawn);
    glBindFramebuffer(GL_FRAMEBUFFER, target->drawn);
    attach(target, DRAWN_COLOR, GL_COLOR_ATTACHMENT0, target->format, target->samples);
    attach(target, DRAWN_DEPTH, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, target->samples);
    return glGetError() == GL_NO_ERROR &&
           glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

bool cellar_target_begin(cellar_target *target, int width, int height, int samples, GLenum format,
                         GError **error) {
    if (target->width != width || target->height != height || target->samples != samples ||
        target->format != format) {
        cellar_target_clear(target);
        *target =
            (cellar_target){.width = width, .height = height, .samples = samples, .format = format};
        if (!make(target)) {
            cellar_target_clear(target);
            g_set_error(error, CELLAR_PREVIEW_ERROR, CELLAR_PREVIEW_ERROR_GL,
                        "%s cannot hold a picture of %dx%d pixels; make it smaller",
                        (const char *)glGetString(GL_RENDERER), width, height);
            return false;
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->drawn);
    glViewport(0, 0, width, height);
    return true;
}

void cellar_target_end(const cellar_target *target) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->drawn);
    if (target->samples > 0) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->resolved);
        glBlitFramebuffer(0, 0, target->width, target->height, 0, 0, target->width, target->height,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, target->resolved);
    }
}
