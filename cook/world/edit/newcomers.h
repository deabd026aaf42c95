/* Model files that are to become a world's assets. */
#ifndef CELLAR_COOK_WORLD_EDIT_NEWCOMERS_H
#define CELLAR_COOK_WORLD_EDIT_NEWCOMERS_H

#include "cook/world/edit/authored.h"

/* From an asset's name to its path as world.json is to have it. */
GHashTable *cellar_newcomers_new(void);

/* The name of the world's asset or of the newcomer that the file is; it adds one if need be. */
const char *cellar_newcomers_adopt(GHashTable *newcomers, const cellar_authored *authored,
                                   const char *path, GError **error);

#endif
