#include "cook/import/assimp/maps.h"

#include "cook/image/channels.h"
#include "cook/import/assimp/mtl_text.h"

#include <string.h>
#include <unistd.h>

enum {
    TGA_HEADER_BYTES = 18,
    TGA_TRUE_COLOR = 2,
    TGA_TOP_FIRST_WITH_ALPHA = 0x28,
};

typedef cellar_image *merge_function(const cellar_image *first, const cellar_image *second);

static cellar_scene_wrap convert_wrap(int mode) {
    if (mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal) {
        return CELLAR_SCENE_WRAP_CLAMP;
    }
    return mode == aiTextureMapMode_Mirror ? CELLAR_SCENE_WRAP_MIRROR : CELLAR_SCENE_WRAP_REPEAT;
}

static int get_integer(const struct aiMaterial *material, const char *key, unsigned type,
                       unsigned index) {
    int value = 0;
    aiGetMaterialIntegerArray(material, key, type, index, &value, NULL);
    return value;
}

/* These formats' v runs upwards. */
static void set_tiling(cellar_scene_texture *slot, const float scale[2], const float offset[2]) {
    slot->scale[0] = scale[0];
    slot->scale[1] = scale[1];
    slot->offset[0] = offset[0];
    slot->offset[1] = 1 - scale[1] - offset[1];
}

static cellar_assimp_map convert_mtl_map(const cellar_mtl_map *source) {
    cellar_assimp_map map = {.folder = source->folder, .strength = source->bump_strength};
    g_strlcpy(map.name.data, source->name, sizeof(map.name.data));
    map.name.length = (uint32_t)strlen(map.name.data);
    map.slot.wrap_s = source->is_clamped ? CELLAR_SCENE_WRAP_CLAMP : CELLAR_SCENE_WRAP_REPEAT;
    map.slot.wrap_t = map.slot.wrap_s;
    set_tiling(&map.slot, source->scale, source->offset);
    return map;
}

cellar_assimp_map cellar_assimp_map_find(const cellar_assimp *model,
                                         const struct aiMaterial *material,
                                         enum aiTextureType type) {
    cellar_assimp_map map = {.strength = 1};
    aiGetMaterialString(material, AI_MATKEY_TEXTURE(type, 0), &map.name);
    const cellar_mtl_map *mtl_map =
        model->mtl_maps != NULL ? cellar_mtl_find_map(model->mtl_maps, map.name.data) : NULL;
    if (mtl_map != NULL) {
        return convert_mtl_map(mtl_map);
    }

    map.slot.uv_set = (uint32_t)MAX(get_integer(material, AI_MATKEY_UVWSRC(type, 0)), 0);
    map.slot.wrap_s = convert_wrap(get_integer(material, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    map.slot.wrap_t = convert_wrap(get_integer(material, AI_MATKEY_MAPPINGMODE_V(type, 0)));

    struct aiUVTransform transform = {.mScaling = {1, 1}};
    unsigned count = sizeof(transform) / sizeof(ai_real);
    aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(type, 0), (ai_real *)&transform,
                            &count);
    set_tiling(&map.slot, (const float[2]){transform.mScaling.x, transform.mScaling.y},
               (const float[2]){transform.mTranslation.x, transform.mTranslation.y});
    map.is_rotated = transform.mRotation != 0;
    return map;
}

const char *cellar_assimp_last_name(const char *name) {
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
        if (namesake == NULL &&
            strcmp(cellar_assimp_last_name(own_name), cellar_assimp_last_name(name)) == 0) {
            namesake = scene->mTextures[i];
        }
    }
    return namesake;
}

/* The texels are BGRA from the top row down, which a TGA can hold as they are. */
static GBytes *wrap_as_tga(uint32_t width, uint32_t height, const void *texels) {
    if (width > UINT16_MAX || height > UINT16_MAX) {
        return g_bytes_new(NULL, 0);
    }
    const uint8_t header[TGA_HEADER_BYTES] = {
        [2] = TGA_TRUE_COLOR,
        [12] = (uint8_t)width,
        [13] = (uint8_t)(width >> 8),
        [14] = (uint8_t)height,
        [15] = (uint8_t)(height >> 8),
        [16] = 8 * sizeof(struct aiTexel),
        [17] = TGA_TOP_FIRST_WITH_ALPHA,
    };
    const size_t texel_bytes = (size_t)width * height * sizeof(struct aiTexel);
    uint8_t *file = g_malloc(sizeof(header) + texel_bytes);
    memcpy(file, header, sizeof(header));
    memcpy(file + sizeof(header), texels, texel_bytes);
    return g_bytes_new_take(file, sizeof(header) + texel_bytes);
}

/* NULL if the model does not hold the picture. */
static GBytes *embedded_bytes(const cellar_assimp *model, const cellar_assimp_map *map) {
    const struct aiTexture *texture = find_embedded(model->scene, map->name.data);
    if (texture == NULL || texture->pcData == NULL || texture->mWidth == 0) {
        return NULL;
    }
    if (texture->mHeight > 0) {
        return wrap_as_tga(texture->mWidth, texture->mHeight, texture->pcData);
    }
    return g_bytes_new_static(texture->pcData, texture->mWidth);
}

static uint32_t add_bytes(const cellar_assimp *model, const char *name, GBytes *bytes) {
    return cellar_scene_draft_add_image_bytes(model->draft, name, g_bytes_get_data(bytes, NULL),
                                              g_bytes_get_size(bytes));
}

uint32_t cellar_assimp_map_add(const cellar_assimp *model, const cellar_assimp_map *map) {
    g_autoptr(GBytes) bytes = embedded_bytes(model, map);
    if (bytes != NULL) {
        return add_bytes(model, map->name.data, bytes);
    }
    cellar_import_job_search_first(model->job, map->folder);
    return cellar_scene_draft_add_image_file(model->draft, map->name.data);
}

/* NULL after a warning. */
static GBytes *read_picture(const cellar_assimp *model, const cellar_assimp_map *map) {
    GBytes *bytes = embedded_bytes(model, map);
    if (bytes != NULL) {
        return bytes;
    }
    cellar_import_job_search_first(model->job, map->folder);
    g_autofree char *path = cellar_scene_draft_find_image(model->draft, map->name.data);
    if (path == NULL) {
        return NULL;
    }
    if (access(path, R_OK) != 0) {
        cellar_import_job_warn(model->job, "the texture %s cannot be read; check its permissions",
                               path);
        return NULL;
    }
    bytes = cellar_import_job_read(model->job, path);
    return bytes != NULL ? g_bytes_ref(bytes) : NULL;
}

/* An absent map leaves `out` NULL. */
static bool decode(const cellar_assimp *model, const cellar_assimp_map *map, cellar_image **out) {
    if (!cellar_assimp_map_exists(map)) {
        return true;
    }
    g_autoptr(GBytes) bytes = read_picture(model, map);
    if (bytes == NULL) {
        return false;
    }
    g_autoptr(GError) error = NULL;
    *out = cellar_image_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                               map->name.data, &error);
    if (*out == NULL) {
        cellar_import_job_warn(model->job, "texture %s", error->message);
    }
    return *out != NULL;
}

static void swap_red_and_blue(cellar_image *image) {
    for (size_t i = 0; i < cellar_image_size(image); i += CELLAR_IMAGE_PIXEL_BYTES) {
        const uint8_t red = image->pixels[i];
        image->pixels[i] = image->pixels[i + 2];
        image->pixels[i + 2] = red;
    }
}

static uint32_t merge_and_add(const cellar_assimp *model, const cellar_assimp_map *first,
                              const cellar_assimp_map *second, merge_function *merge) {
    g_autoptr(cellar_image) first_image = NULL;
    g_autoptr(cellar_image) second_image = NULL;
    if (!decode(model, first, &first_image) || !decode(model, second, &second_image)) {
        return CELLAR_SCENE_NONE;
    }
    g_autoptr(cellar_image) merged = merge(first_image, second_image);
    swap_red_and_blue(merged);
    g_autoptr(GBytes) file = wrap_as_tga(merged->width, merged->height, merged->pixels);
    return add_bytes(model, (first_image != NULL ? first : second)->name.data, file);
}

/* Many materials may share a pair, which is then decoded once. */
static uint32_t add_merged(const cellar_assimp *model, const char *kind,
                           const cellar_assimp_map *first, const cellar_assimp_map *second,
                           merge_function *merge) {
    g_autofree char *key = g_strjoin("\n", kind, first->name.data, second->name.data,
                                     first->folder != NULL ? first->folder : second->folder, NULL);
    if (!g_hash_table_contains(model->merged_images, key)) {
        const uint32_t image = merge_and_add(model, first, second, merge);
        g_hash_table_insert(model->merged_images, g_strdup(key), GUINT_TO_POINTER(image));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(model->merged_images, key));
}

uint32_t cellar_assimp_map_add_with_opacity(const cellar_assimp *model,
                                            const cellar_assimp_map *color,
                                            const cellar_assimp_map *opacity) {
    return add_merged(model, "opacity", color, opacity, cellar_image_merge_opacity);
}

uint32_t cellar_assimp_map_add_finish(const cellar_assimp *model,
                                      const cellar_assimp_map *roughness,
                                      const cellar_assimp_map *metal) {
    return add_merged(model, "finish", roughness, metal, cellar_image_merge_finish);
}
