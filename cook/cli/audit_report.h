/* An audit as text or JSON. */
#ifndef CELLAR_COOK_CLI_AUDIT_REPORT_H
#define CELLAR_COOK_CLI_AUDIT_REPORT_H

#include "runtime/sim/audit/audit.h"

/* The findings go to standard output, and why the audit failed, if it did, to standard error. */
void cellar_audit_report_print(const cellar_audit_desc *desc, const cellar_audit *audit, bool json);

#endif
