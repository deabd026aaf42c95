#include "cook/import/extras.h"
#include "cook/import/gltf/buffers.h"
#include "cook/import/gltf/parts.h"

enum { GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648 };

/* In the order of cellar_scene_alpha. */
static const char *const ALPHA_MODES[] = {"OPAQUE", "MASK", "BLEND"};

static uint32_t add_embedded_image(cellar_gltf_item image, GBytes *bytes) {
    if (bytes == NULL) {
        return CELLAR_SCENE_NONE;
    }
    g_autofree char *place = g_strdup_printf("images[%u]", image.index);
    return cellar_scene_draft_add_image_bytes(
        image.gltf->draft, cellar_gltf_text(image, "name", place), g_bytes_get_data(bytes, NULL),
        g_bytes_get_size(bytes));
}

static uint32_t read_image(cellar_gltf_item image) {
    const char *uri = cellar_gltf_text(image, "uri", NULL);
    if (uri != NULL && !cellar_gltf_is_data_uri(uri)) {
        return cellar_scene_draft_add_image_file(image.gltf->draft, uri);
    }

    g_autoptr(GBytes) decoded = NULL;
    if (uri != NULL) {
        decoded = cellar_gltf_decode_data_uri(image, uri);
    } else if (cellar_gltf_has(image, "bufferView")) {
        const cellar_gltf_item view = cellar_gltf_follow(image, "bufferView", "bufferViews");
        return add_embedded_image(image, cellar_gltf_view_bytes(view));
    } else {
        decoded = g_bytes_new_static("", 0);
    }
    return add_embedded_image(image, decoded);
}

static cellar_gltf_item find_image(cellar_gltf_item texture) {
    const cellar_gltf_item sources[] = {
        cellar_gltf_extension(texture, "EXT_texture_webp"),
        texture,
        cellar_gltf_extension(texture, "MSFT_texture_dds"),
    };
    size_t best = 0;
    while (best + 1 < G_N_ELEMENTS(sources) && !cellar_gltf_has(sources[best], "source")) {
        best++;
    }
    return cellar_gltf_follow(sources[best], "source", "images");
}

static uint32_t add_image(cellar_gltf_item texture) {
    const cellar_gltf_item image = find_image(texture);
    if (image.json == NULL) {
        cellar_import_job_warn(
            texture.gltf->job,
            "textures[%u] has no image that can be read; export it as PNG or JPEG", texture.index);
        return CELLAR_SCENE_NONE;
    }
    if (cellar_gltf_recall(image) == CELLAR_SCENE_NONE) {
        cellar_gltf_remember(image, read_image(image));
    }
    return cellar_gltf_recall(image);
}

static cellar_scene_wrap read_wrap(cellar_gltf_item sampler, const char *key) {
    switch (cellar_gltf_integer(sampler, key, 0)) {
    case GL_CLAMP_TO_EDGE:
        return CELLAR_SCENE_WRAP_CLAMP;
    case GL_MIRRORED_REPEAT:
        return CELLAR_SCENE_WRAP_MIRROR;
    default:
        return CELLAR_SCENE_WRAP_REPEAT;
    }
}

/* Returns the reference, which may hold more. */
static cellar_gltf_item read_texture(cellar_gltf_item owner, const char *key,
                                     cellar_scene_texture *slot) {
    const cellar_gltf_item reference = cellar_gltf_object(owner, key);
    const cellar_gltf_item texture = cellar_gltf_follow(reference, "index", "textures");
    if (texture.json == NULL) {
        return reference;
    }

    slot->image = add_image(texture);
    const cellar_gltf_item sampler = cellar_gltf_follow(texture, "sampler", "samplers");
    slot->wrap_s = read_wrap(sampler, "wrapS");
    slot->wrap_t = read_wrap(sampler, "wrapT");

    const cellar_gltf_item transform = cellar_gltf_extension(reference, "KHR_texture_transform");
    const uint64_t uv_set =
        cellar_gltf_integer(transform, "texCoord", cellar_gltf_integer(reference, "texCoord", 0));
    slot->uv_set = (uint32_t)MIN(uv_set, UINT32_MAX);
    cellar_gltf_floats(transform, "offset", slot->offset, 2);
    slot->rotation_radians = cellar_gltf_float(transform, "rotation", 0);
    cellar_gltf_floats(transform, "scale", slot->scale, 2);
    return reference;
}

static void read_surface(cellar_gltf_item item, cellar_scene_material *material) {
    cellar_scene_texture *base_color = &material->textures[CELLAR_SCENE_SLOT_BASE_COLOR];
    const cellar_gltf_item glossy =
        cellar_gltf_extension(item, "KHR_materials_pbrSpecularGlossiness");
    if (glossy.json != NULL) {
        cellar_gltf_floats(glossy, "diffuseFactor", material->base_color, 4);
        read_texture(glossy, "diffuseTexture", base_color);
        /* With a map, the factor is only its upper bound. */
        if (!cellar_gltf_has(glossy, "specularGlossinessTexture")) {
            material->roughness = 1 - cellar_gltf_float(glossy, "glossinessFactor", 1);
        }
        return;
    }

    const cellar_gltf_item pbr = cellar_gltf_object(item, "pbrMetallicRoughness");
    cellar_gltf_floats(pbr, "baseColorFactor", material->base_color, 4);
    material->metallic = cellar_gltf_float(pbr, "metallicFactor", 1);
    material->roughness = cellar_gltf_float(pbr, "roughnessFactor", 1);
    read_texture(pbr, "baseColorTexture", base_color);
    read_texture(pbr, "metallicRoughnessTexture",
                 &material->textures[CELLAR_SCENE_SLOT_METALLIC_ROUGHNESS]);
}

static void read_emission(cellar_gltf_item item, cellar_scene_material *material) {
    const float strength = cellar_gltf_float(
        cellar_gltf_extension(item, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    cellar_gltf_floats(item, "emissiveFactor", material->emissive, 3);
    for (int channel = 0; channel < 3; channel++) {
        material->emissive[channel] *= strength;
    }
    read_texture(item, "emissiveTexture", &material->textures[CELLAR_SCENE_SLOT_EMISSIVE]);
}

static uint32_t read_material(cellar_gltf_item item) {
    cellar_scene_material material = cellar_scene_draft_plain_material();
    g_autofree char *extras = cellar_extras_to_json(json_object_get(item.json, "extras"));
    material.name = cellar_gltf_text(item, "name", "");
    material.extras = extras;
    read_surface(item, &material);
    read_emission(item, &material);

    const cellar_gltf_item normal =
        read_texture(item, "normalTexture", &material.textures[CELLAR_SCENE_SLOT_NORMAL]);
    material.normal_scale = cellar_gltf_float(normal, "scale", 1);
    const cellar_gltf_item occlusion =
        read_texture(item, "occlusionTexture", &material.textures[CELLAR_SCENE_SLOT_OCCLUSION]);
    material.occlusion_strength = cellar_gltf_float(occlusion, "strength", 1);

    material.alpha_mode = (cellar_scene_alpha)cellar_gltf_choice(item, "alphaMode", ALPHA_MODES,
                                                                 G_N_ELEMENTS(ALPHA_MODES));
    material.alpha_cutoff = cellar_gltf_float(item, "alphaCutoff", material.alpha_cutoff);
    material.double_sided = cellar_gltf_flag(item, "doubleSided");
    material.unlit = cellar_gltf_extension(item, "KHR_materials_unlit").json != NULL;
    return cellar_scene_draft_add_material(item.gltf->draft, &material);
}

uint32_t cellar_gltf_import_material(cellar_gltf_item material) {
    if (material.json == NULL) {
        return cellar_scene_draft_default_material(material.gltf->draft);
    }
    if (cellar_gltf_recall(material) == CELLAR_SCENE_NONE) {
        cellar_gltf_remember(material, read_material(material));
    }
    return cellar_gltf_recall(material);
}
