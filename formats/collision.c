#include "formats/collision.h"

#include <assert.h>
#include <string.h>

static uint64_t positions_size(const cellar_collision_header *header) {
    return (uint64_t)header->vertex_count * 3 * sizeof(float);
}

static uint64_t indices_size(const cellar_collision_header *header) {
    return (uint64_t)header->triangle_count * 3 * sizeof(uint32_t);
}

size_t cellar_collision_size(const cellar_collision_view *shape) {
    return sizeof(shape->header) +
           (size_t)(positions_size(&shape->header) + indices_size(&shape->header));
}

void cellar_collision_write(const cellar_collision_view *shape, void *out) {
    cellar_collision_header header = shape->header;
    assert(header.vertex_count > 0 && header.triangle_count > 0);
    header.header_bytes = sizeof(header);
    memcpy(header.min, shape->positions, sizeof(header.min));
    memcpy(header.max, shape->positions, sizeof(header.max));
    for (size_t i = 0; i < (size_t)header.vertex_count * 3; i++) {
        const float value = shape->positions[i];
        header.min[i % 3] = value < header.min[i % 3] ? value : header.min[i % 3];
        header.max[i % 3] = value > header.max[i % 3] ? value : header.max[i % 3];
    }

    uint8_t *positions = (uint8_t *)out + sizeof(header);
    memcpy(out, &header, sizeof(header));
    memcpy(positions, shape->positions, (size_t)positions_size(&header));
    memcpy(positions + positions_size(&header), shape->indices, (size_t)indices_size(&header));
}

static bool header_is_sound(const cellar_collision_header *header) {
    const bool is_hull = header->kind == CELLAR_COLLISION_RECORD_CONVEX;
    return header->triangle_count > 0 && header->triangle_count <= CELLAR_COLLISION_MAX_TRIANGLES &&
           (!is_hull || header->vertex_count <= CELLAR_COLLISION_MAX_HULL_VERTICES) &&
           cellar_floats_are_finite(header->min, 3) && cellar_floats_are_finite(header->max, 3);
}

static bool body_is_sound(const cellar_collision_view *shape) {
    const cellar_collision_header *header = &shape->header;
    for (size_t i = 0; i < (size_t)header->vertex_count * 3; i++) {
        const float value = shape->positions[i];
        if (!(value >= header->min[i % 3] && value <= header->max[i % 3])) {
            return false;
        }
    }
    for (size_t i = 0; i < (size_t)header->triangle_count * 3; i++) {
        if (shape->indices[i] >= header->vertex_count) {
            return false;
        }
    }
    return true;
}

cellar_format_status cellar_collision_read(const void *payload, size_t payload_bytes,
                                           cellar_collision_view *out) {
    cellar_collision_view shape;
    const uint8_t *body = NULL;
    size_t body_bytes = 0;
    const cellar_format_status status = cellar_format_read_header(
        payload, payload_bytes, &shape.header, sizeof(shape.header), &body, &body_bytes);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    if (shape.header.kind > CELLAR_COLLISION_RECORD_CONVEX) {
        return CELLAR_FORMAT_TOO_NEW;
    }
    if (positions_size(&shape.header) + indices_size(&shape.header) > body_bytes) {
        return CELLAR_FORMAT_TRUNCATED;
    }

    shape.positions = (const float *)body;
    shape.indices = (const uint32_t *)(body + positions_size(&shape.header));
    if (!header_is_sound(&shape.header) || !body_is_sound(&shape)) {
        return CELLAR_FORMAT_MALFORMED;
    }
    *out = shape;
    return CELLAR_FORMAT_OK;
}
