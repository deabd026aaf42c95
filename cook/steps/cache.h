/* A cache's folder, which any number of processes may read, add to and prune at once:
 *
 *     3f/3f9c…08          an entry. It may vanish at any time, and a small one be seen unfinished
 *     cellar-usage        what the entries weigh, so that a cook need not look at them all
 *     unfinished/ID       locked by a cook that has added entries and not yet counted them
 *     unfinished/ID.N     a large entry that it is writing, and will rename
 *
 * Nothing is synced: after a power cut, checksums tell which entries to build again. */
#ifndef CELLAR_COOK_STEPS_CACHE_H
#define CELLAR_COOK_STEPS_CACHE_H

#include "cook/steps/cache_entries.h"

typedef struct cellar_cache cellar_cache;

cellar_cache *cellar_cache_new(const char *folder);
void cellar_cache_free(cellar_cache *cache);

/* Fills a new file, or fails and leaves the cause in errno. */
typedef bool (*cellar_cache_write_func)(int fd, const void *data);

/* Adds or replaces the entry at `path`. On failure the cause is in errno.
 * Threads: any may call this at once. */
bool cellar_cache_add(cellar_cache *cache, const char *path, cellar_cache_write_func write_entry,
                      const void *data);

/* A quicker way for a small entry: every rename in a file system waits for the others. It fails if
 * the entry exists or its subfolder does not, and then the way above is left.
 * Threads: any may call this at once. */
bool cellar_cache_add_in_place(cellar_cache *cache, const char *path, const void *bytes,
                               size_t size);

/* Returns a new set of the paths of the entries that this process needs. */
typedef GHashTable *(*cellar_cache_in_use_func)(void *data);

/* Clears what killed cooks left, counts what this one added, and prunes if that passes `max_bytes`.
 * Returns what the entries in use weighed if they alone passed it, else 0.
 * Threads: none may be adding meanwhile. */
uint64_t cellar_cache_tidy(cellar_cache *cache, uint64_t max_bytes,
                           cellar_cache_in_use_func list_in_use, void *data);

#endif
