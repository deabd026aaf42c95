/* Where play blobs crowd the memory budget most. A sample could miss the one spot that has two
 * heavy cells in range, so this is a branch and bound over all of space. */
#ifndef CELLAR_RUNTIME_SIM_AUDIT_CROWDING_H
#define CELLAR_RUNTIME_SIM_AUDIT_CROWDING_H

#include "runtime/sim/audit/rig.h"

/* Whether there is a spot where the base, the play in range and that up to `margin_m` farther come
 * to more than `plan_bytes`. `position` comes in as a guess; if so, it leaves as the fullest. */
bool cellar_crowding_find(cellar_rig *rig, double margin_m, uint64_t plan_bytes,
                          double position[3]);

#endif
