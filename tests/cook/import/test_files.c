/* How side files are found, and what the cook is told about them. */
#include "tests/cook/import/fixtures.h"

#include <glib/gstdio.h>
#include <string.h>

static const char *write_wall(const char *folder, const char *front, const char *back) {
    g_autofree char *library =
        g_strdup_printf("newmtl front\nmap_Kd %s\nnewmtl back\nmap_Kd %s\n", front, back);
    test_write(folder, "wall.mtl", library, -1);
    return test_write(folder, "wall.obj",
                      "mtllib wall.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                      "usemtl front\nf 1 2 3\nusemtl back\nf 3 2 1\n",
                      -1);
}

static GPtrArray *list_files(const char *path) {
    g_autoptr(cellar_import_workers) workers = cellar_import_workers_new(TEST_CELLAR_PROGRAM);
    const cellar_import_options options = {.workers = workers};
    GPtrArray *files = NULL;
    cellar_scene_free(cellar_import_scene(path, &options, &files, NULL));
    return files;
}

static bool all_current(const GPtrArray *files) {
    for (guint i = 0; i < files->len; i++) {
        if (!cellar_import_file_is_current(g_ptr_array_index(files, i))) {
            return false;
        }
    }
    return true;
}

static void test_textures_are_found_however_spelled(void) {
    static const char *const SPELLINGS[] = {
        "Art/Zoë Wall.png",
        "Art\\Zoë Wall.png",
        "./art/ZOË WALL.PNG",
        "Art/Zo%C3%AB%20Wall.png",
        "Art/Zo\xEB Wall.png",
        "Art/Zoe\xCC\x88 Wall.png",
        "C:\\Users\\a\\Art\\Zoë Wall.png",
        "/Users/a/Art/Zoë Wall.png",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(SPELLINGS); i++) {
        const char *folder = test_folder();
        const char *texture = test_write(folder, "Art/Zoë Wall.png", "", 0);
        test_write(folder, "Zoë Wall.png", "", 0);
        g_autoptr(cellar_scene) scene =
            import_model(write_wall(folder, SPELLINGS[i], SPELLINGS[i]));
        g_assert_cmpuint(scene->image_count, ==, 1);
        g_assert_cmpstr(scene->images[0].path, ==, texture);
        g_assert_cmpuint(scene->warning_count, ==, 0);
    }
}

static void test_namesakes_stay_apart_or_are_reported(void) {
    const char *folder = test_folder();
    const char *path = write_wall(folder, "D:\\oak\\wood.png", "D:\\elm\\wood.png");
    test_write(folder, "wood.png", "", 0);
    g_autoptr(cellar_scene) merged = import_model(path);
    assert_warns(merged, "both found as");

    const char *oak = test_write(folder, "oak/wood.png", "", 0);
    const char *elm = test_write(folder, "elm/wood.png", "", 0);
    g_autoptr(cellar_scene) scene = import_model(path);
    g_assert_cmpstr(scene->images[0].path, ==, oak);
    g_assert_cmpstr(scene->images[1].path, ==, elm);
}

static void test_files_go_stale_when_the_result_would_change(void) {
    /* NULL removes the file. */
    static const char *const EDITS[][2] = {
        {"wall.mtl", "newmtl front\n"}, {"wall.obj", "v 0 0 0\n"}, {"LOST.PNG", ""},
        {"textures/lost.png", ""},      {"brick.png", ""},         {"Brick.png", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(EDITS); i++) {
        const char *folder = test_folder();
        test_write(folder, "Brick.png", "old", -1);
        g_autoptr(GPtrArray) files = list_files(write_wall(folder, "brick.png", "lost.png"));
        test_write(folder, "Brick.png", "repainted", -1);
        test_write(folder, "unrelated.png", "", 0);
        g_assert_true(all_current(files));

        if (EDITS[i][1] != NULL) {
            test_write(folder, EDITS[i][0], EDITS[i][1], -1);
        } else {
            g_assert_cmpint(g_remove(test_path(folder, EDITS[i][0])), ==, 0);
        }
        g_assert_false(all_current(files));
    }
}

static void test_a_failed_import_lists_its_files(void) {
    const char *folder = test_folder();
    const char *path = write_gltf(folder, "'buffers': [{'uri': 'late.bin', 'byteLength': 304}]");
    g_autoptr(GPtrArray) files = list_files(path);
    g_assert_cmpuint(files->len, ==, 2);
    const cellar_import_file *late = g_ptr_array_index(files, 1);
    g_assert_cmpstr(late->path, ==, test_path(folder, "late.bin"));
    g_assert_true(all_current(files));
    test_write(folder, "late.bin", "", 0);
    g_assert_false(all_current(files));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/files/spellings", test_textures_are_found_however_spelled);
    g_test_add_func("/files/namesakes", test_namesakes_stay_apart_or_are_reported);
    g_test_add_func("/files/staleness", test_files_go_stale_when_the_result_would_change);
    g_test_add_func("/files/failed-import", test_a_failed_import_lists_its_files);
    return g_test_run();
}
