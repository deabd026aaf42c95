/* The rules of the game, and its use of a streamed world. */
#ifndef HAMLET_GAME_H
#define HAMLET_GAME_H

#include "physics.h"
#include "renderer.h"
#include "save.h"
#include "window.h"

enum { TICKS_PER_S = 60 };

typedef struct game {
    cellar_world *world;
    cellar_viewer_id viewer;
    physics bodies;
    renderer painter;
    const char *save_path;
    uint64_t tick;
    stance walker;
    bool has_started; /* The walker has been put somewhere. */
    bool teleported;  /* Since the last tick. */
} game;

/* Needs an OpenGL context. On failure, SDL_GetError() says why. Close the game either way. */
bool game_open(game *self, const char *cooked_path, const char *save_path, int height_px);
void game_close(game *self);

void game_tick(game *self, const controls *keys);
void game_teleport(game *self, const stance *to);
void game_draw(const game *self, int width_px, int height_px);

#endif
