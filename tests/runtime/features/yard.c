#include "tests/runtime/features/yard.h"

static const char WORLD[] =
    "{'cell_size': 64,"
    " 'assets': {'box': 'box.obj', 'crate': {'source': 'box.obj', 'dynamic': true},"
    "            'ghost': {'source': 'box.obj', 'scale': 2, 'needs': ['song']},"
    "            'song': {'source': 'song.bin', 'kind': 'data'}},"
    " 'layers': [{'name': 'world', 'placements': ['yard.csv']}]}";

#define THREE_FACES "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\n"

const char *yard_cook(const char *folder, int edition) {
    g_autofree char *world = g_strdelimit(g_strdup(WORLD), "'", '"');
    g_autofree char *song = g_malloc0(YARD_SONG_BYTES);
    test_write(folder, "world.json", world, -1);
    test_write(folder, "song.bin", song, YARD_SONG_BYTES);
    test_write(folder, "box.obj", edition == 0 ? THREE_FACES : THREE_FACES "f 2 3 4\n", -1);

    g_autoptr(GString) rows = g_string_new("asset,x,y,z,id\n");
    for (int i = 0; i < YARD_CRATES; i++) {
        g_string_append_printf(rows, "box,%d,0,4,%s\n", i * YARD_STEP_M, i == 0 ? "post" : "");
        if (edition == 0 || i != 1) {
            g_string_append_printf(rows, "crate,%d,0,1,crate%d\n", i * YARD_STEP_M, i);
        }
    }
    test_write(folder, "yard.csv", rows->str, -1);

    const char *cooked = test_path(folder, "yard.cooked");
    json_decref(test_cellar_json("cook", folder, "-o", cooked, NULL));
    return cooked;
}
