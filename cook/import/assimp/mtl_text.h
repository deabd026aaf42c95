/* Prepares an .mtl file for assimp, which drops a map's options and forgets whose map it is.
 *
 * The maps are read here. In the text that assimp gets, each has its number for a name. */
#ifndef CELLAR_COOK_IMPORT_ASSIMP_MTL_TEXT_H
#define CELLAR_COOK_IMPORT_ASSIMP_MTL_TEXT_H

#include "cook/import/job.h"

typedef struct cellar_mtl_map {
    char *name;
    char *folder; /* Of its .mtl. */
    /* The map is read at offset + scale * uv, with v running upwards. */
    float scale[2];
    float offset[2];
    float bump_strength;
    bool is_clamped;
} cellar_mtl_map;

/* An empty array of cellar_mtl_map, which owns their text. */
GArray *cellar_mtl_maps_new(void);

/* Appends the maps of the file at `path`. The caller owns the text. */
GBytes *cellar_mtl_prepare(const char *path, GBytes *content, GArray *maps);

/* The map that assimp's name stands for, or NULL if there is none. */
const cellar_mtl_map *cellar_mtl_find_map(const GArray *maps, const char *name);

#endif
