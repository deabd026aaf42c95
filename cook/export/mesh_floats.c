#include "cook/export/mesh_floats.h"

#include "cook/image/resample.h"

#include <math.h>

/* The first `count` vertices of one channel. Each function below returns a new array of floats. */
typedef struct channel {
    const uint8_t *bytes;
    size_t stride;
    size_t count;
} channel;

static channel channel_at(const cellar_mesh_view *mesh, uint32_t offset, uint32_t count) {
    return (channel){mesh->vertices + offset, cellar_mesh_offsets(mesh->channels).stride, count};
}

static float *copy_floats(channel from, size_t width) {
    float *values = g_new(float, from.count *width);
    for (size_t i = 0; i < from.count; i++) {
        memcpy(&values[i * width], from.bytes + i * from.stride, width * sizeof(float));
    }
    return values;
}

/* A fourth value is a tangent's handedness. */
static float *unpack_directions(channel from, size_t width) {
    float *values = g_new(float, from.count *width);
    for (size_t i = 0; i < from.count; i++) {
        const int8_t *packed = (const int8_t *)(from.bytes + i * from.stride);
        const int square = packed[0] * packed[0] + packed[1] * packed[1] + packed[2] * packed[2];
        for (size_t axis = 0; axis < 3; axis++) {
            values[i * width + axis] = (float)packed[axis] / sqrtf((float)square);
        }
        if (width == 4) {
            values[i * width + 3] = packed[3] < 0 ? -1.0f : 1.0f;
        }
    }
    return values;
}

static float *unpack_colors(channel from) {
    float *values = g_new(float, from.count * 4);
    for (size_t i = 0; i < from.count; i++) {
        const uint8_t *packed = from.bytes + i * from.stride;
        for (size_t k = 0; k < 3; k++) {
            values[i * 4 + k] = cellar_srgb_to_linear(packed[k]);
        }
        values[i * 4 + 3] = (float)packed[3] / UINT8_MAX;
    }
    return values;
}

static float *unpack_uvs(const cellar_mesh_view *mesh, uint32_t offset, uint32_t count,
                         bool is_required) {
    if (offset != 0) {
        return copy_floats(channel_at(mesh, offset, count), 2);
    }
    return is_required ? g_new0(float, (size_t)count * 2) : NULL;
}

GBytes *cellar_mesh_floats(const cellar_mesh_view *mesh, uint32_t uv_sets, bool with_skirts,
                           cellar_gltf_layout *layout) {
    /* The skirts' vertices come last, so counting only those in use leaves them out too. */
    const uint32_t index_count = mesh->index_count - (with_skirts ? 0 : mesh->skirt_index_count);
    g_autofree uint32_t *indices = g_new(uint32_t, index_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < index_count; i++) {
        indices[i] = mesh->indices[i];
        count = MAX(count, indices[i] + 1);
    }

    const cellar_vertex_offsets at = cellar_mesh_offsets(mesh->channels);
    g_autofree float *positions = copy_floats(channel_at(mesh, 0, count), 3);
    g_autofree float *normals = unpack_directions(channel_at(mesh, at.normal, count), 3);
    g_autofree float *tangents =
        at.tangent == 0 ? NULL : unpack_directions(channel_at(mesh, at.tangent, count), 4);
    g_autofree float *colors =
        at.color == 0 ? NULL : unpack_colors(channel_at(mesh, at.color, count));
    g_autofree float *uv1 = unpack_uvs(mesh, at.uv1, count, uv_sets > 1);
    g_autofree float *uv0 = unpack_uvs(mesh, at.uv0, count, uv_sets > 0 || uv1 != NULL);

    const cellar_gltf_triangles triangles = {
        .vertex_count = count,
        .index_count = index_count,
        .positions = positions,
        .normals = normals,
        .tangents = tangents,
        .uvs = {uv0, uv1},
        .colors = colors,
        .indices = indices,
    };
    return cellar_gltf_pack_triangles(&triangles, layout);
}
