#include "cook/world/table.h"

#include <math.h>
#include <string.h>

#include "cook/world/number.h"
#include "cook/world/records.h"
#include "cook/world/table_header.h"

/* The decimal marks that the file's numbers prove, as "0,5" does and "1,234" does not. */
typedef struct mark_evidence {
    bool gathered;
    bool point;
    bool comma;
} mark_evidence;

struct cellar_table {
    cellar_table_desc desc;
    cellar_report *report;
    GBytes *text;
    cellar_text_form form;
    cellar_table_header header;
    int column_count;
    bool has_unnamed_column;
    int first_required_column;
    cellar_text_place first_row;
    const char *line_end;
    cellar_records records;
    mark_evidence evidence;
    GString *value;
};

static const char *find_line_end(const cellar_records *records) {
    size_t size = records->next.offset - records->end_offset;
    if (size == 2) {
        return "\r\n";
    }
    return size == 1 && records->text[records->end_offset] == '\r' ? "\r" : "\n";
}

/* Skipping what looks like a row as a title would lose it in silence. */
static void check_title(cellar_table *table) {
    g_auto(cellar_records) title = {0};
    cellar_records_init(&title, table->text, table->header.separator,
                        (cellar_text_place){.line = 1});
    while (title.next.offset < table->header.place.offset) {
        cellar_records_next(&title);
        guint numbers = 0;
        for (int column = 0; column < title.used_count; column++) {
            const char *cell = cellar_records_cell(&title, column);
            double value = 0;
            numbers +=
                cellar_number_parse(cell, '.', &value) || cellar_number_parse(cell, ',', &value);
        }
        if (numbers > 1 && numbers + 1 >= g_strv_length((GStrv)table->desc.required_columns)) {
            cellar_report_error(table->report, table->desc.name, title.start.line,
                                "this row is above the header on line %u; move the header up",
                                table->header.place.line);
        }
    }
}

cellar_table *cellar_table_open(const cellar_table_desc *desc, cellar_report *report) {
    g_autoptr(cellar_table) table = g_new0(cellar_table, 1);
    table->desc = *desc;
    table->report = report;
    table->value = g_string_new(NULL);
    table->text = cellar_text_decode(desc->bytes, desc->size, desc->name, &table->form, report);
    if (table->text == NULL ||
        !cellar_table_header_find(table->text, desc, &table->header, report)) {
        return NULL;
    }

    table->column_count = (int)g_strv_length(table->header.columns);
    table->has_unnamed_column = cellar_table_find_column(table, "") != CELLAR_TABLE_NO_COLUMN;
    table->first_required_column = cellar_table_find_column(table, desc->required_columns[0]);
    check_title(table);

    cellar_records_init(&table->records, table->text, table->header.separator, table->header.place);
    cellar_records_next(&table->records);
    table->first_row = table->records.next;
    table->line_end = find_line_end(&table->records);
    return g_steal_pointer(&table);
}

void cellar_table_free(cellar_table *table) {
    if (table == NULL) {
        return;
    }
    cellar_records_clear(&table->records);
    g_strfreev(table->header.columns);
    g_clear_pointer(&table->text, g_bytes_unref);
    g_string_free(table->value, TRUE);
    g_free(table);
}

int cellar_table_column_count(const cellar_table *table) {
    return table->column_count;
}

const char *cellar_table_column_name(const cellar_table *table, int column) {
    return column >= 0 && column < table->column_count ? table->header.columns[column] : "";
}

int cellar_table_find_column(const cellar_table *table, const char *name) {
    for (int column = 0; column < table->column_count; column++) {
        if (strcmp(table->header.columns[column], name) == 0) {
            return column;
        }
    }
    return CELLAR_TABLE_NO_COLUMN;
}

static const char *describe_fault(cellar_record_status status) {
    switch (status) {
    case CELLAR_RECORD_STRAY_QUOTE:
        return "a quotation mark is out of place; put the whole cell in quotes, "
               "and double each quote inside it";
    case CELLAR_RECORD_UNCLOSED_QUOTE:
        return "a quotation mark is never closed; close it or remove it";
    default:
        return "the row is over the limit of 1 MiB; move long text into a data asset";
    }
}

/* Files that were joined end to end have one. */
static bool is_repeated_header(const cellar_table *table) {
    const char *first_required = cellar_table_text(table, table->first_required_column);
    if (g_ascii_strcasecmp(first_required, table->desc.required_columns[0]) != 0) {
        return false;
    }

    for (int column = 0; column < table->column_count; column++) {
        g_autofree char *name = cellar_table_header_name(cellar_table_text(table, column));
        if (strcmp(name, table->header.columns[column]) != 0) {
            return false;
        }
    }
    return true;
}

static void warn_of_unnamed_cells(cellar_table *table) {
    for (int column = 0; column < table->column_count; column++) {
        if (*table->header.columns[column] == '\0' && *cellar_table_text(table, column) != '\0') {
            cellar_report_warning(table->report, table->desc.name, table->header.place.line,
                                  "column %d has no name, so its values are left out; name it",
                                  column + 1);
        }
    }
}

static bool accept_row(cellar_table *table) {
    if (table->records.used_count == 0 || is_repeated_header(table)) {
        return false;
    }
    if (table->records.used_count > table->column_count) {
        cellar_report_error(table->report, table->desc.name, cellar_table_line(table),
                            "the row has %d cells but the header names %d; name every column, "
                            "and put quotes around a cell that holds the separator",
                            table->records.used_count, table->column_count);
        return false;
    }
    if (table->has_unnamed_column) {
        warn_of_unnamed_cells(table);
    }
    return true;
}

bool cellar_table_next(cellar_table *table) {
    while (true) {
        cellar_record_status status = cellar_records_next(&table->records);
        if (status == CELLAR_RECORD_END) {
            return false;
        }
        if (status != CELLAR_RECORD_OK) {
            cellar_report_error(table->report, table->desc.name, cellar_table_line(table), "%s",
                                describe_fault(status));
        } else if (accept_row(table)) {
            return true;
        }
    }
}

void cellar_table_seek(cellar_table *table, size_t offset, uint32_t line) {
    table->records.next = (cellar_text_place){offset, line};
}

uint32_t cellar_table_line(const cellar_table *table) {
    return table->records.start.line;
}

const char *cellar_table_text(const cellar_table *table, int column) {
    return cellar_records_cell(&table->records, column);
}

static void weigh_cell(mark_evidence *evidence, const char *cell) {
    double value = 0;
    bool with_point = cellar_number_parse(cell, '.', &value);
    bool with_comma = cellar_number_parse(cell, ',', &value);
    evidence->point |= with_point && !with_comma;
    evidence->comma |= with_comma && !with_point;
}

static void weigh_rows(cellar_table *table) {
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(int));
    for (const char *const *name = table->desc.number_columns; name && *name != NULL; name++) {
        int column = cellar_table_find_column(table, *name);
        g_array_append_val(columns, column);
    }

    g_auto(cellar_records) rows = {0};
    cellar_records_init(&rows, table->text, table->header.separator, table->first_row);
    while (cellar_records_next(&rows) != CELLAR_RECORD_END) {
        for (guint i = 0; i < columns->len; i++) {
            int column = g_array_index(columns, int, i);
            weigh_cell(&table->evidence, cellar_records_cell(&rows, column));
        }
    }
}

/* This reads the file a second time, so it waits until a cell calls for it. */
static mark_evidence gather_evidence(cellar_table *table) {
    if (!table->evidence.gathered) {
        table->evidence.gathered = true;
        /* Between commas, only a quoted cell can hold one. */
        char sign_of_comma = table->header.separator == ',' ? '"' : ',';
        if (table->header.separator == ';' ||
            memchr(table->records.text, sign_of_comma, table->records.size) != NULL) {
            weigh_rows(table);
        }
    }
    return table->evidence;
}

/* Spreadsheets separate with semicolons exactly where the comma is the decimal mark. */
static bool uses_decimal_comma(cellar_table *table) {
    mark_evidence evidence = gather_evidence(table);
    return !evidence.point && (evidence.comma || table->header.separator == ';');
}

static bool uses_decimal_point(cellar_table *table) {
    return !gather_evidence(table).comma && !uses_decimal_comma(table);
}

const char *cellar_table_value(cellar_table *table, int column) {
    const char *text = cellar_table_text(table, column);
    const char *comma = strchr(text, ',');
    double number = 0;
    if (comma == NULL || strchr(text, '.') != NULL || !cellar_number_parse(text, ',', &number) ||
        !uses_decimal_comma(table)) {
        return text;
    }

    g_string_assign(table->value, text);
    table->value->str[comma - text] = '.';
    return table->value->str;
}

static bool read_number(cellar_table *table, int column, const char *text, double *value) {
    double with_point = 0;
    double with_comma = 0;
    bool point_fits = cellar_number_parse(text, '.', &with_point);
    /* The usual cell of the usual file, which no other reading can overturn. */
    if (point_fits && strchr(text, ',') == NULL && uses_decimal_point(table)) {
        *value = with_point;
        return true;
    }

    bool comma_fits = cellar_number_parse(text, ',', &with_comma);
    const char *name = cellar_table_column_name(table, column);
    if (!point_fits && !comma_fits) {
        cellar_report_error(table->report, table->desc.name, cellar_table_line(table),
                            "%s is \"%.80s\", which is not a number; write one like 12.5", name,
                            text);
        return false;
    }
    if (!point_fits || !comma_fits || with_point == with_comma) {
        *value = point_fits ? with_point : with_comma;
        return true;
    }

    /* Only a mark that the file uses for decimals is believed; nothing proves it groups digits. */
    if (strchr(text, ',') != NULL && uses_decimal_comma(table)) {
        *value = with_comma;
        return true;
    }
    cellar_report_error(table->report, table->desc.name, cellar_table_line(table),
                        "%s is \"%s\", whose mark could be for decimals or for thousands; "
                        "leave out thousands marks, or add a fourth decimal",
                        name, text);
    return false;
}

bool cellar_table_number(cellar_table *table, int column, double *value) {
    const char *text = cellar_table_text(table, column);
    const char *name = cellar_table_column_name(table, column);
    if (*text == '\0') {
        if (*name == '\0' || !g_strv_contains(table->desc.required_columns, name)) {
            return true;
        }
        cellar_report_error(table->report, table->desc.name, cellar_table_line(table),
                            "%s is empty; give it a number", name);
        return false;
    }

    double number = 0;
    if (!read_number(table, column, text, &number)) {
        return false;
    }
    if (!isfinite(number)) {
        cellar_report_error(table->report, table->desc.name, cellar_table_line(table),
                            "%s is %s, which is too large; write a smaller number", name, text);
        return false;
    }
    *value = number;
    return true;
}

cellar_table_dialect cellar_table_find_dialect(cellar_table *table) {
    return (cellar_table_dialect){
        .form = table->form,
        .separator = table->header.separator,
        .line_end = table->line_end,
        .decimal_comma = uses_decimal_comma(table),
    };
}

GBytes *cellar_table_source(const cellar_table *table) {
    return table->text;
}

cellar_table_span cellar_table_row_span(const cellar_table *table) {
    size_t offset = table->records.start.offset;
    return (cellar_table_span){offset, table->records.end_offset - offset};
}
