#include "tests/runtime/audit/hamlet.h"

enum { ROW_LENGTH = 100 };

static const char WORLD[] = "{'cell_size': 32,"
                            " 'assets': {'pin': 'pin.obj', 'tent': 'tent.obj',"
                            "            'bell': {'source': 'pin.obj', 'needs': ['ding']},"
                            "            'horn': {'source': 'pin.obj', 'needs': ['toot']},"
                            "            'ding': {'source': 'ding.bin', 'kind': 'data'},"
                            "            'toot': {'source': 'toot.bin', 'kind': 'data'}},"
                            " 'layers': [%s]}";

static void write_noise(const char *folder, const char *name) {
    g_autofree guint8 *bytes = g_malloc(HAMLET_SOUND_BYTES);
    for (int i = 0; i < HAMLET_SOUND_BYTES; i++) {
        bytes[i] = (guint8)g_test_rand_int();
    }
    test_write(folder, name, bytes, HAMLET_SOUND_BYTES);
}

const char *hamlet_new(void) {
    const char *folder = test_folder();
    test_write(folder, "pin.obj", "v 0 0 0\nv 0.1 0 0\nv 0 1 0\nf 1 2 3\n", -1);
    test_write(folder, "tent.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 2 3 4\nf 1 4 3\n", -1);
    write_noise(folder, "ding.bin");
    write_noise(folder, "toot.bin");
    return folder;
}

void hamlet_place(const char *folder, const char *name, const char *asset, int count, int x,
                  int z) {
    g_autofree char *file = g_strconcat(name, ".csv", NULL);
    g_autofree char *before = NULL;
    g_file_get_contents(test_path(folder, file), &before, NULL, NULL);
    g_autoptr(GString) text = g_string_new(before != NULL ? before : "asset,x,y,z\n");
    for (int i = 0; i < count; i++) {
        g_string_append_printf(text, "%s,%de-2,0,%de-2\n", asset, 100 * x + i % ROW_LENGTH,
                               100 * z + i / ROW_LENGTH);
    }
    test_write(folder, file, text->str, -1);
}

const char *hamlet_cook(const char *folder, const char *layers) {
    g_autofree char *world = g_strdelimit(g_strdup_printf(WORLD, layers), "'", '"');
    test_write(folder, "world.json", world, -1);
    const char *cooked = test_path(folder, "cooked");
    json_decref(test_cellar_json("cook", folder, "-o", cooked, "--no-cache", NULL));
    return cooked;
}
