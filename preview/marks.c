#include "preview/marks.h"

#include "preview/vector.h"

#include <string.h>

struct cellar_marks {
    GArray *lines; /* cellar_mark */
};

cellar_marks *cellar_marks_new(void) {
    cellar_marks *marks = g_new(cellar_marks, 1);
    marks->lines = g_array_new(FALSE, FALSE, sizeof(cellar_mark));
    return marks;
}

void cellar_marks_free(cellar_marks *marks) {
    g_array_unref(marks->lines);
    g_free(marks);
}

void cellar_marks_add_line(cellar_marks *marks, const double from[3], const double to[3],
                           uint32_t color) {
    cellar_mark line = {.color = color};
    memcpy(line.ends[0], from, sizeof(line.ends[0]));
    memcpy(line.ends[1], to, sizeof(line.ends[1]));
    g_array_append_val(marks->lines, line);
}

void cellar_marks_add_box(cellar_marks *marks, const double min[3], const double max[3],
                          uint32_t color) {
    double corners[8][3];
    for (int corner = 0; corner < 8; corner++) {
        cellar_dvec_box_corner(min, max, corner, corners[corner]);
    }

    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            const int neighbour = corner | 1 << axis;
            if (neighbour != corner) {
                cellar_marks_add_line(marks, corners[corner], corners[neighbour], color);
            }
        }
    }
}

const cellar_mark *cellar_marks_list(const cellar_marks *marks, size_t *count) {
    *count = marks->lines->len;
    return (const cellar_mark *)(const void *)marks->lines->data;
}
