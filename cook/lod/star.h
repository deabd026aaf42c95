/* A vertex that one closed fan of triangles surrounds, as the ring of its neighbours. */
#ifndef CELLAR_COOK_LOD_STAR_H
#define CELLAR_COOK_LOD_STAR_H

#include "cook/geometry/lanes.h"

/* With this many, a star is one cache line. */
enum { CELLAR_STAR_MAX_RING = 3 * CELLAR_LANES };

typedef struct cellar_star {
    cellar_vec position;
    uint32_t count;                      /* 0 if it has no such ring, or must stay, or is gone. */
    uint32_t ring[CELLAR_STAR_MAX_RING]; /* In the triangles' turning order. */
} cellar_star;

/* Gives a ring to each of the stars that can have one. Their counts must be 0. */
void cellar_stars_link(cellar_star *stars, size_t count, const uint32_t *indices,
                       size_t index_count);

/* Where the vertex first is in the ring, or CELLAR_STAR_MAX_RING. */
static inline uint32_t cellar_star_find(const cellar_star *star, uint32_t vertex) {
    cellar_ints bits = {0};
    for (int i = 0; i < CELLAR_STAR_MAX_RING; i += CELLAR_LANES) {
        const cellar_ints is_same = cellar_ints_load(&star->ring[i]) == (int32_t)vertex;
        bits |= is_same & ((cellar_ints){1, 2, 4, 8} << i);
    }
    const uint32_t matches = (bits[0] | bits[1] | bits[2] | bits[3]) & ((1u << star->count) - 1);
    return (uint32_t)__builtin_ctz(matches | 1u << CELLAR_STAR_MAX_RING);
}

/* Copies the ring from one slot onward, and round. Copies of a fixed size take no loop. */
static inline void cellar_star_read_from(const cellar_star *star, uint32_t slot,
                                         uint32_t out[CELLAR_STAR_MAX_RING]) {
    uint32_t twice[2 * CELLAR_STAR_MAX_RING] = {0};
    memcpy(twice, star->ring, sizeof(star->ring));
    memcpy(&twice[star->count], star->ring, sizeof(star->ring));
    memcpy(out, &twice[slot], sizeof(star->ring));
}

/* Puts `added_count` vertices in the place of one, unless the star has no ring. */
static inline void cellar_star_splice(cellar_star *star, uint32_t vertex, const uint32_t *added,
                                      uint32_t added_count) {
    if (star->count == 0) {
        return;
    }
    cellar_star_read_from(star, cellar_star_find(star, vertex) + 1, star->ring);
    star->count--;
    for (uint32_t i = 0; i < added_count; i++) {
        star->ring[star->count++] = added[i];
    }
}

static inline void cellar_star_replace(cellar_star *star, uint32_t vertex, uint32_t other) {
    if (star->count > 0) {
        star->ring[cellar_star_find(star, vertex)] = other;
    }
}

#endif
