/* Takes a world from one generation to the next.
 *
 *   building    a worker makes the heir's catalog and tables
 *   loading     the old is planned in less memory, and drawn, while a cut of the heir comes in
 *   (the swap)  in one frame; what both have stays resident and active
 *   retiring    what only the old one had is deactivated and released, a slice at a time
 *   disposing   a worker frees its tables
 *
 * So there are never more than two. A policy says when an heir is due, builds it and finds it ripe:
 * roaming.h for a provider's windows, reload.h for manifests. */
#ifndef CELLAR_RUNTIME_GENERATION_SUCCESSION_H
#define CELLAR_RUNTIME_GENERATION_SUCCESSION_H

#include "runtime/generation/heir.h"

typedef enum cellar_succession_stage {
    CELLAR_SUCCESSION_IDLE,
    CELLAR_SUCCESSION_BUILDING,
    CELLAR_SUCCESSION_LOADING,
    CELLAR_SUCCESSION_RETIRING,
    CELLAR_SUCCESSION_DISPOSING,
} cellar_succession_stage;

typedef struct cellar_succession_policy {
    /* Before each frame's plan, which it may ask for. */
    void (*advance)(cellar_world *world, bool at_rest);
    /* Takes what an heir needs out of the memory that the world's generation is planned in. */
    void (*share_memory)(cellar_world *world, cellar_plan_input *input);
    /* The heir is the world's generation and is planned; the other has not let go of anything. */
    void (*note_swap)(cellar_world *world);
    /* A reset has ended the loading. */
    void (*note_halt)(cellar_world *world);
    bool (*is_busy)(const cellar_world *world);
} cellar_succession_policy;

typedef struct cellar_succession {
    const cellar_succession_policy *policy;
    cellar_succession_stage stage;
    cellar_generation *other; /* The heir, or the one before; zeroed while idle. */
    cellar_heir heir;
    bool is_ripe;           /* The next plan is the heir's. */
    bool is_refused;        /* The last heir did not fit a budget. */
    uint32_t retired_count; /* Of the other's blobs, from the start. */
} cellar_succession;

/* After the workers have stopped, and before the world's generation is closed. */
void cellar_succession_close(cellar_world *world);

/* Lets go of all that the other generation holds, for a reset. */
void cellar_succession_halt(cellar_world *world);

/* Before each frame's plan, which it may ask for. */
void cellar_succession_advance(cellar_world *world, bool at_rest);

/* If the heir is ripe, swaps it in, plans it and returns true. Otherwise it takes what the heir
 * needs out of `input`, and leaves the planning to the caller. */
bool cellar_succession_swap(cellar_world *world, cellar_plan_input *input);

/* The other generation's turns: with the host, and with the loader. */
void cellar_succession_retire(cellar_world *world);
void cellar_succession_request(cellar_world *world);

bool cellar_succession_is_busy(const cellar_world *world);

/* The heir's manifest while it loads; otherwise NULL. */
const cellar_manifest *cellar_succession_coming(const cellar_world *world);

/* The rest is for the policies. The workers must have no task when either of the first two starts
 * one; `build` is given the world. */
void cellar_succession_start_building(cellar_world *world, void (*build)(void *world));
void cellar_succession_start_disposing(cellar_world *world);

/* Makes the other generation an empty heir; and frees it, on the calling thread. */
void cellar_succession_begin_heir(cellar_world *world);
void cellar_succession_dispose(void *succession);

/* Gives up an heir that is loading. */
void cellar_succession_abandon(cellar_world *world);

#endif
