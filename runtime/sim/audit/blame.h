/* Which assets make the worst spot what it is. */
#ifndef CELLAR_RUNTIME_SIM_AUDIT_BLAME_H
#define CELLAR_RUNTIME_SIM_AUDIT_BLAME_H

#include "runtime/sim/audit/rig.h"

/* Fills in the audit's `assets`, for its `worst`. The manifest does not say how often a cell draws
 * each model, so this reads that spot's draw lists; without one, each model counts once. */
void cellar_blame_assets(cellar_rig *rig, cellar_audit *audit);

#endif
