/* The runtime's promises, checked from outside: against the world as it was made, what the game has
 * asked for, and the books of the engine and the machine. A broken one fails the test. */
#ifndef CELLAR_TESTS_SIMULATION_JUDGE_H
#define CELLAR_TESTS_SIMULATION_JUDGE_H

#include "tests/runtime/simulation/session.h"

void judge_time(const session *self, double update_s);

/* Brings `drawn` and `layer_was_drawn` up to date. `before` is of the last update. */
void judge_frame(session *self, const cellar_stats *before);

/* Of a settled world that could read everything: it is as fine and as alive as was asked for. */
void judge_rest(session *self);

#endif
