/* A table from a hash to an index, whose size is fixed when it is made. */
#ifndef CELLAR_RUNTIME_BASE_LOOKUP_H
#define CELLAR_RUNTIME_BASE_LOOKUP_H

#include "formats/format.h"
#include "formats/hash.h"
#include "runtime/base/memory.h"

typedef struct cellar_lookup {
    struct cellar_lookup_entry *entries;
    size_t entry_count;
} cellar_lookup;

/* With room for `capacity` keys. Look at arena->failed before using it. */
cellar_lookup cellar_lookup_make(size_t capacity, cellar_arena *arena);

/* Returns the index that the key has afterwards: an earlier one stays. */
uint32_t cellar_lookup_add(cellar_lookup *lookup, cellar_hash key, uint32_t index);

/* CELLAR_NO_INDEX if the key was never added. */
uint32_t cellar_lookup_find(const cellar_lookup *lookup, cellar_hash key);

#endif
