#include "formats/link.h"
#include "tests/formats/damage.h"
#include "tests/support/support.h"

static GBytes *encode(cellar_link_message message) {
    const size_t size = cellar_link_size(&message);
    void *bytes = g_malloc(size);
    cellar_link_write(&message, bytes);
    return g_bytes_new_take(bytes, size);
}

/* Uses the message as a peer would. */
static cellar_format_status read_message(void *bytes, size_t size) {
    cellar_link_message message;
    size_t used = 0;
    const cellar_format_status status = cellar_link_read(bytes, size, &message, &used);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    g_autoptr(GBytes) again = encode(message);
    g_assert_cmpuint(used, <=, size);
    g_assert_cmpmem(bytes, used, g_bytes_get_data(again, NULL), g_bytes_get_size(again));

    for (size_t i = 0; i < cellar_link_list_count(&message); i++) {
        if (message.kind == CELLAR_LINK_WANT) {
            cellar_link_want_at(&message, i);
        } else if (message.kind == CELLAR_LINK_WITHDRAW || message.kind == CELLAR_LINK_MISSING) {
            cellar_link_hash_at(&message, i);
        }
    }
    if (message.kind == CELLAR_LINK_CHUNK) {
        g_autofree void *plain = g_malloc(message.record.chunk.plain_bytes);
        return cellar_link_unpack_chunk(&message, plain);
    }
    return CELLAR_FORMAT_OK;
}

static void test_every_kind_survives_damage(void) {
    uint8_t tail[48];
    test_fill_randomly(tail, sizeof(tail));
    const uint8_t plain[300] = {1, 2, 3};
    uint8_t packed[sizeof(plain)];
    const size_t packed_bytes = cellar_link_pack_chunk(plain, sizeof(plain), packed);
    const cellar_link_hello hello = {{'C', 'L', 'R', 'L'}, CELLAR_LINK_VERSION, 0};
    const cellar_link_message messages[] = {
        {CELLAR_LINK_HELLO, {.hello = hello}, tail, 20},
        {CELLAR_LINK_FETCH, {.fetch = {{1, 2}, CELLAR_LINK_CHUNK_BYTES}}, NULL, 0},
        {.kind = CELLAR_LINK_WANT, .tail = tail, .tail_bytes = 48},
        {.kind = CELLAR_LINK_WITHDRAW, .tail = tail, .tail_bytes = 32},
        {CELLAR_LINK_ACK, {.ack = {3, 4.5}}, NULL, 0},
        {CELLAR_LINK_WELCOME, {.hello = hello}, NULL, 0},
        {CELLAR_LINK_REFUSAL, {.refusal = {CELLAR_LINK_REFUSED_TOKEN, 0}}, tail, 9},
        {CELLAR_LINK_GENERATION, {.generation = {{1, 2}, 300}}, NULL, 0},
        {CELLAR_LINK_CHUNK, {.chunk = {{1, 2}, 0, sizeof(plain), 0}}, packed, packed_bytes},
        {CELLAR_LINK_BATCH, {.batch = {1, 0, 9}}, NULL, 0},
        {CELLAR_LINK_BLOB, {.blob = {5, 6}}, tail, 41},
        {.kind = CELLAR_LINK_MISSING, .tail = tail, .tail_bytes = 16},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(messages); i++) {
        g_autoptr(GBytes) bytes = encode(messages[i]);
        g_assert_cmpint(test_read(read_message, bytes), ==, CELLAR_FORMAT_OK);
        test_every_prefix_is_refused(read_message, bytes);
        test_mutate_payload(read_message, bytes, 2000);
    }
}

static void test_a_long_message_is_refused_by_its_header(void) {
    cellar_link_message message;
    size_t used = 0;
    cellar_link_header header = {CELLAR_LINK_BLOB, sizeof(cellar_hash) + CELLAR_BLOB_MAX_BYTES};
    g_assert_cmpint(cellar_link_read(&header, sizeof(header), &message, &used), ==,
                    CELLAR_FORMAT_TRUNCATED);
    header.body_bytes++;
    g_assert_cmpint(cellar_link_read(&header, sizeof(header), &message, &used), ==,
                    CELLAR_FORMAT_MALFORMED);

    const cellar_link_header later = {999, 0};
    g_assert_cmpint(cellar_link_read(&later, sizeof(later), &message, &used), ==, CELLAR_FORMAT_OK);
    g_assert_cmpuint(used, ==, sizeof(later));
}

static void test_a_chunk_comes_back_whether_or_not_it_shrinks(void) {
    for (size_t random_bytes = 0; random_bytes <= 500; random_bytes += 250) {
        uint8_t plain[500] = {0};
        uint8_t packed[sizeof(plain)];
        uint8_t back[sizeof(plain)];
        test_fill_randomly(plain, random_bytes);
        const size_t size = cellar_link_pack_chunk(plain, sizeof(plain), packed);
        g_assert_true((size < sizeof(plain)) == (random_bytes < sizeof(plain)));
        const cellar_link_message chunk = {
            CELLAR_LINK_CHUNK, {.chunk.plain_bytes = sizeof(plain)}, packed, size};
        g_assert_cmpint(cellar_link_unpack_chunk(&chunk, back), ==, CELLAR_FORMAT_OK);
        g_assert_cmpmem(plain, sizeof(plain), back, sizeof(back));
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/link/damage", test_every_kind_survives_damage);
    g_test_add_func("/link/lengths", test_a_long_message_is_refused_by_its_header);
    g_test_add_func("/link/chunks", test_a_chunk_comes_back_whether_or_not_it_shrinks);
    return g_test_run();
}
