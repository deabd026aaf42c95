/* The images and materials of a .glb. */
#include "cook/export/gltf_document.h"

#include <math.h>
#include <stb_image_write.h>

enum { RGBA_BYTES = 4, FILTER_LINEAR = 9729, FILTER_TRILINEAR = 9987 };

static const int WRAP_CODES[CELLAR_GLTF_WRAP_COUNT] = {
    [CELLAR_GLTF_REPEAT] = 10497, [CELLAR_GLTF_CLAMP] = 33071, [CELLAR_GLTF_MIRROR] = 33648};

static void append_png_bytes(void *png, void *bytes, int size) {
    g_byte_array_append(png, bytes, (guint)size);
}

GBytes *cellar_gltf_encode_png(uint32_t width, uint32_t height, const uint8_t *pixels) {
    GByteArray *png = g_byte_array_new();
    if (!stbi_write_png_to_func(append_png_bytes, png, (int)width, (int)height, RGBA_BYTES, pixels,
                                (int)width * RGBA_BYTES)) {
        g_error("out of memory for a PNG of %u by %u pixels", width, height);
    }
    return g_byte_array_free_to_bytes(png);
}

uint32_t cellar_gltf_add_png(cellar_gltf *gltf, const char *name, GBytes *png, const char *uri) {
    json_t *image = NULL;
    if (uri != NULL) {
        image = json_pack("{s:s}", "uri", uri);
    } else {
        const uint32_t view = cellar_gltf_add_view(gltf, g_bytes_ref(png), CELLAR_GLTF_TARGET_NONE);
        image = json_pack("{s:i, s:s}", "bufferView", (int)view, "mimeType", "image/png");
    }
    cellar_gltf_set_name(image, name);
    return cellar_gltf_append(gltf, CELLAR_GLTF_LIST_IMAGES, image);
}

uint32_t cellar_gltf_add_image(cellar_gltf *gltf, const char *name, uint32_t width, uint32_t height,
                               const uint8_t *pixels) {
    g_autoptr(GBytes) png = cellar_gltf_encode_png(width, height, pixels);
    return cellar_gltf_add_png(gltf, name, png, NULL);
}

cellar_gltf_map cellar_gltf_map_of(uint32_t image) {
    return (cellar_gltf_map){.is_used = true, .image = image, .scale = {1, 1}};
}

cellar_gltf_material cellar_gltf_plain_material(const char *name) {
    return (cellar_gltf_material){
        .name = name,
        .base_color = {1, 1, 1, 1},
        .roughness = 1,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5f,
    };
}

/* glTF refuses most factors outside 0 to 1, which other formats allow. */
static double unit(float factor) {
    return CLAMP(factor, 0, 1);
}

static uint32_t share_texture(cellar_gltf *gltf, const cellar_gltf_map *map) {
    json_t *sampler =
        json_pack("{s:i, s:i, s:i, s:i}", "magFilter", FILTER_LINEAR, "minFilter", FILTER_TRILINEAR,
                  "wrapS", WRAP_CODES[map->wrap_u], "wrapT", WRAP_CODES[map->wrap_v]);
    const uint32_t index = cellar_gltf_share(gltf, CELLAR_GLTF_LIST_SAMPLERS, sampler);
    json_t *texture = json_pack("{s:i, s:i}", "sampler", (int)index, "source", (int)map->image);
    return cellar_gltf_share(gltf, CELLAR_GLTF_LIST_TEXTURES, texture);
}

/* Returns what it put under `key`, or NULL if the map is not used. */
static json_t *set_map(cellar_gltf *gltf, json_t *owner, const char *key,
                       const cellar_gltf_map *map) {
    if (!map->is_used) {
        return NULL;
    }
    json_t *use = json_pack("{s:i, s:i}", "index", (int)share_texture(gltf, map), "texCoord",
                            (int)map->uv_set);
    if (map->offset[0] != 0 || map->offset[1] != 0 || map->scale[0] != 1 || map->scale[1] != 1 ||
        map->rotation_rad != 0) {
        cellar_gltf_extend(gltf, use, "KHR_texture_transform",
                           json_pack("{s:[f,f], s:f, s:[f,f]}", "offset", map->offset[0],
                                     map->offset[1], "rotation", map->rotation_rad, "scale",
                                     map->scale[0], map->scale[1]));
    }
    json_object_set_new(owner, key, use);
    return use;
}

static json_t *describe_surface(cellar_gltf *gltf, const cellar_gltf_material *material) {
    const float *color = material->base_color;
    json_t *surface =
        json_pack("{s:[f,f,f,f], s:f, s:f}", "baseColorFactor", unit(color[0]), unit(color[1]),
                  unit(color[2]), unit(color[3]), "metallicFactor", unit(material->metallic),
                  "roughnessFactor", unit(material->roughness));
    set_map(gltf, surface, "baseColorTexture", &material->maps[CELLAR_GLTF_BASE_COLOR]);
    set_map(gltf, surface, "metallicRoughnessTexture",
            &material->maps[CELLAR_GLTF_METAL_ROUGHNESS]);
    return surface;
}

static void set_relief(cellar_gltf *gltf, json_t *item, const cellar_gltf_material *material) {
    json_t *normal = set_map(gltf, item, "normalTexture", &material->maps[CELLAR_GLTF_NORMAL]);
    if (normal != NULL) {
        json_object_set_new(normal, "scale", json_real(material->normal_scale));
    }
    json_t *occlusion =
        set_map(gltf, item, "occlusionTexture", &material->maps[CELLAR_GLTF_OCCLUSION]);
    if (occlusion != NULL) {
        json_object_set_new(occlusion, "strength", json_real(unit(material->occlusion_strength)));
    }
}

static void set_glow(cellar_gltf *gltf, json_t *item, const cellar_gltf_material *material) {
    set_map(gltf, item, "emissiveTexture", &material->maps[CELLAR_GLTF_EMISSIVE]);

    const float *color = material->emissive;
    const float peak = fmaxf(color[0], fmaxf(color[1], color[2]));
    const float strength = fmaxf(peak, 1);
    if (peak > 0) {
        json_object_set_new(item, "emissiveFactor",
                            json_pack("[f,f,f]", unit(color[0] / strength),
                                      unit(color[1] / strength), unit(color[2] / strength)));
    }
    if (material->is_unlit) {
        cellar_gltf_extend(gltf, item, "KHR_materials_unlit", json_object());
    } else if (strength > 1) {
        cellar_gltf_extend(gltf, item, "KHR_materials_emissive_strength",
                           json_pack("{s:f}", "emissiveStrength", strength));
    }
}

static void set_coverage(json_t *item, const cellar_gltf_material *material) {
    if (material->alpha == CELLAR_GLTF_MASK) {
        json_object_set_new(item, "alphaMode", json_string("MASK"));
        json_object_set_new(item, "alphaCutoff", json_real(fmaxf(material->alpha_cutoff, 0)));
    } else if (material->alpha == CELLAR_GLTF_BLEND) {
        json_object_set_new(item, "alphaMode", json_string("BLEND"));
    }
    if (material->is_double_sided) {
        json_object_set_new(item, "doubleSided", json_true());
    }
}

uint32_t cellar_gltf_add_material(cellar_gltf *gltf, const cellar_gltf_material *material) {
    json_t *item = json_object();
    cellar_gltf_set_name(item, material->name);
    json_object_set_new(item, "pbrMetallicRoughness", describe_surface(gltf, material));
    set_relief(gltf, item, material);
    set_glow(gltf, item, material);
    set_coverage(item, material);

    if (material->extras != NULL && material->extras[0] != '\0') {
        json_t *extras = json_loads(material->extras, JSON_DECODE_ANY, NULL);
        if (extras == NULL) {
            g_autofree char *text = g_utf8_make_valid(material->extras, -1);
            extras = json_pack("{s:s}", "text", text);
        }
        json_object_set_new(item, "extras", extras);
    }
    return cellar_gltf_append(gltf, CELLAR_GLTF_LIST_MATERIALS, item);
}
