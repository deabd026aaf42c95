#include "formats/blob.h"
#include "formats/mesh.h"
#include "tests/formats/damage.h"
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

enum { ALL_CHANNELS = 15, LATTICE_LOG2 = -10, HOSTILE_VERTICES = 20, HOSTILE_TRIANGLES = 12 };

/* Just large enough for its vertices to be guessed. */
enum { SHEET_SIDE = 32 };

static void random_direction(float out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = (float)g_test_rand_double_range(-1, 1);
    }
}

static double degrees_between(const float a[3], const float b[3]) {
    const double dot = (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2];
    const double lengths = hypot(hypot(a[0], a[1]), a[2]) * hypot(hypot(b[0], b[1]), b[2]);
    return acos(fmin(dot / lengths, 1)) * 180 / G_PI;
}

static cellar_mesh_source random_mesh(uint32_t channels, uint32_t vertex_count,
                                      uint32_t triangles) {
    cellar_packed_vertex *vertices = g_new0(cellar_packed_vertex, vertex_count);
    uint32_t *indices = g_new(uint32_t, 3 * triangles);
    g_test_queue_free(vertices);
    g_test_queue_free(indices);

    for (cellar_packed_vertex *vertex = vertices; vertex < vertices + vertex_count; vertex++) {
        test_fill_randomly(vertex->position, sizeof(vertex->position));
        test_fill_randomly(vertex->uv0, sizeof(vertex->uv0));
        test_fill_randomly(vertex->uv1, sizeof(vertex->uv1));
        test_fill_randomly(vertex->color, sizeof(vertex->color));
        test_fill_randomly(vertex->normal, 2);
        test_fill_randomly(vertex->tangent, 2);
        vertex->tangent[3] = g_test_rand_bit() ? 127 : -127;
    }
    for (uint32_t i = 0; i < 3 * triangles; i++) {
        indices[i] = test_random(0, vertex_count - 1);
    }
    return (cellar_mesh_source){channels,      LATTICE_LOG2, vertex_count,
                                3 * triangles, vertices,     indices};
}

/* A sheet of `side` by `side` vertices, numbered as they are first used, on which every channel
 * slopes evenly but for a noise of up to `roughness`. */
static cellar_mesh_source sheet(uint32_t channels, uint32_t side, uint32_t roughness) {
    cellar_mesh_source source = random_mesh(channels, side * side, 2 * (side - 1) * (side - 1));
    cellar_packed_vertex *vertices = (cellar_packed_vertex *)source.vertices;
    for (uint32_t i = 0; i < source.vertex_count; i++) {
        const int32_t x = (int32_t)(i % side);
        const int32_t z = (int32_t)(i / side);
        vertices[i] = (cellar_packed_vertex){
            .position = {700 * x - 9000, 31 * x - 57 * z + (int32_t)test_random(0, roughness),
                         500 * z},
            .normal = {(int8_t)(x - 20), (int8_t)(z - 20)},
            .uv0 = {900 * x, 900 * z},
            .color = {(uint8_t)(110 + x), 0, 255, 255},
            .tangent = {127, 0, 0, -127},
            .uv1 = {-400 * x, 300 * z},
        };
    }

    uint32_t *indices = (uint32_t *)source.indices;
    for (uint32_t quad = 0; quad < (side - 1) * (side - 1); quad++) {
        const uint32_t at = quad / (side - 1) * side + quad % (side - 1);
        const uint32_t corners[6] = {at, at + side, at + 1, at + 1, at + side, at + side + 1};
        memcpy(&indices[6 * quad], corners, sizeof(corners));
    }

    /* In the order of first use, as the cook leaves them. */
    g_autofree cellar_packed_vertex *by_row =
        g_memdup2(vertices, source.vertex_count * sizeof(*vertices));
    g_autofree uint32_t *places = g_new0(uint32_t, source.vertex_count); /* Each plus 1. */
    uint32_t used = 0;
    for (uint32_t i = 0; i < source.index_count; i++) {
        if (places[indices[i]] == 0) {
            vertices[used++] = by_row[indices[i]];
            places[indices[i]] = used;
        }
        indices[i] = places[indices[i]] - 1;
    }
    return source;
}

static GBytes *encode(const cellar_mesh_source *source) {
    g_autofree void *room = g_malloc(cellar_mesh_encode_bound(source));
    return g_bytes_new(room, cellar_mesh_encode(source, room));
}

static void assert_direction(const uint8_t *decoded, const int8_t packed[4]) {
    const int8_t *bytes = (const int8_t *)decoded;
    float wanted[3];
    cellar_mesh_unpack_direction(packed, wanted);
    for (int axis = 0; axis < 3; axis++) {
        g_assert_cmpfloat_with_epsilon(bytes[axis], wanted[axis] * 127, 0.501);
    }
    g_assert_cmpint(bytes[3], ==, packed[3]);
}

static void assert_steps(const uint8_t *decoded, const int32_t *steps, int count, double step) {
    for (int i = 0; i < count; i++) {
        g_assert_cmpfloat(((const float *)decoded)[i], ==, (float)(steps[i] * step));
    }
}

static void assert_vertex(uint32_t channels, const uint8_t *vertex,
                          const cellar_packed_vertex *packed) {
    const cellar_vertex_offsets at = cellar_mesh_offsets(channels);
    assert_steps(vertex, packed->position, 3, ldexp(1, LATTICE_LOG2));
    assert_direction(vertex + at.normal, packed->normal);
    if (channels & CELLAR_MESH_HAS_UV0) {
        assert_steps(vertex + at.uv0, packed->uv0, 2, 1.0 / CELLAR_MESH_UV_STEPS);
    }
    if (channels & CELLAR_MESH_HAS_UV1) {
        assert_steps(vertex + at.uv1, packed->uv1, 2, 1.0 / CELLAR_MESH_UV_STEPS);
    }
    if (channels & CELLAR_MESH_HAS_COLOR) {
        g_assert_cmpmem(vertex + at.color, 4, packed->color, 4);
    }
    if (channels & CELLAR_MESH_HAS_TANGENT) {
        assert_direction(vertex + at.tangent, packed->tangent);
    }
}

/* The codec may start a triangle at any corner, but keeps its winding. */
static bool is_same_triangle(const uint16_t a[3], const uint32_t b[3]) {
    for (int turn = 0; turn < 3; turn++) {
        if (a[0] == b[turn] && a[1] == b[(turn + 1) % 3] && a[2] == b[(turn + 2) % 3]) {
            return true;
        }
    }
    return false;
}

static void assert_decodes_to(GBytes *payload, const cellar_mesh_source *source) {
    const size_t size =
        cellar_mesh_decoded_size(source->channels, source->vertex_count, source->index_count);
    g_autofree void *decoded = g_malloc(size);
    cellar_mesh_view mesh;
    g_assert_cmpint(cellar_mesh_decode(g_bytes_get_data(payload, NULL), g_bytes_get_size(payload),
                                       decoded, size, &mesh),
                    ==, CELLAR_FORMAT_OK);

    g_assert_cmpuint(mesh.vertex_count, ==, source->vertex_count);
    g_assert_cmpuint(mesh.index_count, ==, source->index_count);
    const size_t stride = cellar_mesh_offsets(mesh.channels).stride;
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        assert_vertex(source->channels, mesh.vertices + i * stride, &source->vertices[i]);
    }
    for (uint32_t i = 0; i < mesh.index_count; i += 3) {
        g_assert_true(is_same_triangle(&mesh.indices[i], &source->indices[i]));
    }
}

static cellar_format_status read_sized(void *bytes, size_t size, size_t decoded_bytes) {
    g_autofree void *decoded = g_malloc(decoded_bytes);
    cellar_mesh_view mesh = {0};
    const cellar_format_status status =
        cellar_mesh_decode(bytes, size, decoded, decoded_bytes, &mesh);
    for (uint32_t i = 0; i < mesh.index_count; i++) {
        g_assert_cmpuint(mesh.indices[i], <, mesh.vertex_count);
        const size_t offset = mesh.indices[i] * (size_t)cellar_mesh_offsets(mesh.channels).stride;
        g_assert_true(cellar_floats_are_finite((const float *)(mesh.vertices + offset), 3));
    }
    return status;
}

static cellar_format_status read_mesh(void *bytes, size_t size) {
    return read_sized(
        bytes, size,
        cellar_mesh_decoded_size(ALL_CHANNELS, HOSTILE_VERTICES, 3 * HOSTILE_TRIANGLES));
}

static cellar_format_status read_sheet(void *bytes, size_t size) {
    return read_sized(bytes, size,
                      cellar_mesh_decoded_size(ALL_CHANNELS, SHEET_SIDE * SHEET_SIDE,
                                               6 * (SHEET_SIDE - 1) * (SHEET_SIDE - 1)));
}

static void test_every_set_of_channels_round_trips(void) {
    for (uint32_t i = 0; i < 8 * (ALL_CHANNELS + 1); i++) {
        const cellar_mesh_source source =
            random_mesh(i % (ALL_CHANNELS + 1), test_random(1, 300), test_random(1, 300));
        g_autoptr(GBytes) payload = encode(&source);
        g_autoptr(GBytes) later = test_grow_header(payload);
        assert_decodes_to(payload, &source);
        assert_decodes_to(later, &source);
    }
}

static void test_surfaces_round_trip_whatever_they_hold(void) {
    for (uint32_t channels = 0; channels <= ALL_CHANNELS; channels++) {
        const uint32_t count = test_random(1024, 1200);
        const cellar_mesh_source sources[] = {
            random_mesh(channels, count, 2 * count),
            sheet(channels, test_random(SHEET_SIDE, 40), 1u << test_random(0, 30)),
        };
        for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
            g_autoptr(GBytes) payload = encode(&sources[i]);
            assert_decodes_to(payload, &sources[i]);
        }
    }
}

/* An index costs a byte a triangle, and a noise of 8 bits must cost those. Without the guesses,
 * each of the twelve sloping values would add a byte or more. */
static void test_a_smooth_surface_costs_little_more_than_its_noise(void) {
    const cellar_mesh_source source = sheet(ALL_CHANNELS, 64, 255);
    g_autoptr(GBytes) payload = encode(&source);
    g_assert_cmpuint(g_bytes_get_size(payload), <, 7 * source.vertex_count);
}

static void assert_fits_a_blob(uint32_t vertex_count) {
    const cellar_mesh_source source =
        random_mesh(ALL_CHANNELS, vertex_count, CELLAR_MESH_MAX_TRIANGLES);
    g_autoptr(GBytes) payload = encode(&source);
    assert_decodes_to(payload, &source);
    g_assert_cmpuint(g_bytes_get_size(payload), <=, CELLAR_BLOB_MAX_BYTES);
    g_assert_cmpuint(
        cellar_mesh_decoded_size(ALL_CHANNELS, source.vertex_count, source.index_count), <=,
        CELLAR_BLOB_MAX_BYTES);
}

static void test_the_largest_mesh_fits_a_blob(void) {
    assert_fits_a_blob(CELLAR_MESH_MAX_VERTICES);
    /* The most that count as a connected surface. */
    assert_fits_a_blob(CELLAR_MESH_MAX_TRIANGLES * 2 / 3);
}

static void test_directions_keep_within_a_degree(void) {
    float direction[3];
    float back[3];
    int8_t packed[2];
    for (int i = 0; i < 20000; i++) {
        random_direction(direction);
        cellar_mesh_pack_direction(direction, packed);
        cellar_mesh_unpack_direction(packed, back);
        g_assert_cmpfloat(degrees_between(direction, back), <, 1);
    }

    cellar_mesh_pack_direction((const float[3]){NAN, 0, 0}, packed);
    cellar_mesh_unpack_direction(packed, back);
    g_assert_cmpfloat_with_epsilon(back[1], 1, 1e-6);
}

static void test_damage_is_refused(void) {
    const cellar_mesh_source source =
        random_mesh(ALL_CHANNELS, HOSTILE_VERTICES, HOSTILE_TRIANGLES);
    g_autoptr(GBytes) payload = encode(&source);
    test_every_prefix_is_refused(read_mesh, payload);
    test_mutate_payload(read_mesh, payload, 10000);
}

static void test_a_damaged_surface_is_refused(void) {
    const cellar_mesh_source source = sheet(ALL_CHANNELS, SHEET_SIDE, 255);
    g_autoptr(GBytes) payload = encode(&source);
    test_every_prefix_is_refused(read_sheet, payload);
    test_mutate_payload(read_sheet, payload, 1000);
}

static void test_a_later_channel_is_refused(void) {
    const cellar_mesh_source source =
        random_mesh(2 * ALL_CHANNELS + 1, HOSTILE_VERTICES, HOSTILE_TRIANGLES);
    g_autoptr(GBytes) payload = encode(&source);
    g_assert_cmpint(test_read(read_mesh, payload), ==, CELLAR_FORMAT_TOO_NEW);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    cellar_mesh_pin_codecs();
    g_test_add_func("/mesh/every-set-of-channels-round-trips",
                    test_every_set_of_channels_round_trips);
    g_test_add_func("/mesh/surfaces-round-trip-whatever-they-hold",
                    test_surfaces_round_trip_whatever_they_hold);
    g_test_add_func("/mesh/a-smooth-surface-costs-little-more-than-its-noise",
                    test_a_smooth_surface_costs_little_more_than_its_noise);
    g_test_add_func("/mesh/a-damaged-surface-is-refused", test_a_damaged_surface_is_refused);
    g_test_add_func("/mesh/the-largest-mesh-fits-a-blob", test_the_largest_mesh_fits_a_blob);
    g_test_add_func("/mesh/directions-keep-within-a-degree", test_directions_keep_within_a_degree);
    g_test_add_func("/mesh/damage-is-refused", test_damage_is_refused);
    g_test_add_func("/mesh/a-later-channel-is-refused", test_a_later_channel_is_refused);
    return g_test_run();
}
