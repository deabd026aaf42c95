/* Whole reads and writes, with errors that name the file and the remedy. */
#ifndef CELLAR_COOK_STEPS_IO_H
#define CELLAR_COOK_STEPS_IO_H

#include "cook/steps/jobs.h"
#include "formats/hash.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* These leave the cause in errno. A read that meets the end of the file fails with ENODATA. */
bool cellar_io_read_at(int fd, void *bytes, size_t size, uint64_t offset);
bool cellar_io_write_at(int fd, const void *bytes, size_t size, uint64_t offset);

/* "NAME: cannot be VERB: cause; remedy", for an errno value. */
void cellar_io_set_error(GError **error, const char *name, const char *verb, int cause);

/* Opens a regular file for reading. The caller closes it. On failure it is -1. */
int cellar_io_open_file(const char *path, const char *name, size_t *size, GError **error);

/* A regular file's bytes. It is copied and not mapped, since an editor may shorten it meanwhile.
 * Messages call it `name`. */
GBytes *cellar_io_read_file(const char *path, const char *name, uint64_t max_bytes, GError **error);

/* The same in parts, on all threads. `jobs` may be NULL. */
GBytes *cellar_io_read_file_on(cellar_jobs *jobs, const char *path, const char *name,
                               uint64_t max_bytes, GError **error);

/* cellar_hash_bytes() of a regular file of any length. */
bool cellar_io_hash_file(const char *path, const char *name, cellar_hash *hash, GError **error);

#endif
