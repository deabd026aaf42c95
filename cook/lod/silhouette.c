#include "cook/lod/silhouette.h"

#include "cook/lod/probes.h"

enum { SIDE = CELLAR_SILHOUETTE_SIDE, MAX_SEE_THROUGH_LAYERS = 16 };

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

float cellar_silhouette_cast(const cellar_original *model, cellar_vec through, cellar_vec direction,
                             float length, cellar_vec *color) {
    float from = -length;
    for (int layer = 0; layer < MAX_SEE_THROUGH_LAYERS; layer++) {
        const cellar_hit hit = cellar_bvh_cast(model->bvh, through, direction, from, length);
        if (hit.triangle == CELLAR_NO_INDEX) {
            break;
        }
        const cellar_look look = cellar_palette_look(model->palette, model->mesh, &hit);
        if (!look.is_see_through) {
            *color = look.color;
            return hit.distance;
        }
        from = hit.distance + length / 4096;
    }
    return NAN;
}

static float trace_ray(const cellar_original *model, cellar_vec origin, int view, float length,
                       cellar_vec *color_sum) {
    const int axis = VIEW_AXIS[view];
    cellar_vec direction = {{0}};
    direction.at[axis] = view == axis ? -1 : 1;
    cellar_vec color = {{0}};
    const float distance = cellar_silhouette_cast(model, origin, direction, length, &color);
    *color_sum = cellar_vec_add(*color_sum, color);
    return origin.at[axis] + distance * direction.at[axis];
}

static void trace_view(const cellar_original *model, cellar_silhouette *silhouette, int index) {
    const int axis = VIEW_AXIS[index];
    const cellar_bounds *bounds = &silhouette->bounds;
    const int row_axis = ROW_AXIS[axis];
    const int column_axis = COLUMN_AXIS[axis];
    const float row_size = (float)cellar_bounds_size(bounds, row_axis) / SIDE;
    const float column_size = (float)cellar_bounds_size(bounds, column_axis) / SIDE;
    cellar_silhouette_view *view = &silhouette->along[index];
    int covered = 0;

    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            /* Each row is shifted differently, so that a thin upright pole is met by some. */
            const float shift = ((float)(row * 7 % SIDE) + 0.5f) / SIDE - 0.5f;
            cellar_vec origin;
            origin.at[axis] = (float)cellar_bounds_centre(bounds, axis);
            origin.at[row_axis] = cellar_silhouette_line(silhouette, row_axis, row);
            origin.at[column_axis] =
                cellar_silhouette_line(silhouette, column_axis, column) + shift * column_size;
            view->depth[row][column] =
                trace_ray(model, origin, index, (float)cellar_bounds_extent(bounds), &view->color);
            covered += !isnan(view->depth[row][column]);
        }
    }
    view->area = (float)covered * row_size * column_size;
    view->color = cellar_vec_scale(view->color, 1 / (float)MAX(covered, 1));
}

void cellar_silhouette_trace(const cellar_original *model, const cellar_bounds *bounds,
                             cellar_silhouette *out) {
    *out = (cellar_silhouette){.bounds = *bounds};
    for (int view = 0; view < CELLAR_SILHOUETTE_VIEWS; view++) {
        trace_view(model, out, view);
    }
}

static void trace_level(const cellar_silhouette *wanted, const cellar_trimesh *level,
                        const cellar_palette *palette, cellar_silhouette *out) {
    g_autoptr(cellar_bvh) bvh = cellar_bvh_new(level);
    cellar_silhouette_trace(&(cellar_original){level, bvh, palette}, &wanted->bounds, out);
}

cellar_likeness cellar_silhouette_compare(const cellar_silhouette *wanted,
                                          const cellar_trimesh *level,
                                          const cellar_palette *palette) {
    cellar_silhouette found;
    trace_level(wanted, level, palette, &found);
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
    trace_level(wanted, level, NULL, &found);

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
