#include "tests/runtime/town.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { SAMPLES = 257, TEXTURE_SIDE = 512, TGA_HEADER_BYTES = 18, DOME_SIDE = 12 };

static const char WORLD[] =
    "{'cell_size': 64,"
    " 'terrain': {'heightmap': 'height.r16', 'size': [1024, 1024], 'origin': [-512, -512],"
    "             'height': [0, 65.535]},"
    " 'assets': {'hut': {'source': 'hut.obj', 'needs': ['song'], 'collision': '%s'},"
    "            'box': {'source': 'box.obj', 'collision': '%s'},"
    "            'song': {'source': 'song.bin', 'kind': 'data'}},"
    " 'layers': [{'name': 'world', 'placements': ['huts.csv']},"
    "            {'name': 'sky', 'stream': 'always', 'placements': ['sky.csv']},"
    "            {'name': 'cave', 'stream': 'zone', 'placements': ['cave.csv'],"
    "             'volume': {'min': [40, -10, -10], 'max': [60, 90, 10]}},"
    "            {'name': 'fair', 'stream': 'trigger', 'placements': ['fair.csv']}]}";

double town_height(double x, double z) {
    return round(12000 + 10000 * sin(x / 37) * cos(z / 23)) / 1000;
}

static void write_heights(const char *folder) {
    g_autofree uint16_t *samples = g_new(uint16_t, SAMPLES * SAMPLES);
    for (int row = 0; row < SAMPLES; row++) {
        for (int column = 0; column < SAMPLES; column++) {
            const double height = town_height(4 * column - TOWN_HALF_M, 4 * row - TOWN_HALF_M);
            samples[row * SAMPLES + column] = (uint16_t)lround(height * 1000);
        }
    }
    test_write(folder, "height.r16", samples, sizeof(*samples) * SAMPLES * SAMPLES);
}

static void write_texture(const char *folder) {
    const size_t size = TGA_HEADER_BYTES + 3 * TEXTURE_SIDE * TEXTURE_SIDE;
    g_autofree uint8_t *file = g_malloc0(size);
    file[2] = 2;
    file[13] = TEXTURE_SIDE >> 8;
    file[15] = TEXTURE_SIDE >> 8;
    file[16] = 24;
    for (size_t i = TGA_HEADER_BYTES; i < size; i++) {
        file[i] = (uint8_t)(i / 48);
    }
    test_write(folder, "wall.tga", file, (gssize)size);
    test_write(folder, "hut.mtl", "newmtl wall\nKd 1 1 1\nmap_Kd wall.tga\n", -1);
}

static void write_hut(const char *folder) {
    g_autoptr(GString) text = g_string_new("mtllib hut.mtl\nusemtl wall\n");
    for (int i = 0; i < DOME_SIDE * DOME_SIDE; i++) {
        const int x = i % DOME_SIDE;
        const int z = i / DOME_SIDE;
        const int height_cm = x * (DOME_SIDE - 1 - x) * z * (DOME_SIDE - 1 - z);
        g_string_append_printf(text, "v %d %de-2 %d\nvt %de-1 %de-1\n", x, height_cm, z, x, z);
    }
    for (int a = 1; a <= DOME_SIDE * (DOME_SIDE - 1); a++) {
        const int b = a + DOME_SIDE;
        if (a % DOME_SIDE != 0) {
            g_string_append_printf(text, "f %d/%d %d/%d %d/%d %d/%d\n", a, a, b, b, b + 1, b + 1,
                                   a + 1, a + 1);
        }
    }
    test_write(folder, "hut.obj", text->str, -1);
}

static void write_huts(const char *folder) {
    g_autoptr(GString) text = g_string_new("asset,x,y,z,id,keeper\n");
    for (int z = -TOWN_HALF_M; z < TOWN_HALF_M; z += TOWN_STEP_M) {
        for (int x = -TOWN_HALF_M; x < TOWN_HALF_M; x += TOWN_STEP_M) {
            g_string_append_printf(text, "hut,%d,20,%d,%s\n", x, z,
                                   x == 0 && z == 0 ? "inn,Ada" : ",");
        }
    }
    test_write(folder, "huts.csv", text->str, -1);
}

static void write_boxes(const char *folder, const char *name, int count, int x) {
    g_autoptr(GString) text = g_string_new("asset,x,y,z\n");
    for (int z = 0; z < count; z++) {
        g_string_append_printf(text, "box,%d,25,%d\n", x, z);
    }
    test_write(folder, name, text->str, -1);
}

static const char *cook(const char *hut_collision, const char *box_collision) {
    const char *folder = test_folder();
    g_autofree char *world =
        g_strdelimit(g_strdup_printf(WORLD, hut_collision, box_collision), "'", '"');
    g_autofree char *song = g_malloc0(TOWN_DATA_BYTES);
    test_write(folder, "world.json", world, -1);
    test_write(folder, "song.bin", song, TOWN_DATA_BYTES);
    test_write(folder, "box.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\n",
               -1);
    write_heights(folder);
    write_texture(folder);
    write_hut(folder);
    write_huts(folder);
    write_boxes(folder, "sky.csv", 2, 9000);
    write_boxes(folder, "cave.csv", 4, 50);
    write_boxes(folder, "fair.csv", 8, 20);

    const char *cooked = test_path(folder, "town.cooked");
    json_decref(test_cellar_json("cook", folder, "-o", cooked, NULL));
    return cooked;
}

const char *town_cook(void) {
    return cook("none", "none");
}

const char *town_cook_solid(void) {
    return cook("mesh", "convex");
}
