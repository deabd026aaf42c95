#include "runtime/base/lookup.h"

typedef struct cellar_lookup_entry {
    cellar_hash key;
    uint32_t index;
    bool is_used;
} cellar_lookup_entry;

cellar_lookup cellar_lookup_make(size_t capacity, cellar_arena *arena) {
    /* A third stays free, which keeps the probes short and makes them end. */
    const size_t count = capacity + capacity / 2 + 1;
    return (cellar_lookup){cellar_arena_take(arena, count, sizeof(cellar_lookup_entry)), count};
}

static cellar_lookup_entry *probe(const cellar_lookup *lookup, cellar_hash key) {
    size_t place = (size_t)(key.low % lookup->entry_count);
    while (lookup->entries[place].is_used && !cellar_hash_equal(lookup->entries[place].key, key)) {
        place = place + 1 < lookup->entry_count ? place + 1 : 0;
    }
    return &lookup->entries[place];
}

uint32_t cellar_lookup_add(cellar_lookup *lookup, cellar_hash key, uint32_t index) {
    cellar_lookup_entry *entry = probe(lookup, key);
    if (!entry->is_used) {
        *entry = (cellar_lookup_entry){.key = key, .index = index, .is_used = true};
    }
    return entry->index;
}

uint32_t cellar_lookup_find(const cellar_lookup *lookup, cellar_hash key) {
    const cellar_lookup_entry *entry = probe(lookup, key);
    return entry->is_used ? entry->index : CELLAR_NO_INDEX;
}
