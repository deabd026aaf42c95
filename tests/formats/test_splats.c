#include "formats/mesh.h"
#include "formats/splats.h"
#include "tests/formats/damage.h"
#include "tests/formats/tiny_world.h"
#include "tests/support/support.h"

#include <math.h>

enum { COUNT = 500, HOSTILE_COUNT = 20 };

static float random_real(double min, double max) {
    return (float)g_test_rand_double_range(min, max);
}

static cellar_splat_values *random_splats(uint32_t count, double reach_m) {
    cellar_splat_values *splats = g_new(cellar_splat_values, count);
    g_test_queue_free(splats);
    for (cellar_splat_values *splat = splats; splat < splats + count; splat++) {
        for (int axis = 0; axis < 3; axis++) {
            splat->position[axis] = random_real(-reach_m, reach_m);
            splat->scale[axis] = expf(random_real(-19.9, 3));
            splat->color[axis] = random_real(-1, 3);
        }
        for (int i = 0; i < 4; i++) {
            splat->rotation[i] = random_real(-2, 2);
        }
        splat->opacity = (float)test_random(0, UINT8_MAX) / UINT8_MAX;
    }
    return splats;
}

static GBytes *encode(const cellar_splat_values *splats, uint32_t count, uint32_t flags) {
    void *payload = g_malloc(cellar_splats_encode_bound(0, count));
    return g_bytes_new_take(payload, cellar_splats_encode(splats, count, flags, payload));
}

static GBytes *encode_band(uint32_t band, const float *values, uint32_t count) {
    void *payload = g_malloc(cellar_splats_encode_bound(band, count));
    const size_t stride = cellar_splats_stride(band);
    g_autofree uint8_t *records = g_malloc(count * stride);
    cellar_splats_pack_band(band, values, CELLAR_SPLATS_MAX_BAND_VALUES, count, records, stride);
    return g_bytes_new_take(payload,
                            cellar_splats_encode_band(band, records, stride, count, payload));
}

static cellar_splats_view decode(uint32_t band, GBytes *payload, uint32_t count) {
    const size_t size = cellar_splats_decoded_size(band, count);
    void *records = g_malloc(size);
    g_test_queue_free(records);
    cellar_splats_view view;
    g_assert_cmpint(cellar_splats_decode(band, g_bytes_get_data(payload, NULL),
                                         g_bytes_get_size(payload), records, size, &view),
                    ==, CELLAR_FORMAT_OK);
    return view;
}

static cellar_splats_view round_trip(const cellar_splat_values *splats, uint32_t count) {
    g_autoptr(GBytes) payload = encode(splats, count, 0);
    return decode(0, payload, count);
}

static double degrees_between(const float given[4], const float unit[4]) {
    double dot = 0;
    double given_squares = 0;
    double unit_squares = 0;
    for (int i = 0; i < 4; i++) {
        dot += (double)given[i] * unit[i];
        given_squares += (double)given[i] * given[i];
        unit_squares += (double)unit[i] * unit[i];
    }
    g_assert_cmpfloat_with_epsilon(unit_squares, 1, 1e-5);
    return 360 / G_PI * acos(MIN(1, fabs(dot) / sqrt(given_squares * unit_squares)));
}

static void test_splats_come_back_within_their_steps(void) {
    for (int power = -3; power <= 6; power++) {
        const double reach_m = pow(10, power);
        const cellar_splat_values *splats = random_splats(COUNT, reach_m);
        g_autoptr(GBytes) payload = encode(splats, COUNT, CELLAR_SPLATS_ANTIALIASED);
        g_autoptr(GBytes) later = test_grow_header(payload);
        const cellar_splats_view view = decode(0, later, COUNT);
        g_assert_cmpuint(view.header.flags, ==, CELLAR_SPLATS_ANTIALIASED);
        for (uint32_t i = 0; i < COUNT; i++) {
            const cellar_splat_values back = cellar_splats_value(&view, i);
            for (int axis = 0; axis < 3; axis++) {
                g_assert_cmpfloat_with_epsilon(back.position[axis], splats[i].position[axis],
                                               2e-6 * reach_m);
                g_assert_cmpfloat_with_epsilon(back.scale[axis] / splats[i].scale[axis], 1, 0.012);
                g_assert_cmpfloat_with_epsilon(back.color[axis], splats[i].color[axis], 0.002);
            }
            g_assert_cmpfloat(degrees_between(splats[i].rotation, back.rotation), <, 0.3);
            g_assert_cmpfloat(back.opacity, ==, splats[i].opacity);
        }
    }
}

static void test_odd_splats_are_kept(void) {
    cellar_splat_values *splats = random_splats(2, 1);
    splats[0] = (cellar_splat_values){
        {-1000.25f, 3, 1.0f / 256}, {0, 1, 1e-12f}, {0, 0, 0, 1}, {1e9f, -1e9f, 0.5f}, 1};
    splats[1].opacity = 40;
    const cellar_splats_view view = round_trip(splats, 2);
    const cellar_splat_values back = cellar_splats_value(&view, 0);
    for (int axis = 0; axis < 3; axis++) {
        g_assert_cmpfloat(back.position[axis], ==, splats[0].position[axis]);
        g_assert_cmpfloat(back.rotation[axis], ==, 0);
    }
    g_assert_true(back.scale[0] == 0 && back.scale[2] == 0);
    g_assert_cmpfloat_with_epsilon(back.color[0], CELLAR_SPLATS_MAX_COLOR, 1e-4);
    g_assert_cmpfloat(back.color[1], ==, -CELLAR_SPLATS_MAX_COLOR);
    g_assert_cmpfloat(back.opacity, ==, 1);
    g_assert_cmpfloat_with_epsilon(cellar_splats_value(&view, 1).opacity, 40, 2);
}

static void assert_finite(const cellar_splat_values *splat) {
    g_assert_true(
        cellar_floats_are_finite(splat->position, 3) && cellar_floats_are_finite(splat->scale, 3) &&
        cellar_floats_are_finite(splat->rotation, 4) && cellar_floats_are_finite(splat->color, 3));
    g_assert_true(splat->opacity >= 0 && splat->opacity <= CELLAR_SPLATS_MAX_OPACITY);
}

static void test_any_finite_values_make_a_sound_blob(void) {
    for (int round = 0; round < 2000; round++) {
        const uint32_t count = test_random(1, 3);
        float values[3 * sizeof(cellar_splat_values) / sizeof(float)];
        test_fill_randomly(values, sizeof(values));
        for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
            values[i] = isfinite(values[i]) ? values[i] : 0;
        }
        cellar_splat_values splats[3];
        memcpy(splats, values, sizeof(splats));
        const cellar_splats_view view = round_trip(splats, count);
        const cellar_splat_values back = cellar_splats_value(&view, count - 1);
        assert_finite(&back);
    }
}

static float *random_bands(uint32_t count) {
    float *values = g_new(float, (size_t)count *CELLAR_SPLATS_MAX_BAND_VALUES);
    g_test_queue_free(values);
    for (uint32_t i = 0; i < count * CELLAR_SPLATS_MAX_BAND_VALUES; i++) {
        values[i] = random_real(-0.49, 0.49);
    }
    return values;
}

static void test_a_stray_coefficient_coarsens_only_its_splat(void) {
    float *values = random_bands(COUNT);
    values[1] = -20;
    for (uint32_t band = 1; band <= CELLAR_SPLATS_MAX_DEGREE; band++) {
        g_autoptr(GBytes) payload = encode_band(band, values, COUNT);
        const cellar_splats_view view = decode(band, payload, COUNT);
        for (uint32_t i = 0; i < COUNT; i++) {
            float back[CELLAR_SPLATS_MAX_BAND_VALUES];
            cellar_splats_band_value(&view, i, back);
            for (uint32_t k = 0; k < cellar_splats_band_values(band); k++) {
                g_assert_cmpfloat_with_epsilon(
                    back[k], values[i * CELLAR_SPLATS_MAX_BAND_VALUES + k], i == 0 ? 0.09 : 0.002);
            }
        }
    }
}

static void test_a_large_coefficient_is_kept_in_any_place(void) {
    static const float LARGE[] = {0.4962f, -0.6f, 3, -126, 1e9f};
    for (uint32_t band = 1; band <= CELLAR_SPLATS_MAX_DEGREE; band++) {
        for (uint32_t place = 0; place < cellar_splats_band_values(band); place++) {
            for (size_t i = 0; i < G_N_ELEMENTS(LARGE); i++) {
                float values[CELLAR_SPLATS_MAX_BAND_VALUES] = {0};
                values[place] = LARGE[i];
                g_autoptr(GBytes) payload = encode_band(band, values, 1);
                const cellar_splats_view view = decode(band, payload, 1);
                cellar_splats_band_value(&view, 0, values);
                const float held = MIN(LARGE[i], 126.5f);
                g_assert_cmpfloat_with_epsilon(values[place], held, fabsf(held) / 127);
            }
        }
    }
}

static int compare_x(const void *a, const void *b) {
    const float left = ((const cellar_splat_values *)a)->position[0];
    const float right = ((const cellar_splat_values *)b)->position[0];
    return (left > right) - (left < right);
}

/* Even noise, if it is in some order. */
static void test_a_splat_takes_at_most_20_bytes(void) {
    const uint32_t count = CELLAR_SPLATS_MAX_COUNT;
    cellar_splat_values *splats = random_splats(count, 10);
    qsort(splats, count, sizeof(*splats), compare_x);
    g_autoptr(GBytes) payload = encode(splats, count, 0);
    g_assert_cmpuint(g_bytes_get_size(payload), <=, 20 * count);
    g_assert_cmpuint(cellar_splats_decoded_size(0, count), ==, 20 * count);
    g_assert_cmpuint(cellar_splats_encode_bound(CELLAR_SPLATS_MAX_DEGREE, count), <=,
                     CELLAR_BLOB_MAX_BYTES);
}

static cellar_format_status read_band(uint32_t band, void *bytes, size_t size) {
    const size_t decoded_bytes = cellar_splats_decoded_size(band, HOSTILE_COUNT);
    g_autofree void *records = g_malloc(decoded_bytes);
    cellar_splats_view view;
    const cellar_format_status status =
        cellar_splats_decode(band, bytes, size, records, decoded_bytes, &view);
    for (uint32_t i = 0; status == CELLAR_FORMAT_OK && i < view.header.count; i++) {
        if (band == 0) {
            const cellar_splat_values splat = cellar_splats_value(&view, i);
            assert_finite(&splat);
        } else {
            float values[CELLAR_SPLATS_MAX_BAND_VALUES];
            cellar_splats_band_value(&view, i, values);
            g_assert_true(cellar_floats_are_finite(values, cellar_splats_band_values(band)));
        }
    }
    return status;
}

static cellar_format_status read_splats(void *bytes, size_t size) {
    return read_band(0, bytes, size);
}

static cellar_format_status read_second_band(void *bytes, size_t size) {
    return read_band(2, bytes, size);
}

static void test_damage_is_refused(void) {
    const cellar_splat_values *splats = random_splats(HOSTILE_COUNT, 10);
    g_autoptr(GBytes) payload = encode(splats, HOSTILE_COUNT, 0);
    test_every_prefix_is_refused(read_splats, payload);
    test_mutate_payload(read_splats, payload, 10000);

    g_autoptr(GBytes) band = encode_band(2, random_bands(HOSTILE_COUNT), HOSTILE_COUNT);
    test_every_prefix_is_refused(read_second_band, band);
    test_mutate_payload(read_second_band, band, 3000);

    g_autoptr(GBytes) later = encode(splats, HOSTILE_COUNT, 2 * CELLAR_SPLATS_ANTIALIASED);
    g_assert_cmpint(test_read(read_splats, later), ==, CELLAR_FORMAT_TOO_NEW);
    g_assert_cmpint(test_read(read_splats, band), ==, CELLAR_FORMAT_MALFORMED);
}

/* Its two meshes become splats, and a band of some others. */
static tiny_world *make_piece(uint32_t band, uint32_t band_count) {
    tiny_world *tiny = tiny_world_new();
    tiny->blobs[TINY_FINE_MESH].kind = CELLAR_BLOB_SPLATS;
    tiny->blobs[TINY_FINE_MESH].decoded_bytes = (uint32_t)cellar_splats_decoded_size(0, COUNT);
    tiny->blobs[TINY_COARSE_MESH].kind = cellar_splats_kind(band);
    tiny->blobs[TINY_COARSE_MESH].decoded_bytes =
        (uint32_t)cellar_splats_decoded_size(band, band_count);
    for (uint32_t i = TINY_FINE; i <= TINY_PIECE; i++) {
        tiny->parts[i].material = CELLAR_NO_INDEX;
        tiny->parts[i].triangles = 0;
    }
    return tiny;
}

static void test_a_manifests_band_must_follow_its_splats(void) {
    tiny_world *tiny = make_piece(1, COUNT);
    g_assert_true(cellar_manifest_is_sound(&tiny->manifest));
    g_assert_cmpuint(cellar_manifest_geometry_splats(&tiny->manifest, TINY_FINE), ==, COUNT);
    tiny->parts[TINY_FINE].material = 0;
    g_assert_false(cellar_manifest_is_sound(&tiny->manifest));

    tiny = make_piece(1, COUNT);
    tiny->blobs[TINY_FINE_MESH].decoded_bytes++;
    g_assert_false(cellar_manifest_is_sound(&tiny->manifest));
    g_assert_false(cellar_manifest_is_sound(&make_piece(1, COUNT - 1)->manifest));
    g_assert_false(cellar_manifest_is_sound(&make_piece(2, COUNT)->manifest));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    cellar_mesh_pin_codecs();
    g_test_add_func("/splats/come-back-within-their-steps",
                    test_splats_come_back_within_their_steps);
    g_test_add_func("/splats/odd-ones-are-kept", test_odd_splats_are_kept);
    g_test_add_func("/splats/any-finite-values-make-a-sound-blob",
                    test_any_finite_values_make_a_sound_blob);
    g_test_add_func("/splats/a-stray-coefficient-coarsens-only-its-splat",
                    test_a_stray_coefficient_coarsens_only_its_splat);
    g_test_add_func("/splats/large-coefficients", test_a_large_coefficient_is_kept_in_any_place);
    g_test_add_func("/splats/at-most-20-bytes", test_a_splat_takes_at_most_20_bytes);
    g_test_add_func("/splats/damage-is-refused", test_damage_is_refused);
    g_test_add_func("/splats/a-manifests-band-must-follow-its-splats",
                    test_a_manifests_band_must_follow_its_splats);
    return g_test_run();
}
