/* Keeps the folders that editor/locations hands out from filling the disk. */
#ifndef CELLAR_EDITOR_PRUNING_H
#define CELLAR_EDITOR_PRUNING_H

enum { CELLAR_PRUNING_KEPT_COUNT = 10, CELLAR_PRUNING_KEPT_DAYS = 30 };

/* Keeps in `cache` the cooked folders that were opened last, if that was lately, and those that an
 * editor holds. It removes the other ones, and nothing else. It is slow: call it on a worker. */
void cellar_prune_cooked_folders(const char *cache);

#endif
