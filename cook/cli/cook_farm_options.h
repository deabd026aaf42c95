/* The options of `cellar cook` that spread it over a farm. */
#ifndef CELLAR_COOK_CLI_COOK_FARM_OPTIONS_H
#define CELLAR_COOK_CLI_COOK_FARM_OPTIONS_H

#include "cook/cooker.h"
#include "cook/farm/array.h"

typedef struct cellar_farm_options {
    char *shard;
    char *slurm;
    char *slurm_wait;
    GStrv slurm_options;

    GStrv task_options; /* The cook's other options, as a task is to get them. */
    GStrv sbatch_options;
} cellar_farm_options;

void cellar_farm_options_clear(cellar_farm_options *options);

/* The group fills `options` as it is parsed. */
GOptionGroup *cellar_farm_options_group(cellar_farm_options *options);

/* After parsing, notes the values of the cook's own `entries`, for the tasks. */
void cellar_farm_options_pass_on(cellar_farm_options *options, const GOptionEntry *entries);

/* Sets the shard of `cooker`, whose other fields must be final, and fills `array`, which borrows
 * from both. Without --slurm, its count of shards is 0. */
bool cellar_farm_options_read(cellar_farm_options *options, bool is_watching,
                              cellar_cooker_desc *cooker, cellar_array_desc *array, GError **error);

#endif
