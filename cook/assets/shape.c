#include "cook/assets/shape.h"

#include "formats/splats.h"

#include <string.h>

enum { FINISH_STEPS = 10 };

static const double MAPPED_ROUGHNESS = 0.7;

cellar_cooked_material cellar_material_plain(const char *name) {
    cellar_cooked_material material = {
        .record = {.base_color = {1, 1, 1, 1},
                   .roughness = 1,
                   .normal_scale = 1,
                   .occlusion_strength = 1},
        .name = name,
        .extras = "",
    };
    for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        material.record.slots[slot] =
            (cellar_slot_record){.texture = CELLAR_NO_INDEX, .scale = {1, 1}};
    }
    return material;
}

void cellar_material_identify(cellar_cooked_material *material) {
    cellar_material_record factors = material->record;
    factors.id = 0;
    factors.name = 0;
    factors.extras = 0;

    cellar_key key = cellar_key_begin("material");
    for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        const cellar_cooked_texture *texture = &material->textures[slot];
        cellar_key_add_count(&key, texture->product != NULL ? texture->slices->texture_id : 0);
        factors.slots[slot].texture = 0;
    }
    cellar_key_add_bytes(&key, &factors, sizeof(factors));
    cellar_key_add_text(&key, material->name);
    cellar_key_add_text(&key, material->extras);
    material->record.id = cellar_key_finish(&key).low;
}

void cellar_finish_add(cellar_finish *finish, const cellar_cooked_material *material,
                       double weight) {
    /* With a map the factors are only upper bounds, and most of most maps is dull and no metal. */
    const bool is_mapped = material->textures[CELLAR_SLOT_RECORD_METAL_ROUGHNESS].product != NULL;
    const cellar_material_record *record = &material->record;
    finish->weight += weight;
    finish->roughness +=
        weight * CLAMP(record->roughness, 0, 1) * (is_mapped ? MAPPED_ROUGHNESS : 1);
    finish->metallic += is_mapped ? 0 : weight * CLAMP(record->metallic, 0, 1);
    finish->unlit += (record->flags & CELLAR_MATERIAL_RECORD_UNLIT) ? weight : 0;
    finish->is_double_sided |= (record->flags & CELLAR_MATERIAL_RECORD_DOUBLE_SIDED) != 0;
}

const cellar_cooked_material *cellar_material_baked(const cellar_finish *finish) {
    static cellar_cooked_material materials[FINISH_STEPS + 1][FINISH_STEPS + 1][2][2];
    static GMutex lock;
    const bool is_known = finish->weight > 0;
    const long roughness =
        is_known ? lround(finish->roughness / finish->weight * FINISH_STEPS) : FINISH_STEPS;
    const long metallic = is_known ? lround(finish->metallic / finish->weight * FINISH_STEPS) : 0;
    const bool is_unlit = finish->unlit > finish->weight / 2;

    cellar_cooked_material *material =
        &materials[roughness][metallic][finish->is_double_sided][is_unlit];
    g_mutex_lock(&lock);
    if (material->name == NULL) {
        *material = cellar_material_plain("cellar_baked");
        material->record.roughness = (float)roughness / FINISH_STEPS;
        material->record.metallic = (float)metallic / FINISH_STEPS;
        material->record.flags = finish->is_double_sided ? CELLAR_MATERIAL_RECORD_DOUBLE_SIDED : 0;
        material->record.flags |= is_unlit ? CELLAR_MATERIAL_RECORD_UNLIT : 0;
        cellar_material_identify(material);
    }
    g_mutex_unlock(&lock);
    return material;
}

cellar_shape *cellar_shape_new(uint32_t part_count) {
    cellar_shape *shape = g_malloc0(sizeof(*shape) + part_count * sizeof(*shape->parts));
    shape->part_count = part_count;
    return shape;
}

cellar_shape *cellar_shape_of_pieces(const cellar_product *product, const cellar_range *ranges,
                                     size_t range_count,
                                     const cellar_cooked_material *const *materials,
                                     const cellar_cooked_material *baked) {
    uint32_t part_count = 0;
    for (size_t i = 0; i < range_count; i++) {
        part_count += ranges[i].count;
    }

    const cellar_piece *all = CELLAR_PRODUCT_ARRAY(product, CELLAR_PIECES_TAG, cellar_piece, NULL);
    cellar_shape *shape = cellar_shape_new(part_count);
    cellar_shape_part *part = shape->parts;
    for (const cellar_range *range = ranges; range < ranges + range_count; range++) {
        for (uint32_t i = 0; i < range->count; i++) {
            const cellar_piece *piece = &all[range->first + i];
            const cellar_blob_record *blob = &product->blobs[piece->blob];
            if (cellar_blob_kind_is_splats(blob->kind)) {
                *part++ = (cellar_shape_part){.mesh = {product, piece->blob}};
                shape->splats += blob->kind == CELLAR_BLOB_SPLATS ? cellar_splats_count(blob) : 0;
                continue;
            }
            *part++ = (cellar_shape_part){
                .mesh = {product, piece->blob},
                .material = piece->paint == CELLAR_PAINT_BAKED ? baked : materials[piece->paint],
                .triangles = piece->triangles,
                .length_per_uv = {piece->length_per_uv[0], piece->length_per_uv[1]},
            };
            shape->triangles += piece->triangles;
        }
    }
    return shape;
}

cellar_shape *cellar_shape_join(const cellar_shape *first, const cellar_shape *second) {
    cellar_shape *shape = cellar_shape_new(first->part_count + second->part_count);
    shape->triangles = first->triangles + second->triangles;
    shape->splats = first->splats + second->splats;
    memcpy(shape->parts, first->parts, first->part_count * sizeof(*shape->parts));
    memcpy(shape->parts + first->part_count, second->parts,
           second->part_count * sizeof(*shape->parts));
    return shape;
}

static cellar_trimesh *requantise(const cellar_mesh_view *view, int32_t lattice_log2) {
    cellar_trimesh *mesh = g_new(cellar_trimesh, 1);
    *mesh = (cellar_trimesh){
        .lattice_log2 = lattice_log2,
        .vertex_count = view->vertex_count,
        .triangle_count = view->index_count / 3,
        .vertices = g_new(cellar_vertex, view->vertex_count),
        .indices = g_new(uint32_t, view->index_count),
    };
    for (uint32_t i = 0; i < view->index_count; i++) {
        mesh->indices[i] = view->indices[i];
    }

    const cellar_vertex_offsets at = cellar_mesh_offsets(view->channels);
    const float step = cellar_trimesh_step(mesh);
    for (uint32_t i = 0; i < view->vertex_count; i++) {
        const uint8_t *stored = view->vertices + (size_t)i * at.stride;
        const int8_t *normal = (const int8_t *)stored + at.normal;
        cellar_vertex *vertex = &mesh->vertices[i];
        cellar_vec position;
        memcpy(&position, stored, sizeof(position));

        *vertex = CELLAR_VERTEX_BLANK;
        vertex->paint = CELLAR_PAINT_BAKED;
        cellar_vertex_place(vertex, position, step);
        cellar_mesh_pack_direction((const float[3]){normal[0], normal[1], normal[2]},
                                   vertex->packed.normal);
        if (at.color != 0) {
            memcpy(vertex->packed.color, stored + at.color, sizeof(vertex->packed.color));
        }
    }
    return mesh;
}

cellar_trimesh *cellar_shape_decode(const cellar_shape *shape, int32_t lattice_log2,
                                    GError **error) {
    g_autoptr(GPtrArray) meshes =
        g_ptr_array_new_with_free_func((GDestroyNotify)cellar_trimesh_free);
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const cellar_blob_record *blob = cellar_blob_ref_record(shape->parts[i].mesh);
        g_autofree void *payload = cellar_blob_ref_read_payload(shape->parts[i].mesh, error);
        if (payload == NULL) {
            return NULL;
        }

        g_autofree void *decoded = g_malloc(blob->decoded_bytes);
        cellar_mesh_view view;
        const cellar_format_status status =
            cellar_mesh_decode(payload, blob->payload_bytes, decoded, blob->decoded_bytes, &view);
        g_assert(status == CELLAR_FORMAT_OK);
        g_ptr_array_add(meshes, requantise(&view, lattice_log2));
    }
    return cellar_trimesh_join((cellar_trimesh *const *)meshes->pdata, meshes->len);
}
