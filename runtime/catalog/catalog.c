#include "runtime/catalog/catalog.h"

#include "runtime/host/colliders.h"
#include "runtime/host/shapes.h"

#include <math.h>

static void price_blobs(cellar_catalog *catalog) {
    for (uint32_t i = 0; i < catalog->manifest.blob_count; i++) {
        const cellar_blob_record *blob = &catalog->manifest.blobs[i];
        const uint64_t host_bytes = cellar_shape_allowed_bytes(catalog->blobs[i].origin, blob);
        catalog->blobs[i].cost_bytes = (uint32_t)(cellar_content_cost(blob) + host_bytes);

        const uint64_t load_bytes = blob->stored_bytes + cellar_content_scratch_bytes(blob);
        if (load_bytes > catalog->load_bytes &&
            !cellar_blob_is_unwanted(catalog->blobs[i].origin, blob)) {
            catalog->load_bytes = load_bytes;
        }
    }
}

static bool is_unwanted(const cellar_catalog *catalog, uint32_t blob) {
    return cellar_blob_is_unwanted(catalog->blobs[blob].origin, &catalog->manifest.blobs[blob]);
}

static bool has_unwanted(const cellar_catalog *catalog) {
    for (uint32_t i = 0; i < catalog->manifest.blob_count; i++) {
        if (is_unwanted(catalog, i)) {
            return true;
        }
    }
    return false;
}

/* Returns how many blobs stay in all the play closures. With NULL tables it only counts. */
static uint64_t sift_play(const cellar_catalog *catalog, uint32_t *blobs, uint32_t *starts) {
    const cellar_manifest *manifest = &catalog->manifest;
    uint64_t count = 0;
    for (uint32_t cell = 0; cell < manifest->cell_count; cell++) {
        const cellar_range range = manifest->cells[cell].play_closure;
        for (uint32_t i = 0; i < range.count; i++) {
            const uint32_t blob = manifest->indices[range.first + i];
            if (is_unwanted(catalog, blob)) {
                continue;
            }
            if (blobs != NULL) {
                blobs[count] = blob;
            }
            count++;
        }
        if (starts != NULL) {
            starts[cell + 1] = (uint32_t)count;
        }
    }
    return count;
}

static bool leave_out_unwanted(cellar_catalog *catalog, cellar_arena *arena) {
    const uint64_t count = sift_play(catalog, NULL, NULL);
    if (count >= UINT32_MAX) {
        return false;
    }
    catalog->play_blobs = cellar_arena_take(arena, (size_t)count, sizeof(uint32_t));
    catalog->play_starts =
        cellar_arena_take(arena, catalog->manifest.cell_count + 1U, sizeof(uint32_t));
    if (catalog->play_blobs == NULL || catalog->play_starts == NULL) {
        return false;
    }
    sift_play(catalog, catalog->play_blobs, catalog->play_starts);
    return true;
}

static void count_uses(cellar_catalog *catalog, cellar_closure closure, uint32_t *uses) {
    for (uint32_t i = 0; i < closure.count; i++) {
        if (++uses[closure.blobs[i]] == 2) {
            catalog->shared_bytes += catalog->blobs[closure.blobs[i]].cost_bytes;
        }
    }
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

/* A model's mirrored instances are a group of their own. */
uint32_t cellar_geometry_group_limit(const cellar_geometry_record *geometry) {
    return geometry->model_id != 0 ? 2 : 1;
}

static uint32_t count_batches(const cellar_manifest *manifest, const cellar_cell_record *cell) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const cellar_geometry_record *geometry =
            &manifest->geometries[manifest->indices[cell->geometries.first + i]];
        count += (uint64_t)geometry->parts.count * cellar_geometry_group_limit(geometry);
    }
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

static void price_cells(cellar_catalog *catalog, uint32_t *uses) {
    const cellar_manifest *manifest = &catalog->manifest;
    for (uint32_t cell = 0; cell < manifest->cell_count; cell++) {
        for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
            count_uses(catalog, cellar_catalog_closure(catalog, cell, side), uses);
        }
    }

    for (uint32_t cell = 0; cell < manifest->cell_count; cell++) {
        for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
            catalog->cells[cell].sole_bytes[side] =
                sum_sole_bytes(catalog, cellar_catalog_closure(catalog, cell, side), uses);
        }
        catalog->cells[cell].batch_limit = count_batches(manifest, &manifest->cells[cell]);
        catalog->cells[cell].collider_bytes = cellar_colliders_bytes(catalog, cell);
        if (manifest->cells[cell].level >= catalog->level_count) {
            catalog->level_count = manifest->cells[cell].level + 1U;
        }
    }
}

static cellar_side side_of(const cellar_blob_record *blob) {
    const bool is_drawn = blob->kind == CELLAR_BLOB_MESH || blob->kind == CELLAR_BLOB_MIPS ||
                          cellar_blob_kind_is_splats(blob->kind);
    return is_drawn ? CELLAR_SIDE_DRAW : CELLAR_SIDE_PLAY;
}

/* Its `sole_bytes` are all of its blobs': a tally that is not exact may count too much. */
static void price_asset(cellar_catalog *catalog, uint32_t asset, cellar_side side) {
    const cellar_manifest *manifest = &catalog->manifest;
    const cellar_range blobs = manifest->assets[asset].blobs;
    cellar_catalog_cell *costs = &catalog->cells[cellar_catalog_asset_entry(catalog, asset)];
    uint32_t *start = &catalog->asset_starts[asset * CELLAR_SIDE_COUNT + side];
    uint32_t end = *start;
    for (uint32_t i = 0; i < blobs.count; i++) {
        const uint32_t blob = manifest->indices[blobs.first + i];
        if (side_of(&manifest->blobs[blob]) == side && !is_unwanted(catalog, blob)) {
            catalog->asset_blobs[end++] = blob;
            costs->sole_bytes[side] += catalog->blobs[blob].cost_bytes;
        }
    }
    start[1] = end;
}

static bool price_assets(cellar_catalog *catalog, cellar_arena *arena) {
    const cellar_manifest *manifest = &catalog->manifest;
    uint64_t blob_count = 0;
    for (uint32_t i = 0; i < manifest->asset_count; i++) {
        blob_count += manifest->assets[i].blobs.count;
    }
    if (blob_count > UINT32_MAX) {
        return false;
    }
    catalog->asset_blobs = cellar_arena_take(arena, (size_t)blob_count, sizeof(uint32_t));
    catalog->asset_starts = cellar_arena_take(
        arena, (size_t)manifest->asset_count * CELLAR_SIDE_COUNT + 1, sizeof(uint32_t));
    for (uint32_t i = 0; i < manifest->asset_count && !arena->failed; i++) {
        for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
            price_asset(catalog, i, side);
        }
    }
    return !arena->failed;
}

uint32_t cellar_catalog_asset_entry(const cellar_catalog *catalog, uint32_t asset) {
    return catalog->manifest.cell_count + asset;
}

uint32_t cellar_catalog_entry_count(const cellar_catalog *catalog) {
    return catalog->manifest.cell_count + catalog->manifest.asset_count;
}

bool cellar_catalog_price(cellar_catalog *catalog, cellar_arena *arena, cellar_arena *scratch) {
    const cellar_manifest *manifest = &catalog->manifest;
    catalog->cells =
        cellar_arena_take(arena, cellar_catalog_entry_count(catalog), sizeof(*catalog->cells));
    uint32_t *uses = cellar_arena_take(scratch, manifest->blob_count, sizeof(*uses));
    if (catalog->cells == NULL || uses == NULL ||
        (has_unwanted(catalog) && !leave_out_unwanted(catalog, arena))) {
        return false;
    }
    price_blobs(catalog);
    price_cells(catalog, uses);
    return price_assets(catalog, arena) && cellar_banding_make(catalog, uses, arena);
}

cellar_hash cellar_catalog_identity(const cellar_catalog *catalog, uint32_t blob) {
    const cellar_blob_record *record = &catalog->manifest.blobs[blob];
    const uint64_t facts[] = {record->hash.low,      record->hash.high,
                              record->kind,          record->payload_bytes,
                              record->decoded_bytes, catalog->blobs[blob].chain};
    return cellar_hash_bytes(facts, sizeof(facts));
}

uint64_t cellar_catalog_data_digest(const cellar_catalog *catalog, uint64_t asset_id) {
    const uint32_t asset = cellar_manifest_find_asset(&catalog->manifest, asset_id);
    return asset != CELLAR_NO_INDEX ? catalog->data_digests[asset] : 0;
}

bool cellar_manifest_has_record(const cellar_manifest *manifest, const cellar_blob_record *record) {
    return (uintptr_t)record - (uintptr_t)manifest->blobs < manifest->blob_count * sizeof(*record);
}

const cellar_banded *cellar_catalog_banded(const cellar_catalog *catalog, uint32_t cell) {
    return catalog->banded != NULL ? catalog->banded[cell] : NULL;
}

bool cellar_catalog_reads(const cellar_catalog *catalog, uint32_t blob) {
    const cellar_blob_kind kind = catalog->manifest.blobs[blob].kind;
    return !cellar_blob_kind_is_splats(kind) || cellar_splats_band(kind) < catalog->band_count;
}

uint64_t cellar_catalog_sole_bytes(const cellar_catalog *catalog, uint32_t cell, cellar_side side) {
    const cellar_banded *banded = cellar_catalog_banded(catalog, cell);
    if (side == CELLAR_SIDE_DRAW && banded != NULL) {
        return banded->sole_bytes[catalog->band_count];
    }
    return catalog->cells[cell].sole_bytes[side];
}

uint32_t cellar_catalog_splats(const cellar_catalog *catalog, uint32_t cell) {
    return catalog->band_count > 0 ? catalog->manifest.cells[cell].splats : 0;
}

cellar_closure cellar_catalog_closure(const cellar_catalog *catalog, uint32_t cell,
                                      cellar_side side) {
    const cellar_banded *banded = cellar_catalog_banded(catalog, cell);
    if (side == CELLAR_SIDE_DRAW && banded != NULL) {
        return (cellar_closure){banded->blobs, banded->blob_counts[catalog->band_count]};
    }
    if (cell >= catalog->manifest.cell_count) {
        const uint32_t asset = cell - catalog->manifest.cell_count;
        const uint32_t *start = &catalog->asset_starts[asset * CELLAR_SIDE_COUNT + side];
        return (cellar_closure){catalog->asset_blobs + start[0], start[1] - start[0]};
    }
    if (side == CELLAR_SIDE_PLAY && catalog->play_starts != NULL) {
        const uint32_t *start = &catalog->play_starts[cell];
        return (cellar_closure){catalog->play_blobs + start[0], start[1] - start[0]};
    }
    const cellar_cell_record *record = &catalog->manifest.cells[cell];
    const cellar_range range = side == CELLAR_SIDE_DRAW ? record->closure : record->play_closure;
    return (cellar_closure){catalog->manifest.indices + range.first, range.count};
}

bool cellar_catalog_has_play(const cellar_catalog *catalog, uint32_t cell) {
    return cellar_catalog_closure(catalog, cell, CELLAR_SIDE_PLAY).count > 0;
}

uint64_t cellar_catalog_own_bytes(const cellar_catalog *catalog, uint32_t cell, cellar_side side) {
    if (cell >= catalog->manifest.cell_count) {
        return 0;
    }
    if (side == CELLAR_SIDE_PLAY) {
        return catalog->cells[cell].collider_bytes;
    }
    const cellar_banded *banded = cellar_catalog_banded(catalog, cell);
    const uint64_t splat_batches = banded != NULL ? banded->batch_limit : 0;
    return CELLAR_BATCHES_HEADER_BYTES + splat_batches * sizeof(cellar_splat_batch) +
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

void cellar_bounds_widen(cellar_bounds *bounds, const cellar_bounds *other) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = fmin(bounds->min[axis], other->min[axis]);
        bounds->max[axis] = fmax(bounds->max[axis], other->max[axis]);
    }
}
