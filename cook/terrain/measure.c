#include "cook/terrain/measure.h"

#include <math.h>

/* Edges that agree at their vertices still let pixels through between them, so a skirt is always
 * this share of a quad's width deeper than the heights ask. */
static const double SKIRT_MARGIN = 1.0 / 16;

/* Errors are compared as integers, in this many parts of a sample, so that the loop vectorises. */
static const float ERROR_STEPS = 256;

/* One of a tile's quads. Its surface at (u, v), each from 0 to 1, is the plane through its three
 * north-western corners, plus twist * (u + v - 1) beyond the diagonal. */
typedef struct quad {
    uint32_t left;
    uint32_t top;
    uint32_t width;
    uint32_t depth;
    float north_west;
    float east_rise;
    float south_rise;
    float twist;
} quad;

/* A row of quads spread over the map's columns, for a loop with no branch in it. */
typedef struct strip {
    float *north;
    float *south_rise;
    float *twist;
    float *u;
} strip;

/* The samples along one of a tile's edges, and on beyond its ends. */
typedef struct edge_line {
    const uint16_t *samples;
    size_t step;
    uint32_t last;
} edge_line;

void cellar_tile_bounds(const cellar_heightmap *map, cellar_tile_key key, double min[3],
                        double max[3]) {
    cellar_tile_extent extent = cellar_tile_find_extent(map, key);
    size_t width = extent.last[0] - extent.first[0] + 1;
    uint16_t lowest = UINT16_MAX;
    uint16_t highest = 0;
    for (uint32_t z = extent.first[1]; z <= extent.last[1]; z++) {
        const uint16_t *row = cellar_heightmap_row(map, z) + extent.first[0];
        for (size_t x = 0; x < width; x++) {
            lowest = MIN(lowest, row[x]);
            highest = MAX(highest, row[x]);
        }
    }

    min[1] = map->offset_m + map->scale_m * lowest;
    max[1] = map->offset_m + map->scale_m * highest;
    for (int axis = 0; axis < 2; axis++) {
        min[2 * axis] = map->origin_m[axis] + map->spacing_m[axis] * extent.first[axis];
        max[2 * axis] = map->origin_m[axis] + map->spacing_m[axis] * extent.last[axis];
    }
}

static quad make_quad(const cellar_heightmap *map, uint32_t left, uint32_t top, uint32_t right,
                      uint32_t bottom) {
    const uint16_t *north = cellar_heightmap_row(map, top);
    const uint16_t *south = cellar_heightmap_row(map, bottom);
    return (quad){
        .left = left,
        .top = top,
        .width = right - left,
        .depth = bottom - top,
        .north_west = north[left],
        .east_rise = (float)(north[right] - north[left]),
        .south_rise = (float)(south[left] - north[left]),
        .twist = (float)(north[left] - north[right] - south[left] + south[right]),
    };
}

/* At a place counted in samples from the map's corner. */
static double quad_height(const quad *surface, double x, double z) {
    double u = (x - surface->left) / surface->width;
    double v = (z - surface->top) / surface->depth;
    return surface->north_west + surface->east_rise * u + surface->south_rise * v +
           surface->twist * MAX(0, u + v - 1);
}

static double finest_height(const cellar_heightmap *map, double x, double z) {
    uint32_t left = MIN((uint32_t)x, map->columns - 2);
    uint32_t top = MIN((uint32_t)z, map->rows - 2);
    quad finest = make_quad(map, left, top, left + 1, top + 1);
    return quad_height(&finest, x, z);
}

/* A square quad's diagonal follows level 0's edges. A clipped one's crosses its columns, rows and
 * diagonals, each at even steps, and the error can peak at any crossing. */
static double diagonal_error(const cellar_heightmap *map, const quad *coarse) {
    const uint32_t crossings[] = {coarse->width, coarse->depth,
                                  MAX(coarse->width, coarse->depth) -
                                      MIN(coarse->width, coarse->depth)};
    double error = 0;
    for (size_t family = 0; family < G_N_ELEMENTS(crossings); family++) {
        for (uint32_t i = 1; i < crossings[family]; i++) {
            double along = (double)i / crossings[family];
            double x = coarse->left + coarse->width * along;
            double z = coarse->top + coarse->depth * (1 - along);
            error = fmax(error, fabs(quad_height(coarse, x, z) - finest_height(map, x, z)));
        }
    }
    return error;
}

static void spread_quad(const quad *coarse, const strip *columns, size_t offset) {
    float step = 1 / (float)coarse->width;
    for (uint32_t x = 0; x <= coarse->width; x++) {
        float u = (float)x * step;
        columns->north[offset + x] = coarse->north_west + coarse->east_rise * u;
        columns->south_rise[offset + x] = coarse->south_rise;
        columns->twist[offset + x] = coarse->twist;
        columns->u[offset + x] = u;
    }
}

static double row_error(const strip *columns, const uint16_t *row, size_t width, float v) {
    int32_t worst = 0;
    for (size_t x = 0; x < width; x++) {
        float past_diagonal = columns->u[x] + v - 1;
        float beyond = (past_diagonal + fabsf(past_diagonal)) * 0.5f;
        float height = columns->north[x] + columns->south_rise[x] * v + columns->twist[x] * beyond;
        int32_t error = (int32_t)(fabsf(height - (float)row[x]) * ERROR_STEPS + 0.5f);
        worst = MAX(worst, error);
    }
    return worst / (double)ERROR_STEPS;
}

static double strip_error(const cellar_heightmap *map, const cellar_tile_extent *extent,
                          uint32_t index, const strip *columns) {
    uint32_t top = cellar_tile_kept_sample(extent, 1, index);
    uint32_t bottom = cellar_tile_kept_sample(extent, 1, index + 1);
    double error = 0;
    for (uint32_t left = extent->first[0]; left < extent->last[0]; left += extent->stride) {
        quad coarse =
            make_quad(map, left, top, MIN(left + extent->stride, extent->last[0]), bottom);
        spread_quad(&coarse, columns, left - extent->first[0]);
        if (coarse.width != coarse.depth) {
            error = fmax(error, diagonal_error(map, &coarse));
        }
    }

    size_t width = extent->last[0] - extent->first[0] + 1;
    /* The next strip takes the row that the two share. */
    uint32_t end = bottom == extent->last[1] ? bottom + 1 : bottom;
    for (uint32_t z = top; z < end; z++) {
        const uint16_t *row = cellar_heightmap_row(map, z) + extent->first[0];
        float v = (float)(z - top) / (float)(bottom - top);
        error = fmax(error, row_error(columns, row, width, v));
    }
    return error;
}

double cellar_tile_error_m(const cellar_heightmap *map, cellar_tile_key key) {
    if (key.level == 0) {
        return 0;
    }

    cellar_tile_extent extent = cellar_tile_find_extent(map, key);
    size_t width = extent.last[0] - extent.first[0] + 1;
    g_autofree float *values = g_new(float, 4 * width);
    strip columns = {values, values + width, values + 2 * width, values + 3 * width};
    double error = 0;
    for (uint32_t index = 0; index + 1 < extent.kept[1]; index++) {
        error = fmax(error, strip_error(map, &extent, index, &columns));
    }
    return error * map->scale_m;
}

static double line_height(const edge_line *line, uint32_t level, uint32_t place) {
    uint32_t before = place >> level << level;
    double height = line->samples[before * line->step];
    if (place == before) {
        return height;
    }

    uint32_t after = MIN(before + (1U << level), line->last);
    double rise = line->samples[after * line->step] - height;
    return height + rise * (place - before) / (after - before);
}

/* How far this tile's edge rises above a neighbour's. Where it lies below, the neighbour's skirt
 * closes the gap. The edge runs along `axis`, at sample `across` of the other one. */
static double edge_gap(const cellar_heightmap *map, cellar_tile_key key, int axis,
                       uint32_t across) {
    if (across == 0 || across == cellar_heightmap_side(map, 1 - axis) - 1) {
        return 0;
    }

    cellar_tile_extent extent = cellar_tile_find_extent(map, key);
    edge_line line = {
        .samples = axis == 0 ? cellar_heightmap_row(map, across) : map->samples + across,
        .step = axis == 0 ? 1 : map->columns,
        .last = cellar_heightmap_side(map, axis) - 1,
    };
    double gap = 0;
    /* Only levels whose tiles have an edge on this line can be the neighbour. */
    for (uint32_t level = 0; across % ((uint32_t)CELLAR_TILE_QUADS << level) == 0; level++) {
        uint32_t step = 1U << MIN(level, key.level);
        for (uint32_t at = extent.first[axis]; at < extent.last[axis] + step; at += step) {
            uint32_t place = MIN(at, extent.last[axis]);
            gap = MAX(gap, line_height(&line, key.level, place) - line_height(&line, level, place));
        }
    }
    return gap;
}

double cellar_tile_skirt_m(const cellar_heightmap *map, cellar_tile_key key) {
    cellar_tile_extent extent = cellar_tile_find_extent(map, key);
    double gap = 0;
    for (int axis = 0; axis < 2; axis++) {
        gap = fmax(gap, edge_gap(map, key, axis, extent.first[1 - axis]));
        gap = fmax(gap, edge_gap(map, key, axis, extent.last[1 - axis]));
    }

    double quad_m = extent.stride * MAX(map->spacing_m[0], map->spacing_m[1]);
    return gap * map->scale_m + quad_m * SKIRT_MARGIN;
}
