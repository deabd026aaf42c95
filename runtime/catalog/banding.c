#include "runtime/catalog/banding.h"

#include "runtime/catalog/catalog.h"

/* The least band count at which it is read. */
static uint32_t rank_of(const cellar_manifest *manifest, uint32_t blob) {
    const cellar_blob_kind kind = manifest->blobs[blob].kind;
    return cellar_blob_kind_is_splats(kind) ? cellar_splats_band(kind) + 1 : 0;
}

static bool world_has_splats(const cellar_manifest *manifest) {
    for (uint32_t blob = 0; blob < manifest->blob_count; blob++) {
        if (rank_of(manifest, blob) > 0) {
            return true;
        }
    }
    return false;
}

static bool closure_has_splats(const cellar_manifest *manifest, cellar_closure closure) {
    for (uint32_t i = 0; i < closure.count; i++) {
        if (rank_of(manifest, closure.blobs[i]) > 0) {
            return true;
        }
    }
    return false;
}

/* With NULL `uses`, as for an asset, every blob counts as its own. */
static void list_by_band(const cellar_catalog *catalog, cellar_closure closure,
                         const uint32_t *uses, cellar_banded *out) {
    uint32_t count = 0;
    uint64_t sole_bytes = 0;
    for (uint32_t rank = 0; rank < CELLAR_BAND_COUNTS; rank++) {
        for (uint32_t i = 0; i < closure.count; i++) {
            const uint32_t blob = closure.blobs[i];
            if (rank_of(&catalog->manifest, blob) == rank) {
                out->blobs[count++] = blob;
                sole_bytes += uses == NULL || uses[blob] == 1 ? catalog->blobs[blob].cost_bytes : 0;
            }
        }
        out->blob_counts[rank] = count;
        out->sole_bytes[rank] = sole_bytes;
    }
}

/* Pricing has taken every part for a mesh. */
static void recount_batches(cellar_catalog *catalog, uint32_t cell, cellar_banded *banded) {
    const cellar_manifest *manifest = &catalog->manifest;
    const cellar_range geometries = manifest->cells[cell].geometries;
    uint32_t mesh_limit = 0;
    for (uint32_t i = 0; i < geometries.count; i++) {
        const cellar_geometry_record *geometry =
            &manifest->geometries[manifest->indices[geometries.first + i]];
        const uint32_t groups = cellar_geometry_group_limit(geometry);
        for (uint32_t k = 0; k < geometry->parts.count; k++) {
            const uint32_t rank =
                rank_of(manifest, manifest->parts[geometry->parts.first + k].mesh);
            mesh_limit += rank == 0 ? groups : 0;
            banded->batch_limit += rank == 1 ? groups : 0;
        }
    }
    catalog->cells[cell].batch_limit = mesh_limit;
}

static size_t words_of(cellar_closure closure) {
    const size_t bytes = sizeof(cellar_banded) + closure.count * sizeof(*closure.blobs);
    return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

bool cellar_banding_make(cellar_catalog *catalog, const uint32_t *uses, cellar_arena *arena) {
    const cellar_manifest *manifest = &catalog->manifest;
    if (!world_has_splats(manifest)) {
        return true;
    }

    const uint32_t entry_count = cellar_catalog_entry_count(catalog);
    const cellar_banded **by_entry = cellar_arena_take(arena, entry_count, sizeof(void *));
    uint64_t words = 0;
    for (uint32_t entry = 0; entry < entry_count; entry++) {
        const cellar_closure closure = cellar_catalog_closure(catalog, entry, CELLAR_SIDE_DRAW);
        words += closure_has_splats(manifest, closure) ? words_of(closure) : 0;
    }
    uint64_t *next = words < UINT32_MAX ? cellar_arena_take(arena, words, sizeof(*next)) : NULL;
    if (by_entry == NULL || next == NULL) {
        return false;
    }

    for (uint32_t entry = 0; entry < entry_count; entry++) {
        const cellar_closure closure = cellar_catalog_closure(catalog, entry, CELLAR_SIDE_DRAW);
        if (!closure_has_splats(manifest, closure)) {
            continue;
        }
        cellar_banded *banded = (void *)next;
        next += words_of(closure);
        const bool is_cell = entry < manifest->cell_count;
        list_by_band(catalog, closure, is_cell ? uses : NULL, banded);
        if (is_cell) {
            recount_batches(catalog, entry, banded);
        }
        by_entry[entry] = banded;
    }
    catalog->banded = by_entry;
    return true;
}
