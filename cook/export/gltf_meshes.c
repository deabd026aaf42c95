/* The triangles, splats and meshes of a .glb. */
#include "cook/export/gltf_document.h"

#include <math.h>

enum { COMPONENT_UINT16 = 5123, COMPONENT_UINT32 = 5125, COMPONENT_FLOAT = 5126, MODE_POINTS = 0 };

#define SPLATTING "KHR_gaussian_splatting"

static size_t array_bytes(const cellar_gltf_array *array) {
    const size_t value_bytes = array->component == COMPONENT_UINT16 ? 2 : 4;
    return (size_t)array->count * array->width * value_bytes;
}

static size_t padded_bytes(const cellar_gltf_array *array) {
    return array_bytes(array) + cellar_gltf_padding(array_bytes(array));
}

static void pack(GByteArray *bytes, cellar_gltf_layout *layout, cellar_gltf_array array,
                 const void *values) {
    static const uint8_t ZEROS[3] = {0};
    g_byte_array_append(bytes, values, (guint)array_bytes(&array));
    g_byte_array_append(bytes, ZEROS, (guint)cellar_gltf_padding(array_bytes(&array)));
    layout->arrays[layout->array_count++] = array;
}

/* As many as there are positions. NULL `values` are left out. */
static void pack_floats(GByteArray *bytes, cellar_gltf_layout *layout, const char *semantic,
                        const float *values, uint16_t width) {
    if (values != NULL) {
        const cellar_gltf_array array = {semantic, layout->arrays[0].count, width, COMPONENT_FLOAT};
        pack(bytes, layout, array, values);
    }
}

static GByteArray *start_packing(cellar_gltf_layout *layout, const float *positions,
                                 uint32_t count) {
    *layout = (cellar_gltf_layout){
        .min = {INFINITY, INFINITY, INFINITY},
        .max = {-INFINITY, -INFINITY, -INFINITY},
    };
    for (size_t vertex = 0; vertex < count; vertex++) {
        for (int axis = 0; axis < 3; axis++) {
            layout->min[axis] = MIN(layout->min[axis], positions[vertex * 3 + axis]);
            layout->max[axis] = MAX(layout->max[axis], positions[vertex * 3 + axis]);
        }
    }

    GByteArray *bytes = g_byte_array_new();
    pack(bytes, layout, (cellar_gltf_array){"POSITION", count, 3, COMPONENT_FLOAT}, positions);
    return bytes;
}

static void pack_indices(GByteArray *bytes, cellar_gltf_layout *layout,
                         const cellar_gltf_triangles *triangles) {
    const uint32_t count = triangles->index_count;
    /* glTF keeps the index 65535 for restarting strips. */
    if (triangles->vertex_count > UINT16_MAX) {
        pack(bytes, layout, (cellar_gltf_array){NULL, count, 1, COMPONENT_UINT32},
             triangles->indices);
        return;
    }

    g_autofree uint16_t *narrow = g_new(uint16_t, count);
    for (uint32_t i = 0; i < count; i++) {
        narrow[i] = (uint16_t)triangles->indices[i];
    }
    pack(bytes, layout, (cellar_gltf_array){NULL, count, 1, COMPONENT_UINT16}, narrow);
}

GBytes *cellar_gltf_pack_triangles(const cellar_gltf_triangles *triangles,
                                   cellar_gltf_layout *out) {
    g_assert(triangles->index_count > 0 && triangles->index_count % 3 == 0);
    GByteArray *bytes = start_packing(out, triangles->positions, triangles->vertex_count);
    pack_floats(bytes, out, "NORMAL", triangles->normals, 3);
    pack_floats(bytes, out, "TANGENT", triangles->tangents, 4);
    pack_floats(bytes, out, "TEXCOORD_0", triangles->uvs[0], 2);
    pack_floats(bytes, out, "TEXCOORD_1", triangles->uvs[1], 2);
    pack_floats(bytes, out, "COLOR_0", triangles->colors, 4);
    pack_indices(bytes, out, triangles);
    return g_byte_array_free_to_bytes(bytes);
}

GBytes *cellar_gltf_pack_splats(const cellar_gltf_splats *splats, cellar_gltf_layout *out) {
    g_assert(splats->count > 0);
    GByteArray *bytes = start_packing(out, splats->positions, splats->count);
    out->is_splats = true;
    pack_floats(bytes, out, "COLOR_0", splats->colors, 3);
    pack_floats(bytes, out, SPLATTING ":SCALE", splats->scales, 3);
    pack_floats(bytes, out, SPLATTING ":ROTATION", splats->rotations, 4);
    pack_floats(bytes, out, SPLATTING ":OPACITY", splats->opacities, 1);
    for (uint32_t band = 0; band <= splats->degree; band++) {
        for (uint32_t k = 0; k <= 2 * band; k++) {
            g_autofree char *semantic = g_strdup_printf(SPLATTING ":SH_DEGREE_%u_COEF_%u", band, k);
            pack_floats(bytes, out, g_intern_string(semantic), splats->harmonics[band * band + k],
                        3);
        }
    }
    return g_byte_array_free_to_bytes(bytes);
}

static json_t *new_accessor(uint32_t view, const cellar_gltf_array *array) {
    static const char *const TYPES[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4"};
    return json_pack("{s:i, s:i, s:I, s:s}", "bufferView", (int)view, "componentType",
                     (int)array->component, "count", (json_int_t)array->count, "type",
                     TYPES[array->width]);
}

uint32_t cellar_gltf_add_floats(cellar_gltf *gltf, const float *values, uint32_t count,
                                uint16_t width) {
    const cellar_gltf_array array = {NULL, count, width, COMPONENT_FLOAT};
    const uint32_t view = cellar_gltf_add_view(gltf, g_bytes_new(values, array_bytes(&array)),
                                               CELLAR_GLTF_TARGET_NONE);
    return cellar_gltf_append(gltf, CELLAR_GLTF_LIST_ACCESSORS, new_accessor(view, &array));
}

/* Where the array starts; past the last one, the size of them all. */
static size_t offset_of(const cellar_gltf_layout *layout, uint32_t index) {
    size_t offset = 0;
    for (uint32_t i = 0; i < index; i++) {
        offset += padded_bytes(&layout->arrays[i]);
    }
    return offset;
}

static uint32_t view_array(cellar_gltf *gltf, const cellar_gltf_layout *layout, uint32_t index,
                           GBytes *bytes, const char *uri) {
    const cellar_gltf_array *array = &layout->arrays[index];
    const size_t offset = offset_of(layout, index);
    const cellar_gltf_target target =
        array->semantic == NULL ? CELLAR_GLTF_TARGET_INDICES : CELLAR_GLTF_TARGET_VERTICES;
    if (uri != NULL) {
        return cellar_gltf_link_view(gltf, uri, offset_of(layout, layout->array_count), offset,
                                     array_bytes(array), target);
    }
    return cellar_gltf_add_view(gltf, g_bytes_new_from_bytes(bytes, offset, array_bytes(array)),
                                target);
}

static json_t *new_point(const float point[3]) {
    return json_pack("[f,f,f]", point[0], point[1], point[2]);
}

uint32_t cellar_gltf_add_packed(cellar_gltf *gltf, const cellar_gltf_layout *layout, GBytes *bytes,
                                const char *uri) {
    json_t *attributes = json_object();
    json_t *primitive = json_pack("{s:o}", "attributes", attributes);
    for (uint32_t i = 0; i < layout->array_count; i++) {
        const cellar_gltf_array *array = &layout->arrays[i];
        json_t *accessor = new_accessor(view_array(gltf, layout, i, bytes, uri), array);
        if (i == 0) {
            json_object_set_new(accessor, "min", new_point(layout->min));
            json_object_set_new(accessor, "max", new_point(layout->max));
        }
        const uint32_t index = cellar_gltf_append(gltf, CELLAR_GLTF_LIST_ACCESSORS, accessor);
        if (array->semantic == NULL) {
            json_object_set_new(primitive, "indices", json_integer(index));
        } else {
            json_object_set_new(attributes, array->semantic, json_integer(index));
        }
    }

    if (layout->is_splats) {
        json_object_set_new(primitive, "mode", json_integer(MODE_POINTS));
        cellar_gltf_extend(
            gltf, primitive, SPLATTING,
            json_pack("{s:s, s:s}", "kernel", "ellipse", "colorSpace", "srgb_rec709_display"));
    }
    json_array_append_new(gltf->primitives, primitive);
    return (uint32_t)json_array_size(gltf->primitives) - 1;
}

uint32_t cellar_gltf_add_triangles(cellar_gltf *gltf, const cellar_gltf_triangles *triangles) {
    cellar_gltf_layout layout;
    g_autoptr(GBytes) bytes = cellar_gltf_pack_triangles(triangles, &layout);
    return cellar_gltf_add_packed(gltf, &layout, bytes, NULL);
}

uint32_t cellar_gltf_add_mesh(cellar_gltf *gltf, const char *name,
                              const cellar_gltf_primitive *primitives, uint32_t count) {
    g_assert(count > 0);
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_t *primitive = json_copy(json_array_get(gltf->primitives, primitives[i].triangles));
        if (primitives[i].material != CELLAR_GLTF_NO_MATERIAL) {
            json_object_set_new(primitive, "material", json_integer(primitives[i].material));
        }
        json_array_append_new(list, primitive);
    }

    json_t *mesh = json_object();
    cellar_gltf_set_name(mesh, name);
    json_object_set_new(mesh, "primitives", list);
    return cellar_gltf_append(gltf, CELLAR_GLTF_LIST_MESHES, mesh);
}
