/* Runs pure steps. A step's key covers all that it depends on, so each key is built once: by this
 * cook, by an earlier one, or by another process that shares the cache. */
#ifndef CELLAR_COOK_STEPS_STEPS_H
#define CELLAR_COOK_STEPS_STEPS_H

#include "cook/steps/key.h"
#include "cook/steps/store.h"

typedef struct cellar_steps cellar_steps;

/* Fills the draft from the inputs in `data`, and from nothing else. */
typedef bool (*cellar_step_func)(void *data, cellar_draft *draft, GError **error);

/* `store` is borrowed. */
cellar_steps *cellar_steps_new(cellar_store *store);
void cellar_steps_free(cellar_steps *steps);

/* The product belongs to `steps`. A thread that asks for a key which another is building waits for
 * it. A failure is not remembered.
 * Threads: any number may call this at once. */
const cellar_product *cellar_steps_run(cellar_steps *steps, cellar_hash key, cellar_step_func build,
                                       void *data, GError **error);

/* The product if it exists already, else NULL. */
const cellar_product *cellar_steps_find(cellar_steps *steps, cellar_hash key);

/* Whether the product had to be built since the last sweep. */
bool cellar_steps_built(cellar_steps *steps, const cellar_product *product);

/* Stores a product whose key became known only while it was built. */
const cellar_product *cellar_steps_put(cellar_steps *steps, cellar_hash key,
                                       const cellar_draft *draft, GError **error);

/* Frees the products that were neither asked for nor kept since the last sweep. NULL may be kept.
 * Threads: no other may be using the steps. */
void cellar_steps_keep(cellar_steps *steps, const cellar_product *product);
void cellar_steps_sweep(cellar_steps *steps);

#endif
