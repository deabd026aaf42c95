#include "cook/terrain/grid.h"

#include "cook/terrain/hash_rows.h"
#include "cook/terrain/measure.h"

G_STATIC_ASSERT((int)CELLAR_TILE_QUADS < (int)CELLAR_TERRAIN_MAX_SIDE);

/* A line of the outer ring: `ratio` of the way from one of the map's lines to another. */
typedef struct ring_line {
    uint32_t from;
    uint32_t toward;
    double ratio;
} ring_line;

/* Where the map ends before the ring, the ground goes on at the slope that the tile's neighbour
 * sees across the shared edge, or with no neighbour, at that of the tile's last quad. */
static ring_line find_ring_line(const cellar_heightmap *map, const cellar_tile_extent *extent,
                                int axis, bool after) {
    int64_t edge = after ? extent->last[axis] : extent->first[axis];
    int64_t offset = after ? extent->stride : -(int64_t)extent->stride;
    int64_t map_last = cellar_heightmap_side(map, axis) - 1;
    int64_t from = CLAMP(edge - offset, 0, map_last);
    int64_t toward = CLAMP(edge + offset, 0, map_last);
    double ratio = (double)(edge + offset - from) / (double)(toward - from);
    return (ring_line){(uint32_t)from, (uint32_t)toward, ratio};
}

static uint16_t ring_sample(uint16_t from, uint16_t toward, double ratio) {
    return (uint16_t)CLAMP(from + (toward - from) * ratio + 0.5, 0, UINT16_MAX);
}

static void copy_row(const cellar_heightmap *map, const cellar_tile_extent *extent,
                     const ring_line sides[2], uint32_t z, uint16_t *out) {
    const uint16_t *row = cellar_heightmap_row(map, z);
    uint32_t last = extent->kept[0];
    for (uint32_t i = 0; i + 1 < last; i++) {
        out[i + 1] = row[extent->first[0] + i * extent->stride];
    }
    out[last] = row[extent->last[0]];
    out[0] = ring_sample(row[sides[0].from], row[sides[0].toward], sides[0].ratio);
    out[last + 1] = ring_sample(row[sides[1].from], row[sides[1].toward], sides[1].ratio);
}

static void copy_samples(const cellar_heightmap *map, const cellar_tile_extent *extent,
                         uint16_t *samples) {
    const ring_line sides[2] = {find_ring_line(map, extent, 0, false),
                                find_ring_line(map, extent, 0, true)};
    size_t width = extent->kept[0] + 2;
    for (uint32_t i = 0; i < extent->kept[1]; i++) {
        copy_row(map, extent, sides, cellar_tile_kept_sample(extent, 1, i),
                 samples + (i + 1) * width);
    }

    for (int end = 0; end < 2; end++) {
        ring_line line = find_ring_line(map, extent, 1, end == 1);
        uint16_t *ring = samples + end * (extent->kept[1] + 1) * width;
        uint16_t from[CELLAR_TILE_QUADS + 3];
        copy_row(map, extent, sides, line.from, from);
        copy_row(map, extent, sides, line.toward, ring);
        for (size_t x = 0; x < width; x++) {
            ring[x] = ring_sample(from[x], ring[x], line.ratio);
        }
    }
}

static uint32_t find_skirts(const cellar_heightmap *map, const cellar_tile_extent *extent) {
    uint32_t flags = 0;
    flags |= extent->first[0] > 0 ? CELLAR_TERRAIN_SKIRT_WEST : 0;
    flags |= extent->first[1] > 0 ? CELLAR_TERRAIN_SKIRT_NORTH : 0;
    flags |= extent->last[0] < map->columns - 1 ? CELLAR_TERRAIN_SKIRT_EAST : 0;
    flags |= extent->last[1] < map->rows - 1 ? CELLAR_TERRAIN_SKIRT_SOUTH : 0;
    return flags;
}

cellar_terrain_grid cellar_tile_build_grid(const cellar_heightmap *map, cellar_tile_key key,
                                           bool textured,
                                           uint16_t samples[CELLAR_TILE_MAX_SAMPLES]) {
    cellar_tile_extent extent = cellar_tile_find_extent(map, key);
    copy_samples(map, &extent, samples);

    cellar_terrain_tile tile = {
        .flags = find_skirts(map, &extent) | (textured ? CELLAR_TERRAIN_TEXTURED : 0),
        .stride = extent.stride,
        .span_x = extent.last[0] - extent.first[0],
        .span_z = extent.last[1] - extent.first[1],
        .skirt_depth_m = (float)cellar_tile_skirt_m(map, key),
        .spacing_x_m = map->spacing_m[0],
        .spacing_z_m = map->spacing_m[1],
        .height_offset_m = map->offset_m,
        .height_scale_m = map->scale_m,
        .lowland_m = (float)map->lowland_m,
        .summit_m = (float)map->summit_m,
    };
    return (cellar_terrain_grid){tile, samples};
}

cellar_hash cellar_tile_hash(const cellar_heightmap *map, cellar_tile_key key) {
    cellar_tile_extent extent = cellar_tile_find_extent(map, key);
    uint16_t samples[CELLAR_TILE_MAX_SAMPLES];
    cellar_terrain_grid grid = cellar_tile_build_grid(map, key, false, samples);
    const cellar_hash parts[] = {
        cellar_hash_bytes(&key, sizeof key),
        cellar_hash_bytes(map->origin_m, sizeof map->origin_m),
        cellar_hash_bytes(&grid.tile, sizeof grid.tile),
        cellar_hash_bytes(samples, sizeof *samples * (extent.kept[0] + 2) * (extent.kept[1] + 2)),
        cellar_hash_rows(cellar_heightmap_row(map, extent.first[1]) + extent.first[0],
                         sizeof *samples * (grid.tile.span_x + 1), sizeof *samples * map->columns,
                         grid.tile.span_z + 1),
    };
    return cellar_hash_bytes(parts, sizeof parts);
}
