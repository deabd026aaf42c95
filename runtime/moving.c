/* The public functions that hide and move entities, and that save and restore what they did. */
#include "runtime/world.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(sizeof(cellar_override) == 112,
               "older programs and saves have this size, which the checks below must go on taking");

enum { KNOWN_FLAGS = CELLAR_OVERRIDE_HIDDEN | CELLAR_OVERRIDE_MOVED };

/* Bounds and distances multiply and square its values, which merely finite ones would not survive.
 */
static bool is_transform(const double transform[CELLAR_TRANSFORM_VALUES]) {
    for (int i = 0; i < CELLAR_TRANSFORM_VALUES; i++) {
        if (!(fabs(transform[i]) <= FLT_MAX)) {
            return false;
        }
    }
    return cellar_transform_determinant(transform) != 0;
}

static uint32_t index_of(const cellar_world *world, uint64_t id) {
    return cellar_manifest_find_dynamic(&world->generation->catalog.manifest, id);
}

static cellar_override describe(const cellar_world *world, uint32_t index) {
    const cellar_overrides *overrides = &world->generation->overrides;
    const cellar_override_state *state = &overrides->states[index];
    cellar_override made = {.size = sizeof(made),
                            .flags = state->flags,
                            .entity = overrides->manifest->dynamics[index].id};
    if ((made.flags & CELLAR_OVERRIDE_MOVED) != 0) {
        memcpy(made.transform, state->transform, sizeof(made.transform));
        cellar_placement_transform_out(&world->placement, made.transform);
    }
    return made;
}

/* `transform` is in the game's space, or NULL to leave it as it is. */
static void apply(cellar_world *world, uint32_t index, uint32_t flags, const double *transform,
                  bool renews) {
    cellar_overrides *overrides = &world->generation->overrides;
    double inner[CELLAR_TRANSFORM_VALUES];
    memcpy(inner, transform != NULL ? transform : overrides->states[index].transform,
           sizeof(inner));
    if (transform != NULL) {
        cellar_placement_transform_in(&world->placement, inner);
    }
    if (!cellar_overrides_set(overrides, index, flags, inner, renews)) {
        return;
    }
    world->needs_plan = true;
    if (world->recorder != NULL) {
        const cellar_override now = describe(world, index);
        cellar_recorder_input(world->recorder, CELLAR_TRACE_OVERRIDE, 0, &now);
    }
}

static cellar_result find_changeable(const cellar_world *world, uint64_t id, uint32_t *index) {
    const cellar_result result = cellar_world_check_changeable(world);
    if (result != CELLAR_OK) {
        return result;
    }
    *index = index_of(world, id);
    return *index != CELLAR_NO_INDEX ? CELLAR_OK : CELLAR_ERROR_ARGUMENT;
}

static uint32_t flags_of(const cellar_world *world, uint32_t index) {
    return world->generation->overrides.states[index].flags;
}

cellar_result cellar_entity_hide(cellar_world *world, uint64_t id, bool hidden) {
    uint32_t index = 0;
    const cellar_result result = find_changeable(world, id, &index);
    if (result == CELLAR_OK) {
        const uint32_t moved = flags_of(world, index) & CELLAR_OVERRIDE_MOVED;
        apply(world, index, hidden ? moved | CELLAR_OVERRIDE_HIDDEN : moved, NULL, false);
    }
    return result;
}

cellar_result cellar_entity_move(cellar_world *world, uint64_t id, const double transform[12]) {
    uint32_t index = 0;
    const cellar_result result = find_changeable(world, id, &index);
    if (result != CELLAR_OK) {
        return result;
    }
    if (transform == NULL || !is_transform(transform)) {
        return CELLAR_ERROR_ARGUMENT;
    }
    apply(world, index, flags_of(world, index) | CELLAR_OVERRIDE_MOVED, transform, false);
    return CELLAR_OK;
}

cellar_result cellar_entity_reset(cellar_world *world, uint64_t id) {
    uint32_t index = 0;
    const cellar_result result = find_changeable(world, id, &index);
    if (result == CELLAR_OK) {
        apply(world, index, 0, NULL, true);
    }
    return result;
}

cellar_result cellar_world_find_override(const cellar_world *world, uint64_t id,
                                         cellar_override *out) {
    if (!cellar_world_may_be_asked(world) || index_of(world, id) == CELLAR_NO_INDEX) {
        return CELLAR_ERROR_ARGUMENT;
    }
    const cellar_override found = describe(world, index_of(world, id));
    return cellar_struct_write(out, &found, sizeof(found));
}

uint32_t cellar_world_overrides(const cellar_world *world, cellar_override *out, size_t stride,
                                uint32_t capacity) {
    if (!cellar_world_may_be_asked(world) || (out != NULL && stride < sizeof(*out))) {
        return 0;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->generation->catalog.manifest.dynamic_count; i++) {
        if (flags_of(world, i) == 0) {
            continue;
        }
        if (out != NULL && count < capacity) {
            const cellar_override found = describe(world, i);
            char *element = (char *)out + stride * count;
            memset(element, 0, stride);
            memcpy(element, &found, sizeof(found));
        }
        count++;
    }
    return count;
}

static bool are_well_formed(const cellar_override *overrides, size_t stride, uint32_t count) {
    if (count > 0 &&
        (overrides == NULL || stride < sizeof(*overrides) || stride % sizeof(uint64_t) != 0)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const cellar_override *given = CELLAR_AT(cellar_override, overrides, stride, i);
        const bool is_moved = (given->flags & CELLAR_OVERRIDE_MOVED) != 0;
        if (given->size < sizeof(*given) || (given->flags & ~(uint32_t)KNOWN_FLAGS) != 0 ||
            (is_moved && !is_transform(given->transform))) {
            return false;
        }
    }
    return true;
}

static void reset_unrestored(cellar_world *world) {
    cellar_overrides *overrides = &world->generation->overrides;
    for (uint32_t i = 0; i < overrides->manifest->dynamic_count; i++) {
        if (!overrides->states[i].is_restored) {
            apply(world, i, 0, NULL, true);
        }
        overrides->states[i].is_restored = false;
    }
}

cellar_result cellar_world_restore(cellar_world *world, const cellar_override *overrides,
                                   size_t stride, uint32_t count, uint32_t *unknown_count) {
    const cellar_result result = cellar_world_check_changeable(world);
    if (result != CELLAR_OK) {
        return result;
    }
    if (!are_well_formed(overrides, stride, count)) {
        return CELLAR_ERROR_ARGUMENT;
    }

    uint32_t passed_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const cellar_override *given = CELLAR_AT(cellar_override, overrides, stride, i);
        const uint32_t index = index_of(world, given->entity);
        if (index == CELLAR_NO_INDEX) {
            passed_count++;
            continue;
        }
        apply(world, index, given->flags, given->transform, true);
        world->generation->overrides.states[index].is_restored = true;
    }
    reset_unrestored(world);
    if (unknown_count != NULL) {
        *unknown_count = passed_count;
    }
    return CELLAR_OK;
}
