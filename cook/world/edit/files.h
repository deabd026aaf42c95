/* Reads and replaces the files that people edit. */
#ifndef CELLAR_COOK_WORLD_EDIT_FILES_H
#define CELLAR_COOK_WORLD_EDIT_FILES_H

#include "formats/hash.h"

#include <glib.h>

/* Messages call it `name`. */
GBytes *cellar_text_file_read(const char *path, const char *name, cellar_hash *hash,
                              GError **error);

/* A file that version control has made read-only is not to be replaced. */
bool cellar_text_file_check_writable(const char *path, const char *name, GError **error);

/* Atomically. It keeps the file's permissions, and writes through a link. */
bool cellar_text_file_replace(const char *path, const char *name, GBytes *bytes, GError **error);

#endif
