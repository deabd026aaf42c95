#include "preview/outline.h"

#include "preview/gpu_mesh.h"
#include "preview/gpu_splats.h"
#include "preview/vector.h"

#include <string.h>

/* A box that grows along the axes of the first mesh that it was given. */
typedef struct growing_box {
    bool is_begun;
    double origin[3];
    double axes[3][3]; /* Of unit length, at right angles. */
    double min[3];
    double max[3];
} growing_box;

static void turn(const cellar_draw_cell *cell, const double vector[3], double out[3]) {
    for (size_t row = 0; row < 3; row++) {
        out[row] = cellar_dvec_dot(&cell->frame[row * 4], vector);
    }
}

/* Where a unit step along one of a mesh's axes leads; or, for the fourth, its origin less the
 * cell's. */
static void find_column(const cellar_draw_cell *cell, const cellar_draw_instance *instance,
                        int column, double out[3]) {
    const float *transform = instance->transform;
    const double in_cell[3] = {transform[column], transform[4 + column], transform[8 + column]};
    turn(cell, in_cell, out);
}

static cellar_outline place_box(const cellar_draw_cell *cell, const cellar_draw_instance *instance,
                                const float center[3], const float half_size[3]) {
    cellar_outline outline = {.center = {cell->frame[3], cell->frame[7], cell->frame[11]}};
    double column[3];
    find_column(cell, instance, 3, column);
    cellar_dvec_advance(outline.center, column, 1);
    for (int axis = 0; axis < 3; axis++) {
        find_column(cell, instance, axis, column);
        cellar_dvec_advance(outline.center, column, center[axis]);
        cellar_dvec_advance(outline.half_edges[axis], column, half_size[axis]);
    }
    return outline;
}

cellar_outline cellar_outline_of_instance(const cellar_draw_cell *cell,
                                          const cellar_draw_batch *batch,
                                          const cellar_draw_instance *instance) {
    const cellar_gpu_mesh *mesh = cellar_gpu_mesh_of(batch->mesh);
    return place_box(cell, instance, mesh->center, mesh->half_size);
}

double cellar_outline_reach(const cellar_outline *outline, const double direction[3]) {
    double reach_m = 0;
    for (int edge = 0; edge < 3; edge++) {
        reach_m += fabs(cellar_dvec_dot(outline->half_edges[edge], direction));
    }
    return reach_m;
}

/* Gram and Schmidt's method. A transform that flattens gets the world's axes. */
static void find_axes(const cellar_draw_cell *cell, const cellar_draw_instance *instance,
                      double out[3][3]) {
    static const double WORLD_AXES[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    memset(out, 0, sizeof(WORLD_AXES));
    for (int axis = 0; axis < 3; axis++) {
        double column[3];
        find_column(cell, instance, axis, column);
        for (int earlier = 0; earlier < axis; earlier++) {
            cellar_dvec_advance(column, out[earlier], -cellar_dvec_dot(column, out[earlier]));
        }
        const double length = sqrt(cellar_dvec_dot(column, column));
        if (!isnormal(length)) {
            memcpy(out, WORLD_AXES, sizeof(WORLD_AXES));
            return;
        }
        cellar_dvec_advance(out[axis], column, 1 / length);
    }
}

static void grow(growing_box *box, const cellar_draw_cell *cell,
                 const cellar_draw_instance *instance, cellar_outline part) {
    if (!box->is_begun) {
        box->is_begun = true;
        memcpy(box->origin, part.center, sizeof(box->origin));
        find_axes(cell, instance, box->axes);
    }
    cellar_dvec_advance(part.center, box->origin, -1);
    for (int axis = 0; axis < 3; axis++) {
        const double middle_m = cellar_dvec_dot(part.center, box->axes[axis]);
        const double reach_m = cellar_outline_reach(&part, box->axes[axis]);
        box->min[axis] = fmin(box->min[axis], middle_m - reach_m);
        box->max[axis] = fmax(box->max[axis], middle_m + reach_m);
    }
}

static void grow_over_meshes(growing_box *box, const cellar_draw_cell *cell, uint64_t entity) {
    for (uint32_t i = 0; i < cell->batch_count; i++) {
        const cellar_draw_batch *batch =
            CELLAR_AT(cellar_draw_batch, cell->batches, cell->batch_stride, i);
        for (uint32_t k = 0; k < batch->instance_count; k++) {
            const cellar_draw_instance *instance =
                CELLAR_AT(cellar_draw_instance, batch->instances, batch->instance_stride, k);
            if (instance->entity == entity) {
                grow(box, cell, instance, cellar_outline_of_instance(cell, batch, instance));
            }
        }
    }
}

static void grow_over_splats(growing_box *box, const cellar_draw_cell *cell, uint64_t entity) {
    for (uint32_t i = 0; i < cell->splat_batch_count; i++) {
        const cellar_splat_batch *batch =
            CELLAR_AT(cellar_splat_batch, cell->splat_batches, cell->splat_batch_stride, i);
        const cellar_gpu_splats *piece = cellar_gpu_splats_of(batch->splats);
        for (uint32_t k = 0; k < batch->instance_count; k++) {
            const cellar_draw_instance *instance =
                CELLAR_AT(cellar_draw_instance, batch->instances, batch->instance_stride, k);
            if (instance->entity == entity) {
                grow(box, cell, instance,
                     place_box(cell, instance, piece->center, piece->half_size));
            }
        }
    }
}

static bool meets(const cellar_draw_cell *cell, const double min[3], const double max[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (cell->bounds_min[axis] > max[axis] || cell->bounds_max[axis] < min[axis]) {
            return false;
        }
    }
    return true;
}

cellar_cell_id cellar_outline_of_entity(const cellar_world *world, uint64_t entity,
                                        const double *near_min, const double *near_max,
                                        cellar_outline *out) {
    growing_box box = {0};
    cellar_cell_id first = 0;
    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        if (near_min == NULL || meets(cell, near_min, near_max)) {
            grow_over_meshes(&box, cell, entity);
            grow_over_splats(&box, cell, entity);
        }
        if (first == 0 && box.is_begun) {
            first = cell->id;
        }
    }

    *out = (cellar_outline){0};
    memcpy(out->center, box.origin, sizeof(out->center));
    for (int axis = 0; axis < 3; axis++) {
        const double half_m = (box.max[axis] - box.min[axis]) / 2;
        cellar_dvec_advance(out->center, box.axes[axis], box.min[axis] + half_m);
        cellar_dvec_advance(out->half_edges[axis], box.axes[axis], half_m);
    }
    return first;
}

void cellar_outline_bounds(const cellar_outline *outline, double min[3], double max[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double direction[3] = {0};
        direction[axis] = 1;
        const double reach_m = cellar_outline_reach(outline, direction);
        min[axis] = outline->center[axis] - reach_m;
        max[axis] = outline->center[axis] + reach_m;
    }
}

cellar_outline cellar_outline_of_box(const double min[3], const double max[3]) {
    cellar_outline outline = {0};
    for (int axis = 0; axis < 3; axis++) {
        outline.center[axis] = (min[axis] + max[axis]) / 2;
        outline.half_edges[axis][axis] = (max[axis] - min[axis]) / 2;
    }
    return outline;
}

static void find_corner(const cellar_outline *outline, int corner, double out[3]) {
    memcpy(out, outline->center, sizeof(outline->center));
    for (int edge = 0; edge < 3; edge++) {
        cellar_dvec_advance(out, outline->half_edges[edge], (corner & (1 << edge)) != 0 ? 1 : -1);
    }
}

static void mark_edges(const cellar_outline *outline, uint32_t color, cellar_marks *marks) {
    for (int corner = 0; corner < 8; corner++) {
        for (int edge = 0; edge < 3; edge++) {
            if ((corner & (1 << edge)) == 0) {
                double from[3];
                double to[3];
                find_corner(outline, corner, from);
                find_corner(outline, corner | 1 << edge, to);
                cellar_marks_add_line(marks, from, to, color);
            }
        }
    }
}

/* GL's core profile has only thin lines, so copies are laid side by side. */
void cellar_outline_mark(const cellar_outline *outline, double width_m, uint32_t color,
                         cellar_marks *marks) {
    mark_edges(outline, color, marks);
    for (int axis = 0; axis < 3; axis++) {
        for (int side = -1; side <= 1; side += 2) {
            cellar_outline copy = *outline;
            copy.center[axis] += side * width_m / 2;
            mark_edges(&copy, color, marks);
        }
    }
}
