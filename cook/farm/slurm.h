/* Slurm, through its commands: sbatch, squeue and scancel. */
#ifndef CELLAR_COOK_FARM_SLURM_H
#define CELLAR_COOK_FARM_SLURM_H

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct cellar_slurm_job {
    char *id;
    char *cluster; /* NULL for the default one. */
} cellar_slurm_job;

void cellar_slurm_job_free(cellar_slurm_job *job);

/* Submits the script as an array of the tasks in `indices`, such as "1-8" or "2,5". `options` are
 * sbatch's, and end with NULL. If it is cancelled, any job of that name is too. */
cellar_slurm_job *cellar_slurm_submit(const char *name, const char *script, const char *indices,
                                      const char *const *options, GCancellable *cancellable,
                                      GError **error);

typedef struct cellar_slurm_task {
    uint32_t index;
    bool has_ended;
    char *state;  /* Such as PENDING or NODE_FAIL. */
    char *nodes;  /* May be empty. */
    char *reason; /* For which it is pending. */
} cellar_slurm_task;

/* Of cellar_slurm_task. Slurm forgets a task some minutes after its end. */
GArray *cellar_slurm_list_tasks(const cellar_slurm_job *job, GCancellable *cancellable,
                                GError **error);

bool cellar_slurm_cancel(const cellar_slurm_job *job, GError **error);

#endif
