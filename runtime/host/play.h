/* Activates and deactivates entities as the plan asks, a few at a time. */
#ifndef CELLAR_RUNTIME_HOST_PLAY_H
#define CELLAR_RUNTIME_HOST_PLAY_H

#include "runtime/generation/generation.h"
#include "runtime/host/scheduler.h"
#include "runtime/placement.h"

typedef struct cellar_play {
    cellar_generation *generation;
    cellar_scheduler *scheduler;
    const cellar_settings *settings;
    const cellar_world_placement *placement;
    uint64_t active_count;
    uint64_t collider_count;
    uint64_t placement_revision; /* Rises whenever the world is placed elsewhere. */
    bool is_leaving;             /* Deactivation ran out of time. */
    /* The generation before has entities to deactivate, whose ids may be about to come again. */
    bool awaits_leavers;
    bool is_renewing; /* Since a recook, not all that is in range has been active at once. */
} cellar_play;

/* Of a cell whose play has arrived. NULL if it has no entities. */
cellar_content *cellar_play_content(const cellar_generation *generation, uint32_t cell);

/* Of the cells that the plan no longer wants active. Each keeps its blob until it is done. */
void cellar_play_deactivate(cellar_play *play);

/* In the plan's order, passing over the cells that have not arrived unless in lockstep. */
void cellar_play_activate(cellar_play *play);

/* Those in range in a zone. They cannot be activated early, so they come before all other work:
 * a frame that went on deactivating would make them late at any speed. */
void cellar_play_activate_zones(cellar_play *play);

/* Only the colliders of those cells. Returns false if that ran out of time. */
bool cellar_play_add_colliders(cellar_play *play);

/* Tells the host of the entities that were hidden, shown or put back while their cells were active.
 */
void cellar_play_follow_overrides(cellar_play *play);

/* False unless the entity is active. */
bool cellar_play_find(const cellar_play *play, uint64_t id, cellar_entity *out);

#endif
