#include "cook/assets/recipe.h"

#include "cook/steps/key.h"
#include "formats/mesh.h"

#include <string.h>

#define PAINTS_TAG "PANT"
#define PARTS_TAG "PART"
#define MODELS_TAG "MODL"
#define NODES_TAG "NODE"
#define COLLISION_NODES_TAG "COLL"

enum {
    /* A mesh that an ordinary asset repeats stays one mesh if that spares this many triangles.
     * Below it, a car's four wheels are cheaper as part of the car than as draws of their own. */
    MIN_SPARED_TRIANGLES = 4096,
    MAX_MODEL_TRIANGLES = 1 << 30,

    /* The lattice is a millimetre, or finer so that a small model has this many bits across. */
    MILLIMETRE_LOG2 = -10,
    SMALL_MODEL_BITS = 16,
    LATTICE_BITS = 28,
    FINEST_LATTICE_LOG2 = -60,
};

/* A model that lies farther than this from its origin is moved by whole multiples of it. */
static const double FAR_M = 1024;

typedef struct recipe_writer {
    const cellar_scene *scene;
    const cellar_source_asset *asset;
    cellar_affine to_asset;
    cellar_hash *mesh_hashes;
    cellar_draft *draft;
} recipe_writer;

/* A model while its parts are gathered. */
typedef struct model_plan {
    GArray *parts;
    GArray *paints;
    GHashTable *paint_plus_one; /* By material. */
    cellar_bounds bounds;
    uint64_t triangles;
    uint32_t hand_made_count;
} model_plan;

static model_plan begin_plan(void) {
    return (model_plan){
        .parts = g_array_new(FALSE, FALSE, sizeof(cellar_recipe_part)),
        .paints = g_array_new(FALSE, FALSE, sizeof(cellar_recipe_paint)),
        .paint_plus_one = g_hash_table_new(NULL, NULL),
        .bounds = CELLAR_BOUNDS_EMPTY,
    };
}

static void clear_plan(model_plan *plan) {
    g_array_unref(plan->parts);
    g_array_unref(plan->paints);
    g_hash_table_unref(plan->paint_plus_one);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(model_plan, clear_plan)

static void add_channel(cellar_key *key, const float *values, size_t width, size_t count) {
    cellar_key_add_bytes(key, values, values != NULL ? width * count * sizeof(float) : 0);
}

static cellar_hash hash_mesh(const cellar_scene_mesh *mesh) {
    cellar_key key = cellar_key_begin("mesh");
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const cellar_scene_primitive *primitive = &mesh->primitives[i];
        cellar_key_add_bytes(&key, primitive->indices,
                             3 * sizeof(uint32_t) * primitive->triangle_count);
        add_channel(&key, primitive->positions, 3, primitive->vertex_count);
        add_channel(&key, primitive->normals, 3, primitive->vertex_count);
        add_channel(&key, primitive->tangents, 4, primitive->vertex_count);
        add_channel(&key, primitive->uvs[0], 2, primitive->vertex_count);
        add_channel(&key, primitive->uvs[1], 2, primitive->vertex_count);
        add_channel(&key, primitive->colors, 4, primitive->vertex_count);
    }
    return cellar_key_finish(&key);
}

static uint64_t count_triangles(const cellar_scene_mesh *mesh) {
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        triangles += mesh->primitives[i].triangle_count;
    }
    return triangles;
}

static cellar_bounds bounds_of(const cellar_scene_mesh *mesh, const cellar_affine *matrix) {
    const cellar_bounds own = {{mesh->min[0], mesh->min[1], mesh->min[2]},
                               {mesh->max[0], mesh->max[1], mesh->max[2]}};
    return cellar_bounds_transform(&own, matrix);
}

static cellar_affine in_space(const cellar_affine *space, const cellar_scene_matrix *matrix) {
    cellar_affine affine;
    memcpy(affine.m, matrix->m, sizeof(affine.m));
    return cellar_affine_multiply(space, &affine);
}

static uint32_t find_paint(model_plan *plan, const cellar_scene_primitive *primitive) {
    gpointer material = GUINT_TO_POINTER(primitive->material);
    uint32_t plus_one = GPOINTER_TO_UINT(g_hash_table_lookup(plan->paint_plus_one, material));
    if (plus_one == 0) {
        const cellar_recipe_paint paint = {.material = primitive->material};
        plus_one = g_array_append_val(plan->paints, paint)->len;
        g_hash_table_insert(plan->paint_plus_one, material, GUINT_TO_POINTER(plus_one));
    }
    g_array_index(plan->paints, cellar_recipe_paint, plus_one - 1).channels |=
        (primitive->uvs[0] != NULL ? CELLAR_MESH_HAS_UV0 : 0) |
        (primitive->uvs[1] != NULL ? CELLAR_MESH_HAS_UV1 : 0) |
        (primitive->colors != NULL ? CELLAR_MESH_HAS_COLOR : 0) |
        (primitive->tangents != NULL ? CELLAR_MESH_HAS_TANGENT : 0);
    return plus_one - 1;
}

static void plan_mesh(model_plan *plan, const cellar_scene *scene, uint32_t index,
                      const cellar_affine *matrix, uint32_t level) {
    const cellar_scene_mesh *mesh = &scene->meshes[index];
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const cellar_recipe_part part = {*matrix, index, i, find_paint(plan, &mesh->primitives[i]),
                                         level};
        g_array_append_val(plan->parts, part);
    }
    const cellar_bounds bounds = bounds_of(mesh, matrix);
    cellar_bounds_add(&plan->bounds, &bounds);
    plan->triangles += count_triangles(mesh);
    plan->hand_made_count = MAX(plan->hand_made_count, level);
}

/* A node with fewer hand-made levels than its neighbours repeats its coarsest. */
static void plan_node(model_plan *plan, const cellar_scene *scene, const cellar_scene_node *node,
                      const cellar_affine *space, uint32_t level) {
    const uint32_t own_level = MIN(level, node->lod_count);
    const cellar_scene_lod *lod = own_level > 0 ? &node->lods[own_level - 1] : NULL;
    const cellar_affine matrix = in_space(space, lod != NULL ? &lod->matrix : &node->matrix);
    plan_mesh(plan, scene, lod != NULL ? lod->mesh : node->mesh, &matrix, level);
}

static double reach_of(const cellar_bounds *bounds) {
    double reach = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double farthest = fmax(fabs(bounds->min[axis]), fabs(bounds->max[axis]));
        reach = isnan(farthest) ? INFINITY : MAX(reach, farthest);
    }
    return reach;
}

static int32_t floor_log2(double value) {
    return value > 0 ? ilogb(value) : FINEST_LATTICE_LOG2;
}

static int32_t choose_lattice(const cellar_bounds *bounds, double scale) {
    const int32_t millimetre = scale > 0 ? floor_log2(1 / scale) + MILLIMETRE_LOG2 : 0;
    const int32_t small = floor_log2(cellar_bounds_extent(bounds)) + 1 - SMALL_MODEL_BITS;
    const int32_t in_range = floor_log2(reach_of(bounds)) - LATTICE_BITS;
    return MAX(MIN(millimetre, small), MAX(in_range, FINEST_LATTICE_LOG2));
}

static bool check_reach(const recipe_writer *writer, const cellar_bounds *bounds, GError **error) {
    if (reach_of(bounds) <= CELLAR_WORLD_MAX_COORDINATE_M) {
        return true;
    }
    g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_LIMIT,
                "%s: it reaches past the limit of 10,000 km from its origin; check its units, or "
                "give it a smaller scale",
                writer->asset->file.name);
    return false;
}

static bool add_model(const recipe_writer *writer, const model_plan *plan, uint64_t id,
                      double scale, GError **error) {
    if (plan->triangles > MAX_MODEL_TRIANGLES) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_LIMIT,
                    "%s: it has more than the limit of %d triangles; split it into tiles",
                    writer->asset->file.name, MAX_MODEL_TRIANGLES);
        return false;
    }
    if (!check_reach(writer, &plan->bounds, error)) {
        return false;
    }

    cellar_key key = cellar_key_begin("triangles");
    for (guint i = 0; i < plan->parts->len; i++) {
        cellar_recipe_part part = g_array_index(plan->parts, cellar_recipe_part, i);
        cellar_key_add_hash(&key, writer->mesh_hashes[part.mesh]);
        part.mesh = 0;
        cellar_key_add_bytes(&key, &part, sizeof(part));
    }

    cellar_recipe_model model = {
        .triangles = cellar_key_finish(&key),
        .id = id,
        .scale = scale,
        .parts.count = plan->parts->len,
        .paints.count = plan->paints->len,
        .lattice_log2 = choose_lattice(&plan->bounds, scale),
        .hand_made_count = plan->hand_made_count,
    };
    model.parts.first = cellar_draft_add(writer->draft, PARTS_TAG, plan->parts->data,
                                         sizeof(cellar_recipe_part), plan->parts->len);
    model.paints.first = cellar_draft_add(writer->draft, PAINTS_TAG, plan->paints->data,
                                          sizeof(cellar_recipe_paint), plan->paints->len);
    CELLAR_DRAFT_ADD(writer->draft, MODELS_TAG, model);
    return true;
}

static void add_node(const recipe_writer *writer, const cellar_affine *matrix, uint32_t model,
                     const cellar_scene_node *source) {
    cellar_recipe_node node = {.matrix = *matrix, .model = model};
    node.id = cellar_draft_add_text(writer->draft, source != NULL ? source->id : "");
    node.properties = cellar_draft_count(writer->draft, CELLAR_DRAFT_TEXT_TAG);
    for (uint32_t i = 0; source != NULL && i < source->property_count; i++) {
        cellar_draft_add_text(writer->draft, source->properties[i].key);
        cellar_draft_add_text(writer->draft, source->properties[i].value);
    }
    node.properties_bytes =
        cellar_draft_count(writer->draft, CELLAR_DRAFT_TEXT_TAG) - node.properties;
    CELLAR_DRAFT_ADD(writer->draft, NODES_TAG, node);
}

/* How the nodes of a scene use one of its meshes. */
typedef struct mesh_use {
    uint64_t node_count;
    double greatest_scale;
    bool is_instanced;
    uint32_t model_plus_one;
} mesh_use;

static mesh_use *survey_uses(const recipe_writer *writer) {
    const cellar_scene *scene = writer->scene;
    mesh_use *uses = g_new0(mesh_use, scene->mesh_count);
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const cellar_scene_node *node = &scene->nodes[i];
        if (node->role == CELLAR_SCENE_ROLE_MESH) {
            const cellar_affine matrix = in_space(&writer->to_asset, &node->matrix);
            mesh_use *use = &uses[node->mesh];
            const uint64_t spared = use->node_count++ * count_triangles(&scene->meshes[node->mesh]);
            use->greatest_scale = fmax(use->greatest_scale, cellar_affine_stretch(&matrix));
            use->is_instanced = writer->asset->scene || spared >= MIN_SPARED_TRIANGLES;
        }
    }
    return uses;
}

/* The model is in the space of `node`, the first to use the mesh, and takes its id from it. */
static bool add_instanced_model(const recipe_writer *writer, const cellar_scene_node *node,
                                double scale, GError **error) {
    g_auto(model_plan) plan = begin_plan();
    plan_mesh(&plan, writer->scene, node->mesh, &CELLAR_AFFINE_IDENTITY, 0);
    const cellar_affine to_scene = in_space(&CELLAR_AFFINE_IDENTITY, &node->matrix);
    cellar_affine to_node;
    if (cellar_affine_invert(&to_scene, &to_node)) {
        for (uint32_t level = 1; level <= node->lod_count; level++) {
            plan_node(&plan, writer->scene, node, &to_node, level);
        }
    }

    g_autofree char *name = g_strconcat(writer->asset->name, "\n", node->id, NULL);
    return add_model(writer, &plan, cellar_hash_name(name, strlen(name)), scale, error);
}

static bool add_instance(const recipe_writer *writer, const cellar_scene_node *node, mesh_use *use,
                         GError **error) {
    const cellar_affine matrix = in_space(&writer->to_asset, &node->matrix);
    const cellar_bounds bounds = bounds_of(&writer->scene->meshes[node->mesh], &matrix);
    if (!check_reach(writer, &bounds, error)) {
        return false;
    }
    if (use->model_plus_one == 0) {
        if (!add_instanced_model(writer, node, use->greatest_scale, error)) {
            return false;
        }
        use->model_plus_one = cellar_draft_count(writer->draft, MODELS_TAG);
    }
    add_node(writer, &matrix, use->model_plus_one - 1, writer->asset->scene ? node : NULL);
    return true;
}

/* Returns the transform that puts the model back. */
static cellar_affine move_near_origin(model_plan *plan) {
    cellar_affine back = CELLAR_AFFINE_IDENTITY;
    for (int axis = 0; axis < 3; axis++) {
        const double shift = trunc(cellar_bounds_centre(&plan->bounds, axis) / FAR_M) * FAR_M;
        back.m[axis][3] = shift;
        plan->bounds.min[axis] -= shift;
        plan->bounds.max[axis] -= shift;
        for (guint i = 0; i < plan->parts->len; i++) {
            g_array_index(plan->parts, cellar_recipe_part, i).matrix.m[axis][3] -= shift;
        }
    }
    return back;
}

/* All the meshes that are not instanced become the one model that has the asset's own id. */
static bool add_merged_model(const recipe_writer *writer, const GPtrArray *nodes, GError **error) {
    g_auto(model_plan) plan = begin_plan();
    uint32_t last_level = 0;
    for (uint32_t level = 0; level <= last_level; level++) {
        for (guint i = 0; i < nodes->len; i++) {
            const cellar_scene_node *node = nodes->pdata[i];
            plan_node(&plan, writer->scene, node, &writer->to_asset, level);
            last_level = MAX(last_level, node->lod_count);
        }
    }
    if (!check_reach(writer, &plan.bounds, error)) {
        return false;
    }

    const cellar_affine back = move_near_origin(&plan);
    add_node(writer, &back, cellar_draft_count(writer->draft, MODELS_TAG), NULL);
    return add_model(writer, &plan, writer->asset->id, 1, error);
}

static bool add_marker(const recipe_writer *writer, const cellar_scene_node *node, GError **error) {
    const cellar_affine matrix = in_space(&writer->to_asset, &node->matrix);
    const cellar_bounds unit = {.max = {1, 1, 1}};
    const cellar_bounds bounds = cellar_bounds_transform(&unit, &matrix);
    add_node(writer, &matrix, CELLAR_NO_INDEX, node);
    return check_reach(writer, &bounds, error);
}

bool cellar_recipe_write(const cellar_scene *scene, const cellar_source_asset *asset,
                         cellar_draft *draft, GError **error) {
    g_autofree cellar_hash *mesh_hashes = g_new(cellar_hash, scene->mesh_count);
    recipe_writer writer = {
        .scene = scene, .asset = asset, .mesh_hashes = mesh_hashes, .draft = draft};
    double linear[9];
    cellar_source_asset_matrix(asset, linear);
    for (size_t row = 0; row < 3; row++) {
        memcpy(writer.to_asset.m[row], &linear[3 * row], 3 * sizeof(double));
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        mesh_hashes[i] = hash_mesh(&scene->meshes[i]);
    }
    cellar_recipe_write_looks(scene, draft);

    g_autofree mesh_use *uses = survey_uses(&writer);
    g_autoptr(GPtrArray) merged = g_ptr_array_new();
    bool is_ok = true;
    for (uint32_t i = 0; i < scene->node_count && is_ok; i++) {
        const cellar_scene_node *node = &scene->nodes[i];
        if (node->role == CELLAR_SCENE_ROLE_MESH && uses[node->mesh].is_instanced) {
            is_ok = add_instance(&writer, node, &uses[node->mesh], error);
        } else if (node->role == CELLAR_SCENE_ROLE_MESH) {
            g_ptr_array_add(merged, (gpointer)node);
        } else if (node->role == CELLAR_SCENE_ROLE_COLLISION) {
            CELLAR_DRAFT_ADD(draft, COLLISION_NODES_TAG, i);
        } else if (asset->scene) {
            is_ok = add_marker(&writer, node, error);
        }
    }
    return is_ok && (merged->len == 0 || add_merged_model(&writer, merged, error));
}

void cellar_recipe_write_lone_model(const cellar_source_asset *asset, cellar_draft *draft) {
    const cellar_recipe_model model = {.id = asset->id, .scale = 1};
    CELLAR_DRAFT_ADD(draft, MODELS_TAG, model);
    add_node(&(recipe_writer){.draft = draft}, &CELLAR_AFFINE_IDENTITY, 0, NULL);
}

cellar_recipe cellar_recipe_read(const cellar_product *product) {
    cellar_recipe recipe = {.product = product};
    recipe.images =
        CELLAR_PRODUCT_ARRAY(product, CELLAR_RECIPE_IMAGES_TAG, cellar_recipe_image, NULL);
    recipe.materials = CELLAR_PRODUCT_ARRAY(product, CELLAR_RECIPE_MATERIALS_TAG,
                                            cellar_material_record, &recipe.material_count);
    recipe.paints = CELLAR_PRODUCT_ARRAY(product, PAINTS_TAG, cellar_recipe_paint, NULL);
    recipe.parts = CELLAR_PRODUCT_ARRAY(product, PARTS_TAG, cellar_recipe_part, NULL);
    recipe.models =
        CELLAR_PRODUCT_ARRAY(product, MODELS_TAG, cellar_recipe_model, &recipe.model_count);
    recipe.nodes = CELLAR_PRODUCT_ARRAY(product, NODES_TAG, cellar_recipe_node, &recipe.node_count);
    cellar_product_array(product, COLLISION_NODES_TAG, sizeof(uint32_t),
                         &recipe.collision_node_count);
    return recipe;
}
