#include "cook/collision/collision.h"

typedef struct collision_step {
    cellar_collision_plan plan;
    cellar_model_file *file; /* That which has the triangles. */
    cellar_hash drawn;       /* Stands for the asset's own file. */
} collision_step;

static bool build_collision(void *data, cellar_draft *draft, GError **error) {
    collision_step *step = data;
    step->plan.scene = cellar_model_file_scene(step->file, error);
    return step->plan.scene != NULL && cellar_collision_plan_write(&step->plan, draft, error);
}

static cellar_hash key_of(const collision_step *step) {
    const cellar_collision_plan *plan = &step->plan;
    cellar_key key = cellar_key_begin("collision");
    cellar_key_add_hash(&key, step->drawn);
    cellar_key_add_hash(&key, cellar_model_file_hash(step->file));
    cellar_key_add_count(&key, plan->asset->collision);
    cellar_key_add_count(&key, plan->asset->dynamic);
    cellar_key_add_real(&key, plan->cell_size_m);
    for (uint32_t i = 0; i < plan->recipe->model_count; i++) {
        const cellar_model *model = plan->models[i];
        cellar_key_add_count(&key, model->branch_count);
        for (uint32_t k = 0; k < model->branch_count; k++) {
            cellar_key_add_bytes(&key, &model->branches[k].bounds, sizeof(cellar_bounds));
        }
    }
    return cellar_key_finish(&key);
}

static bool run_step(const cellar_context *context, collision_step *step,
                     cellar_asset_collision *out, GError **error) {
    const cellar_product *product =
        cellar_steps_run(context->steps, key_of(step), build_collision, step, error);
    if (product == NULL) {
        return false;
    }
    out->product = product;
    out->solids = CELLAR_PRODUCT_ARRAY(product, CELLAR_SOLIDS_TAG, cellar_solid, NULL);
    out->node_solids = CELLAR_PRODUCT_ARRAY(product, CELLAR_NODE_SOLIDS_TAG, uint32_t, NULL);
    out->loose =
        CELLAR_PRODUCT_ARRAY(product, CELLAR_LOOSE_SOLIDS_TAG, uint32_t, &out->loose_count);
    return true;
}

/* The file is read as the model is, with the asset's `up` and `scale`. */
static bool cook_from_file(const cellar_context *context, collision_step *step,
                           cellar_asset_collision *out, GError **error) {
    cellar_source_asset source = *step->plan.asset;
    source.file = source.collision_file;
    g_autoptr(cellar_model_file) file = cellar_model_file_open(context, &source, error);
    if (file == NULL) {
        return false;
    }
    step->file = file;
    out->file_recipe = *cellar_model_file_recipe(file);
    if (!run_step(context, step, out, error)) {
        return false;
    }

    if (out->product->blob_count == 0) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: it has no triangles to collide with; export it with its meshes",
                    source.file.name);
    }
    return out->product->blob_count > 0;
}

bool cellar_asset_collision_cook(const cellar_context *context, const cellar_source_asset *asset,
                                 cellar_model_file *file, cellar_model *const *models,
                                 cellar_asset_collision *out, GError **error) {
    const cellar_recipe *recipe = cellar_model_file_recipe(file);
    collision_step step = {
        {asset, recipe, models, NULL, context->cell_size_m}, file, cellar_model_file_hash(file)};
    switch (asset->collision) {
    case CELLAR_SOURCE_COLLISION_NONE:
        return true;
    case CELLAR_SOURCE_COLLISION_FILE:
        /* A file that is missing has no path, and has been reported. */
        return asset->collision_file.path != NULL && cook_from_file(context, &step, out, error);
    case CELLAR_SOURCE_COLLISION_NODES:
        return recipe->collision_node_count == 0 || run_step(context, &step, out, error);
    case CELLAR_SOURCE_COLLISION_MESH:
    case CELLAR_SOURCE_COLLISION_CONVEX:
        break;
    }
    return run_step(context, &step, out, error);
}

bool cellar_capture_collision_cook(const cellar_context *context, const cellar_source_asset *asset,
                                   const cellar_recipe *recipe, cellar_model *const *models,
                                   cellar_asset_collision *out, GError **error) {
    if (asset->collision == CELLAR_SOURCE_COLLISION_MESH ||
        asset->collision == CELLAR_SOURCE_COLLISION_CONVEX) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: splats have no surface to collide with; name a model file as their "
                    "collision",
                    asset->file.name);
        return false;
    }
    if (asset->collision != CELLAR_SOURCE_COLLISION_FILE) {
        return true;
    }
    collision_step step = {
        {asset, recipe, models, NULL, context->cell_size_m}, NULL, models[0]->product->key};
    return asset->collision_file.path != NULL && cook_from_file(context, &step, out, error);
}

const cellar_solid *cellar_asset_collision_of_node(const cellar_asset_collision *collision,
                                                   size_t node) {
    if (collision->product == NULL || collision->node_solids[node] == CELLAR_NO_INDEX) {
        return NULL;
    }
    return &collision->solids[collision->node_solids[node]];
}
