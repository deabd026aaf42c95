/* Plays the example game through SDL's key events, and looks at its pixels. With
 * CELLAR_TEST_PICTURES set to a folder, it keeps there each picture that it looks at. */
#ifndef CELLAR_TESTS_EXAMPLES_PLAYER_H
#define CELLAR_TESTS_EXAMPLES_PLAYER_H

#include "docs/examples/game/game.h"

typedef struct player {
    game hamlet;
    controls keys;
} player;

/* The first call opens the one window. It returns with the walker at the start. */
void player_open(player *self, const char *cooked_path, const char *save_path);

/* One tick, and as many more as it takes for the walker to be free to move again. */
void player_step(player *self);
void player_set_key(SDL_Scancode key, bool down);
void player_hold(player *self, SDL_Scancode key, double seconds);

/* These end with the world settled and the walker at rest. */
void player_settle(player *self);
void player_press(player *self, SDL_Scancode key);
void player_go_to(player *self, double x, double z, double heading_degrees);

/* Pixels with the hues that belong to one thing each. */
typedef struct sight {
    int roofs_px; /* Red. */
    int tower_px; /* The blue-green of its copper. */
    int cloak_px; /* Deep blue. */
    int crates_px;
    double crates_x; /* Their mean place, from 0 at the left to 1 at the right. */
} sight;

sight player_look(const player *self, const char *picture_name);

#endif
