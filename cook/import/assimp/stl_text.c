#include "cook/import/assimp/stl_text.h"

#include "cook/import/assimp/points.h"
#include "cook/import/assimp/text.h"

#include <math.h>
#include <string.h>

static bool read_point(const char *text, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        char *end = NULL;
        point[axis] = g_ascii_strtod(text, &end);
        if (end == text || !isfinite(point[axis]) || (*end != '\0' && !g_ascii_isspace(*end))) {
            return false;
        }
        text = end;
    }
    return text[strspn(text, CELLAR_MODEL_TEXT_BLANKS)] == '\0';
}

/* A binary STL may start with "solid" too, but always holds a zero byte. */
static bool is_text(const char *bytes, size_t size) {
    return size > 0 && memchr(bytes, '\0', size) == NULL;
}

GBytes *cellar_stl_prepare(cellar_import_job *job, GBytes *content, GArray *points) {
    size_t size = 0;
    const char *text = g_bytes_get_data(content, &size);
    if (!is_text(text, size)) {
        return g_bytes_ref(content);
    }

    const char *end = text + size;
    GString *out = g_string_sized_new(size);
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t number = 1; text < end && !cellar_import_job_failed(job); number++) {
        text = cellar_model_text_take_line(text, end, g_string_truncate(line, 0));
        const char *vertex = cellar_model_text_after(line->str, "vertex");
        double point[3];
        if (vertex == NULL) {
            g_string_append_c(g_string_append(out, line->str), '\n');
        } else if (read_point(vertex, point)) {
            const cellar_stand_in stand_in = cellar_points_add(points, point);
            g_string_append_printf(out, "vertex %u %u 0\n", stand_in.at[0], stand_in.at[1]);
        } else {
            cellar_import_job_fail_damaged(
                job, "line %zu: \"vertex%.60s\" is not a vertex's x, y and z", number, vertex);
        }
    }
    return g_string_free_to_bytes(out);
}
