/* The planner: a pure function from a catalog, viewers, budgets and the last plan to a plan. It
 * knows nothing of what is resident, so the disk can change when things arrive, but never what. */
#ifndef CELLAR_RUNTIME_PLAN_PLANNER_H
#define CELLAR_RUNTIME_PLAN_PLANNER_H

#include "runtime/base/heap.h"
#include "runtime/plan/plan.h"
#include "runtime/plan/tally.h"

/* With no movement for this long, plans are made without the last one. */
#define CELLAR_REST_S 1.0

/* Entities are activated this share of the range early, and a zone's are loaded as far from its
 * volume, so that a sudden start or turn is not late. */
#define CELLAR_EARLY_SHARE 0.25

/* Scratch space: nothing in it carries over from one plan to the next. */
typedef struct cellar_planner {
    const cellar_catalog *catalog;
    const cellar_plan_input *input;
    cellar_plan *plan;
    cellar_tally tally;
    cellar_heap heap;
    uint32_t *family;   /* See cellar_planner_list_family(). */
    bool *is_in_family; /* By asset. */
    uint64_t triangles;
    uint64_t splats;
} cellar_planner;

void cellar_planner_init(cellar_planner *planner, const cellar_catalog *catalog,
                         cellar_arena *arena);

/* What every plan may hold: the roots of grid layers, and all of the always-layers. */
uint64_t cellar_planner_base_bytes(cellar_planner *planner);

/* What the plan's active play and its assets cost, beyond the base. */
uint64_t cellar_planner_play_bytes(cellar_planner *planner, const cellar_plan *plan);

/* The same with every asset that is held, whether or not the plan has it yet, and its needs. */
uint64_t cellar_planner_held_bytes(cellar_planner *planner, const cellar_plan *plan,
                                   const cellar_holdings *holdings, bool draws);

/* Puts the asset and all that it needs, however indirectly, in `family`; returns their number. */
uint32_t cellar_planner_list_family(cellar_planner *planner, uint32_t asset);

/* Whether a moved entity's layer is in the game. A zone holds only those that have stayed in it. */
bool cellar_planner_lets_roam(const cellar_manifest *manifest, const cellar_plan *plan,
                              const cellar_override_state *state);

/* `plan` must not be input->last. */
void cellar_planner_run(cellar_planner *planner, const cellar_plan_input *input, cellar_plan *plan);

/* The steps of cellar_planner_run() that are in planner_play.c. */
void cellar_planner_choose_layers(cellar_planner *planner);
void cellar_planner_choose_play(cellar_planner *planner);

/* And those in planner_assets.c. */
void cellar_planner_choose_held(cellar_planner *planner);
void cellar_planner_choose_moved(cellar_planner *planner);

/* Records the first budget that holds the plan back. */
void cellar_planner_note_limit(cellar_planner *planner, cellar_reason budget, uint32_t cell);

#endif
