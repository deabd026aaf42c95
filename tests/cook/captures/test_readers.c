#include "cook/geometry/harmonics.h"
#include "cook/splats/bands.h"
#include "cook/world/asset_kind.h"
#include "tests/cook/captures/writers.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

typedef enum format {
    PLY,
    UNTIDY_PLY,
    TEXT_PLY,
    BIG_PLY,
    COMPRESSED_PLY,
    RECORDS,
    SPZ_2,
    SPZ_3,
    SPZ_4,
    ZIPPED_SOG,
    LOOSE_SOG,
    FORMAT_COUNT
} format;

typedef struct tolerance {
    double position;
    double log_scale;
    double color;
    double rotation_rad;
    double harmonics;
} tolerance;

static const tolerance EXACT = {1e-6, 1e-5, 1e-6, 2e-3, 1e-6};

/* Half a step of each format. */
static const struct {
    const char *name;
    tolerance allowed;
} FORMATS[FORMAT_COUNT] = {
    {"plain.ply", {1e-6, 1e-5, 1e-6, 2e-3, 1e-6}},
    {"untidy.ply", {1e-6, 1e-5, 1e-6, 2e-3, 1e-6}},
    {"text.ply", {1e-6, 1e-5, 1e-6, 2e-3, 1e-6}},
    {"big.ply", {1e-6, 1e-5, 1e-6, 2e-3, 1e-6}},
    {"compressed.ply", {1.5e-3, 1e-3, 3e-3, 6e-3, 0.016}},
    {"records.splat", {0, 0, 2e-3, 0.02, 0}},
    {"two.spz", {1.3e-4, 0.032, 4e-3, 0.07, 4e-3}},
    {"three.spz", {1.3e-4, 0.032, 4e-3, 6e-3, 4e-3}},
    {"four.spz", {1.3e-4, 0.032, 4e-3, 6e-3, 4e-3}},
    {"zipped.sog", {4e-5, 4e-3, 2.3e-3, 0.02, 4e-3}},
    {"meta.json", {4e-5, 4e-3, 2.3e-3, 0.02, 4e-3}},
};

static GBytes *encode(const test_splats *capture, format kind, const char *folder) {
    static const test_ply_style STYLES[] = {
        [UNTIDY_PLY] = {.untidy = true, .doubles = true},
        [TEXT_PLY] = {.untidy = true, .text = true},
        [BIG_PLY] = {.untidy = true, .big_endian = true},
    };
    if (kind <= BIG_PLY) {
        return test_splats_as_ply(capture, STYLES[kind]);
    }
    if (kind == COMPRESSED_PLY) {
        return test_splats_as_compressed_ply(capture);
    }
    if (kind == RECORDS) {
        return test_splats_as_records(capture);
    }
    if (kind <= SPZ_4) {
        return test_splats_as_spz(capture, 2 + kind - SPZ_2, false);
    }
    g_autoptr(GBytes) zip = test_splats_as_sog(capture, folder);
    g_autoptr(GFile) meta = g_file_new_for_path(test_path(folder, "meta.json"));
    return kind == ZIPPED_SOG ? g_steal_pointer(&zip) : g_file_load_bytes(meta, NULL, NULL, NULL);
}

static test_splats *read_well(const char *path, cellar_source_up up, double scale) {
    g_autoptr(GError) error = NULL;
    test_splats *capture = test_splats_read(path, up, scale, &error);
    g_assert_no_error(error);
    return capture;
}

static void assert_alike(const test_splats *read, const test_splats *made, tolerance allowed) {
    g_assert_cmpuint(read->count, ==, made->count);
    const size_t stride = cellar_capture_harmonics_stride(read->degree);
    const size_t made_stride = cellar_capture_harmonics_stride(made->degree);
    for (size_t i = 0; i < read->count; i++) {
        const cellar_splat_values *a = &read->splats[i];
        const cellar_splat_values *b = &made->splats[i];
        double cosine = (double)a->rotation[3] * b->rotation[3];
        for (int k = 0; k < 3; k++) {
            g_assert_cmpfloat(fabsf(a->position[k] - b->position[k]), <=, allowed.position);
            g_assert_cmpfloat(fabsf(logf(a->scale[k] / b->scale[k])), <=, allowed.log_scale);
            g_assert_cmpfloat(fabsf(a->color[k] - b->color[k]), <=, allowed.color);
            cosine += (double)a->rotation[k] * b->rotation[k];
        }
        g_assert_cmpfloat(fabsf(a->opacity - b->opacity), <=, allowed.color);
        g_assert_cmpfloat(fabs(cosine), >=, cos(allowed.rotation_rad / 2));
        for (size_t k = 0; k < stride; k++) {
            const float difference =
                read->harmonics[i * stride + k] - made->harmonics[i * made_stride + k];
            g_assert_cmpfloat(fabsf(difference), <=, allowed.harmonics);
        }
    }
}

static void test_every_format_gives_back_its_splats(void) {
    for (uint32_t degree = 0; degree <= 3; degree++) {
        /* More than one batch, once. */
        g_autoptr(test_splats) made = test_splats_new(degree == 1 ? 1100 : 70, degree);
        for (format kind = 0; kind < FORMAT_COUNT; kind++) {
            g_test_message("%s at degree %u", FORMATS[kind].name, degree);
            const char *folder = test_folder();
            g_autoptr(GBytes) bytes = encode(made, kind, folder);
            const char *path = test_write_bytes(folder, FORMATS[kind].name, bytes);
            g_autoptr(test_splats) read = read_well(path, CELLAR_SOURCE_UP_Y, 1);
            g_assert_cmpuint(read->degree, ==, kind == RECORDS ? 0 : degree);
            g_assert_cmpuint(read->warnings->len, ==, 0);
            g_assert_cmpuint(read->flags, ==,
                             kind >= UNTIDY_PLY && kind <= BIG_PLY ? CELLAR_SPLATS_ANTIALIASED : 0);
            assert_alike(read, made, FORMATS[kind].allowed);

            cellar_source_kind guess = CELLAR_SOURCE_DATA;
            g_assert_true(cellar_asset_kind_guess(path, &guess));
            g_assert_cmpint(guess, ==, CELLAR_SOURCE_SPLATS);
            g_autoptr(GPtrArray) side_files = cellar_capture_list_side_files(path);
            const guint image_count = degree > 0 ? 7 : 5;
            g_assert_cmpuint(side_files->len, ==, kind == LOOSE_SOG ? image_count : 0);
        }
    }
}

static test_splats *write_and_read(GBytes *taken, cellar_source_up up, double scale) {
    g_autoptr(GBytes) bytes = taken;
    return read_well(test_write_bytes(test_folder(), "capture", bytes), up, scale);
}

static void test_up_and_scale_turn_shapes_and_harmonics(void) {
    static const double BEFORE[3] = {0.48, 0.6, 0.64};
    static const double AFTER[2][3] = {{0.48, -0.6, -0.64}, {0.48, 0.64, -0.6}};
    static const double MATRICES[2][9] = {{1, 0, 0, 0, -1, 0, 0, 0, -1},
                                          {1, 0, 0, 0, 0, 1, 0, -1, 0}};
    g_autoptr(test_splats) made = test_splats_new(20, 3);
    for (int turn = 0; turn < 2; turn++) {
        const cellar_source_up up = turn == 0 ? CELLAR_SOURCE_UP_MINUS_Y : CELLAR_SOURCE_UP_Z;
        g_autoptr(test_splats) read = write_and_read(encode(made, PLY, NULL), up, 2);
        cellar_harmonics_turn turning;
        cellar_harmonics_turn_init(&turning, MATRICES[turn]);
        for (uint32_t i = 0; i < made->count; i++) {
            /* The turn is exact in floats, and the reader gives those as they are stored. */
            const size_t first = i * CELLAR_HARMONICS_MAX_VALUES;
            float turned[CELLAR_HARMONICS_MAX_VALUES];
            memcpy(turned, &made->harmonics[first], sizeof(turned));
            cellar_harmonics_turn_apply(&turning, 3, turned);
            uint8_t row[CELLAR_BANDS_MAX_ROW_BYTES];
            float stored[CELLAR_HARMONICS_MAX_VALUES];
            cellar_bands_pack(3, turned, 1, row);
            cellar_bands_unpack(3, row, stored);
            g_assert_cmpmem(&read->harmonics[first], sizeof(stored), stored, sizeof(stored));

            const test_splats exact = {.harmonics = turned, .count = 1, .degree = 3};
            double height = 0;
            for (int k = 0; k < 3; k++) {
                height += read->splats[i].position[k] * AFTER[turn][k] -
                          2 * made->splats[i].position[k] * BEFORE[k];
                g_assert_cmpfloat_with_epsilon(test_splats_tint(&exact, 0, k, AFTER[turn]),
                                               test_splats_tint(made, i, k, BEFORE), 1e-5);
            }
            g_assert_cmpfloat_with_epsilon(height, 0, 1e-5);
            g_assert_cmpfloat_with_epsilon(test_splats_variance(&read->splats[i], AFTER[turn]),
                                           4 * test_splats_variance(&made->splats[i], BEFORE),
                                           1e-7);
        }
    }
}

static void test_spz_that_says_y_down_stands_upright(void) {
    g_autoptr(test_splats) made = test_splats_new(20, 2);
    for (uint32_t version = 3; version <= 4; version++) {
        g_autoptr(test_splats) told =
            write_and_read(test_splats_as_spz(made, version, false), CELLAR_SOURCE_UP_MINUS_Y, 1);
        g_autoptr(test_splats) found =
            write_and_read(test_splats_as_spz(made, version, true), CELLAR_SOURCE_UP_Y, 1);
        assert_alike(found, told, EXACT);
    }
}

static void test_degree_4_keeps_three_bands(void) {
    static const format KINDS[] = {PLY, COMPRESSED_PLY, SPZ_4};
    g_autoptr(test_splats) made = test_splats_new(20, 4);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        g_autoptr(test_splats) read =
            write_and_read(encode(made, KINDS[i], NULL), CELLAR_SOURCE_UP_Y, 1);
        g_assert_cmpuint(read->degree, ==, 3);
        test_assert_contains(read->warnings->pdata[0], "degree 4");
        assert_alike(read, made, FORMATS[KINDS[i]].allowed);
    }
}

static void test_nans_go_and_infinite_logits_stay(void) {
    g_autoptr(test_splats) made = test_splats_new(6, 1);
    made->splats[0].position[1] = NAN;
    made->splats[1].opacity = 1;
    made->splats[2].opacity = NAN;
    made->harmonics[3 * 9 + 4] = NAN;
    made->splats[4].scale[0] = INFINITY;
    made->splats[5].opacity = 0;
    g_autoptr(test_splats) read = write_and_read(
        test_splats_as_ply(made, (test_ply_style){.flat = true}), CELLAR_SOURCE_UP_Y, 1);
    g_assert_cmpuint(read->count, ==, 2);
    test_assert_contains(read->warnings->pdata[0], "dropped 4 of its 6 splats");
    g_assert_cmpfloat(read->splats[0].opacity, ==, 1);
    g_assert_cmpfloat(read->splats[1].opacity, ==, 0);
    g_assert_cmpfloat(read->splats[1].scale[2], ==, 0);
    g_assert_cmpfloat(read->harmonics[9], ==, made->harmonics[(size_t)5 * 9]);
}

/* Floats are half a metre apart at 5,000 km, and a quarter of a millimetre at 4 km. */
static void test_doubles_that_floats_cannot_hold_are_warned_of(void) {
    g_autoptr(test_splats) made = test_splats_new(1100, 0);
    for (uint32_t i = 0; i < made->count; i++) {
        made->splats[i] = made->splats[0];
        made->splats[i].position[0] = i == 1050 ? 0.125F : 0.0625F;
    }
    made->splats[1050].position[1] = 7;
    made->splats[1050].position[2] = -3;

    test_ply_style style = {.doubles = true, .east_m = 5e6};
    g_autoptr(test_splats) far =
        write_and_read(test_splats_as_ply(made, style), CELLAR_SOURCE_UP_Y, 1);
    g_assert_cmpuint(far->warnings->len, ==, 1);
    test_assert_contains(far->warnings->pdata[0], "by up to 125 mm");
    test_assert_contains(far->warnings->pdata[0], "(5000000, 7, -3)");

    style.east_m = 4000.1;
    g_autoptr(test_splats) near =
        write_and_read(test_splats_as_ply(made, style), CELLAR_SOURCE_UP_Y, 1);
    g_assert_cmpuint(near->warnings->len, ==, 0);
}

static void assert_refused(const char *path, const char *reason) {
    g_autoptr(GError) error = NULL;
    g_assert_null(test_splats_read(path, CELLAR_SOURCE_UP_Y, 1, &error));
    g_assert_true(g_str_has_prefix(error->message, "capture: "));
    test_assert_contains(error->message, reason);
}

static void test_faults_are_named(void) {
    static const struct {
        format kind;
        const char *find;
        const char *put;
        const char *reason;
    } CASES[] = {
        {PLY, "vertex 5", "vertex 6", "promises 6 of \"vertex\", but it has room for 5"},
        {PLY, "vertex 5", "vertex 4000000000", "too many for its"},
        {PLY, "vertex 5", "vertex 0", "no splats"},
        {PLY, "vertex 5", "vertex -5", "line 3 of its header"},
        {PLY, "opacity", "alpha", "lacks the property \"opacity\""},
        {PLY, "f_rest_8", "other", "8 f_rest properties"},
        {PLY, "f_dc_0", "red", "a mesh or a point cloud"},
        {TEXT_PLY, "nan", "none", "in vertex 1, \"feature_2\" is no number"},
        {COMPRESSED_PLY, "chunk 1", "chunk 0", "need 1 chunks"},
        {SPZ_4, "NGSP\4", "NGSP\5", "SPZ version 5"},
        {LOOSE_SOG, "\"version\":2,", "", "SOG version 1"},
        {LOOSE_SOG, "\"count\":5", "\"count\":65", "does not fit the counts"},
        {LOOSE_SOG, "\"count\":5,\"bands", "\"count\":4,\"bands", "pixel 4 of 5.webp"},
        {LOOSE_SOG, "3.webp", "lost.webp", "lost.webp: cannot be read"},
    };
    g_autoptr(test_splats) made = test_splats_new(5, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const char *folder = test_folder();
        g_autoptr(GBytes) bytes = encode(made, CASES[i].kind, folder);
        g_autoptr(GString) file =
            g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
        g_assert_cmpuint(g_string_replace(file, CASES[i].find, CASES[i].put, 1), ==, 1);
        assert_refused(
            test_write(folder, FORMATS[CASES[i].kind].name, file->str, (gssize)file->len),
            CASES[i].reason);
    }
    assert_refused(test_write(test_folder(), "a.splat", "<html>Not found, not a capture.\n", 32),
                   "not splats");
}

static void test_other_files_are_not_taken_for_splats(void) {
    static const char *const FILES[][2] = {
        {"cloud.ply",
         "ply\ncomment from f_dc_0 and rot_0\nelement vertex 0\nproperty float x\nend_header\n"},
        {"mesh.ply", "ply\nelement vertex 0\nproperty float f_dc_0\nelement face 0\nproperty list "
                     "uchar int vertex_indices\nend_header\n"},
        {"meta.json", "{\"means\": 4}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        cellar_source_kind kind = CELLAR_SOURCE_SPLATS;
        cellar_asset_kind_guess(test_write(test_folder(), FILES[i][0], FILES[i][1], -1), &kind);
        g_assert_cmpint(kind, !=, CELLAR_SOURCE_SPLATS);
    }
}

static void assert_sound_or_refused(const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(test_splats) read = test_splats_read(path, CELLAR_SOURCE_UP_Z, 1, &error);
    if (read == NULL) {
        g_assert_true(g_str_has_prefix(error->message, "capture: "));
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
        return;
    }
    const double along[3] = {0.6, 0, 0.8};
    for (uint32_t i = 0; i < read->count; i++) {
        const cellar_splat_values *splat = &read->splats[i];
        double sum = test_splats_variance(splat, along);
        for (int k = 0; k < 3; k++) {
            sum += splat->position[k] + splat->color[k] + test_splats_tint(read, i, k, along);
        }
        g_assert_true(isfinite(sum) && splat->opacity >= 0 && splat->opacity <= 1);
    }
}

/* test_write() would keep each path until the end, and sync each file. */
static void overwrite(const char *path, const uint8_t *bytes, size_t size) {
    g_unlink(path);
    g_assert_true(g_file_set_contents_full(path, (const char *)bytes, (gssize)size,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void test_cut_and_mutated_files_do_no_harm(void) {
    const int rounds = g_test_thorough() ? 3000 : 80;
    g_autoptr(test_splats) made = test_splats_new(8, 1);
    for (format kind = 0; kind < FORMAT_COUNT; kind++) {
        const char *folder = test_folder();
        const char *path = test_path(folder, FORMATS[kind].name);
        g_autoptr(GBytes) whole = encode(made, kind, folder);
        const int size = (int)g_bytes_get_size(whole);
        for (int round = 0; round < rounds; round++) {
            g_autofree uint8_t *bytes = g_memdup2(g_bytes_get_data(whole, NULL), size);
            /* Text may lose its last digits, and a .splat whole records, unnoticed. */
            overwrite(path, bytes, g_test_rand_int_range(0, size - 32) | 1);
            assert_refused(path, "; ");

            const int reach = round % 2 == 0 ? size : MIN(size, 160);
            for (int change = g_test_rand_int_range(0, 4); change >= 0; change--) {
                const int value =
                    g_test_rand_bit() ? g_test_rand_int() : bytes[g_test_rand_int_range(0, size)];
                bytes[g_test_rand_int_range(0, reach)] = (uint8_t)value;
            }
            overwrite(path, bytes, size);
            assert_sound_or_refused(path);
        }
    }
}

static void test_samples_have_their_known_figures(void) {
    static const struct {
        const char *names[2];
        uint32_t count;
        double opacity;
        double red;
        double scale;
        double top;
    } SAMPLES[] = {
        {{"splats/biker/biker.compressed.ply", "splats/biker/biker.spz"},
         152746,
         0.29663,
         0.31890,
         0.0072505,
         3.18013},
        {{"splats/playbot/playbot.ply", "splats/playbot/sog/meta.json"},
         31000,
         0.78632,
         0.29768,
         0.008879,
         1.08124},
    };
    const double along[3] = {0.48, 0.6, 0.64};
    for (size_t sample = 0; sample < G_N_ELEMENTS(SAMPLES); sample++) {
        test_splats *pair[2];
        for (int i = 0; i < 2; i++) {
            const char *path = test_sample_data(SAMPLES[sample].names[i]);
            if (path == NULL) {
                return;
            }
            pair[i] = read_well(path, cellar_asset_kind_up(CELLAR_SOURCE_SPLATS, path), 1);
            g_assert_cmpuint(pair[i]->count, ==, SAMPLES[sample].count);
        }

        double opacity = 0;
        double red = 0;
        double scale = 0;
        double top = 0;
        const uint32_t count = SAMPLES[sample].count;
        for (uint32_t i = 0; i < count; i++) {
            const cellar_splat_values *a = &pair[0]->splats[i];
            const cellar_splat_values *b = &pair[1]->splats[i];
            opacity += b->opacity;
            red += b->color[0];
            scale += b->scale[0] + b->scale[1] + b->scale[2];
            top = fmax(top, b->position[1]);
            for (int k = 0; k < 3; k++) {
                g_assert_cmpfloat_with_epsilon(a->position[k], b->position[k], 1.3e-4);
                g_assert_cmpfloat_with_epsilon(a->color[k], b->color[k], 4e-3);
            }
            const double longest = fmaxf(a->scale[0], fmaxf(a->scale[1], a->scale[2]));
            g_assert_cmpfloat_with_epsilon(sqrt(test_splats_variance(a, along)),
                                           sqrt(test_splats_variance(b, along)),
                                           0.04 * longest + 5e-5);
            g_assert_cmpfloat_with_epsilon(test_splats_tint(pair[0], i, 2, along),
                                           test_splats_tint(pair[1], i, 2, along), 1e-5);
        }
        g_assert_cmpfloat_with_epsilon(opacity / count, SAMPLES[sample].opacity, 1e-4);
        g_assert_cmpfloat_with_epsilon(red / count, SAMPLES[sample].red, 1e-4);
        g_assert_cmpfloat_with_epsilon(scale / count / 3, SAMPLES[sample].scale, 1e-6);
        g_assert_cmpfloat_with_epsilon(top, SAMPLES[sample].top, 1e-4);
        test_splats_free(pair[0]);
        test_splats_free(pair[1]);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/captures/formats", test_every_format_gives_back_its_splats);
    g_test_add_func("/captures/up-and-scale", test_up_and_scale_turn_shapes_and_harmonics);
    g_test_add_func("/captures/spz-axes", test_spz_that_says_y_down_stands_upright);
    g_test_add_func("/captures/degree-4", test_degree_4_keeps_three_bands);
    g_test_add_func("/captures/nans", test_nans_go_and_infinite_logits_stay);
    g_test_add_func("/captures/far-doubles", test_doubles_that_floats_cannot_hold_are_warned_of);
    g_test_add_func("/captures/faults", test_faults_are_named);
    g_test_add_func("/captures/other-files", test_other_files_are_not_taken_for_splats);
    g_test_add_func("/captures/mutations", test_cut_and_mutated_files_do_no_harm);
    g_test_add_func("/captures/samples", test_samples_have_their_known_figures);
    return g_test_run();
}
