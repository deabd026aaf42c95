/* A generation that is to follow another, and what passes from the one to the other: resources by
 * their identity; and by their ids the layers' switches, the last plan and the active entities. */
#ifndef CELLAR_RUNTIME_HEIR_H
#define CELLAR_RUNTIME_HEIR_H

#include "runtime/cut.h"
#include "runtime/lookup.h"

/* Its tables are in the generation's arena. */
typedef struct cellar_heir {
    cellar_generation *generation;
    cellar_cut cut;
    cellar_lookup cells;
    cellar_plan last;     /* The last plan of the generation before, in this one's cells. */
    uint64_t extra_bytes; /* Of its base, beyond the base of the one before. */
} cellar_heir;

/* Makes the tables of a generation that has just its catalog. Of `before` it reads only what never
 * changes, so a worker may do this while that one is in use. False when out of memory. */
bool cellar_heir_prepare(cellar_heir *heir, cellar_generation *generation,
                         const cellar_generation *before, const cellar_world_placement *placement);

/* Makes the shared resources the heir's own, moves the cells whose entities are unchanged to its
 * list of the engaged, and fills `last`. The rest of `before` is left to be wound up. */
void cellar_heir_take_over(cellar_heir *heir, cellar_generation *before);

#endif
