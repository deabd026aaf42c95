/* Fills the holes that radar leaves in a survey. */
#ifndef CELLAR_COOK_TERRAIN_VOIDS_H
#define CELLAR_COOK_TERRAIN_VOIDS_H

#include "cook/terrain/heightmap.h"

enum { CELLAR_VOID_SAMPLE = 0 };

/* Gives each void a smooth height within the range of its rim, and returns how many there were.
 * If the map has nothing but voids, it stays as it is. */
size_t cellar_voids_fill(cellar_heightmap *map);

#endif
