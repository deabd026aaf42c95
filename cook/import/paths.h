/* Paths and names as other systems wrote them. The caller frees every result. */
#ifndef CELLAR_COOK_IMPORT_PATHS_H
#define CELLAR_COOK_IMPORT_PATHS_H

#include <glib.h>
#include <stdbool.h>

/* Text that is not UTF-8 is taken for Windows-1252. */
char *cellar_import_to_utf8(const char *text);

/* An absolute path without "." or "..". A NULL `folder` is the current one. */
char *cellar_import_path_resolve(const char *folder, const char *name);

/* `extension` has its dot, and matches in any letter case. */
bool cellar_import_path_has_extension(const char *path, const char *extension);

/* Remembers the folders that cellar_import_path_match() has listed. */
GHashTable *cellar_import_path_listings_new(void);

/* The file that the absolute `path` names if letter case and Unicode form are ignored, or NULL. Of
 * several, the exact one wins, and then the first by its bytes. */
char *cellar_import_path_match(GHashTable *listings, const char *path);

#endif
