#include "cook/terrain/voids.h"

/* Enough to soften the ridges where fronts from opposite rims meet. */
enum { SMOOTHING_PASSES = 16 };

static int find_neighbours(const cellar_heightmap *map, uint32_t index, uint32_t neighbours[4]) {
    uint32_t column = index % map->columns;
    uint32_t row = index / map->columns;
    int count = 0;
    if (column > 0) {
        neighbours[count++] = index - 1;
    }
    if (column + 1 < map->columns) {
        neighbours[count++] = index + 1;
    }
    if (row > 0) {
        neighbours[count++] = index - map->columns;
    }
    if (row + 1 < map->rows) {
        neighbours[count++] = index + map->columns;
    }
    return count;
}

/* A void, if all its neighbours are. */
static uint16_t average_neighbours(const cellar_heightmap *map, uint32_t index) {
    uint32_t neighbours[4];
    int count = find_neighbours(map, index, neighbours);
    uint32_t sum = 0;
    uint32_t known = 0;
    for (int i = 0; i < count; i++) {
        sum += map->samples[neighbours[i]];
        known += map->samples[neighbours[i]] != CELLAR_VOID_SAMPLE;
    }
    return (uint16_t)(known > 0 ? (sum + known / 2) / known : CELLAR_VOID_SAMPLE);
}

static void fill_rims(cellar_heightmap *map, GArray *filled, size_t *void_count) {
    for (uint32_t index = 0; index < map->columns * map->rows; index++) {
        if (map->samples[index] == CELLAR_VOID_SAMPLE) {
            (*void_count)++;
            if (average_neighbours(map, index) != CELLAR_VOID_SAMPLE) {
                g_array_append_val(filled, index);
            }
        }
    }
    for (guint i = 0; i < filled->len; i++) {
        uint32_t index = g_array_index(filled, uint32_t, i);
        map->samples[index] = average_neighbours(map, index);
    }
}

/* Breadth first: `filled` is the queue, and ends up listing every void. */
static void fill_inwards(cellar_heightmap *map, GArray *filled) {
    for (guint next = 0; next < filled->len; next++) {
        uint32_t neighbours[4];
        int count = find_neighbours(map, g_array_index(filled, uint32_t, next), neighbours);
        for (int i = 0; i < count; i++) {
            if (map->samples[neighbours[i]] == CELLAR_VOID_SAMPLE) {
                map->samples[neighbours[i]] = average_neighbours(map, neighbours[i]);
                g_array_append_val(filled, neighbours[i]);
            }
        }
    }
}

size_t cellar_voids_fill(cellar_heightmap *map) {
    g_autoptr(GArray) filled = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    size_t void_count = 0;
    fill_rims(map, filled, &void_count);
    fill_inwards(map, filled);

    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        for (guint i = 0; i < filled->len; i++) {
            uint32_t index = g_array_index(filled, uint32_t, i);
            map->samples[index] = average_neighbours(map, index);
        }
    }
    return void_count;
}
