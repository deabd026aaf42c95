/* The part of a plan that no cell asks for: the assets that the game holds, and those of the
 * entities that it has moved. */
#include "runtime/plan/planner.h"

uint32_t cellar_planner_list_family(cellar_planner *planner, uint32_t asset) {
    const cellar_manifest *manifest = &planner->catalog->manifest;
    uint32_t count = 0;
    planner->family[count++] = asset;
    planner->is_in_family[asset] = true;
    for (uint32_t i = 0; i < count; i++) {
        const cellar_range needs = manifest->assets[planner->family[i]].needs;
        for (uint32_t k = 0; k < needs.count; k++) {
            const uint32_t need = manifest->indices[needs.first + k];
            if (!planner->is_in_family[need]) {
                planner->is_in_family[need] = true;
                planner->family[count++] = need;
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        planner->is_in_family[planner->family[i]] = false;
    }
    return count;
}

typedef void asset_visitor(cellar_planner *planner, uint32_t asset, cellar_side side);

static void visit_held(cellar_planner *planner, const cellar_holdings *holdings, bool draws,
                       asset_visitor *visit) {
    for (uint32_t asset = 0; asset < planner->catalog->manifest.asset_count; asset++) {
        const bool is_held = holdings->by_asset[asset].count > 0;
        const uint32_t count = is_held ? cellar_planner_list_family(planner, asset) : 0;
        for (uint32_t i = 0; i < count; i++) {
            visit(planner, planner->family[i], CELLAR_SIDE_PLAY);
            if (draws) {
                visit(planner, planner->family[i], CELLAR_SIDE_DRAW);
            }
        }
    }
}

static bool charge(cellar_planner *planner, uint32_t asset, cellar_side side,
                   uint64_t limit_bytes) {
    const cellar_range entry = {cellar_catalog_asset_entry(planner->catalog, asset), 1};
    return cellar_tally_add(&planner->tally, entry, side, limit_bytes);
}

static void count_asset(cellar_planner *planner, uint32_t asset, cellar_side side) {
    charge(planner, asset, side, UINT64_MAX);
}

uint64_t cellar_planner_held_bytes(cellar_planner *planner, const cellar_plan *plan,
                                   const cellar_holdings *holdings, bool draws) {
    const uint64_t base_bytes = cellar_planner_base_bytes(planner);
    for (uint32_t i = 0; i < plan->play_count; i++) {
        if (cellar_plan_activates(&plan->plays[i])) {
            cellar_tally_add(&planner->tally, (cellar_range){plan->plays[i].cell, 1},
                             CELLAR_SIDE_PLAY, UINT64_MAX);
        }
    }
    visit_held(planner, holdings, draws, count_asset);
    return planner->tally.bytes - base_bytes;
}

static void add_asset(cellar_planner *planner, uint32_t asset, cellar_side side) {
    cellar_plan *plan = planner->plan;
    if (cellar_plan_has_asset(plan, asset, side)) {
        return;
    }
    if (!charge(planner, asset, side, planner->input->memory_bytes)) {
        cellar_planner_note_limit(planner, CELLAR_REASON_MEMORY,
                                  cellar_catalog_asset_entry(planner->catalog, asset));
        return;
    }
    if (plan->asset_sides[asset] == 0) {
        plan->assets[plan->asset_count++] = asset;
    }
    plan->asset_sides[asset] |= (uint8_t)(1U << side);
}

/* They come before all play but that of the always-layers, which is part of the base. */
void cellar_planner_choose_held(cellar_planner *planner) {
    const cellar_manifest *manifest = &planner->catalog->manifest;
    const cellar_plan_input *input = planner->input;
    if (input->holdings->held_count == 0) {
        return;
    }
    for (uint32_t i = 0; i < manifest->layer_count; i++) {
        if (manifest->layers[i].strategy == CELLAR_LAYER_RECORD_ALWAYS) {
            cellar_tally_add(&planner->tally, manifest->layers[i].cells, CELLAR_SIDE_PLAY,
                             input->memory_bytes);
        }
    }
    visit_held(planner, input->holdings, input->draws, add_asset);
}

bool cellar_planner_lets_roam(const cellar_manifest *manifest, const cellar_plan *plan,
                              const cellar_override_state *state) {
    const uint32_t layer = manifest->cells[state->record->cell].layer;
    return cellar_override_is_abroad(state) &&
           (manifest->layers[layer].strategy != CELLAR_LAYER_RECORD_TRIGGER ||
            plan->layers[layer].wanted);
}

void cellar_planner_choose_moved(cellar_planner *planner) {
    for (const cellar_override_state *state = planner->input->overrides->first;
         state != NULL && planner->input->draws; state = state->next) {
        if (cellar_planner_lets_roam(&planner->catalog->manifest, planner->plan, state)) {
            add_asset(planner, state->record->asset, CELLAR_SIDE_DRAW);
        }
    }
}
