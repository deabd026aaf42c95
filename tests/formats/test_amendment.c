#include "formats/amendment.h"
#include "tests/formats/damage.h"
#include "tests/formats/tiny_world.h"
#include "tests/support/support.h"

static const char BASE[] = "the quick brown fox";
static const char OWN[] = "A slow  dog";
static const char WHOLE[] = "A slow brown dog";
enum { BASE_BYTES = sizeof(BASE) - 1, WHOLE_BYTES = sizeof(WHOLE) - 1 };

static GBytes *write_amendment(cellar_span_record last) {
    const cellar_amendment_record record = {
        .base = {.low = 1},
        .base_bytes = BASE_BYTES,
        .whole = {.magic = "CLRW", .file_bytes = sizeof(cellar_file_header) + WHOLE_BYTES},
    };
    const cellar_span_record spans[] = {{.own_bytes = 7}, {10, 2, 0}, last};
    const cellar_amendment amendment = {&record, spans, (const uint8_t *)OWN, G_N_ELEMENTS(spans),
                                        sizeof(OWN) - 1};
    const size_t size = cellar_amendment_size(&amendment);
    void *bytes = g_malloc(size);
    cellar_amendment_write(&amendment, bytes);
    return g_bytes_new_take(bytes, size);
}

static const cellar_span_record SOUND_SPAN = {.base_offset = 12, .base_bytes = 3, .own_bytes = 4};

static bool read_base(void *base_bytes, uint64_t offset, size_t size, void *out) {
    g_assert_cmpuint(offset + size, <=, *(const uint64_t *)base_bytes);
    if (offset + size > BASE_BYTES) {
        return false;
    }
    memcpy(out, BASE + offset, size);
    return true;
}

static cellar_format_status read_and_apply(void *bytes, size_t size) {
    cellar_file_header peeked;
    const bool has_peeked = cellar_amendment_peek(bytes, size, &peeked);
    cellar_amendment amendment;
    const cellar_format_status status = cellar_amendment_read(bytes, size, &amendment);
    if (status == CELLAR_FORMAT_OK) {
        g_assert_true(has_peeked);
        uint64_t base_bytes = amendment.record->base_bytes;
        g_autofree void *whole = g_malloc(peeked.file_bytes);
        cellar_amendment_apply(&amendment, read_base, &base_bytes, whole);
        g_assert_cmpmem(whole, sizeof(peeked), &peeked, sizeof(peeked));
    }
    return status;
}

static void test_spans_spell_the_whole(void) {
    size_t size = 0;
    g_autofree void *bytes = g_bytes_unref_to_data(write_amendment(SOUND_SPAN), &size);
    g_assert_cmpmem(bytes, 8, "CLRA\1\0\0\0", 8);
    cellar_amendment amendment;
    g_assert_cmpint(cellar_amendment_read(bytes, size, &amendment), ==, CELLAR_FORMAT_OK);

    char whole[sizeof(cellar_file_header) + WHOLE_BYTES];
    uint64_t base_bytes = BASE_BYTES;
    g_assert_true(cellar_amendment_apply(&amendment, read_base, &base_bytes, whole));
    g_assert_cmpmem(whole + sizeof(cellar_file_header), WHOLE_BYTES, WHOLE, WHOLE_BYTES);

    char name[CELLAR_BASE_NAME_BYTES];
    cellar_base_name(amendment.record->base, name);
    g_assert_cmpstr(name, ==, "00000000000000000000000000000001.base");
    g_assert_true(cellar_base_is_name(name));
    g_assert_false(cellar_base_is_name("data.base"));
}

static void test_damage_is_refused(void) {
    g_autoptr(GBytes) file = write_amendment(SOUND_SPAN);
    test_every_prefix_is_refused(read_and_apply, file);
    test_mutate_file(read_and_apply, file, 10000);

    /* Bytes used twice, past the base's end, too few in all, and more than it has of its own. */
    const cellar_span_record unsound[] = {{11, 3, 4}, {17, 3, 4}, {12, 2, 4}, {12, 2, 5}};
    for (size_t i = 0; i < G_N_ELEMENTS(unsound); i++) {
        g_autoptr(GBytes) spoilt = write_amendment(unsound[i]);
        g_assert_cmpint(test_read(read_and_apply, spoilt), ==, CELLAR_FORMAT_MALFORMED);
    }
}

static const cellar_manifest *earlier;
static int refused_with_twins;

static cellar_format_status check_both_ways(void *bytes, size_t size) {
    cellar_manifest manifest;
    const cellar_format_status status = cellar_manifest_view(bytes, size, &manifest);
    if (status != CELLAR_FORMAT_OK || !cellar_manifest_extends(&manifest, earlier)) {
        return status;
    }
    g_autofree uint32_t *twins = g_new(uint32_t, manifest.cell_count);
    cellar_manifest_find_twins(&manifest, earlier, twins);
    const bool is_sound = cellar_manifest_is_sound_given(&manifest, twins);
    g_assert_cmpint(is_sound, ==, cellar_manifest_is_sound(&manifest));
    refused_with_twins += !is_sound;
    return status;
}

static void test_twins_never_change_the_verdict(void) {
    const tiny_world *tiny = tiny_world_new();
    earlier = &tiny->manifest;
    g_autoptr(GBytes) file = tiny_world_manifest_file(tiny);
    test_mutate_file(check_both_ways, file, 30000);
    g_assert_cmpint(refused_with_twins, >, 0);
}

static void test_twins_are_found_after_a_shift(void) {
    const tiny_world *before = tiny_world_new();
    tiny_world *after = tiny_world_new();
    after->cells[TINY_ROOT].closure = TINY_LIST(after, TINY_COARSE_MESH);
    after->cells[TINY_FAR_LEAF] = before->cells[TINY_PIECE_LEAF];
    after->cells[TINY_PIECE_LEAF] = before->cells[TINY_TILE];
    after->cells[TINY_TILE].id++;
    g_assert_true(cellar_manifest_extends(&after->manifest, &before->manifest));
    g_assert_false(cellar_manifest_extends(&before->manifest, &after->manifest));

    uint32_t twins[TINY_CELLS];
    cellar_manifest_find_twins(&after->manifest, &before->manifest, twins);
    const uint32_t wanted[] = {CELLAR_NO_INDEX, TINY_PIECE_LEAF, TINY_TILE, CELLAR_NO_INDEX};
    g_assert_cmpmem(twins, sizeof(twins), wanted, sizeof(wanted));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/amendment/spans-spell-the-whole", test_spans_spell_the_whole);
    g_test_add_func("/amendment/damage-is-refused", test_damage_is_refused);
    g_test_add_func("/amendment/twins-never-change-the-verdict",
                    test_twins_never_change_the_verdict);
    g_test_add_func("/amendment/twins-are-found-after-a-shift", test_twins_are_found_after_a_shift);
    return g_test_run();
}
