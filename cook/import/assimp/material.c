/* Makes glTF's kind of material from the many kinds that assimp reads. */
#include "cook/import/assimp/maps.h"

#include <math.h>
#include <string.h>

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

static cellar_assimp_map find_map(const material_source *source, enum aiTextureType type) {
    return cellar_assimp_map_find(source->model, source->material, type);
}

/* assimp has two names for some maps: the physically based one, and the older. */
static cellar_assimp_map find_either_map(const material_source *source, enum aiTextureType type,
                                         enum aiTextureType older_type) {
    const cellar_assimp_map map = find_map(source, type);
    return cellar_assimp_map_exists(&map) ? map : find_map(source, older_type);
}

static cellar_scene_texture slot_for(const material_source *source, const cellar_assimp_map *map,
                                     uint32_t image) {
    if (map->is_rotated) {
        cellar_import_job_warn(
            source->model->job,
            "material \"%s\": a texture's rotation is left out; apply it to the UVs", source->name);
    }
    cellar_scene_texture slot = map->slot;
    slot.image = image;
    return slot;
}

static void use_map(const material_source *source, const cellar_assimp_map *map,
                    cellar_scene_texture *slot) {
    if (cellar_assimp_map_exists(map)) {
        *slot = slot_for(source, map, cellar_assimp_map_add(source->model, map));
    }
}

static bool tile_alike(const cellar_scene_texture *a, const cellar_scene_texture *b) {
    return a->uv_set == b->uv_set && a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1] &&
           a->offset[0] == b->offset[0] && a->offset[1] == b->offset[1];
}

/* One picture can be tiled in only one way, which is the first map's if there is one. */
static cellar_scene_texture merged_slot(const material_source *source,
                                        const cellar_assimp_map *first,
                                        const cellar_assimp_map *second, uint32_t image) {
    if (!cellar_assimp_map_exists(first)) {
        return slot_for(source, second, image);
    }
    if (cellar_assimp_map_exists(second) && !tile_alike(&first->slot, &second->slot)) {
        cellar_import_job_warn(
            source->model->job,
            "material \"%s\": \"%s\" is laid like \"%s\", not by its own tiling; "
            "give both the same",
            source->name, second->name.data, first->name.data);
    }
    return slot_for(source, first, image);
}

static bool are_one_picture(const cellar_assimp_map *first, const cellar_assimp_map *second) {
    return cellar_assimp_map_exists(first) && strcmp(first->name.data, second->name.data) == 0;
}

/* In these formats a texture replaces its colour, which exporters leave grey or black. */
static void read_base_color(const material_source *source, cellar_scene_material *material) {
    const cellar_assimp_map color =
        find_either_map(source, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE);
    if (!cellar_assimp_map_exists(&color) &&
        !get_color(source, material->base_color, AI_MATKEY_BASE_COLOR)) {
        get_color(source, material->base_color, AI_MATKEY_COLOR_DIFFUSE);
    }

    const cellar_assimp_map opacity = find_map(source, aiTextureType_OPACITY);
    uint32_t merged = CELLAR_SCENE_NONE;
    if (cellar_assimp_map_exists(&opacity) && !are_one_picture(&color, &opacity)) {
        merged = cellar_assimp_map_add_with_opacity(source->model, &color, &opacity);
    }
    cellar_scene_texture *slot = &material->textures[CELLAR_SCENE_SLOT_BASE_COLOR];
    if (merged != CELLAR_SCENE_NONE) {
        *slot = merged_slot(source, &color, &opacity, merged);
    } else {
        use_map(source, &color, slot);
    }
}

static void read_glow(const material_source *source, cellar_scene_material *material) {
    const cellar_assimp_map glow =
        find_either_map(source, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE);
    use_map(source, &glow, &material->textures[CELLAR_SCENE_SLOT_EMISSIVE]);
    if (cellar_assimp_map_exists(&glow)) {
        memcpy(material->emissive, (const float[3]){1, 1, 1}, sizeof(material->emissive));
    } else {
        get_color(source, material->emissive, AI_MATKEY_COLOR_EMISSIVE);
    }
}

static void read_normal_map(const material_source *source, cellar_scene_material *material) {
    cellar_assimp_map map =
        find_either_map(source, aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA);
    if (!cellar_assimp_map_exists(&map)) {
        map = find_map(source, aiTextureType_HEIGHT);
        if (cellar_assimp_map_exists(&map) &&
            !g_regex_match_simple(NORMAL_MAP_PATTERN, cellar_assimp_last_name(map.name.data),
                                  G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
            cellar_import_job_warn(source->model->job,
                                   "material \"%s\": the map \"%s\" is not used; if it is a normal "
                                   "map, put \"normal\" in its name",
                                   source->name, map.name.data);
            return;
        }
    }
    use_map(source, &map, &material->textures[CELLAR_SCENE_SLOT_NORMAL]);
    material->normal_scale = map.strength;
}

static void read_finish(const material_source *source, cellar_scene_material *material) {
    /* Walter et al. (2007) match a Phong exponent to a microfacet width, the roughness squared. */
    const float exponent = fmaxf(get_float(source, 0, AI_MATKEY_SHININESS), 0);
    const float stated = get_float(source, 0, AI_MATKEY_ROUGHNESS_FACTOR);
    material->roughness = stated > 0 ? stated : sqrtf(sqrtf(2 / (exponent + 2)));
    material->metallic = get_float(source, 0, AI_MATKEY_METALLIC_FACTOR);

    const cellar_assimp_map roughness = find_map(source, aiTextureType_DIFFUSE_ROUGHNESS);
    const cellar_assimp_map metal = find_map(source, aiTextureType_METALNESS);
    const bool has_roughness = cellar_assimp_map_exists(&roughness);
    const bool has_metal = cellar_assimp_map_exists(&metal);
    uint32_t image = CELLAR_SCENE_NONE;
    if (are_one_picture(&roughness, &metal)) {
        image = cellar_assimp_map_add(source->model, &metal);
    } else if (has_roughness || has_metal) {
        image = cellar_assimp_map_add_finish(source->model, &roughness, &metal);
    }
    if (image != CELLAR_SCENE_NONE) {
        material->textures[CELLAR_SCENE_SLOT_METALLIC_ROUGHNESS] =
            merged_slot(source, &roughness, &metal, image);
        material->roughness = has_roughness ? 1 : material->roughness;
        material->metallic = has_metal ? 1 : material->metallic;
    }
}

static void read_alpha(const material_source *source, cellar_scene_material *material) {
    const float opacity = get_float(source, 1, AI_MATKEY_OPACITY);
    const cellar_assimp_map map = find_map(source, aiTextureType_OPACITY);
    if (cellar_assimp_map_exists(&map)) {
        material->alpha_mode = CELLAR_SCENE_ALPHA_MASK;
        /* Cut-outs are leaves and fences, and OBJ and FBX cannot say that they have two sides. */
        material->double_sided = true;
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
        find_map(&source, aiTextureType_DIFFUSE).name.length == 0) {
        return cellar_scene_draft_default_material(model->draft);
    }

    cellar_scene_material material = cellar_scene_draft_plain_material();
    material.name = name.data;
    material.double_sided = get_integer(&source, AI_MATKEY_TWOSIDED) != 0;
    read_base_color(&source, &material);
    read_glow(&source, &material);
    read_normal_map(&source, &material);
    const cellar_assimp_map occlusion = find_map(&source, aiTextureType_AMBIENT_OCCLUSION);
    use_map(&source, &occlusion, &material.textures[CELLAR_SCENE_SLOT_OCCLUSION]);
    read_finish(&source, &material);
    read_alpha(&source, &material);
    /* OBJ's "illum 0" means this, but exporters write it without meaning it. */
    material.unlit = model->mtl_maps == NULL &&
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
