/* Reads a model file into a scene, in another process so that no file can stop the cook. */
#ifndef CELLAR_COOK_IMPORT_IMPORT_H
#define CELLAR_COOK_IMPORT_IMPORT_H

#include "cook/import/scene.h"
#include "formats/hash.h"

#include <gio/gio.h>

#define CELLAR_IMPORT_ERROR (cellar_import_error_quark())
GQuark cellar_import_error_quark(void);

typedef enum cellar_import_error {
    CELLAR_IMPORT_ERROR_INVALID, /* The model or a side file is missing, damaged or unsupported. */
    CELLAR_IMPORT_ERROR_LIMIT,
    CELLAR_IMPORT_ERROR_CRASHED,
    CELLAR_IMPORT_ERROR_TIMED_OUT,
    CELLAR_IMPORT_ERROR_SYSTEM, /* No worker or no memory could be had: not the file's fault. */
    CELLAR_IMPORT_ERROR_OVER_ALLOWANCE, /* Nor is this: it is larger than the caller allowed. */
} cellar_import_error;

typedef enum cellar_import_file_state {
    CELLAR_IMPORT_FILE_READ,      /* The result depends on its bytes. */
    CELLAR_IMPORT_FILE_FOUND,     /* A texture: the result depends only on its being there. */
    CELLAR_IMPORT_FILE_ABSENT,    /* No readable file has this path. */
    CELLAR_IMPORT_FILE_UNMATCHED, /* No file has this path, in any letter case. */
} cellar_import_file_state;

/* A fact about the disk on which an import's result, or its failure, depends. */
typedef struct cellar_import_file {
    char *path; /* Absolute. */
    cellar_import_file_state state;
    cellar_hash hash; /* Of the bytes that were read; zero in the other states. */
} cellar_import_file;

/* Whether the fact still holds. For CELLAR_IMPORT_FILE_READ this reads the whole file. */
bool cellar_import_file_is_current(const cellar_import_file *file);

/* Processes that read one model after another. They are started as they are needed, one for each
 * import under way, and end with the thread that started them if not sooner. */
typedef struct cellar_import_workers cellar_import_workers;

/* `program` is the path of `cellar`, which is run as `cellar import-worker`. */
cellar_import_workers *cellar_import_workers_new(const char *program);
void cellar_import_workers_free(cellar_import_workers *workers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_import_workers, cellar_import_workers_free)

/* A field left zero takes its default. */
typedef struct cellar_import_options {
    /* Default: the file is read in this process, with no time limit and no shelter from a crash. */
    cellar_import_workers *workers;
    GCancellable *cancellable; /* Ends the worker, and gives G_IO_ERROR_CANCELLED. */
    double time_limit_s;       /* Default: one that grows with the bytes read. */
    /* A worker is stopped as it comes to read more than this in all. Default: no limit. */
    uint64_t allowance_bytes;
    uint32_t thread_count; /* For loading a large file. Default: 1. */
} cellar_import_options;

/* The caller owns the scene. On failure it is NULL, and the error's message starts with `path`.
 * Either way *files, unless `files` is NULL, gets a new array of cellar_import_file pointers that
 * frees its elements, in the order in which they were met. `options` may be NULL.
 * Threads: any number may call this at once. */
cellar_scene *cellar_import_scene(const char *path, const cellar_import_options *options,
                                  GPtrArray **files, GError **error);

/* The versions of the libraries that shape a scene, for cache keys. The caller frees the text. */
char *cellar_import_library_versions(void);

/* The body of `cellar import-worker`. False if cellar_import_scene() did not start it. */
bool cellar_import_run_worker(void);

#endif
