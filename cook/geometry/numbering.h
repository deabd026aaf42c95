/* Gives each distinct key the next number, from 0. It is for the inner loops that weld vertices
 * and fill bins, where a GHashTable's pointers and callbacks would be most of the time. */
#ifndef CELLAR_COOK_GEOMETRY_NUMBERING_H
#define CELLAR_COOK_GEOMETRY_NUMBERING_H

#include "formats/format.h"

#include <glib.h>

typedef struct cellar_numbering {
    uint32_t count;
    uint32_t *keys; /* The distinct keys, in the order of their numbers. */
    uint32_t key_words;
    uint32_t *slots; /* A number + 1, or 0 if free. */
    size_t slot_count;
} cellar_numbering;

/* Keys are `key_bytes` long, a multiple of 4, and have no padding. It grows past `expected`. */
cellar_numbering cellar_numbering_make(size_t key_bytes, size_t expected);
void cellar_numbering_clear(cellar_numbering *numbering);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_numbering, cellar_numbering_clear)

uint32_t cellar_numbering_add(cellar_numbering *numbering, const void *key);

/* CELLAR_NO_INDEX for a key that was never added. */
uint32_t cellar_numbering_find(const cellar_numbering *numbering, const void *key);

#endif
