#include "runtime/changes.h"

static uint64_t mix(uint64_t a, uint64_t b) {
    const uint64_t both[] = {a, b};
    return cellar_hash_bytes(both, sizeof(both)).low;
}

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
            sum += mix(geometry->model_id + manifest->blobs[part->mesh].hash.low,
                       manifest->materials[part->material].id);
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

static uint64_t digest_cell(const cellar_catalog *catalog, uint32_t index) {
    const cellar_manifest *manifest = &catalog->manifest;
    const cellar_cell_record *cell = &manifest->cells[index];
    const uint64_t facts[] = {digest_closure(catalog, index, CELLAR_SIDE_DRAW),
                              digest_closure(catalog, index, CELLAR_SIDE_PLAY),
                              digest_parts(manifest, cell), digest_place(manifest, cell)};
    return cellar_hash_bytes(facts, sizeof(facts)).low;
}

void cellar_changes_mark(const cellar_heir *heir, const cellar_generation *before) {
    cellar_generation *generation = heir->generation;
    const uint32_t cell_count = generation->catalog.manifest.cell_count;
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        generation->cells[cell].changed = true;
    }
    for (uint32_t old = 0; old < before->catalog.manifest.cell_count; old++) {
        const uint32_t cell = cellar_heir_find_cell(heir, before, old);
        if (cell != CELLAR_NO_INDEX) {
            generation->cells[cell].changed =
                digest_cell(&generation->catalog, cell) != digest_cell(&before->catalog, old);
        }
    }
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        generation->changed_count += generation->cells[cell].changed;
    }
}
