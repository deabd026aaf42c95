#include "cook/lod/star.h"

#include <glib.h>

/* The ring holds the start of each triangle's far edge, and `ends` its end. False unless those
 * edges make exactly one loop. */
static bool order_ring(cellar_star *star, const uint32_t *ends) {
    const uint32_t count = star->count;
    if (count < 3 || count > CELLAR_STAR_MAX_RING) {
        return false;
    }
    /* All are looked up first, so that no search waits for another. */
    uint32_t following[CELLAR_STAR_MAX_RING];
    for (uint32_t i = 0; i < count; i++) {
        following[i] = cellar_star_find(star, ends[i]);
    }

    const cellar_star unordered = *star;
    uint32_t edge = 0;
    for (uint32_t i = 0; i < count; i++) {
        star->ring[i] = unordered.ring[edge];
        edge = following[edge];
        if (edge == CELLAR_STAR_MAX_RING || (edge == 0) != (i + 1 == count)) {
            return false;
        }
    }
    return true;
}

static inline void add_far_edge(cellar_star *stars, uint32_t *ends, uint32_t vertex, uint32_t start,
                                uint32_t end) {
    cellar_star *star = &stars[vertex];
    const uint32_t slot = MIN(star->count, CELLAR_STAR_MAX_RING - 1);
    star->count++;
    star->ring[slot] = start;
    ends[(size_t)vertex * CELLAR_STAR_MAX_RING + slot] = end;
}

void cellar_stars_link(cellar_star *stars, size_t count, const uint32_t *indices,
                       size_t index_count) {
    g_autofree uint32_t *ends = g_new(uint32_t, count * CELLAR_STAR_MAX_RING);
    for (size_t i = 0; i < index_count; i += 3) {
        const uint32_t a = indices[i];
        const uint32_t b = indices[i + 1];
        const uint32_t c = indices[i + 2];
        add_far_edge(stars, ends, a, b, c);
        add_far_edge(stars, ends, b, c, a);
        add_far_edge(stars, ends, c, a, b);
    }
    for (size_t i = 0; i < count; i++) {
        if (!order_ring(&stars[i], &ends[i * CELLAR_STAR_MAX_RING])) {
            stars[i].count = 0;
        }
    }
}
