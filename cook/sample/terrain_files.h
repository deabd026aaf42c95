/* The sample's heightmap and colour map. */
#ifndef CELLAR_COOK_SAMPLE_TERRAIN_FILES_H
#define CELLAR_COOK_SAMPLE_TERRAIN_FILES_H

#include "cook/sample/raster.h"
#include "cook/sample/staging.h"

/* Writes both, and describes them under "terrain" in `world`. */
bool cellar_terrain_files_write(cellar_staging *staging, const cellar_raster *heights,
                                const cellar_painting *colours, json_t *world, GError **error);

#endif
