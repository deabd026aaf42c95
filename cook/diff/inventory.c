#include "cook/diff/inventory.h"

#include "cook/steps/key.h"

const char *cellar_inventory_kind_name(cellar_inventory_kind kind) {
    static const char *const NAMES[] = {
        [CELLAR_INVENTORY_LAYERS] = "layers",       [CELLAR_INVENTORY_ASSETS] = "assets",
        [CELLAR_INVENTORY_MATERIALS] = "materials", [CELLAR_INVENTORY_TEXTURES] = "textures",
        [CELLAR_INVENTORY_CELLS] = "cells",
    };
    return NAMES[kind];
}

static uint64_t blob_hash(const cellar_manifest *manifest, uint32_t blob) {
    return blob == CELLAR_NO_INDEX ? 0 : manifest->blobs[blob].hash.low;
}

/* A sum, because the list is in the order of the paks, which an unrelated edit may change. */
static uint64_t sum_blobs(const cellar_manifest *manifest, cellar_range list) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        sum += blob_hash(manifest, manifest->indices[list.first + i]);
    }
    return sum;
}

static void add_item(GArray *items, const char *name, uint64_t own, uint64_t borrowed) {
    const cellar_inventory_item item = {name, own, borrowed};
    g_array_append_val(items, item);
}

static void add_layer(GArray *items, const cellar_manifest *manifest,
                      const cellar_layer_record *layer) {
    cellar_key key = cellar_key_begin("layer");
    cellar_key_add_bytes(&key, &layer->volume, sizeof(layer->volume));
    cellar_key_add_count(&key, layer->strategy);
    cellar_key_add_count(&key, layer->flags);
    cellar_key_add_real(&key, layer->range_m);
    cellar_key_add_real(&key, layer->draw_distance_m);
    add_item(items, manifest->text + layer->name, cellar_key_finish(&key).low, 0);
}

static const cellar_geometry_record *geometry_of(const cellar_manifest *manifest,
                                                 const cellar_cell_record *cell, uint32_t index) {
    return &manifest->geometries[manifest->indices[cell->geometries.first + index]];
}

static void key_geometry(cellar_key *key, const cellar_manifest *manifest,
                         const cellar_geometry_record *geometry) {
    for (uint32_t i = 0; i < geometry->parts.count; i++) {
        const cellar_part_record *part = &manifest->parts[geometry->parts.first + i];
        cellar_key_add_count(key, blob_hash(manifest, part->mesh));
        cellar_key_add_count(key, cellar_manifest_material_id(manifest, part));
    }
}

static void add_cell(GArray *items, const cellar_manifest *manifest,
                     const cellar_cell_record *cell) {
    cellar_key own = cellar_key_begin("cell");
    cellar_key_add_bytes(&own, cell->origin, sizeof(cell->origin));
    cellar_key_add_count(&own, blob_hash(manifest, cell->draw_list));
    cellar_key_add_count(&own, blob_hash(manifest, cell->play));
    for (uint32_t i = 0; i < cell->play_closure.count; i++) {
        const uint32_t blob = manifest->indices[cell->play_closure.first + i];
        if (manifest->blobs[blob].kind == CELLAR_BLOB_COLLIDERS) {
            cellar_key_add_count(&own, blob_hash(manifest, blob));
        }
    }
    if (cell->frame != CELLAR_NO_INDEX) {
        cellar_key_add_bytes(&own, &manifest->frames[cell->frame], sizeof(cellar_frame_record));
    }
    for (uint32_t i = 0; i < cell->children.count; i++) {
        cellar_key_add_count(&own, manifest->cells[cell->children.first + i].id);
    }

    cellar_key borrowed = cellar_key_begin("borrowed");
    cellar_key_add_bytes(&borrowed, &cell->bounds, sizeof(cell->bounds));
    cellar_key_add_count(&borrowed, cell->level);
    cellar_key_add_real(&borrowed, cell->error_m);
    cellar_key_add_count(&borrowed, sum_blobs(manifest, cell->closure));
    cellar_key_add_count(&borrowed, sum_blobs(manifest, cell->play_closure));

    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const cellar_geometry_record *geometry = geometry_of(manifest, cell, i);
        key_geometry(geometry->asset == CELLAR_NO_INDEX ? &own : &borrowed, manifest, geometry);
    }
    add_item(items, manifest->text + cell->name, cellar_key_finish(&own).low,
             cellar_key_finish(&borrowed).low);
}

/* How it is drawn and how it collides, whether or not it is placed. */
static void key_nodes(cellar_key *key, const cellar_manifest *manifest,
                      const cellar_asset_record *asset) {
    for (uint32_t i = 0; i < asset->nodes.count; i++) {
        const cellar_node_record *node = &manifest->nodes[asset->nodes.first + i];
        cellar_key_add_bytes(key, node->matrix, sizeof(node->matrix));
        key_geometry(key, manifest, &manifest->geometries[node->geometry]);
    }
    for (uint32_t i = 0; i < asset->fixtures.count; i++) {
        const cellar_fixture_record *fixture = &manifest->fixtures[asset->fixtures.first + i];
        cellar_key_add_bytes(key, fixture->matrix, sizeof(fixture->matrix));
    }
}

static void add_asset(GArray *items, const cellar_manifest *manifest,
                      const cellar_asset_record *asset) {
    cellar_key key = cellar_key_begin("asset");
    cellar_key_add_bytes(&key, &asset->bounds, sizeof(asset->bounds));
    cellar_key_add_count(&key, asset->triangles);
    cellar_key_add_count(&key, asset->kind);
    cellar_key_add_count(&key, asset->flags);
    cellar_key_add_count(&key, sum_blobs(manifest, asset->blobs));
    key_nodes(&key, manifest, asset);
    for (uint32_t i = 0; i < asset->needs.count; i++) {
        cellar_key_add_count(&key, manifest->assets[manifest->indices[asset->needs.first + i]].id);
    }
    add_item(items, manifest->text + asset->name, cellar_key_finish(&key).low, 0);
}

GArray *cellar_inventory_take(cellar_inventory_kind kind, const cellar_manifest *manifest) {
    GArray *items = g_array_new(FALSE, FALSE, sizeof(cellar_inventory_item));
    switch (kind) {
    case CELLAR_INVENTORY_LAYERS:
        for (uint32_t i = 0; i < manifest->layer_count; i++) {
            add_layer(items, manifest, &manifest->layers[i]);
        }
        break;
    case CELLAR_INVENTORY_ASSETS:
        for (uint32_t i = 0; i < manifest->asset_count; i++) {
            add_asset(items, manifest, &manifest->assets[i]);
        }
        break;
    case CELLAR_INVENTORY_MATERIALS:
        for (uint32_t i = 0; i < manifest->material_count; i++) {
            const cellar_material_record *material = &manifest->materials[i];
            add_item(items, manifest->text + material->name, material->id, 0);
        }
        break;
    case CELLAR_INVENTORY_TEXTURES:
        for (uint32_t i = 0; i < manifest->texture_count; i++) {
            const cellar_texture_record *texture = &manifest->textures[i];
            add_item(items, manifest->text + texture->name, texture->id, 0);
        }
        break;
    case CELLAR_INVENTORY_CELLS:
        for (uint32_t i = 0; i < manifest->cell_count; i++) {
            add_cell(items, manifest, &manifest->cells[i]);
        }
        break;
    case CELLAR_INVENTORY_KIND_COUNT:
        g_assert_not_reached();
    }
    return items;
}

static gboolean is_same_blob(gconstpointer a, gconstpointer b) {
    const cellar_blob_record *first = a;
    const cellar_blob_record *second = b;
    return cellar_hash_equal(first->hash, second->hash) && first->kind == second->kind;
}

bool *cellar_inventory_blobs_missing(const cellar_manifest *manifest,
                                     const cellar_manifest *other) {
    g_autoptr(GHashTable) known = g_hash_table_new(cellar_hash_table_hash, is_same_blob);
    for (uint32_t i = 0; i < other->blob_count; i++) {
        g_hash_table_add(known, (gpointer)&other->blobs[i]);
    }
    bool *is_missing = g_new(bool, manifest->blob_count);
    for (uint32_t i = 0; i < manifest->blob_count; i++) {
        is_missing[i] = !g_hash_table_contains(known, &manifest->blobs[i]);
    }
    return is_missing;
}
