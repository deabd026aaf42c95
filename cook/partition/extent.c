#include "cook/partition/extent.h"

static bool holds(const cellar_bounds *outer, const cellar_bounds *inner) {
    for (int axis = 0; axis < 3; axis++) {
        if (inner->min[axis] < outer->min[axis] || inner->max[axis] > outer->max[axis]) {
            return false;
        }
    }
    return true;
}

/* Along an axis of the world that is one of the model's too, its box is exact. Along any other,
 * the model reaches at least to the box's far side, whichever side that is. */
static void add_certain(cellar_bounds *bounds, const cellar_bounds *box,
                        const cellar_affine *matrix) {
    for (int axis = 0; axis < 3; axis++) {
        const double *row = matrix->m[axis];
        const bool is_exact = (row[0] != 0) + (row[1] != 0) + (row[2] != 0) <= 1;
        bounds->min[axis] = fmin(bounds->min[axis], is_exact ? box->min[axis] : box->max[axis]);
        bounds->max[axis] = fmax(bounds->max[axis], is_exact ? box->max[axis] : box->min[axis]);
    }
}

static void add_vertices(cellar_bounds *bounds, const cellar_trimesh *mesh,
                         const cellar_affine *matrix) {
    const double step = cellar_trimesh_step(mesh);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const int32_t *steps = mesh->vertices[i].packed.position;
        double point[3];
        cellar_affine_apply(
            matrix, (const double[3]){steps[0] * step, steps[1] * step, steps[2] * step}, point);
        cellar_bounds_add_point(bounds, point);
    }
}

static bool add_branches(cellar_bounds *bounds, const cellar_model *model,
                         const cellar_affine *matrix, GError **error) {
    for (uint32_t i = 0; i < model->branch_count; i++) {
        const cellar_bounds box = cellar_bounds_transform(&model->branches[i].bounds, matrix);
        if (model->branches[i].children.count > 0 || holds(bounds, &box)) {
            continue;
        }
        g_autoptr(cellar_trimesh) mesh =
            cellar_shape_decode(model->branch_shapes[i], model->lattice_log2, error);
        if (mesh == NULL) {
            return false;
        }
        add_vertices(bounds, mesh, matrix);
    }
    return true;
}

static bool add_model(cellar_bounds *bounds, const cellar_item *item, GError **error) {
    const cellar_affine matrix = cellar_item_matrix(item);
    if (item->kind->model->is_capture) {
        const cellar_bounds box = cellar_item_bounds(item);
        cellar_bounds_add(bounds, &box);
        return true;
    }
    if (item->kind->model->branch_count > 0) {
        return add_branches(bounds, item->kind->model, &matrix, error);
    }
    const cellar_trimesh *mesh = cellar_model_level_mesh(item->kind->model, 0, error);
    if (mesh != NULL) {
        add_vertices(bounds, mesh, &matrix);
    }
    return mesh != NULL;
}

cellar_extent cellar_extent_of_items(cellar_items items) {
    cellar_extent extent = {.inner = CELLAR_BOUNDS_EMPTY, .outer = CELLAR_BOUNDS_EMPTY};
    for (size_t i = 0; i < items.count; i++) {
        const cellar_item *item = items.at[i];
        if (item->kind->model == NULL) {
            continue;
        }
        const cellar_affine matrix = cellar_item_matrix(item);
        const cellar_bounds box = cellar_bounds_transform(&item->kind->model->bounds, &matrix);
        if (!holds(&extent.inner, &box)) {
            add_certain(&extent.inner, &box, &matrix);
            cellar_bounds_add(&extent.outer, &box);
        }
    }
    return extent;
}

bool cellar_extent_refine(cellar_bounds *bounds, cellar_extent *extent, cellar_items items,
                          GError **error) {
    const cellar_bounds from = *bounds;
    const cellar_bounds *last_from = &extent->refined_from;
    if (extent->was_refined && holds(last_from, &from) && holds(&from, last_from)) {
        *bounds = extent->refined_to;
        return true;
    }

    for (size_t i = 0; i < items.count && !holds(bounds, &extent->outer); i++) {
        const cellar_item *item = items.at[i];
        const cellar_bounds box = cellar_item_bounds(item);
        if (item->kind->model != NULL && !holds(bounds, &box) && !add_model(bounds, item, error)) {
            return false;
        }
    }
    extent->was_refined = true;
    extent->refined_from = from;
    extent->refined_to = *bounds;
    return true;
}
