#include "runtime/plan/tally.h"

#include <string.h>

void cellar_tally_init(cellar_tally *tally, const cellar_catalog *catalog, cellar_arena *arena) {
    *tally = (cellar_tally){
        .catalog = catalog,
        .marks = cellar_arena_take(arena, catalog->manifest.blob_count, sizeof(*tally->marks)),
    };
}

void cellar_tally_begin(cellar_tally *tally, bool exact) {
    if (tally->last_mark > UINT32_MAX / 2) {
        memset(tally->marks, 0, tally->catalog->manifest.blob_count * sizeof(*tally->marks));
        tally->last_mark = 0;
    }
    tally->first_mark = tally->last_mark + 1;
    tally->bytes = exact ? 0 : tally->catalog->shared_bytes;
    tally->exact = exact;
    tally->is_paid = NULL;
    tally->unpaid_limit_bytes = UINT64_MAX;
    tally->paid_bytes = 0;
}

static uint64_t mark_new_blobs(cellar_tally *tally, cellar_closure closure) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < closure.count; i++) {
        const uint32_t blob = closure.blobs[i];
        if (tally->marks[blob] < tally->first_mark) {
            tally->marks[blob] = tally->last_mark;
            const uint32_t cost_bytes = tally->catalog->blobs[blob].cost_bytes;
            bytes += cost_bytes;
            tally->paid_bytes += tally->is_paid != NULL && tally->is_paid[blob] ? cost_bytes : 0;
        }
    }
    return bytes;
}

static void unmark_new_blobs(cellar_tally *tally, cellar_closure closure) {
    for (uint32_t i = 0; i < closure.count; i++) {
        if (tally->marks[closure.blobs[i]] == tally->last_mark) {
            tally->marks[closure.blobs[i]] = 0;
        }
    }
}

bool cellar_tally_add(cellar_tally *tally, cellar_range cells, cellar_side side,
                      uint64_t limit_bytes) {
    const cellar_catalog *catalog = tally->catalog;
    const uint32_t end = cells.first + cells.count;
    uint64_t bytes = tally->bytes;
    const uint64_t paid_bytes = tally->paid_bytes;
    tally->last_mark++;
    for (uint32_t cell = cells.first; cell < end; cell++) {
        bytes += cellar_catalog_own_bytes(catalog, cell, side);
        bytes += tally->exact ? mark_new_blobs(tally, cellar_catalog_closure(catalog, cell, side))
                              : cellar_catalog_sole_bytes(catalog, cell, side);
    }
    if (bytes <= limit_bytes && bytes - tally->paid_bytes <= tally->unpaid_limit_bytes) {
        tally->bytes = bytes;
        return true;
    }

    tally->paid_bytes = paid_bytes;
    for (uint32_t cell = cells.first; cell < end && tally->exact; cell++) {
        unmark_new_blobs(tally, cellar_catalog_closure(catalog, cell, side));
    }
    return false;
}
