#include "cook/import/assimp/obj_text.h"

#include "cook/import/assimp/points.h"
#include "cook/import/assimp/text.h"

#include <math.h>
#include <string.h>

#define BLANKS CELLAR_MODEL_TEXT_BLANKS

enum {
    /* x y z, then w or a colour. */
    MAX_VERTEX_VALUES = 7,
};

typedef struct rewriter {
    cellar_import_job *job;
    GArray *points;
    GString *out;
    size_t line_number;
} rewriter;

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

    const cellar_stand_in stand_in = cellar_points_add(work->points, values);
    char start[32];
    g_snprintf(start, sizeof(start), "v %u %u 0", stand_in.at[0], stand_in.at[1]);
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

static void rewrite_line(rewriter *work, const char *line) {
    line += strspn(line, BLANKS);
    const char *vertex = cellar_model_text_after(line, "v");
    const char *face = cellar_model_text_after(line, "f");
    const char *libraries = cellar_model_text_after(line, "mtllib");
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

static void rewrite(rewriter *work, const char *text, const char *end) {
    g_autoptr(GString) line = g_string_new(NULL);
    while (text < end && !cellar_import_job_failed(work->job)) {
        text = cellar_model_text_take_line(text, end, line);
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

GBytes *cellar_obj_prepare(cellar_import_job *job, GBytes *content, GArray *points) {
    size_t size = 0;
    const char *text = g_bytes_get_data(content, &size);

    rewriter work = {.job = job, .points = points, .out = g_string_sized_new(size)};
    if (size > 0) {
        rewrite(&work, text, text + size);
    }
    if (points->len == 0) {
        cellar_import_job_fail_damaged(job, "it is not an OBJ model: it has no vertices");
    }
    return g_string_free_to_bytes(work.out);
}
