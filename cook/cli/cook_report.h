/* Tells the user how a cook went. */
#ifndef CELLAR_COOK_CLI_COOK_REPORT_H
#define CELLAR_COOK_CLI_COOK_REPORT_H

#include "cook/cooker.h"

/* Returns the exit status. */
int cellar_cli_report_cook(const cellar_cook_outcome *outcome, const char *output, bool json);

#endif
