#include "cook/diff/entities.h"

#include "cook/diff/inventory.h"
#include "cook/inspect/labels.h"
#include "cook/steps/key.h"

#include <inttypes.h>
#include <string.h>

typedef struct entity {
    uint64_t id;
    uint64_t asset_id;
    uint64_t content; /* A hash of all that a game is told of it. */
    double position[3];
    char *name; /* NULL if it has none. */
} entity;

static void clear_entity(gpointer item) {
    g_free(((entity *)item)->name);
}

static gint compare_ids(gconstpointer a, gconstpointer b) {
    const uint64_t first = ((const entity *)a)->id;
    const uint64_t second = ((const entity *)b)->id;
    return (first > second) - (first < second);
}

/* Named ones come first: those are what a game's code and saves refer to. */
static gint compare_names(gconstpointer a, gconstpointer b) {
    const entity *first = *(const entity *const *)a;
    const entity *second = *(const entity *const *)b;
    if ((first->name == NULL) != (second->name == NULL)) {
        return first->name == NULL ? 1 : -1;
    }
    const int order = g_strcmp0(first->name, second->name);
    return order != 0 ? order : compare_ids(first, second);
}

static uint64_t hash_entity(const cellar_entity_record *record, const char *text) {
    cellar_key key = cellar_key_begin("entity");
    cellar_key_add_count(&key, record->asset_id);
    cellar_key_add_bytes(&key, record->position, sizeof(record->position));
    cellar_key_add_bytes(&key, record->linear, sizeof(record->linear));
    const char *word = text + record->properties;
    for (uint64_t i = 0; i < 2 * (uint64_t)record->property_count; i++) {
        cellar_key_add_text(&key, word);
        word += strlen(word) + 1;
    }
    return cellar_key_finish(&key).low;
}

static void add_entities(GArray *entities, const cellar_play_view *play) {
    for (uint32_t i = 0; i < play->entity_count; i++) {
        const cellar_entity_record *record = &play->entities[i];
        const char *name = play->text + record->name;
        const entity item = {
            .id = record->id,
            .asset_id = record->asset_id,
            .content = hash_entity(record, play->text),
            .position = {record->position[0], record->position[1], record->position[2]},
            .name = name[0] != '\0' ? g_strdup(name) : NULL,
        };
        g_array_append_val(entities, item);
    }
}

/* By rising id. An id is in one play blob of a world, so a shared blob can hide no difference. */
static GArray *read_unshared(const cellar_cooked *cooked, const cellar_cooked *other,
                             GError **error) {
    const cellar_manifest *manifest = &cooked->manifest;
    g_autofree bool *is_unshared = cellar_inventory_blobs_missing(manifest, &other->manifest);
    g_autoptr(GArray) entities = g_array_new(FALSE, FALSE, sizeof(entity));
    g_array_set_clear_func(entities, clear_entity);
    for (uint32_t i = 0; i < manifest->blob_count; i++) {
        if (!is_unshared[i] || manifest->blobs[i].kind != CELLAR_BLOB_PLAY) {
            continue;
        }
        g_auto(cellar_decoded) content = {0};
        if (!cellar_cooked_read_blob(cooked, i, &content, error)) {
            return NULL;
        }
        add_entities(entities, &content.play);
    }
    g_array_sort(entities, compare_ids);
    return g_steal_pointer(&entities);
}

static json_t *describe_entity(const cellar_manifest *manifest, const entity *item) {
    /* As text, since many readers of JSON round a number of 64 bits. */
    g_autofree char *id = g_strdup_printf("%016" PRIx64, item->id);
    const uint32_t asset = cellar_manifest_find_asset(manifest, item->asset_id);
    const char *asset_name =
        asset != CELLAR_NO_INDEX ? manifest->text + manifest->assets[asset].name : "";
    return json_pack("{s:s, s:o, s:o, s:[f, f, f]}", "id", id, "name",
                     cellar_label_json(item->name != NULL ? item->name : ""), "asset",
                     cellar_label_json(asset_name), "position", item->position[0],
                     item->position[1], item->position[2]);
}

static json_t *compare(const cellar_manifest *manifest, const GArray *before, GArray *after) {
    g_autoptr(GPtrArray) vanished = g_ptr_array_new();
    json_int_t kept = 0;
    json_int_t changed = 0;
    for (guint i = 0; i < before->len; i++) {
        entity *item = &g_array_index(before, entity, i);
        guint twin = 0;
        if (g_array_binary_search(after, item, compare_ids, &twin)) {
            kept++;
            changed += g_array_index(after, entity, twin).content != item->content;
        } else {
            g_ptr_array_add(vanished, item);
        }
    }

    g_ptr_array_sort(vanished, compare_names);
    json_t *list = json_array();
    for (guint i = 0; i < vanished->len; i++) {
        json_array_append_new(list, describe_entity(manifest, vanished->pdata[i]));
    }
    return json_pack("{s:I, s:I, s:o}", "added", (json_int_t)after->len - kept, "changed", changed,
                     "vanished", list);
}

json_t *cellar_diff_entities(const cellar_cooked *before, const cellar_cooked *after,
                             GError **error) {
    g_autoptr(GArray) gone = read_unshared(before, after, error);
    if (gone == NULL) {
        return NULL;
    }
    g_autoptr(GArray) come = read_unshared(after, before, error);
    return come != NULL ? compare(&before->manifest, gone, come) : NULL;
}
