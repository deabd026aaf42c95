/* The cut that is drawn: the plan, pruned to what is ready.
 *
 * A cell gives way to its children only when all of them are ready, and a planned cell's ancestors
 * are planned too. So whatever the plan becomes, a ready cell covers each part: no holes. */
#ifndef CELLAR_RUNTIME_DRAW_CUT_H
#define CELLAR_RUNTIME_DRAW_CUT_H

#include "runtime/generation/generation.h"
#include "runtime/placement.h"

typedef struct cellar_model_cut {
    cellar_generation *generation;
    const cellar_world_placement *placement;
    cellar_draws draws;
    cellar_draw_cell *listed; /* The cut from the front, and the fading cells from the back. */
    uint32_t capacity;
    cellar_cell_list shown;
    cellar_cell_list next;
    uint64_t triangles;
    uint64_t splats;
    double clear_distance_m;
    bool coarse;
    bool has_picture;
    bool has_moved;   /* The placement has changed since the cells were listed. */
    uint64_t edition; /* Of the overrides, when they were. */
} cellar_model_cut;

void cellar_cut_init(cellar_model_cut *cut, cellar_generation *generation,
                     const cellar_world_placement *placement, cellar_arena *arena);

/* Call it when the plan, a cell's readiness or a hidden layer has changed. */
void cellar_cut_publish(cellar_model_cut *cut, bool fades);

/* Takes `amount` off every fading cell's opacity; 1 ends all fades. */
void cellar_cut_fade(cellar_model_cut *cut, double amount);

/* Whether the layer is streamed and all its roots are ready. */
bool cellar_cut_has_layer(const cellar_model_cut *cut, uint32_t layer);

#endif
