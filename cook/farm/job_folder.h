/* The folder in the cache through which the tasks of one farm speak to the cook that started them:
 *
 *     jobs/NAME/I.A.log     the standard error of shard I's attempt A, with its progress
 *     jobs/NAME/I.A.json    its report */
#ifndef CELLAR_COOK_FARM_JOB_FOLDER_H
#define CELLAR_COOK_FARM_JOB_FOLDER_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Returns its absolute path. */
char *cellar_job_folder_make(const char *cache, const char *name, GError **error);
void cellar_job_folder_remove(const char *folder);

/* Has a network file system notice the files that other machines have made. */
void cellar_job_folder_refresh(const char *folder);

typedef struct cellar_task_command {
    const char *program;
    const char *source;
    const char *const *options; /* Of `cook`; they end with NULL. */
    bool has_thread_count;      /* Among them. If not, a task uses the cores that Slurm gives it. */
    uint32_t shard_count;
} cellar_task_command;

/* The shell script that each task of an array runs, in this process's working folder. */
char *cellar_job_folder_script(const char *folder, const cellar_task_command *command,
                               uint32_t attempt);

typedef struct cellar_task_news {
    bool has_log;
    uint64_t log_bytes; /* It grows for as long as the task lives. */
    double share_done;
    char *last_words; /* The log's last line, unless that is progress. May be NULL. */
    bool is_blind;    /* They say which path its node cannot see. */
    json_t *report;   /* NULL until it is whole. */
} cellar_task_news;

cellar_task_news cellar_job_folder_read(const char *folder, uint32_t number, uint32_t attempt);
void cellar_task_news_clear(cellar_task_news *news);

#endif
