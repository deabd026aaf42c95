/* A flight's viewers, under names of the caller's choosing, and how the world treats them. */
#ifndef CELLAR_RUNTIME_SIM_CREW_H
#define CELLAR_RUNTIME_SIM_CREW_H

#include "runtime/sim/witness.h"

typedef struct cellar_crew_member {
    uint64_t name;
    cellar_viewer_id viewer;
    cellar_viewer_desc desc;
    cellar_pose pose; /* Its size is 0 until the first move. */
} cellar_crew_member;

/* Start from zero, with the world set. */
typedef struct cellar_crew {
    cellar_world *world;
    cellar_crew_member members[CELLAR_MAX_VIEWERS];
    uint32_t count;
} cellar_crew;

/* Each returns false if the world refuses. The first adds a viewer when the name is new. */
bool cellar_crew_configure(cellar_crew *crew, uint64_t name, const cellar_viewer_desc *desc);
bool cellar_crew_move(cellar_crew *crew, uint64_t name, const cellar_pose *pose);
bool cellar_crew_remove(cellar_crew *crew, uint64_t name);

bool cellar_crew_is_late(const cellar_crew *crew, const cellar_witness *witness);
bool cellar_crew_sees_hole(const cellar_crew *crew, cellar_witness *witness);

/* Takes the ranges from the world, where a watcher may have changed them. */
void cellar_crew_learn_ranges(cellar_crew *crew);

#endif
