/* What is drawn apart from any cell: the entities that the game has moved, and the assets that it
 * holds. Their batches share one buffer, which is written anew after each plan and grows only
 * with their number. It is charged as a table, so plans are made in what it leaves. */
#ifndef CELLAR_RUNTIME_DRAW_DETACHED_H
#define CELLAR_RUNTIME_DRAW_DETACHED_H

#include "runtime/generation/generation.h"

typedef struct cellar_detached {
    void *buffer;
    uint64_t capacity_bytes;
    uint64_t promised_bytes; /* For a larger one, while room is being made. */
    uint64_t triangles;      /* Of the moved entities. */
    uint64_t splats;
    bool is_incomplete; /* Something is to be added once it has arrived... */
    bool is_waiting;    /* ...and may yet do so. */
    bool is_short;      /* The budget has no room for all of it. */
} cellar_detached;

/* Sizes the buffer, or asks for the room. Call it before a plan, and the next one straight after.
 */
void cellar_detached_fit(cellar_world *world);

/* Lists what the world's plan has and what has arrived. A change of size asks for a new plan. */
void cellar_detached_set(cellar_world *world);

/* Frees the buffer, after a plan that has nothing. */
void cellar_detached_clear(cellar_world *world);

/* What the buffer needs for the assets that are held. */
uint64_t cellar_detached_held_bytes(const cellar_generation *generation);

#endif
