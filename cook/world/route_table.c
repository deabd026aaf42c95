#include "cook/world/route_table.h"

#include "cook/world/table.h"

#include <math.h>

static const double MAX_COORDINATE_M = 1e12;

static const char *const REQUIRED[] = {"t", "x", "y", "z", NULL};
static const char *const NUMBERS[] = {"t", "x", "y", "z", "tx", "ty", "tz", NULL};

typedef struct route_reader {
    const char *path;
    cellar_table *table;
    cellar_report *report;
    cellar_route_row_taker *take;
    void *user;
} route_reader;

typedef struct route_row {
    double time_s;
    double position[3];
    double target[3];
    bool has_target;
} route_row;

static bool refuse_row(const route_reader *reader, const char *problem) {
    cellar_report_error(reader->report, reader->path, cellar_table_line(reader->table), "%s",
                        problem);
    return false;
}

static const char *cell_text(const route_reader *reader, const char *column) {
    return cellar_table_text(reader->table, cellar_table_find_column(reader->table, column));
}

static bool read_key(const route_reader *reader, route_row *key) {
    double *const values[] = {&key->time_s,      &key->position[0], &key->position[1],
                              &key->position[2], &key->target[0],   &key->target[1],
                              &key->target[2]};
    bool is_sound = true;
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        const int column = cellar_table_find_column(reader->table, NUMBERS[i]);
        if (column != CELLAR_TABLE_NO_COLUMN &&
            !cellar_table_number(reader->table, column, values[i])) {
            is_sound = false;
        } else if (fabs(*values[i]) > MAX_COORDINATE_M) {
            is_sound = refuse_row(reader, "a number is beyond 1e12; use seconds and metres");
        }
    }

    const int target_count = (cell_text(reader, "tx")[0] != '\0') +
                             (cell_text(reader, "ty")[0] != '\0') +
                             (cell_text(reader, "tz")[0] != '\0');
    key->has_target = target_count == 3;
    if (target_count != 0 && !key->has_target) {
        return refuse_row(reader,
                          "the point to look at is incomplete; give tx, ty and tz, or none");
    }
    return is_sound;
}

static void warn_of_unknown_columns(const route_reader *reader) {
    for (int column = 0; column < cellar_table_column_count(reader->table); column++) {
        const char *name = cellar_table_column_name(reader->table, column);
        if (name[0] != '\0' && !g_str_equal(name, "viewer") && !g_strv_contains(NUMBERS, name)) {
            cellar_report_warning(reader->report, reader->path, cellar_table_line(reader->table),
                                  "the column \"%s\" is not used; a route has t, x, y, z, viewer, "
                                  "tx, ty and tz",
                                  name);
        }
    }
}

static void read_rows(const route_reader *reader) {
    bool has_rows = false;
    while (cellar_table_next(reader->table)) {
        has_rows = true;
        route_row key = {0};
        if (!read_key(reader, &key)) {
            continue;
        }
        g_autofree char *problem =
            reader->take(reader->user, cell_text(reader, "viewer"), key.time_s, key.position,
                         key.has_target ? key.target : NULL);
        if (problem != NULL) {
            refuse_row(reader, problem);
        }
    }

    if (!has_rows && cellar_report_count(reader->report, CELLAR_SEVERITY_ERROR) == 0) {
        cellar_report_error(reader->report, reader->path, 0,
                            "the route has no rows; add one such as 0,0,2,0");
    }
}

bool cellar_route_table_read(const char *path, cellar_route_row_taker *take, void *user,
                             GStrv *warnings, GError **error) {
    *warnings = NULL;
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: there is no such file; name a CSV file with the columns t,x,y,z", path);
        return false;
    }
    if (!g_file_get_contents(path, &bytes, &size, error)) {
        return false;
    }

    const cellar_table_desc desc = {.bytes = bytes,
                                    .size = size,
                                    .name = path,
                                    .required_columns = REQUIRED,
                                    .number_columns = NUMBERS};
    g_autoptr(cellar_report) report = cellar_report_new();
    g_autoptr(cellar_table) table = cellar_table_open(&desc, report);
    if (table != NULL) {
        const route_reader reader = {path, table, report, take, user};
        warn_of_unknown_columns(&reader);
        read_rows(&reader);
    }

    *warnings = cellar_report_lines(report, CELLAR_SEVERITY_WARNING);
    return cellar_report_check(report, error);
}
