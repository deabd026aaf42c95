/* Lets a cook that is in a hurry put off slow steps. Each has a role, such as "the proxy of this
 * cell", and the product that last played that role stands in for the new one. */
#ifndef CELLAR_COOK_STEPS_STAND_INS_H
#define CELLAR_COOK_STEPS_STAND_INS_H

#include "cook/steps/steps.h"

typedef struct cellar_stand_ins cellar_stand_ins;

/* `steps` is borrowed. */
cellar_stand_ins *cellar_stand_ins_new(cellar_steps *steps);
void cellar_stand_ins_free(cellar_stand_ins *stand_ins);

/* Before each pass over the world. */
void cellar_stand_ins_begin(cellar_stand_ins *stand_ins, bool is_hurried);

/* Whether this pass has put off any step, so that what it made is provisional. */
bool cellar_stand_ins_were_used(const cellar_stand_ins *stand_ins);

typedef struct cellar_slow_step {
    cellar_hash key;
    cellar_hash role; /* Covers all that must be the same for one product to replace another. */
    uint64_t work;    /* As in progress.h. */
    cellar_step_func build;
    void *data;
} cellar_slow_step;

/* Like cellar_steps_run(). A product that stands in has another key than the step's.
 * Threads: any number may call this at once. */
const cellar_product *cellar_stand_ins_run(cellar_stand_ins *stand_ins,
                                           const cellar_slow_step *step, GError **error);

#endif
