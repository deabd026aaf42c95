/* The step that gives one model all its levels, and the model as cells use it. */
#ifndef CELLAR_COOK_ASSETS_MODEL_H
#define CELLAR_COOK_ASSETS_MODEL_H

#include "cook/assets/model_file.h"
#include "cook/assets/shape.h"
#include "cook/lod/tree.h"

typedef struct cellar_model {
    uint64_t id;
    const cellar_product *product;
    cellar_hash unpainted; /* Stands for all but its looks. */
    bool was_built;
    bool is_dynamic;
    bool is_capture;            /* It has splats, and no triangles. */
    bool can_merge;             /* A proxy takes some of it in. */
    bool stands_beside_proxies; /* Some of it stays an instance: it is dynamic, kept or splats. */
    const cellar_cooked_material *baked_material;
    int32_t lattice_log2;
    cellar_bounds bounds;
    uint32_t triangles; /* As authored. */
    /* These four are of what is not kept. */
    float area;
    const cellar_model_outline *outline;
    const cellar_vec *probes; /* Some points of the authored surface. */
    uint32_t probe_count;

    /* Level 0 is the authored model, or if it has branches their top. */
    const cellar_level *levels;
    cellar_shape **level_shapes;
    uint32_t level_count;

    const cellar_branch *branches; /* Only a big model has any. */
    cellar_shape **branch_shapes;
    uint32_t branch_count;

    GMutex lock; /* Guards `level_meshes`. */
    cellar_trimesh **level_meshes;
} cellar_model;

/* `materials` is the asset's, and must outlive the model. */
cellar_model *cellar_model_cook(const cellar_context *context, const cellar_source_asset *asset,
                                cellar_model_file *file, uint32_t index,
                                const cellar_cooked_material *materials, GError **error);

/* From a product of cellar_splat_levels_build(). */
cellar_model *cellar_model_of_splats(const cellar_context *context,
                                     const cellar_source_asset *asset,
                                     const cellar_product *product, const cellar_bounds *bounds);

void cellar_model_free(cellar_model *model);

static inline bool cellar_model_can_swarm(const cellar_model *model) {
    return model->is_capture && !model->is_dynamic;
}

/* Whether two cooks of a model differ in nothing that a leaf is made from. */
bool cellar_model_can_repaint(const cellar_model *kept, const cellar_model *fresh);

/* Then gives `kept` the other's levels and materials. It and the shape of its level 0 stay where
 * they are. `fresh` is left only to be freed. */
void cellar_model_repaint(cellar_model *kept, cellar_model *fresh);

/* The coarsest level for that use (CELLAR_LEVEL_*) within `error`, or else the finest. */
uint32_t cellar_model_pick(const cellar_model *model, uint32_t use, double error);

/* Decoded when first asked for, and kept. Threads: any may call this at once. */
const cellar_trimesh *cellar_model_level_mesh(cellar_model *model, uint32_t level, GError **error);

#endif
