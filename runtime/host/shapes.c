#include "runtime/host/shapes.h"

#include "runtime/base/memory.h"

#include <string.h>

typedef bool shape_callback(void *user, const cellar_collision_shape *shape,
                            cellar_host_shape *out);

bool cellar_host_takes_collision(const cellar_host *host) {
    return host->build_shape != NULL || host->upload_shape != NULL || host->add_collider != NULL;
}

static bool fill_in(uint32_t *bytes, uint32_t default_bytes, uint32_t max_bytes) {
    *bytes = *bytes != 0 ? *bytes : default_bytes;
    return *bytes <= max_bytes;
}

bool cellar_shape_allowance_read(const cellar_shape_allowance *given, cellar_shape_allowance *out) {
    cellar_struct_read(out, sizeof(*out), given);
    return fill_in(&out->bytes_per_shape, CELLAR_DEFAULT_BYTES_PER_SHAPE,
                   CELLAR_MAX_BYTES_PER_SHAPE) &&
           fill_in(&out->bytes_per_triangle, CELLAR_DEFAULT_BYTES_PER_TRIANGLE,
                   CELLAR_MAX_BYTES_PER_ELEMENT) &&
           fill_in(&out->bytes_per_height, CELLAR_DEFAULT_BYTES_PER_HEIGHT,
                   CELLAR_MAX_BYTES_PER_ELEMENT);
}

bool cellar_blob_is_shape(const cellar_origin *origin, const cellar_blob_record *blob) {
    const bool holds_shape =
        blob->kind == CELLAR_BLOB_GROUND || blob->kind == CELLAR_BLOB_COLLISION;
    return holds_shape && origin->physics != NULL;
}

bool cellar_blob_is_unwanted(const cellar_origin *origin, const cellar_blob_record *blob) {
    const bool is_collision =
        blob->kind == CELLAR_BLOB_COLLISION || blob->kind == CELLAR_BLOB_COLLIDERS;
    return is_collision && origin->physics == NULL;
}

uint64_t cellar_shape_allowed_bytes(const cellar_origin *origin, const cellar_blob_record *blob) {
    if (!cellar_blob_is_shape(origin, blob)) {
        return 0;
    }
    const cellar_shape_allowance *allowance = origin->physics->shape_allowance;
    if (blob->kind == CELLAR_BLOB_COLLISION) {
        /* The manifest has only the blob's size, so its vertices count as triangles too. */
        const uint64_t triangle_count = blob->decoded_bytes / (3 * sizeof(uint32_t));
        return allowance->bytes_per_shape + triangle_count * allowance->bytes_per_triangle;
    }
    const uint64_t height_count = blob->decoded_bytes / sizeof(uint16_t);
    return allowance->bytes_per_shape + height_count * allowance->bytes_per_height;
}

static void describe_solid(const cellar_collision_view *solid, cellar_collision_shape *shape) {
    const bool is_convex = solid->header.kind == CELLAR_COLLISION_RECORD_CONVEX;
    shape->kind = is_convex ? CELLAR_SHAPE_CONVEX : CELLAR_SHAPE_MESH;
    shape->vertex_count = solid->header.vertex_count;
    shape->triangle_count = solid->header.triangle_count;
    shape->positions = solid->positions;
    shape->indices = solid->indices;
}

/* The ring of samples around the tile serves only normals, and is left out. */
static void describe_grid(const cellar_terrain_grid *grid, cellar_collision_shape *shape) {
    const cellar_terrain_tile *tile = &grid->tile;
    shape->columns = cellar_terrain_columns(tile);
    shape->rows = cellar_terrain_rows(tile);
    shape->row_stride = shape->columns + 2;
    shape->samples = grid->samples + shape->row_stride + 1;
    shape->vertex_count = shape->columns * shape->rows;
    shape->triangle_count = cellar_terrain_triangles(tile);
    shape->spacing_m[0] = tile->spacing_x_m;
    shape->spacing_m[1] = tile->spacing_z_m;
    shape->height_offset_m = tile->height_offset_m;
    shape->height_scale_m = tile->height_scale_m;
}

static bool lend(const cellar_origin *origin, const cellar_blob_record *blob,
                 cellar_content *content, shape_callback *callback) {
    cellar_collision_shape shape =
        CELLAR_STRUCT(cellar_collision_shape, .kind = CELLAR_SHAPE_HEIGHTS,
                      .allowed_bytes = cellar_shape_allowed_bytes(origin, blob));
    if (blob->kind == CELLAR_BLOB_COLLISION) {
        describe_solid(&content->solid, &shape);
    } else if (content->grid.samples != NULL) {
        describe_grid(&content->grid, &shape);
    }

    cellar_host_shape made = CELLAR_STRUCT(cellar_host_shape, .bytes = shape.allowed_bytes);
    if (content->has_shape) {
        made.handle = content->shape;
        made.bytes = content->shape_bytes;
    }
    if (!callback(origin->physics->user, &shape, &made)) {
        return false;
    }
    content->has_shape = true;
    content->shape = made.handle;
    content->shape_bytes = made.bytes;
    return true;
}

bool cellar_shape_build(const cellar_origin *origin, const cellar_blob_record *blob,
                        cellar_content *content) {
    shape_callback *callback = origin->physics->build_shape;
    return callback == NULL || lend(origin, blob, content, callback);
}

bool cellar_shape_upload(const cellar_origin *origin, const cellar_blob_record *blob,
                         cellar_content *content) {
    shape_callback *callback = origin->physics->upload_shape;
    return callback == NULL || lend(origin, blob, content, callback);
}

void cellar_shape_discard(const cellar_origin *origin, cellar_content *content) {
    if (content == NULL || !content->has_shape) {
        return;
    }
    content->has_shape = false;
    if (origin->physics->free_shape != NULL) {
        origin->physics->free_shape(origin->physics->user, content->shape);
    }
}

static void unpack_grid_positions(const cellar_collision_shape *grid, float *out) {
    for (uint32_t row = 0; row < grid->rows; row++) {
        const uint16_t *samples = grid->samples + (size_t)row * grid->row_stride;
        for (uint32_t column = 0; column < grid->columns; column++) {
            *out++ = (float)(column * grid->spacing_m[0]);
            *out++ = (float)(grid->height_offset_m + grid->height_scale_m * samples[column]);
            *out++ = (float)(row * grid->spacing_m[1]);
        }
    }
}

static void unpack_grid_indices(const cellar_collision_shape *grid, uint32_t *out) {
    for (uint32_t row = 0; row + 1 < grid->rows; row++) {
        for (uint32_t column = 0; column + 1 < grid->columns; column++) {
            const uint32_t north = row * grid->columns + column;
            const uint32_t south = north + grid->columns;
            const uint32_t corners[6] = {north, south, north + 1, north + 1, south, south + 1};
            for (int i = 0; i < 6; i++) {
                *out++ = corners[i];
            }
        }
    }
}

bool cellar_collision_shape_unpack(const cellar_collision_shape *shape, float *positions,
                                   uint32_t *indices) {
    if (shape == NULL) {
        return false;
    }
    if (positions != NULL && shape->positions != NULL) {
        memcpy(positions, shape->positions, 3 * sizeof(*positions) * shape->vertex_count);
    } else if (positions != NULL) {
        unpack_grid_positions(shape, positions);
    }
    if (indices != NULL && shape->indices != NULL) {
        memcpy(indices, shape->indices, 3 * sizeof(*indices) * shape->triangle_count);
    } else if (indices != NULL) {
        unpack_grid_indices(shape, indices);
    }
    return true;
}
