/* Splits UTF-8 CSV into records with libcsv, and knows where each lies. */
#ifndef CELLAR_COOK_WORLD_RECORDS_H
#define CELLAR_COOK_WORLD_RECORDS_H

#include <csv.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum cellar_record_status {
    CELLAR_RECORD_OK,
    CELLAR_RECORD_END,
    CELLAR_RECORD_STRAY_QUOTE,
    CELLAR_RECORD_UNCLOSED_QUOTE,
    CELLAR_RECORD_TOO_LONG,
} cellar_record_status;

typedef struct cellar_text_place {
    size_t offset;
    uint32_t line;
} cellar_text_place;

typedef struct cellar_records {
    const char *text;
    size_t size;
    char separator;
    cellar_text_place start; /* Of the current record. */
    size_t end_offset;       /* Of the current record, before its line end. */
    cellar_text_place next;

    struct csv_parser parser;
    bool complete;
    GString *cells; /* Each is terminated. */
    uint32_t *cell_offsets;
    int cell_count;
    int cell_capacity;
    int used_count; /* Up to the last cell that is not empty. */
} cellar_records;

/* The text is borrowed until cellar_records_clear(). Reading starts at `place`. */
void cellar_records_init(cellar_records *records, GBytes *text, char separator,
                         cellar_text_place place);
void cellar_records_clear(cellar_records *records);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_records, cellar_records_clear)

/* After a fault the record is empty, and reading goes on at the line after it. */
cellar_record_status cellar_records_next(cellar_records *records);

/* Trimmed; empty for an index that the record lacks. */
const char *cellar_records_cell(const cellar_records *records, int index);

/* The start of the line after the one at `place`; *end_offset is where that one's text ends. */
cellar_text_place cellar_text_next_line(const char *text, size_t size, cellar_text_place place,
                                        size_t *end_offset);

#endif
