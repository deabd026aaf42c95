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

static inline uint32_t word_at(const void *key, size_t index) {
    uint32_t word = 0;
    memcpy(&word, (const uint8_t *)key + index * sizeof(word), sizeof(word));
    return word;
}

/* Two words at a time, since each product waits for the last. */
static inline size_t hash_key(const void *key, size_t words) {
    uint64_t hash = words % 2 == 1 ? word_at(key, words - 1) * SCATTER : 0;
    for (size_t i = 0; i + 1 < words; i += 2) {
        const uint64_t pair = word_at(key, i) | (uint64_t)word_at(key, i + 1) << 32;
        hash = ((hash ^ hash >> 32) + pair) * SCATTER;
    }
    return (hash ^ hash >> 32) * SCATTER >> 32;
}

/* Keys that differ nearly always do so at their start, which spares the call. */
static inline bool is_same_key(const void *a, const void *b, size_t words) {
    return word_at(a, 0) == word_at(b, 0) && memcmp(a, b, words * sizeof(uint32_t)) == 0;
}

/* The key's slot, or the free one where it belongs. */
static inline uint32_t *probe(const cellar_numbering *numbering, const void *key) {
    const size_t words = numbering->key_words;
    const size_t mask = numbering->slot_count - 1;
    for (size_t i = hash_key(key, words) & mask;; i = (i + 1) & mask) {
        uint32_t *slot = &numbering->slots[i];
        if (*slot == 0 || is_same_key(&numbering->keys[(*slot - 1) * words], key, words)) {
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
