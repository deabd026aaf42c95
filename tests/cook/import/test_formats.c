/* The formats that assimp reads, and real files of every format. */
#include "tests/cook/import/fixtures.h"

#include <math.h>

static cellar_scene *import_obj(const char *text) {
    return import_model(test_write(test_folder(), "model.obj", text, -1));
}

static void test_survey_coordinates_keep_millimetres(void) {
    g_autoptr(cellar_scene) scene =
        import_obj("\xEF\xBB\xBFv 84900.011 447600.013 1\r\nv 84910.017 447600.047 1\r\n"
                   "v 84900.043 \\\r\n 447610.079 3 # roof\r\no near\r\nf 1 2 3\r\no far\r\n"
                   "v 284900.123 9000.456 0\nv 284899 9000 0\nv 284899 9001 0\nf -3 -2 -1");
    const measures size = measure(scene);
    g_assert_cmpuint(size.triangle_count, ==, 2);
    g_assert_cmpfloat_with_epsilon(size.min[0], 84900.011, 1e-5);
    g_assert_cmpfloat_with_epsilon(size.max[0], 284900.123, 1e-5);
    g_assert_cmpfloat_with_epsilon(size.max[1], 447610.079, 1e-5);
}

/* Overlapping or flipped triangles would have more area than the outline. */
static void assert_outline_is_kept(const double (*points)[2], int count) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) face = g_string_new("f");
    const int first = g_test_rand_int_range(0, count);
    double area = 0;
    for (int i = 0; i < count; i++) {
        const double *next = points[(i + 1) % count];
        area += (points[i][0] * next[1] - next[0] * points[i][1]) / 2;
        g_string_append_printf(text, "v %.17g 0 %.17g\n", points[i][0], points[i][1]);
        g_string_append_printf(face, " %d", (first + i) % count + 1);
    }
    g_autoptr(cellar_scene) scene = import_obj(g_string_append(text, face->str)->str);
    g_assert_cmpfloat_with_epsilon(measure(scene).area, area, 1e-3);
    g_assert_cmpfloat_with_epsilon(measure(scene).facing[1], -area, 1e-3);
}

static void test_concave_faces_keep_their_outline(void) {
    static const double KEYHOLE[][2] = {{0, 0}, {2, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0},
                                        {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
    static const double COMB[][2] = {{0, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {4, 1}, {3, 1},
                                     {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    for (int round = 0; round < 30; round++) {
        assert_outline_is_kept(KEYHOLE, G_N_ELEMENTS(KEYHOLE));
        assert_outline_is_kept(COMB, G_N_ELEMENTS(COMB));

        double star[40][2];
        const int count = g_test_rand_int_range(4, G_N_ELEMENTS(star));
        for (int i = 0; i < count; i++) {
            const double radius = g_test_rand_double_range(1, 10);
            star[i][0] = radius * cos(2 * G_PI * i / count);
            star[i][1] = radius * sin(2 * G_PI * i / count);
        }
        assert_outline_is_kept((const double(*)[2])star, count);
    }
}

static void test_obj_materials_and_uvs_follow_gltf(void) {
    const char *folder = test_folder();
    test_write(folder, "looks/a.mtl", "newmtl glass\nKd 0.25 0.5 1\nd 0.5\n", -1);
    test_write(folder, "looks/b.mtl", "newmtl wall\nKd 0 0 0\nmap_Kd wall.png\n", -1);
    const char *texture = test_write(folder, "looks/wall.png", "", 0);
    g_autoptr(cellar_scene) scene = import_model(
        test_write(folder, "model.obj",
                   "mtllib looks\\a.mtl looks/b.mtl gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                   "vt 0.5 0.25\nusemtl glass\nf 1/1 2/1 3/1\nusemtl wall\nf 1/1 3/1 2/1\nl 1 2\n",
                   -1));
    g_assert_cmpfloat(scene->meshes[0].primitives[0].uvs[0][1], ==, 0.75);
    g_assert_cmpint(scene->materials[0].alpha_mode, ==, CELLAR_SCENE_ALPHA_BLEND);
    const float glass[] = {0.25F, 0.5F, 1, 0.5F};
    g_assert_cmpmem(scene->materials[0].base_color, sizeof(glass), glass, sizeof(glass));
    g_assert_cmpfloat(scene->materials[1].base_color[0], ==, 1);
    g_assert_cmpstr(scene->images[0].path, ==, texture);
    assert_warns(scene, "gone.mtl");
    assert_warns(scene, "points and lines");
}

static void test_fbx_units_and_axes_are_applied(void) {
    const char *text = "; FBX 7.4.0 project file\nFBXHeaderExtension:  {\n FBXVersion: 7400\n}\n"
                       "GlobalSettings:  {\n Properties70:  {\n"
                       "  P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
                       "  P: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n"
                       "  P: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n"
                       "  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\n }\n}\n"
                       "Objects:  {\n Geometry: 1, \"Geometry::\", \"Mesh\" {\n"
                       "  Vertices: *9 {\n a: 0,0,0,100,0,0,0,200,300\n }\n"
                       "  PolygonVertexIndex: *3 {\n a: 0,1,-3\n }\n }\n"
                       " Model: 2, \"Model::sail\", \"Mesh\" {\n  Version: 232\n }\n}\n"
                       "Connections:  {\n C: \"OO\",2,0\n C: \"OO\",1,2\n}\n";
    g_autoptr(cellar_scene) scene = import_model(test_write(test_folder(), "a.fbx", text, -1));
    g_assert_cmpstr(scene->nodes[0].id, ==, "sail");
    g_assert_cmpfloat_with_epsilon(measure(scene).max[0], 2.54, 1e-5);
    g_assert_cmpfloat_with_epsilon(measure(scene).max[1], 7.62, 1e-5);
    g_assert_cmpfloat_with_epsilon(measure(scene).min[2], -5.08, 1e-5);
}

static void test_wrong_files_are_refused_by_name(void) {
    static const char *const CASES[][3] = {
        {"a.glb", "", "empty"},
        {"a.glb", "glTF", "truncated"},
        {"a.gltf", "{\n\"asset\": ", "line 2"},
        {"a.fbx", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"a.fbx", "This is not a model.", "export it"},
        {"a.blend", "BLENDER-v405", "File > Export"},
        {"a.docx", "This is not a model.", "not a model"},
        {"a.stl", "solid a\nfacet normal 0 0 1\n", "it is truncated"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nend_header\n1\n",
         "it is truncated"},
        {"a.obj", "This is not a model.", "no vertices"},
        {"a.obj", "v 0 0 0\nv 1,5 0 0\n", "line 2"},
        {"a.obj", "v 0 0 0\nv nan 0 0\n", "line 2"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 x\n", "line 4"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n", "index"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        assert_refused(test_write(test_folder(), CASES[i][0], CASES[i][1], -1),
                       CELLAR_IMPORT_ERROR_INVALID, CASES[i][2]);
    }
    assert_refused(test_path(test_folder(), "a.glb"), CELLAR_IMPORT_ERROR_INVALID, "be read");
    assert_refused(test_folder(), CELLAR_IMPORT_ERROR_INVALID, "not an ordinary file");
}

static void test_forms_of_one_model_agree(void) {
    static const char *const PAIRS[][2] = {
        {"kits/formats/gltf/building_A.gltf", "kits/formats/obj/building_A.obj"},
        {"kits/formats/gltf/building_A.gltf", "kits/formats/fbx/building_A.fbx"},
        {"kits/formats/gltf/streetlight.gltf", "kits/formats/fbx-unity/streetlight.fbx"},
        {"scenes/racing-track/track.glb", "scenes/racing-track/track-draco.glb"},
        {"kits/kaykit-medieval/building_castle_blue.gltf",
         "models/features/Meshopt/castle_meshopt.glb"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(PAIRS); i++) {
        const char *plain_path = test_sample_data(PAIRS[i][0]);
        if (plain_path == NULL) {
            return;
        }
        g_autoptr(cellar_scene) plain = import_model(plain_path);
        g_autoptr(cellar_scene) other = import_model(test_sample_data(PAIRS[i][1]));
        const measures wanted = measure(plain);
        const measures found = measure(other);
        g_assert_cmpfloat_with_epsilon(found.area / wanted.area, 1, 0.001);
        for (int axis = 0; axis < 3; axis++) {
            g_assert_cmpfloat_with_epsilon(found.min[axis], wanted.min[axis], 0.001);
            g_assert_cmpfloat_with_epsilon(found.max[axis], wanted.max[axis], 0.001);
        }
        g_assert_true(other->images[0].path != NULL || other->images[0].bytes != NULL);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/obj/survey-coordinates", test_survey_coordinates_keep_millimetres);
    g_test_add_func("/obj/concave-faces", test_concave_faces_keep_their_outline);
    g_test_add_func("/obj/materials", test_obj_materials_and_uvs_follow_gltf);
    g_test_add_func("/fbx/units-and-axes", test_fbx_units_and_axes_are_applied);
    g_test_add_func("/formats/wrong-files", test_wrong_files_are_refused_by_name);
    g_test_add_func("/formats/forms-agree", test_forms_of_one_model_agree);
    return g_test_run();
}
