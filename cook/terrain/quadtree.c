#include "cook/terrain/quadtree.h"

static uint32_t tile_width(uint32_t level) {
    return (uint32_t)CELLAR_TILE_QUADS << level;
}

static bool tile_exists(const cellar_heightmap *map, cellar_tile_key key) {
    uint32_t width = tile_width(key.level);
    return key.x * width < map->columns - 1 && key.z * width < map->rows - 1;
}

cellar_tile_key cellar_tile_root(const cellar_heightmap *map) {
    cellar_tile_key root = {0};
    while (tile_width(root.level) < MAX(map->columns, map->rows) - 1) {
        root.level++;
    }
    return root;
}

uint32_t cellar_tile_children(const cellar_heightmap *map, cellar_tile_key key,
                              cellar_tile_key children[4]) {
    uint32_t count = 0;
    for (uint32_t i = 0; key.level > 0 && i < 4; i++) {
        cellar_tile_key child = {key.level - 1, 2 * key.x + i % 2, 2 * key.z + i / 2};
        if (tile_exists(map, child)) {
            children[count++] = child;
        }
    }
    return count;
}

cellar_tile_extent cellar_tile_find_extent(const cellar_heightmap *map, cellar_tile_key key) {
    g_assert(tile_exists(map, key));
    uint32_t width = tile_width(key.level);
    cellar_tile_extent extent = {.first = {key.x * width, key.z * width},
                                 .stride = 1U << key.level};
    for (int axis = 0; axis < 2; axis++) {
        extent.last[axis] = MIN(extent.first[axis] + width, cellar_heightmap_side(map, axis) - 1);
        uint32_t span = extent.last[axis] - extent.first[axis];
        extent.kept[axis] = (span + extent.stride - 1) / extent.stride + 1;
    }
    return extent;
}

uint32_t cellar_tile_kept_sample(const cellar_tile_extent *extent, int axis, uint32_t index) {
    return MIN(extent->first[axis] + index * extent->stride, extent->last[axis]);
}
