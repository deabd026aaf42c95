#include "cook/diff/diff.h"

#include "cook/diff/entities.h"
#include "cook/diff/inventory.h"
#include "cook/inspect/labels.h"
#include "cook/steps/key.h"

#include <string.h>

typedef cellar_inventory_item item;

static int compare_numbers(uint64_t first, uint64_t second) {
    return (first > second) - (first < second);
}

static gint compare_items(gconstpointer a, gconstpointer b) {
    const item *first = a;
    const item *second = b;
    int order = strcmp(first->name, second->name);
    if (order == 0) {
        order = compare_numbers(first->own, second->own);
    }
    return order != 0 ? order : compare_numbers(first->borrowed, second->borrowed);
}

/* Of item pointers, by name. `others` is sorted. */
static GPtrArray *without(const GArray *items, GArray *others) {
    GPtrArray *rest = g_ptr_array_new();
    for (guint i = 0; i < items->len; i++) {
        item *next = &g_array_index(items, item, i);
        if (!g_array_binary_search(others, next, compare_items, NULL)) {
            g_ptr_array_add(rest, next);
        }
    }
    return rest;
}

static void add_name(json_t *lists, const char *list, const item *named) {
    json_array_append_new(json_object_get(lists, list), cellar_label_json(named->name));
}

/* Both are in the order of their names. One that went and one that came under one name changed. */
static void pair_by_name(const GPtrArray *gone, const GPtrArray *come, json_t *lists) {
    guint next = 0;
    for (guint i = 0; i < gone->len; i++) {
        const item *before = gone->pdata[i];
        while (next < come->len && strcmp(((item *)come->pdata[next])->name, before->name) < 0) {
            add_name(lists, "added", come->pdata[next++]);
        }
        const item *after = next < come->len ? come->pdata[next] : NULL;
        if (after != NULL && strcmp(after->name, before->name) == 0) {
            add_name(lists, after->own != before->own ? "changed" : "affected", after);
            next++;
        } else {
            add_name(lists, "removed", before);
        }
    }
    for (; next < come->len; next++) {
        add_name(lists, "added", come->pdata[next]);
    }
}

/* Returns how many differ. */
static json_int_t add_kind(json_t *report, cellar_inventory_kind kind,
                           const cellar_manifest *before, const cellar_manifest *after) {
    g_autoptr(GArray) had = cellar_inventory_take(kind, before);
    g_autoptr(GArray) has = cellar_inventory_take(kind, after);
    g_array_sort(had, compare_items);
    g_array_sort(has, compare_items);
    g_autoptr(GPtrArray) gone = without(had, has);
    g_autoptr(GPtrArray) come = without(has, had);

    json_t *lists = json_pack("{s:[], s:[], s:[]}", "added", "removed", "changed");
    if (kind == CELLAR_INVENTORY_CELLS) {
        json_object_set_new(lists, "affected", json_array());
    }
    pair_by_name(gone, come, lists);
    json_object_set_new(report, cellar_inventory_kind_name(kind), lists);
    return (json_int_t)come->len + (json_int_t)json_array_size(json_object_get(lists, "removed"));
}

static void set_count(json_t *report, const char *key, uint64_t count) {
    json_object_set_new(report, key, json_integer((json_int_t)count));
}

static void add_blobs(json_t *report, const cellar_manifest *before, const cellar_manifest *after) {
    g_autofree bool *is_new = cellar_inventory_blobs_missing(after, before);
    uint64_t count = 0;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < after->blob_count; i++) {
        if (is_new[i]) {
            count++;
            bytes += after->blobs[i].stored_bytes;
        }
    }
    set_count(report, "blobs_changed", count);
    set_count(report, "blob_bytes", bytes);
}

static void add_patch(json_t *report, const cellar_manifest *before, const cellar_cooked *after) {
    g_autoptr(GHashTable) shipped =
        g_hash_table_new(cellar_hash_table_hash, cellar_hash_table_equal);
    for (uint32_t i = 0; i < before->pak_count; i++) {
        g_hash_table_add(shipped, (gpointer)&before->paks[i]);
    }

    json_t *files = json_array();
    uint64_t patch_bytes = 0;
    uint64_t world_bytes = after->stored_bytes;
    for (uint32_t i = 0; i < after->manifest.pak_count; i++) {
        const cellar_pak_record *pak = &after->manifest.paks[i];
        world_bytes += pak->file_bytes;
        if (g_hash_table_add(shipped, (gpointer)pak)) {
            char name[CELLAR_PAK_NAME_BYTES];
            cellar_pak_name(pak, name);
            json_array_append_new(files, json_string(name));
            patch_bytes += pak->file_bytes;
        }
    }
    if (!cellar_hash_equal(before->checksum, after->manifest.checksum)) {
        if (after->base_name[0] != '\0') {
            json_array_append_new(files, json_string(after->base_name));
        }
        json_array_append_new(files, json_string(CELLAR_MANIFEST_NAME));
        patch_bytes += after->stored_bytes;
    }
    set_count(report, "patch_bytes", patch_bytes);
    json_object_set_new(report, "patch_files", files);
    set_count(report, "bytes", world_bytes);
}

static json_t *describe_settings(const cellar_manifest *manifest) {
    const cellar_world_record *world = manifest->world;
    return json_pack(
        "{s:o, s:o, s:f, s:b}", "name", cellar_label_json(manifest->text + world->name), "cooker",
        cellar_label_json(manifest->text + world->cooker), "cell_size", world->cell_size_m,
        "provisional", (world->flags & CELLAR_WORLD_RECORD_PROVISIONAL) != 0);
}

static void add_settings(json_t *report, const cellar_manifest *before,
                         const cellar_manifest *after) {
    json_object_set_new(report, "old", describe_settings(before));
    json_object_set_new(report, "new", describe_settings(after));
    const int order =
        strcmp(before->text + before->world->cooker, after->text + after->world->cooker);
    json_object_set_new(report, "cooker_changed", json_boolean(order != 0));
}

json_t *cellar_diff(const cellar_cooked *before, const cellar_cooked *after, GError **error) {
    json_t *entities = cellar_diff_entities(before, after, error);
    if (entities == NULL) {
        return NULL;
    }

    json_t *report = json_object();
    add_settings(report, &before->manifest, &after->manifest);
    add_patch(report, &before->manifest, after);
    add_blobs(report, &before->manifest, &after->manifest);
    for (cellar_inventory_kind kind = 0; kind < CELLAR_INVENTORY_KIND_COUNT; kind++) {
        const json_int_t count = add_kind(report, kind, &before->manifest, &after->manifest);
        if (kind == CELLAR_INVENTORY_CELLS) {
            json_object_set_new(report, "cells_changed", json_integer(count));
        }
    }
    json_object_set_new(report, "entities", entities);
    return report;
}
