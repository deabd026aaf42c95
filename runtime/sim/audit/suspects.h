/* Chooses the dashes that are most likely to be late. */
#ifndef CELLAR_RUNTIME_SIM_AUDIT_SUSPECTS_H
#define CELLAR_RUNTIME_SIM_AUDIT_SUSPECTS_H

#include "runtime/sim/audit/dash.h"

/* Returns cellar_dash, the lowest bound first; none if nothing can be late. `spots` are those of
 * cellar_demand_survey(). The caller frees the array. */
GArray *cellar_suspects_list(cellar_rig *rig, const cellar_audit *audit, const GArray *spots);

#endif
