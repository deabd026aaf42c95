#include "formats/blob.h"
#include "formats/pak.h"
#include "tests/formats/damage.h"
#include "tests/support/support.h"

static const char BLOBS[] = "thirteen byte";

static GBytes *write_pak(const char *blobs, cellar_pak_record *record) {
    const size_t size = cellar_pak_size(strlen(blobs));
    void *file = g_malloc(size);
    *record = cellar_pak_write(blobs, strlen(blobs), file);
    return g_bytes_new_take(file, size);
}

static cellar_format_status read_pak(void *bytes, size_t size) {
    cellar_pak_record record;
    g_bytes_unref(write_pak(BLOBS, &record));
    return cellar_pak_check(&record, bytes, size);
}

/* Games store these, so no release may change them. */
static void test_hashes_are_pinned(void) {
    g_assert_cmphex(cellar_hash_name("", 0), ==, 0x2d06800538d394c2);
    g_assert_cmphex(cellar_hash_name("abc", 3), ==, 0x78af5f94892f3950);

    char text[CELLAR_HASH_TEXT_BYTES];
    cellar_hash_format(cellar_hash_bytes("abc", 3), text);
    g_assert_cmpstr(text, ==, "06b05ab6733a618578af5f94892f3950");
}

static void test_hashes_sort_as_their_text(void) {
    for (int i = 0; i < 1000; i++) {
        const cellar_hash a = {test_random(0, 2), test_random(0, 2)};
        const cellar_hash b = {test_random(0, 2), test_random(0, 2)};
        char text[2][CELLAR_HASH_TEXT_BYTES];
        cellar_hash_format(a, text[0]);
        cellar_hash_format(b, text[1]);
        const int order = strcmp(text[0], text[1]);
        g_assert_cmpint(cellar_hash_compare(a, b), ==, CLAMP(order, -1, 1));
        g_assert_cmpint(cellar_hash_equal(a, b), ==, order == 0);
    }
}

static void test_blobs_lie_where_the_manifest_says(void) {
    cellar_pak_record record;
    g_autoptr(GBytes) file = write_pak(BLOBS, &record);
    const char *bytes = g_bytes_get_data(file, NULL);
    g_assert_cmpmem(bytes, 8, "CLRP\1\0\0\0", 8);
    g_assert_cmpmem(bytes + CELLAR_PAK_BLOBS_OFFSET, strlen(BLOBS), BLOBS, strlen(BLOBS));
    g_assert_cmpuint(record.file_bytes, ==, g_bytes_get_size(file));
}

static void test_any_flipped_bit_or_other_pak_is_refused(void) {
    cellar_pak_record record;
    g_autoptr(GBytes) file = write_pak(BLOBS, &record);
    test_every_prefix_is_refused(read_pak, file);

    const size_t size = g_bytes_get_size(file);
    for (size_t bit = 0; bit < size * 8; bit++) {
        g_autofree uint8_t *copy = g_memdup2(g_bytes_get_data(file, NULL), size);
        copy[bit / 8] ^= 1U << bit % 8;
        g_assert_cmpint(read_pak(copy, size), !=, CELLAR_FORMAT_OK);
    }

    g_autoptr(GBytes) other = write_pak("thirteen bits", &record);
    g_assert_cmpint(test_read(read_pak, other), ==, CELLAR_FORMAT_BAD_CHECKSUM);
    g_autoptr(GBytes) text = g_bytes_new_static(BLOBS, sizeof(BLOBS));
    g_assert_cmpint(test_read(read_pak, text), ==, CELLAR_FORMAT_WRONG_KIND);
}

static void test_only_our_names_count_as_paks(void) {
    cellar_pak_record record;
    g_bytes_unref(write_pak(BLOBS, &record));
    char name[CELLAR_PAK_NAME_BYTES];
    cellar_pak_name(&record, name);
    g_assert_true(cellar_pak_is_name(name));

    g_autofree char *backup = g_strconcat(name, "~", NULL);
    g_assert_false(cellar_pak_is_name(backup));
    g_assert_false(cellar_pak_is_name(name + 1));
    g_assert_false(cellar_pak_is_name("music.pak"));
    g_assert_false(cellar_pak_is_name(""));
}

static void test_blobs_round_trip_and_never_grow(void) {
    bool was_used[2] = {false, false};
    for (int i = 0; i < 300; i++) {
        const size_t size = i < 20 ? (size_t)i + 1 : test_random(1, 3000);
        g_autofree uint8_t *payload = g_malloc0(size);
        g_autofree uint8_t *stored = g_malloc(size);
        g_autofree uint8_t *back = g_malloc(size);
        test_fill_randomly(payload, i % 2 == 0 ? size : size / 4);

        const cellar_blob_record blob =
            cellar_blob_pack(CELLAR_BLOB_DATA, payload, size, size, stored);
        was_used[blob.codec] = true;
        g_assert_cmpuint(blob.stored_bytes, <=, size);
        g_assert_cmpint(cellar_blob_unpack(&blob, stored, back), ==, CELLAR_FORMAT_OK);
        g_assert_cmpmem(back, size, payload, size);

        stored[test_random(0, blob.stored_bytes - 1)] ^= 1;
        g_assert_cmpint(cellar_blob_unpack(&blob, stored, back), ==, CELLAR_FORMAT_BAD_CHECKSUM);
    }
    g_assert_true(was_used[CELLAR_CODEC_NONE] && was_used[CELLAR_CODEC_LZ4]);
}

static void test_a_wrong_size_or_later_codec_is_refused(void) {
    const uint8_t payload[100] = {0};
    uint8_t stored[sizeof(payload)];
    uint8_t back[sizeof(payload) + 1];
    cellar_blob_record blob =
        cellar_blob_pack(CELLAR_BLOB_DATA, payload, sizeof(payload), sizeof(payload), stored);

    blob.payload_bytes = sizeof(payload) + 1;
    g_assert_cmpint(cellar_blob_unpack(&blob, stored, back), ==, CELLAR_FORMAT_MALFORMED);
    blob.payload_bytes = sizeof(payload) - 1;
    g_assert_cmpint(cellar_blob_unpack(&blob, stored, back), ==, CELLAR_FORMAT_MALFORMED);
    blob.codec = CELLAR_CODEC_LZ4 + 1;
    g_assert_cmpint(cellar_blob_unpack(&blob, stored, back), ==, CELLAR_FORMAT_TOO_NEW);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/pak/hashes-are-pinned", test_hashes_are_pinned);
    g_test_add_func("/pak/hashes-sort-as-their-text", test_hashes_sort_as_their_text);
    g_test_add_func("/pak/blobs-lie-where-the-manifest-says",
                    test_blobs_lie_where_the_manifest_says);
    g_test_add_func("/pak/any-flipped-bit-or-other-pak-is-refused",
                    test_any_flipped_bit_or_other_pak_is_refused);
    g_test_add_func("/pak/only-our-names-count-as-paks", test_only_our_names_count_as_paks);
    g_test_add_func("/pak/blobs-round-trip-and-never-grow", test_blobs_round_trip_and_never_grow);
    g_test_add_func("/pak/a-wrong-size-or-later-codec-is-refused",
                    test_a_wrong_size_or_later_codec_is_refused);
    return g_test_run();
}
