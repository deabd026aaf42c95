#include "tests/editor/cards.h"

#include "tests/preview/fixtures.h"

#include <glib/gstdio.h>

void cards_paint(const char *folder, uint32_t color) {
    g_autofree char *material =
        g_strdup_printf("[{'pbrMetallicRoughness': {'baseColorFactor': [%d, %d, %d, 1]},"
                        "  'extensions': {'KHR_materials_unlit': {}}}]",
                        color == RED, color == GREEN, color == BLUE);
    g_autofree char *from = g_path_get_dirname(fixture_squares(material, "[{'mesh': 0}]"));
    g_autoptr(GDir) files = g_dir_open(from, 0, NULL);
    for (const char *name = g_dir_read_name(files); name != NULL; name = g_dir_read_name(files)) {
        g_assert_cmpint(g_rename(test_path(from, name), test_path(folder, name)), ==, 0);
    }
}

void cards_place(const char *folder, const char *rows) {
    test_write(folder, "props.csv", rows, -1);
}

void cards_describe(const char *folder, const char *more_keys) {
    g_autofree char *text =
        g_strdup_printf("{%s \"assets\": {\"card\": \"squares.gltf\"},"
                        " \"layers\": [{\"name\": \"props\", \"placements\": [\"props.csv\"]}]}",
                        more_keys);
    test_write(folder, "world.json", text, -1);
}

const char *cards_new(uint32_t color, const char *rows) {
    const char *folder = test_folder();
    cards_paint(folder, color);
    cards_place(folder, rows);
    cards_describe(folder, "");
    return folder;
}
