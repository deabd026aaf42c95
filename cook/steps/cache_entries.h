/* How a cache's entries are named and weighed, and which of them go when there are too many. */
#ifndef CELLAR_COOK_STEPS_CACHE_ENTRIES_H
#define CELLAR_COOK_STEPS_CACHE_ENTRIES_H

#include "formats/hash.h"

#include <glib.h>

/* The caller frees it. */
char *cellar_cache_entry_path(const char *folder, cellar_hash name);

/* What a file of this length counts towards the cap: the whole blocks that a disk gives it. */
uint64_t cellar_cache_entry_weight(uint64_t file_bytes);

/* Makes the open entry the newest, without writing to it. */
void cellar_cache_entry_mark_used(int fd);

typedef struct cellar_cache_census {
    uint64_t bytes;        /* The weight of those that are left. */
    uint64_t in_use_bytes; /* Of those in use, before any went. */
} cellar_cache_census;

/* Looks at every entry. If they weigh more than `max_bytes`, those unused for longest go. Those
 * whose path is in the set `in_use` go last. A file that is not named like an entry is left. */
cellar_cache_census cellar_cache_entries_prune(const char *folder, uint64_t max_bytes,
                                               GHashTable *in_use);

#endif
