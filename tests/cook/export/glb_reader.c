#include "tests/cook/export/glb_reader.h"

#include <math.h>

enum { JSON_OFFSET = 20, CHUNK_HEADER_BYTES = 8, COMPONENT_UINT16 = 5123 };

static void release_json(void *json) {
    json_decref(json);
}

test_glb test_glb_read(const char *path) {
    char *bytes = NULL;
    size_t size = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    g_test_queue_free(bytes);

    const uint32_t *words = (const uint32_t *)bytes;
    g_assert_cmpmem(bytes, 8, "glTF\2\0\0\0", 8);
    g_assert_cmpuint(words[2], ==, size);
    g_assert_cmpuint(words[3] % 4, ==, 0);

    test_glb glb = {.json = json_loadb(bytes + JSON_OFFSET, words[3], 0, NULL)};
    g_assert_nonnull(glb.json);
    g_test_queue_destroy(release_json, glb.json);
    char *folder = g_path_get_dirname(path);
    g_test_queue_free(folder);
    glb.folder = folder;
    if (size > JSON_OFFSET + words[3]) {
        glb.binary = (const uint8_t *)bytes + JSON_OFFSET + words[3] + CHUNK_HEADER_BYTES;
    }
    return glb;
}

const json_t *test_json_at(const json_t *json, const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, "/", 0);
    for (char **step = steps; *step != NULL; step++) {
        json = json_is_array(json) ? json_array_get(json, g_ascii_strtoull(*step, NULL, 10))
                                   : json_object_get(json, *step);
        if (json == NULL) {
            g_error("the JSON has no %s", path);
        }
    }
    return json;
}

static const json_t *item_of(const test_glb *glb, const char *list, const json_t *index) {
    g_assert_true(json_is_integer(index));
    const json_t *item = json_array_get(test_json_at(glb->json, list), json_integer_value(index));
    g_assert_nonnull(item);
    return item;
}

static const uint8_t *buffer_of(const test_glb *glb, const json_t *view) {
    const json_t *buffer = item_of(glb, "buffers", test_json_at(view, "buffer"));
    const char *uri = json_string_value(json_object_get(buffer, "uri"));
    if (uri == NULL) {
        return glb->binary;
    }
    char *bytes = NULL;
    size_t size = 0;
    g_assert_true(g_file_get_contents(test_path(glb->folder, uri), &bytes, &size, NULL));
    g_test_queue_free(bytes);
    g_assert_cmpuint(size, ==, (size_t)test_number(buffer, "byteLength"));
    return (const uint8_t *)bytes;
}

const void *test_glb_view(const test_glb *glb, const json_t *item, size_t *size) {
    const json_t *view = item_of(glb, "bufferViews", test_json_at(item, "bufferView"));
    *size = (size_t)test_number(view, "byteLength");
    return buffer_of(glb, view) + (size_t)test_number(view, "byteOffset");
}

const void *test_glb_values(const test_glb *glb, const json_t *index) {
    size_t size = 0;
    return test_glb_view(glb, item_of(glb, "accessors", index), &size);
}

static double part_of(const json_t *node, const char *key, size_t index, double fallback) {
    const json_t *value = json_array_get(json_object_get(node, key), index);
    return value == NULL ? fallback : json_number_value(value);
}

static void cross(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++) {
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
}

static void move_point(const json_t *node, double point[3]) {
    double axis[3];
    for (size_t i = 0; i < 3; i++) {
        point[i] *= part_of(node, "scale", i, 1);
        axis[i] = part_of(node, "rotation", i, 0);
    }
    const double w = part_of(node, "rotation", 3, 1);
    g_assert_cmpfloat_with_epsilon(hypot(hypot(axis[0], axis[1]), hypot(axis[2], w)), 1, 1e-9);

    double once[3];
    double twice[3];
    cross(axis, point, once);
    cross(axis, once, twice);
    for (size_t i = 0; i < 3; i++) {
        point[i] += 2 * (w * once[i] + twice[i]) + part_of(node, "translation", i, 0);
    }
}

static void move_triangle(const json_t *node, test_triangle *triangle) {
    double volume = 1;
    for (size_t i = 0; i < 3; i++) {
        move_point(node, triangle->corners[i]);
        volume *= part_of(node, "scale", i, 1);
    }
    if (volume < 0) {
        const test_triangle before = *triangle;
        memcpy(triangle->corners[1], before.corners[2], sizeof(before.corners[2]));
        memcpy(triangle->corners[2], before.corners[1], sizeof(before.corners[1]));
    }
}

static void add_primitive(const test_glb *glb, const json_t *primitive, GArray *triangles) {
    const float *positions = test_glb_values(glb, test_json_at(primitive, "attributes/POSITION"));
    const void *indices = test_glb_values(glb, test_json_at(primitive, "indices"));
    const json_t *accessor = item_of(glb, "accessors", test_json_at(primitive, "indices"));
    const bool is_narrow = test_number(accessor, "componentType") == COMPONENT_UINT16;

    test_triangle triangle;
    for (size_t i = 0; i < (size_t)test_number(accessor, "count"); i++) {
        const size_t vertex =
            is_narrow ? ((const uint16_t *)indices)[i] : ((const uint32_t *)indices)[i];
        for (size_t axis = 0; axis < 3; axis++) {
            triangle.corners[i % 3][axis] = positions[vertex * 3 + axis];
        }
        if (i % 3 == 2) {
            g_array_append_val(triangles, triangle);
        }
    }
}

static void add_node(const test_glb *glb, const json_t *node, GArray *triangles) {
    g_assert_null(json_object_get(node, "matrix"));
    const guint first = triangles->len;
    size_t index = 0;
    const json_t *item = NULL;
    if (json_object_get(node, "mesh") != NULL) {
        const json_t *mesh = item_of(glb, "meshes", json_object_get(node, "mesh"));
        json_array_foreach(json_object_get(mesh, "primitives"), index, item) {
            add_primitive(glb, item, triangles);
        }
    }
    json_array_foreach(json_object_get(node, "children"), index, item) {
        add_node(glb, item_of(glb, "nodes", item), triangles);
    }
    for (guint i = first; i < triangles->len; i++) {
        move_triangle(node, &g_array_index(triangles, test_triangle, i));
    }
}

const GArray *test_glb_triangles(const test_glb *glb) {
    GArray *triangles = g_array_new(FALSE, FALSE, sizeof(test_triangle));
    g_test_queue_destroy((GDestroyNotify)g_array_unref, triangles);
    size_t index = 0;
    const json_t *root = NULL;
    json_array_foreach(json_object_get(test_json_at(glb->json, "scenes/0"), "nodes"), index, root) {
        add_node(glb, item_of(glb, "nodes", root), triangles);
    }
    return triangles;
}
