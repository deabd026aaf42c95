#include "formats/terrain.h"

#include <math.h>
#include <string.h>

/* Far above any heightmap's side, and low enough that column * stride cannot overflow. */
enum { MAX_STRIDE = 1 << 24 };

/* Keeps every position a finite float. */
static const double MAX_LENGTH_M = 1e12;

uint32_t cellar_terrain_columns(const cellar_terrain_tile *tile) {
    return (tile->span_x - 1) / tile->stride + 2;
}

uint32_t cellar_terrain_rows(const cellar_terrain_tile *tile) {
    return (tile->span_z - 1) / tile->stride + 2;
}

uint32_t cellar_terrain_triangles(const cellar_terrain_tile *tile) {
    return 2 * (cellar_terrain_columns(tile) - 1) * (cellar_terrain_rows(tile) - 1);
}

static size_t sample_count(const cellar_terrain_tile *tile) {
    return (size_t)(cellar_terrain_columns(tile) + 2) * (cellar_terrain_rows(tile) + 2);
}

size_t cellar_terrain_payload_size(const cellar_terrain_tile *tile) {
    return sizeof(*tile) + sample_count(tile) * sizeof(uint16_t);
}

size_t cellar_terrain_grid_size(const cellar_terrain_tile *tile) {
    /* Rounded up, so that the mesh can follow in the same buffer. */
    return (sample_count(tile) * sizeof(uint16_t) + 7) / 8 * 8;
}

static uint16_t predict(const uint16_t *sample, size_t column, size_t row, size_t width) {
    if (row == 0) {
        return column == 0 ? 0 : sample[-1];
    }
    const uint16_t *above = sample - width;
    return column == 0 ? above[0] : (uint16_t)(sample[-1] + above[0] - above[-1]);
}

void cellar_terrain_encode(const cellar_terrain_grid *grid, void *out) {
    cellar_terrain_tile tile = grid->tile;
    tile.header_bytes = sizeof(tile);
    memcpy(out, &tile, sizeof(tile));

    const size_t width = cellar_terrain_columns(&tile) + 2;
    const size_t count = sample_count(&tile);
    uint8_t *planes = (uint8_t *)out + sizeof(tile);
    for (size_t row = 0; row < count / width; row++) {
        for (size_t column = 0; column < width; column++) {
            const size_t i = row * width + column;
            const uint16_t *sample = &grid->samples[i];
            const uint16_t miss = (uint16_t)(*sample - predict(sample, column, row, width));
            /* The sign goes in the lowest bit, so that a small miss has a zero high byte. */
            const uint16_t folded = (uint16_t)((miss << 1) ^ ((miss & 0x8000) ? 0xffff : 0));
            planes[i] = (uint8_t)folded;
            planes[count + i] = (uint8_t)(folded >> 8);
        }
    }
}

static bool is_length(double metres) {
    return fabs(metres) <= MAX_LENGTH_M;
}

static bool tile_is_sound(const cellar_terrain_tile *tile) {
    if (tile->stride == 0 || tile->stride > MAX_STRIDE || tile->span_x == 0 || tile->span_z == 0) {
        return false;
    }
    const uint32_t max_span = tile->stride * (CELLAR_TERRAIN_MAX_SIDE - 1);
    return tile->span_x <= max_span && tile->span_z <= max_span && tile->spacing_x_m > 0 &&
           tile->spacing_z_m > 0 && is_length(tile->spacing_x_m) && is_length(tile->spacing_z_m) &&
           is_length(tile->height_offset_m) && is_length(tile->height_scale_m) &&
           is_length(tile->skirt_depth_m) && is_length(tile->lowland_m) &&
           is_length(tile->summit_m);
}

cellar_format_status cellar_terrain_read_tile(const void *payload, size_t payload_bytes,
                                              cellar_terrain_tile *out) {
    const uint8_t *planes = NULL;
    size_t planes_bytes = 0;
    const cellar_format_status status = cellar_format_read_header(
        payload, payload_bytes, out, sizeof(*out), &planes, &planes_bytes);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    if (!tile_is_sound(out)) {
        return CELLAR_FORMAT_MALFORMED;
    }
    return planes_bytes < 2 * sample_count(out) ? CELLAR_FORMAT_TRUNCATED : CELLAR_FORMAT_OK;
}

cellar_format_status cellar_terrain_decode(const void *payload, size_t payload_bytes, void *samples,
                                           size_t samples_bytes, cellar_terrain_grid *out) {
    cellar_terrain_tile tile;
    const cellar_format_status status = cellar_terrain_read_tile(payload, payload_bytes, &tile);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    if (samples_bytes < cellar_terrain_grid_size(&tile)) {
        return CELLAR_FORMAT_MALFORMED;
    }

    const size_t width = cellar_terrain_columns(&tile) + 2;
    const size_t count = sample_count(&tile);
    const uint8_t *planes = (const uint8_t *)payload + tile.header_bytes;
    for (size_t row = 0; row < count / width; row++) {
        for (size_t column = 0; column < width; column++) {
            const size_t i = row * width + column;
            uint16_t *sample = (uint16_t *)samples + i;
            const uint16_t folded = (uint16_t)(planes[i] | (planes[count + i] << 8));
            const uint16_t miss = (uint16_t)((folded >> 1) ^ ((folded & 1) ? 0xffff : 0));
            *sample = (uint16_t)(predict(sample, column, row, width) + miss);
        }
    }

    *out = (cellar_terrain_grid){.tile = tile, .samples = samples};
    return CELLAR_FORMAT_OK;
}

/* Where a coordinate falls among one axis's quads. */
typedef struct quad_position {
    uint32_t quad;
    double share;
    double width_m;
} quad_position;

static quad_position locate(double metres, double spacing_m, uint32_t stride, uint32_t span) {
    const double sample = fmin(fmax(metres / spacing_m, 0), span);
    const uint32_t last_quad = (span - 1) / stride;
    const uint32_t quad = (uint32_t)fmin(sample / stride, last_quad);
    const double start = (double)quad * stride;
    const double width = fmin(stride, span - start);
    return (quad_position){quad, (sample - start) / width, width * spacing_m};
}

double cellar_terrain_height(const cellar_terrain_grid *grid, double x_m, double z_m,
                             float normal[3]) {
    const cellar_terrain_tile *tile = &grid->tile;
    const quad_position x = locate(x_m, tile->spacing_x_m, tile->stride, tile->span_x);
    const quad_position z = locate(z_m, tile->spacing_z_m, tile->stride, tile->span_z);
    const size_t width = cellar_terrain_columns(tile) + 2;
    const uint16_t *north = grid->samples + (z.quad + 1) * width + x.quad + 1;
    const uint16_t *south = north + width;

    const bool is_north_west = x.share + z.share <= 1;
    const double rise_x = is_north_west ? north[1] - north[0] : south[1] - south[0];
    const double rise_z = is_north_west ? south[0] - north[0] : south[1] - north[1];
    /* The north-east corner belongs to both triangles. */
    const double sample = north[1] + rise_x * (x.share - 1) + rise_z * z.share;

    if (normal != NULL) {
        const double slope_x = rise_x * tile->height_scale_m / x.width_m;
        const double slope_z = rise_z * tile->height_scale_m / z.width_m;
        const double length = sqrt(slope_x * slope_x + 1 + slope_z * slope_z);
        normal[0] = (float)(-slope_x / length);
        normal[1] = (float)(1 / length);
        normal[2] = (float)(-slope_z / length);
    }
    return tile->height_offset_m + tile->height_scale_m * sample;
}
