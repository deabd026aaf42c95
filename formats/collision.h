/* Collision: what a game's physics needs of a cell. It is in the cell's play closure.
 *
 * A collision blob is one shape, shared by all that place it. Its payload is a header, the
 * positions and the indices. The shapes with one `solid_id` make up a *solid*.
 *
 * A colliders blob says where a cell's solids stand. It is laid out as a draw list (draw_list.h)
 * whose model ids are solid ids, so editing a solid changes no cell that plants it. A closure has
 * at most one. */
#ifndef CELLAR_FORMATS_COLLISION_H
#define CELLAR_FORMATS_COLLISION_H

#include "formats/format.h"

enum {
    /* Such a hull has at most 252 faces, within the 255 that some physics engines allow. */
    CELLAR_COLLISION_MAX_HULL_VERTICES = 128,
    /* Even with no vertex shared, so many fit a blob. */
    CELLAR_COLLISION_MAX_TRIANGLES = 32768,
};

typedef enum cellar_collision_record_kind {
    CELLAR_COLLISION_RECORD_MESH = 0,
    CELLAR_COLLISION_RECORD_CONVEX = 1, /* Its triangles close around its vertices. */
} cellar_collision_record_kind;

typedef struct cellar_collision_header {
    uint32_t header_bytes;
    uint32_t kind; /* cellar_collision_record_kind */
    /* 0 for a piece of a big asset, which stands once, at its cell's frame. */
    uint64_t solid_id;
    uint64_t asset_id;
    uint32_t vertex_count;
    uint32_t triangle_count;
    float min[3]; /* Of the positions. */
    float max[3];
} cellar_collision_header;
CELLAR_STORED_SIZE(cellar_collision_header, 56);

typedef struct cellar_collision_view {
    cellar_collision_header header;
    const float *positions;  /* 3 a vertex. */
    const uint32_t *indices; /* 3 a triangle, anticlockwise from outside. */
} cellar_collision_view;

size_t cellar_collision_size(const cellar_collision_view *shape);

/* It works out the header's `header_bytes`, `min` and `max` itself. */
void cellar_collision_write(const cellar_collision_view *shape, void *out);

/* *out points into the payload. After success there is a triangle, the limits above hold, every
 * index names a vertex, and every position is inside the header's finite box. */
cellar_format_status cellar_collision_read(const void *payload, size_t payload_bytes,
                                           cellar_collision_view *out);

#endif
