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
    const double *eye; /* While a draw gathers its lines. */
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

static void add_box(cellar_lines *lines, const double min[3], const double max[3], uint32_t color) {
    line_vertex corners[8];
    for (int corner = 0; corner < 8; corner++) {
        double position[3];
        cellar_dvec_box_corner(min, max, corner, position);
        cellar_dvec_offset(position, lines->eye, corners[corner].from_eye);
        cellar_color_to_bytes(color, UINT8_MAX, corners[corner].color);
    }

    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            const int neighbour = corner | 1 << axis;
            if (neighbour != corner) {
                g_array_append_val(lines->vertices, corners[corner]);
                g_array_append_val(lines->vertices, corners[neighbour]);
            }
        }
    }
}

static void add_residency_box(void *lines, const cellar_cell_info *cell,
                              cellar_residency residency) {
    add_box(lines, cell->bounds_min, cell->bounds_max, cellar_residency_color(residency));
}

static void add_level_boxes(cellar_lines *lines, const cellar_world *world) {
    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        add_box(lines, cell->bounds_min, cell->bounds_max,
                cellar_overlay_color(CELLAR_OVERLAY_BOXES, world, cell));
    }
}

void cellar_lines_draw_overlay(cellar_lines *lines, const cellar_world *world,
                               const cellar_view *view, cellar_overlay overlay) {
    g_array_set_size(lines->vertices, 0);
    lines->eye = view->eye;
    if (overlay == CELLAR_OVERLAY_BOXES) {
        add_level_boxes(lines, world);
    } else if (overlay == CELLAR_OVERLAY_RESIDENCY) {
        cellar_residency_visit(world, add_residency_box, lines);
    }

    glBindVertexArray(lines->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, lines->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(lines->vertices->len * sizeof(line_vertex)),
                 lines->vertices->data, GL_STREAM_DRAW);
    glDrawArrays(GL_LINES, 0, (GLsizei)lines->vertices->len);
    glBindVertexArray(0);
}
