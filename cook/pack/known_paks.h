/* The paks that a cooker has written or checked, and its last whole manifest, so that its next run
 * need not read them. A file counts as the same while its inode and change time are; unlike the
 * time of modification, no program can set that back. Threads: any may call these at once. */
#ifndef CELLAR_COOK_PACK_KNOWN_PAKS_H
#define CELLAR_COOK_PACK_KNOWN_PAKS_H

#include "formats/pak.h"

#include <glib.h>
#include <sys/stat.h>

typedef struct cellar_known_paks cellar_known_paks;

cellar_known_paks *cellar_known_paks_new(void);
void cellar_known_paks_free(cellar_known_paks *known);

void cellar_known_paks_add(cellar_known_paks *known, const char *name, const struct stat *status);
bool cellar_known_paks_has(cellar_known_paks *known, const char *name, const struct stat *status);

/* Forgets all whose name is not in the set. */
void cellar_known_paks_keep_only(cellar_known_paks *known, GHashTable *names);

#endif
