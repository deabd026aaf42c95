/* An SDL window with an OpenGL 3.3 context, and what the player does in it. */
#ifndef HAMLET_WINDOW_H
#define HAMLET_WINDOW_H

#include <SDL.h>
#include <stdbool.h>

typedef struct window {
    SDL_Window *frame;
    SDL_GLContext context;
} window;

typedef struct controls {
    bool held[SDL_NUM_SCANCODES];
    bool pressed[SDL_NUM_SCANCODES]; /* Since the last reading. */
    int dragged_px;                  /* To the right, with a mouse button down. */
    bool closed;
} controls;

/* On failure, SDL_GetError() says why. Close the window either way. */
bool window_open(window *self, int width_px, int height_px);
void window_close(window *self);

/* Brings `keys`, which starts as zeros, up to date. */
void window_read_controls(controls *keys);

#endif
