/* Flies dashes in the rig's world, frame for frame as a flight would, each from a cold start. */
#ifndef CELLAR_RUNTIME_SIM_AUDIT_TRIAL_H
#define CELLAR_RUNTIME_SIM_AUDIT_TRIAL_H

#include "runtime/sim/audit/dash.h"

/* Rests at the start until all has streamed in, and sets the dash's `wait_frames` to when most
 * detail was ahead of any new read, and its `delay.detail_s` to how much. */
void cellar_trial_find_wait(cellar_rig *rig, cellar_dash *dash);

/* Jumps to the end, and returns for how long it is late there. */
double cellar_trial_time_jump_s(cellar_rig *rig, const cellar_dash *dash);

typedef struct cellar_lateness {
    uint32_t cell;
    double position[3]; /* The viewer's. */
} cellar_lateness;

/* Whether a frame is late at that speed. If so, *first is of the first. */
bool cellar_trial_is_late(cellar_rig *rig, const cellar_dash *dash, double speed_m_per_s,
                          cellar_lateness *first);

#endif
