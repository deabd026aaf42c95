#include "cook/import/assimp/obj_text.h"

#include <math.h>
#include <string.h>

#define BLANKS " \t"

enum {
    /* A vertex's number is split in two, since a float holds only 24 bits. */
    NUMBER_BASE = 1 << 20,
    /* x y z, then w or a colour. */
    MAX_VERTEX_VALUES = 7,
};

typedef struct rewriter {
    cellar_import_job *job;
    GArray *points;
    GString *out;
    size_t line_number;
} rewriter;

const double *cellar_obj_find_point(const GArray *points, float x, float y) {
    const double number = (double)y * NUMBER_BASE + x;
    if (!(number >= 0 && 3 * number < points->len)) {
        return NULL;
    }
    return &g_array_index(points, double, 3 * (size_t)number);
}

static bool is_line_end(char letter) {
    return letter == '\0' || letter == '#';
}

/* Returns how many numbers the text is, or 0 if it is anything else. */
static size_t read_numbers(const char *text, double *values, const char **ends) {
    size_t count = 0;
    for (text += strspn(text, BLANKS); !is_line_end(*text); text += strspn(text, BLANKS)) {
        char *end = NULL;
        const double value = g_ascii_strtod(text, &end);
        const bool is_whole_word = is_line_end(*end) || g_ascii_isspace(*end);
        if (end == text || !is_whole_word || !isfinite(value) || count == MAX_VERTEX_VALUES) {
            return 0;
        }
        values[count] = value;
        ends[count++] = end;
        text = end;
    }
    return count;
}

static void rewrite_vertex(rewriter *work, const char *text) {
    double values[MAX_VERTEX_VALUES];
    const char *ends[MAX_VERTEX_VALUES];
    const size_t count = read_numbers(text, values, ends);
    if (count < 3 || count == 5 || (count == 4 && values[3] == 0)) {
        cellar_import_job_fail_damaged(work->job,
                                       "line %zu: \"v%.60s\" is not a vertex's x, y and z",
                                       work->line_number, text);
        return;
    }
    for (size_t axis = 0; axis < 3 && count == 4; axis++) {
        values[axis] /= values[3];
    }

    const guint number = work->points->len / 3;
    g_array_append_vals(work->points, values, 3);
    char start[32];
    g_snprintf(start, sizeof(start), "v %u %u 0", number % NUMBER_BASE, number / NUMBER_BASE);
    g_string_append(work->out, start);
    if (count >= 6) {
        g_string_append_len(work->out, ends[2], ends[5] - ends[2]);
    }
    g_string_append_c(work->out, '\n');
}

/* assimp passes over a face that it cannot read, which would leave a hole without a word. */
static void check_face(rewriter *work, const char *text) {
    const size_t length = strspn(text, "0123456789+-/" BLANKS);
    if (!is_line_end(text[length]) || strspn(text, BLANKS) == length) {
        cellar_import_job_fail_damaged(work->job, "line %zu: \"f%.60s\" is not a list of vertices",
                                       work->line_number, text);
    }
    g_string_append_c(work->out, 'f');
    g_string_append_len(work->out, text, (gssize)length);
    g_string_append_c(work->out, '\n');
}

static bool add_library(rewriter *work, const char *name) {
    g_autofree char *path = cellar_import_job_find_file(work->job, name);
    if (path == NULL) {
        return false;
    }
    /* Its textures are named from where it lies. */
    g_autofree char *folder = g_path_get_dirname(path);
    if (!g_ptr_array_find_with_equal_func(work->job->search_folders, folder, g_str_equal, NULL)) {
        g_ptr_array_insert(work->job->search_folders, 0, g_steal_pointer(&folder));
    }
    g_string_append_printf(work->out, "mtllib %s\n", name);
    return true;
}

static void warn_of_library(const rewriter *work, const char *name) {
    cellar_import_job_warn(
        work->job, "line %zu: the material file \"%s\" was not found; put it beside the model",
        work->line_number, name);
}

/* The rest of the line is one name with spaces in it, or else several names. */
static void rewrite_libraries(rewriter *work, const char *text) {
    g_autofree char *whole = g_strstrip(g_strdup(text));
    if (whole[0] == '\0' || add_library(work, whole)) {
        return;
    }

    g_auto(GStrv) names =
        g_regex_split_simple("(?<=\\.mtl)\\s+", whole, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    for (char **name = names; *name != NULL; name++) {
        if (!add_library(work, *name)) {
            warn_of_library(work, *name);
            /* assimp then tries the file that is named like the model. */
            g_string_append_printf(work->out, "mtllib %s\n", *name);
        }
    }
}

/* What follows the keyword, or NULL if the line has another. */
static const char *after_keyword(const char *line, const char *keyword) {
    const size_t length = strlen(keyword);
    const bool matches = strncmp(line, keyword, length) == 0 &&
                         (line[length] == '\0' || g_ascii_isspace(line[length]));
    return matches ? line + length : NULL;
}

static void rewrite_line(rewriter *work, const char *line) {
    line += strspn(line, BLANKS);
    const char *vertex = after_keyword(line, "v");
    const char *face = after_keyword(line, "f");
    const char *libraries = after_keyword(line, "mtllib");
    if (vertex != NULL) {
        rewrite_vertex(work, vertex);
    } else if (face != NULL) {
        check_face(work, face);
    } else if (libraries != NULL) {
        rewrite_libraries(work, libraries);
    } else if (!is_line_end(line[0])) {
        g_string_append(work->out, line);
        g_string_append_c(work->out, '\n');
    }
}

/* Appends the line at `text` to `line`, and returns the start of the next. */
static const char *take_line(const char *text, const char *end, GString *line) {
    const char *stop = text;
    while (stop < end && *stop != '\n' && *stop != '\r') {
        stop++;
    }
    g_string_append_len(line, text, stop - text);
    const bool is_crlf = end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n';
    return stop == end ? end : stop + (is_crlf ? 2 : 1);
}

static void rewrite(rewriter *work, const char *text, const char *end) {
    g_autoptr(GString) line = g_string_new(NULL);
    while (text < end && !cellar_import_job_failed(work->job)) {
        text = take_line(text, end, line);
        work->line_number++;
        const bool continues =
            line->len > 0 && line->str[line->len - 1] == '\\' && line->str[0] != '#';
        if (continues && text < end) {
            line->str[line->len - 1] = ' ';
        } else {
            rewrite_line(work, line->str);
            g_string_truncate(line, 0);
        }
    }
}

static GBytes *without_byte_order_mark(GBytes *content) {
    size_t size = 0;
    const char *text = g_bytes_get_data(content, &size);
    if (size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) {
        return g_bytes_new_from_bytes(content, 3, size - 3);
    }
    if (size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0)) {
        char *converted = g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
        if (converted != NULL) {
            return g_bytes_new_take(converted, size);
        }
    }
    return g_bytes_ref(content);
}

GBytes *cellar_obj_prepare(cellar_import_job *job, GBytes *content, GArray *points) {
    g_autoptr(GBytes) plain = without_byte_order_mark(content);
    size_t size = 0;
    const char *text = g_bytes_get_data(plain, &size);

    rewriter work = {.job = job, .points = points, .out = g_string_sized_new(size)};
    if (size > 0) {
        rewrite(&work, text, text + size);
    }
    if (points->len == 0) {
        cellar_import_job_fail_damaged(job, "it is not an OBJ model: it has no vertices");
    }
    return g_string_free_to_bytes(work.out);
}
