/* What the audit's stages share: the world, open for a dry run, and a planner to question. */
#ifndef CELLAR_RUNTIME_SIM_AUDIT_RIG_H
#define CELLAR_RUNTIME_SIM_AUDIT_RIG_H

#include "runtime/sim/audit/audit.h"
#include "runtime/sim/supply.h"
#include "runtime/sim/witness.h"
#include "runtime/world.h"

typedef struct cellar_rig {
    const cellar_audit_desc *desc;
    cellar_flight_desc flight; /* All but the route. */
    double clock_s;
    cellar_supply *supply;
    cellar_witness *witness;
    cellar_world *world;
    cellar_viewer_id viewer;

    const cellar_catalog *catalog;
    const cellar_manifest *manifest;
    cellar_plan_viewer planned_viewer; /* All but its place. */
    uint64_t plan_bytes;               /* The part of the memory budget that a plan may fill. */
    cellar_arena arena;
    cellar_planner planner;
    cellar_plan plan;
    uint32_t *blob_marks; /* See cellar_rig_is_new(). */
    uint32_t mark;

    /* Searches are limited by these and never by a clock, so that an audit can be repeated. */
    uint64_t planned_cells;
    uint64_t flown_frames;

    const char *stage;
    double stage_start;
    double stage_end;
    double done_share;
    bool is_cancelled;
} cellar_rig;

/* The rig is zeroed, and must not move. Close it even if this fails. */
bool cellar_rig_open(cellar_rig *rig, const cellar_audit_desc *desc, GError **error);
void cellar_rig_close(cellar_rig *rig);

typedef enum cellar_rig_question {
    CELLAR_RIG_PLAY,      /* Under the budgets, with nothing drawn: the quickest. */
    CELLAR_RIG_BUDGETED,  /* As the runtime would plan. */
    CELLAR_RIG_UNLIMITED, /* With no budgets. */
} cellar_rig_question;

/* For a viewer who rests there. Valid until the next. */
const cellar_plan *cellar_rig_plan(cellar_rig *rig, const double position[3],
                                   cellar_rig_question question);

/* The memory budget that leaves a plan so many bytes. */
uint64_t cellar_rig_budget_for(const cellar_rig *rig, uint64_t plan_bytes);

/* Whether the layer's cells come and go with a viewer: it is no always-layer, and not off. */
bool cellar_rig_layer_streams(const cellar_rig *rig, uint32_t layer);
double cellar_rig_layer_range_m(const cellar_rig *rig, uint32_t layer);

/* The box of those layers' cells and volumes; the world's, if they have none. */
cellar_bounds cellar_rig_bounds(const cellar_rig *rig);

/* True the first time that it is asked about a blob since the last cellar_rig_forget_blobs(). */
bool cellar_rig_is_new(cellar_rig *rig, uint32_t blob);
void cellar_rig_forget_blobs(cellar_rig *rig);

/* The stage takes the audit's progress up to `end`. */
void cellar_rig_begin_stage(cellar_rig *rig, const char *stage, double end);

/* Reports the share of the stage that is done. Returns false once the audit is cancelled. */
bool cellar_rig_goes_on(cellar_rig *rig, double share);

void cellar_bounds_centre(const cellar_bounds *bounds, double out[3]);

/* Moves the point to the nearest that is in the box. */
void cellar_bounds_clamp(const cellar_bounds *bounds, double point[3]);

#endif
