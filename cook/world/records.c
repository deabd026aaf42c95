#include "cook/world/records.h"

#include <string.h>

#include "cook/world/table.h"

enum { FIRST_CELL_CAPACITY = 16, BYTE_ORDER_MARK = 0xFEFF, ZERO_WIDTH_SPACE = 0x200B };

/* The padding that libcsv allows around quotes. A tab may be the separator instead. */
static int is_space_character(unsigned char character) {
    return character == ' ';
}

static void start_parser(cellar_records *records) {
    /* Lenient parsing would let one stray quote swallow the following rows in silence. */
    csv_init(&records->parser, CSV_STRICT | CSV_REPALL_NL);
    csv_set_delim(&records->parser, (unsigned char)records->separator);
    if (records->separator == '\t') {
        csv_set_space_func(&records->parser, is_space_character);
    }
}

void cellar_records_init(cellar_records *records, GBytes *text, char separator,
                         cellar_text_place place) {
    *records = (cellar_records){.separator = separator, .start = place, .next = place};
    records->text = g_bytes_get_data(text, &records->size);
    records->cells = g_string_new(NULL);
    start_parser(records);
}

void cellar_records_clear(cellar_records *records) {
    if (records->cells != NULL) {
        csv_free(&records->parser);
        g_string_free(records->cells, TRUE);
        g_free(records->cell_offsets);
    }
    *records = (cellar_records){0};
}

static bool is_padding(const char *text) {
    if (g_ascii_isgraph(*text)) {
        return false;
    }
    gunichar character = g_utf8_get_char(text);
    return g_unichar_isspace(character) || character == BYTE_ORDER_MARK ||
           character == ZERO_WIDTH_SPACE;
}

static void take_cell(void *bytes, size_t size, void *data) {
    cellar_records *records = data;
    const char *start = size > 0 ? bytes : "";
    const char *end = start + size;
    while (start < end && is_padding(start)) {
        start = g_utf8_next_char(start);
    }
    while (start < end && !g_ascii_isgraph(end[-1]) && is_padding(g_utf8_prev_char(end))) {
        end = g_utf8_prev_char(end);
    }

    if (records->cell_count == records->cell_capacity) {
        records->cell_capacity = MAX(FIRST_CELL_CAPACITY, records->cell_capacity * 2);
        records->cell_offsets = g_renew(uint32_t, records->cell_offsets, records->cell_capacity);
    }
    records->cell_offsets[records->cell_count++] = (uint32_t)records->cells->len;
    if (start < end) {
        records->used_count = records->cell_count;
    }
    g_string_append_len(records->cells, start, end - start);
    g_string_append_c(records->cells, '\0');
}

static void end_record(G_GNUC_UNUSED int terminator, void *data) {
    cellar_records *records = data;
    records->complete = true;
}

cellar_text_place cellar_text_next_line(const char *text, size_t size, cellar_text_place place,
                                        size_t *end_offset) {
    size_t offset = place.offset;
    while (offset < size && text[offset] != '\n' && text[offset] != '\r') {
        offset++;
    }
    *end_offset = offset;

    if (offset < size && text[offset] == '\r') {
        offset++;
    }
    if (offset < size && text[offset] == '\n') {
        offset++;
    }
    return (cellar_text_place){offset, place.line + 1};
}

static bool feed(cellar_records *records, const char *text, size_t size) {
    return csv_parse(&records->parser, text, size, take_cell, end_record, records) == size;
}

/* libcsv gets a line at a time and always "\n" after it. That yields line numbers, and the same
 * cells from every kind of line end. */
static cellar_record_status feed_lines(cellar_records *records) {
    while (!records->complete) {
        size_t offset = records->next.offset;
        if (offset == records->size) {
            return CELLAR_RECORD_UNCLOSED_QUOTE;
        }

        records->next = cellar_text_next_line(records->text, records->size, records->next,
                                              &records->end_offset);
        if (records->end_offset - records->start.offset > CELLAR_TABLE_MAX_ROW_BYTES) {
            bool first_line = offset == records->start.offset;
            return first_line ? CELLAR_RECORD_TOO_LONG : CELLAR_RECORD_UNCLOSED_QUOTE;
        }
        if (!feed(records, records->text + offset, records->end_offset - offset) ||
            !feed(records, "\n", 1)) {
            return CELLAR_RECORD_STRAY_QUOTE;
        }
    }
    return CELLAR_RECORD_OK;
}

static void empty_record(cellar_records *records) {
    g_string_truncate(records->cells, 0);
    records->cell_count = 0;
    records->used_count = 0;
    records->complete = false;
}

cellar_record_status cellar_records_next(cellar_records *records) {
    empty_record(records);
    if (records->next.offset == records->size) {
        return CELLAR_RECORD_END;
    }

    records->start = records->next;
    cellar_record_status status = feed_lines(records);
    if (status != CELLAR_RECORD_OK) {
        empty_record(records);
        csv_free(&records->parser);
        start_parser(records);
    }
    return status;
}

const char *cellar_records_cell(const cellar_records *records, int index) {
    if (index < 0 || index >= records->used_count) {
        return "";
    }
    return records->cells->str + records->cell_offsets[index];
}
