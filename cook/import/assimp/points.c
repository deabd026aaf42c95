#include "cook/import/assimp/points.h"

/* A point's number is split in two, since a float holds only 24 bits. */
enum { NUMBER_BASE = 1 << 20 };

cellar_stand_in cellar_points_add(GArray *points, const double point[3]) {
    const guint number = points->len / 3;
    g_array_append_vals(points, point, 3);
    return (cellar_stand_in){{number % NUMBER_BASE, number / NUMBER_BASE, 0}};
}

const double *cellar_points_find(const GArray *points, float x, float y) {
    const double number = (double)y * NUMBER_BASE + x;
    if (!(number >= 0 && 3 * number < points->len)) {
        return NULL;
    }
    return &g_array_index(points, double, 3 * (size_t)number);
}
