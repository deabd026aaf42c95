#include <string.h>
#include <zlib.h>

#include "cook/terrain/heightmap.h"
#include "tests/cook/world/reading.h"

static cellar_source_terrain describe(const char *name, uint32_t columns, uint32_t rows) {
    return (cellar_source_terrain){
        .heightmap = {.name = name},
        .size_m = {100, 30},
        .height_m = {-10, 500},
        .samples = {columns, rows},
    };
}

static double height_at(const cellar_heightmap *map, uint32_t column, uint32_t row) {
    return map->offset_m + map->scale_m * cellar_heightmap_row(map, row)[column];
}

static void append_word(GByteArray *file, uint32_t word) {
    word = GUINT32_TO_BE(word);
    g_byte_array_append(file, (const uint8_t *)&word, sizeof word);
}

static void append_chunk(GByteArray *file, const char *type, const uint8_t *data, size_t size) {
    append_word(file, size);
    g_byte_array_append(file, (const uint8_t *)type, 4);
    g_byte_array_append(file, data, size);
    append_word(file, crc32(0, file->data + file->len - size - 4, size + 4));
}

/* A grey picture of 3 by 2, whose rows each start with their filter. */
static GByteArray *write_png(uint8_t bits, const uint8_t *rows, size_t size) {
    GByteArray *file = g_byte_array_new();
    g_byte_array_append(file, (const uint8_t *)"\x89PNG\r\n\x1A\n", 8);
    append_chunk(file, "IHDR", (uint8_t[13]){[3] = 3, [7] = 2, bits}, 13);

    uint8_t packed[64];
    uLongf packed_size = sizeof packed;
    g_assert_cmpint(compress(packed, &packed_size, rows, size), ==, Z_OK);
    append_chunk(file, "IDAT", packed, packed_size);
    append_chunk(file, "IEND", packed, 0);
    return file;
}

static const uint8_t SHALLOW_ROWS[] = {0, 0, 0, 255, 0, 51, 0, 0};
static const uint8_t DEEP_ROWS[] = {0, 0, 0, 0, 1, 255, 255, 0, 51, 51, 0, 0, 0, 0};

static void assert_ground(const void *bytes, size_t size, cellar_source_terrain terrain,
                          double step_m) {
    g_autoptr(cellar_report) report = cellar_report_new();
    g_autoptr(cellar_heightmap) map =
        cellar_heightmap_read(g_bytes_new(bytes, size), &terrain, report);
    test_assert_no_error(report);
    g_assert_true(map->columns == 3 && map->rows == 2);
    g_assert_true(map->spacing_m[0] == 50 && map->spacing_m[1] == 30);
    g_assert_cmpfloat_with_epsilon(height_at(map, 0, 0), -10, 1e-9);
    g_assert_cmpfloat_with_epsilon(height_at(map, 1, 0), -10 + step_m, 1e-9);
    g_assert_cmpfloat_with_epsilon(height_at(map, 2, 0), 500, 1e-9);
    g_assert_cmpfloat_with_epsilon(height_at(map, 0, 1), 92, 1e-9);
}

static void test_every_format_gives_the_same_metres(void) {
    g_autoptr(GByteArray) shallow = write_png(8, SHALLOW_ROWS, sizeof SHALLOW_ROWS);
    g_autoptr(GByteArray) deep = write_png(16, DEEP_ROWS, sizeof DEEP_ROWS);
    const uint8_t raw[] = {0, 0, 1, 0, 255, 255, 51, 51, 0, 0, 0, 0};
    assert_ground(shallow->data, shallow->len, describe("h.png", 0, 0), 0);
    assert_ground(deep->data, deep->len, describe("h.png", 0, 0), 510.0 / 65535);
    assert_ground(raw, sizeof raw, describe("h.R16", 3, 2), 510.0 / 65535);
}

static void test_voids_are_filled_from_their_rim(void) {
    enum { SIDE = 12 };
    uint16_t file[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        bool is_void = i % SIDE > 2 && i % SIDE < 9 && i / SIDE < 8;
        file[i] = GUINT16_TO_BE(is_void ? INT16_MIN : 10 * (i % SIDE) - 50);
    }

    g_autoptr(cellar_report) report = cellar_report_new();
    cellar_source_terrain terrain = describe("N00E000.hgt", 0, 0);
    g_autoptr(cellar_heightmap) map =
        cellar_heightmap_read(g_bytes_new(file, sizeof file), &terrain, report);
    test_assert_warning(report, "48 voids");
    g_assert_cmpfloat(height_at(map, 0, 0), ==, -50);
    for (int i = 0; i < SIDE * SIDE; i++) {
        g_assert_cmpfloat_with_epsilon(height_at(map, i % SIDE, i / SIDE), 10 * (i % SIDE) - 50, 6);
    }
}

static void assert_refused(const char *bytes, size_t size, cellar_source_terrain terrain,
                           const char *cause) {
    g_autoptr(cellar_report) report = cellar_report_new();
    g_assert_null(cellar_heightmap_read(g_bytes_new(bytes, size), &terrain, report));
    test_assert_error(report, cause);
}

static void test_a_wrong_file_is_refused_with_its_cause(void) {
    assert_refused("", 0, describe("h.png", 0, 0), "h.png: the file is empty");
    assert_refused("12345678", 8, describe("h.tif", 0, 0), "export it as 16-bit PNG");
    assert_refused("123456789012", 12, describe("h.raw", 0, 0), "\"samples\": [columns, rows]");
    assert_refused("12345678", 8, describe("h.raw", 3, 2), "of 16 bits take 12");
    assert_refused("12", 2, describe("h.r16", 0, 0), "1 by 1 samples");
    assert_refused("\x80\0\x80\0\x80\0\x80\0", 8, describe("h.hgt", 0, 0),
                   "every sample is a void");
}

static void test_swapped_bytes_get_a_warning(void) {
    uint16_t file[64 * 64];
    for (int swapped = 0; swapped < 2; swapped++) {
        for (int i = 0; i < 64 * 64; i++) {
            uint16_t sample = 20000 + 90 * (i % 64);
            file[i] = swapped ? GUINT16_TO_BE(sample) : GUINT16_TO_LE(sample);
        }
        g_autoptr(cellar_report) report = cellar_report_new();
        cellar_source_terrain terrain = describe("h.raw", 0, 0);
        cellar_heightmap_free(
            cellar_heightmap_read(g_bytes_new(file, sizeof file), &terrain, report));
        g_assert_cmpuint(cellar_report_count(report, CELLAR_SEVERITY_WARNING), ==, swapped);
    }
}

static void test_a_damaged_png_is_never_misread(void) {
    g_autoptr(GByteArray) file = write_png(16, DEEP_ROWS, sizeof DEEP_ROWS);
    cellar_source_terrain terrain = describe("h.png", 0, 0);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GBytes) damaged = test_mutate(file->data, file->len);
        size_t size = 0;
        const void *bytes = g_bytes_get_data(damaged, &size);
        g_autoptr(cellar_report) report = cellar_report_new();
        g_autoptr(cellar_heightmap) map =
            cellar_heightmap_read(g_bytes_new(bytes, size), &terrain, report);
        if (map == NULL) {
            test_assert_error(report, "h.png: ");
        } else {
            assert_ground(bytes, size, terrain, 510.0 / 65535);
        }
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/heightmap/formats", test_every_format_gives_the_same_metres);
    g_test_add_func("/heightmap/voids", test_voids_are_filled_from_their_rim);
    g_test_add_func("/heightmap/wrong", test_a_wrong_file_is_refused_with_its_cause);
    g_test_add_func("/heightmap/swapped", test_swapped_bytes_get_a_warning);
    g_test_add_func("/heightmap/damaged", test_a_damaged_png_is_never_misread);
    return g_test_run();
}
