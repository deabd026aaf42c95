/* What the streamer must know about a tile of terrain. Threads: these are pure functions. */
#ifndef CELLAR_COOK_TERRAIN_MEASURE_H
#define CELLAR_COOK_TERRAIN_MEASURE_H

#include "cook/terrain/quadtree.h"

/* In the world, around every authored sample that the tile covers, so that a parent's bounds hold
 * its children's. Skirts are left out. */
void cellar_tile_bounds(const cellar_heightmap *map, cellar_tile_key key, double min[3],
                        double max[3]);

/* The greatest vertical distance between the tile's surface and level 0's. It can be less than a
 * child's. */
double cellar_tile_error_m(const cellar_heightmap *map, cellar_tile_key key);

/* How far below its edges a tile must reach to meet a neighbour of any level. */
double cellar_tile_skirt_m(const cellar_heightmap *map, cellar_tile_key key);

#endif
