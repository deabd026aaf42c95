#include "cook/cells/leaf.h"

#include "cook/cells/lists.h"

#include <inttypes.h>
#include <string.h>

typedef struct leaf_step {
    GBytes *instances;
    GBytes *colliders;
    GBytes *entities;
} leaf_step;

static bool build_leaf(void *data, cellar_draft *draft, GError **error) {
    const leaf_step *step = data;
    (void)error;
    cellar_list_add_blob(draft, CELLAR_BLOB_DRAW_LIST, step->instances);
    cellar_list_add_blob(draft, CELLAR_BLOB_COLLIDERS, step->colliders);
    cellar_list_add_blob(draft, CELLAR_BLOB_PLAY, step->entities);
    return true;
}

static void add_payload(cellar_key *key, GBytes *payload) {
    cellar_key_add_bytes(key, g_bytes_get_data(payload, NULL), g_bytes_get_size(payload));
}

static void note_needs(cellar_cell *cell, cellar_items items) {
    for (size_t i = 0; i < items.count; i++) {
        const cellar_item *item = items.at[i];
        const cellar_asset *asset = item->kind->asset;
        if (!item->kind->is_placement || asset == NULL ||
            (asset->pages == NULL && asset->source->need_count == 0)) {
            continue;
        }
        if (cell->needy_assets == NULL) {
            cell->needy_assets = g_ptr_array_new();
        }
        if (!g_ptr_array_find(cell->needy_assets, asset, NULL)) {
            g_ptr_array_add(cell->needy_assets, (gpointer)asset);
        }
    }
}

static bool add_blobs(cellar_cell *cell, const cellar_context *context,
                      const cellar_source_layer *layer, cellar_items items, GBytes *instances,
                      GError **error) {
    g_autoptr(GBytes) entities = layer->entities
                                     ? cellar_list_entities(items, &cell->entities, error)
                                     : g_bytes_new(NULL, 0);
    if (entities == NULL) {
        return false;
    }

    g_autoptr(GBytes) colliders = cellar_list_colliders(items, cell->origin);

    cellar_key key = cellar_key_begin("leaf");
    add_payload(&key, instances);
    add_payload(&key, colliders);
    add_payload(&key, entities);
    leaf_step step = {instances, colliders, entities};
    const cellar_product *product =
        cellar_steps_run(context->steps, cellar_key_finish(&key), build_leaf, &step, error);
    cellar_cell_note_product(cell, context, CELLAR_CELL_LISTS, product);
    if (product == NULL) {
        return false;
    }

    if (g_bytes_get_size(instances) > 0) {
        cell->draw_list = (cellar_blob_ref){product, 0};
    }
    if (g_bytes_get_size(colliders) > 0) {
        cell->colliders = (cellar_blob_ref){product, cell->draw_list.product != NULL ? 1 : 0};
    }
    if (g_bytes_get_size(entities) > 0) {
        cell->play = (cellar_blob_ref){product, product->blob_count - 1};
    }
    note_needs(cell, items);
    return true;
}

static gint compare_tallies(gconstpointer a, gconstpointer b) {
    const uint64_t first = ((const cellar_cell_tally *)a)->model->id;
    const uint64_t second = ((const cellar_cell_tally *)b)->model->id;
    return (first > second) - (first < second);
}

void cellar_tallies_merge(GArray *tallies) {
    g_array_sort(tallies, compare_tallies);
    cellar_cell_tally *at = (cellar_cell_tally *)tallies->data;
    guint count = 0;
    for (guint i = 0; i < tallies->len; i++) {
        if (count > 0 && at[count - 1].model == at[i].model) {
            at[count - 1].count += at[i].count;
            at[count - 1].greatest_scale = MAX(at[count - 1].greatest_scale, at[i].greatest_scale);
        } else {
            at[count++] = at[i];
        }
    }
    g_array_set_size(tallies, count);
}

/* Sets the items, the tallies, and the content: the very doubles, since parents are built from
 * those. */
static void take_stock(cellar_cell *cell, cellar_items items) {
    cell->items.at = g_new(const cellar_item *, items.count);
    cellar_items_append(&cell->items, items);
    cell->item_count = items.count;
    cell->tallies = g_array_new(FALSE, FALSE, sizeof(cellar_cell_tally));
    cellar_key key = cellar_key_begin("content");
    for (size_t i = 0; i < items.count; i++) {
        const cellar_item *item = items.at[i];
        cell->has_dynamic |= item->kind->asset != NULL && item->kind->asset->source->dynamic;
        if (item->kind->model != NULL) {
            const cellar_affine matrix = cellar_item_matrix(item);
            const cellar_cell_tally tally = {item->kind->model, 1, cellar_affine_stretch(&matrix)};
            g_array_append_val(cell->tallies, tally);
            cellar_key_add_count(&key, item->kind->model->id);
            cellar_key_add_count(&key, item->entity);
            cellar_key_add_bytes(&key, &matrix, sizeof(matrix));
        }
    }
    cellar_tallies_merge(cell->tallies);
    cell->content = cellar_key_finish(&key);
}

cellar_cell *cellar_leaf_build(const cellar_context *context, const cellar_source_layer *layer,
                               char *name, const double origin[3], cellar_items items,
                               GError **error) {
    g_autoptr(cellar_cell) cell = cellar_cell_new(name);
    memcpy(cell->origin, origin, sizeof(cell->origin));
    g_autoptr(GBytes) instances = cellar_list_instances(items, cell, error);
    if (instances == NULL || !add_blobs(cell, context, layer, items, instances, error)) {
        return NULL;
    }

    for (size_t i = 0; i < items.count; i++) {
        const cellar_bounds bounds = cellar_item_bounds(items.at[i]);
        cellar_bounds_add(&cell->bounds, &bounds);
        cellar_cell_collide(cell, items.at[i], items.at[i]->kind->solid);
    }
    take_stock(cell, items);
    for (guint i = 0; i < cell->tallies->len; i++) {
        const cellar_cell_tally *tally = &g_array_index(cell->tallies, cellar_cell_tally, i);
        cellar_cell_draw(cell, tally->model->level_shapes[0], tally->count, tally->greatest_scale);
    }
    return g_steal_pointer(&cell);
}

static cellar_cell *hang_branch(const cellar_item *item, uint32_t index, char *name,
                                const cellar_affine *matrix, cellar_frame_record *frame) {
    const cellar_model *model = item->kind->model;
    const cellar_branch *branch = &model->branches[index];
    const double scale = cellar_affine_stretch(matrix);
    cellar_cell *cell = cellar_cell_new(name);
    cell->bounds = cellar_bounds_transform(&branch->bounds, matrix);
    cell->error_m = (float)(branch->error * scale);
    cell->built = model->was_built ? CELLAR_CELL_PIECE : 0;
    cell->frame = g_rc_box_acquire(frame);
    for (int axis = 0; axis < 3; axis++) {
        cell->origin[axis] = matrix->m[axis][3];
    }
    cellar_cell_draw(cell, model->branch_shapes[index], 1, scale);
    cellar_cell_collide(cell, item, item->kind->solid != NULL ? &item->kind->solid[index] : NULL);

    for (uint32_t i = 0; i < branch->children.count; i++) {
        char *child_name = g_strdup_printf("%s%s%u", name, index == 0 ? "/" : "", i);
        cellar_cell_adopt(cell,
                          hang_branch(item, branch->children.first + i, child_name, matrix, frame));
    }
    return cell;
}

cellar_cell *cellar_leaf_hang(const cellar_context *context, const cellar_source_layer *layer,
                              const cellar_item *item, GError **error) {
    const cellar_affine matrix = cellar_item_matrix(item);
    cellar_frame_record *frame = g_rc_box_new0(cellar_frame_record);
    memcpy(frame->matrix, matrix.m, sizeof(frame->matrix));
    frame->entity_id = item->entity;

    GString *name = g_string_new(NULL);
    g_string_printf(name, "%s/%s#%016" PRIx64, layer->name, item->kind->asset->source->name,
                    item->entity);
    if (!item->kind->is_placement) {
        g_string_append_printf(name, ".%td", item->kind->node - item->kind->asset->recipe.nodes);
    }
    g_autoptr(cellar_cell) top = hang_branch(item, 0, g_string_free(name, FALSE), &matrix, frame);
    g_rc_box_release(frame);

    const cellar_items alone = {&item, 1};
    g_autoptr(GBytes) no_instances = g_bytes_new(NULL, 0);
    take_stock(top, alone);
    return add_blobs(top, context, layer, alone, no_instances, error) ? g_steal_pointer(&top)
                                                                      : NULL;
}
