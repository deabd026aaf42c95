/* A folder of an editor's unsaved files, which `cellar cook --unsaved` reads in place of those that
 * they would be saved as. Each is named by the hash of that file's absolute path. */
#ifndef CELLAR_COOK_WORLD_UNSAVED_H
#define CELLAR_COOK_WORLD_UNSAVED_H

#include <glib.h>
#include <stdbool.h>

/* The folder that an editor keeps beside the one that it cooks into. */
char *cellar_unsaved_folder_beside(const char *cooked_path);

/* Where the unsaved version of `path` is, if there is one. */
char *cellar_unsaved_path(const char *folder, const char *path);

/* Makes the folder hold just `files`, a table from paths to GBytes; NULL empties it. Each is
 * replaced in one step, and only if it differs. */
bool cellar_unsaved_publish(const char *folder, GHashTable *files, GError **error);

#endif
