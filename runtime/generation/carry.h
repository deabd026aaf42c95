/* Spares the host the entities that a cook left alone in cells that it changed, split or merged. */
#ifndef CELLAR_RUNTIME_GENERATION_CARRY_H
#define CELLAR_RUNTIME_GENERATION_CARRY_H

#include "runtime/generation/generation.h"

/* Whether some cell has carried entities that it has not yet taken in turn. No swap may happen
 * then: two generations' marks could meet in one play blob. */
bool cellar_carry_is_pending(const cellar_generation *generation);

/* At the swap, once `generation` is planned: moves each entity that is equal in both from the
 * engaged cells of `before` to those that are due and have arrived. The host hears nothing. */
void cellar_carry_entities(cellar_generation *generation, cellar_generation *before);

#endif
