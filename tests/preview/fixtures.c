#include "tests/preview/fixtures.h"

#include <math.h>
#include <stb_image.h>
#include <stb_image_write.h>

enum { TEXTURE_PX = 64, BOWL_SAMPLES = 513 };

static const float SQUARE[] = {
    -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0, /* Positions. */
    0,  1,  1, 1, 1,  0, 0, 1, 1, 0,  0,  0,                    /* UVs. */
};

static const char SQUARE_GLTF[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"extensionsUsed\": [\"KHR_materials_unlit\"],"
    " \"buffers\": [{\"uri\": \"square.bin\", \"byteLength\": 120}],"
    " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 72},"
    "                   {\"buffer\": 0, \"byteOffset\": 72, \"byteLength\": 48}],"
    " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 6,"
    "                  \"type\": \"VEC3\", \"min\": [-1, -1, 0], \"max\": [1, 1, 0]},"
    "                 {\"bufferView\": 1, \"componentType\": 5126, \"count\": 6,"
    "                  \"type\": \"VEC2\"}],"
    " \"images\": [{\"uri\": \"colors.png\"}, {\"uri\": \"normals.png\"}],"
    " \"textures\": [{\"source\": 0}, {\"source\": 1}], \"scene\": 0}";

static void write_quarters(const char *path, const uint8_t quarters[4][4]) {
    uint8_t pixels[TEXTURE_PX][TEXTURE_PX][4];
    for (int y = 0; y < TEXTURE_PX; y++) {
        for (int x = 0; x < TEXTURE_PX; x++) {
            memcpy(pixels[y][x], quarters[(y * 2 / TEXTURE_PX) * 2 + x * 2 / TEXTURE_PX], 4);
        }
    }
    g_assert_true(stbi_write_png(path, TEXTURE_PX, TEXTURE_PX, 4, pixels, 0));
}

/* Takes single quotes for double ones, to spare the tests their backslashes. */
static json_t *parse(const char *text) {
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_t *value = json_loads(quoted, 0, NULL);
    g_assert_nonnull(value);
    return value;
}

const char *fixture_squares(const char *materials, const char *nodes) {
    static const uint8_t COLORS[4][4] = {
        {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {0, 0, 0, 0}};
    static const uint8_t NORMALS[4][4] = {
        {128, 218, 218, 255}, {128, 218, 218, 255}, {128, 37, 218, 255}, {128, 37, 218, 255}};
    const char *folder = test_folder();
    test_write(folder, "square.bin", SQUARE, sizeof(SQUARE));
    write_quarters(test_path(folder, "colors.png"), COLORS);
    write_quarters(test_path(folder, "normals.png"), NORMALS);

    g_autoptr(json_t) gltf = parse(SQUARE_GLTF);
    json_object_set_new(gltf, "materials", parse(materials));
    json_object_set_new(gltf, "nodes", parse(nodes));

    json_t *meshes = json_array();
    for (int i = 0; i < (int)json_array_size(json_object_get(gltf, "materials")); i++) {
        json_array_append_new(meshes,
                              json_pack("{s:[{s:{s:i, s:i}, s:i}]}", "primitives", "attributes",
                                        "POSITION", 0, "TEXCOORD_0", 1, "material", i));
    }
    json_t *roots = json_array();
    for (size_t i = 0; i < json_array_size(json_object_get(gltf, "nodes")); i++) {
        json_array_append_new(roots, json_integer((json_int_t)i));
    }
    json_object_set_new(gltf, "meshes", meshes);
    json_object_set_new(gltf, "scenes", json_pack("[{s:o}]", "nodes", roots));

    const char *path = test_path(folder, "squares.gltf");
    g_assert_cmpint(json_dump_file(gltf, path, 0), ==, 0);
    return path;
}

const char *fixture_bowl(double x_m) {
    g_autofree uint16_t *heights = g_new(uint16_t, BOWL_SAMPLES * BOWL_SAMPLES);
    for (int row = 0; row < BOWL_SAMPLES; row++) {
        for (int column = 0; column < BOWL_SAMPLES; column++) {
            const double x = 2.0 * column / (BOWL_SAMPLES - 1) - 1;
            const double z = 2.0 * row / (BOWL_SAMPLES - 1) - 1;
            const double height = 0.48 * (x * x + z * z) + 0.005 * (1 + sin(x * 60) * sin(z * 70));
            heights[row * BOWL_SAMPLES + column] = GUINT16_TO_LE((uint16_t)(height * UINT16_MAX));
        }
    }

    const char *folder = test_folder();
    test_write(folder, "bowl.r16", heights, sizeof(uint16_t) * BOWL_SAMPLES * BOWL_SAMPLES);
    g_autofree char *world =
        g_strdup_printf("{\"terrain\": {\"heightmap\": \"bowl.r16\", \"size\": [1024, 1024],"
                        " \"height\": [0, 600], \"origin\": [%.0f, -512]}}",
                        x_m - 512);
    return test_write(folder, "world.json", world, -1);
}

const char *fixture_cook(const char *source) {
    const char *cooked = test_path(test_folder(), "world.cooked");
    json_decref(test_cellar_json("cook", source, "-o", cooked, NULL));
    return cooked;
}

fixture_picture *fixture_read_png(const void *bytes, size_t size) {
    int width = 0;
    int height = 0;
    uint8_t *rgb = stbi_load_from_memory(bytes, (int)size, &width, &height, NULL, 3);
    g_assert_nonnull(rgb);

    const size_t count = (size_t)width * (size_t)height;
    fixture_picture *picture = g_malloc(sizeof(*picture) + count * sizeof(uint32_t));
    picture->width = width;
    picture->height = height;
    for (size_t i = 0; i < count; i++) {
        picture->pixels[i] = rgb[i * 3] << 16 | rgb[i * 3 + 1] << 8 | rgb[i * 3 + 2];
    }
    stbi_image_free(rgb);
    return picture;
}

uint32_t fixture_pixel(const fixture_picture *picture, double x, double y) {
    return picture->pixels[(int)(y * picture->height) * picture->width + (int)(x * picture->width)];
}

double fixture_share(const fixture_picture *picture, uint32_t color) {
    const int count = picture->width * picture->height;
    int matches = 0;
    for (int i = 0; i < count; i++) {
        matches += picture->pixels[i] == color;
    }
    return (double)matches / count;
}
