/* The colours and words of an audit, the same in the command and in the editor. */
#ifndef CELLAR_RUNTIME_SIM_AUDIT_LEGEND_H
#define CELLAR_RUNTIME_SIM_AUDIT_LEGEND_H

#include "runtime/sim/audit/audit.h"

/* The ramp is cool up to a share of 1, turns hot there, and ends at this. */
#define CELLAR_AUDIT_RAMP_END 2.0

typedef struct cellar_audit_color {
    uint8_t red; /* sRGB */
    uint8_t green;
    uint8_t blue;
} cellar_audit_color;

cellar_audit_color cellar_audit_ramp(double share);

/* By its share, or a colour outside the ramp if memory cannot hold the range there. */
cellar_audit_color cellar_audit_tile_color(const cellar_audit_tile *tile);

/* "memory", "triangles" or "splats". */
const char *cellar_audit_budget_name(cellar_audit_budget budget);

/* One word, such as "detail". */
const char *cellar_audit_cause_name(cellar_audit_cause cause);

/* Why a cell is late, and what to do about it: a sentence each. */
const char *cellar_audit_cause_text(cellar_audit_cause cause);
const char *cellar_audit_cause_remedy(cellar_audit_cause cause);

#endif
