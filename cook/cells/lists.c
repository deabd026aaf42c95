#include "cook/cells/lists.h"

#include "formats/draw_list.h"
#include "formats/play.h"

#include <stdlib.h>

typedef struct sorted_instance {
    uint64_t model_id;
    uint64_t flags;
    cellar_instance_record record;
} sorted_instance;

static int compare_counts(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* The sort is stable, and neighbours in space stay neighbours in the list. */
static gint compare_groups(gconstpointer a, gconstpointer b) {
    const sorted_instance *first = a;
    const sorted_instance *second = b;
    const int by_model = compare_counts(first->model_id, second->model_id);
    return by_model != 0 ? by_model : compare_counts(first->flags, second->flags);
}

static sorted_instance instance_of(const cellar_item *item, uint64_t model_id,
                                   const double origin[3]) {
    const cellar_affine matrix = cellar_item_matrix(item);
    sorted_instance instance = {
        .model_id = model_id,
        .flags = cellar_affine_determinant(&matrix) < 0 ? CELLAR_DRAW_GROUP_MIRRORED : 0,
        .record.entity_id = item->entity,
    };
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            instance.record.matrix[row][column] = (float)matrix.m[row][column];
        }
        instance.record.matrix[row][3] = (float)(matrix.m[row][3] - origin[row]);
    }
    return instance;
}

static GBytes *write_draw_list(const GArray *sorted) {
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(cellar_draw_group));
    g_autofree cellar_instance_record *records = g_new(cellar_instance_record, sorted->len);
    for (guint i = 0; i < sorted->len; i++) {
        const sorted_instance *instance = &g_array_index(sorted, sorted_instance, i);
        if (i == 0 || compare_groups(instance - 1, instance) != 0) {
            const cellar_draw_group group = {.model_id = instance->model_id,
                                             .first_instance = i,
                                             .flags = (uint32_t)instance->flags};
            g_array_append_val(groups, group);
        }
        g_array_index(groups, cellar_draw_group, groups->len - 1).instance_count++;
        records[i] = instance->record;
    }

    const cellar_draw_list_view list = {(const cellar_draw_group *)groups->data, records,
                                        groups->len, sorted->len};
    const size_t size = cellar_draw_list_size(&list);
    void *payload = g_malloc(size);
    cellar_draw_list_write(&list, payload);
    return g_bytes_new_take(payload, size);
}

static void set_error_at(GError **error, const cellar_item *item, const char *message) {
    g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_LIMIT, "%s:%u: %s",
                item->kind->file->name, item->row->line, message);
}

GBytes *cellar_list_instances(cellar_items items, const cellar_cell *cell, GError **error) {
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(sorted_instance));
    const cellar_item *last = NULL;
    for (size_t i = 0; i < items.count; i++) {
        const cellar_item *item = cellar_items_fetch(items, i);
        if (item->kind->model != NULL && cellar_cell_has_instances_of(cell, item->kind->model)) {
            const sorted_instance instance = instance_of(item, item->kind->model->id, cell->origin);
            g_array_append_val(sorted, instance);
            last = item;
        }
    }
    if (last == NULL) {
        return g_bytes_new(NULL, 0);
    }

    g_array_sort(sorted, compare_groups);
    g_autoptr(GBytes) payload = write_draw_list(sorted);
    if (g_bytes_get_size(payload) > CELLAR_BLOB_MAX_BYTES) {
        set_error_at(error, last,
                     "this and the placements around it are more than the 70,000 instances that "
                     "one cell can draw; dynamic ones and those with a kept material are never "
                     "merged, so spread them over more layers");
        return NULL;
    }
    return g_steal_pointer(&payload);
}

GBytes *cellar_list_colliders(cellar_items items, const double origin[3]) {
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(sorted_instance));
    for (size_t i = 0; i < items.count; i++) {
        const cellar_solid *solid = items.at[i]->kind->solid;
        if (solid != NULL && solid->id != 0 && solid->blobs.count > 0) {
            const sorted_instance instance = instance_of(items.at[i], solid->id, origin);
            g_array_append_val(sorted, instance);
        }
    }
    g_array_sort(sorted, compare_groups);
    return sorted->len > 0 ? write_draw_list(sorted) : g_bytes_new(NULL, 0);
}

static cellar_entity_record entity_of(const cellar_item *item, GString *text) {
    const cellar_affine matrix = cellar_item_entity_matrix(item);
    cellar_entity_record entity = {
        .id = item->entity,
        .asset_id = item->kind->asset != NULL ? item->kind->asset->source->id : 0,
        .name = (uint32_t)text->len,
    };
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            entity.linear[row][column] = (float)matrix.m[row][column];
        }
        entity.position[row] = matrix.m[row][3];
    }
    cellar_item_write_name(item, text);
    entity.properties = (uint32_t)text->len;
    entity.property_count = cellar_item_write_properties(item, text);
    return entity;
}

GBytes *cellar_list_entities(cellar_items items, uint32_t *count, GError **error) {
    g_autofree cellar_entity_record *entities = g_new(cellar_entity_record, items.count);
    g_autoptr(GString) text = g_string_new(NULL);
    cellar_play_view play = {.entities = entities};

    for (size_t i = 0; i < items.count; i++) {
        const cellar_item *item = items.at[i];
        if (!item->kind->is_placement) {
            continue;
        }
        if (play.entity_count > 0 && entities[play.entity_count - 1].id == item->entity) {
            set_error_at(error, item,
                         "its id is also that of a placed scene's node; rename one of them");
            return NULL;
        }
        entities[play.entity_count++] = entity_of(item, text);
        play.text = text->str;
        play.text_bytes = (uint32_t)text->len;
        if (cellar_play_size(&play) > CELLAR_BLOB_MAX_BYTES) {
            set_error_at(error, item,
                         "its properties are longer than the limit of 4 MiB; move them to a data "
                         "asset");
            return NULL;
        }
    }

    *count = play.entity_count;
    if (play.entity_count == 0) {
        return g_bytes_new(NULL, 0);
    }
    void *payload = g_malloc(cellar_play_size(&play));
    cellar_play_write(&play, payload);
    return g_bytes_new_take(payload, cellar_play_size(&play));
}

void cellar_list_add_blob(cellar_draft *draft, cellar_blob_kind kind, GBytes *payload) {
    size_t size = 0;
    const void *bytes = g_bytes_get_data(payload, &size);
    if (size > 0) {
        cellar_draft_add_blob(draft, cellar_loose_blob_new(kind, bytes, size, size));
    }
}

/* One entity's items differ in their nodes or else their solids, which each lie in one array. */
static int compare_items(const void *a, const void *b) {
    const cellar_item *first = *(const cellar_item *const *)a;
    const cellar_item *second = *(const cellar_item *const *)b;
    const int by_entity = compare_counts(first->entity, second->entity);
    if (by_entity != 0) {
        return by_entity;
    }
    const int by_node = compare_counts((uintptr_t)first->kind->node, (uintptr_t)second->kind->node);
    return by_node != 0
               ? by_node
               : compare_counts((uintptr_t)first->kind->solid, (uintptr_t)second->kind->solid);
}

void cellar_items_sort(cellar_items items) {
    qsort(items.at, items.count, sizeof(const cellar_item *), compare_items);
}
