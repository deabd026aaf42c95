#include "cook/import/assimp/ply_points.h"

#include "cook/import/assimp/points.h"
#include "cook/import/assimp/text.h"

#include <math.h>
#include <string.h>

#define BLANKS CELLAR_MODEL_TEXT_BLANKS

typedef struct ply_axis {
    size_t column;
    size_t offset;
    size_t bytes; /* 0 if it is absent, or a whole number. */
} ply_axis;

/* Of the vertices, which must be the first element and hold no lists. */
typedef struct ply_layout {
    bool is_text;
    bool is_big_endian;
    bool is_unusual;
    size_t element_count;
    uint64_t vertex_count;
    size_t column_count;
    size_t stride;
    ply_axis axes[3];
    size_t header_bytes; /* 0 until its end is found. */
    size_t header_lines;
} ply_layout;

typedef struct ply_type {
    const char *names[2];
    size_t bytes;
    bool is_real;
} ply_type;

static const ply_type TYPES[] = {
    {{"char", "int8"}, 1, false},    {{"uchar", "uint8"}, 1, false},
    {{"short", "int16"}, 2, false},  {{"ushort", "uint16"}, 2, false},
    {{"int", "int32"}, 4, false},    {{"uint", "uint32"}, 4, false},
    {{"float", "float32"}, 4, true}, {{"double", "float64"}, 8, true},
};

static void add_column(ply_layout *layout, const ply_type *type, const char *name) {
    static const char *const AXES[] = {"x", "y", "z"};
    for (int axis = 0; axis < 3; axis++) {
        if (type->is_real && cellar_model_text_after(name, AXES[axis]) != NULL) {
            layout->axes[axis] = (ply_axis){layout->column_count, layout->stride, type->bytes};
        }
    }
    layout->column_count++;
    layout->stride += type->bytes;
}

static void read_property(ply_layout *layout, const char *text) {
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(TYPES); i++) {
        const char *name = cellar_model_text_after(text, TYPES[i / 2].names[i % 2]);
        if (name != NULL) {
            add_column(layout, &TYPES[i / 2], name);
            return;
        }
    }
    layout->is_unusual = true;
}

static void read_header_line(ply_layout *layout, const char *line) {
    const char *format = cellar_model_text_after(line, "format");
    const char *element = cellar_model_text_after(line, "element");
    const char *property = cellar_model_text_after(line, "property");
    if (format != NULL) {
        layout->is_text = cellar_model_text_after(format, "ascii") != NULL;
        layout->is_big_endian = cellar_model_text_after(format, "binary_big_endian") != NULL;
    } else if (element != NULL) {
        const char *count = cellar_model_text_after(element, "vertex");
        if (layout->element_count == 0 && count != NULL) {
            layout->vertex_count = g_ascii_strtoull(count, NULL, 10);
        }
        layout->element_count++;
    } else if (property != NULL && layout->element_count == 1) {
        read_property(layout, property);
    }
}

static ply_layout read_header(const char *start, size_t size) {
    ply_layout layout = {0};
    g_autoptr(GString) line = g_string_new(NULL);
    for (const char *text = start; text < start + size && layout.header_bytes == 0;) {
        text = cellar_model_text_take_line(text, start + size, g_string_truncate(line, 0));
        layout.header_lines++;
        read_header_line(&layout, line->str);
        if (cellar_model_text_after(line->str, "end_header") != NULL) {
            layout.header_bytes = (size_t)(text - start);
        }
    }
    return layout;
}

static bool needs_stand_ins(const ply_layout *layout, const char *bytes) {
    const size_t narrowest =
        MIN(layout->axes[0].bytes, MIN(layout->axes[1].bytes, layout->axes[2].bytes));
    if (narrowest == 0 || layout->header_bytes == 0 || layout->vertex_count == 0 ||
        layout->is_unusual) {
        return false;
    }
    /* assimp takes a first byte of 10 for part of the header. The first stand-in is all zeros. */
    return layout->is_text || narrowest == sizeof(double) || bytes[layout->header_bytes] == '\n';
}

/* -1 if the column is none of them. */
static int find_axis(const ply_layout *layout, size_t column) {
    for (int axis = 0; axis < 3; axis++) {
        if (layout->axes[axis].column == column) {
            return axis;
        }
    }
    return -1;
}

static bool read_text_point(const ply_layout *layout, const char *text, double point[3]) {
    int found = 0;
    text += strspn(text, BLANKS);
    for (size_t column = 0; *text != '\0'; column++) {
        const char *word_end = text + strcspn(text, BLANKS);
        const int axis = find_axis(layout, column);
        if (axis >= 0) {
            char *number_end = NULL;
            point[axis] = g_ascii_strtod(text, &number_end);
            found += number_end == word_end && isfinite(point[axis]);
        }
        text = word_end + strspn(word_end, BLANKS);
    }
    return found == 3;
}

static void write_text_vertex(const ply_layout *layout, const char *text, cellar_stand_in stand_in,
                              GString *out) {
    text += strspn(text, BLANKS);
    for (size_t column = 0; *text != '\0'; column++) {
        const size_t length = strcspn(text, BLANKS);
        const int axis = find_axis(layout, column);
        if (axis >= 0) {
            char number[16];
            g_snprintf(number, sizeof(number), "%u", stand_in.at[axis]);
            g_string_append(out, number);
        } else {
            g_string_append_len(out, text, (gssize)length);
        }
        text += length + strspn(text + length, BLANKS);
        g_string_append_c(out, *text != '\0' ? ' ' : '\n');
    }
}

static GBytes *rewrite_text(cellar_import_job *job, const ply_layout *layout, const char *start,
                            size_t size, GArray *points) {
    const char *end = start + size;
    const char *text = start + layout->header_bytes;
    GString *out = g_string_new_len(start, (gssize)layout->header_bytes);
    g_autoptr(GString) line = g_string_new(NULL);
    size_t line_number = layout->header_lines;
    while (text < end && points->len / 3 < layout->vertex_count) {
        text = cellar_model_text_take_line(text, end, g_string_truncate(line, 0));
        line_number++;
        double point[3];
        if (read_text_point(layout, line->str, point)) {
            write_text_vertex(layout, line->str, cellar_points_add(points, point), out);
        } else if (strspn(line->str, BLANKS) < line->len) {
            cellar_import_job_fail_damaged(job, "line %zu: \"%.60s\" is not a vertex's x, y and z",
                                           line_number, line->str);
            break;
        }
    }
    return g_string_free_to_bytes(g_string_append_len(out, text, end - text));
}

typedef union ply_real {
    char bytes[sizeof(double)];
    float narrow;
    double wide;
} ply_real;

/* To the file's byte order, or from it. */
static void copy_real(const ply_layout *layout, char *to, const char *from, size_t bytes) {
    const bool is_reversed = layout->is_big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN);
    for (size_t i = 0; i < bytes; i++) {
        to[i] = from[is_reversed ? bytes - 1 - i : i];
    }
}

static void rewrite_binary_vertex(const ply_layout *layout, char *vertex, GArray *points) {
    double point[3];
    ply_real real = {0};
    for (int axis = 0; axis < 3; axis++) {
        const ply_axis *place = &layout->axes[axis];
        copy_real(layout, real.bytes, vertex + place->offset, place->bytes);
        point[axis] = place->bytes == sizeof(float) ? real.narrow : real.wide;
    }

    const cellar_stand_in stand_in = cellar_points_add(points, point);
    for (int axis = 0; axis < 3; axis++) {
        const ply_axis *place = &layout->axes[axis];
        if (place->bytes == sizeof(float)) {
            real.narrow = (float)stand_in.at[axis];
        } else {
            real.wide = stand_in.at[axis];
        }
        copy_real(layout, vertex + place->offset, real.bytes, place->bytes);
    }
}

static bool holds_its_vertices(const ply_layout *layout, size_t size) {
    return layout->is_text || layout->stride == 0 ||
           layout->vertex_count <= (size - layout->header_bytes) / layout->stride;
}

GBytes *cellar_ply_prepare(cellar_import_job *job, GBytes *content, GArray *points) {
    size_t size = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    const ply_layout layout = read_header(bytes, size);
    if (!holds_its_vertices(&layout, size)) {
        cellar_import_job_fail_damaged(job, "it is truncated");
        return g_bytes_ref(content);
    }
    if (!needs_stand_ins(&layout, bytes)) {
        return g_bytes_ref(content);
    }
    if (layout.is_text) {
        return rewrite_text(job, &layout, bytes, size, points);
    }

    char *copy = g_memdup2(bytes, size);
    for (size_t i = 0; i < layout.vertex_count; i++) {
        rewrite_binary_vertex(&layout, copy + layout.header_bytes + i * layout.stride, points);
    }
    return g_bytes_new_take(copy, size);
}
