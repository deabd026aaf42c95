#include "formats/rice.h"
#include "tests/formats/damage.h"
#include "tests/support/support.h"

enum { BLOCK_COUNT = 3 };

typedef struct numbers {
    int32_t at[BLOCK_COUNT][CELLAR_RICE_BLOCK];
} numbers;

/* Signed, of up to `bits` bits; in the first block one towers over the rest. */
static numbers random_numbers(uint32_t bits) {
    numbers made;
    test_fill_randomly(&made, sizeof(made));
    for (int block = 0; block < BLOCK_COUNT; block++) {
        for (int i = 0; i < CELLAR_RICE_BLOCK; i++) {
            const uint32_t own_bits = block == 0 && i > 0 ? bits / 8 : bits;
            made.at[block][i] = own_bits > 0 ? made.at[block][i] >> (32 - own_bits) : 0;
        }
    }
    return made;
}

/* Into exactly the room that the bound asks for. */
static GBytes *write_numbers(const numbers *given, uint32_t bits) {
    g_autofree uint8_t *room =
        g_malloc(BLOCK_COUNT * cellar_rice_block_bound(bits) + CELLAR_RICE_PADDING_BYTES);
    cellar_rice_writer writer = {.next = room};
    for (int block = 0; block < BLOCK_COUNT; block++) {
        cellar_rice_write(&writer, given->at[block]);
    }
    return g_bytes_new(room, (size_t)(cellar_rice_finish(&writer) - room));
}

static bool read_numbers(const void *bytes, size_t size, numbers *out) {
    g_autofree uint8_t *exact = g_memdup2(bytes, size);
    cellar_rice_reader reader = {.bytes = exact, .size = size};
    bool is_read = true;
    for (int block = 0; block < BLOCK_COUNT && is_read; block++) {
        is_read = cellar_rice_read(&reader, out->at[block]);
    }
    return is_read;
}

static void test_numbers_come_back_but_not_from_a_prefix(void) {
    for (uint32_t round = 0; round < 33 * 20; round++) {
        const uint32_t bits = round % 33;
        const numbers given = random_numbers(bits);
        g_autoptr(GBytes) stream = write_numbers(&given, bits);
        size_t size = 0;
        const void *bytes = g_bytes_get_data(stream, &size);

        numbers back;
        g_assert_true(read_numbers(bytes, size, &back));
        g_assert_cmpmem(&back, sizeof(back), &given, sizeof(given));
        for (size_t prefix = 0; prefix < size; prefix++) {
            g_assert_false(read_numbers(bytes, prefix, &back));
        }
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/rice/numbers-come-back-but-not-from-a-prefix",
                    test_numbers_come_back_but_not_from_a_prefix);
    return g_test_run();
}
