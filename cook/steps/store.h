/* Where products wait on disk: a cache folder that outlives the cook and that processes may share,
 * or else a temporary file. Threads: any may load and save at once. */
#ifndef CELLAR_COOK_STEPS_STORE_H
#define CELLAR_COOK_STEPS_STORE_H

#include "cook/steps/product.h"

typedef struct cellar_store cellar_store;

/* `cache_folder` may be NULL. `salt` is mixed into the entries' names: it stands for the cooker. */
cellar_store *cellar_store_new(const char *cache_folder, cellar_hash salt);
void cellar_store_free(cellar_store *store);

/* NULL if the cache has no such entry, or a damaged one. */
cellar_product *cellar_store_load(cellar_store *store, cellar_hash key);

/* A cache that cannot be written is no failure: the product goes to the temporary file. */
cellar_product *cellar_store_save(cellar_store *store, cellar_hash key, const cellar_draft *draft,
                                  GError **error);

/* Why the cache could not be written since the last call, or NULL. The caller frees it. */
char *cellar_store_take_complaint(cellar_store *store);

#endif
