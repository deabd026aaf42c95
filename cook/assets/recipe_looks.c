/* A scene's images and materials, in the form that the manifest gives them. */
#include "cook/assets/recipe.h"

#include <string.h>

static const cellar_scene_slot SLOTS[CELLAR_SLOT_RECORD_COUNT] = {
    [CELLAR_SLOT_RECORD_BASE_COLOR] = CELLAR_SCENE_SLOT_BASE_COLOR,
    [CELLAR_SLOT_RECORD_NORMAL] = CELLAR_SCENE_SLOT_NORMAL,
    [CELLAR_SLOT_RECORD_METAL_ROUGHNESS] = CELLAR_SCENE_SLOT_METALLIC_ROUGHNESS,
    [CELLAR_SLOT_RECORD_EMISSIVE] = CELLAR_SCENE_SLOT_EMISSIVE,
    [CELLAR_SLOT_RECORD_OCCLUSION] = CELLAR_SCENE_SLOT_OCCLUSION,
};

static const uint8_t WRAPS[] = {
    [CELLAR_SCENE_WRAP_REPEAT] = CELLAR_SLOT_RECORD_REPEAT,
    [CELLAR_SCENE_WRAP_CLAMP] = CELLAR_SLOT_RECORD_CLAMP,
    [CELLAR_SCENE_WRAP_MIRROR] = CELLAR_SLOT_RECORD_MIRROR,
};

static const uint16_t ALPHA_MODES[] = {
    [CELLAR_SCENE_ALPHA_OPAQUE] = CELLAR_MATERIAL_RECORD_OPAQUE,
    [CELLAR_SCENE_ALPHA_MASK] = CELLAR_MATERIAL_RECORD_MASK,
    [CELLAR_SCENE_ALPHA_BLEND] = CELLAR_MATERIAL_RECORD_BLEND,
};

static cellar_slot_record slot_record(const cellar_scene_texture *texture) {
    if (texture->image == CELLAR_SCENE_NONE) {
        return (cellar_slot_record){.texture = CELLAR_NO_INDEX, .scale = {1, 1}};
    }
    return (cellar_slot_record){
        .texture = texture->image,
        .uv_set = (uint8_t)texture->uv_set,
        .wrap_u = WRAPS[texture->wrap_s],
        .wrap_v = WRAPS[texture->wrap_t],
        .offset = {texture->offset[0], texture->offset[1]},
        .scale = {texture->scale[0], texture->scale[1]},
        .rotation_rad = texture->rotation_radians,
    };
}

static void add_material(const cellar_scene_material *material, cellar_draft *draft) {
    cellar_material_record record = {
        .metallic = material->metallic,
        .roughness = material->roughness,
        .normal_scale = material->normal_scale,
        .occlusion_strength = material->occlusion_strength,
        .alpha_cutoff = material->alpha_cutoff,
        .alpha_mode = ALPHA_MODES[material->alpha_mode],
        .flags = (uint16_t)((material->double_sided ? CELLAR_MATERIAL_RECORD_DOUBLE_SIDED : 0) |
                            (material->unlit ? CELLAR_MATERIAL_RECORD_UNLIT : 0)),
    };
    record.name = cellar_draft_add_text(draft, material->name);
    record.extras = cellar_draft_add_text(draft, material->extras);
    memcpy(record.base_color, material->base_color, sizeof(record.base_color));
    memcpy(record.emissive, material->emissive, sizeof(record.emissive));
    for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        record.slots[slot] = slot_record(&material->textures[SLOTS[slot]]);
    }
    CELLAR_DRAFT_ADD(draft, CELLAR_RECIPE_MATERIALS_TAG, record);
}

static void add_image(const cellar_scene_image *image, cellar_draft *draft) {
    /* The name reaches the manifest, where no folder of this machine may. */
    g_autofree char *base_name = g_path_get_basename(image->name);
    g_autofree char *name = g_utf8_make_valid(base_name, -1);

    cellar_recipe_image record = {.is_embedded = image->bytes != NULL};
    record.name = cellar_draft_add_text(draft, name);
    record.path = cellar_draft_add_text(draft, image->path != NULL ? image->path : "");
    if (record.is_embedded) {
        record.embedded = cellar_hash_bytes(image->bytes, image->size);
    }
    CELLAR_DRAFT_ADD(draft, CELLAR_RECIPE_IMAGES_TAG, record);
}

void cellar_recipe_write_looks(const cellar_scene *scene, cellar_draft *draft) {
    for (uint32_t i = 0; i < scene->image_count; i++) {
        add_image(&scene->images[i], draft);
    }
    for (uint32_t i = 0; i < scene->material_count; i++) {
        add_material(&scene->materials[i], draft);
    }
}
