/* Shows a cook's progress on standard error, from a thread of its own. */
#ifndef CELLAR_COOK_CLI_PROGRESS_H
#define CELLAR_COOK_CLI_PROGRESS_H

#include "cook/steps/progress.h"

typedef struct cellar_progress_display cellar_progress_display;

/* With `as_lines` it prints "progress DONE TOTAL STAGE" for a program to read. Otherwise it draws a
 * bar, and only on a terminal. */
cellar_progress_display *cellar_progress_display_start(const cellar_progress *progress,
                                                       bool as_lines);

/* Wipes the bar. */
void cellar_progress_display_stop(cellar_progress_display *display);

#endif
