#include "runtime/catalog.h"

#include "runtime/content.h"
#include "runtime/error.h"

#include <math.h>

static cellar_result read_manifest(cellar_manifest *manifest, const cellar_source *source,
                                   const char *path, cellar_recorder *recorder, cellar_arena *arena,
                                   const char **problem) {
    cellar_read read = CELLAR_STRUCT(cellar_read, .file = CELLAR_MANIFEST_NAME);
    cellar_result result = source->measure(source->user, read.file, &read.byte_count);
    if (result != CELLAR_OK) {
        return result;
    }
    if (read.byte_count > CELLAR_MANIFEST_MAX_BYTES) {
        *problem = "it is too long to be a manifest";
        return CELLAR_ERROR_DAMAGED;
    }

    read.destination = cellar_arena_take(arena, (size_t)read.byte_count, 1);
    if (read.destination == NULL) {
        return CELLAR_ERROR_OUT_OF_MEMORY;
    }
    result = source->read(source->user, &read);
    if (result != CELLAR_OK) {
        return result;
    }

    cellar_recorder_manifest(recorder, 0, path, read.destination, (size_t)read.byte_count);
    const cellar_format_status status =
        cellar_manifest_read(read.destination, (size_t)read.byte_count, manifest);
    if (status != CELLAR_FORMAT_OK) {
        *problem = cellar_format_status_text(status);
        return CELLAR_ERROR_DAMAGED;
    }
    return CELLAR_OK;
}

static void price_blobs(cellar_catalog *catalog) {
    for (uint32_t i = 0; i < catalog->manifest.blob_count; i++) {
        const cellar_blob_record *blob = &catalog->manifest.blobs[i];
        catalog->blobs[i].cost_bytes = (uint32_t)cellar_content_cost(blob);
        catalog->blobs[i].previous = CELLAR_NO_INDEX;

        const uint64_t load_bytes = blob->stored_bytes + cellar_content_scratch_bytes(blob);
        if (load_bytes > catalog->load_bytes) {
            catalog->load_bytes = load_bytes;
        }
    }
}

/* A blob may be met again only in the same place, which also rules out a ring. */
static bool link_chain(cellar_catalog *catalog, cellar_range chain, cellar_blob_kind kind,
                       bool *linked) {
    uint32_t previous = CELLAR_NO_INDEX;
    for (uint32_t i = 0; i < chain.count; i++) {
        const uint32_t blob = catalog->manifest.indices[chain.first + i];
        if (catalog->manifest.blobs[blob].kind != kind ||
            (linked[blob] && catalog->blobs[blob].previous != previous)) {
            return false;
        }
        catalog->blobs[blob].previous = previous;
        linked[blob] = true;
        previous = blob;
    }
    return true;
}

static bool link_chains(cellar_catalog *catalog, bool *linked) {
    const cellar_manifest *manifest = &catalog->manifest;
    for (uint32_t i = 0; i < manifest->texture_count; i++) {
        if (!link_chain(catalog, manifest->textures[i].blobs, CELLAR_BLOB_MIPS, linked)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < manifest->asset_count; i++) {
        const cellar_asset_record *asset = &manifest->assets[i];
        if (asset->kind == CELLAR_ASSET_RECORD_DATA &&
            !link_chain(catalog, asset->blobs, CELLAR_BLOB_DATA, linked)) {
            return false;
        }
    }
    return true;
}

static cellar_range closure_range(const cellar_catalog *catalog, uint32_t cell, cellar_side side) {
    const cellar_cell_record *record = &catalog->manifest.cells[cell];
    return side == CELLAR_SIDE_DRAW ? record->closure : record->play_closure;
}

/* Fails on a closure with a gap in a chain: the blobs after the gap could never be handed over. */
static bool count_uses(cellar_catalog *catalog, uint32_t cell, cellar_side side, uint32_t *uses) {
    const cellar_range range = closure_range(catalog, cell, side);
    for (uint32_t i = 0; i < range.count; i++) {
        const uint32_t blob = catalog->manifest.indices[range.first + i];
        const uint32_t previous = catalog->blobs[blob].previous;
        if (previous != CELLAR_NO_INDEX &&
            !cellar_manifest_closure_has(&catalog->manifest, range, previous)) {
            return false;
        }
        if (++uses[blob] == 2) {
            catalog->shared_bytes += catalog->blobs[blob].cost_bytes;
        }
    }
    return true;
}

static uint64_t sum_sole_bytes(const cellar_catalog *catalog, cellar_closure closure,
                               const uint32_t *uses) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < closure.count; i++) {
        if (uses[closure.blobs[i]] == 1) {
            bytes += catalog->blobs[closure.blobs[i]].cost_bytes;
        }
    }
    return bytes;
}

static uint32_t count_batches(const cellar_manifest *manifest, const cellar_cell_record *cell) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const cellar_geometry_record *geometry =
            &manifest->geometries[manifest->indices[cell->geometries.first + i]];
        /* A model's mirrored instances are a group of their own. */
        count += (uint64_t)geometry->parts.count * (geometry->model_id != 0 ? 2 : 1);
    }
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

static bool price_cells(cellar_catalog *catalog, uint32_t *uses) {
    const cellar_manifest *manifest = &catalog->manifest;
    for (uint32_t cell = 0; cell < manifest->cell_count; cell++) {
        if (!count_uses(catalog, cell, CELLAR_SIDE_DRAW, uses) ||
            !count_uses(catalog, cell, CELLAR_SIDE_PLAY, uses)) {
            return false;
        }
    }

    for (uint32_t cell = 0; cell < manifest->cell_count; cell++) {
        for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
            catalog->cells[cell].sole_bytes[side] =
                sum_sole_bytes(catalog, cellar_catalog_closure(catalog, cell, side), uses);
        }
        catalog->cells[cell].batch_limit = count_batches(manifest, &manifest->cells[cell]);
        if (manifest->cells[cell].level >= catalog->level_count) {
            catalog->level_count = manifest->cells[cell].level + 1U;
        }
    }
    return true;
}

static cellar_result derive_costs(cellar_catalog *catalog, cellar_arena *arena) {
    const cellar_manifest *manifest = &catalog->manifest;
    catalog->cells = cellar_arena_take(arena, manifest->cell_count, sizeof(*catalog->cells));
    catalog->blobs = cellar_arena_take(arena, manifest->blob_count, sizeof(*catalog->blobs));

    cellar_arena scratch = {.allocator = arena->allocator};
    bool *linked = cellar_arena_take(&scratch, manifest->blob_count, sizeof(*linked));
    uint32_t *uses = cellar_arena_take(&scratch, manifest->blob_count, sizeof(*uses));
    cellar_result result = CELLAR_ERROR_OUT_OF_MEMORY;
    if (!arena->failed && !scratch.failed) {
        price_blobs(catalog);
        const bool is_sound = link_chains(catalog, linked) && price_cells(catalog, uses);
        result = is_sound ? CELLAR_OK : CELLAR_ERROR_DAMAGED;
    }
    cellar_arena_clear(&scratch);
    return result;
}

cellar_result cellar_catalog_load(cellar_catalog *catalog, const cellar_source *source,
                                  const char *path, cellar_recorder *recorder, cellar_arena *arena,
                                  cellar_error *error) {
    const char *problem = NULL;
    cellar_result result =
        read_manifest(&catalog->manifest, source, path, recorder, arena, &problem);
    if (result == CELLAR_OK) {
        result = derive_costs(catalog, arena);
    }
    if (result == CELLAR_OK) {
        return CELLAR_OK;
    }

    const char *remedy = "";
    if (result == CELLAR_ERROR_NOT_FOUND) {
        remedy = "; name a folder that `cellar cook` wrote";
    } else if (result == CELLAR_ERROR_DAMAGED) {
        remedy = "; cook the world again";
    }
    return cellar_fail(error, result, "%s/%s: %s%s", path, CELLAR_MANIFEST_NAME,
                       problem != NULL ? problem : cellar_result_text(result), remedy);
}

cellar_closure cellar_catalog_closure(const cellar_catalog *catalog, uint32_t cell,
                                      cellar_side side) {
    const cellar_range range = closure_range(catalog, cell, side);
    return (cellar_closure){catalog->manifest.indices + range.first, range.count};
}

uint64_t cellar_catalog_own_bytes(const cellar_catalog *catalog, uint32_t cell, cellar_side side) {
    if (side == CELLAR_SIDE_PLAY) {
        return 0;
    }
    return sizeof(cellar_draw_instance) +
           (uint64_t)catalog->cells[cell].batch_limit * sizeof(cellar_draw_batch);
}

cellar_range cellar_catalog_roots(const cellar_catalog *catalog, uint32_t layer) {
    const cellar_layer_record *record = &catalog->manifest.layers[layer];
    return (cellar_range){record->cells.first, record->root_count};
}

double cellar_bounds_distance(const cellar_bounds *bounds, const double point[3]) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double below = bounds->min[axis] - point[axis];
        const double above = point[axis] - bounds->max[axis];
        const double gap = below > above ? below : above;
        squared += gap > 0 ? gap * gap : 0;
    }
    return sqrt(squared);
}

bool cellar_bounds_are_behind(const cellar_bounds *bounds, const double point[3],
                              const double direction[3]) {
    double reach = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double corner = direction[axis] > 0 ? bounds->max[axis] : bounds->min[axis];
        reach += (corner - point[axis]) * direction[axis];
    }
    return reach < 0;
}
