#include "cook/world/table_header.h"

#include <string.h>

#include "cook/world/suggest.h"

/* Titles and notes take a few lines; searching a whole file that has no header would be slow. */
enum { MAX_TITLE_LINES = 100 };

static const char SEPARATORS[] = {',', ';', '\t', '|'};

char *cellar_table_header_name(const char *cell) {
    /* Not g_utf8_strdown(), which gives "ID" a dotless i in a Turkish locale. */
    GString *name = g_string_new(NULL);
    for (const char *next = cell; *next != '\0'; next = g_utf8_next_char(next)) {
        g_string_append_unichar(name, g_unichar_tolower(g_utf8_get_char(next)));
    }
    return g_string_free(name, FALSE);
}

static GStrv read_columns(GBytes *text, cellar_text_place place, char separator) {
    g_auto(cellar_records) records = {0};
    cellar_records_init(&records, text, separator, place);
    cellar_records_next(&records);

    GStrv columns = g_new0(char *, (size_t)records.used_count + 1);
    for (int i = 0; i < records.used_count; i++) {
        columns[i] = cellar_table_header_name(cellar_records_cell(&records, i));
    }
    return columns;
}

static guint count_present(const char *const *wanted, GStrv columns) {
    guint count = 0;
    for (; *wanted != NULL; wanted++) {
        count += g_strv_contains((const char *const *)columns, *wanted) ? 1 : 0;
    }
    return count;
}

/* The first line, under any separator, with the most required columns. Returns how many it has. */
static guint find_likeliest(GBytes *text, const char *const *required, cellar_table_header *best) {
    gsize size = 0;
    const char *characters = g_bytes_get_data(text, &size);
    guint required_count = g_strv_length((GStrv)required);
    guint best_count = 0;
    cellar_text_place place = {.line = 1};

    while (place.offset < size && place.line <= MAX_TITLE_LINES && best_count < required_count) {
        for (size_t i = 0; i < G_N_ELEMENTS(SEPARATORS); i++) {
            g_auto(GStrv) columns = read_columns(text, place, SEPARATORS[i]);
            guint count = count_present(required, columns);
            if (count > best_count) {
                best_count = count;
                g_strfreev(best->columns);
                *best = (cellar_table_header){place, SEPARATORS[i], g_steal_pointer(&columns)};
            }
        }

        size_t end_offset = 0;
        place = cellar_text_next_line(characters, size, place, &end_offset);
    }
    return best_count;
}

static bool check_required(const cellar_table_header *header, const cellar_table_desc *desc,
                           cellar_report *report) {
    const char *const *columns = (const char *const *)header->columns;
    bool complete = true;
    for (const char *const *name = desc->required_columns; *name != NULL; name++) {
        if (g_strv_contains(columns, *name)) {
            continue;
        }

        complete = false;
        const char *nearest = cellar_suggest_nearest(*name, columns);
        if (nearest != NULL) {
            cellar_report_error(report, desc->name, header->place.line,
                                "the header has no column \"%s\"; if \"%s\" is that, rename it",
                                *name, nearest);
        } else {
            cellar_report_error(report, desc->name, header->place.line,
                                "the header has no column \"%s\"; add it", *name);
        }
    }
    return complete;
}

static bool check_distinct(const cellar_table_header *header, const char *file_name,
                           cellar_report *report) {
    if (g_strv_length(header->columns) > CELLAR_TABLE_MAX_COLUMNS) {
        cellar_report_error(report, file_name, header->place.line,
                            "the header has more than the limit of %d columns; remove some",
                            CELLAR_TABLE_MAX_COLUMNS);
        return false;
    }

    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool distinct = true;
    for (char **name = header->columns; *name != NULL; name++) {
        if (**name != '\0' && !g_hash_table_add(seen, *name)) {
            cellar_report_error(report, file_name, header->place.line,
                                "the header has two columns \"%s\"; rename or remove one", *name);
            distinct = false;
        }
    }
    return distinct;
}

bool cellar_table_header_find(GBytes *text, const cellar_table_desc *desc,
                              cellar_table_header *header, cellar_report *report) {
    *header = (cellar_table_header){0};
    if (find_likeliest(text, desc->required_columns, header) == 0) {
        g_autofree char *example = g_strjoinv(",", (GStrv)desc->required_columns);
        const char *cause = g_bytes_get_size(text) == 0 ? "the file is empty" : "no header found";
        cellar_report_error(report, desc->name, 0, "%s; start it with the line \"%s\"", cause,
                            example);
        return false;
    }

    if (!check_required(header, desc, report) || !check_distinct(header, desc->name, report)) {
        g_clear_pointer(&header->columns, g_strfreev);
        return false;
    }
    return true;
}
