#include "cook/world/edit/row_text.h"

#include "cook/world/number.h"
#include "cook/world/placements.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { NO_COLUMN = -1, FEWEST_DIGITS = 15, MOST_DIGITS = 17 };

static const double QUATERNION_STEPS = 1e9;

typedef struct line {
    cellar_row_writer *writer;
    GPtrArray *cells; /* As they are spelled, with their quotes. */
} line;

/* The reader has accepted the line, so its quotes come in pairs. */
static line split_line(cellar_row_writer *writer, const char *text) {
    const line self = {writer, g_ptr_array_new_with_free_func(g_free)};
    bool is_quoted = false;
    const char *start = text;
    for (const char *at = text; *at != '\0'; at++) {
        is_quoted = is_quoted != (*at == '"');
        if (*at == writer->dialect.separator && !is_quoted) {
            g_ptr_array_add(self.cells, g_strndup(start, (gsize)(at - start)));
            start = at + 1;
        }
    }
    g_ptr_array_add(self.cells, g_strdup(start));
    return self;
}

static void pad(const line *self, guint count) {
    while (self->cells->len < count) {
        g_ptr_array_add(self->cells, g_strdup(""));
    }
}

/* Frees the cells. */
static char *join_line(const line *self) {
    const char separator[] = {self->writer->dialect.separator, '\0'};
    g_ptr_array_add(self->cells, NULL);
    char *text = g_strjoinv(separator, (GStrv)self->cells->pdata);
    g_ptr_array_unref(self->cells);
    return text;
}

static char *spell(const cellar_table_dialect *dialect, const char *text) {
    if (strchr(text, dialect->separator) == NULL && strpbrk(text, "\"\r\n") == NULL) {
        return g_strdup(text);
    }
    GString *cell = g_string_new(text);
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_replace(cell, "\n", dialect->line_end, 0);
    g_string_prepend_c(cell, '"');
    g_string_append_c(cell, '"');
    return g_string_free(cell, FALSE);
}

static void set_cell(const line *self, guint column, const char *text) {
    pad(self, column + 1);
    g_free(self->cells->pdata[column]);
    self->cells->pdata[column] = spell(&self->writer->dialect, text);
}

static int find_column(const line *self, const char *name) {
    guint column = 0;
    const bool is_there =
        g_ptr_array_find_with_equal_func(self->writer->columns, name, g_str_equal, &column);
    return is_there ? (int)column : NO_COLUMN;
}

static void set_text(const line *self, const char *name, const char *text) {
    if (find_column(self, name) == NO_COLUMN && text[0] != '\0') {
        g_ptr_array_add(self->writer->columns, g_strdup(name));
    }
    if (find_column(self, name) != NO_COLUMN) {
        set_cell(self, (guint)find_column(self, name), text);
    }
}

/* The shortest text that gives the value back, whatever the file's other cells say of its mark. */
static char *format_number(const cellar_table_dialect *dialect, double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = FEWEST_DIGITS; digits <= MOST_DIGITS; digits++) {
        g_autofree char *format = g_strdup_printf("%%.%dg", digits);
        g_ascii_formatd(text, sizeof(text), format, value + 0.0);
        if (g_ascii_strtod(text, NULL) == value) {
            break;
        }
    }

    double as_thousands = 0;
    const bool is_plain_file = dialect->separator == ',' && !dialect->decimal_comma;
    const bool is_ambiguous = !is_plain_file && strchr(text, '.') != NULL &&
                              cellar_number_parse(text, ',', &as_thousands);
    char *number = g_strconcat(text, is_ambiguous ? "0" : "", NULL);
    return dialect->decimal_comma ? g_strdelimit(number, ".", ',') : number;
}

static bool has_column(const line *self, int column) {
    return find_column(self, CELLAR_POSE_COLUMN_NAMES[column]) != NO_COLUMN;
}

static bool is_filled(const line *self, int column) {
    const int at = find_column(self, CELLAR_POSE_COLUMN_NAMES[column]);
    if (at == NO_COLUMN || (guint)at >= self->cells->len) {
        return false;
    }
    const char *cell = self->cells->pdata[at];
    return cell[strspn(cell, " \"")] != '\0';
}

static void set_number(const line *self, int column, double value) {
    g_autofree char *text = format_number(&self->writer->dialect, value);
    set_text(self, CELLAR_POSE_COLUMN_NAMES[column], text);
}

static void empty_columns(const line *self, int first, int count) {
    for (int column = first; column < first + count; column++) {
        if (is_filled(self, column)) {
            set_text(self, CELLAR_POSE_COLUMN_NAMES[column], "");
        }
    }
}

static bool differs(const cellar_row_pose *a, const cellar_row_pose *b, int first, int count) {
    bool does_differ = false;
    for (int column = first; column < first + count; column++) {
        does_differ |= cellar_row_pose_value(a, column) != cellar_row_pose_value(b, column);
    }
    return does_differ;
}

static void set_changed(const line *self, const cellar_row_pose *was, const cellar_row_pose *now,
                        int first, int count) {
    for (int column = first; column < first + count; column++) {
        if (differs(was, now, column, 1)) {
            set_number(self, column, cellar_row_pose_value(now, column));
        }
    }
}

/* Of Ry * Rx * Rz. */
static void make_quaternion(cellar_row_pose *pose) {
    double s[3];
    double c[3];
    for (int i = 0; i < 3; i++) {
        s[i] = sin(pose->degrees[i] * (G_PI / 360));
        c[i] = cos(pose->degrees[i] * (G_PI / 360));
        pose->degrees[i] = 0;
    }
    const double parts[4] = {
        c[0] * s[1] * c[2] + s[0] * c[1] * s[2], s[0] * c[1] * c[2] - c[0] * s[1] * s[2],
        c[0] * c[1] * s[2] - s[0] * s[1] * c[2], c[0] * c[1] * c[2] + s[0] * s[1] * s[2]};
    for (int i = 0; i < 4; i++) {
        pose->quaternion[i] = round(parts[i] * QUATERNION_STEPS) / QUATERNION_STEPS + 0.0;
    }
}

/* In the form that the file has columns for. It leaves `now` as it will be read back. */
static void write_rotation(const line *self, const cellar_row_pose *was, cellar_row *now) {
    if (!differs(was, &now->pose, CELLAR_COLUMN_YAW, CELLAR_COLUMN_SX - CELLAR_COLUMN_YAW)) {
        return;
    }
    const bool has_quaternions = has_column(self, CELLAR_COLUMN_QX + 3);
    if (!has_quaternions) {
        double degrees[3];
        cellar_row_get_degrees(now, degrees);
        cellar_row_set_degrees(now, degrees);
    } else if (!has_column(self, CELLAR_COLUMN_YAW) &&
               !cellar_row_pose_has_quaternion(&now->pose)) {
        make_quaternion(&now->pose);
    }

    set_changed(self, was, &now->pose, CELLAR_COLUMN_YAW, 3);
    if (differs(was, &now->pose, CELLAR_COLUMN_QX, 4)) {
        for (int i = 0; i < 4; i++) {
            set_number(self, CELLAR_COLUMN_QX + i, now->pose.quaternion[i]);
        }
    }
}

static void write_scale(const line *self, const cellar_row_pose *was, const cellar_row_pose *now) {
    if (!differs(was, now, CELLAR_COLUMN_SX, 3)) {
        return;
    }
    const bool is_even = now->scale[0] == now->scale[1] && now->scale[0] == now->scale[2];
    if (is_even && (has_column(self, CELLAR_COLUMN_SCALE) || !has_column(self, CELLAR_COLUMN_SX))) {
        empty_columns(self, CELLAR_COLUMN_SX, 3);
        set_number(self, CELLAR_COLUMN_SCALE, now->scale[0]);
        return;
    }
    empty_columns(self, CELLAR_COLUMN_SCALE, 1);
    for (int axis = 0; axis < 3; axis++) {
        set_number(self, CELLAR_COLUMN_SX + axis, now->scale[axis]);
    }
}

/* Those that `listed` has. */
static void write_properties(const line *self, const cellar_row *listed, const cellar_row *was,
                             const cellar_row *now) {
    for (guint i = 0; i < listed->properties->len; i += 2) {
        const char *key = listed->properties->pdata[i];
        if (strcmp(cellar_row_property(was, key), cellar_row_property(now, key)) != 0) {
            set_text(self, key, cellar_row_property(now, key));
        }
    }
}

static uint64_t entity_by_values(const cellar_row *row) {
    g_autoptr(GString) properties = g_string_new(NULL);
    for (guint i = 0; i < row->properties->len; i++) {
        const char *text = row->properties->pdata[i];
        g_string_append_len(properties, text, (gssize)strlen(text) + 1);
    }
    g_autoptr(GString) scratch = g_string_new(NULL);
    return cellar_placement_entity_of(row->asset, &row->pose, properties->str, properties->len,
                                      scratch);
}

static void write_id(const line *self, const cellar_row *was, const cellar_row *now,
                     bool needs_id) {
    if (now->id[0] != '\0') {
        if (strcmp(was->id, now->id) != 0) {
            set_text(self, "id", now->id);
        }
        return;
    }
    g_autofree char *spelled = g_strdup_printf("#%016" PRIx64, now->entity);
    set_text(self, "id", needs_id || entity_by_values(now) != now->entity ? spelled : "");
}

char *cellar_row_text(cellar_row_writer *writer, const char *old_text, const cellar_row *saved,
                      const cellar_row *edited, bool needs_id) {
    g_autoptr(cellar_row) blank = cellar_row_new("", "", "");
    for (int axis = 0; axis < 3; axis++) {
        blank->pose.position[axis] = NAN;
    }
    const cellar_row *was = saved != NULL ? saved : blank;
    g_autoptr(cellar_row) now = cellar_row_copy(edited);
    const line self = split_line(writer, old_text);
    pad(&self, saved == NULL ? writer->columns->len : 0);

    if (strcmp(was->asset, now->asset) != 0) {
        set_text(&self, "asset", now->asset);
    }
    set_changed(&self, &was->pose, &now->pose, CELLAR_COLUMN_X, 3);
    write_rotation(&self, &was->pose, now);
    write_scale(&self, &was->pose, &now->pose);
    write_properties(&self, was, was, now);
    write_properties(&self, now, was, now);
    write_id(&self, was, now, needs_id);
    return join_line(&self);
}

char *cellar_row_header_text(const cellar_row_writer *writer, const char *old_text,
                             guint first_new) {
    cellar_row_writer own = *writer;
    const line self = split_line(&own, old_text);
    for (guint column = first_new; column < writer->columns->len; column++) {
        set_cell(&self, column, writer->columns->pdata[column]);
    }
    return join_line(&self);
}
