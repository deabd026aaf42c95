/* An audit's heat map, with its axes, marks and legend. */
#ifndef CELLAR_COOK_CLI_AUDIT_PICTURE_H
#define CELLAR_COOK_CLI_AUDIT_PICTURE_H

#include "runtime/sim/audit/audit.h"

/* Returns a PNG. */
GByteArray *cellar_audit_picture_draw(const cellar_audit *audit);

#endif
