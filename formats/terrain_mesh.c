/* Turns a terrain tile's heights into triangles, with skirts that hide the gap to a neighbour on
 * another level. */
#include "formats/terrain.h"

#include <math.h>
#include <string.h>

/* An edge of the tile, walked so that a wall hung from it faces outward. */
typedef struct tile_edge {
    uint32_t flag;
    int32_t first_vertex;
    int32_t step;
    uint32_t vertex_count;
} tile_edge;

enum { EDGE_COUNT = 4 };

/* A column or row: where it lies, and how far apart its two neighbours are. */
typedef struct grid_line {
    float position_m;
    float share;
    float neighbours_apart_m;
} grid_line;

static const float MEADOW[3] = {92, 128, 62};
static const float HEATH[3] = {134, 132, 84};
static const float ROCK[3] = {124, 116, 108};
static const float SNOW[3] = {238, 240, 244};

static uint32_t channels_of(const cellar_terrain_tile *tile) {
    return (tile->flags & CELLAR_TERRAIN_TEXTURED) ? CELLAR_MESH_HAS_UV0 : CELLAR_MESH_HAS_COLOR;
}

static void list_edges(const cellar_terrain_tile *tile, tile_edge edges[EDGE_COUNT]) {
    const uint32_t columns = cellar_terrain_columns(tile);
    const uint32_t rows = cellar_terrain_rows(tile);
    const int32_t width = (int32_t)columns;
    const int32_t last = (int32_t)(columns * rows) - 1;
    edges[0] = (tile_edge){CELLAR_TERRAIN_SKIRT_WEST, 0, width, rows};
    edges[1] = (tile_edge){CELLAR_TERRAIN_SKIRT_SOUTH, last - width + 1, 1, columns};
    edges[2] = (tile_edge){CELLAR_TERRAIN_SKIRT_EAST, last, -width, rows};
    edges[3] = (tile_edge){CELLAR_TERRAIN_SKIRT_NORTH, width - 1, -1, columns};
}

static cellar_mesh_view count_mesh(const cellar_terrain_tile *tile) {
    cellar_mesh_view mesh = {
        .channels = channels_of(tile),
        .vertex_count = cellar_terrain_columns(tile) * cellar_terrain_rows(tile),
    };
    tile_edge edges[EDGE_COUNT];
    list_edges(tile, edges);
    for (int i = 0; i < EDGE_COUNT; i++) {
        if (tile->flags & edges[i].flag) {
            mesh.vertex_count += edges[i].vertex_count;
            mesh.skirt_index_count += 6 * (edges[i].vertex_count - 1);
        }
    }
    mesh.index_count = 3 * cellar_terrain_triangles(tile) + mesh.skirt_index_count;
    return mesh;
}

size_t cellar_terrain_mesh_size(const cellar_terrain_tile *tile) {
    const cellar_mesh_view mesh = count_mesh(tile);
    return cellar_mesh_decoded_size(mesh.channels, mesh.vertex_count, mesh.index_count);
}

static void lay_lines(uint32_t count, uint32_t stride, uint32_t span, double spacing_m,
                      grid_line *lines) {
    for (uint32_t i = 0; i < count; i++) {
        const double here = fmin((double)i * stride, span);
        const double before = ((double)i - 1) * stride;
        const double after = i + 1 < count ? fmin(here + stride, span) : here + stride;
        lines[i] = (grid_line){
            .position_m = (float)(here * spacing_m),
            .share = (float)(here / span),
            .neighbours_apart_m = (float)((after - before) * spacing_m),
        };
    }
}

/* Written so that a NaN gives 0. */
static float ramp(float value, float from, float to) {
    const float share = (value - from) / (to - from);
    if (share > 1) {
        return 1;
    }
    return share > 0 ? share : 0;
}

static void paint(const cellar_terrain_tile *tile, float height_m, float upness, uint8_t out[4]) {
    const float altitude = ramp(height_m, tile->lowland_m, tile->summit_m);
    const float heath = ramp(altitude, 0.25f, 0.6f);
    const float rock = ramp(upness - 0.25f * ramp(altitude, 0.55f, 0.8f), 0.86f, 0.68f);
    const float snow = ramp(altitude, 0.78f, 0.88f) * ramp(upness, 0.55f, 0.75f);
    for (int i = 0; i < 3; i++) {
        float value = MEADOW[i] + (HEATH[i] - MEADOW[i]) * heath;
        value += (ROCK[i] - value) * rock;
        value += (SNOW[i] - value) * snow;
        out[i] = (uint8_t)value;
    }
    out[3] = UINT8_MAX;
}

static void make_normal(float slope_x, float slope_z, int8_t out[4]) {
    const float scale = 127 / sqrtf(slope_x * slope_x + 1 + slope_z * slope_z);
    const bool is_sheer = !(scale > 0);
    out[0] = (int8_t)(is_sheer ? 0 : -slope_x * scale);
    out[1] = (int8_t)(is_sheer ? 127 : lrintf(scale));
    out[2] = (int8_t)(is_sheer ? 0 : -slope_z * scale);
    out[3] = 0;
}

static void write_surface_vertices(const cellar_terrain_grid *grid, uint8_t *vertex) {
    const cellar_terrain_tile *tile = &grid->tile;
    const cellar_vertex_offsets at = cellar_mesh_offsets(channels_of(tile));
    const uint32_t columns = cellar_terrain_columns(tile);
    const uint32_t rows = cellar_terrain_rows(tile);
    const ptrdiff_t width = (ptrdiff_t)columns + 2;
    const float scale_m = (float)tile->height_scale_m;
    grid_line xs[CELLAR_TERRAIN_MAX_SIDE];
    grid_line zs[CELLAR_TERRAIN_MAX_SIDE];
    lay_lines(columns, tile->stride, tile->span_x, tile->spacing_x_m, xs);
    lay_lines(rows, tile->stride, tile->span_z, tile->spacing_z_m, zs);

    for (uint32_t row = 0; row < rows; row++) {
        const uint16_t *sample = grid->samples + (row + 1) * width + 1;
        for (uint32_t column = 0; column < columns; column++, sample++, vertex += at.stride) {
            const float height_m = (float)(tile->height_offset_m + tile->height_scale_m * *sample);
            const float position[3] = {xs[column].position_m, height_m, zs[row].position_m};
            memcpy(vertex, position, sizeof(position));

            const float rise_x = (float)(sample[1] - sample[-1]) * scale_m;
            const float rise_z = (float)(sample[width] - sample[-width]) * scale_m;
            int8_t *normal = (int8_t *)(vertex + at.normal);
            make_normal(rise_x / xs[column].neighbours_apart_m, rise_z / zs[row].neighbours_apart_m,
                        normal);

            if (at.uv0 != 0) {
                const float uv[2] = {xs[column].share, zs[row].share};
                memcpy(vertex + at.uv0, uv, sizeof(uv));
            } else {
                paint(tile, height_m, (float)normal[1] / 127, vertex + at.color);
            }
        }
    }
}

static uint16_t *write_quad(uint16_t *out, uint32_t top_left, uint32_t top_right,
                            uint32_t bottom_left, uint32_t bottom_right) {
    const uint32_t corners[6] = {top_left,  bottom_left, top_right,
                                 top_right, bottom_left, bottom_right};
    for (int i = 0; i < 6; i++) {
        out[i] = (uint16_t)corners[i];
    }
    return out + 6;
}

static uint16_t *write_surface_indices(const cellar_terrain_tile *tile, uint16_t *out) {
    const uint32_t columns = cellar_terrain_columns(tile);
    const uint32_t rows = cellar_terrain_rows(tile);
    for (uint32_t row = 0; row + 1 < rows; row++) {
        for (uint32_t column = 0; column + 1 < columns; column++) {
            const uint32_t corner = row * columns + column;
            out = write_quad(out, corner, corner + 1, corner + columns, corner + columns + 1);
        }
    }
    return out;
}

static void write_skirts(const cellar_terrain_tile *tile, uint8_t *vertices, uint16_t *indices) {
    const size_t stride = cellar_mesh_offsets(channels_of(tile)).stride;
    uint32_t hem = cellar_terrain_columns(tile) * cellar_terrain_rows(tile);
    tile_edge edges[EDGE_COUNT];
    list_edges(tile, edges);

    for (const tile_edge *edge = edges; edge < edges + EDGE_COUNT; edge++) {
        if (!(tile->flags & edge->flag)) {
            continue;
        }
        for (uint32_t i = 0; i < edge->vertex_count; i++, hem++) {
            const int32_t top = edge->first_vertex + (int32_t)i * edge->step;
            uint8_t *vertex = vertices + hem * stride;
            float position[3];
            memcpy(vertex, vertices + (size_t)top * stride, stride);
            memcpy(position, vertex, sizeof(position));
            position[1] -= tile->skirt_depth_m;
            memcpy(vertex, position, sizeof(position));

            if (i > 0) {
                indices =
                    write_quad(indices, (uint32_t)(top - edge->step), (uint32_t)top, hem - 1, hem);
            }
        }
    }
}

cellar_mesh_view cellar_terrain_mesh(const cellar_terrain_grid *grid, void *decoded) {
    cellar_mesh_view mesh = count_mesh(&grid->tile);
    uint8_t *vertices = decoded;
    const size_t vertices_bytes = cellar_mesh_decoded_size(mesh.channels, mesh.vertex_count, 0);
    uint16_t *indices = (uint16_t *)(vertices + vertices_bytes);

    write_surface_vertices(grid, vertices);
    write_skirts(&grid->tile, vertices, write_surface_indices(&grid->tile, indices));
    mesh.vertices = vertices;
    mesh.indices = indices;
    return mesh;
}
