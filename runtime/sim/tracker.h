/* Makes a route of the poses that viewers are given, frame by frame. */
#ifndef CELLAR_RUNTIME_SIM_TRACKER_H
#define CELLAR_RUNTIME_SIM_TRACKER_H

#include "runtime/sim/route.h"

typedef struct cellar_tracker cellar_tracker;

cellar_tracker *cellar_tracker_new(void);
void cellar_tracker_free(cellar_tracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_tracker, cellar_tracker_free)

/* `viewer` is any number that tells it from the others; those past CELLAR_MAX_VIEWERS are left out.
 * Standing still takes no memory. */
void cellar_tracker_add(cellar_tracker *tracker, uint64_t viewer, double time_s,
                        const cellar_pose *pose);

/* Frees the tracker. The caller owns the route, which is NULL if there was no pose. */
cellar_route *cellar_tracker_finish(cellar_tracker *tracker);

#endif
