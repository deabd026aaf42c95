#include "preview/lines.h"

#include "preview/vector.h"

#include <epoxy/gl.h>
#include <glib.h>

typedef struct line_vertex {
    float from_eye[3];
    uint8_t color[4];
} line_vertex;

struct cellar_lines {
    GLuint vertex_array;
    GLuint buffer;
    GArray *vertices;
};

cellar_lines *cellar_lines_new(void) {
    cellar_lines *lines = g_new0(cellar_lines, 1);
    lines->vertices = g_array_new(FALSE, FALSE, sizeof(line_vertex));
    glGenVertexArrays(1, &lines->vertex_array);
    glGenBuffers(1, &lines->buffer);

    glBindVertexArray(lines->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, lines->buffer);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(line_vertex), NULL);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(line_vertex),
                          (const void *)offsetof(line_vertex, color));
    glBindVertexArray(0);
    return lines;
}

void cellar_lines_free(cellar_lines *lines) {
    glDeleteVertexArrays(1, &lines->vertex_array);
    glDeleteBuffers(1, &lines->buffer);
    g_array_unref(lines->vertices);
    g_free(lines);
}

void cellar_lines_draw(cellar_lines *lines, const cellar_marks *marks, const cellar_view *view) {
    size_t count = 0;
    const cellar_mark *list = cellar_marks_list(marks, &count);
    g_array_set_size(lines->vertices, 0);
    for (size_t i = 0; i < count; i++) {
        for (int end = 0; end < 2; end++) {
            line_vertex vertex;
            cellar_dvec_offset(list[i].ends[end], view->eye, vertex.from_eye);
            cellar_color_to_bytes(list[i].color, UINT8_MAX, vertex.color);
            g_array_append_val(lines->vertices, vertex);
        }
    }

    glBindVertexArray(lines->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, lines->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(lines->vertices->len * sizeof(line_vertex)),
                 lines->vertices->data, GL_STREAM_DRAW);
    glDrawArrays(GL_LINES, 0, (GLsizei)lines->vertices->len);
    glBindVertexArray(0);
}
