/* A world may be named by its world.json or by the folder that holds it. */
#ifndef CELLAR_COOK_WORLD_SOURCE_PATH_H
#define CELLAR_COOK_WORLD_SOURCE_PATH_H

#include "formats/hash.h"

/* The world.json in `source` if that is a folder, and else a copy of it. The caller frees it. */
char *cellar_source_find_file(const char *source);

/* Stands for where the source is, however it is named. */
cellar_hash cellar_source_hash_place(const char *source);

#endif
