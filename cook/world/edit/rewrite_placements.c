#include "cook/world/edit/rewrite.h"

#include "cook/world/edit/row_text.h"
#include "cook/world/placements.h"

#include <string.h>

typedef struct rewriter {
    cellar_table *table;
    cellar_row_writer rows;
    const char *source;
    size_t source_size;
    size_t copied; /* Of the source. */
    GString *text;
} rewriter;

static void copy_up_to(rewriter *self, size_t offset) {
    g_string_append_len(self->text, self->source + self->copied, (gssize)(offset - self->copied));
    self->copied = offset;
}

static void skip_if(rewriter *self, char character) {
    self->copied += self->copied < self->source_size && self->source[self->copied] == character;
}

static void change_row(rewriter *self, const cellar_line_change *change) {
    const cellar_table_span span = cellar_table_row_span(self->table);
    copy_up_to(self, span.offset);
    self->copied += span.size;
    if (change->edited == NULL) {
        skip_if(self, '\r');
        skip_if(self, '\n');
        return;
    }
    g_autofree char *old_text = g_strndup(self->source + span.offset, span.size);
    g_autofree char *new_text =
        cellar_row_text(&self->rows, old_text, change->saved, change->edited, change->needs_id);
    g_string_append(self->text, new_text);
}

static void add_row(rewriter *self, const cellar_line_change *change) {
    const char *line_end = self->rows.dialect.line_end;
    if (strchr("\r\n", self->text->str[self->text->len - 1]) == NULL) {
        g_string_append(self->text, line_end);
    }
    g_autofree char *text =
        cellar_row_text(&self->rows, "", NULL, change->edited, change->needs_id);
    g_string_append(self->text, text);
    g_string_append(self->text, line_end);
}

static void change_rows(rewriter *self, const GArray *changes) {
    g_autoptr(GHashTable) by_line = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < changes->len; i++) {
        const cellar_line_change *change = &g_array_index(changes, cellar_line_change, i);
        g_hash_table_insert(by_line, GUINT_TO_POINTER(change->line), (gpointer)change);
    }
    while (cellar_table_next(self->table)) {
        const cellar_line_change *change =
            g_hash_table_lookup(by_line, GUINT_TO_POINTER(cellar_table_line(self->table)));
        if (change != NULL) {
            change_row(self, change);
        }
    }
    copy_up_to(self, self->source_size);

    for (guint i = 0; i < changes->len; i++) {
        if (g_array_index(changes, cellar_line_change, i).saved == NULL) {
            add_row(self, &g_array_index(changes, cellar_line_change, i));
        }
    }
}

/* No row comes before the header, so it is still where it was. */
static void extend_header(const rewriter *self, cellar_table_span header) {
    g_autofree char *old_text = g_strndup(self->source + header.offset, header.size);
    g_autofree char *new_text = cellar_row_header_text(
        &self->rows, old_text, (guint)cellar_table_column_count(self->table));
    g_string_erase(self->text, (gssize)header.offset, (gssize)header.size);
    g_string_insert(self->text, (gssize)header.offset, new_text);
}

static cellar_table *open_table(GBytes *file, const char *name, cellar_report *report) {
    return cellar_placements_open_table(g_bytes_get_data(file, NULL), g_bytes_get_size(file), name,
                                        report);
}

static cellar_report *find_faults(GBytes *file, const char *name) {
    cellar_report *report = cellar_report_new();
    g_autoptr(cellar_table) table = open_table(file, name, report);
    if (table != NULL) {
        const cellar_row_pose_reader reader = cellar_row_pose_reader_make(table, name, report);
        while (cellar_table_next(table)) {
            cellar_row_pose pose;
            cellar_row_pose_reader_read(&reader, &pose);
        }
    }
    return report;
}

/* A cell can bear on how others are read: it may be the only one to show the decimal mark. */
static bool is_no_worse(GBytes *before, GBytes *after, const char *name, GError **error) {
    g_autoptr(cellar_report) faults = find_faults(after, name);
    const size_t count = cellar_report_count(faults, CELLAR_SEVERITY_ERROR);
    if (count == 0) {
        return true;
    }
    g_autoptr(cellar_report) old_faults = find_faults(before, name);
    if (count <= cellar_report_count(old_faults, CELLAR_SEVERITY_ERROR)) {
        return true;
    }
    cellar_report_check(faults, error);
    g_prefix_error(error, "%s: it was not saved, as it could no longer be cooked: ", name);
    return false;
}

GBytes *cellar_rewrite_placements(GBytes *file, const char *name, const GArray *changes,
                                  GError **error) {
    g_autoptr(cellar_report) report = cellar_report_new();
    g_autoptr(cellar_table) table = open_table(file, name, report);
    if (table == NULL) {
        cellar_report_check(report, error);
        return NULL;
    }

    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
    for (int column = 0; column < cellar_table_column_count(table); column++) {
        g_ptr_array_add(columns, g_strdup(cellar_table_column_name(table, column)));
    }
    g_autoptr(GString) text = g_string_new(NULL);
    rewriter self = {
        .table = table, .rows = {cellar_table_find_dialect(table), columns}, .text = text};
    self.source = g_bytes_get_data(cellar_table_source(table), &self.source_size);
    const cellar_table_span header = cellar_table_row_span(table);
    change_rows(&self, changes);
    extend_header(&self, header);

    g_autoptr(GBytes) bytes =
        cellar_text_encode(text->str, text->len, self.rows.dialect.form, error);
    if (bytes == NULL) {
        g_prefix_error(error, "%s: ", name);
        return NULL;
    }
    return is_no_worse(file, bytes, name, error) ? g_steal_pointer(&bytes) : NULL;
}
