/* Where the editor finds, or puts, the cooked form of what it is given. */
#ifndef CELLAR_EDITOR_LOCATIONS_H
#define CELLAR_EDITOR_LOCATIONS_H

#include <glib.h>

/* Both take an absolute path and touch the disk. The caller frees the result. */

/* The cooked folder that `path` is, or whose manifest it is; NULL for anything else. */
char *cellar_find_cooked_folder(const char *path);

/* A folder in the user's cache that belongs to this source alone. Its parent is made. */
char *cellar_prepare_cook_output(const char *source, GError **error);

#endif
