/* A terrain blob: one tile's heights, lossless. A worker meshes it as it loads, and the same bytes
 * answer the ground query.
 *
 * The payload is a cellar_terrain_tile, then each sample's difference from the plane through its
 * three earlier neighbours: all the low bytes, then all the high ones. */
#ifndef CELLAR_FORMATS_TERRAIN_H
#define CELLAR_FORMATS_TERRAIN_H

#include "formats/mesh.h"

/* The most columns or rows that a tile may have. */
enum { CELLAR_TERRAIN_MAX_SIDE = 129 };

enum {
    CELLAR_TERRAIN_SKIRT_WEST = 1 << 0,  /* The first column. */
    CELLAR_TERRAIN_SKIRT_EAST = 1 << 1,  /* The last column. */
    CELLAR_TERRAIN_SKIRT_NORTH = 1 << 2, /* The first row. */
    CELLAR_TERRAIN_SKIRT_SOUTH = 1 << 3, /* The last row. */
    /* The mesh has UVs from 0 to 1 across the tile, in place of colours by height and slope. */
    CELLAR_TERRAIN_TEXTURED = 1 << 4,
};

/* Column c lies at x = min(c * stride, span_x) * spacing_x_m from the cell's origin, so the last
 * quad may be narrow; rows likewise along z. Each quad is split from its north-east corner to its
 * south-west one. */
typedef struct cellar_terrain_tile {
    uint32_t header_bytes; /* Set by the encoder. */
    uint32_t flags;
    uint32_t stride; /* The heightmap's samples from one column or row to the next. */
    uint32_t span_x; /* The heightmap's samples from the first column to the last; at least 1. */
    uint32_t span_z;
    float skirt_depth_m;
    double spacing_x_m; /* From one of the heightmap's samples to the next. */
    double spacing_z_m;
    double height_offset_m; /* y = height_offset_m + height_scale_m * sample */
    double height_scale_m;
    float lowland_m; /* The heights between which the colours go from meadow to snow. */
    float summit_m;
} cellar_terrain_tile;
CELLAR_STORED_SIZE(cellar_terrain_tile, 64);

/* Row by row, (columns + 2) by (rows + 2) samples. The outer ring lies one `stride` beyond the
 * tile's edges: with it, two neighbours work out the same normal for a shared vertex. */
typedef struct cellar_terrain_grid {
    cellar_terrain_tile tile;
    const uint16_t *samples;
} cellar_terrain_grid;

uint32_t cellar_terrain_columns(const cellar_terrain_tile *tile);
uint32_t cellar_terrain_rows(const cellar_terrain_tile *tile);

/* Skirts apart. */
uint32_t cellar_terrain_triangles(const cellar_terrain_tile *tile);

size_t cellar_terrain_payload_size(const cellar_terrain_tile *tile);

/* A ground blob decodes to this many bytes, and a terrain blob to the sum of the two. */
size_t cellar_terrain_grid_size(const cellar_terrain_tile *tile);
size_t cellar_terrain_mesh_size(const cellar_terrain_tile *tile);

/* `out` holds cellar_terrain_payload_size() bytes. */
void cellar_terrain_encode(const cellar_terrain_grid *grid, void *out);

/* Reads and checks the tile, from which the sizes above follow. */
cellar_format_status cellar_terrain_read_tile(const void *payload, size_t payload_bytes,
                                              cellar_terrain_tile *out);

/* Fills the first cellar_terrain_grid_size() bytes of `samples`; out->samples points there. */
cellar_format_status cellar_terrain_decode(const void *payload, size_t payload_bytes, void *samples,
                                           size_t samples_bytes, cellar_terrain_grid *out);

/* Fills `decoded`, which holds cellar_terrain_mesh_size() bytes; the view points into it. */
cellar_mesh_view cellar_terrain_mesh(const cellar_terrain_grid *grid, void *decoded);

/* The height of the drawn surface at (x, z) from the cell's origin, which is moved onto the tile if
 * it lies outside. `normal` may be NULL. */
double cellar_terrain_height(const cellar_terrain_grid *grid, double x_m, double z_m,
                             float normal[3]);

#endif
