/* Makes glTF's kind of material from the many kinds that assimp reads. */
#include "cook/import/assimp/parts.h"

#include <assimp/material.h>
#include <math.h>
#include <string.h>

enum {
    TGA_HEADER_BYTES = 18,
    TGA_TRUE_COLOR = 2,
    TGA_TOP_FIRST_WITH_ALPHA = 0x28,
};

/* OBJ's map_Bump is a height map by the book, but a normal map from most exporters. */
#define NORMAL_MAP_PATTERN "norm|nrm|[-_](n|nor|ddn)[-_.]"

typedef struct material_source {
    cellar_assimp *model;
    const struct aiMaterial *material;
    const char *name;
} material_source;

/* The last three arguments are one of assimp's AI_MATKEY macros. */
static float get_float(const material_source *source, float fallback, const char *key,
                       unsigned type, unsigned index) {
    ai_real value = 0;
    unsigned count = 1;
    const bool found = aiGetMaterialFloatArray(source->material, key, type, index, &value,
                                               &count) == aiReturn_SUCCESS;
    return found && isfinite(value) ? value : fallback;
}

static int get_integer(const material_source *source, const char *key, unsigned type,
                       unsigned index) {
    int value = 0;
    aiGetMaterialIntegerArray(source->material, key, type, index, &value, NULL);
    return value;
}

static bool get_color(const material_source *source, float rgb[3], const char *key, unsigned type,
                      unsigned index) {
    struct aiColor4D color = {0};
    if (aiGetMaterialColor(source->material, key, type, index, &color) != aiReturn_SUCCESS) {
        return false;
    }
    memcpy(rgb, &color, 3 * sizeof(float));
    return true;
}

/* Its length is 0 if there is none. */
static struct aiString texture_name(const material_source *source, enum aiTextureType type) {
    struct aiString name = {0};
    aiGetMaterialString(source->material, AI_MATKEY_TEXTURE(type, 0), &name);
    return name;
}

static const char *last_part(const char *name) {
    const char *part = name;
    for (const char *letter = name; *letter != '\0'; letter++) {
        if (*letter == '/' || *letter == '\\') {
            part = letter + 1;
        }
    }
    return part;
}

/* The whole name goes before its last part, which two textures may share. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    guint64 index = 0;
    if (name[0] == '*' && g_ascii_string_to_unsigned(name + 1, 10, 0, UINT32_MAX, &index, NULL)) {
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    const struct aiTexture *namesake = NULL;
    for (size_t i = 0; i < scene->mNumTextures; i++) {
        const char *own_name = scene->mTextures[i]->mFilename.data;
        if (strcmp(own_name, name) == 0) {
            return scene->mTextures[i];
        }
        if (namesake == NULL && strcmp(last_part(own_name), last_part(name)) == 0) {
            namesake = scene->mTextures[i];
        }
    }
    return namesake;
}

/* assimp's texels are BGRA from the top row down, which a TGA can hold as they are. */
static uint32_t add_texels(cellar_scene_draft *draft, const char *name,
                           const struct aiTexture *texture) {
    if (texture->mWidth > UINT16_MAX || texture->mHeight > UINT16_MAX) {
        return cellar_scene_draft_add_image_bytes(draft, name, NULL, 0);
    }
    const uint8_t header[TGA_HEADER_BYTES] = {
        [2] = TGA_TRUE_COLOR,
        [12] = (uint8_t)texture->mWidth,
        [13] = (uint8_t)(texture->mWidth >> 8),
        [14] = (uint8_t)texture->mHeight,
        [15] = (uint8_t)(texture->mHeight >> 8),
        [16] = 8 * sizeof(struct aiTexel),
        [17] = TGA_TOP_FIRST_WITH_ALPHA,
    };
    const size_t texel_bytes = (size_t)texture->mWidth * texture->mHeight * sizeof(struct aiTexel);
    g_autofree uint8_t *file = g_malloc(sizeof(header) + texel_bytes);
    memcpy(file, header, sizeof(header));
    memcpy(file + sizeof(header), texture->pcData, texel_bytes);
    return cellar_scene_draft_add_image_bytes(draft, name, file, sizeof(header) + texel_bytes);
}

static uint32_t add_image(const cellar_assimp *model, const char *name) {
    const struct aiTexture *texture = find_embedded(model->scene, name);
    if (texture == NULL || texture->pcData == NULL || texture->mWidth == 0) {
        return cellar_scene_draft_add_image_file(model->draft, name);
    }
    if (texture->mHeight > 0) {
        return add_texels(model->draft, name, texture);
    }
    return cellar_scene_draft_add_image_bytes(model->draft, name, texture->pcData, texture->mWidth);
}

static cellar_scene_wrap convert_wrap(int mode) {
    if (mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal) {
        return CELLAR_SCENE_WRAP_CLAMP;
    }
    return mode == aiTextureMapMode_Mirror ? CELLAR_SCENE_WRAP_MIRROR : CELLAR_SCENE_WRAP_REPEAT;
}

static void read_transform(const material_source *source, enum aiTextureType type,
                           cellar_scene_texture *slot) {
    struct aiUVTransform transform = {.mScaling = {1, 1}};
    unsigned count = sizeof(transform) / sizeof(ai_real);
    aiGetMaterialFloatArray(source->material, AI_MATKEY_UVTRANSFORM(type, 0), (ai_real *)&transform,
                            &count);
    if (transform.mRotation != 0) {
        cellar_import_job_warn(
            source->model->job,
            "material \"%s\": a texture's rotation is left out; apply it to the UVs", source->name);
    }
    slot->scale[0] = transform.mScaling.x;
    slot->scale[1] = transform.mScaling.y;
    slot->offset[0] = transform.mTranslation.x;
    /* assimp's v runs upwards. */
    slot->offset[1] = 1 - transform.mScaling.y - transform.mTranslation.y;
}

/* False if the material has no such texture. */
static bool read_texture(const material_source *source, enum aiTextureType type,
                         cellar_scene_texture *slot) {
    const struct aiString name = texture_name(source, type);
    if (name.length == 0) {
        return false;
    }
    slot->image = add_image(source->model, name.data);
    slot->uv_set = (uint32_t)MAX(get_integer(source, AI_MATKEY_UVWSRC(type, 0)), 0);
    slot->wrap_s = convert_wrap(get_integer(source, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    slot->wrap_t = convert_wrap(get_integer(source, AI_MATKEY_MAPPINGMODE_V(type, 0)));
    read_transform(source, type, slot);
    return true;
}

/* In these formats a texture replaces its colour, which exporters leave grey or black. */
static void read_colors(const material_source *source, cellar_scene_material *material) {
    cellar_scene_texture *base = &material->textures[CELLAR_SCENE_SLOT_BASE_COLOR];
    const bool is_textured = read_texture(source, aiTextureType_BASE_COLOR, base) ||
                             read_texture(source, aiTextureType_DIFFUSE, base);
    if (!is_textured && !get_color(source, material->base_color, AI_MATKEY_BASE_COLOR)) {
        get_color(source, material->base_color, AI_MATKEY_COLOR_DIFFUSE);
    }

    cellar_scene_texture *glow = &material->textures[CELLAR_SCENE_SLOT_EMISSIVE];
    if (read_texture(source, aiTextureType_EMISSION_COLOR, glow) ||
        read_texture(source, aiTextureType_EMISSIVE, glow)) {
        memcpy(material->emissive, (const float[3]){1, 1, 1}, sizeof(material->emissive));
    } else {
        get_color(source, material->emissive, AI_MATKEY_COLOR_EMISSIVE);
    }
}

static void warn_of_unused_map(const material_source *source, enum aiTextureType type,
                               const char *remedy) {
    const struct aiString name = texture_name(source, type);
    if (name.length > 0) {
        cellar_import_job_warn(source->model->job,
                               "material \"%s\": the map \"%s\" is not used; %s", source->name,
                               name.data, remedy);
    }
}

static void read_normal_map(const material_source *source, cellar_scene_texture *slot) {
    if (read_texture(source, aiTextureType_NORMALS, slot) ||
        read_texture(source, aiTextureType_NORMAL_CAMERA, slot)) {
        return;
    }
    const struct aiString bump = texture_name(source, aiTextureType_HEIGHT);
    if (bump.length > 0 && g_regex_match_simple(NORMAL_MAP_PATTERN, last_part(bump.data),
                                                G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
        read_texture(source, aiTextureType_HEIGHT, slot);
    } else {
        warn_of_unused_map(source, aiTextureType_HEIGHT,
                           "if it is a normal map, put \"normal\" in its name");
    }
}

static bool share_texture(const material_source *source, enum aiTextureType first,
                          enum aiTextureType second) {
    const struct aiString first_name = texture_name(source, first);
    const struct aiString second_name = texture_name(source, second);
    return first_name.length > 0 && strcmp(first_name.data, second_name.data) == 0;
}

static void read_finish(const material_source *source, cellar_scene_material *material) {
    if (share_texture(source, aiTextureType_METALNESS, aiTextureType_DIFFUSE_ROUGHNESS)) {
        read_texture(source, aiTextureType_METALNESS,
                     &material->textures[CELLAR_SCENE_SLOT_METALLIC_ROUGHNESS]);
        material->metallic = 1;
        return;
    }
    const char *remedy = "export as glTF, which packs metal and roughness into one map";
    warn_of_unused_map(source, aiTextureType_METALNESS, remedy);
    warn_of_unused_map(source, aiTextureType_DIFFUSE_ROUGHNESS, remedy);

    /* Walter et al. (2007) match a Phong exponent to a microfacet width, the roughness squared. */
    const float exponent = fmaxf(get_float(source, 0, AI_MATKEY_SHININESS), 0);
    const float roughness = get_float(source, 0, AI_MATKEY_ROUGHNESS_FACTOR);
    material->roughness = roughness > 0 ? roughness : sqrtf(sqrtf(2 / (exponent + 2)));
    material->metallic = get_float(source, 0, AI_MATKEY_METALLIC_FACTOR);
}

static void read_alpha(const material_source *source, cellar_scene_material *material) {
    const float opacity = get_float(source, 1, AI_MATKEY_OPACITY);
    if (texture_name(source, aiTextureType_OPACITY).length > 0) {
        material->alpha_mode = CELLAR_SCENE_ALPHA_MASK;
        if (!share_texture(source, aiTextureType_OPACITY, aiTextureType_DIFFUSE) &&
            !share_texture(source, aiTextureType_OPACITY, aiTextureType_BASE_COLOR)) {
            warn_of_unused_map(source, aiTextureType_OPACITY,
                               "put the opacity in the colour texture's alpha");
        }
    } else if (opacity <= 0) {
        /* Exporters disagree about which end of the scale is clear. */
        cellar_import_job_warn(source->model->job,
                               "material \"%s\" has an opacity of 0, and is taken to be opaque",
                               source->name);
    } else if (opacity < 1) {
        material->alpha_mode = CELLAR_SCENE_ALPHA_BLEND;
        material->base_color[3] = opacity;
    }
}

static uint32_t read_material(cellar_assimp *model, const struct aiMaterial *from) {
    struct aiString name = {0};
    aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    const material_source source = {.model = model, .material = from, .name = name.data};
    /* assimp's stand-in is grey, which would darken a scan's vertex colours. */
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 &&
        texture_name(&source, aiTextureType_DIFFUSE).length == 0) {
        return cellar_scene_draft_default_material(model->draft);
    }

    cellar_scene_material material = cellar_scene_draft_plain_material();
    material.name = name.data;
    read_colors(&source, &material);
    read_normal_map(&source, &material.textures[CELLAR_SCENE_SLOT_NORMAL]);
    read_texture(&source, aiTextureType_AMBIENT_OCCLUSION,
                 &material.textures[CELLAR_SCENE_SLOT_OCCLUSION]);
    read_finish(&source, &material);
    read_alpha(&source, &material);
    material.double_sided = get_integer(&source, AI_MATKEY_TWOSIDED) != 0;
    /* OBJ's "illum 0" means this, but exporters write it without meaning it. */
    material.unlit = model->obj_points == NULL &&
                     get_integer(&source, AI_MATKEY_SHADING_MODEL) == aiShadingMode_NoShading;
    return cellar_scene_draft_add_material(model->draft, &material);
}

uint32_t cellar_assimp_import_material(cellar_assimp *model, uint32_t index) {
    if (index >= model->scene->mNumMaterials) {
        return cellar_scene_draft_default_material(model->draft);
    }
    struct aiMaterial *material = model->scene->mMaterials[index];
    if (!g_hash_table_contains(model->materials, material)) {
        const uint32_t added = read_material(model, material);
        g_hash_table_insert(model->materials, material, GUINT_TO_POINTER(added));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(model->materials, material));
}
