/* A tile's share of a terrain's colour map. Threads: these are pure functions. */
#ifndef CELLAR_COOK_TERRAIN_COLORMAP_H
#define CELLAR_COOK_TERRAIN_COLORMAP_H

#include "cook/image/image.h"
#include "cook/terrain/quadtree.h"
#include "formats/hash.h"

enum { CELLAR_TILE_LEAF_MAX_TEXELS = 2048, CELLAR_TILE_PARENT_MAX_TEXELS = 256 };

/* The centres of the outer texels lie on the tile's edges, so that clamped neighbours meet without
 * a seam. U runs along X and V along Z. */
cellar_image *cellar_tile_color_image(const cellar_heightmap *map, const cellar_image *colormap,
                                      cellar_tile_key key);

/* The size of that image's texels, or 0 where they are no coarser than authored. */
double cellar_tile_texel_m(const cellar_heightmap *map, const cellar_image *colormap,
                           cellar_tile_key key);

/* Changes whenever that image would, and only with pixels on or beside the tile. */
cellar_hash cellar_tile_color_hash(const cellar_heightmap *map, const cellar_image *colormap,
                                   cellar_tile_key key);

#endif
