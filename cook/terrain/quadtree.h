/* How a heightmap is divided into tiles. Threads: these are pure functions. */
#ifndef CELLAR_COOK_TERRAIN_QUADTREE_H
#define CELLAR_COOK_TERRAIN_QUADTREE_H

#include "cook/terrain/heightmap.h"

enum { CELLAR_TILE_QUADS = 64 };

/* A tile covers CELLAR_TILE_QUADS << level of the map's quads a side, less at the map's far edges,
 * and keeps every (1 << level)th sample, and the last. */
typedef struct cellar_tile_key {
    uint32_t level;
    uint32_t x;
    uint32_t z;
} cellar_tile_key;

/* The samples that a tile covers, ends included. Index 0 is along X (columns), 1 along Z (rows). */
typedef struct cellar_tile_extent {
    uint32_t first[2];
    uint32_t last[2];
    uint32_t stride;
    uint32_t kept[2]; /* How many samples the tile keeps: from 2 to CELLAR_TILE_QUADS + 1. */
} cellar_tile_extent;

/* The one tile that covers the whole map. */
cellar_tile_key cellar_tile_root(const cellar_heightmap *map);

/* Returns how many there are: none at level 0, otherwise from 1 to 4. */
uint32_t cellar_tile_children(const cellar_heightmap *map, cellar_tile_key key,
                              cellar_tile_key children[4]);

cellar_tile_extent cellar_tile_find_extent(const cellar_heightmap *map, cellar_tile_key key);

/* The map's column (axis 0) or row (axis 1) of the tile's kept sample number `index`. */
uint32_t cellar_tile_kept_sample(const cellar_tile_extent *extent, int axis, uint32_t index);

#endif
