/* After a small edit nearly everything has its old index, and only the rest is looked up. */
#include "runtime/generation/pairing.h"

#include "runtime/base/lookup.h"

typedef struct pairing {
    const cellar_catalog *before;
    const cellar_catalog *after;
    uint32_t before_count;
    uint32_t after_count;
    bool (*has_stayed)(const struct pairing *self, uint32_t index);
    cellar_hash (*identity)(const cellar_catalog *catalog, uint32_t index);
} pairing;

static uint32_t *pair(const pairing *self, cellar_arena *arena) {
    uint32_t *pairs = cellar_arena_take(arena, self->before_count, sizeof(*pairs));
    bool *is_taken = cellar_arena_take(arena, self->after_count, sizeof(*is_taken));
    if (arena->failed) {
        return NULL;
    }
    uint32_t free_count = self->after_count;
    for (uint32_t i = 0; i < self->before_count; i++) {
        pairs[i] = CELLAR_NO_INDEX;
        if (i < self->after_count && self->has_stayed(self, i)) {
            pairs[i] = i;
            is_taken[i] = true;
            free_count--;
        }
    }

    cellar_lookup others = cellar_lookup_make(free_count, arena);
    if (arena->failed) {
        return NULL;
    }
    for (uint32_t i = 0; i < self->after_count; i++) {
        if (!is_taken[i]) {
            cellar_lookup_add(&others, self->identity(self->after, i), i);
        }
    }
    for (uint32_t i = 0; i < self->before_count; i++) {
        const uint32_t found = pairs[i] == CELLAR_NO_INDEX
                                   ? cellar_lookup_find(&others, self->identity(self->before, i))
                                   : CELLAR_NO_INDEX;
        if (found != CELLAR_NO_INDEX && !is_taken[found]) {
            pairs[i] = found;
            is_taken[found] = true;
        }
    }
    return pairs;
}

/* A chain is always looked up: where two mounts have it, all of it must go to one of them. */
static bool blob_has_stayed(const pairing *self, uint32_t index) {
    const cellar_blob_record *old = &self->before->manifest.blobs[index];
    const cellar_blob_record *now = &self->after->manifest.blobs[index];
    return self->before->blobs[index].chain == 0 && self->after->blobs[index].chain == 0 &&
           cellar_hash_equal(old->hash, now->hash) && old->kind == now->kind &&
           old->payload_bytes == now->payload_bytes && old->decoded_bytes == now->decoded_bytes;
}

uint32_t *cellar_pair_blobs(const cellar_catalog *before, const cellar_catalog *after,
                            cellar_arena *arena) {
    const pairing blobs = {before,
                           after,
                           before->manifest.blob_count,
                           after->manifest.blob_count,
                           blob_has_stayed,
                           cellar_catalog_identity};
    return pair(&blobs, arena);
}

static bool cell_has_stayed(const pairing *self, uint32_t index) {
    return self->before->manifest.cells[index].id == self->after->manifest.cells[index].id;
}

static cellar_hash cell_identity(const cellar_catalog *catalog, uint32_t index) {
    return (cellar_hash){.low = catalog->manifest.cells[index].id};
}

uint32_t *cellar_pair_cells(const cellar_catalog *before, const cellar_catalog *after,
                            cellar_arena *arena) {
    const pairing cells = {
        before,          after,        before->manifest.cell_count, after->manifest.cell_count,
        cell_has_stayed, cell_identity};
    return pair(&cells, arena);
}
