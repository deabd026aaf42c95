#include "cook/export/export_glb.h"

#include "cook/export/cut.h"
#include "cook/export/mesh_floats.h"
#include "cook/export/texture_image.h"

/* A mesh is drawn with no, one or two sets of UVs. */
enum { UV_VARIANTS = 3 };

/* The tables go from the manifest's indices to the file's, and start as CELLAR_NO_INDEX. The
 * share_*() functions fill them, so that the file holds each thing once. */
typedef struct exporter {
    const cellar_cooked *cooked;
    const cellar_manifest *manifest;
    const bool *is_needed; /* By blob. */
    cellar_gltf *gltf;
    uint32_t *images;    /* By texture. */
    uint32_t *materials; /* By material. */
    uint32_t *triangles; /* By blob and UV variant. */
    uint32_t *meshes;    /* By geometry. */
} exporter;

static const cellar_gltf_slot SLOTS[CELLAR_SLOT_RECORD_COUNT] = {
    [CELLAR_SLOT_RECORD_BASE_COLOR] = CELLAR_GLTF_BASE_COLOR,
    [CELLAR_SLOT_RECORD_NORMAL] = CELLAR_GLTF_NORMAL,
    [CELLAR_SLOT_RECORD_METAL_ROUGHNESS] = CELLAR_GLTF_METAL_ROUGHNESS,
    [CELLAR_SLOT_RECORD_EMISSIVE] = CELLAR_GLTF_EMISSIVE,
    [CELLAR_SLOT_RECORD_OCCLUSION] = CELLAR_GLTF_OCCLUSION,
};

static const cellar_gltf_wrap WRAPS[] = {
    [CELLAR_SLOT_RECORD_REPEAT] = CELLAR_GLTF_REPEAT,
    [CELLAR_SLOT_RECORD_CLAMP] = CELLAR_GLTF_CLAMP,
    [CELLAR_SLOT_RECORD_MIRROR] = CELLAR_GLTF_MIRROR,
};

static const cellar_gltf_alpha ALPHAS[] = {
    [CELLAR_MATERIAL_RECORD_OPAQUE] = CELLAR_GLTF_OPAQUE,
    [CELLAR_MATERIAL_RECORD_MASK] = CELLAR_GLTF_MASK,
    [CELLAR_MATERIAL_RECORD_BLEND] = CELLAR_GLTF_BLEND,
};

static bool share_image(exporter *self, uint32_t texture, GError **error) {
    if (self->images[texture] != CELLAR_NO_INDEX) {
        return true;
    }
    g_autoptr(cellar_image) image =
        cellar_texture_image(self->cooked, texture, self->is_needed, error);
    if (image == NULL) {
        return false;
    }
    const char *name = self->manifest->text + self->manifest->textures[texture].name;
    self->images[texture] =
        cellar_gltf_add_image(self->gltf, name, image->width, image->height, image->pixels);
    return true;
}

static cellar_gltf_map convert_slot(const cellar_slot_record *slot, uint32_t image) {
    return (cellar_gltf_map){
        .is_used = true,
        .image = image,
        .uv_set = slot->uv_set,
        .wrap_u = WRAPS[slot->wrap_u],
        .wrap_v = WRAPS[slot->wrap_v],
        .offset = {slot->offset[0], slot->offset[1]},
        .scale = {slot->scale[0], slot->scale[1]},
        .rotation_rad = slot->rotation_rad,
    };
}

static cellar_gltf_material convert_factors(const cellar_manifest *manifest,
                                            const cellar_material_record *record) {
    cellar_gltf_material material = {
        .name = manifest->text + record->name,
        .extras = manifest->text + record->extras,
        .metallic = record->metallic,
        .roughness = record->roughness,
        .normal_scale = record->normal_scale,
        .occlusion_strength = record->occlusion_strength,
        .alpha_cutoff = record->alpha_cutoff,
        .alpha = ALPHAS[record->alpha_mode],
        .is_double_sided = record->flags & CELLAR_MATERIAL_RECORD_DOUBLE_SIDED,
        .is_unlit = record->flags & CELLAR_MATERIAL_RECORD_UNLIT,
    };
    memcpy(material.base_color, record->base_color, sizeof(material.base_color));
    memcpy(material.emissive, record->emissive, sizeof(material.emissive));
    return material;
}

static bool share_material(exporter *self, uint32_t index, GError **error) {
    if (self->materials[index] != CELLAR_NO_INDEX) {
        return true;
    }
    const cellar_material_record *record = &self->manifest->materials[index];
    cellar_gltf_material material = convert_factors(self->manifest, record);
    for (int use = 0; use < CELLAR_SLOT_RECORD_COUNT; use++) {
        const cellar_slot_record *slot = &record->slots[use];
        if (slot->texture == CELLAR_NO_INDEX) {
            continue;
        }
        if (!share_image(self, slot->texture, error)) {
            return false;
        }
        material.maps[SLOTS[use]] = convert_slot(slot, self->images[slot->texture]);
    }
    self->materials[index] = cellar_gltf_add_material(self->gltf, &material);
    return true;
}

static uint32_t count_uv_sets(const cellar_material_record *material) {
    uint32_t count = 0;
    for (int use = 0; use < CELLAR_SLOT_RECORD_COUNT; use++) {
        if (material->slots[use].texture != CELLAR_NO_INDEX) {
            count = MAX(count, material->slots[use].uv_set + 1U);
        }
    }
    return count;
}

static bool share_part(exporter *self, const cellar_part_record *part, cellar_gltf_primitive *out,
                       GError **error) {
    if (!share_material(self, part->material, error)) {
        return false;
    }
    const uint32_t uv_sets = count_uv_sets(&self->manifest->materials[part->material]);
    uint32_t *triangles = &self->triangles[(size_t)part->mesh * UV_VARIANTS + uv_sets];
    if (*triangles == CELLAR_NO_INDEX) {
        g_auto(cellar_decoded) content = {0};
        if (!cellar_cooked_read_blob(self->cooked, part->mesh, &content, error)) {
            return false;
        }
        *triangles = cellar_gltf_add_decoded_mesh(self->gltf, &content.mesh, uv_sets);
    }
    *out = (cellar_gltf_primitive){*triangles, self->materials[part->material]};
    return true;
}

static const char *asset_name(const cellar_manifest *manifest, uint32_t geometry) {
    const uint32_t asset = manifest->geometries[geometry].asset;
    return asset == CELLAR_NO_INDEX ? NULL : manifest->text + manifest->assets[asset].name;
}

/* A geometry with no parts gets no mesh, since glTF has no empty ones. */
static bool share_mesh(exporter *self, uint32_t geometry, GError **error) {
    const cellar_range parts = self->manifest->geometries[geometry].parts;
    if (self->meshes[geometry] != CELLAR_NO_INDEX || parts.count == 0) {
        return true;
    }
    g_autofree cellar_gltf_primitive *primitives = g_new(cellar_gltf_primitive, parts.count);
    for (uint32_t i = 0; i < parts.count; i++) {
        if (!share_part(self, &self->manifest->parts[parts.first + i], &primitives[i], error)) {
            return false;
        }
    }
    self->meshes[geometry] = cellar_gltf_add_mesh(self->gltf, asset_name(self->manifest, geometry),
                                                  primitives, parts.count);
    return true;
}

static cellar_gltf_transform cell_frame(const cellar_manifest *manifest,
                                        const cellar_cell_record *cell) {
    const double *origin = cell->origin;
    cellar_gltf_transform frame = {
        {{1, 0, 0, origin[0]}, {0, 1, 0, origin[1]}, {0, 0, 1, origin[2]}}};
    if (cell->frame != CELLAR_NO_INDEX) {
        memcpy(frame.matrix, manifest->frames[cell->frame].matrix, sizeof(frame.matrix));
    }
    return frame;
}

static cellar_gltf_transform place_in(const cellar_gltf_transform *frame,
                                      const cellar_instance_record *instance) {
    cellar_gltf_transform placed = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int k = 0; k < 3; k++) {
                placed.matrix[row][column] += frame->matrix[row][k] * instance->matrix[k][column];
            }
        }
        placed.matrix[row][3] += frame->matrix[row][3];
    }
    return placed;
}

static bool add_node(exporter *self, const char *name, uint32_t geometry,
                     const cellar_gltf_transform *transform, GError **error) {
    if (!share_mesh(self, geometry, error)) {
        return false;
    }
    if (self->meshes[geometry] != CELLAR_NO_INDEX) {
        cellar_gltf_add_node(self->gltf, name, self->meshes[geometry], transform);
    }
    return true;
}

static bool add_instances(exporter *self, const cellar_cell_record *cell,
                          const cellar_gltf_transform *frame, GError **error) {
    const cellar_manifest *manifest = self->manifest;
    g_auto(cellar_decoded) content = {0};
    if (!cellar_cooked_read_blob(self->cooked, cell->draw_list, &content, error)) {
        return false;
    }

    for (uint32_t i = 0; i < content.draw_list.group_count; i++) {
        const cellar_draw_group *group = &content.draw_list.groups[i];
        const uint32_t geometry = cellar_manifest_find_geometry(manifest, cell, group->model_id);
        if (geometry == CELLAR_NO_INDEX) {
            return cellar_cooked_contradiction(self->cooked, error,
                                               "cell %s draws a model that it has no geometry for",
                                               manifest->text + cell->name);
        }
        for (uint32_t k = 0; k < group->instance_count; k++) {
            const cellar_gltf_transform placed =
                place_in(frame, &content.draw_list.instances[group->first_instance + k]);
            if (!add_node(self, asset_name(manifest, geometry), geometry, &placed, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_cell(exporter *self, const cellar_cell_record *cell, GError **error) {
    const cellar_manifest *manifest = self->manifest;
    const cellar_gltf_transform frame = cell_frame(manifest, cell);
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const uint32_t geometry = manifest->indices[cell->geometries.first + i];
        if (manifest->geometries[geometry].model_id == 0 &&
            !add_node(self, manifest->text + cell->name, geometry, &frame, error)) {
            return false;
        }
    }
    return cell->draw_list == CELLAR_NO_INDEX || add_instances(self, cell, &frame, error);
}

static uint32_t *new_table(size_t count) {
    uint32_t *table = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        table[i] = CELLAR_NO_INDEX;
    }
    return table;
}

bool cellar_export_glb(const cellar_cooked *cooked, const GArray *cut, const char *path,
                       GError **error) {
    const cellar_manifest *manifest = &cooked->manifest;
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    g_autofree bool *is_needed = cellar_cut_blobs(manifest, cut);
    g_autofree uint32_t *images = new_table(manifest->texture_count);
    g_autofree uint32_t *materials = new_table(manifest->material_count);
    g_autofree uint32_t *triangles = new_table((size_t)manifest->blob_count * UV_VARIANTS);
    g_autofree uint32_t *meshes = new_table(manifest->geometry_count);
    exporter self = {cooked, manifest, is_needed, gltf, images, materials, triangles, meshes};

    for (guint i = 0; i < cut->len && !cellar_gltf_is_too_big(gltf); i++) {
        if (!add_cell(&self, &manifest->cells[g_array_index(cut, uint32_t, i)], error)) {
            return false;
        }
    }
    return cellar_gltf_save(gltf, path, error);
}
