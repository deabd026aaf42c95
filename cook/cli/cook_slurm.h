/* `cellar cook --slurm` */
#ifndef CELLAR_COOK_CLI_COOK_SLURM_H
#define CELLAR_COOK_CLI_COOK_SLURM_H

#include "cook/cli/cook_report.h"
#include "cook/farm/array.h"

/* Runs the shards, with a progress bar, until they end or the process is told to. Returns whether
 * to assemble. `array` needs no `say`. */
bool cellar_cli_run_shards(const cellar_array_desc *array, const cellar_cook_style *style,
                           cellar_report *report);

#endif
