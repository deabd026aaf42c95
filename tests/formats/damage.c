#include "tests/formats/damage.h"

#include "formats/sections.h"

enum { GROWTH_BYTES = 8, PAYLOAD_HEADER_BYTES = 64 };

uint32_t test_random(uint32_t min, uint32_t max) {
    return (uint32_t)g_test_rand_int_range((gint32)min, (gint32)max + 1);
}

void test_fill_randomly(void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)g_test_rand_int();
    }
}

static cellar_format_status read_prefix(test_reader *read, GBytes *bytes, size_t size) {
    g_autofree void *copy = g_memdup2(g_bytes_get_data(bytes, NULL), size);
    return read(copy, size);
}

cellar_format_status test_read(test_reader *read, GBytes *bytes) {
    return read_prefix(read, bytes, g_bytes_get_size(bytes));
}

void test_every_prefix_is_refused(test_reader *read, GBytes *sound) {
    g_assert_cmpint(test_read(read, sound), ==, CELLAR_FORMAT_OK);
    for (size_t size = 0; size < g_bytes_get_size(sound); size++) {
        g_assert_cmpint(read_prefix(read, sound, size), ==, CELLAR_FORMAT_TRUNCATED);
    }
}

void test_reseal(void *file, size_t size) {
    const size_t from = offsetof(cellar_file_header, file_bytes);
    ((cellar_file_header *)file)->checksum = cellar_hash_bytes((uint8_t *)file + from, size - from);
}

/* Counts, offsets and floats go wrong at their edges, which random bytes seldom hit. */
static void mutate_word(uint8_t *bytes, size_t size) {
    static const uint32_t EDGES[] = {0,          1,          2,          0xffff,     0x10000,
                                     0x7f800000, 0x7ff80000, 0x7fffffff, 0x80000000, 0xffffffff};
    uint8_t *place = bytes + sizeof(uint32_t) * test_random(0, (uint32_t)size / 4 - 1);
    uint32_t word = 0;
    memcpy(&word, place, sizeof(word));
    switch (test_random(0, 2)) {
    case 0:
        word ^= 1U << test_random(0, 31);
        break;
    case 1:
        word += test_random(0, 4) - 2;
        break;
    default:
        word = EDGES[test_random(0, G_N_ELEMENTS(EDGES) - 1)];
    }
    memcpy(place, &word, sizeof(word));
}

static void mutate(test_reader *read, GBytes *sound, int count, bool is_file) {
    const size_t size = g_bytes_get_size(sound);
    int accepted = 0;
    for (int i = 0; i < count; i++) {
        g_autofree uint8_t *copy = g_memdup2(g_bytes_get_data(sound, NULL), size);
        const bool is_in_header = !is_file && i % 2 == 0;
        for (uint32_t left = test_random(1, 3); left > 0; left--) {
            mutate_word(copy, is_in_header ? MIN(size, PAYLOAD_HEADER_BYTES) : size);
        }
        if (is_file) {
            test_reseal(copy, size);
        }
        accepted += read(copy, size) == CELLAR_FORMAT_OK;
    }
    g_assert_cmpint(accepted, >, 0);
    g_assert_cmpint(accepted, <, count);
}

void test_mutate_payload(test_reader *read, GBytes *sound, int count) {
    mutate(read, sound, count, false);
}

void test_mutate_file(test_reader *read, GBytes *sound, int count) {
    mutate(read, sound, count, true);
}

GBytes *test_grow_header(GBytes *payload) {
    size_t size = 0;
    const uint8_t *old = g_bytes_get_data(payload, &size);
    const uint32_t header_bytes = *(const uint32_t *)old;

    uint8_t *grown = g_malloc(size + GROWTH_BYTES);
    memcpy(grown, old, header_bytes);
    memset(grown + header_bytes, 0xff, GROWTH_BYTES);
    memcpy(grown + header_bytes + GROWTH_BYTES, old + header_bytes, size - header_bytes);
    *(uint32_t *)grown += GROWTH_BYTES;
    return g_bytes_new_take(grown, size + GROWTH_BYTES);
}
