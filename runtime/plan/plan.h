/* A plan, which says what should be in memory, and what one is made from. */
#ifndef CELLAR_RUNTIME_PLAN_PLAN_H
#define CELLAR_RUNTIME_PLAN_PLAN_H

#include "runtime/plan/overrides.h"

typedef struct cellar_plan_viewer {
    cellar_viewer_id id;
    double position[3];
    double ahead[3];     /* Where its velocity is taking it. */
    double direction[3]; /* Zero unless there is a behind-penalty. */
    double range_m;
    double focal_px; /* The pixels that a metre covers from a metre away. */
    bool moving;     /* `ahead` differs from `position`. */
    bool blind;
    bool preloads;
} cellar_plan_viewer;

typedef struct cellar_plan_cell {
    uint32_t cell;
    uint32_t first_child; /* In the plan's cells, or CELLAR_NO_INDEX if it is not refined. */
    float error_px;
    float urgency;    /* Its parent's need to be refined; infinite for a root. */
    float distance_m; /* From the nearest viewer that sees, as it stands. */
    uint16_t viewer;  /* In the input: the one that asks the most. */
    uint8_t reason;   /* cellar_reason */
    bool wanted;      /* It is too coarse, whether or not a budget let it be refined. */
    bool culled;      /* Beyond its layer's draw distance. */
} cellar_plan_cell;

/* In the order in which they get memory and reads, but that AT_DOOR goes along with EARLY. */
typedef enum cellar_play_need {
    CELLAR_PLAY_ALWAYS,   /* Of an always-layer. */
    CELLAR_PLAY_REQUIRED, /* Within a viewer's range. */
    CELLAR_PLAY_EARLY,    /* Nearly so. */
    CELLAR_PLAY_GRACE,    /* It was one of the above a moment ago. */
    CELLAR_PLAY_AT_DOOR,  /* It would be active if a viewer took a few steps into its zone. */
    CELLAR_PLAY_AHEAD,    /* To be loaded, but not activated. */
    CELLAR_PLAY_NONE,
} cellar_play_need;

typedef struct cellar_plan_play {
    double due_s; /* When it was last EARLY or better. */
    uint32_t cell;
    float distance_m;
    float spare_m; /* What a viewer has yet to go until it is REQUIRED. */
    uint8_t need;  /* cellar_play_need */
    bool fits;     /* If not, it is listed only to be reported late. */
} cellar_plan_play;

typedef struct cellar_plan_layer {
    float door_m;        /* From the nearest viewer to its zone. */
    bool wanted;         /* By its strategy. */
    bool entered;        /* Its entities may be active. */
    bool near;           /* A viewer is at its zone's door, so its play is loaded. */
    bool streamed;       /* Its roots are among the plan's cells... */
    uint32_t first_root; /* ...from here on. */
} cellar_plan_layer;

/* An asset as the game has acquired it. All but the count is for the stage to fill in. */
typedef struct cellar_holding {
    const cellar_draw_batch *batches;
    const cellar_splat_batch *splat_batches;
    uint32_t batch_count;
    uint32_t splat_batch_count;
    uint32_t count;
    cellar_held_state state;
} cellar_holding;

typedef struct cellar_holdings {
    cellar_holding *by_asset;
    uint32_t held_count; /* Of the assets whose count is above 0. */
} cellar_holdings;

typedef struct cellar_plan {
    cellar_plan_cell *cells; /* The cut and all its ancestors, parents first. */
    cellar_plan_play *plays; /* Most needed first. */
    cellar_plan_layer *layers;
    uint32_t *assets;                    /* Those that are wanted apart from any cell, and fit. */
    uint8_t *asset_sides;                /* By asset: a bit for each cellar_side that is. */
    uint32_t *places[CELLAR_SIDE_COUNT]; /* By cell. Stale for those not in the plan. */
    uint32_t cell_count;
    uint32_t play_count;
    uint32_t asset_count;
    cellar_reason limit; /* The budget that held it back, or CELLAR_REASON_FINE_ENOUGH. */
    uint32_t limited_cell;
    bool short_of_memory; /* Anything at all was left out for memory. */
} cellar_plan;

/* Further limits, while another generation holds some of the same blobs. */
typedef struct cellar_plan_sharing {
    const bool *is_paid;          /* By blob: the other holds it. */
    uint64_t unpaid_bytes;        /* For all else. */
    uint64_t unpaid_detail_bytes; /* For all else that refinement adds. */
} cellar_plan_sharing;

typedef struct cellar_plan_input {
    const cellar_plan_viewer *viewers;
    uint32_t viewer_count;
    bool draws;                      /* Somebody is not blind. */
    const cellar_settings *settings; /* With the defaults filled in. */
    uint64_t memory_bytes;           /* For blobs and batches: at least the base. */
    const bool *triggered;           /* By layer. */
    const cellar_overrides *overrides;
    const cellar_holdings *holdings;
    const cellar_plan *last;            /* NULL for a plan that owes nothing to the route. */
    const cellar_plan_sharing *sharing; /* Or NULL. */
    double now_s;
} cellar_plan_input;

/* Makes room for any plan of this catalog, so that planning never allocates. */
void cellar_plan_init(cellar_plan *plan, const cellar_catalog *catalog, cellar_arena *arena);
void cellar_plan_clear(cellar_plan *plan, const cellar_catalog *catalog);

/* NULL if the plan, which may be NULL, does not list the cell. */
const cellar_plan_cell *cellar_plan_find_cell(const cellar_plan *plan, uint32_t cell);
const cellar_plan_play *cellar_plan_find_play(const cellar_plan *plan, uint32_t cell);

bool cellar_plan_has_asset(const cellar_plan *plan, uint32_t asset, cellar_side side);

/* Whether the entities of this entry, which may be NULL, should be active. */
bool cellar_plan_activates(const cellar_plan_play *play);

#endif
