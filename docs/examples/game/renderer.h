/* Draws what the world lists, and one held asset, under a sun that casts shadows. */
#ifndef HAMLET_RENDERER_H
#define HAMLET_RENDERER_H

#include <cellar.h>

#include "shaders.h"

typedef struct renderer {
    GLuint programs[SHADER_COUNT];
    GLuint shadow_texture;
    GLuint shadow_framebuffer;
    GLuint empty_array;
} renderer;

typedef struct scene {
    int width_px;
    int height_px;
    double eye[3];
    double target[3];
    const cellar_draws *draws;
    cellar_held_asset figure;
    double figure_frame[12];
} scene;

/* On failure, SDL_GetError() says why. What it makes ends with the OpenGL context. */
bool renderer_start(renderer *self);
void renderer_draw(const renderer *self, const scene *shown);

#endif
