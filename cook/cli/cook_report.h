/* Tells the user how a cook went. */
#ifndef CELLAR_COOK_CLI_COOK_REPORT_H
#define CELLAR_COOK_CLI_COOK_REPORT_H

#include "cook/cooker.h"
#include "cook/steps/watch.h"

typedef struct cellar_cook_style {
    const char *output; /* As the user wrote it. */
    cellar_shard shard;
    bool json;
    bool explain;
    bool progress_lines;
} cellar_cook_style;

/* What a watch adds to a report. */
typedef struct cellar_cook_round {
    const cellar_watch_cause *cause;
    bool is_final;
} cellar_cook_round;

/* Returns the exit status. `round` is NULL for a cook that is not watching. */
int cellar_cli_report_cook(const cellar_cook_outcome *outcome, const cellar_cook_style *style,
                           const cellar_cook_round *round);

#endif
