/* Folders in a cache for the sources that are cooked with no output named, as the editor and the
 * server do. Each is held by one process at a time, and old ones are kept from filling the disk. */
#ifndef CELLAR_COOK_WORLD_COOKED_FOLDERS_H
#define CELLAR_COOK_WORLD_COOKED_FOLDERS_H

#include <glib.h>

enum { CELLAR_PRUNING_KEPT_COUNT = 10, CELLAR_PRUNING_KEPT_DAYS = 30 };

/* Returns the path of the source's first folder that nobody holds. It is held until `*claim_fd` is
 * closed or the process ends, however that ends. */
char *cellar_claim_cooked_folder(const char *cache, const char *source, int *claim_fd,
                                 GError **error);

/* Keeps in `cache` the cooked folders that were claimed last, if that was lately, and those that
 * are held. It removes the other ones, and nothing else. It waits for the disk. */
void cellar_prune_cooked_folders(const char *cache);

#endif
