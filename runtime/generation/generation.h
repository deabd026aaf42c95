/* One manifest at work: its catalog, its plan, and which of its cells are held and drawn.
 * What outlasts a manifest (resources, loads, viewers) is the world's. */
#ifndef CELLAR_RUNTIME_GENERATION_GENERATION_H
#define CELLAR_RUNTIME_GENERATION_GENERATION_H

#include "runtime/load/residency.h"
#include "runtime/plan/planner.h"

/* A held side of a cell pins its closure, so what has arrived stays until the last hold goes. */
typedef struct cellar_hold {
    uint32_t arrived_count; /* Of its closure, from the start, known to be resident. */
    uint32_t count;
    float since_s;
} cellar_hold;

typedef struct cellar_cell_status {
    cellar_hold holds[CELLAR_SIDE_COUNT];
    struct cellar_batches *batches;          /* Once it is ready to be drawn. */
    struct cellar_cell_colliders *colliders; /* While it is engaged, and has any. */
    uint32_t batch_count;
    uint32_t offered_count; /* Of its entities, from the start, offered to the host. */
    uint32_t carried_end;   /* Those up to here may have come from the generation before. */
    uint32_t active_count;  /* Of those that the host has taken. */
    uint8_t band_count;     /* With which all of it has arrived, while it is held and has splats. */
    bool is_rebanded;       /* That has changed since its batches were written. */
    bool changed;
    bool drawn;
    bool fading;
    bool engaged; /* It is in the generation's list of that name. */
    bool active;
} cellar_cell_status;

typedef struct cellar_cell_list {
    uint32_t *cells;
    uint32_t count;
} cellar_cell_list;

typedef struct cellar_generation {
    uint32_t number;
    cellar_residency *residency;
    cellar_arena arena;
    cellar_catalog catalog;
    cellar_resource **resources; /* By blob. */
    cellar_draw_material *materials;
    cellar_cell_status *cells; /* By the catalog's entry. */
    bool *triggered;           /* By layer. */
    bool *hidden;
    cellar_overrides overrides;
    cellar_holdings holdings;

    cellar_planner planner;
    cellar_plan plans[2];
    cellar_plan *plan;        /* One of the two. */
    cellar_cell_list waiting; /* Planned, and not ready or short of bands; in the plan's order. */
    cellar_cell_list engaged; /* Activation has begun, and deactivation has not ended. */

    uint32_t changed_count; /* Of its cells. */
    uint64_t fixed_bytes;
    uint64_t base_bytes;                            /* What each of its plans holds. */
    uint64_t min_memory_bytes;                      /* Without the world's own. */
    uint64_t banded_base_bytes[CELLAR_BAND_COUNTS]; /* What base_bytes is, by band count. */
    bool is_rebanded;                               /* Some cell is, since the cut was listed. */
} cellar_generation;

/* A generation starts zeroed, with its number, residency and allocator, and must not move. It gets
 * its catalog, then the array `resources`, in which those that it shares with another are filled
 * in, and then the rest. Both return false when out of memory; close it even then. */
bool cellar_generation_list_resources(cellar_generation *generation);
bool cellar_generation_furnish(cellar_generation *generation, uint32_t band_count);

/* Sets the catalog's band count, and what follows from it. What is held is the caller's to mend. */
void cellar_generation_price_base(cellar_generation *generation, uint32_t band_count);

/* A resource is owned by the generation whose records it points to: the last that claimed it. */
void cellar_generation_claim_all(cellar_generation *generation);
bool cellar_generation_owns(const cellar_generation *generation, uint32_t blob);

/* The resources that it owns must be absent, and the owner of the others still open. */
void cellar_generation_close(cellar_generation *generation);

/* Makes a new plan and holds what it lists; with no input, an empty plan. Returns the old plan,
 * whose holds stay until cellar_generation_drop_plan(): publish the new cut in between. */
const cellar_plan *cellar_generation_replan(cellar_generation *generation,
                                            const cellar_plan_input *input);
void cellar_generation_drop_plan(cellar_generation *generation, const cellar_plan *old);

void cellar_cell_hold(cellar_generation *generation, uint32_t cell, cellar_side side, double now_s);
void cellar_cell_let_go(cellar_generation *generation, uint32_t cell, cellar_side side);

/* Puts the cell in the list of the engaged, which holds its play, unless it is there. */
void cellar_cell_engage(cellar_generation *generation, uint32_t cell);

/* Whether the whole closure of a held side is resident. */
bool cellar_cell_has_arrived(cellar_generation *generation, uint32_t cell, cellar_side side);

/* Whether a held entry has splats, and has not been found to have all the bands that are read. */
bool cellar_cell_lacks_bands(const cellar_generation *generation, uint32_t cell);
void cellar_cell_set_band_count(cellar_generation *generation, uint32_t cell, uint32_t band_count);

/* The longest run of failures among what that side needs. */
uint32_t cellar_cell_failures(const cellar_generation *generation, uint32_t cell, cellar_side side);

/* 0 for what is no cell, and the reverse for an id that is not this generation's. */
cellar_cell_id cellar_cell_id_of(const cellar_generation *generation, uint32_t cell);
uint32_t cellar_cell_index_of(const cellar_generation *generation, cellar_cell_id id);

/* Of an asset's entry, the asset's. */
const char *cellar_cell_name_of(const cellar_generation *generation, uint32_t cell);

#endif
