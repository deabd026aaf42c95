/* What a seed's game and machine are like, and what its players do. */
#ifndef CELLAR_TESTS_SIMULATION_SCRIPT_H
#define CELLAR_TESTS_SIMULATION_SCRIPT_H

#include "tests/runtime/simulation/session.h"

/* A session to be opened, on a machine and with an engine that do nothing wrong. */
session script_calm_session(const archive *world, uint32_t seed);

/* The same game, with this seed's choice of faults. */
session script_rough_session(const archive *world, uint32_t seed);

/* Plays the seed's frames, in which nothing depends on what the runtime does. With `due_digest`,
 * folds into it which cells are due, every few frames. */
void script_play(session *game, uint32_t seed, bool lockstep, uint64_t *due_digest);

/* An ordinary game: no tight budget, and one player at the origin. */
situation script_plain_situation(void);

#endif
