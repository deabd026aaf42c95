#include "cook/export/gltf_writer.h"
#include "tests/cook/export/glb_reader.h"

#include <glib/gstdio.h>

static const float CORNERS[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};

static uint32_t add_triangle_mesh(cellar_gltf *gltf, const cellar_gltf_material *material) {
    const cellar_gltf_triangles triangles = {.vertex_count = 3,
                                             .index_count = 3,
                                             .positions = CORNERS,
                                             .indices = (uint32_t[]){0, 1, 2}};
    cellar_gltf_primitive primitive = {.triangles = cellar_gltf_add_triangles(gltf, &triangles)};
    primitive.material = cellar_gltf_add_material(gltf, material);
    return cellar_gltf_add_mesh(gltf, NULL, &primitive, 1);
}

static test_glb save_and_read(const cellar_gltf *gltf) {
    const char *path = test_path(test_folder(), "out.glb");
    g_assert_true(cellar_gltf_save(gltf, path, NULL));
    return test_glb_read(path);
}

/* Small whole numbers often give the hard cases: flat, mirrored, square or equally long axes. */
static cellar_gltf_transform random_transform(bool is_whole) {
    cellar_gltf_transform transform;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            transform.matrix[row][column] =
                is_whole ? g_test_rand_int_range(-1, 2) : g_test_rand_double_range(-3, 3);
        }
        transform.matrix[row][3] += 447600;
    }
    return transform;
}

static bool has_corner(const test_triangle *triangle, const cellar_gltf_transform *transform,
                       int axis) {
    for (int corner = 0; corner < 3; corner++) {
        bool is_near = true;
        for (int row = 0; row < 3; row++) {
            const double wanted = transform->matrix[row][axis] + transform->matrix[row][3];
            is_near &= ABS(triangle->corners[corner][row] - wanted) < 1e-5;
        }
        if (is_near) {
            return true;
        }
    }
    return false;
}

static void test_any_matrix_comes_back_from_its_nodes(void) {
    enum { COUNT = 4000 };
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    const cellar_gltf_material plain = cellar_gltf_plain_material(NULL);
    const uint32_t mesh = add_triangle_mesh(gltf, &plain);
    g_autofree cellar_gltf_transform *transforms = g_new(cellar_gltf_transform, COUNT);
    for (int i = 0; i < COUNT; i++) {
        transforms[i] = random_transform(i % 4 != 0);
        cellar_gltf_add_node(gltf, NULL, mesh, &transforms[i]);
    }

    const test_glb glb = save_and_read(gltf);
    const GArray *triangles = test_glb_triangles(&glb);
    g_assert_cmpuint(triangles->len, ==, COUNT);
    for (int i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 3; axis++) {
            g_assert_true(
                has_corner(&g_array_index(triangles, test_triangle, i), &transforms[i], axis));
        }
    }
}

static void test_many_vertices_get_wide_indices(void) {
    enum { COUNT = UINT16_MAX + 1 };
    g_autofree float *positions = g_new0(float, 3 * COUNT);
    positions[3 * (COUNT - 1)] = 7;
    const cellar_gltf_triangles triangles = {.vertex_count = COUNT,
                                             .index_count = 3,
                                             .positions = positions,
                                             .indices = (uint32_t[]){COUNT - 1, 0, 1}};
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    cellar_gltf_add_triangles(gltf, &triangles);

    const test_glb glb = save_and_read(gltf);
    g_assert_cmpfloat(json_number_value(test_json_at(glb.json, "accessors/0/max/0")), ==, 7);
    g_assert_cmpfloat(test_number(test_json_at(glb.json, "accessors/1"), "componentType"), ==,
                      5125);
}

static void test_materials_stay_within_what_gltf_allows(void) {
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    cellar_gltf_material material = cellar_gltf_plain_material("a \"name\"\xff");
    material.extras = "{\"surface\": \"ice\"}";
    material.base_color[0] = 2;
    material.emissive[1] = 4;
    cellar_gltf_map *map = &material.maps[CELLAR_GLTF_NORMAL];
    *map = cellar_gltf_map_of(cellar_gltf_add_image(gltf, NULL, 1, 1, (uint8_t[4]){0}));
    map->scale[0] = 3;
    add_triangle_mesh(gltf, &material);

    const test_glb glb = save_and_read(gltf);
    const json_t *item = test_json_at(glb.json, "materials/0");
    g_assert_cmpstr(json_string_value(test_json_at(item, "name")), ==, "a \"name\"\xef\xbf\xbd");
    g_assert_cmpstr(json_string_value(test_json_at(item, "extras/surface")), ==, "ice");
    const struct {
        const char *path;
        double value;
    } wanted[] = {
        {"pbrMetallicRoughness/baseColorFactor/0", 1},
        {"emissiveFactor/1", 1},
        {"extensions/KHR_materials_emissive_strength/emissiveStrength", 4},
        {"normalTexture/extensions/KHR_texture_transform/scale/0", 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        g_assert_cmpfloat(json_number_value(test_json_at(item, wanted[i].path)), ==,
                          wanted[i].value);
    }
    g_assert_cmpuint(json_array_size(test_json_at(glb.json, "extensionsUsed")), ==, 2);
    g_assert_null(json_object_get(glb.json, "extensionsRequired"));
}

static void test_an_empty_scene_has_no_empty_list(void) {
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    const test_glb glb = save_and_read(gltf);
    g_assert_cmpuint(json_object_size(test_json_at(glb.json, "scenes/0")), ==, 0);
    g_assert_null(json_object_get(glb.json, "buffers"));
}

static void test_a_file_never_passes_its_limit(void) {
    enum { LIMIT = 4000 };
    const char *path = test_path(test_folder(), "out.glb");
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(LIMIT);
    const cellar_gltf_material plain = cellar_gltf_plain_material(NULL);
    g_autoptr(GError) error = NULL;
    while (cellar_gltf_save(gltf, path, &error)) {
        cellar_gltf_add_node(gltf, NULL, add_triangle_mesh(gltf, &plain), NULL);
    }
    test_assert_contains(error->message, "out.glb");
    test_assert_contains(error->message, "--level");

    GStatBuf last_saved;
    g_assert_cmpint(g_stat(path, &last_saved), ==, 0);
    g_assert_cmpint(last_saved.st_size, <=, LIMIT);
    g_assert_cmpint(last_saved.st_size, >, LIMIT / 2);
}

static void test_a_failed_save_leaves_nothing_behind(void) {
    const char *folder = test_folder();
    test_write(folder, "taken.glb/mine", "", 0);
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    g_autoptr(GError) error = NULL;
    g_assert_false(cellar_gltf_save(gltf, test_path(folder, "taken.glb"), &error));
    test_assert_contains(error->message, "taken.glb");

    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_assert_cmpstr(g_dir_read_name(listing), ==, "taken.glb");
    g_assert_null(g_dir_read_name(listing));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/gltf-writer/any-matrix-comes-back-from-its-nodes",
                    test_any_matrix_comes_back_from_its_nodes);
    g_test_add_func("/gltf-writer/many-vertices-get-wide-indices",
                    test_many_vertices_get_wide_indices);
    g_test_add_func("/gltf-writer/materials-stay-within-what-gltf-allows",
                    test_materials_stay_within_what_gltf_allows);
    g_test_add_func("/gltf-writer/an-empty-scene-has-no-empty-list",
                    test_an_empty_scene_has_no_empty_list);
    g_test_add_func("/gltf-writer/a-file-never-passes-its-limit",
                    test_a_file_never_passes_its_limit);
    g_test_add_func("/gltf-writer/a-failed-save-leaves-nothing-behind",
                    test_a_failed_save_leaves_nothing_behind);
    return g_test_run();
}
