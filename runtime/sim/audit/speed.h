/* The search for the lowest speed at which a flight is late, and the safe speed that follows. */
#ifndef CELLAR_RUNTIME_SIM_AUDIT_SPEED_H
#define CELLAR_RUNTIME_SIM_AUDIT_SPEED_H

#include "runtime/sim/audit/rig.h"

/* Fills in the audit from `safe_speed_m_per_s` on, once it has all before that. `spots` are those
 * of cellar_demand_survey(). */
bool cellar_speed_find(cellar_rig *rig, cellar_audit *audit, const GArray *spots, GError **error);

#endif
