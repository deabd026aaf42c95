#include "cook/lod/hull.h"

enum { SIDE = CELLAR_SILHOUETTE_SIDE, MAX_QUADS = 6 };

/* A top with less than this share of the bottom's area becomes a point. */
static const float POINT_SHARE = 0.06f;

/* A circle covers a little less of its square, but a crown is seen partly from above. */
static const double CIRCLE_FILL = 0.83;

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

/* Some rows of the side views, and the block through them. */
typedef struct block_fit {
    ring bottom;
    ring top;
    float misfit; /* The widths by which it and the model differ, over all rows. */
} block_fit;

/* A least-squares line through the rows' widths, which keeps the area seen from the side. */
static void fit_taper(const cellar_silhouette *silhouette, const row_span spans[SIDE], int side,
                      cellar_range rows, block_fit *fit) {
    const int axis = 2 * side;
    float offsets[SIDE];
    float total = 0;
    float moment = 0;
    float spread = 0;
    float centre_sum = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        const row_span *span = &spans[rows.first + i];
        offsets[i] = ((float)i + 0.5f) / (float)rows.count - 0.5f;
        total += span->width;
        moment += span->width * offsets[i];
        spread += offsets[i] * offsets[i];
        centre_sum += span->centre * span->width;
    }

    const float size = (float)cellar_bounds_size(&silhouette->bounds, axis);
    const float mean = total > 0 ? total / (float)rows.count : size;
    const float max_change = MIN(mean, MAX(size - mean, 0));
    const float change = CLAMP(moment / spread / 2, -max_change, max_change);
    fit->bottom.size[side] = mean - change;
    fit->top.size[side] = mean + change;
    for (uint32_t row = 0; row < SIDE; row++) {
        const uint32_t i = row - rows.first;
        const float width = i < rows.count ? mean + 2 * change * offsets[i] : 0;
        fit->misfit += fabsf(spans[row].width - width);
    }

    const float middle = (float)cellar_bounds_centre(&silhouette->bounds, axis);
    const float slack = MAX(size - mean - fabsf(change), 0) / 2;
    const float centre = total > 0 ? centre_sum / total : middle;
    fit->bottom.centre[side] = CLAMP(centre, middle - slack, middle + slack);
    fit->top.centre[side] = fit->bottom.centre[side];
}

/* A trunk or a chimney would bend the taper, so every run of rows is tried. */
static block_fit fit_block(const cellar_silhouette *silhouette, bool is_on_tile) {
    row_span spans[2][SIDE];
    for (int i = 0; i < 2 * SIDE; i++) {
        /* The lowest row of a model on a tile is the tile, which gets a plate of its own. */
        const int row = is_on_tile ? MAX(i % SIDE, 1) : i % SIDE;
        spans[i / SIDE][i % SIDE] = measure_row(silhouette, 2 * (i / SIDE), row);
    }

    const cellar_bounds *bounds = &silhouette->bounds;
    const double row_height = cellar_bounds_size(bounds, 1) / SIDE;
    block_fit best = {.misfit = INFINITY};
    for (uint32_t first = 0; first < SIDE / 2; first++) {
        for (uint32_t end = SIDE; end > SIDE / 2; end--) {
            block_fit fit = {.bottom.y = (float)(bounds->min[1] + row_height * first),
                             .top.y = (float)(bounds->min[1] + row_height * end)};
            fit_taper(silhouette, spans[0], 0, (cellar_range){first, end - first}, &fit);
            fit_taper(silhouette, spans[1], 1, (cellar_range){first, end - first}, &fit);
            best = fit.misfit < best.misfit ? fit : best;
        }
    }
    return best;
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

/* The side views fix the widths along X and Z. Seen from between, a square is wider than the round
 * crown that it stands for, so it shrinks by what the crown leaves of it from above. */
static void round_off(const cellar_silhouette *silhouette, ring *bottom, ring *top) {
    const cellar_bounds *bounds = &silhouette->bounds;
    const double rectangle = cellar_bounds_size(bounds, 0) * cellar_bounds_size(bounds, 2);
    const double fill = rectangle > 0 ? silhouette->along[1].area / rectangle : 1;
    const float scale = (float)CLAMP(fill, CIRCLE_FILL, 1);
    for (int side = 0; side < 2; side++) {
        bottom->size[side] *= scale;
        top->size[side] *= scale;
    }
}

cellar_trimesh *cellar_hull_block(const cellar_silhouette *silhouette, const cellar_cover *cover,
                                  int32_t lattice_log2) {
    ring plate;
    const bool is_on_tile = find_tile(silhouette, &plate);
    const block_fit fit = fit_block(silhouette, is_on_tile);
    ring bottom = fit.bottom;
    ring top = fit.top;
    round_off(silhouette, &bottom, &top);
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
    if (is_on_tile) {
        add_lid(&builder, &plate);
    }
    cellar_trimesh *block = cellar_trimesh_finish(&builder);
    if (!is_on_tile && block->triangle_count > 0) {
        cellar_cover_fit(cover, &silhouette->bounds, block);
    }
    return block;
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
