/* Where products wait on disk: a cache folder that outlives the cook and that processes may share,
 * or else a temporary file. Threads: any may load, save and read at once. */
#ifndef CELLAR_COOK_STEPS_STORE_H
#define CELLAR_COOK_STEPS_STORE_H

#include "cook/steps/product.h"

/* Room for several large worlds, each with its recent edits. */
#define CELLAR_STORE_DEFAULT_MAX_BYTES (UINT64_C(10) << 30)

/* `cache_folder` may be NULL. `salt` is mixed into the entries' names: it stands for the cooker. */
cellar_store *cellar_store_new(const char *cache_folder, cellar_hash salt);

/* Free its products first. */
void cellar_store_free(cellar_store *store);

/* NULL if the cache has no such entry, or a damaged one. */
cellar_product *cellar_store_load(cellar_store *store, cellar_hash key);

/* A cache that cannot be written is no failure: the product goes to the temporary file. */
cellar_product *cellar_store_save(cellar_store *store, cellar_hash key, const cellar_draft *draft,
                                  GError **error);

/* Whether a product's entry was pruned or damaged after it was loaded or saved, and reading a blob
 * of it failed. What the run made of that failure must not be published. */
bool cellar_store_has_lost(cellar_store *store);

/* For repeating such a run, once every product is freed: until it ends, products get a private
 * copy of their blobs, so that whatever befalls the cache cannot fail it again. */
void cellar_store_distrust_cache(cellar_store *store);

/* Tidies the cache, and prunes it to `max_bytes`; the entries of living products go last. Returns
 * a warning about the cache, which the caller frees, or NULL.
 * Threads: no other may be using the store. */
char *cellar_store_end_run(cellar_store *store, uint64_t max_bytes);

/* For product.c: the work of cellar_blob_ref_read() and of cellar_product_free(). */
bool cellar_store_read_blob(cellar_blob_ref blob, void *stored, GError **error);
void cellar_store_release(const cellar_product *product);

#endif
