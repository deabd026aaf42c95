/* The trace's pieces and records. */
#include "formats/trace.h"
#include "tests/formats/damage.h"
#include "tests/support/support.h"

#include <limits.h>
#include <math.h>

static const char MANIFEST[] = "not a multiple of 8";
static const uint32_t POSE[] = {12, 1, 2};

static const cellar_trace_record RECORDS[] = {
    {.kind = CELLAR_TRACE_MOUNT, .subject = 3, .tail = "town", .tail_bytes = 5},
    {.kind = CELLAR_TRACE_POSE, .subject = 256, .tail = POSE, .tail_bytes = sizeof(POSE)},
    {.kind = CELLAR_TRACE_BAD_BLOB, .flaw = {"a.pak", 64, 9, 5}, .tail = "torn", .tail_bytes = 5},
    {.kind = CELLAR_TRACE_READ, .read = {.end_s = 2, .offset = 7}, .tail = "a", .tail_bytes = 2},
    {.kind = CELLAR_TRACE_FRAME, .frame = {.now_s = 1.5, .budget_ms = INFINITY, .flags = 3}},
    {.kind = CELLAR_TRACE_END},
};

static GByteArray *new_file(void) {
    const cellar_trace_header header = cellar_trace_make_header();
    return g_byte_array_append(g_byte_array_new(), (const guint8 *)&header, sizeof(header));
}

static void add_piece(GByteArray *file, const char *tag, const void *bytes, size_t size) {
    const guint8 zeros[CELLAR_TRACE_ALIGNMENT] = {0};
    const cellar_trace_piece piece = cellar_trace_make_piece(tag, bytes, (uint32_t)size);
    g_byte_array_append(file, (const guint8 *)&piece, sizeof(piece));
    g_byte_array_append(file, bytes, (guint)size);
    g_byte_array_append(file, zeros, (guint)cellar_trace_padding(size));
}

static GByteArray *write_records(void) {
    GByteArray *records = g_byte_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(RECORDS); i++) {
        const guint offset = records->len;
        g_byte_array_set_size(records, offset + (guint)cellar_trace_record_size(&RECORDS[i]));
        cellar_trace_record_write(&RECORDS[i], records->data + offset);
    }
    return records;
}

/* The records, a manifest, and the records again. `ends` gets where each piece ends. */
static GByteArray *write_file(size_t ends[3]) {
    g_autoptr(GByteArray) records = write_records();
    GByteArray *file = new_file();
    add_piece(file, CELLAR_TRACE_TAG_RECORDS, records->data, records->len);
    ends[0] = file->len;
    add_piece(file, CELLAR_TRACE_TAG_MANIFEST, MANIFEST, sizeof(MANIFEST));
    ends[1] = file->len;
    add_piece(file, CELLAR_TRACE_TAG_RECORDS, records->data, records->len);
    ends[2] = file->len;
    return file;
}

static void assert_promises(const cellar_trace_record *record) {
    if (record->kind == CELLAR_TRACE_MOUNT || record->kind == CELLAR_TRACE_READ) {
        g_assert_cmpuint(strlen(record->tail), <, record->tail_bytes);
    } else if (record->kind == CELLAR_TRACE_POSE) {
        g_assert_cmpuint(*(const uint32_t *)record->tail, ==, record->tail_bytes);
    } else if (record->kind == CELLAR_TRACE_BAD_BLOB) {
        g_assert_nonnull(memchr(record->flaw.file, 0, sizeof(record->flaw.file)));
    } else if (record->kind == CELLAR_TRACE_FRAME) {
        g_assert_true(isfinite(record->frame.now_s) && isfinite(record->frame.start_s));
        g_assert_cmpfloat(record->frame.budget_ms, >=, 0);
    }
}

/* Reads a copy of exactly that size. */
static cellar_format_status count_records(const void *bytes, size_t size, size_t *count) {
    g_autofree void *copy = g_memdup2(bytes, size);
    cellar_trace_reader reader = cellar_trace_open(copy, size);
    cellar_trace_record record;
    for (*count = 0; cellar_trace_next(&reader, &record); (*count)++) {
        assert_promises(&record);
    }
    return reader.status;
}

static void test_records_come_back_as_written(void) {
    size_t ends[3];
    g_autoptr(GByteArray) file = write_file(ends);
    cellar_trace_reader reader = cellar_trace_open(file->data, file->len);
    cellar_trace_record record;
    for (size_t i = 0; i < G_N_ELEMENTS(RECORDS); i++) {
        g_assert_true(cellar_trace_next(&reader, &record));
        g_assert_cmpuint(record.kind, ==, RECORDS[i].kind);
        g_assert_cmpmem(&record.frame, sizeof(record.frame), &RECORDS[i].frame,
                        sizeof(record.frame));
        g_assert_cmpmem(record.tail, record.tail_bytes, RECORDS[i].tail, RECORDS[i].tail_bytes);
    }
    g_assert_true(cellar_trace_next(&reader, &record));
    g_assert_cmpuint(record.kind, ==, CELLAR_TRACE_MANIFEST);
    g_assert_cmpmem(record.tail, record.tail_bytes, MANIFEST, sizeof(MANIFEST));
}

static void test_every_prefix_gives_its_whole_pieces(void) {
    size_t ends[3];
    g_autoptr(GByteArray) file = write_file(ends);
    const size_t piece_counts[] = {G_N_ELEMENTS(RECORDS), 1, G_N_ELEMENTS(RECORDS)};
    for (size_t size = 0; size <= file->len; size++) {
        size_t expected = 0;
        bool is_between_pieces = size == sizeof(cellar_trace_header);
        for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
            expected += size >= ends[i] ? piece_counts[i] : 0;
            is_between_pieces |= size == ends[i];
        }
        size_t count = 0;
        g_assert_cmpint(count_records(file->data, size, &count), ==,
                        is_between_pieces ? CELLAR_FORMAT_OK : CELLAR_FORMAT_TRUNCATED);
        g_assert_cmpuint(count, ==, expected);
    }
}

static void test_unwritten_blocks_at_the_end_are_a_cut(void) {
    size_t ends[3];
    g_autoptr(GByteArray) file = write_file(ends);
    memset(file->data + ends[1], 0, ends[2] - ends[1]);
    size_t count = 0;
    g_assert_cmpint(count_records(file->data, file->len, &count), ==, CELLAR_FORMAT_TRUNCATED);
    g_assert_cmpuint(count, ==, G_N_ELEMENTS(RECORDS) + 1);
}

static void test_every_flipped_bit_is_damage_and_no_cut(void) {
    size_t ends[3];
    g_autoptr(GByteArray) file = write_file(ends);
    for (size_t bit = 0; bit < (size_t)file->len * CHAR_BIT; bit++) {
        const guint8 mask = (guint8)(1U << bit % CHAR_BIT);
        file->data[bit / CHAR_BIT] ^= mask;
        size_t count = 0;
        const cellar_format_status status = count_records(file->data, file->len, &count);
        g_assert_cmpint(status, !=, CELLAR_FORMAT_OK);
        g_assert_cmpint(status, !=, CELLAR_FORMAT_TRUNCATED);
        file->data[bit / CHAR_BIT] ^= mask;
    }
}

/* Seals the records in a piece, so that the checksum does not shield the checks behind it. */
static cellar_format_status read_sealed(void *records, size_t size) {
    g_autoptr(GByteArray) file = new_file();
    add_piece(file, CELLAR_TRACE_TAG_RECORDS, records, size);
    size_t count = 0;
    return count_records(file->data, file->len, &count);
}

static void test_mutated_records_are_refused_or_sound(void) {
    g_autoptr(GBytes) records = g_byte_array_free_to_bytes(write_records());
    test_mutate_payload(read_sealed, records, 20000);
}

static void test_what_a_later_writer_adds_is_skipped(void) {
    const struct {
        uint16_t kind;
        uint16_t field_bytes;
        uint32_t tail_bytes;
        uint64_t fields[2];
        char tail[8];
    } records[] = {{999, 16, 3, {1, 2}, "new"}, {CELLAR_TRACE_MOUNT, 16, 4, {7, 8}, "mod"}};
    g_autoptr(GByteArray) file = new_file();
    add_piece(file, "NEXT", "later", 5);
    add_piece(file, CELLAR_TRACE_TAG_RECORDS, records, sizeof(records));

    cellar_trace_reader reader = cellar_trace_open(file->data, file->len);
    cellar_trace_record record;
    g_assert_true(cellar_trace_next(&reader, &record));
    g_assert_cmpuint(record.subject, ==, 7);
    g_assert_cmpstr(record.tail, ==, "mod");
    g_assert_false(cellar_trace_next(&reader, &record));
    g_assert_cmpint(reader.status, ==, CELLAR_FORMAT_OK);

    file->data[offsetof(cellar_trace_header, version)]++;
    g_assert_cmpint(cellar_trace_open(file->data, file->len).status, ==, CELLAR_FORMAT_TOO_NEW);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/trace/records-come-back-as-written", test_records_come_back_as_written);
    g_test_add_func("/trace/every-prefix-gives-its-whole-pieces",
                    test_every_prefix_gives_its_whole_pieces);
    g_test_add_func("/trace/unwritten-blocks-at-the-end-are-a-cut",
                    test_unwritten_blocks_at_the_end_are_a_cut);
    g_test_add_func("/trace/every-flipped-bit-is-damage-and-no-cut",
                    test_every_flipped_bit_is_damage_and_no_cut);
    g_test_add_func("/trace/mutated-records-are-refused-or-sound",
                    test_mutated_records_are_refused_or_sound);
    g_test_add_func("/trace/what-a-later-writer-adds-is-skipped",
                    test_what_a_later_writer_adds_is_skipped);
    return g_test_run();
}
