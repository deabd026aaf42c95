/* What the planner asks of the budgets, all over the world: the map and the worst spot. */
#ifndef CELLAR_RUNTIME_SIM_AUDIT_DEMAND_H
#define CELLAR_RUNTIME_SIM_AUDIT_DEMAND_H

#include "runtime/sim/audit/rig.h"

/* Fills in the audit's `map`, `worst` and `fullest`. Returns each cellar_audit_spot that it has
 * looked at; the caller frees them. */
GArray *cellar_demand_survey(cellar_rig *rig, cellar_audit *audit);

/* Looks at one more spot, and brings those three up to date. */
cellar_audit_spot cellar_demand_visit(cellar_rig *rig, cellar_audit *audit,
                                      const double position[3]);

#endif
