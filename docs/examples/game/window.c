#include "window.h"

bool window_open(window *self, int width_px, int height_px) {
    *self = (window){0};
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }

    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    self->frame = SDL_CreateWindow("Hamlet: WASD walks, E breaks, F5 saves, F9 loads",
                                   SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width_px,
                                   height_px, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    if (self->frame == NULL) {
        return false;
    }

    self->context = SDL_GL_CreateContext(self->frame);
    SDL_GL_SetSwapInterval(1);
    return self->context != NULL;
}

void window_close(window *self) {
    SDL_GL_DeleteContext(self->context);
    SDL_DestroyWindow(self->frame);
    SDL_Quit();
}

void window_read_controls(controls *keys) {
    SDL_zeroa(keys->pressed);
    keys->dragged_px = 0;

    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_KEYDOWN && !event.key.repeat) {
            keys->closed |= event.key.keysym.scancode == SDL_SCANCODE_ESCAPE;
            keys->held[event.key.keysym.scancode] = true;
            keys->pressed[event.key.keysym.scancode] = true;
        } else if (event.type == SDL_KEYUP) {
            keys->held[event.key.keysym.scancode] = false;
        } else if (event.type == SDL_MOUSEMOTION && event.motion.state != 0) {
            keys->dragged_px += event.motion.xrel;
        } else if (event.type == SDL_QUIT) {
            keys->closed = true;
        }
    }
}
