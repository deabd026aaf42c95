#include "tests/cook/import/fixtures.h"

#include <math.h>
#include <string.h>

static const char DEFAULTS[] =
    "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}],"
    " 'buffers': [{'uri': 'shapes.bin', 'byteLength': 304}],"
    " 'bufferViews': [{'buffer': 0, 'byteLength': 48},"
    "                 {'buffer': 0, 'byteOffset': 48, 'byteLength': 256}],"
    " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3},"
    "               {'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 4}],"
    " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]},"
    "            {'primitives': [{'attributes': {'POSITION': 1}, 'mode': 5}]}]}";

static json_t *parse(const char *text) {
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_error_t error;
    json_t *json = json_loads(quoted, 0, &error);
    if (json == NULL) {
        g_error("%s in %s", error.text, quoted);
    }
    return json;
}

const char *write_gltf(const char *folder, const char *members) {
    struct {
        float corners[12];
        uint8_t ramp[256];
    } buffer = {.corners = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}};
    for (size_t i = 0; i < sizeof(buffer.ramp); i++) {
        buffer.ramp[i] = (uint8_t)i;
    }
    test_write(folder, "shapes.bin", &buffer, sizeof(buffer));

    g_autofree char *object = g_strconcat("{", members, "}", NULL);
    g_autoptr(json_t) root = parse(DEFAULTS);
    json_object_update_new(root, parse(object));
    g_autofree char *text = json_dumps(root, 0);
    return test_write(folder, "model.gltf", text, -1);
}

cellar_scene *import_model(const char *path) {
    g_autoptr(GError) error = NULL;
    cellar_scene *scene = cellar_import_scene(path, NULL, NULL, &error);
    g_assert_no_error(error);
    return scene;
}

void assert_refused(const char *path, cellar_import_error code, const char *part) {
    g_autoptr(cellar_import_workers) workers = cellar_import_workers_new(TEST_CELLAR_PROGRAM);
    const cellar_import_options options = {.workers = workers};
    g_autoptr(GError) error = NULL;
    g_assert_null(cellar_import_scene(path, &options, NULL, &error));
    test_assert_contains(error->message, part);
    g_assert_error(error, CELLAR_IMPORT_ERROR, (int)code);
    g_assert_true(g_str_has_prefix(error->message, path));
}

void assert_warns(const cellar_scene *scene, const char *part) {
    g_autoptr(GString) all = g_string_new(NULL);
    for (uint32_t i = 0; i < scene->warning_count; i++) {
        g_string_append_printf(all, "%s\n", scene->warnings[i]);
    }
    test_assert_contains(all->str, part);
}

const cellar_scene_node *find_node(const cellar_scene *scene, const char *id) {
    for (uint32_t i = 0; i < scene->node_count; i++) {
        if (strcmp(scene->nodes[i].id, id) == 0) {
            return &scene->nodes[i];
        }
    }
    g_error("no node has the id \"%s\"", id);
}

const char *find_property(const cellar_scene_node *node, const char *key) {
    for (uint32_t i = 0; i < node->property_count; i++) {
        if (strcmp(node->properties[i].key, key) == 0) {
            return node->properties[i].value;
        }
    }
    return NULL;
}

static void add_triangle(measures *sum, const cellar_scene_matrix *matrix,
                         const cellar_scene_primitive *primitive, size_t triangle) {
    double p[3][3];
    for (size_t corner = 0; corner < 3; corner++) {
        const size_t vertex = primitive->indices[3 * triangle + corner];
        g_assert_cmpuint(vertex, <, primitive->vertex_count);
        const float *local = &primitive->positions[3 * vertex];
        for (int axis = 0; axis < 3; axis++) {
            const double *row = matrix->m[axis];
            p[corner][axis] = row[0] * local[0] + row[1] * local[1] + row[2] * local[2] + row[3];
            sum->min[axis] = fmin(sum->min[axis], p[corner][axis]);
            sum->max[axis] = fmax(sum->max[axis], p[corner][axis]);
        }
    }

    double squared_area = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        const double cross =
            (p[1][u] - p[0][u]) * (p[2][v] - p[0][v]) - (p[1][v] - p[0][v]) * (p[2][u] - p[0][u]);
        sum->facing[axis] += cross / 2;
        squared_area += cross * cross / 4;
    }
    sum->area += sqrt(squared_area);
    sum->triangle_count++;
}

measures measure(const cellar_scene *scene) {
    measures sum = {.min = {INFINITY, INFINITY, INFINITY},
                    .max = {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const cellar_scene_node *node = &scene->nodes[i];
        if (node->role != CELLAR_SCENE_ROLE_MESH) {
            continue;
        }
        const cellar_scene_mesh *mesh = &scene->meshes[node->mesh];
        for (uint32_t j = 0; j < mesh->primitive_count; j++) {
            for (size_t k = 0; k < mesh->primitives[j].triangle_count; k++) {
                add_triangle(&sum, &node->matrix, &mesh->primitives[j], k);
            }
        }
    }
    return sum;
}
