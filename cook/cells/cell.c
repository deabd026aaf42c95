#include "cook/cells/cell.h"

cellar_cell *cellar_cell_new(char *name) {
    cellar_cell *cell = g_new0(cellar_cell, 1);
    cell->name = name;
    cell->bounds = CELLAR_BOUNDS_EMPTY;
    cell->shapes = g_array_new(FALSE, FALSE, sizeof(cellar_shape_use));
    return cell;
}

void cellar_cell_free(cellar_cell *cell) {
    g_clear_pointer(&cell->children, g_ptr_array_unref);
    g_clear_pointer(&cell->needy_assets, g_ptr_array_unref);
    g_clear_pointer(&cell->tallies, g_array_unref);
    g_clear_pointer(&cell->frame, g_rc_box_release);
    g_array_unref(cell->shapes);
    g_free(cell->own_shape);
    g_free(cell->own_material);
    g_free(cell->name);
    g_free(cell);
}

void cellar_cell_adopt(cellar_cell *cell, cellar_cell *child) {
    if (cell->children == NULL) {
        cell->children = g_ptr_array_new_with_free_func((GDestroyNotify)cellar_cell_free);
    }
    g_ptr_array_add(cell->children, child);
    cellar_bounds_add(&cell->bounds, &child->bounds);
    cell->error_m = MAX(cell->error_m, child->error_m);
    cell->level = MAX(cell->level, child->level + 1);
}

void cellar_cell_draw(cellar_cell *cell, const cellar_shape *shape, uint64_t count,
                      double greatest_scale) {
    const cellar_shape_use use = {shape, greatest_scale};
    g_array_append_val(cell->shapes, use);
    cell->triangles += count * shape->triangles;
}

const cellar_product *cellar_cell_run_step(cellar_cell *cell, const cellar_context *context,
                                           cellar_hash key, cellar_step_func build, void *data,
                                           GError **error) {
    const cellar_product *product = cellar_steps_run(context->steps, key, build, data, error);
    if (product != NULL && cellar_steps_built(context->steps, product)) {
        cell->was_built = true;
    }
    return product;
}
