/* The triangles and meshes of a .glb. */
#include "cook/export/gltf_document.h"

#include <math.h>

enum { COMPONENT_UINT16 = 5123, COMPONENT_UINT32 = 5125, COMPONENT_FLOAT = 5126 };

static json_t *new_accessor(uint32_t view, int component, uint32_t count, uint32_t width) {
    static const char *const TYPES[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4"};
    return json_pack("{s:i, s:i, s:I, s:s}", "bufferView", (int)view, "componentType", component,
                     "count", (json_int_t)count, "type", TYPES[width]);
}

static json_t *append_accessor(cellar_gltf *gltf, json_t *accessor) {
    return json_integer(cellar_gltf_append(gltf, CELLAR_GLTF_LIST_ACCESSORS, accessor));
}

static json_t *store_floats(cellar_gltf *gltf, const float *values, uint32_t count,
                            uint32_t width) {
    GBytes *bytes = g_bytes_new(values, (size_t)count * width * sizeof(*values));
    const uint32_t view = cellar_gltf_add_view(gltf, bytes, CELLAR_GLTF_TARGET_VERTICES);
    return new_accessor(view, COMPONENT_FLOAT, count, width);
}

static json_t *store_positions(cellar_gltf *gltf, const float *positions, uint32_t count) {
    float min[3] = {INFINITY, INFINITY, INFINITY};
    float max[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t vertex = 0; vertex < count; vertex++) {
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = MIN(min[axis], positions[vertex * 3 + axis]);
            max[axis] = MAX(max[axis], positions[vertex * 3 + axis]);
        }
    }

    json_t *accessor = store_floats(gltf, positions, count, 3);
    json_object_set_new(accessor, "min", json_pack("[f,f,f]", min[0], min[1], min[2]));
    json_object_set_new(accessor, "max", json_pack("[f,f,f]", max[0], max[1], max[2]));
    return accessor;
}

static json_t *store_indices(cellar_gltf *gltf, const cellar_gltf_triangles *triangles) {
    const uint32_t count = triangles->index_count;
    /* glTF keeps the index 65535 for restarting strips. */
    if (triangles->vertex_count > UINT16_MAX) {
        GBytes *bytes = g_bytes_new(triangles->indices, count * sizeof(uint32_t));
        const uint32_t view = cellar_gltf_add_view(gltf, bytes, CELLAR_GLTF_TARGET_INDICES);
        return new_accessor(view, COMPONENT_UINT32, count, 1);
    }

    uint16_t *narrow = g_new(uint16_t, count);
    for (uint32_t i = 0; i < count; i++) {
        narrow[i] = (uint16_t)triangles->indices[i];
    }
    GBytes *bytes = g_bytes_new_take(narrow, count * sizeof(*narrow));
    const uint32_t view = cellar_gltf_add_view(gltf, bytes, CELLAR_GLTF_TARGET_INDICES);
    return new_accessor(view, COMPONENT_UINT16, count, 1);
}

uint32_t cellar_gltf_add_triangles(cellar_gltf *gltf, const cellar_gltf_triangles *triangles) {
    g_assert(triangles->index_count > 0 && triangles->index_count % 3 == 0);
    const uint32_t count = triangles->vertex_count;
    const struct {
        const char *name;
        const float *values;
        uint32_t width;
    } optional[] = {
        {"NORMAL", triangles->normals, 3},    {"TANGENT", triangles->tangents, 4},
        {"TEXCOORD_0", triangles->uvs[0], 2}, {"TEXCOORD_1", triangles->uvs[1], 2},
        {"COLOR_0", triangles->colors, 4},
    };

    json_t *positions = append_accessor(gltf, store_positions(gltf, triangles->positions, count));
    json_t *attributes = json_pack("{s:o}", "POSITION", positions);
    for (size_t i = 0; i < G_N_ELEMENTS(optional); i++) {
        if (optional[i].values != NULL) {
            json_t *accessor = store_floats(gltf, optional[i].values, count, optional[i].width);
            json_object_set_new(attributes, optional[i].name, append_accessor(gltf, accessor));
        }
    }

    json_t *indices = append_accessor(gltf, store_indices(gltf, triangles));
    json_array_append_new(gltf->primitives,
                          json_pack("{s:o, s:o}", "attributes", attributes, "indices", indices));
    return (uint32_t)json_array_size(gltf->primitives) - 1;
}

uint32_t cellar_gltf_add_mesh(cellar_gltf *gltf, const char *name,
                              const cellar_gltf_primitive *primitives, uint32_t count) {
    g_assert(count > 0);
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_t *primitive = json_copy(json_array_get(gltf->primitives, primitives[i].triangles));
        json_object_set_new(primitive, "material", json_integer(primitives[i].material));
        json_array_append_new(list, primitive);
    }

    json_t *mesh = json_object();
    cellar_gltf_set_name(mesh, name);
    json_object_set_new(mesh, "primitives", list);
    return cellar_gltf_append(gltf, CELLAR_GLTF_LIST_MESHES, mesh);
}
