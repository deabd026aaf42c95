/* Takes a world from one generation to the next, as a provider's windows follow the viewers.
 *
 *   building    a worker makes the heir's catalog and tables
 *   loading     the old is planned in less memory, and drawn, while the heir's base comes in
 *   (the swap)  in one frame; what both have stays resident and active
 *   retiring    what only the old one had is deactivated and released, a slice at a time
 *   disposing   a worker frees its tables
 *
 * So there are never more than two, and room for both is set aside when the world opens.
 * In a world without a provider these functions do nothing. */
#ifndef CELLAR_RUNTIME_SUCCESSION_H
#define CELLAR_RUNTIME_SUCCESSION_H

#include "runtime/plan.h"

typedef struct cellar_succession cellar_succession;

/* Once the first generation is open. Adds what the budget must set aside to *reserved_bytes.
 * False when out of memory. */
bool cellar_succession_open(cellar_world *world, uint64_t *reserved_bytes);

/* After the workers have stopped, and before the world's generation is closed. */
void cellar_succession_close(cellar_world *world);

/* Lets go of all that the other generation holds, for a reset. */
void cellar_succession_halt(cellar_world *world);

/* Before each frame's plan, which it may ask for. */
void cellar_succession_advance(cellar_world *world, bool at_rest);

/* If the heir is ready, swaps it in, plans it and returns true. Otherwise it takes what the heir
 * needs out of input->memory_bytes, and leaves the planning to the caller. */
bool cellar_succession_swap(cellar_world *world, cellar_plan_input *input);

/* The other generation's turns: with the host, and with the loader. */
void cellar_succession_retire(cellar_world *world);
void cellar_succession_request(cellar_world *world);

bool cellar_succession_is_busy(const cellar_world *world);

/* The last heir did not fit a budget. */
bool cellar_succession_is_refused(const cellar_world *world);

/* Whether the generation knows all that is within the horizon of a point, or of every viewer. */
bool cellar_succession_covers(const cellar_world *world, const double point[3]);
bool cellar_succession_covers_viewers(const cellar_world *world);

/* As cellar_stats has it. With a provider: all within the horizon is drawn. */
bool cellar_succession_has_picture(const cellar_world *world);

#endif
