/* Where the editor finds, or puts, the cooked form of what it is given. */
#ifndef CELLAR_EDITOR_SESSION_LOCATIONS_H
#define CELLAR_EDITOR_SESSION_LOCATIONS_H

#include <glib.h>
#include <stdbool.h>

typedef struct cellar_location {
    char *cooked_path;
    bool needs_cook;
    int claim_fd; /* Private. */
} cellar_location;

/* `path` is absolute. A link, a cooked folder or its manifest is its own location. Anything else
 * gets a folder in the user's cache that no other editor uses until the location is freed. It
 * touches the disk, and any thread may call it. */
cellar_location *cellar_location_find(const char *path, GError **error);

void cellar_location_free(cellar_location *location);

/* Where those folders are. The caller frees it. */
char *cellar_location_cache(void);

#endif
