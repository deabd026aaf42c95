/* `cellar cook --watch` */
#ifndef CELLAR_COOK_CLI_COOK_WATCH_H
#define CELLAR_COOK_CLI_COOK_WATCH_H

#include "cook/cli/cook_report.h"

/* Runs the main context until the process is told to end, or nobody reads its output. */
void cellar_cli_run_until_told_to_end(void);

/* Cooks and watches for that long, and returns the exit status. `on_first_cook` may be NULL; it is
 * called when the first cook has ended, well or not, and before anything is reported. */
int cellar_cli_watch_and_cook(const cellar_cooker_desc *desc, const cellar_cook_style *style,
                              void (*on_first_cook)(void *user), void *user);

#endif
