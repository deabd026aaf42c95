#include "cook/export/material_record.h"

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

cellar_gltf_material cellar_material_record_to_gltf(const cellar_manifest *manifest,
                                                    const cellar_material_record *record,
                                                    const uint32_t *images) {
    cellar_gltf_material material = convert_factors(manifest, record);
    for (int use = 0; use < CELLAR_SLOT_RECORD_COUNT; use++) {
        if (record->slots[use].texture != CELLAR_NO_INDEX) {
            material.maps[SLOTS[use]] = convert_slot(&record->slots[use], images[use]);
        }
    }
    return material;
}

uint32_t cellar_material_record_uv_sets(const cellar_material_record *material) {
    uint32_t count = 0;
    for (int use = 0; use < CELLAR_SLOT_RECORD_COUNT; use++) {
        if (material->slots[use].texture != CELLAR_NO_INDEX) {
            count = MAX(count, material->slots[use].uv_set + 1U);
        }
    }
    return count;
}
