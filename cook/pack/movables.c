#include "cook/pack/movables.h"

#include <float.h>

static void narrow(const cellar_affine *matrix, float out[3][4]) {
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            out[row][column] = (float)CLAMP(matrix->m[row][column], -FLT_MAX, FLT_MAX);
        }
    }
}

static void add_node(cellar_tables *tables, const cellar_affine *matrix,
                     const cellar_shape *shape) {
    cellar_node_record record = {.geometry = cellar_tables_add_geometry(tables, shape)};
    narrow(matrix, record.matrix);
    g_array_append_val(tables->nodes, record);
}

cellar_range cellar_movables_add_nodes(cellar_tables *tables, const cellar_asset *asset) {
    /* No model of a dynamic asset is cut, so its records are its recipe's nodes, one for one. */
    static const cellar_shape NOTHING = {0};
    const uint32_t first = tables->nodes->len;
    for (uint32_t i = 0; i < asset->recipe.node_count; i++) {
        const cellar_recipe_node *node = &asset->recipe.nodes[i];
        if (node->model == CELLAR_NO_INDEX) {
            if (asset->source->dynamic) {
                add_node(tables, &node->matrix, &NOTHING);
            }
            continue;
        }

        const cellar_model *model = asset->models[node->model];
        if (model->branch_count == 0) {
            add_node(tables, &node->matrix, model->level_shapes[0]);
        }
        for (uint32_t k = 0; k < model->branch_count; k++) {
            if (model->branches[k].children.count == 0) {
                add_node(tables, &node->matrix, model->branch_shapes[k]);
            }
        }
    }
    return (cellar_range){first, tables->nodes->len - first};
}

static void add_solid(cellar_tables *tables, const cellar_asset_collision *collision,
                      const cellar_solid *solid, const cellar_affine *matrix) {
    for (uint32_t i = 0; i < solid->blobs.count; i++) {
        const cellar_blob_ref shape = {collision->product, solid->blobs.first + i};
        cellar_fixture_record record = {.blob = cellar_pak_layout_find(tables->layout, shape)};
        narrow(matrix, record.matrix);
        g_array_append_val(tables->fixtures, record);
    }
}

cellar_range cellar_movables_add_fixtures(cellar_tables *tables, const cellar_asset *asset) {
    const cellar_asset_collision *collision = &asset->collision;
    const uint32_t first = tables->fixtures->len;
    for (uint32_t i = 0; i < asset->recipe.node_count; i++) {
        const cellar_recipe_node *node = &asset->recipe.nodes[i];
        const cellar_solid *solids = cellar_asset_collision_of_node(collision, i);
        const uint32_t count =
            solids != NULL ? MAX(asset->models[node->model]->branch_count, 1) : 0;
        for (uint32_t k = 0; k < count; k++) {
            add_solid(tables, collision, &solids[k], &node->matrix);
        }
    }
    for (uint32_t i = 0; i < collision->loose_count; i++) {
        const cellar_solid *solid = &collision->solids[collision->loose[i]];
        const double *at = solid->origin;
        const cellar_affine shift = {{{1, 0, 0, at[0]}, {0, 1, 0, at[1]}, {0, 0, 1, at[2]}}};
        add_solid(tables, collision, solid, &shift);
    }
    return (cellar_range){first, tables->fixtures->len - first};
}

static float find_reach(const cellar_model *model) {
    double reach_m = 0;
    for (int axis = 0; axis < 3 && model != NULL; axis++) {
        reach_m = fmax(reach_m, fmax(-model->bounds.min[axis], model->bounds.max[axis]));
    }
    return nextafterf((float)reach_m, FLT_MAX);
}

static void add_dynamic(cellar_tables *tables, const cellar_cell *cell, const cellar_item *item) {
    const cellar_manifest so_far = cellar_tables_view(tables);
    cellar_dynamic_record record = {
        .id = item->entity,
        .asset = cellar_manifest_find_asset(&so_far, item->kind->asset->source->id),
        .cell = cell->record,
        .node = CELLAR_NO_INDEX,
    };
    const cellar_affine matrix = cellar_item_entity_matrix(item);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            record.linear[row][column] = (float)matrix.m[row][column];
        }
        record.position[row] = matrix.m[row][3];
    }
    if (item->kind->node != NULL && item->kind->asset->source->scene) {
        record.node = (uint32_t)(item->kind->node - item->kind->asset->recipe.nodes);
        record.reach_m = find_reach(item->kind->model);
    }
    g_array_append_val(tables->dynamics, record);
}

static void add_dynamics(cellar_tables *tables, const GPtrArray *cells) {
    for (guint i = 0; cells != NULL && i < cells->len; i++) {
        const cellar_cell *cell = cells->pdata[i];
        if (!cell->has_dynamic) {
            continue;
        }
        for (size_t k = 0; k < cell->items.count; k++) {
            const cellar_item *item = cell->items.at[k];
            if (item->kind->is_placement && item->kind->asset != NULL &&
                item->kind->asset->source->dynamic) {
                add_dynamic(tables, cell, item);
            }
        }
        add_dynamics(tables, cell->children);
    }
}

static gint compare_dynamics(gconstpointer a, gconstpointer b) {
    const uint64_t first = ((const cellar_dynamic_record *)a)->id;
    const uint64_t second = ((const cellar_dynamic_record *)b)->id;
    return (first > second) - (first < second);
}

void cellar_movables_list_dynamics(cellar_tables *tables, const cellar_graph *graph) {
    GArray *dynamics = tables->dynamics;
    g_array_set_size(dynamics, 0);
    g_autoptr(GPtrArray) roots = cellar_graph_list_roots(graph);
    add_dynamics(tables, roots);
    g_array_sort(dynamics, compare_dynamics);

    /* A row may have the id of a scene's node in another cell. */
    cellar_dynamic_record *at = (cellar_dynamic_record *)dynamics->data;
    guint count = 0;
    for (guint i = 0; i < dynamics->len; i++) {
        if (count == 0 || at[count - 1].id != at[i].id) {
            at[count++] = at[i];
        }
    }
    g_array_set_size(dynamics, count);
}
