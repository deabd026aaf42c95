/* A tile of terrain, ready to encode. Threads: these are pure functions. */
#ifndef CELLAR_COOK_TERRAIN_GRID_H
#define CELLAR_COOK_TERRAIN_GRID_H

#include "cook/terrain/quadtree.h"
#include "formats/hash.h"
#include "formats/terrain.h"

enum { CELLAR_TILE_MAX_SAMPLES = (CELLAR_TILE_QUADS + 3) * (CELLAR_TILE_QUADS + 3) };

/* Fills `samples`, into which the result points. Its X and Z count from the least corner of
 * cellar_tile_bounds(); its heights are the world's. Edges that have a neighbour get skirts. */
cellar_terrain_grid cellar_tile_build_grid(const cellar_heightmap *map, cellar_tile_key key,
                                           bool textured,
                                           uint16_t samples[CELLAR_TILE_MAX_SAMPLES]);

/* Changes whenever the tile's grid, bounds or error would, and only with samples on or beside it.
 */
cellar_hash cellar_tile_hash(const cellar_heightmap *map, cellar_tile_key key);

#endif
