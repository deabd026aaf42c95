#include "cook/cells/cell.h"

cellar_cell *cellar_cell_new(char *name) {
    cellar_cell *cell = g_atomic_rc_box_new0(cellar_cell);
    cell->name = name;
    cell->bounds = CELLAR_BOUNDS_EMPTY;
    cell->shapes = g_array_new(FALSE, FALSE, sizeof(cellar_shape_use));
    return cell;
}

static void clear_cell(gpointer data) {
    cellar_cell *cell = data;
    g_clear_pointer(&cell->children, g_ptr_array_unref);
    g_clear_pointer(&cell->needy_assets, g_ptr_array_unref);
    g_clear_pointer(&cell->solids, g_array_unref);
    g_clear_pointer(&cell->tallies, g_array_unref);
    g_clear_pointer(&cell->frame, g_rc_box_release);
    g_array_unref(cell->shapes);
    g_free(cell->own_shape);
    g_free(cell->own_material);
    g_free(cell->name);
    g_free(cell->items.at);
}

cellar_cell *cellar_cell_ref(cellar_cell *cell) {
    return g_atomic_rc_box_acquire(cell);
}

void cellar_cell_unref(cellar_cell *cell) {
    g_atomic_rc_box_release_full(cell, clear_cell);
}

void cellar_cell_adopt(cellar_cell *cell, cellar_cell *child) {
    if (cell->children == NULL) {
        cell->children = g_ptr_array_new_with_free_func((GDestroyNotify)cellar_cell_unref);
    }
    g_ptr_array_add(cell->children, child);
    cellar_bounds_add(&cell->bounds, &child->bounds);
    cell->error_m = MAX(cell->error_m, child->error_m);
    cell->level = MAX(cell->level, child->level + 1);
    cell->descendants += 1 + child->descendants;
    cell->leaf_triangles += child->level == 0 ? child->triangles : child->leaf_triangles;
    cell->leaf_splats += child->level == 0 ? child->splats : child->leaf_splats;
    cell->item_count += child->item_count;
    cell->has_dynamic = cell->has_dynamic || child->has_dynamic;
    cell->is_provisional = cell->is_provisional || child->is_provisional;
}

static void append_items(const cellar_cell *cell, cellar_items *list) {
    cellar_items_append(list, cell->items);
    for (guint i = 0; cell->items.count == 0 && i < cellar_cell_child_count(cell); i++) {
        append_items(cell->children->pdata[i], list);
    }
}

cellar_items cellar_cell_list_items(const cellar_cell *cell) {
    cellar_items list = {.at = g_new(const cellar_item *, cell->item_count)};
    append_items(cell, &list);
    return list;
}

void cellar_cell_draw(cellar_cell *cell, const cellar_shape *shape, uint64_t count,
                      double greatest_scale) {
    const cellar_shape_use use = {shape, greatest_scale};
    g_array_append_val(cell->shapes, use);
    cell->triangles += count * shape->triangles;
    cell->splats += count * shape->splats;
}

void cellar_cell_collide(cellar_cell *cell, const cellar_item *item, const cellar_solid *solid) {
    if (solid == NULL || solid->blobs.count == 0) {
        return;
    }
    const cellar_affine matrix = cellar_item_matrix(item);
    const cellar_bounds bounds = cellar_bounds_transform(&solid->bounds, &matrix);
    cellar_bounds_add(&cell->bounds, &bounds);

    if (cell->solids == NULL) {
        cell->solids = g_array_new(FALSE, FALSE, sizeof(cellar_solid_use));
    }
    for (guint i = 0; i < cell->solids->len; i++) {
        if (g_array_index(cell->solids, cellar_solid_use, i).solid == solid) {
            return;
        }
    }
    const cellar_solid_use use = {item->kind->asset->collision.product, solid};
    g_array_append_val(cell->solids, use);
}

void cellar_cell_note_product(cellar_cell *cell, const cellar_context *context,
                              cellar_cell_work work, const cellar_product *product) {
    if (product != NULL && cellar_steps_built(context->steps, product)) {
        cell->built |= work;
    }
}
