/* CSV as people and spreadsheets save it, read a row at a time.
 *
 *     g_autoptr(cellar_table) table = cellar_table_open(&desc, report);
 *     int x_column = cellar_table_find_column(table, "x");
 *     while (cellar_table_next(table)) {
 *         double x = 0;
 *         if (cellar_table_number(table, x_column, &x)) { ... }
 *     }
 *
 * Faults go to the report with file and line, and reading goes on, so that one run finds them all.
 * Threads: use a table from one thread at a time; separate tables share no state. */
#ifndef CELLAR_COOK_WORLD_TABLE_H
#define CELLAR_COOK_WORLD_TABLE_H

#include "cook/world/report.h"
#include "cook/world/text.h"

enum {
    CELLAR_TABLE_NO_COLUMN = -1,
    CELLAR_TABLE_MAX_COLUMNS = 16384, /* As wide as a spreadsheet. */
    CELLAR_TABLE_MAX_ROW_BYTES = 1 << 20,
};

/* Everything here is borrowed until the table is freed. Lists are lower case and end with NULL. */
typedef struct cellar_table_desc {
    const void *bytes;
    size_t size;
    const char *name;                    /* For messages. */
    const char *const *required_columns; /* The header is the first line that has them all. */
    const char *const *number_columns;   /* Their values settle what "1,234" means in this file. */
} cellar_table_desc;

/* How the file was saved, so that it can be saved that way again. */
typedef struct cellar_table_dialect {
    cellar_text_form form;
    char separator;
    const char *line_end; /* Static: "\n", "\r\n" or "\r". */
    bool decimal_comma;
} cellar_table_dialect;

/* Where a row lies in cellar_table_source(), without its line end. */
typedef struct cellar_table_span {
    size_t offset;
    size_t size;
} cellar_table_span;

typedef struct cellar_table cellar_table;

/* NULL, with an error in `report`, when the bytes are not text or have no usable header.
 * The report is borrowed until the table is freed. */
cellar_table *cellar_table_open(const cellar_table_desc *desc, cellar_report *report);
void cellar_table_free(cellar_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_table, cellar_table_free)

/* Names are trimmed and in lower case. A column may have an empty name. */
int cellar_table_column_count(const cellar_table *table);
const char *cellar_table_column_name(const cellar_table *table, int column);
int cellar_table_find_column(const cellar_table *table, const char *name);

/* Moves to the next row, past blank and malformed ones and repeats of the header. */
bool cellar_table_next(cellar_table *table);

/* Makes the row that starts there, in cellar_table_source(), the next. */
void cellar_table_seek(cellar_table *table, size_t offset, uint32_t line);

/* The line, from 1, on which the row starts; before the first row, the header's. */
uint32_t cellar_table_line(const cellar_table *table);

/* The cell as trimmed UTF-8 with "\n" line ends, valid until the next row. It is empty for
 * CELLAR_TABLE_NO_COLUMN and past the end of a short row. */
const char *cellar_table_text(const cellar_table *table, int column);

/* The same, except that "1,5" becomes "1.5" in a file with decimal commas. */
const char *cellar_table_value(cellar_table *table, int column);

/* Reads a finite number. An empty cell leaves *value as it is, unless the column is required.
 * Returns false after reporting a cell that is missing, no number, or ambiguous. */
bool cellar_table_number(cellar_table *table, int column, double *value);

cellar_table_dialect cellar_table_find_dialect(cellar_table *table);

/* The whole file as UTF-8, which the table owns, and the current row's place in it. */
GBytes *cellar_table_source(const cellar_table *table);
cellar_table_span cellar_table_row_span(const cellar_table *table);

#endif
