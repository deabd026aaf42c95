#include "cook/inspect/describe.h"

#include "cook/inspect/cut.h"
#include "cook/inspect/labels.h"

static void set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)MIN(count, G_MAXINT64)));
}

static json_t *describe_text(const cellar_manifest *manifest, cellar_text_offset offset) {
    return cellar_label_json(manifest->text + offset);
}

static json_t *describe_bounds(const cellar_bounds *box) {
    return json_pack("{s:[f,f,f], s:[f,f,f]}", "min", box->min[0], box->min[1], box->min[2], "max",
                     box->max[0], box->max[1], box->max[2]);
}

static json_t *describe_levels(const cellar_manifest *manifest) {
    json_t *levels = json_array();
    const uint32_t level_count = cellar_cut_level_count(manifest);
    for (uint32_t level = 0; level < level_count; level++) {
        g_autoptr(GArray) cut = cellar_cut_at_level(manifest, level);
        const cellar_cut_totals totals = cellar_cut_measure(manifest, cut);

        json_t *item = json_object();
        set_count(item, "level", level);
        set_count(item, "cells", totals.cells);
        set_count(item, "triangles", totals.triangles);
        set_count(item, "splats", totals.splats);
        set_count(item, "bytes", totals.bytes);
        json_object_set_new(item, "error", json_real(totals.error_m));
        json_array_append_new(levels, item);
    }
    return levels;
}

static json_t *describe_layer(const cellar_manifest *manifest, const cellar_layer_record *layer) {
    uint32_t level_count = 0;
    uint64_t entities = 0;
    uint64_t triangles = 0;
    uint64_t splats = 0;
    for (uint32_t i = 0; i < layer->cells.count; i++) {
        const cellar_cell_record *cell = &manifest->cells[layer->cells.first + i];
        level_count = MAX(level_count, cell->level + 1U);
        entities += cell->entities;
        triangles += cell->level == 0 ? cell->triangles : 0;
        splats += cell->level == 0 ? cell->splats : 0;
    }

    json_t *item = json_pack("{s:o, s:s}", "name", describe_text(manifest, layer->name), "stream",
                             cellar_label_strategy(layer));
    set_count(item, "cells", layer->cells.count);
    set_count(item, "levels", level_count);
    set_count(item, "entities", entities);
    set_count(item, "triangles", triangles);
    set_count(item, "splats", splats);
    return item;
}

static json_t *describe_layers(const cellar_manifest *manifest) {
    json_t *layers = json_array();
    for (uint32_t i = 0; i < manifest->layer_count; i++) {
        json_array_append_new(layers, describe_layer(manifest, &manifest->layers[i]));
    }
    return layers;
}

static void set_collision(json_t *item, const cellar_manifest *manifest, cellar_range blobs) {
    uint64_t shapes = 0;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < blobs.count; i++) {
        const cellar_blob_record *blob = &manifest->blobs[manifest->indices[blobs.first + i]];
        if (blob->kind == CELLAR_BLOB_COLLISION) {
            shapes++;
            bytes += blob->decoded_bytes;
        }
    }
    set_count(item, "shapes", shapes);
    set_count(item, "shape_bytes", bytes);
}

static json_t *describe_asset(const cellar_manifest *manifest, const cellar_asset_record *asset) {
    json_t *needs = json_array();
    for (uint32_t i = 0; i < asset->needs.count; i++) {
        const uint32_t need = manifest->indices[asset->needs.first + i];
        json_array_append_new(needs, describe_text(manifest, manifest->assets[need].name));
    }

    json_t *item = json_pack("{s:o, s:s}", "name", describe_text(manifest, asset->name), "kind",
                             cellar_label_asset_kind(asset));
    set_count(item, "placements", asset->placements);
    set_count(item, "triangles", asset->triangles);
    const uint32_t index = (uint32_t)(asset - manifest->assets);
    set_count(item, "splats", cellar_manifest_asset_splats(manifest, index));
    set_count(item, "harmonics", cellar_manifest_asset_degree(manifest, index));
    set_count(item, "bytes", cellar_closure_bytes(manifest, asset->blobs));
    set_collision(item, manifest, asset->blobs);
    json_object_set_new(item, "bounds", describe_bounds(&asset->bounds));
    json_object_set_new(item, "needs", needs);
    return item;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(json_string_value(json_object_get(*(json_t *const *)left, "name")),
                  json_string_value(json_object_get(*(json_t *const *)right, "name")));
}

static json_t *describe_assets(const cellar_manifest *manifest) {
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (uint32_t i = 0; i < manifest->asset_count; i++) {
        g_ptr_array_add(items, describe_asset(manifest, &manifest->assets[i]));
    }
    g_ptr_array_sort(items, compare_names);

    json_t *assets = json_array();
    for (guint i = 0; i < items->len; i++) {
        json_array_append_new(assets, items->pdata[i]);
    }
    return assets;
}

static void set_storage(json_t *world, const cellar_cooked *cooked) {
    const cellar_manifest *manifest = &cooked->manifest;
    uint64_t bytes = cooked->stored_bytes;
    for (uint32_t i = 0; i < manifest->pak_count; i++) {
        bytes += manifest->paks[i].file_bytes;
    }
    uint32_t largest_bytes = 0;
    for (uint32_t i = 0; i < manifest->blob_count; i++) {
        largest_bytes = MAX(largest_bytes, manifest->blobs[i].decoded_bytes);
    }

    set_count(world, "bytes", bytes);
    set_count(world, "manifest_bytes", cooked->stored_bytes);
    set_count(world, "paks", manifest->pak_count);
    set_count(world, "blobs", manifest->blob_count);
    set_count(world, "largest_blob", largest_bytes);
}

json_t *cellar_describe_world(const cellar_cooked *cooked) {
    const cellar_manifest *manifest = &cooked->manifest;
    const cellar_world_record *record = manifest->world;
    json_t *levels = describe_levels(manifest);
    const json_t *finest = json_array_get(levels, 0);

    json_t *world = json_object();
    json_object_set_new(world, "name", describe_text(manifest, record->name));
    json_object_set_new(world, "cooker", describe_text(manifest, record->cooker));
    json_object_set_new(world, "provisional",
                        json_boolean(record->flags & CELLAR_WORLD_RECORD_PROVISIONAL));
    json_object_set_new(world, "bounds", describe_bounds(&record->bounds));
    json_object_set_new(world, "cell_size", json_real(record->cell_size_m));
    set_count(world, "cells", manifest->cell_count);
    set_count(world, "placements", record->placements);
    json_object_set(world, "triangles", json_object_get(finest, "triangles"));
    json_object_set(world, "splats", json_object_get(finest, "splats"));
    set_count(world, "materials", manifest->material_count);
    set_count(world, "textures", manifest->texture_count);
    set_storage(world, cooked);
    json_object_set_new(world, "levels", levels);
    json_object_set_new(world, "layers", describe_layers(manifest));
    json_object_set_new(world, "assets", describe_assets(manifest));
    return world;
}

static json_t *describe_cell(const cellar_manifest *manifest, const cellar_cell_record *cell) {
    json_t *parent = cell->parent == CELLAR_NO_INDEX
                         ? json_null()
                         : describe_text(manifest, manifest->cells[cell->parent].name);
    json_t *item =
        json_pack("{s:o, s:o, s:o}", "name", describe_text(manifest, cell->name), "layer",
                  describe_text(manifest, manifest->layers[cell->layer].name), "parent", parent);
    set_count(item, "level", cell->level);
    set_count(item, "triangles", cell->triangles);
    set_count(item, "splats", cell->splats);
    set_count(item, "entities", cell->entities);
    set_count(item, "bytes", cellar_closure_bytes(manifest, cell->closure));
    set_count(item, "play_bytes", cellar_closure_bytes(manifest, cell->play_closure));
    set_collision(item, manifest, cell->play_closure);
    json_object_set_new(item, "error", json_real(cell->error_m));
    json_object_set_new(item, "proxy", json_boolean(cell->flags & CELLAR_CELL_RECORD_PROXY));
    json_object_set_new(item, "bounds", describe_bounds(&cell->bounds));
    return item;
}

json_t *cellar_describe_cells(const cellar_manifest *manifest) {
    json_t *cells = json_array();
    for (uint32_t i = 0; i < manifest->cell_count; i++) {
        json_array_append_new(cells, describe_cell(manifest, &manifest->cells[i]));
    }
    return cells;
}
