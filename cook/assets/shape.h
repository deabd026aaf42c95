/* What a cell draws: mesh blobs with their materials, and splats. */
#ifndef CELLAR_COOK_ASSETS_SHAPE_H
#define CELLAR_COOK_ASSETS_SHAPE_H

#include "cook/assets/texture.h"
#include "cook/lod/encode.h"

typedef struct cellar_cooked_material {
    cellar_material_record record; /* The packer fills in its texts and its slots' textures. */
    const char *name;
    const char *extras;
    cellar_cooked_texture textures[CELLAR_SLOT_RECORD_COUNT];
} cellar_cooked_material;

/* White, rough and untextured. */
cellar_cooked_material cellar_material_plain(const char *name);

static inline bool cellar_material_is_kept(const cellar_cooked_material *material) {
    return (material->record.flags & CELLAR_MATERIAL_RECORD_KEPT) != 0;
}

/* Sets record.id, once all else is final. */
void cellar_material_identify(cellar_cooked_material *material);

/* What several materials come to together, colour apart. Start from zero. */
typedef struct cellar_finish {
    double weight;
    double roughness; /* Sums, like the next two. */
    double metallic;
    double unlit;
    bool is_double_sided;
} cellar_finish;

void cellar_finish_add(cellar_finish *finish, const cellar_cooked_material *material,
                       double weight);

/* For meshes whose colours are in their vertices: the nearest of a few that all models share. A
 * sheen is part of how a far city looks, so it is kept. */
const cellar_cooked_material *cellar_material_baked(const cellar_finish *finish);

typedef struct cellar_shape_part {
    cellar_blob_ref mesh;
    const cellar_cooked_material *material; /* NULL for splats and their bands. */
    uint32_t triangles;
    float length_per_uv[2];
} cellar_shape_part;

typedef struct cellar_shape {
    uint64_t model_id; /* 0 if a cell draws it once, and not by its draw list. */
    uint64_t asset_id; /* 0 for terrain and proxies. */
    uint32_t triangles;
    uint32_t splats;
    uint32_t part_count;
    cellar_shape_part parts[];
} cellar_shape;

/* Free it with g_free(). */
cellar_shape *cellar_shape_new(uint32_t part_count);

/* From some ranges of a product's pieces. `materials` is indexed by paint. */
cellar_shape *cellar_shape_of_pieces(const cellar_product *product, const cellar_range *ranges,
                                     size_t range_count,
                                     const cellar_cooked_material *const *materials,
                                     const cellar_cooked_material *baked);

/* A cell's own shape, with the parts of both. */
cellar_shape *cellar_shape_join(const cellar_shape *first, const cellar_shape *second);

/* Its positions, normals and colours, as they were stored, all with CELLAR_PAINT_BAKED. */
cellar_trimesh *cellar_shape_decode(const cellar_shape *shape, int32_t lattice_log2,
                                    GError **error);

#endif
