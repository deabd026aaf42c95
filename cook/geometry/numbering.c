#include "cook/geometry/numbering.h"

#include <string.h>

enum { MIN_SLOTS = 16 };

/* 2^64 divided by the golden ratio, which spreads neighbouring keys far apart. */
static const uint64_t SCATTER = 0x9e3779b97f4a7c15u;

/* At most half of the slots are used, which keeps probes short. */
static void allocate(cellar_numbering *numbering, size_t slot_count) {
    g_free(numbering->slots);
    numbering->slots = g_new0(uint32_t, slot_count);
    numbering->slot_count = slot_count;
    numbering->keys = g_renew(uint32_t, numbering->keys, slot_count / 2 * numbering->key_words);
}

cellar_numbering cellar_numbering_make(size_t key_bytes, size_t expected) {
    size_t slot_count = MIN_SLOTS;
    while (slot_count / 2 < expected) {
        slot_count *= 2;
    }
    cellar_numbering numbering = {.key_words = (uint32_t)(key_bytes / sizeof(uint32_t))};
    allocate(&numbering, slot_count);
    return numbering;
}

void cellar_numbering_clear(cellar_numbering *numbering) {
    g_clear_pointer(&numbering->keys, g_free);
    g_clear_pointer(&numbering->slots, g_free);
}

/* The key's slot, or the free one where it belongs. */
static uint32_t *probe(const cellar_numbering *numbering, const void *key) {
    const size_t words = numbering->key_words;
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++) {
        uint32_t word = 0;
        memcpy(&word, (const uint8_t *)key + i * sizeof(word), sizeof(word));
        hash = (hash + word) * SCATTER;
    }
    hash = (hash ^ (hash >> 32)) * SCATTER;

    const size_t mask = numbering->slot_count - 1;
    for (size_t i = (hash >> 32) & mask;; i = (i + 1) & mask) {
        uint32_t *slot = &numbering->slots[i];
        if (*slot == 0 ||
            memcmp(&numbering->keys[(*slot - 1) * words], key, words * sizeof(uint32_t)) == 0) {
            return slot;
        }
    }
}

uint32_t cellar_numbering_add(cellar_numbering *numbering, const void *key) {
    uint32_t *slot = probe(numbering, key);
    if (*slot != 0) {
        return *slot - 1;
    }

    const size_t words = numbering->key_words;
    if (numbering->count == numbering->slot_count / 2) {
        allocate(numbering, 2 * numbering->slot_count);
        for (uint32_t i = 0; i < numbering->count; i++) {
            *probe(numbering, &numbering->keys[i * words]) = i + 1;
        }
        slot = probe(numbering, key);
    }
    memcpy(&numbering->keys[numbering->count * words], key, words * sizeof(uint32_t));
    *slot = ++numbering->count;
    return *slot - 1;
}

uint32_t cellar_numbering_find(const cellar_numbering *numbering, const void *key) {
    const uint32_t slot = *probe(numbering, key);
    return slot != 0 ? slot - 1 : CELLAR_NO_INDEX;
}
