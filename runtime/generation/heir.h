/* A generation that is to follow another, and what passes from the one to the other: resources by
 * their identity; and by their ids the layers' switches, the overrides, the held assets, the last
 * plan and the active entities. */
#ifndef CELLAR_RUNTIME_GENERATION_HEIR_H
#define CELLAR_RUNTIME_GENERATION_HEIR_H

#include "runtime/base/lookup.h"
#include "runtime/draw/cut.h"

/* The cut is in the generation's arena. The other tables end with the succession. */
typedef struct cellar_heir {
    cellar_generation *generation;
    cellar_model_cut cut;
    cellar_arena arena;
    uint32_t *cells;      /* By the cell before: this one's of that name, or CELLAR_NO_INDEX. */
    uint32_t *successors; /* By the blob before: this one's that shares it, or CELLAR_NO_INDEX. */
    cellar_plan last;     /* The last plan of the generation before, in this one's cells. */
    uint64_t extra_bytes; /* Of its base, beyond the base of the one before. */
} cellar_heir;

/* Makes the tables of a generation that has just its catalog. Of `before` it reads only what never
 * changes, so a worker may do this while that one is in use. False when out of memory. */
bool cellar_heir_prepare(cellar_heir *heir, cellar_generation *generation,
                         const cellar_generation *before, const cellar_world_placement *placement);

/* Plans the heir with an input that was made for `before`, whose switches and last plan it takes.
 */
void cellar_heir_plan(cellar_heir *heir, const cellar_generation *before,
                      const cellar_plan_input *input);

/* Moves the cells whose play is unchanged to the heir's list of the engaged. */
void cellar_heir_take_entities(cellar_heir *heir, cellar_generation *before);

#endif
