#include "cook/lod/silhouette.h"

#include "cook/geometry/percentile.h"
#include "cook/lod/probes.h"

enum { SIDE = CELLAR_SILHOUETTE_SIDE };

static const int VIEW_AXIS[CELLAR_SILHOUETTE_VIEWS] = {0, 1, 2, 0, 2};

/* Along an outline a ray meets another face after the least shift, so a fifth of them may. */
static const double DEPTH_PERCENTILE = 0.8;

static const int ROW_AXIS[3] = {1, 2, 1};
static const int COLUMN_AXIS[3] = {2, 0, 0};

/* Past these a stretched level would no longer be taken for the model. */
static const float MIN_STRETCH = 0.7f;
static const float MAX_STRETCH = 1.4f;

/* The grid is too coarse to tell less; and a tile that still fills its square must not move. */
static const float LEAST_CHANGE = 0.04f;

float cellar_silhouette_line(const cellar_silhouette *silhouette, int axis, int index) {
    const double size = cellar_bounds_size(&silhouette->bounds, axis);
    return (float)(silhouette->bounds.min[axis] + size * (index + 0.5) / SIDE);
}

/* The rays along one axis, in units in which rows and columns are 1 apart. Of what each meets, the
 * highest along the axis is seen from its + side, and the lowest from the other. */
typedef struct screen {
    const cellar_trimesh *mesh;
    const cellar_palette *palette;
    int axis;
    double origin[2]; /* For rows, then columns. */
    double per_unit[2];
    cellar_bvh_hit highest[SIDE][SIDE]; /* Their distance is the coordinate. */
    cellar_bvh_hit lowest[SIDE][SIDE];
} screen;

/* Each row is shifted differently, so that a thin upright pole is met by some. */
static double shift_of(int row) {
    return (row * 7 % SIDE + 0.5) / SIDE;
}

static void meet(screen *self, int row, int column, cellar_bvh_hit hit) {
    cellar_bvh_hit *highest = &self->highest[row][column];
    cellar_bvh_hit *lowest = &self->lowest[row][column];
    const bool is_highest = hit.distance > highest->distance;
    const bool is_lowest = hit.distance < lowest->distance;
    if ((is_highest || is_lowest) &&
        !cellar_palette_sees_through(self->palette, self->mesh, &hit)) {
        *highest = is_highest ? hit : *highest;
        *lowest = is_lowest ? hit : *lowest;
    }
}

/* The whole numbers below SIDE that, with `shift` added, lie within the three. */
static cellar_range lines_within(const double at[3], double shift) {
    const double low = MIN(at[0], MIN(at[1], at[2])) - shift;
    const double high = MAX(at[0], MAX(at[1], at[2])) - shift;
    const uint32_t first = SIDE - (uint32_t)(SIDE - CLAMP(low, 0, SIDE));
    const uint32_t end = (uint32_t)CLAMP(high + 1, 0, SIDE);
    return (cellar_range){first, end > first ? end - first : 0};
}

static void draw_triangle(screen *self, const cellar_triangle *triangle, uint32_t index) {
    double y[3];
    double x[3];
    cellar_vec depths;
    for (int i = 0; i < 3; i++) {
        const float *corner = triangle->corners[i].at;
        y[i] = (corner[ROW_AXIS[self->axis]] - self->origin[0]) * self->per_unit[0];
        x[i] = (corner[COLUMN_AXIS[self->axis]] - self->origin[1]) * self->per_unit[1];
        depths.at[i] = corner[self->axis];
    }
    const double area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    const cellar_range rows = lines_within(y, 0.5);
    for (int row = (int)rows.first; area != 0 && row < (int)(rows.first + rows.count); row++) {
        const cellar_range columns = lines_within(x, shift_of(row));
        for (uint32_t column = columns.first; column < columns.first + columns.count; column++) {
            const double ray_x = column + shift_of(row) - x[0];
            const double ray_y = row + 0.5 - y[0];
            const double u = (ray_x * (y[2] - y[0]) - (x[2] - x[0]) * ray_y) / area;
            const double v = ((x[1] - x[0]) * ray_y - ray_x * (y[1] - y[0])) / area;
            if (u >= 0 && v >= 0 && u + v <= 1) {
                const cellar_vec weights = {{(float)(1 - u - v), (float)u, (float)v}};
                meet(self, row, (int)column,
                     (cellar_bvh_hit){index, cellar_vec_dot(weights, depths), weights});
            }
        }
    }
}

static void draw_mesh(screen *self, const cellar_bounds *bounds) {
    const int across[2] = {ROW_AXIS[self->axis], COLUMN_AXIS[self->axis]};
    for (int i = 0; i < 2; i++) {
        const double size = cellar_bounds_size(bounds, across[i]);
        self->origin[i] = bounds->min[across[i]];
        self->per_unit[i] = size > 0 ? SIDE / size : 0;
    }
    for (int i = 0; i < SIDE * SIDE; i++) {
        self->highest[i / SIDE][i % SIDE] =
            (cellar_bvh_hit){CELLAR_NO_INDEX, .distance = -INFINITY};
        self->lowest[i / SIDE][i % SIDE] = (cellar_bvh_hit){CELLAR_NO_INDEX, .distance = INFINITY};
    }

    const float step = cellar_trimesh_step(self->mesh);
    for (uint32_t i = 0; i < self->mesh->triangle_count; i++) {
        const cellar_triangle triangle = cellar_trimesh_triangle(self->mesh, i, step);
        draw_triangle(self, &triangle, i);
    }
}

static void read_view(const screen *self, int index, bool wants_color, cellar_silhouette *out) {
    cellar_silhouette_view *view = &out->along[index];
    int covered = 0;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            const cellar_bvh_hit *hit =
                index == self->axis ? &self->highest[row][column] : &self->lowest[row][column];
            const bool is_met = hit->triangle != CELLAR_NO_INDEX;
            view->depth[row][column] = is_met ? hit->distance : NAN;
            covered += is_met;
            if (is_met && wants_color) {
                const cellar_surface_look look =
                    cellar_palette_look(self->palette, self->mesh, hit);
                view->color = cellar_vec_add(view->color, look.color);
            }
        }
    }
    const float row_size = (float)cellar_bounds_size(&out->bounds, ROW_AXIS[self->axis]) / SIDE;
    const float column_size =
        (float)cellar_bounds_size(&out->bounds, COLUMN_AXIS[self->axis]) / SIDE;
    view->area = (float)covered * row_size * column_size;
    view->color = cellar_vec_scale(view->color, 1 / (float)MAX(covered, 1));
}

/* The rays are so few, and so regular, that drawing each triangle beats a search for each ray. */
static void trace(const cellar_trimesh *mesh, const cellar_palette *palette,
                  const cellar_bounds *bounds, bool wants_color, cellar_silhouette *out) {
    *out = (cellar_silhouette){.bounds = *bounds};
    screen self = {.mesh = mesh, .palette = palette};
    for (self.axis = 0; self.axis < 3; self.axis++) {
        draw_mesh(&self, bounds);
        for (int view = 0; view < CELLAR_SILHOUETTE_VIEWS; view++) {
            if (VIEW_AXIS[view] == self.axis) {
                read_view(&self, view, wants_color, out);
            }
        }
    }
}

void cellar_silhouette_trace(const cellar_original *model, const cellar_bounds *bounds,
                             cellar_silhouette *out) {
    trace(model->mesh, model->palette, bounds, true, out);
}

cellar_likeness cellar_silhouette_compare(const cellar_silhouette *wanted,
                                          const cellar_trimesh *level,
                                          const cellar_palette *palette) {
    cellar_silhouette found;
    trace(level, palette, &wanted->bounds, false, &found);
    float error = 0;
    float wanted_area = 0;
    float found_area = 0;
    for (int view = 0; view < CELLAR_SILHOUETTE_VIEWS; view++) {
        wanted_area += wanted->along[view].area;
        found_area += found.along[view].area;
        float misses[SIDE * SIDE];
        size_t count = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            misses[count] = fabsf(found.along[view].depth[i / SIDE][i % SIDE] -
                                  wanted->along[view].depth[i / SIDE][i % SIDE]);
            count += !isnan(misses[count]);
        }
        error = fmaxf(error, cellar_percentile(misses, count, DEPTH_PERCENTILE));
    }
    return (cellar_likeness){error, wanted_area > 0 ? found_area / wanted_area : 1};
}

static float area_ratio(float wanted, float found) {
    return wanted > 0 && found > 0 ? wanted / found : 1;
}

static float limit_stretch(float stretch) {
    return fabsf(stretch - 1) < LEAST_CHANGE ? 1 : CLAMP(stretch, MIN_STRETCH, MAX_STRETCH);
}

void cellar_silhouette_restore(const cellar_silhouette *wanted, cellar_trimesh *level) {
    cellar_silhouette found;
    trace(level, NULL, &wanted->bounds, false, &found);

    const float from_above = area_ratio(wanted->along[1].area, found.along[1].area);
    const float from_aside = area_ratio(wanted->along[0].area + wanted->along[2].area,
                                        found.along[0].area + found.along[2].area);
    const float sideways = limit_stretch(sqrtf(from_above));
    const cellar_vec stretch = {{sideways, limit_stretch(from_aside / sideways), sideways}};

    const float step = cellar_trimesh_step(level);
    const cellar_bounds bounds = cellar_trimesh_bounds(level);
    for (uint32_t i = 0; i < level->vertex_count; i++) {
        cellar_vec position = cellar_vertex_position(&level->vertices[i], step);
        for (int axis = 0; axis < 3; axis++) {
            const double centre = cellar_bounds_centre(&bounds, axis);
            const double moved = centre + (position.at[axis] - centre) * stretch.at[axis];
            /* Cells are culled by the original's bounds. */
            position.at[axis] =
                (float)CLAMP(moved, wanted->bounds.min[axis], wanted->bounds.max[axis]);
        }
        cellar_vertex_place(&level->vertices[i], position, step);
    }
}
