#include "cook/world/report.h"

#include <string.h>

#include "formats/hash.h"

enum {
    SEVERITY_COUNT = 2,
    /* A message quotes the user's text, which may be a whole binary file. */
    MAX_MESSAGE_CHARACTERS = 2000,
};

typedef struct message {
    uint32_t line;
    char text[];
} message;

/* Keeping the lowest lines, not the first to arrive, makes the result independent of threads. */
typedef struct file_messages {
    GTree *kept;      /* message, at most CELLAR_REPORT_MAX_PER_FILE. */
    GHashTable *seen; /* The hash of every message, kept or not. */
} file_messages;

struct cellar_report {
    GMutex mutex;
    GTree *files[SEVERITY_COUNT]; /* From name, empty for none, to file_messages. */
};

G_DEFINE_QUARK(cellar_cook_error, cellar_cook_error)

static int compare_names(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data) {
    return strcmp(a, b);
}

static int compare_messages(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data) {
    const message *first = a;
    const message *second = b;
    if (first->line != second->line) {
        return first->line < second->line ? -1 : 1;
    }
    return strcmp(first->text, second->text);
}

static void file_messages_free(gpointer data) {
    file_messages *file = data;
    g_tree_unref(file->kept);
    g_hash_table_unref(file->seen);
    g_free(file);
}

cellar_report *cellar_report_new(void) {
    cellar_report *report = g_new0(cellar_report, 1);
    g_mutex_init(&report->mutex);
    for (int severity = 0; severity < SEVERITY_COUNT; severity++) {
        report->files[severity] = g_tree_new_full(compare_names, NULL, g_free, file_messages_free);
    }
    return report;
}

void cellar_report_free(cellar_report *report) {
    if (report == NULL) {
        return;
    }
    for (int severity = 0; severity < SEVERITY_COUNT; severity++) {
        g_tree_unref(report->files[severity]);
    }
    g_mutex_clear(&report->mutex);
    g_free(report);
}

static file_messages *ensure_file(GTree *files, const char *name) {
    file_messages *file = g_tree_lookup(files, name);
    if (file == NULL) {
        file = g_new(file_messages, 1);
        file->kept = g_tree_new_full(compare_messages, NULL, g_free, NULL);
        file->seen = g_hash_table_new(NULL, NULL);
        g_tree_insert(files, g_strdup(name), file);
    }
    return file;
}

static void keep_message(file_messages *file, uint32_t line, const char *text) {
    size_t text_bytes = strlen(text) + 1;
    message *kept = g_malloc(sizeof *kept + text_bytes);
    kept->line = line;
    memcpy(kept->text, text, text_bytes);
    g_tree_replace(file->kept, kept, NULL);

    if (g_tree_nnodes(file->kept) > CELLAR_REPORT_MAX_PER_FILE) {
        g_tree_remove(file->kept, g_tree_node_key(g_tree_node_last(file->kept)));
    }
}

/* One line of valid UTF-8 that cannot drive a terminal. */
static char *make_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    const char *next = valid;
    for (int count = 0; *next != '\0' && count < MAX_MESSAGE_CHARACTERS; count++) {
        gunichar character = g_utf8_get_char(next);
        g_string_append_unichar(printable, g_unichar_iscntrl(character) ? ' ' : character);
        next = g_utf8_next_char(next);
    }
    if (*next != '\0') {
        g_string_append(printable, "...");
    }
    return g_string_free(printable, FALSE);
}

G_GNUC_PRINTF(5, 0)
static void add_message(cellar_report *report, cellar_severity severity, const char *file_name,
                        uint32_t line, const char *format, va_list arguments) {
    g_autoptr(GString) raw = g_string_new(file_name);
    if (file_name != NULL && line > 0) {
        g_string_append_printf(raw, ":%u", line);
    }
    if (file_name != NULL) {
        g_string_append(raw, ": ");
    }
    g_string_append_vprintf(raw, format, arguments);

    g_autofree char *text = make_printable(raw->str);
    g_autofree char *name = make_printable(file_name != NULL ? file_name : "");
    uint64_t hash = cellar_hash_name(text, strlen(text));

    g_mutex_lock(&report->mutex);
    file_messages *file = ensure_file(report->files[severity], name);
    if (g_hash_table_add(file->seen, GSIZE_TO_POINTER(hash))) {
        keep_message(file, line, text);
    }
    g_mutex_unlock(&report->mutex);
}

void cellar_report_error(cellar_report *report, const char *file, uint32_t line, const char *format,
                         ...) {
    va_list arguments;
    va_start(arguments, format);
    add_message(report, CELLAR_SEVERITY_ERROR, file, line, format, arguments);
    va_end(arguments);
}

void cellar_report_warning(cellar_report *report, const char *file, uint32_t line,
                           const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_message(report, CELLAR_SEVERITY_WARNING, file, line, format, arguments);
    va_end(arguments);
}

static gboolean merge_file(gpointer name, gpointer value, gpointer into_files) {
    const file_messages *from = value;
    file_messages *into = ensure_file(into_files, name);

    for (GTreeNode *node = g_tree_node_first(from->kept); node; node = g_tree_node_next(node)) {
        const message *kept = g_tree_node_key(node);
        keep_message(into, kept->line, kept->text);
    }

    GHashTableIter iterator;
    gpointer hash = NULL;
    g_hash_table_iter_init(&iterator, from->seen);
    while (g_hash_table_iter_next(&iterator, &hash, NULL)) {
        g_hash_table_add(into->seen, hash);
    }
    return FALSE;
}

void cellar_report_merge(cellar_report *report, cellar_report *from) {
    g_return_if_fail(report != from);

    /* In address order, so that two merges in opposite directions cannot deadlock. */
    bool report_first = (uintptr_t)report < (uintptr_t)from;
    g_mutex_lock(report_first ? &report->mutex : &from->mutex);
    g_mutex_lock(report_first ? &from->mutex : &report->mutex);
    for (int severity = 0; severity < SEVERITY_COUNT; severity++) {
        g_tree_foreach(from->files[severity], merge_file, report->files[severity]);
    }
    g_mutex_unlock(&from->mutex);
    g_mutex_unlock(&report->mutex);
}

size_t cellar_report_count(cellar_report *report, cellar_severity severity) {
    size_t count = 0;
    g_mutex_lock(&report->mutex);
    GTree *files = report->files[severity];
    for (GTreeNode *node = g_tree_node_first(files); node; node = g_tree_node_next(node)) {
        const file_messages *file = g_tree_node_value(node);
        count += g_hash_table_size(file->seen);
    }
    g_mutex_unlock(&report->mutex);
    return count;
}

static void list_file(GPtrArray *lines, const char *name, const file_messages *file) {
    for (GTreeNode *node = g_tree_node_first(file->kept); node; node = g_tree_node_next(node)) {
        const message *kept = g_tree_node_key(node);
        g_ptr_array_add(lines, g_strdup(kept->text));
    }

    guint left_out = g_hash_table_size(file->seen) - (guint)g_tree_nnodes(file->kept);
    if (left_out > 0) {
        const char *colon = name[0] != '\0' ? ": " : "";
        g_ptr_array_add(lines, g_strdup_printf("%s%sand %u more", name, colon, left_out));
    }
}

GStrv cellar_report_lines(cellar_report *report, cellar_severity severity) {
    GPtrArray *lines = g_ptr_array_new();
    size_t left_out = 0;

    g_mutex_lock(&report->mutex);
    GTree *files = report->files[severity];
    for (GTreeNode *node = g_tree_node_first(files); node; node = g_tree_node_next(node)) {
        const file_messages *file = g_tree_node_value(node);
        if (lines->len < CELLAR_REPORT_MAX_LINES) {
            list_file(lines, g_tree_node_key(node), file);
        } else {
            left_out += g_hash_table_size(file->seen);
        }
    }
    g_mutex_unlock(&report->mutex);

    if (left_out > 0) {
        g_ptr_array_add(lines, g_strdup_printf("and %zu more in other files", left_out));
    }
    g_ptr_array_add(lines, NULL);
    return (GStrv)g_ptr_array_free(lines, FALSE);
}

bool cellar_report_check(cellar_report *report, GError **error) {
    g_auto(GStrv) lines = cellar_report_lines(report, CELLAR_SEVERITY_ERROR);
    if (lines[0] == NULL) {
        return true;
    }

    g_autofree char *text = g_strjoinv("\n", lines);
    g_set_error_literal(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT, text);
    return false;
}
