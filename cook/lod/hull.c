#include "cook/lod/hull.h"

enum { SIDE = CELLAR_SILHOUETTE_SIDE, MAX_QUADS = 6 };

/* Low rows narrower than this share of the widest are a trunk, and would blunt the crown. */
static const float TRUNK_SHARE = 0.35f;

/* A top with less than this share of the bottom's area becomes a point. */
static const float POINT_SHARE = 0.06f;

/* A model stands on a tile if it covers this much of its bounds, and this much of that is low. */
static const float TILE_COVER = 0.7f;
static const float TILE_LOW_SHARE = 0.12f;
static const float LOW_HEIGHT_SHARE = 0.15f;

/* A flat model is at most this high for its width. */
static const double FLAT_SHARE = 0.15;

/* Plates have no sides, so neighbours of different heights overlap by this to hide the step. */
static const float PLATE_OVERLAP = 1.04f;

/* A level rectangle. Index 0 is X and 1 is Z. */
typedef struct ring {
    float y;
    float centre[2];
    float size[2];
} ring;

static cellar_vec ring_corner(const ring *self, int corner) {
    static const float SIGNS[4][2] = {{-1, -1}, {-1, 1}, {1, 1}, {1, -1}};
    const float *sign = SIGNS[corner % 4];
    return (cellar_vec){{self->centre[0] + sign[0] * self->size[0] / 2, self->y,
                         self->centre[1] + sign[1] * self->size[1] / 2}};
}

static void add_triangle(cellar_trimesh_builder *builder, cellar_triangle triangle) {
    if (cellar_triangle_area(&triangle) == 0) {
        return;
    }
    for (int i = 0; i < 3; i++) {
        cellar_vertex vertex = CELLAR_VERTEX_BLANK;
        cellar_vertex_place(&vertex, triangle.corners[i], ldexpf(1, builder->lattice_log2));
        cellar_trimesh_add_corner(builder, &vertex);
    }
}

static void add_quad(cellar_trimesh_builder *builder, cellar_vec a, cellar_vec b, cellar_vec c,
                     cellar_vec d) {
    add_triangle(builder, (cellar_triangle){{a, b, c}});
    add_triangle(builder, (cellar_triangle){{a, c, d}});
}

static void add_lid(cellar_trimesh_builder *builder, const ring *lid) {
    add_quad(builder, ring_corner(lid, 0), ring_corner(lid, 1), ring_corner(lid, 2),
             ring_corner(lid, 3));
}

/* The covered cells of one row of a side view. */
typedef struct row_span {
    float width;
    float centre;
} row_span;

static row_span measure_row(const cellar_silhouette *silhouette, int axis, int row) {
    const cellar_silhouette_view *view = &silhouette->along[2 - axis];
    float sum = 0;
    int covered = 0;
    for (int column = 0; column < SIDE; column++) {
        if (!isnan(view->depth[row][column])) {
            sum += cellar_silhouette_line(silhouette, axis, column);
            covered++;
        }
    }
    const float size = (float)cellar_bounds_size(&silhouette->bounds, axis);
    return (row_span){size * (float)covered / SIDE, covered > 0 ? sum / (float)covered : 0};
}

static int first_row_above_trunk(const cellar_silhouette *silhouette) {
    float widths[SIDE];
    float widest = 0;
    for (int row = 0; row < SIDE; row++) {
        widths[row] = measure_row(silhouette, 0, row).width + measure_row(silhouette, 2, row).width;
        widest = MAX(widest, widths[row]);
    }
    int row = 0;
    while (row < SIDE / 2 && widths[row] < TRUNK_SHARE * widest) {
        row++;
    }
    return row;
}

/* A least-squares line through the rows' widths, which keeps the area seen from the side. */
static void fit_taper(const cellar_silhouette *silhouette, int side, int first_row, ring *bottom,
                      ring *top) {
    const int axis = 2 * side;
    const float rows = (float)(SIDE - first_row);
    float total = 0;
    float moment = 0;
    float spread = 0;
    float centre_sum = 0;
    for (int row = first_row; row < SIDE; row++) {
        const row_span span = measure_row(silhouette, axis, row);
        const float offset = ((float)(row - first_row) + 0.5f) / rows - 0.5f;
        total += span.width;
        moment += span.width * offset;
        spread += offset * offset;
        centre_sum += span.centre * span.width;
    }

    const float size = (float)cellar_bounds_size(&silhouette->bounds, axis);
    const float mean = total > 0 ? total / rows : size;
    const float max_change = MIN(mean, MAX(size - mean, 0));
    const float change = CLAMP(moment / spread / 2, -max_change, max_change);
    bottom->size[side] = mean - change;
    top->size[side] = mean + change;

    const float middle = (float)cellar_bounds_centre(&silhouette->bounds, axis);
    const float slack = MAX(size - mean - fabsf(change), 0) / 2;
    const float centre = total > 0 ? centre_sum / total : middle;
    bottom->centre[side] = CLAMP(centre, middle - slack, middle + slack);
    top->centre[side] = bottom->centre[side];
}

/* The plate through those points of the view from above that lie at or below `ceiling`. Returns
 * their share of the view. */
static float fit_plate(const cellar_silhouette *silhouette, float ceiling, ring *plate) {
    float height_sum = 0;
    int count = 0;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            const float height = silhouette->along[1].depth[row][column];
            if (height <= ceiling) {
                height_sum += height;
                count++;
            }
        }
    }

    const cellar_bounds *bounds = &silhouette->bounds;
    const float whole = (float)(cellar_bounds_size(bounds, 0) * cellar_bounds_size(bounds, 2));
    const float scale = whole > 0 ? sqrtf(silhouette->along[1].area / whole) * PLATE_OVERLAP : 0;
    plate->y = height_sum / (float)MAX(count, 1);
    for (int side = 0; side < 2; side++) {
        plate->centre[side] = (float)cellar_bounds_centre(bounds, 2 * side);
        plate->size[side] = (float)cellar_bounds_size(bounds, 2 * side) * scale;
    }
    return (float)count / (SIDE * SIDE);
}

static bool find_tile(const cellar_silhouette *silhouette, ring *plate) {
    const cellar_bounds *bounds = &silhouette->bounds;
    const double low = bounds->min[1] + cellar_bounds_size(bounds, 1) * LOW_HEIGHT_SHARE;
    const double whole = cellar_bounds_size(bounds, 0) * cellar_bounds_size(bounds, 2);
    return fit_plate(silhouette, (float)low, plate) >= TILE_LOW_SHARE &&
           silhouette->along[1].area >= TILE_COVER * whole;
}

cellar_trimesh *cellar_hull_block(const cellar_silhouette *silhouette, int32_t lattice_log2) {
    const cellar_bounds *bounds = &silhouette->bounds;
    const int first_row = first_row_above_trunk(silhouette);
    ring bottom = {.y = (float)(bounds->min[1] + cellar_bounds_size(bounds, 1) * first_row / SIDE)};
    ring top = {.y = (float)bounds->max[1]};
    fit_taper(silhouette, 0, first_row, &bottom, &top);
    fit_taper(silhouette, 1, first_row, &bottom, &top);
    if (top.size[0] * top.size[1] < POINT_SHARE * bottom.size[0] * bottom.size[1]) {
        top.size[0] = 0;
        top.size[1] = 0;
    }

    cellar_trimesh_builder builder = cellar_trimesh_begin(lattice_log2, 2 * (size_t)MAX_QUADS);
    for (int i = 0; i < 4; i++) {
        add_quad(&builder, ring_corner(&bottom, i), ring_corner(&bottom, i + 1),
                 ring_corner(&top, i + 1), ring_corner(&top, i));
    }
    add_lid(&builder, &top);
    ring plate;
    if (find_tile(silhouette, &plate)) {
        add_lid(&builder, &plate);
    }
    return cellar_trimesh_finish(&builder);
}

cellar_trimesh *cellar_hull_plate(const cellar_silhouette *silhouette, int32_t lattice_log2) {
    const cellar_bounds *bounds = &silhouette->bounds;
    ring plate;
    if (cellar_bounds_size(bounds, 1) > FLAT_SHARE * cellar_bounds_extent(bounds) ||
        fit_plate(silhouette, INFINITY, &plate) == 0) {
        return NULL;
    }
    cellar_trimesh_builder builder = cellar_trimesh_begin(lattice_log2, 2);
    add_lid(&builder, &plate);
    return cellar_trimesh_finish(&builder);
}
