#include "runtime/plan/plan.h"

#include <string.h>

void cellar_plan_init(cellar_plan *plan, const cellar_catalog *catalog, cellar_arena *arena) {
    const uint32_t cell_count = catalog->manifest.cell_count;
    *plan = (cellar_plan){.limit = CELLAR_REASON_FINE_ENOUGH};
    plan->cells = cellar_arena_take_list(arena, cell_count, sizeof(*plan->cells));
    plan->plays = cellar_arena_take_list(arena, cell_count, sizeof(*plan->plays));
    plan->layers = cellar_arena_take(arena, catalog->manifest.layer_count, sizeof(*plan->layers));
    plan->assets = cellar_arena_take(arena, catalog->manifest.asset_count, sizeof(*plan->assets));
    plan->asset_sides = cellar_arena_take(arena, catalog->manifest.asset_count, sizeof(uint8_t));
    for (cellar_side side = 0; side < CELLAR_SIDE_COUNT; side++) {
        plan->places[side] = cellar_arena_take(arena, cell_count, sizeof(uint32_t));
    }
}

void cellar_plan_clear(cellar_plan *plan, const cellar_catalog *catalog) {
    memset(plan->layers, 0, catalog->manifest.layer_count * sizeof(*plan->layers));
    while (plan->asset_count > 0) {
        plan->asset_sides[plan->assets[--plan->asset_count]] = 0;
    }
    plan->cell_count = 0;
    plan->play_count = 0;
    plan->limit = CELLAR_REASON_FINE_ENOUGH;
    plan->short_of_memory = false;
}

/* A sparse set (Briggs and Torczon, 1993): a place counts only if its entry points back, so that
 * clearing a plan costs nothing however large the world is. */
const cellar_plan_cell *cellar_plan_find_cell(const cellar_plan *plan, uint32_t cell) {
    if (plan == NULL) {
        return NULL;
    }
    const uint32_t place = plan->places[CELLAR_SIDE_DRAW][cell];
    return place < plan->cell_count && plan->cells[place].cell == cell ? &plan->cells[place] : NULL;
}

const cellar_plan_play *cellar_plan_find_play(const cellar_plan *plan, uint32_t cell) {
    if (plan == NULL) {
        return NULL;
    }
    const uint32_t place = plan->places[CELLAR_SIDE_PLAY][cell];
    return place < plan->play_count && plan->plays[place].cell == cell ? &plan->plays[place] : NULL;
}

bool cellar_plan_has_asset(const cellar_plan *plan, uint32_t asset, cellar_side side) {
    return (plan->asset_sides[asset] & 1U << side) != 0;
}

bool cellar_plan_activates(const cellar_plan_play *play) {
    return play != NULL && play->fits && play->need <= CELLAR_PLAY_GRACE;
}
