#include "cook/import/assimp/parts.h"
#include "cook/import/extras.h"
#include "cook/import/matrix.h"
#include "cook/import/paths.h"

#include <math.h>
#include <string.h>

/* An FBX gives its unit in centimetres. */
static const double METRES_PER_CENTIMETRE = 0.01;

/* What assimp and FBX exporters note on nodes for their own use. */
static const char *const INTERNAL_KEYS[] = {
    "Collada_id", "Collada_sid",          "currentUVSet", "DefaultAttributeIndex", "InheritType",
    "IsNull",     "lockInfluenceWeights", "MaxHandle",    "RotationActive",        "ScalingMax",
    "ScalingMin", "UserProperties",       NULL,
};

typedef struct node_walk {
    cellar_assimp *model;
    GHashTable *lights; /* From a node's name to its aiLight. */
    GHashTable *rigs;   /* The names of cameras and bones. */
} node_walk;

static json_t *new_text(const char *text) {
    g_autofree char *valid = cellar_import_to_utf8(text);
    return json_string(valid);
}

/* NULL for a kind of value that is not kept. */
static json_t *convert_value(const struct aiMetadataEntry *entry) {
    if (entry->mData == NULL) {
        return NULL;
    }
    const float *floats = entry->mData;
    switch (entry->mType) {
    case AI_BOOL:
        return json_boolean(*(const bool *)entry->mData);
    case AI_INT32:
        return json_integer(*(const int32_t *)entry->mData);
    case AI_UINT64:
        return json_integer((json_int_t)(*(const uint64_t *)entry->mData));
    case AI_FLOAT:
        return cellar_extras_new_float(floats[0]);
    case AI_DOUBLE:
        return json_real(*(const double *)entry->mData);
    case AI_AISTRING:
        return new_text(((const struct aiString *)entry->mData)->data);
    case AI_AIVECTOR3D:
        return json_pack("[ooo]", cellar_extras_new_float(floats[0]),
                         cellar_extras_new_float(floats[1]), cellar_extras_new_float(floats[2]));
    default:
        return NULL;
    }
}

static json_t *convert_metadata(const struct aiMetadata *metadata) {
    json_t *object = json_object();
    for (size_t i = 0; metadata != NULL && i < metadata->mNumProperties; i++) {
        g_autofree char *key = cellar_import_to_utf8(metadata->mKeys[i].data);
        if (key[0] != '\0' && !g_strv_contains(INTERNAL_KEYS, key)) {
            json_object_set_new(object, key, convert_value(&metadata->mValues[i]));
        }
    }
    return object;
}

static double get_number(const json_t *object, const char *key, double fallback) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : fallback;
}

/* From an FBX's units and axes to ours. assimp sees to those of other formats. */
static cellar_scene_matrix read_file_space(const cellar_assimp *model) {
    static const char *const AXIS_KEYS[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    static const char *const SIGN_KEYS[] = {"CoordAxisSign", "UpAxisSign", "FrontAxisSign"};
    json_t *settings = convert_metadata(model->scene->mMetaData);
    const double centimetres = get_number(settings, "UnitScaleFactor", 1 / METRES_PER_CENTIMETRE);
    const double metres = centimetres * METRES_PER_CENTIMETRE;

    cellar_scene_matrix matrix = {0};
    bool is_used[3] = {false, false, false};
    for (int row = 0; row < 3; row++) {
        const double given = get_number(settings, AXIS_KEYS[row], row);
        const int axis = given >= 0 && given < 3 ? (int)given : row;
        matrix.m[row][axis] = copysign(metres, get_number(settings, SIGN_KEYS[row], 1));
        is_used[axis] = true;
    }
    json_decref(settings);

    if (!(metres > 0) || !is_used[0] || !is_used[1] || !is_used[2]) {
        cellar_import_job_fail_damaged(model->job, "its unit or its axes make no sense");
    }
    return matrix;
}

static cellar_scene_matrix convert_matrix(const struct aiMatrix4x4 *from) {
    return (cellar_scene_matrix){{
        {from->a1, from->a2, from->a3, from->a4},
        {from->b1, from->b2, from->b3, from->b4},
        {from->c1, from->c2, from->c3, from->c4},
    }};
}

static const char *light_type(enum aiLightSourceType type) {
    switch (type) {
    case aiLightSource_DIRECTIONAL:
        return "directional";
    case aiLightSource_SPOT:
        return "spot";
    case aiLightSource_AMBIENT:
        return "ambient";
    case aiLightSource_AREA:
        return "area";
    default:
        return "point";
    }
}

/* assimp multiplies the colour by the intensity, and measures a cone from side to side. */
static void add_light(const struct aiLight *from, json_t *properties) {
    const struct aiColor3D color = from->mColorDiffuse;
    const float intensity = fmaxf(color.r, fmaxf(color.g, color.b));
    const float divisor = intensity > 0 ? intensity : 1;
    const cellar_extras_light light = {
        .type = light_type(from->mType),
        .color = {color.r / divisor, color.g / divisor, color.b / divisor},
        .direction = {from->mDirection.x, from->mDirection.y, from->mDirection.z},
        .intensity = intensity,
        .inner_cone_radians = from->mAngleInnerCone / 2,
        .outer_cone_radians = from->mAngleOuterCone / 2,
    };
    cellar_extras_add_light(properties, &light);
}

/* Some readers name a node after the file, which must not reach an id. */
static char *read_name(const cellar_import_job *job, const struct aiNode *node) {
    g_autofree char *file_name = g_path_get_basename(job->path);
    const bool is_made_up =
        strcmp(node->mName.data, file_name) == 0 || strstr(node->mName.data, job->path) != NULL;
    return cellar_import_to_utf8(is_made_up ? "" : node->mName.data);
}

static uint32_t add_node(const node_walk *walk, const struct aiNode *from, uint32_t parent,
                         cellar_scene_matrix matrix) {
    const struct aiLight *light = g_hash_table_lookup(walk->lights, from->mName.data);
    /* An OBJ has no empties, only groups with nothing in them. */
    const bool may_be_marker =
        walk->model->mtl_maps == NULL && !g_hash_table_contains(walk->rigs, from->mName.data);
    const cellar_scene_draft_node node = {
        .parent = parent,
        .name = read_name(walk->model->job, from),
        .matrix = matrix,
        .mesh = cellar_assimp_import_mesh(walk->model, from),
        .properties = convert_metadata(from->mMetaData),
        .is_light = light != NULL,
        .is_marker = may_be_marker && from->mNumMeshes == 0 && from->mNumChildren == 0,
    };
    if (light != NULL) {
        add_light(light, node.properties);
    }
    return cellar_scene_draft_add_node(walk->model->draft, node);
}

static void add_subtree(const node_walk *walk, const struct aiNode *node, uint32_t parent,
                        const cellar_scene_matrix *space, uint32_t depth) {
    if (cellar_import_job_failed(walk->model->job) ||
        !cellar_scene_draft_allows_depth(walk->model->draft, depth)) {
        return;
    }
    const cellar_scene_matrix own = convert_matrix(&node->mTransformation);
    const uint32_t index = add_node(walk, node, parent, cellar_scene_matrix_multiply(space, &own));
    const cellar_scene_matrix identity = cellar_scene_matrix_identity();
    for (size_t i = 0; i < node->mNumChildren; i++) {
        add_subtree(walk, node->mChildren[i], index, &identity, depth + 1);
    }
}

static void index_names(const node_walk *walk) {
    const struct aiScene *scene = walk->model->scene;
    for (size_t i = 0; i < scene->mNumLights; i++) {
        g_hash_table_insert(walk->lights, scene->mLights[i]->mName.data, scene->mLights[i]);
    }
    for (size_t i = 0; i < scene->mNumCameras; i++) {
        g_hash_table_add(walk->rigs, scene->mCameras[i]->mName.data);
    }
    for (size_t i = 0; i < scene->mNumMeshes; i++) {
        for (size_t j = 0; j < scene->mMeshes[i]->mNumBones; j++) {
            g_hash_table_add(walk->rigs, scene->mMeshes[i]->mBones[j]->mName.data);
        }
    }
}

void cellar_assimp_import_nodes(cellar_assimp *model) {
    g_autoptr(GHashTable) lights = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) rigs = g_hash_table_new(g_str_hash, g_str_equal);
    const node_walk walk = {.model = model, .lights = lights, .rigs = rigs};
    index_names(&walk);

    const struct aiNode *root = model->scene->mRootNode;
    const cellar_scene_matrix space = read_file_space(model);
    if (root->mNumMeshes > 0) {
        add_subtree(&walk, root, CELLAR_SCENE_NONE, &space, 0);
        return;
    }

    /* Such a root is assimp's own, and has no place in the ids. */
    const cellar_scene_matrix own = convert_matrix(&root->mTransformation);
    const cellar_scene_matrix root_space = cellar_scene_matrix_multiply(&space, &own);
    for (size_t i = 0; i < root->mNumChildren; i++) {
        add_subtree(&walk, root->mChildren[i], CELLAR_SCENE_NONE, &root_space, 0);
    }
}
