/* `cellar cook --watch` */
#ifndef CELLAR_COOK_CLI_COOK_WATCH_H
#define CELLAR_COOK_CLI_COOK_WATCH_H

#include "cook/cli/cook_report.h"

/* Runs until the process is told to end, or nobody reads its output. Returns the exit status. */
int cellar_cli_watch_and_cook(const cellar_cooker_desc *desc, const cellar_cook_style *style);

#endif
