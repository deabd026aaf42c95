/* One import under way: its first error, its warnings, and its only way to the disk.
 *
 * The first error sticks and later ones are dropped, so a reader may go on with harmless defaults
 * and ask cellar_import_job_failed() only before it trusts a value. */
#ifndef CELLAR_COOK_IMPORT_JOB_H
#define CELLAR_COOK_IMPORT_JOB_H

#include "cook/import/journal.h"
#include "cook/import/store.h"

typedef struct cellar_import_job {
    const char *given_path; /* For messages. */
    char *path;             /* Absolute. */
    char *folder;
    GPtrArray *search_folders; /* Where relative names may start; `folder` is the last. */
    cellar_import_store *store;
    GPtrArray *warnings;
    GError *error;

    /* Private to job.c. */
    cellar_journal_sink *sink;
    void *sink_user;
    GHashTable *reported; /* Warnings and files, so that each is reported once. */
    GHashTable *contents; /* From path to GBytes. */
    GHashTable *listings;
} cellar_import_job;

cellar_import_job *cellar_import_job_new(const char *path, int store_fd, cellar_journal_sink *sink,
                                         void *user);
void cellar_import_job_free(cellar_import_job *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_import_job, cellar_import_job_free)

/* These put the model's path in front. The two that fail return false. */
bool cellar_import_job_fail(cellar_import_job *job, cellar_import_error code, const char *format,
                            ...) G_GNUC_PRINTF(3, 4);
/* Adds the advice to export the model again. */
bool cellar_import_job_fail_damaged(cellar_import_job *job, const char *format, ...)
    G_GNUC_PRINTF(2, 3);
void cellar_import_job_warn(cellar_import_job *job, const char *format, ...) G_GNUC_PRINTF(2, 3);

bool cellar_import_job_failed(const cellar_import_job *job);

/* The bytes at an absolute path, which the job owns. NULL fails the job. */
GBytes *cellar_import_job_read(cellar_import_job *job, const char *path);

/* Has the searches that follow start in `folder`, before the model's. NULL means in no other. */
void cellar_import_job_search_first(cellar_import_job *job, const char *folder);

/* The absolute path of the file that the model calls `name`, which the caller frees, or NULL. */
char *cellar_import_job_find_file(cellar_import_job *job, const char *name);

/* The same, but it also looks in the folders where textures are commonly kept. */
char *cellar_import_job_find_texture(cellar_import_job *job, const char *name);

#endif
