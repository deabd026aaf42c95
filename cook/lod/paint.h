/* What a model's materials look like, as far as coarse levels must know. */
#ifndef CELLAR_COOK_LOD_PAINT_H
#define CELLAR_COOK_LOD_PAINT_H

#include "cook/geometry/bvh.h"
#include "cook/image/image.h"

/* A cellar_vertex.paint that is none of the model's: its colour is all in the vertices. */
#define CELLAR_PAINT_BAKED UINT32_MAX

typedef struct cellar_paint {
    const cellar_material_record *material;
    const cellar_image *base_color; /* Small copies of its textures, or NULL. */
    const cellar_image *emissive;
    uint32_t channels; /* cellar_mesh_channel: those that its triangles have. */
    uint32_t uv_sets;  /* Those of the UV channels that its textures read. */
} cellar_paint;

typedef struct cellar_palette {
    const cellar_paint *paints;
    uint32_t count;
} cellar_palette;

typedef struct cellar_surface_look {
    cellar_vec color; /* Linear, with emission added. */
    bool is_see_through;
} cellar_surface_look;

cellar_surface_look cellar_palette_look(const cellar_palette *palette, const cellar_trimesh *mesh,
                                        const cellar_bvh_hit *point);

/* The look's is_see_through, which for most materials takes no looking. */
bool cellar_palette_sees_through(const cellar_palette *palette, const cellar_trimesh *mesh,
                                 const cellar_bvh_hit *point);

/* Whether its triangles must keep their material at every level. */
bool cellar_palette_keeps(const cellar_palette *palette, uint32_t paint);

/* Second UVs are mostly for a lightmap, which a baked level would lose. */
bool cellar_palette_has_second_uvs(const cellar_palette *palette);

uint32_t cellar_palette_channels(const cellar_palette *palette, uint32_t paint);

/* How unlike two linear colours look, from 0 to 1. */
float cellar_color_contrast(cellar_vec a, cellar_vec b);

cellar_vec cellar_color_unpack(const uint8_t srgb[3]);
void cellar_color_pack(cellar_vec color, uint8_t srgb[3]);

#endif
