/* Two generations in one budget: the one that is drawn, and an heir whose cut is coming in.
 *
 * The heir is planned first. It gets its base, its play, and the detail that fits into what is free
 * and a share of the rest. The old is planned in what is left. What both want is paid for once, so
 * after a small edit neither is any coarser. */
#ifndef CELLAR_RUNTIME_GENERATION_OVERLAP_H
#define CELLAR_RUNTIME_GENERATION_OVERLAP_H

#include "runtime/generation/heir.h"
#include "runtime/host/scheduler.h"

/* Its tables are in the heir's arena, each by the blobs of one generation. */
typedef struct cellar_overlap {
    bool *old_holds;   /* In its own plan. */
    bool *old_is_paid; /* In the heir's plan. */
    bool *heir_holds;  /* The same two, the other way round. */
    bool *heir_is_paid;
    bool *is_inherited;       /* By the heir's blob: the old has it too. */
    cellar_plan_sharing left; /* What the heir's plan leaves to the old. */
} cellar_overlap;

typedef struct cellar_overlap_progress {
    bool is_waiting; /* For something that may yet come. */
    bool is_failing; /* A blob that the heir needs has failed... */
    bool is_stuck;   /* ...too often to be waited for, and there is no swap without it. */
} cellar_overlap_progress;

/* For the worker that has prepared the heir. False when out of memory. */
bool cellar_overlap_prepare(cellar_overlap *overlap, cellar_heir *heir,
                            const cellar_generation *before);

/* Plans the heir. `input` is for the world's generation alone, with room for both bases.
 * With each step of `haste` the heir gets a quarter as much memory for detail that is new. */
void cellar_overlap_plan(cellar_overlap *overlap, cellar_heir *heir,
                         const cellar_generation *before, cellar_plan_input input, uint32_t haste);

/* Makes the batches of the heir's cells while there is time, and says what is lacking.
 * `has_picture` is the old generation's, which a swap must not lose. */
cellar_overlap_progress cellar_overlap_judge(const cellar_overlap *overlap,
                                             cellar_generation *generation,
                                             const cellar_scheduler *scheduler, bool has_picture);

#endif
