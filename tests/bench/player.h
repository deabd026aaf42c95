/* A game that does nothing but stream, on real workers and real files, and times its updates. */
#ifndef CELLAR_TESTS_BENCH_PLAYER_H
#define CELLAR_TESTS_BENCH_PLAYER_H

#include "runtime/sim/route.h"
#include "tests/bench/bench.h"

#include <cellar.h>

#define PLAYER_FRAME_S (1.0 / 60)
#define PLAYER_BUDGET_MS 1.0

enum { PLAYER_ENTITY_SLOTS = 1024 };

typedef struct player {
    cellar_world *world;
    double now_s;
    cellar_stats stats;
    GArray *updates_ms;                          /* The thread's processor time in each update. */
    cellar_entity entities[PLAYER_ENTITY_SLOTS]; /* Copied, as a game would, and never read. */
} player;

/* The world's route.csv. The caller owns it. */
cellar_route *player_read_route(const bench_world *world);

/* With the default settings. `self` must not move until it is closed. */
void player_open(player *self, const bench_world *world);
void player_close(player *self);

void player_update(player *self);

/* Does not sleep out the frame, but lets the workers finish as if it had. */
void player_frame(player *self);
void player_settle(player *self);

#endif
