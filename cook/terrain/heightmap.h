/* A terrain's heights as they were authored. Read-only once made, so threads may share it. */
#ifndef CELLAR_COOK_TERRAIN_HEIGHTMAP_H
#define CELLAR_COOK_TERRAIN_HEIGHTMAP_H

#include "cook/world/world.h"

enum { CELLAR_HEIGHTMAP_MAX_PNG_SIDE = 16385 };

/* The sample in column c and row r stands at X = origin_m[0] + c * spacing_m[0],
 * Z = origin_m[1] + r * spacing_m[1] and Y = offset_m + sample * scale_m. */
typedef struct cellar_heightmap {
    uint32_t columns; /* At least 2, like the rows. */
    uint32_t rows;
    uint16_t *samples;
    double origin_m[2];
    double spacing_m[2];
    double offset_m;
    double scale_m; /* Never negative. */

    /* Where the colours go from meadow to snow. These come from the world's settings and not from
     * the samples, so that painting a new peak changes no other tile. */
    double lowland_m;
    double summit_m;
} cellar_heightmap;

/* Reads the bytes of terrain->heightmap: a PNG of 8 or 16 bits, .r16, .raw, or .hgt, whose voids
 * are filled with a warning. On failure it reports why and returns NULL. It takes `file`. */
cellar_heightmap *cellar_heightmap_read(GBytes *file, const cellar_source_terrain *terrain,
                                        cellar_report *report);

void cellar_heightmap_free(cellar_heightmap *heightmap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_heightmap, cellar_heightmap_free)

/* The samples along X (axis 0) or Z (axis 1). */
static inline uint32_t cellar_heightmap_side(const cellar_heightmap *map, int axis) {
    return axis == 0 ? map->columns : map->rows;
}

static inline const uint16_t *cellar_heightmap_row(const cellar_heightmap *map, uint32_t row) {
    return map->samples + (size_t)row * map->columns;
}

#endif
