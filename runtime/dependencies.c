/* The public functions that say what a world is made of, and what needs what. None allocates. */
#include "runtime/world.h"

#include <limits.h>
#include <string.h>

/* A cell's assets are told apart in a set on the stack, this many of the world's at a time. */
enum { SET_ASSETS = 32768 };

static const cellar_asset_kind KINDS[] = {
    [CELLAR_ASSET_RECORD_MODEL] = CELLAR_ASSET_MODEL,
    [CELLAR_ASSET_RECORD_DATA] = CELLAR_ASSET_DATA,
    [CELLAR_ASSET_RECORD_SPLATS] = CELLAR_ASSET_SPLATS,
};

/* The caller's array. What does not fit is still counted. */
typedef struct id_list {
    uint64_t *ids;
    uint32_t capacity;
    uint32_t count;
} id_list;

static void add_id(id_list *list, uint64_t id) {
    if (list->ids != NULL && list->count < list->capacity) {
        list->ids[list->count] = id;
    }
    list->count++;
}

static const cellar_manifest *manifest_of(const cellar_world *world) {
    return &world->generation->catalog.manifest;
}

static uint32_t find_asset(const cellar_world *world, uint64_t id) {
    return cellar_world_may_be_asked(world) ? cellar_manifest_find_asset(manifest_of(world), id)
                                            : CELLAR_NO_INDEX;
}

static const cellar_cell_record *find_record(const cellar_world *world, cellar_cell_id id) {
    const uint32_t cell = cellar_world_may_be_asked(world)
                              ? cellar_cell_index_of(world->generation, id)
                              : CELLAR_NO_INDEX;
    return cell != CELLAR_NO_INDEX ? &manifest_of(world)->cells[cell] : NULL;
}

static const cellar_geometry_record *geometry_of(const cellar_manifest *manifest,
                                                 const cellar_cell_record *cell, uint32_t index) {
    return &manifest->geometries[manifest->indices[cell->geometries.first + index]];
}

static void weigh(const cellar_generation *generation, cellar_range blobs,
                  cellar_asset_info *info) {
    const cellar_catalog *catalog = &generation->catalog;
    for (uint32_t i = 0; i < blobs.count; i++) {
        const uint32_t blob = catalog->manifest.indices[blobs.first + i];
        if (!cellar_catalog_reads(catalog, blob)) {
            continue;
        }
        const uint32_t bytes = catalog->blobs[blob].cost_bytes;
        info->bytes += bytes;
        if (catalog->manifest.blobs[blob].kind == CELLAR_BLOB_MIPS) {
            info->texture_bytes += bytes;
        }
        if (generation->resources[blob]->state == CELLAR_RESOURCE_RESIDENT) {
            info->resident_bytes += bytes;
        }
    }
}

cellar_result cellar_world_asset(const cellar_world *world, uint32_t index,
                                 cellar_asset_info *out) {
    if (!cellar_world_may_be_asked(world) || index >= manifest_of(world)->asset_count) {
        return CELLAR_ERROR_ARGUMENT;
    }
    const cellar_asset_record *record = &manifest_of(world)->assets[index];
    cellar_asset_info info = {
        .kind = KINDS[record->kind],
        .id = record->id,
        .name = manifest_of(world)->text + record->name,
        .triangles = record->triangles,
        .splats = cellar_manifest_asset_splats(manifest_of(world), index),
        .harmonic_degree = cellar_manifest_asset_degree(manifest_of(world), index),
        .placement_count = record->placements,
        .dynamic = (record->flags & CELLAR_ASSET_RECORD_DYNAMIC) != 0,
    };
    memcpy(info.bounds_min, record->bounds.min, sizeof(info.bounds_min));
    memcpy(info.bounds_max, record->bounds.max, sizeof(info.bounds_max));
    weigh(world->generation, record->blobs, &info);
    return cellar_struct_write(out, &info, sizeof(info));
}

cellar_result cellar_world_find_asset(const cellar_world *world, uint64_t asset_id,
                                      cellar_asset_info *out) {
    return cellar_world_asset(world, find_asset(world, asset_id), out);
}

cellar_cell_id cellar_world_find_cell(const cellar_world *world, uint64_t name_id) {
    if (!cellar_world_may_be_asked(world)) {
        return 0;
    }
    for (uint32_t cell = 0; cell < manifest_of(world)->cell_count; cell++) {
        if (manifest_of(world)->cells[cell].id == name_id) {
            return cellar_cell_id_of(world->generation, cell);
        }
    }
    return 0;
}

cellar_result cellar_world_find_entity(const cellar_world *world, uint64_t id, cellar_entity *out) {
    cellar_entity entity;
    if (!cellar_world_may_be_asked(world) || !cellar_play_find(&world->play, id, &entity)) {
        return CELLAR_ERROR_ARGUMENT;
    }
    return cellar_struct_write(out, &entity, sizeof(entity));
}

uint32_t cellar_cell_children(const cellar_world *world, cellar_cell_id cell, cellar_cell_id *out,
                              uint32_t capacity) {
    const cellar_cell_record *record = find_record(world, cell);
    id_list list = {out, capacity, 0};
    for (uint32_t i = 0; record != NULL && i < record->children.count; i++) {
        add_id(&list, cellar_cell_id_of(world->generation, record->children.first + i));
    }
    return list.count;
}

static bool plays_with(const cellar_manifest *manifest, const cellar_cell_record *cell,
                       const cellar_asset_record *asset) {
    return asset->kind == CELLAR_ASSET_RECORD_DATA && asset->blobs.count > 0 &&
           cellar_manifest_closure_has(manifest, cell->play_closure,
                                       manifest->indices[asset->blobs.first]);
}

static void list_assets_from(const cellar_manifest *manifest, const cellar_cell_record *cell,
                             uint32_t first, id_list *list) {
    uint8_t drawn[SET_ASSETS / CHAR_BIT] = {0};
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const uint32_t asset = geometry_of(manifest, cell, i)->asset;
        if (asset != CELLAR_NO_INDEX && asset >= first && asset - first < SET_ASSETS) {
            drawn[(asset - first) / CHAR_BIT] |= (uint8_t)(1U << (asset - first) % CHAR_BIT);
        }
    }

    /* Most play closures hold only the entities, and spare a look at every asset. */
    const bool has_data = cell->play_closure.count > (cell->play != CELLAR_NO_INDEX ? 1U : 0U);
    for (uint32_t i = 0; i < SET_ASSETS && i < manifest->asset_count - first; i++) {
        const cellar_asset_record *asset = &manifest->assets[first + i];
        const bool is_drawn = (drawn[i / CHAR_BIT] >> i % CHAR_BIT & 1) != 0;
        if (is_drawn || (has_data && plays_with(manifest, cell, asset))) {
            add_id(list, asset->id);
        }
    }
}

uint32_t cellar_cell_assets(const cellar_world *world, cellar_cell_id cell, uint64_t *out,
                            uint32_t capacity) {
    const cellar_cell_record *record = find_record(world, cell);
    if (record == NULL) {
        return 0;
    }
    id_list list = {out, capacity, 0};
    for (uint32_t first = 0; first < manifest_of(world)->asset_count; first += SET_ASSETS) {
        list_assets_from(manifest_of(world), record, first, &list);
    }
    return list.count;
}

static void list_instances(const cellar_manifest *manifest, const cellar_cell_record *cell,
                           const cellar_draw_list_view *draws, uint32_t asset, id_list *list) {
    for (uint32_t i = 0; i < draws->group_count; i++) {
        const cellar_draw_group *group = &draws->groups[i];
        const uint32_t geometry = cellar_manifest_find_geometry(manifest, cell, group->model_id);
        if (geometry == CELLAR_NO_INDEX || manifest->geometries[geometry].asset != asset) {
            continue;
        }
        for (uint32_t k = 0; k < group->instance_count; k++) {
            add_id(list, draws->instances[group->first_instance + k].entity_id);
        }
    }
}

static bool draws_with(const cellar_manifest *manifest, const cellar_cell_record *cell,
                       uint32_t asset) {
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        if (geometry_of(manifest, cell, i)->asset == asset) {
            return true;
        }
    }
    return false;
}

uint32_t cellar_cell_entities(const cellar_world *world, cellar_cell_id cell, uint64_t asset_id,
                              uint64_t *out, uint32_t capacity) {
    const cellar_cell_record *record = find_record(world, cell);
    const uint32_t asset = find_asset(world, asset_id);
    if (record == NULL || asset == CELLAR_NO_INDEX) {
        return 0;
    }
    const cellar_generation *generation = world->generation;
    const cellar_manifest *manifest = manifest_of(world);
    if (generation->cells[record - manifest->cells].batches == NULL) {
        return 0;
    }

    id_list list = {out, capacity, 0};
    if (record->frame != CELLAR_NO_INDEX && draws_with(manifest, record, asset)) {
        add_id(&list, manifest->frames[record->frame].entity_id);
    } else if (record->draw_list != CELLAR_NO_INDEX) {
        const cellar_content *content = generation->resources[record->draw_list]->content;
        list_instances(manifest, record, &content->draw_list, asset, &list);
    }
    return list.count;
}

uint32_t cellar_asset_needs(const cellar_world *world, uint64_t asset_id, uint64_t *out,
                            uint32_t capacity) {
    const uint32_t asset = find_asset(world, asset_id);
    if (asset == CELLAR_NO_INDEX) {
        return 0;
    }
    const cellar_manifest *manifest = manifest_of(world);
    const cellar_range needs = manifest->assets[asset].needs;
    id_list list = {out, capacity, 0};
    for (uint32_t i = 0; i < needs.count; i++) {
        add_id(&list, manifest->assets[manifest->indices[needs.first + i]].id);
    }
    return list.count;
}

static bool names(const cellar_manifest *manifest, const cellar_asset_record *user,
                  uint32_t asset) {
    for (uint32_t i = 0; i < user->needs.count; i++) {
        if (manifest->indices[user->needs.first + i] == asset) {
            return true;
        }
    }
    return false;
}

uint32_t cellar_asset_users(const cellar_world *world, uint64_t asset_id, uint64_t *out,
                            uint32_t capacity) {
    const uint32_t asset = find_asset(world, asset_id);
    if (asset == CELLAR_NO_INDEX) {
        return 0;
    }
    const cellar_manifest *manifest = manifest_of(world);
    id_list list = {out, capacity, 0};
    for (uint32_t user = 0; user < manifest->asset_count; user++) {
        if (names(manifest, &manifest->assets[user], asset)) {
            add_id(&list, manifest->assets[user].id);
        }
    }
    return list.count;
}

uint32_t cellar_asset_cells(const cellar_world *world, uint64_t asset_id, uint32_t first_cell,
                            cellar_cell_id *out, uint32_t cell_count) {
    const uint32_t asset = find_asset(world, asset_id);
    if (asset == CELLAR_NO_INDEX) {
        return 0;
    }
    const cellar_manifest *manifest = manifest_of(world);
    id_list list = {out, cell_count, 0};
    for (uint32_t i = first_cell; i < manifest->cell_count && i - first_cell < cell_count; i++) {
        const cellar_cell_record *cell = &manifest->cells[i];
        if (draws_with(manifest, cell, asset) ||
            plays_with(manifest, cell, &manifest->assets[asset])) {
            add_id(&list, cellar_cell_id_of(world->generation, i));
        }
    }
    return list.count;
}
