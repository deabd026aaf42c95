#include "runtime/plan/overrides.h"

#include <string.h>

enum { WORD_BITS = 64 };

void cellar_overrides_init(cellar_overrides *overrides, const cellar_manifest *manifest,
                           cellar_arena *arena) {
    *overrides = (cellar_overrides){.manifest = manifest};
    if (manifest->dynamic_count > 0) {
        overrides->states =
            cellar_arena_take(arena, manifest->dynamic_count, sizeof(*overrides->states));
        overrides->first_in_cell = cellar_arena_take(arena, manifest->cell_count, sizeof(void *));
    }
}

static size_t filter_word(uint64_t id) {
    return (size_t)(id / WORD_BITS % CELLAR_OVERRIDES_FILTER_WORDS);
}

static uint64_t filter_bit(uint64_t id) {
    return UINT64_C(1) << id % WORD_BITS;
}

const cellar_override_state *cellar_overrides_find(const cellar_overrides *overrides, uint64_t id) {
    if ((overrides->filter[filter_word(id)] & filter_bit(id)) == 0) {
        return NULL;
    }
    const uint32_t index = cellar_manifest_find_dynamic(overrides->manifest, id);
    const bool is_overridden = index != CELLAR_NO_INDEX && overrides->states[index].flags != 0;
    return is_overridden ? &overrides->states[index] : NULL;
}

const cellar_override_state *cellar_overrides_of_cell(const cellar_overrides *overrides,
                                                      uint32_t cell) {
    return overrides->first != NULL ? overrides->first_in_cell[cell] : NULL;
}

bool cellar_override_is_abroad(const cellar_override_state *state) {
    return state->flags == CELLAR_OVERRIDE_MOVED;
}

static cellar_override_state *enlist(cellar_overrides *overrides, uint32_t index) {
    cellar_override_state *state = &overrides->states[index];
    if (state->record == NULL) {
        const cellar_dynamic_record *record = &overrides->manifest->dynamics[index];
        state->record = record;
        state->next = overrides->first;
        overrides->first = state;
        state->next_in_cell = overrides->first_in_cell[record->cell];
        overrides->first_in_cell[record->cell] = state;
        overrides->filter[filter_word(record->id)] |= filter_bit(record->id);
    }
    return state;
}

static void place(const cellar_manifest *manifest, cellar_override_state *state,
                  const double transform[CELLAR_TRANSFORM_VALUES]) {
    const double reach_m = state->record->reach_m;
    const cellar_bounds of_node = {{-reach_m, -reach_m, -reach_m}, {reach_m, reach_m, reach_m}};
    const bool is_whole = state->record->node == CELLAR_NO_INDEX;
    state->bounds = is_whole ? manifest->assets[state->record->asset].bounds : of_node;
    memmove(state->transform, transform, sizeof(state->transform));
    cellar_transform_box(state->transform, state->bounds.min, state->bounds.max);
}

static bool is_elsewhere(const cellar_override_state *state, uint32_t flags,
                         const double transform[CELLAR_TRANSFORM_VALUES]) {
    bool differs = ((state->flags ^ flags) & CELLAR_OVERRIDE_MOVED) != 0;
    for (int i = 0; i < CELLAR_TRANSFORM_VALUES && (flags & CELLAR_OVERRIDE_MOVED) != 0; i++) {
        differs = differs || state->transform[i] != transform[i];
    }
    return differs;
}

bool cellar_overrides_set(cellar_overrides *overrides, uint32_t index, uint32_t flags,
                          const double transform[CELLAR_TRANSFORM_VALUES], bool renews) {
    const bool has_moved = is_elsewhere(&overrides->states[index], flags, transform);
    if (!has_moved && overrides->states[index].flags == flags) {
        return false;
    }

    cellar_override_state *state = enlist(overrides, index);
    if (has_moved && renews) {
        state->news = CELLAR_NEWS_RENEWAL;
    } else if (((state->flags ^ flags) & CELLAR_OVERRIDE_HIDDEN) != 0 &&
               state->news == CELLAR_NEWS_NONE) {
        state->news = CELLAR_NEWS_PRESENCE;
    }
    overrides->has_news |= state->news != CELLAR_NEWS_NONE;
    overrides->edition += (state->flags == 0) != (flags == 0);
    overrides->change_count++;
    state->flags = (uint8_t)flags;
    if ((flags & CELLAR_OVERRIDE_MOVED) != 0) {
        place(overrides->manifest, state, transform);
    }
    return true;
}

void cellar_overrides_inherit(cellar_overrides *overrides, const cellar_overrides *before) {
    for (const cellar_override_state *old = before->first; old != NULL; old = old->next) {
        const uint32_t index = cellar_manifest_find_dynamic(overrides->manifest, old->record->id);
        if (index != CELLAR_NO_INDEX) {
            cellar_override_state *state = enlist(overrides, index);
            state->flags = old->flags;
            state->news = old->news;
            place(overrides->manifest, state, old->transform);
        }
    }
    overrides->change_count = before->change_count;
    overrides->edition = before->edition;
    overrides->has_news = before->has_news;
}

bool cellar_overrides_are_lost(const cellar_overrides *overrides, uint32_t cell,
                               const cellar_manifest *heir) {
    for (const cellar_override_state *state = cellar_overrides_of_cell(overrides, cell);
         state != NULL; state = state->next_in_cell) {
        if (state->flags != 0 &&
            cellar_manifest_find_dynamic(heir, state->record->id) == CELLAR_NO_INDEX) {
            return true;
        }
    }
    return false;
}
