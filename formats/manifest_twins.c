/* Finds the cells that a manifest has taken over from an earlier one, to which it only adds. */
#include "formats/manifest.h"

#include <string.h>

static bool starts_with(const void *records, uint32_t count, const void *earlier,
                        uint32_t earlier_count, size_t record_bytes) {
    return count >= earlier_count &&
           (earlier_count == 0 || memcmp(records, earlier, earlier_count * record_bytes) == 0);
}

#define EXTENDS(records, count)                                                       \
    starts_with(manifest->records, manifest->count, earlier->records, earlier->count, \
                sizeof(*manifest->records))

static bool extends_blobs(const cellar_manifest *manifest, const cellar_manifest *earlier) {
    bool is_extended = manifest->blob_count >= earlier->blob_count;
    for (uint32_t i = 0; i < earlier->blob_count && is_extended; i++) {
        is_extended = manifest->blobs[i].kind == earlier->blobs[i].kind &&
                      cellar_hash_equal(manifest->blobs[i].hash, earlier->blobs[i].hash);
    }
    return is_extended;
}

bool cellar_manifest_extends(const cellar_manifest *manifest, const cellar_manifest *earlier) {
    return EXTENDS(geometries, geometry_count) && EXTENDS(parts, part_count) &&
           EXTENDS(materials, material_count) && EXTENDS(frames, frame_count) &&
           extends_blobs(manifest, earlier) && EXTENDS(indices, index_count);
}

static bool are_equal(cellar_range a, cellar_range b) {
    return a.first == b.first && a.count == b.count;
}

static bool are_twins(const cellar_cell_record *a, const cellar_cell_record *b) {
    return a->id == b->id && a->frame == b->frame && a->origin[0] == b->origin[0] &&
           a->origin[1] == b->origin[1] && a->origin[2] == b->origin[2] &&
           a->draw_list == b->draw_list && are_equal(a->geometries, b->geometries) &&
           are_equal(a->closure, b->closure) && a->play == b->play && a->entities == b->entities &&
           are_equal(a->play_closure, b->play_closure);
}

/* A guess: the cooker mostly stores names in the order of their cells. */
static uint32_t guess_by_name(const cellar_manifest *earlier, cellar_text_offset name) {
    uint32_t low = 0;
    uint32_t high = earlier->cell_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (earlier->cells[middle].name < name) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool has_twin_at(const cellar_manifest *earlier, uint32_t index,
                        const cellar_cell_record *cell) {
    return index < earlier->cell_count && are_twins(&earlier->cells[index], cell);
}

void cellar_manifest_find_twins(const cellar_manifest *manifest, const cellar_manifest *earlier,
                                uint32_t *twins) {
    /* Cells keep their order, but shift where one comes or goes. */
    uint32_t next = 0;
    for (uint32_t i = 0; i < manifest->cell_count; i++) {
        const cellar_cell_record *cell = &manifest->cells[i];
        twins[i] = next;
        if (!has_twin_at(earlier, next, cell)) {
            const uint32_t guess = guess_by_name(earlier, cell->name);
            twins[i] = has_twin_at(earlier, guess, cell) ? guess : CELLAR_NO_INDEX;
        }
        next = (twins[i] != CELLAR_NO_INDEX ? twins[i] : next) + 1;
    }
}
