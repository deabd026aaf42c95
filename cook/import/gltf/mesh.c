#include "cook/import/gltf/accessor.h"
#include "cook/import/gltf/buffers.h"
#include "cook/import/gltf/draco.h"
#include "cook/import/gltf/parts.h"

#include <inttypes.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_draco, cellar_draco_free)

/* Those below are points and lines. */
enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

typedef struct vertex_source {
    cellar_gltf_item attributes;
    cellar_gltf_item draco_ids;
    const cellar_draco *draco;
    uint32_t count;
    GPtrArray *scratch;
} vertex_source;

static void *keep(GPtrArray *scratch, void *array) {
    g_ptr_array_add(scratch, array);
    return array;
}

static const float *read_attribute(const vertex_source *source, const char *name, uint32_t width) {
    const cellar_gltf_item accessor = cellar_gltf_follow(source->attributes, name, "accessors");
    if (!cellar_gltf_has(source->draco_ids, name)) {
        return cellar_gltf_read_floats(accessor, width, source->count, source->scratch);
    }

    const uint32_t id = (uint32_t)cellar_gltf_integer(source->draco_ids, name, 0);
    float *values =
        cellar_draco_floats(source->draco, id, width, cellar_gltf_flag(accessor, "normalized"));
    if (values == NULL) {
        cellar_gltf_fail(source->attributes, "its Draco data has no usable %s", name);
    }
    return keep(source->scratch, values);
}

static const float *read_colors(const vertex_source *source) {
    const cellar_gltf_item accessor =
        cellar_gltf_follow(source->attributes, "COLOR_0", "accessors");
    if (accessor.json == NULL) {
        return NULL;
    }
    if (cellar_gltf_accessor_width(accessor) != 3) {
        return read_attribute(source, "COLOR_0", 4);
    }

    const float *rgb = read_attribute(source, "COLOR_0", 3);
    if (rgb == NULL) {
        return NULL;
    }
    float *rgba = keep(source->scratch, g_new(float, (size_t)source->count * 4));
    for (size_t i = 0; i < source->count; i++) {
        memcpy(&rgba[4 * i], &rgb[3 * i], 3 * sizeof(float));
        rgba[4 * i + 3] = 1;
    }
    return rgba;
}

static void read_vertices(const vertex_source *source, cellar_scene_primitive *shape) {
    shape->vertex_count = source->count;
    shape->positions = read_attribute(source, "POSITION", 3);
    shape->normals = read_attribute(source, "NORMAL", 3);
    shape->tangents = read_attribute(source, "TANGENT", 4);
    shape->uvs[0] = read_attribute(source, "TEXCOORD_0", 2);
    shape->uvs[1] = read_attribute(source, "TEXCOORD_1", 2);
    shape->colors = read_colors(source);
}

static void read_draco(cellar_gltf_item extension, vertex_source source,
                       cellar_scene_primitive *shape) {
    cellar_gltf_require(extension, "bufferView");
    GBytes *bytes =
        cellar_gltf_view_bytes(cellar_gltf_follow(extension, "bufferView", "bufferViews"));
    if (bytes == NULL) {
        return;
    }
    g_autoptr(cellar_draco) draco =
        cellar_draco_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    if (draco == NULL) {
        cellar_gltf_fail(extension, "its Draco data is damaged");
        return;
    }

    source.draco = draco;
    source.draco_ids = cellar_gltf_object(extension, "attributes");
    source.count = cellar_draco_vertex_count(draco);
    read_vertices(&source, shape);
    shape->triangle_count = cellar_draco_triangle_count(draco);
    shape->indices = keep(source.scratch, cellar_draco_indices(draco));
}

/* Which entry of the primitive's list of vertices is at a triangle's corner. */
static size_t corner_entry(uint64_t mode, size_t triangle, size_t corner) {
    if (mode == MODE_FAN) {
        return corner == 2 ? 0 : triangle + 1 + corner;
    }
    if (mode == MODE_STRIP) {
        const bool swaps = triangle % 2 == 1 && corner > 0;
        return triangle + (swaps ? 3 - corner : corner);
    }
    return 3 * triangle + corner;
}

static void read_triangles(cellar_gltf_item primitive, uint64_t mode, GPtrArray *scratch,
                           cellar_scene_primitive *shape) {
    const cellar_gltf_item accessor = cellar_gltf_follow(primitive, "indices", "accessors");
    const uint32_t *entries = cellar_gltf_read_indices(accessor, scratch);
    const uint32_t count =
        accessor.json != NULL ? cellar_gltf_accessor_count(accessor) : shape->vertex_count;
    if (cellar_gltf_failed(primitive)) {
        return;
    }
    if (mode == MODE_TRIANGLES && count % 3 != 0) {
        cellar_import_job_warn(primitive.gltf->job,
                               "meshes[%u]: an unfinished triangle is left out", primitive.index);
    }

    shape->triangle_count = mode == MODE_TRIANGLES ? count / 3 : MAX(count, 2) - 2;
    if (mode == MODE_TRIANGLES && entries != NULL) {
        shape->indices = entries;
        return;
    }
    uint32_t *indices = keep(scratch, g_new(uint32_t, (size_t)shape->triangle_count * 3));
    for (size_t i = 0; i < (size_t)shape->triangle_count * 3; i++) {
        const size_t entry = corner_entry(mode, i / 3, i % 3);
        indices[i] = entries != NULL ? entries[entry] : (uint32_t)entry;
    }
    shape->indices = indices;
}

static bool has_surface(cellar_gltf_item primitive, uint64_t mode) {
    cellar_import_job *job = primitive.gltf->job;
    if (mode > MODE_FAN) {
        return cellar_gltf_fail(primitive, "\"mode\" cannot be %" PRIu64, mode);
    }
    if (mode < MODE_TRIANGLES) {
        cellar_import_job_warn(job, "its points and lines are left out; only triangles are cooked");
        return false;
    }
    if (!cellar_gltf_has(cellar_gltf_object(primitive, "attributes"), "POSITION")) {
        cellar_import_job_warn(job, "meshes[%u]: a primitive without positions is left out",
                               primitive.index);
        return false;
    }
    return true;
}

/* False if there is nothing to add. */
static bool read_primitive(cellar_gltf_item primitive, GPtrArray *scratch,
                           cellar_scene_primitive *shape) {
    const uint64_t mode = cellar_gltf_integer(primitive, "mode", MODE_TRIANGLES);
    if (!has_surface(primitive, mode)) {
        return false;
    }
    if (cellar_gltf_has(primitive, "targets")) {
        cellar_import_job_warn(primitive.gltf->job,
                               "its morph targets are dropped; apply them to keep a shape");
    }

    vertex_source source = {
        .attributes = cellar_gltf_object(primitive, "attributes"),
        .scratch = scratch,
    };
    const cellar_gltf_item draco = cellar_gltf_extension(primitive, "KHR_draco_mesh_compression");
    if (draco.json != NULL) {
        read_draco(draco, source, shape);
    } else {
        source.count = cellar_gltf_accessor_count(
            cellar_gltf_follow(source.attributes, "POSITION", "accessors"));
        read_vertices(&source, shape);
        read_triangles(primitive, mode, scratch, shape);
    }
    if (shape->triangle_count == 0 || cellar_gltf_failed(primitive)) {
        return false;
    }
    shape->material =
        cellar_gltf_import_material(cellar_gltf_follow(primitive, "material", "materials"));
    return true;
}

static cellar_scene_draft_mesh read_mesh(cellar_gltf_item mesh) {
    g_autoptr(GPtrArray) scratch = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) primitives = g_array_new(FALSE, FALSE, sizeof(cellar_scene_draft_primitive));
    const json_t *list = cellar_gltf_array(mesh, "primitives");
    for (size_t i = 0; i < json_array_size(list) && !cellar_gltf_failed(mesh); i++) {
        cellar_gltf_item item = mesh;
        item.json = json_array_get(list, i);
        cellar_scene_draft_primitive primitive = {0};
        if (read_primitive(item, scratch, &primitive.shape)) {
            g_array_append_val(primitives, primitive);
        }
    }

    g_autofree char *place = g_strdup_printf("meshes[%u]", mesh.index);
    return cellar_scene_draft_add_mesh(mesh.gltf->draft, cellar_gltf_text(mesh, "name", place),
                                       (const void *)primitives->data, primitives->len);
}

cellar_scene_draft_mesh cellar_gltf_import_mesh(cellar_gltf_item mesh) {
    if (mesh.json == NULL) {
        return (cellar_scene_draft_mesh){.index = CELLAR_SCENE_NONE};
    }
    const cellar_scene_draft_mesh *known = g_hash_table_lookup(mesh.gltf->meshes, mesh.json);
    if (known != NULL) {
        return *known;
    }
    const cellar_scene_draft_mesh added = read_mesh(mesh);
    g_hash_table_insert(mesh.gltf->meshes, mesh.json, g_memdup2(&added, sizeof(added)));
    return added;
}
