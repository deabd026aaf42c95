/* Runs all the shards of a world as a Slurm job array, and sees them to their end. */
#ifndef CELLAR_COOK_FARM_ARRAY_H
#define CELLAR_COOK_FARM_ARRAY_H

#include "cook/farm/job_folder.h"
#include "cook/steps/progress.h"
#include "cook/world/report.h"

/* Longer than a scheduler pauses between tasks, or than NFS keeps a write to itself. */
enum { CELLAR_ARRAY_DEFAULT_PATIENCE_S = 300 };

typedef struct cellar_array_desc {
    cellar_task_command command;
    const char *cache;
    const char *const *sbatch_options; /* They end with NULL. */
    double patience_s; /* When no task has shown life for this long, the rest are given up. */
    bool keep_going;   /* The shards' errors are left for the assembling cook to meet. */

    /* Told of each submission and loss as it happens, on the calling thread. */
    void (*say)(void *user, const char *message);
    void *user;
} cellar_array_desc;

/* Returns whether to go on and assemble; if not, `report` has errors. A task that is lost is
 * submitted once more, and then is a warning: its share is left to the assembling cook. No task
 * outlives the call, which `progress` may cancel. */
bool cellar_array_run(const cellar_array_desc *desc, cellar_progress *progress,
                      cellar_report *report);

#endif
