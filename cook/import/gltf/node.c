#include "cook/import/extras.h"
#include "cook/import/gltf/accessor.h"
#include "cook/import/gltf/parts.h"
#include "cook/import/matrix.h"

static const char *const LIGHT_TYPES[] = {"point", "spot", "directional"};

static cellar_scene_matrix from_columns(const double columns[16]) {
    cellar_scene_matrix matrix;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            matrix.m[row][column] = columns[4 * column + row];
        }
    }
    return matrix;
}

static cellar_scene_matrix read_matrix(cellar_gltf_item node) {
    if (cellar_gltf_has(node, "matrix")) {
        double columns[16] = {0};
        cellar_gltf_doubles(node, "matrix", columns, 16);
        return from_columns(columns);
    }
    double translation[3] = {0, 0, 0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    cellar_gltf_doubles(node, "translation", translation, 3);
    cellar_gltf_doubles(node, "rotation", rotation, 4);
    cellar_gltf_doubles(node, "scale", scale, 3);
    return cellar_scene_matrix_compose(translation, rotation, scale);
}

/* Leaves `out` alone if `values` is NULL. */
static void widen(const float *values, size_t element, size_t width, double *out) {
    for (size_t i = 0; i < width && values != NULL; i++) {
        out[i] = values[element * width + i];
    }
}

static GArray *read_instances(cellar_gltf_item node) {
    const cellar_gltf_item attributes =
        cellar_gltf_object(cellar_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    if (json_object_size(attributes.json) == 0) {
        return NULL;
    }
    const char *any_key = json_object_iter_key(json_object_iter(attributes.json));
    const uint32_t count =
        cellar_gltf_accessor_count(cellar_gltf_follow(attributes, any_key, "accessors"));
    if (!cellar_scene_draft_reserve_nodes(node.gltf->draft, count)) {
        return NULL;
    }

    g_autoptr(GPtrArray) scratch = g_ptr_array_new_with_free_func(g_free);
    const float *translations = cellar_gltf_read_floats(
        cellar_gltf_follow(attributes, "TRANSLATION", "accessors"), 3, count, scratch);
    const float *rotations = cellar_gltf_read_floats(
        cellar_gltf_follow(attributes, "ROTATION", "accessors"), 4, count, scratch);
    const float *scales = cellar_gltf_read_floats(
        cellar_gltf_follow(attributes, "SCALE", "accessors"), 3, count, scratch);

    GArray *instances = g_array_new(FALSE, FALSE, sizeof(cellar_scene_matrix));
    for (size_t i = 0; i < count && !cellar_gltf_failed(node); i++) {
        double translation[3] = {0, 0, 0};
        double rotation[4] = {0, 0, 0, 1};
        double scale[3] = {1, 1, 1};
        widen(translations, i, 3, translation);
        widen(rotations, i, 4, rotation);
        widen(scales, i, 3, scale);
        const cellar_scene_matrix matrix =
            cellar_scene_matrix_compose(translation, rotation, scale);
        g_array_append_val(instances, matrix);
    }
    return instances;
}

static cellar_gltf_item find_light(cellar_gltf_item node) {
    const cellar_gltf_item reference = cellar_gltf_extension(node, "KHR_lights_punctual");
    const cellar_gltf_item owner =
        cellar_gltf_extension(cellar_gltf_root(node.gltf), "KHR_lights_punctual");
    return cellar_gltf_element(node, json_object_get(reference.json, "light"), owner, "lights");
}

static void add_light(cellar_gltf_item item, json_t *properties) {
    const cellar_gltf_item spot = cellar_gltf_object(item, "spot");
    cellar_extras_light light = {
        .type =
            LIGHT_TYPES[cellar_gltf_choice(item, "type", LIGHT_TYPES, G_N_ELEMENTS(LIGHT_TYPES))],
        .color = {1, 1, 1},
        .direction = {0, 0, -1},
        .intensity = cellar_gltf_float(item, "intensity", 1),
        .range = cellar_gltf_float(item, "range", 0),
        .inner_cone_radians = cellar_gltf_float(spot, "innerConeAngle", 0),
        .outer_cone_radians = cellar_gltf_float(spot, "outerConeAngle", (float)G_PI_4),
    };
    cellar_gltf_floats(item, "color", light.color, 3);
    cellar_extras_add_light(properties, &light);
}

static json_t *read_properties(cellar_gltf_item node, cellar_gltf_item light) {
    json_t *extras = json_object_get(node.json, "extras");
    json_t *properties = json_is_object(extras) ? json_copy(extras) : json_object();
    if (extras != NULL && !json_is_object(extras) && !json_is_null(extras)) {
        json_object_set(properties, "extras", extras);
    }
    if (light.json != NULL) {
        add_light(light, properties);
    }
    return properties;
}

static cellar_scene_draft_node read_node(cellar_gltf_item item, uint32_t parent) {
    const cellar_gltf_item mesh = cellar_gltf_follow(item, "mesh", "meshes");
    const cellar_gltf_item light = find_light(item);
    cellar_scene_draft_node node = {
        .parent = parent,
        .name = g_strdup(cellar_gltf_text(item, "name", cellar_gltf_text(mesh, "name", ""))),
        .matrix = read_matrix(item),
        .is_light = light.json != NULL,
        .is_marker = mesh.json == NULL && !cellar_gltf_has(item, "camera") &&
                     json_array_size(cellar_gltf_array(item, "children")) == 0,
    };
    node.properties = read_properties(item, light);
    node.mesh = cellar_gltf_import_mesh(mesh);
    if (node.mesh.index != CELLAR_SCENE_NONE) {
        node.instances = read_instances(item);
    }
    return node;
}

static cellar_gltf_item node_in(cellar_gltf_item from, const json_t *list, size_t index) {
    return cellar_gltf_element(from, json_array_get(list, index), cellar_gltf_root(from.gltf),
                               "nodes");
}

static void add_subtree(cellar_gltf_item item, uint32_t parent, uint32_t depth) {
    cellar_scene_draft *draft = item.gltf->draft;
    if (cellar_gltf_failed(item) || !cellar_scene_draft_allows_depth(draft, depth)) {
        return;
    }
    if (cellar_gltf_recall(item) != CELLAR_SCENE_NONE) {
        cellar_gltf_fail(item, "it is its own ancestor, or has two parents");
        return;
    }

    const uint32_t index = cellar_scene_draft_add_node(draft, read_node(item, parent));
    cellar_gltf_remember(item, index);
    const json_t *children = cellar_gltf_array(item, "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        add_subtree(node_in(item, children, i), index, depth + 1);
    }
}

/* NULL if the scene does not use the node. */
static cellar_scene_draft_node *added_node(cellar_gltf_item item) {
    const uint32_t index = item.json != NULL ? cellar_gltf_recall(item) : CELLAR_SCENE_NONE;
    if (index == CELLAR_SCENE_NONE) {
        return NULL;
    }
    return &g_array_index(item.gltf->draft->nodes, cellar_scene_draft_node, index);
}

static cellar_gltf_item listed(cellar_gltf_source *gltf, const char *list, size_t index) {
    const json_t *array = cellar_gltf_array(cellar_gltf_root(gltf), list);
    return (cellar_gltf_item){gltf, json_array_get(array, index), list, (uint32_t)index};
}

static size_t count_listed(cellar_gltf_source *gltf, const char *list) {
    return json_array_size(cellar_gltf_array(cellar_gltf_root(gltf), list));
}

/* A skinned mesh ignores its node's transform. At rest it lies where any joint puts it. */
static void place_at_rest(cellar_gltf_item skin, cellar_scene_draft_node *node) {
    const cellar_scene_draft_node *joint =
        added_node(node_in(skin, cellar_gltf_array(skin, "joints"), 0));
    const cellar_gltf_item accessor = cellar_gltf_follow(skin, "inverseBindMatrices", "accessors");
    g_autoptr(GPtrArray) scratch = g_ptr_array_new_with_free_func(g_free);
    const float *matrices =
        cellar_gltf_read_floats(accessor, 16, cellar_gltf_accessor_count(accessor), scratch);
    if (joint != NULL && matrices != NULL) {
        double columns[16];
        widen(matrices, 0, 16, columns);
        const cellar_scene_matrix inverse_bind = from_columns(columns);
        node->matrix = cellar_scene_matrix_multiply(&joint->matrix, &inverse_bind);
    }
}

static void drop_skins(cellar_gltf_source *gltf) {
    for (size_t i = 0; i < count_listed(gltf, "skins"); i++) {
        cellar_import_job_warn(gltf->job,
                               "its skins are dropped; meshes are cooked in their bind pose");
        const cellar_gltf_item skin = listed(gltf, "skins", i);
        const json_t *joints = cellar_gltf_array(skin, "joints");
        for (size_t j = 0; j < json_array_size(joints); j++) {
            cellar_scene_draft_node *joint = added_node(node_in(skin, joints, j));
            if (joint != NULL) {
                joint->is_marker = false;
            }
        }
    }

    for (size_t i = 0; i < count_listed(gltf, "nodes"); i++) {
        const cellar_gltf_item item = listed(gltf, "nodes", i);
        cellar_scene_draft_node *node = added_node(item);
        if (node != NULL && cellar_gltf_has(item, "skin")) {
            place_at_rest(cellar_gltf_follow(item, "skin", "skins"), node);
        }
    }
}

/* A file without scenes is a library: all that is no node's child is taken. */
static void add_parentless_nodes(cellar_gltf_source *gltf) {
    g_autoptr(GHashTable) children = g_hash_table_new(NULL, NULL);
    const size_t count = count_listed(gltf, "nodes");
    for (size_t i = 0; i < count; i++) {
        const cellar_gltf_item node = listed(gltf, "nodes", i);
        const json_t *list = cellar_gltf_array(node, "children");
        for (size_t j = 0; j < json_array_size(list); j++) {
            g_hash_table_add(children, node_in(node, list, j).json);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const cellar_gltf_item node = listed(gltf, "nodes", i);
        if (json_is_object(node.json) && !g_hash_table_contains(children, node.json)) {
            add_subtree(node, CELLAR_SCENE_NONE, 0);
        }
    }
}

void cellar_gltf_import_scene(cellar_gltf_source *gltf) {
    const cellar_gltf_item root = cellar_gltf_root(gltf);
    const cellar_gltf_item scene = cellar_gltf_has(root, "scene")
                                       ? cellar_gltf_follow(root, "scene", "scenes")
                                       : listed(gltf, "scenes", 0);
    const json_t *nodes = cellar_gltf_array(scene, "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        add_subtree(node_in(scene, nodes, i), CELLAR_SCENE_NONE, 0);
    }
    if (scene.json == NULL) {
        add_parentless_nodes(gltf);
    }

    drop_skins(gltf);
    if (count_listed(gltf, "scenes") > 1) {
        cellar_import_job_warn(gltf->job,
                               "of its %zu scenes only the default, scenes[%u], is cooked",
                               count_listed(gltf, "scenes"), scene.index);
    }
    if (count_listed(gltf, "animations") > 0) {
        cellar_import_job_warn(gltf->job,
                               "its animations are dropped; only still geometry is cooked");
    }
}
