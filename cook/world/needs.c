#include "cook/world/needs.h"

enum { MAX_NAMES_IN_CHAIN = 20 };

/* Other states are an asset's depth on the path, from 1. */
static const uint32_t UNSEEN = 0;
static const uint32_t FINISHED = UINT32_MAX;

typedef struct visit {
    uint32_t asset;
    uint32_t next_need;
    uint32_t kept_needs;
} visit;

/* Depth first, on a path of its own because a chain may be deeper than the stack. */
typedef struct search {
    cellar_source_asset *assets;
    uint32_t *states;
    visit *path;
    uint32_t depth;
    const cellar_fields *list;
} search;

static void report_cycle(const search *walk, uint32_t start_depth) {
    const char *first = walk->assets[walk->path[start_depth].asset].name;
    uint32_t end_depth = MIN(walk->depth, start_depth + MAX_NAMES_IN_CHAIN);
    g_autoptr(GString) chain = g_string_new(NULL);
    for (uint32_t depth = start_depth; depth < end_depth; depth++) {
        g_string_append_printf(chain, "%s -> ", walk->assets[walk->path[depth].asset].name);
    }
    if (end_depth < walk->depth) {
        g_string_append(chain, "... -> ");
    }

    g_autofree char *place = g_strconcat("assets.", first, NULL);
    const cellar_fields fields = cellar_fields_enter(walk->list, first, place);
    cellar_fields_error(&fields, "needs",
                        "these assets form a cycle: %s%s; remove one of the needs", chain->str,
                        first);
}

static void enter(search *walk, uint32_t asset) {
    walk->path[walk->depth++] = (visit){.asset = asset};
    walk->states[asset] = walk->depth;
}

static void advance(search *walk) {
    visit *top = &walk->path[walk->depth - 1];
    cellar_source_asset *asset = &walk->assets[top->asset];
    if (top->next_need == asset->need_count) {
        asset->need_count = top->kept_needs;
        walk->states[top->asset] = FINISHED;
        walk->depth--;
        return;
    }

    uint32_t *needs = (uint32_t *)asset->needs;
    uint32_t needed = needs[top->next_need++];
    uint32_t state = walk->states[needed];
    if (state != UNSEEN && state != FINISHED) {
        report_cycle(walk, state - 1);
        return;
    }

    needs[top->kept_needs++] = needed;
    if (state == UNSEEN) {
        enter(walk, needed);
    }
}

void cellar_needs_break_cycles(cellar_source_asset *assets, uint32_t count,
                               const cellar_fields *list) {
    g_autofree uint32_t *states = g_new0(uint32_t, count);
    g_autofree visit *path = g_new(visit, count);
    search walk = {assets, states, path, 0, list};

    for (uint32_t asset = 0; asset < count; asset++) {
        if (states[asset] == UNSEEN) {
            enter(&walk, asset);
        }
        while (walk.depth > 0) {
            advance(&walk);
        }
    }
}
