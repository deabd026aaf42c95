#include "cook/collision/soup.h"

#include "formats/collision.h"

/* So few cost less to load from afar than another piece costs to keep track of. */
enum { FEW_TRIANGLES = 1024 };

cellar_soup cellar_soup_make(void) {
    return (cellar_soup){
        .points = g_array_new(FALSE, FALSE, sizeof(cellar_point)),
        .indices = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .grains = g_array_new(FALSE, FALSE, sizeof(cellar_grain)),
    };
}

void cellar_soup_clear(cellar_soup *soup) {
    g_array_unref(soup->points);
    g_array_unref(soup->indices);
    g_array_unref(soup->grains);
}

static void add_grain(cellar_soup *soup, const uint32_t *indices, uint32_t triangle_count) {
    const cellar_grain grain = {soup->indices->len / 3, triangle_count};
    g_array_append_val(soup->grains, grain);
    g_array_append_vals(soup->indices, indices, 3 * triangle_count);
}

void cellar_soup_add_primitive(cellar_soup *soup, const cellar_scene_primitive *primitive,
                               const cellar_affine *matrix) {
    const bool mirrors = cellar_affine_determinant(matrix) < 0;
    /* Only the vertices in use are added: the others would stretch a hull. */
    g_autofree uint32_t *point_plus_one = g_new0(uint32_t, primitive->vertex_count);
    for (size_t triangle = 0; triangle < primitive->triangle_count; triangle++) {
        uint32_t corners[3];
        for (size_t k = 0; k < 3; k++) {
            const size_t vertex = primitive->indices[3 * triangle + k];
            if (point_plus_one[vertex] == 0) {
                const float *own = &primitive->positions[3 * vertex];
                cellar_point point;
                cellar_affine_apply(matrix, (const double[3]){own[0], own[1], own[2]}, point.at);
                point_plus_one[vertex] = g_array_append_val(soup->points, point)->len;
            }
            corners[mirrors ? 2 - k : k] = point_plus_one[vertex] - 1;
        }
        add_grain(soup, corners, 1);
    }
}

void cellar_soup_add_hull(cellar_soup *soup, const cellar_soup *inside) {
    const cellar_point *points = (const cellar_point *)inside->points->data;
    g_autoptr(GArray) hull = cellar_convex_hull(points, inside->points->len);
    const GArray *kept = hull != NULL ? hull : inside->indices;

    g_autofree uint32_t *indices = g_new(uint32_t, kept->len);
    for (guint i = 0; i < kept->len; i++) {
        indices[i] = soup->points->len;
        g_array_append_vals(soup->points, &points[g_array_index(kept, uint32_t, i)], 1);
    }
    const uint32_t grain_triangles = hull != NULL ? hull->len / 3 : 1;
    for (guint i = 0; i < kept->len; i += 3 * grain_triangles) {
        add_grain(soup, &indices[i], grain_triangles);
    }
}

cellar_grains cellar_soup_grains(const cellar_soup *soup) {
    return (cellar_grains){(cellar_grain *)soup->grains->data, soup->grains->len};
}

const cellar_point *cellar_soup_corner(const cellar_soup *soup, cellar_grain grain,
                                       uint32_t corner) {
    const size_t index = (size_t)3 * grain.first_triangle + corner;
    return &g_array_index(soup->points, cellar_point,
                          g_array_index(soup->indices, uint32_t, index));
}

cellar_bounds cellar_soup_bounds(const cellar_soup *soup, cellar_grains grains) {
    cellar_bounds bounds = CELLAR_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < grains.count; i++) {
        for (uint32_t k = 0; k < 3 * grains.at[i].triangle_count; k++) {
            cellar_bounds_add_point(&bounds, cellar_soup_corner(soup, grains.at[i], k)->at);
        }
    }
    return bounds;
}

/* Moves those in the lower half of the box to the front, and returns how many they are. Halving
 * space could go on for ever around a crowded spot, so a lopsided split is made by number. */
static uint32_t halve(const cellar_soup *soup, cellar_grains grains, const cellar_bounds *bounds) {
    enum { MOST_LOPSIDED = 64 };
    const int axis = cellar_bounds_longest_axis(bounds);
    uint32_t low_count = 0;
    for (uint32_t i = 0; i < grains.count; i++) {
        const cellar_grain grain = grains.at[i];
        if (cellar_soup_corner(soup, grain, 0)->at[axis] < cellar_bounds_centre(bounds, axis)) {
            grains.at[i] = grains.at[low_count];
            grains.at[low_count++] = grain;
        }
    }
    const uint32_t least = MAX(grains.count / MOST_LOPSIDED, 1);
    return CLAMP(low_count, least, grains.count - least);
}

static void split(const cellar_soup *soup, cellar_grains grains, double max_width, GArray *out) {
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < grains.count; i++) {
        triangles += grains.at[i].triangle_count;
    }
    const cellar_bounds bounds = cellar_soup_bounds(soup, grains);
    const bool is_wide = triangles > FEW_TRIANGLES && cellar_bounds_extent(&bounds) > max_width;
    if (!is_wide && triangles <= CELLAR_COLLISION_MAX_TRIANGLES) {
        if (grains.count > 0) {
            g_array_append_val(out, grains);
        }
        return;
    }

    const uint32_t low_count = halve(soup, grains, &bounds);
    split(soup, (cellar_grains){grains.at, low_count}, max_width, out);
    split(soup, (cellar_grains){grains.at + low_count, grains.count - low_count}, max_width, out);
}

GArray *cellar_soup_split(const cellar_soup *soup, cellar_grains grains, double max_width) {
    GArray *stretches = g_array_new(FALSE, FALSE, sizeof(cellar_grains));
    split(soup, grains, max_width, stretches);
    return stretches;
}
