/* Loops whose turns run on all cores. Loops may nest. A thread finishes a turn before it takes
 * another, so a cook is depth first and its memory follows the threads, not the world. A free
 * thread takes an outer turn before an inner one, so threads seldom wait for one another. */
#ifndef CELLAR_COOK_STEPS_JOBS_H
#define CELLAR_COOK_STEPS_JOBS_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CELLAR_JOBS_MAX_THREADS = 1024 };

typedef struct cellar_jobs cellar_jobs;
typedef void (*cellar_job_func)(void *data, size_t index);

/* The count includes the caller's thread. */
cellar_jobs *cellar_jobs_new(uint32_t thread_count);
void cellar_jobs_free(cellar_jobs *jobs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_jobs, cellar_jobs_free)

/* 1 for NULL. */
uint32_t cellar_jobs_thread_count(const cellar_jobs *jobs);

/* Calls func(data, i) for each i below `count`, and returns when all have. With no `jobs`, it
 * does so on this thread. */
void cellar_jobs_for_each(cellar_jobs *jobs, size_t count, cellar_job_func func, void *data);

/* Calls func(data, 0) on this thread, as work that others may wait for. `task` names it, and is not
 * 0. */
void cellar_jobs_run_task(uint64_t task, cellar_job_func func, void *data);

/* For a thread that waits for the task: runs one turn of a loop inside it, if there is one. */
bool cellar_jobs_help_task(uint64_t task);

#endif
