#include "runtime/generation/changes.h"

/* A sum, because a closure's order follows the paks. */
static uint64_t digest_closure(const cellar_catalog *catalog, uint32_t cell, cellar_side side) {
    const cellar_closure closure = cellar_catalog_closure(catalog, cell, side);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < closure.count; i++) {
        sum += catalog->manifest.blobs[closure.blobs[i]].hash.low;
    }
    return sum;
}

static uint64_t digest_parts(const cellar_manifest *manifest, const cellar_cell_record *cell) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const cellar_geometry_record *geometry =
            &manifest->geometries[manifest->indices[cell->geometries.first + i]];
        for (uint32_t k = 0; k < geometry->parts.count; k++) {
            const cellar_part_record *part = &manifest->parts[geometry->parts.first + k];
            /* A product, so that two parts cannot swap their materials unseen. */
            const uint64_t shape = geometry->model_id + manifest->blobs[part->mesh].hash.low;
            sum += (shape | 1) * cellar_manifest_material_id(manifest, part) + shape;
        }
    }
    return sum;
}

static uint64_t digest_place(const cellar_manifest *manifest, const cellar_cell_record *cell) {
    if (cell->frame != CELLAR_NO_INDEX) {
        return cellar_hash_bytes(&manifest->frames[cell->frame], sizeof(cellar_frame_record)).low;
    }
    return cellar_hash_bytes(cell->origin, sizeof(cell->origin)).low;
}

static bool are_alike(const cellar_catalog *now, uint32_t cell, const cellar_catalog *then,
                      uint32_t old) {
    const cellar_cell_record *record = &now->manifest.cells[cell];
    const cellar_cell_record *old_record = &then->manifest.cells[old];
    for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
        if (digest_closure(now, cell, side) != digest_closure(then, old, side)) {
            return false;
        }
    }
    return digest_parts(&now->manifest, record) == digest_parts(&then->manifest, old_record) &&
           digest_place(&now->manifest, record) == digest_place(&then->manifest, old_record);
}

void cellar_changes_mark(const cellar_heir *heir, const cellar_generation *before,
                         const uint32_t *twins) {
    cellar_generation *generation = heir->generation;
    const uint32_t cell_count = generation->catalog.manifest.cell_count;
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        generation->cells[cell].changed = true;
    }
    for (uint32_t old = 0; old < before->catalog.manifest.cell_count; old++) {
        const uint32_t cell = heir->cells[old];
        if (cell != CELLAR_NO_INDEX) {
            const bool is_twin = twins != NULL && twins[cell] == old;
            generation->cells[cell].changed =
                !is_twin && !are_alike(&generation->catalog, cell, &before->catalog, old);
        }
    }
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        generation->changed_count += generation->cells[cell].changed;
    }
}
