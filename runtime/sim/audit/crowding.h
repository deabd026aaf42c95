/* Where play blobs crowd the memory budget most. A sample could miss the one spot that has two
 * heavy cells in range, so this is a branch and bound over all of space. */
#ifndef CELLAR_RUNTIME_SIM_AUDIT_CROWDING_H
#define CELLAR_RUNTIME_SIM_AUDIT_CROWDING_H

#include "runtime/sim/audit/rig.h"

/* Whether there is a spot where the play within the range, and up to `margin_m` of what is loaded
 * early, does not fit in the budget. `position` comes in as a guess; if so, it leaves as the
 * fullest found. */
bool cellar_crowding_find(cellar_rig *rig, double margin_m, double position[3]);

#endif
