#include "runtime/generation/overlap.h"

#include "runtime/draw/batches.h"

#include <string.h>

/* The old picture gives up at most this part of the memory for the heir's detail. More, and it
 * visibly falls apart; less, and the new one appears too coarse. */
enum { YIELD_DIVISOR = 4, MAX_HASTE = 16 };

bool cellar_overlap_prepare(cellar_overlap *overlap, cellar_heir *heir,
                            const cellar_generation *before) {
    const uint32_t old_count = before->catalog.manifest.blob_count;
    const uint32_t count = heir->generation->catalog.manifest.blob_count;
    overlap->old_holds = cellar_arena_take(&heir->arena, old_count, sizeof(bool));
    overlap->old_is_paid = cellar_arena_take(&heir->arena, old_count, sizeof(bool));
    overlap->heir_holds = cellar_arena_take(&heir->arena, count, sizeof(bool));
    overlap->heir_is_paid = cellar_arena_take(&heir->arena, count, sizeof(bool));
    overlap->is_inherited = cellar_arena_take(&heir->arena, count, sizeof(bool));
    for (uint32_t i = 0; i < old_count && !heir->arena.failed; i++) {
        if (heir->successors[i] != CELLAR_NO_INDEX) {
            overlap->is_inherited[heir->successors[i]] = true;
        }
    }
    return !heir->arena.failed;
}

static uint64_t mark_cell(const cellar_catalog *catalog, uint32_t cell, cellar_side side,
                          bool *holds) {
    const cellar_closure closure = cellar_catalog_closure(catalog, cell, side);
    uint64_t bytes = cellar_catalog_own_bytes(catalog, cell, side);
    for (uint32_t i = 0; i < closure.count; i++) {
        const uint32_t blob = closure.blobs[i];
        bytes += holds[blob] ? 0 : catalog->blobs[blob].cost_bytes;
        holds[blob] = true;
    }
    return bytes;
}

/* Returns what the plan costs. */
static uint64_t mark_plan(const cellar_generation *generation, bool *holds) {
    const cellar_catalog *catalog = &generation->catalog;
    const cellar_plan *plan = generation->plan;
    memset(holds, 0, catalog->manifest.blob_count * sizeof(*holds));
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < plan->cell_count; i++) {
        bytes += mark_cell(catalog, plan->cells[i].cell, CELLAR_SIDE_DRAW, holds);
    }
    for (uint32_t i = 0; i < plan->play_count && plan->plays[i].fits; i++) {
        bytes += mark_cell(catalog, plan->plays[i].cell, CELLAR_SIDE_PLAY, holds);
    }
    for (uint32_t i = 0; i < plan->asset_count; i++) {
        const uint32_t entry = cellar_catalog_asset_entry(catalog, plan->assets[i]);
        for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
            if (cellar_plan_has_asset(plan, plan->assets[i], side)) {
                bytes += mark_cell(catalog, entry, side, holds);
            }
        }
    }
    return bytes;
}

static uint64_t count_changed(const cellar_heir *heir, const cellar_catalog *before, uint32_t entry,
                              cellar_side side) {
    const cellar_closure closure = cellar_catalog_closure(before, entry, side);
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < closure.count; i++) {
        if (heir->successors[closure.blobs[i]] == CELLAR_NO_INDEX) {
            bytes += before->blobs[closure.blobs[i]].cost_bytes;
        }
    }
    return bytes;
}

/* Of the old generation's active play, what the heir has no use for. It must stay until the swap,
 * or the entities that are the same in both could not be told. So must the assets, or a held one
 * would blink. */
static uint64_t count_changed_play(const cellar_heir *heir, const cellar_generation *before) {
    const cellar_plan *plan = before->plan;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < plan->play_count; i++) {
        if (!cellar_plan_activates(&plan->plays[i])) {
            continue;
        }
        bytes += count_changed(heir, &before->catalog, plan->plays[i].cell, CELLAR_SIDE_PLAY);
    }
    for (uint32_t i = 0; i < plan->asset_count; i++) {
        const uint32_t entry = cellar_catalog_asset_entry(&before->catalog, plan->assets[i]);
        for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
            if (cellar_plan_has_asset(plan, plan->assets[i], side)) {
                bytes += count_changed(heir, &before->catalog, entry, side);
            }
        }
    }
    return bytes;
}

void cellar_overlap_plan(cellar_overlap *overlap, cellar_heir *heir,
                         const cellar_generation *before, cellar_plan_input input, uint32_t haste) {
    const uint32_t old_count = before->catalog.manifest.blob_count;
    const uint64_t old_bytes = mark_plan(before, overlap->old_holds);
    for (uint32_t i = 0; i < old_count; i++) {
        if (heir->successors[i] != CELLAR_NO_INDEX) {
            overlap->heir_is_paid[heir->successors[i]] = overlap->old_holds[i];
        }
    }

    const uint64_t room_bytes = input.memory_bytes;
    const uint64_t free_bytes = room_bytes > old_bytes ? room_bytes - old_bytes : 0;
    const cellar_plan_sharing sharing = {
        .is_paid = overlap->heir_is_paid,
        .unpaid_bytes = UINT64_MAX,
        .unpaid_detail_bytes = (free_bytes + room_bytes / YIELD_DIVISOR) >>
                               2 * (haste < MAX_HASTE ? haste : MAX_HASTE),
    };
    const uint64_t kept_bytes =
        before->base_bytes + heir->extra_bytes + count_changed_play(heir, before);
    input.memory_bytes =
        heir->generation->base_bytes + (room_bytes > kept_bytes ? room_bytes - kept_bytes : 0);
    input.sharing = &sharing;
    cellar_heir_plan(heir, before, &input);

    const uint64_t heir_bytes = mark_plan(heir->generation, overlap->heir_holds);
    for (uint32_t i = 0; i < old_count; i++) {
        const uint32_t blob = heir->successors[i];
        overlap->old_is_paid[i] = blob != CELLAR_NO_INDEX && overlap->heir_holds[blob];
    }
    overlap->left = (cellar_plan_sharing){
        .is_paid = overlap->old_is_paid,
        .unpaid_bytes = room_bytes - heir_bytes,
        .unpaid_detail_bytes = room_bytes,
    };
}

/* A blob that was lost before the cook is no reason to hold back what the cook brought. */
static void judge_side(const cellar_overlap *overlap, const cellar_generation *generation,
                       cellar_closure closure, bool is_vital, cellar_overlap_progress *progress) {
    bool has_all = true;
    for (uint32_t i = 0; i < closure.count; i++) {
        const uint32_t blob = closure.blobs[i];
        const cellar_resource *resource = generation->resources[blob];
        if (resource->state == CELLAR_RESOURCE_RESIDENT) {
            continue;
        }
        const bool is_needed = is_vital || !overlap->is_inherited[blob];
        const bool is_hopeless = resource->failures >= CELLAR_HOPELESS_FAILURES;
        const bool is_behind_gap = resource->state == CELLAR_RESOURCE_DECODED &&
                                   resource->previous != NULL &&
                                   resource->previous->state != CELLAR_RESOURCE_RESIDENT;
        has_all = false;
        progress->is_waiting |= !is_hopeless && !is_behind_gap;
        progress->is_failing |= is_needed && resource->failures > 0;
        progress->is_stuck |= is_needed && is_hopeless;
    }
    /* Only its batches are lacking, for want of time or of memory. */
    progress->is_waiting |= has_all;
}

static void judge_assets(const cellar_overlap *overlap, cellar_generation *generation,
                         cellar_overlap_progress *progress) {
    const cellar_catalog *catalog = &generation->catalog;
    const cellar_plan *plan = generation->plan;
    for (uint32_t i = 0; i < plan->asset_count; i++) {
        const uint32_t entry = cellar_catalog_asset_entry(catalog, plan->assets[i]);
        for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
            if (cellar_plan_has_asset(plan, plan->assets[i], side) &&
                !cellar_cell_has_arrived(generation, entry, side)) {
                judge_side(overlap, generation, cellar_catalog_closure(catalog, entry, side), false,
                           progress);
            }
        }
    }
}

cellar_overlap_progress cellar_overlap_judge(const cellar_overlap *overlap,
                                             cellar_generation *generation,
                                             const cellar_scheduler *scheduler, bool has_picture) {
    const cellar_catalog *catalog = &generation->catalog;
    cellar_overlap_progress progress = {0};
    cellar_batches_make_arrived(generation, scheduler);
    for (uint32_t i = 0; i < generation->waiting.count; i++) {
        const uint32_t cell = generation->waiting.cells[i];
        const bool is_root = catalog->manifest.cells[cell].parent == CELLAR_NO_INDEX;
        judge_side(overlap, generation, cellar_catalog_closure(catalog, cell, CELLAR_SIDE_DRAW),
                   is_root && has_picture, &progress);
    }

    const cellar_plan *plan = generation->plan;
    for (uint32_t i = 0; i < plan->play_count; i++) {
        const uint32_t cell = plan->plays[i].cell;
        if (cellar_plan_activates(&plan->plays[i]) &&
            !cellar_cell_has_arrived(generation, cell, CELLAR_SIDE_PLAY)) {
            judge_side(overlap, generation, cellar_catalog_closure(catalog, cell, CELLAR_SIDE_PLAY),
                       false, &progress);
        }
    }
    judge_assets(overlap, generation, &progress);
    return progress;
}
