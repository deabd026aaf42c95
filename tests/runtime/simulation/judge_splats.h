/* The judge's part for Gaussian splats. */
#ifndef CELLAR_TESTS_SIMULATION_JUDGE_SPLATS_H
#define CELLAR_TESTS_SIMULATION_JUDGE_SPLATS_H

#include "tests/runtime/simulation/session.h"

/* Every batch of the cut, of the fading cells and of the props is a piece of the edition that is
 * drawn, with its own bands, all held by the engine. At rest it has just the bands asked for. */
void judge_splats(session *self, bool at_rest);

#endif
