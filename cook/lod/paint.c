#include "cook/lod/paint.h"

#include "cook/image/resample.h"

#include <string.h>

/* Baked levels are opaque, so a blended surface is either there or not. */
static const float BLEND_CUTOFF = 0.35f;

typedef struct texel {
    cellar_vec color;
    float alpha;
} texel;

cellar_vec cellar_color_unpack(const uint8_t srgb[3]) {
    const float *linear = cellar_srgb_to_linear_table();
    return (cellar_vec){{linear[srgb[0]], linear[srgb[1]], linear[srgb[2]]}};
}

void cellar_color_pack(cellar_vec color, uint8_t srgb[3]) {
    for (int i = 0; i < 3; i++) {
        srgb[i] = cellar_linear_to_srgb(color.at[i]);
    }
}

float cellar_color_contrast(cellar_vec a, cellar_vec b) {
    float greatest = 0;
    for (int i = 0; i < 3; i++) {
        /* The square root is near enough to how the eye weighs light. */
        const float contrast = fabsf(sqrtf(MAX(a.at[i], 0)) - sqrtf(MAX(b.at[i], 0)));
        greatest = MAX(greatest, contrast);
    }
    return MIN(greatest, 1);
}

static inline texel unpack_texel(const uint8_t srgba[4]) {
    return (texel){cellar_color_unpack(srgba), (float)srgba[3] / UINT8_MAX};
}

static size_t wrap(double coordinate, cellar_slot_record_wrap mode, uint32_t side) {
    double share = coordinate - floor(coordinate);
    if (mode == CELLAR_SLOT_RECORD_CLAMP) {
        share = CLAMP(coordinate, 0, 1);
    } else if (mode == CELLAR_SLOT_RECORD_MIRROR && fmod(floor(coordinate), 2) != 0) {
        share = 1 - share;
    }
    return MIN((size_t)(share * side), side - 1);
}

static texel sample(const cellar_image *image, const cellar_slot_record *slot,
                    const cellar_trimesh *mesh, const cellar_bvh_hit *point) {
    if (image == NULL) {
        return (texel){{{1, 1, 1}}, 1};
    }

    double uv[2] = {0};
    for (int corner = 0; corner < 3; corner++) {
        const cellar_packed_vertex *vertex =
            &cellar_trimesh_corner(mesh, point->triangle, corner)->packed;
        const int32_t *steps = slot->uv_set == 0 ? vertex->uv0 : vertex->uv1;
        for (int i = 0; i < 2; i++) {
            uv[i] += (double)steps[i] / CELLAR_MESH_UV_STEPS * point->weights.at[corner] *
                     slot->scale[i];
        }
    }
    const bool is_turned = slot->rotation_rad != 0;
    const double cosine = is_turned ? cos(slot->rotation_rad) : 1;
    const double sine = is_turned ? sin(slot->rotation_rad) : 0;
    const size_t x =
        wrap(slot->offset[0] + uv[0] * cosine + uv[1] * sine, slot->wrap_u, image->width);
    const size_t y =
        wrap(slot->offset[1] - uv[0] * sine + uv[1] * cosine, slot->wrap_v, image->height);

    const uint8_t *pixel = &image->pixels[(y * image->width + x) * CELLAR_IMAGE_PIXEL_BYTES];
    return unpack_texel(pixel);
}

static bool is_see_through(const cellar_material_record *material, float alpha) {
    if (material->alpha_mode == CELLAR_MATERIAL_RECORD_MASK) {
        return alpha < material->alpha_cutoff;
    }
    return material->alpha_mode == CELLAR_MATERIAL_RECORD_BLEND && alpha < BLEND_CUTOFF;
}

static inline float shade(const cellar_material_record *material, texel tint, texel base,
                          texel glow, int channel) {
    const float value =
        tint.color.at[channel] * base.color.at[channel] * material->base_color[channel] +
        glow.color.at[channel] * material->emissive[channel];
    return CLAMP(value, 0, 1);
}

static texel blend_corners(const cellar_trimesh *mesh, const cellar_bvh_hit *point) {
    const uint8_t *colors[3];
    for (int corner = 0; corner < 3; corner++) {
        colors[corner] = cellar_trimesh_corner(mesh, point->triangle, corner)->packed.color;
    }
    if (memcmp(colors[0], colors[1], 4) == 0 && memcmp(colors[0], colors[2], 4) == 0) {
        return unpack_texel(colors[0]);
    }

    texel sum = {0};
    for (int corner = 0; corner < 3; corner++) {
        const texel own = unpack_texel(colors[corner]);
        sum.color = cellar_vec_add_scaled(sum.color, own.color, point->weights.at[corner]);
        sum.alpha += own.alpha * point->weights.at[corner];
    }
    return sum;
}

cellar_surface_look cellar_palette_look(const cellar_palette *palette, const cellar_trimesh *mesh,
                                        const cellar_bvh_hit *point) {
    const texel tint = blend_corners(mesh, point);
    const uint32_t index = cellar_trimesh_corner(mesh, point->triangle, 0)->paint;
    if (index == CELLAR_PAINT_BAKED) {
        return (cellar_surface_look){tint.color, false};
    }
    const cellar_paint *paint = &palette->paints[index];
    const cellar_material_record *material = paint->material;
    const texel base =
        sample(paint->base_color, &material->slots[CELLAR_SLOT_RECORD_BASE_COLOR], mesh, point);
    const texel glow =
        sample(paint->emissive, &material->slots[CELLAR_SLOT_RECORD_EMISSIVE], mesh, point);
    return (cellar_surface_look){
        {{shade(material, tint, base, glow, 0), shade(material, tint, base, glow, 1),
          shade(material, tint, base, glow, 2)}},
        is_see_through(material, tint.alpha * base.alpha * material->base_color[3]),
    };
}

bool cellar_palette_sees_through(const cellar_palette *palette, const cellar_trimesh *mesh,
                                 const cellar_bvh_hit *point) {
    const uint32_t paint = cellar_trimesh_corner(mesh, point->triangle, 0)->paint;
    return paint != CELLAR_PAINT_BAKED &&
           palette->paints[paint].material->alpha_mode != CELLAR_MATERIAL_RECORD_OPAQUE &&
           cellar_palette_look(palette, mesh, point).is_see_through;
}

bool cellar_palette_keeps(const cellar_palette *palette, uint32_t paint) {
    return paint != CELLAR_PAINT_BAKED &&
           (palette->paints[paint].material->flags & CELLAR_MATERIAL_RECORD_KEPT) != 0;
}

bool cellar_palette_has_second_uvs(const cellar_palette *palette) {
    for (uint32_t i = 0; i < palette->count; i++) {
        if (palette->paints[i].channels & CELLAR_MESH_HAS_UV1) {
            return true;
        }
    }
    return false;
}

uint32_t cellar_palette_channels(const cellar_palette *palette, uint32_t paint) {
    return paint == CELLAR_PAINT_BAKED ? CELLAR_MESH_HAS_COLOR : palette->paints[paint].channels;
}
