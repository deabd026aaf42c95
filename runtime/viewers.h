/* The viewers, their velocities, and how they look to the planner. */
#ifndef CELLAR_RUNTIME_VIEWERS_H
#define CELLAR_RUNTIME_VIEWERS_H

#include "runtime/placement.h"
#include "runtime/plan/plan.h"

typedef struct cellar_viewer_slot {
    cellar_viewer_id id; /* 0 when free. */
    cellar_viewer_desc desc;
    cellar_pose pose;
    /* At the last update, in the cooked world's space. */
    double seen_position[3];
    double seen_direction[3];
    double seen_velocity[3];
    double anchor[3]; /* Where it last did more than tremble. */
    bool posed;
    bool seen;
} cellar_viewer_slot;

typedef struct cellar_viewers {
    cellar_viewer_slot slots[CELLAR_MAX_VIEWERS];
    uint32_t slot_count; /* Ever used. */
    uint64_t last_serial;

    /* As of the last cellar_viewers_observe(): the ones with a pose. */
    cellar_plan_viewer planned[CELLAR_MAX_VIEWERS];
    const cellar_viewer_slot *planned_slots[CELLAR_MAX_VIEWERS];
    uint32_t planned_count;
    bool draws;
} cellar_viewers;

/* These check their arguments as the public functions of the same purpose promise. */
cellar_viewer_id cellar_viewers_add(cellar_viewers *viewers, const cellar_viewer_desc *desc);
cellar_result cellar_viewers_configure(cellar_viewers *viewers, cellar_viewer_id id,
                                       const cellar_viewer_desc *desc);
cellar_result cellar_viewers_move(cellar_viewers *viewers, cellar_viewer_id id,
                                  const cellar_pose *pose);
cellar_result cellar_viewers_remove(cellar_viewers *viewers, cellar_viewer_id id);

typedef struct cellar_viewers_news {
    bool changed; /* The planner would see a difference. Without a penalty, turning makes none. */
    bool moved;
    bool strayed; /* Some of the movement was more than a tremor. */
    bool teleported;
} cellar_viewers_news;

cellar_viewers_news cellar_viewers_observe(cellar_viewers *viewers,
                                           const cellar_world_placement *placement,
                                           bool heeds_direction, double elapsed_s);

/* Whether the whole box is behind that one of the planned viewers. */
bool cellar_viewers_look_away(const cellar_viewers *viewers, uint32_t planned,
                              const cellar_bounds *bounds);

#endif
