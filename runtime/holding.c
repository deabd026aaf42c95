/* The public functions that acquire assets by name, and say how those fare. */
#include "runtime/world.h"

#include <string.h>

static uint32_t find_by_name(const cellar_world *world, const char *name) {
    const cellar_manifest *manifest = &world->generation->catalog.manifest;
    const uint32_t asset = cellar_manifest_find_asset(manifest, cellar_name_id(name));
    const bool is_named = name != NULL && asset != CELLAR_NO_INDEX &&
                          strcmp(manifest->text + manifest->assets[asset].name, name) == 0;
    return is_named ? asset : CELLAR_NO_INDEX;
}

static cellar_result find_changeable(const cellar_world *world, const char *name, uint32_t *asset) {
    const cellar_result result = cellar_world_check_changeable(world);
    if (result != CELLAR_OK) {
        return result;
    }
    *asset = find_by_name(world, name);
    return *asset != CELLAR_NO_INDEX ? CELLAR_OK : CELLAR_ERROR_ARGUMENT;
}

static bool do_holdings_fit(cellar_world *world) {
    cellar_generation *generation = world->generation;
    const cellar_residency *residency = &world->residency;
    /* Until there is a viewer, one that sees is to be expected. */
    const bool draws = world->viewers.draws || world->viewers.planned_count == 0;
    const uint64_t stage_bytes = draws ? cellar_detached_held_bytes(generation) : 0;
    const uint64_t growth_bytes = stage_bytes > world->detached.capacity_bytes
                                      ? stage_bytes - world->detached.capacity_bytes
                                      : 0;
    const uint64_t floor_bytes = residency->accounts[CELLAR_ACCOUNT_FIXED] +
                                 residency->buffer_bytes + generation->base_bytes + growth_bytes;
    const uint64_t held_bytes = cellar_planner_held_bytes(&generation->planner, generation->plan,
                                                          &generation->holdings, draws);
    return floor_bytes + held_bytes <= residency->budget_bytes;
}

static void let_go(cellar_holdings *holdings, uint32_t asset) {
    if (--holdings->by_asset[asset].count == 0) {
        holdings->by_asset[asset] = (cellar_holding){0};
        holdings->held_count--;
    }
}

cellar_result cellar_asset_acquire(cellar_world *world, const char *name) {
    uint32_t asset = 0;
    const cellar_result result = find_changeable(world, name, &asset);
    if (result != CELLAR_OK) {
        return result;
    }
    cellar_holdings *holdings = &world->generation->holdings;
    if (holdings->by_asset[asset].count == UINT32_MAX) {
        return CELLAR_ERROR_ARGUMENT;
    }

    if (holdings->by_asset[asset].count++ == 0) {
        holdings->held_count++;
        if (!do_holdings_fit(world)) {
            let_go(holdings, asset);
            return CELLAR_ERROR_BUDGET;
        }
        world->needs_plan = true;
    }
    cellar_recorder_switch(world->recorder, CELLAR_TRACE_ASSET_HOLD, name, true);
    return CELLAR_OK;
}

cellar_result cellar_asset_release(cellar_world *world, const char *name) {
    uint32_t asset = 0;
    const cellar_result result = find_changeable(world, name, &asset);
    if (result != CELLAR_OK) {
        return result;
    }
    cellar_holdings *holdings = &world->generation->holdings;
    if (holdings->by_asset[asset].count == 0) {
        return CELLAR_ERROR_ARGUMENT;
    }

    let_go(holdings, asset);
    world->needs_plan |= holdings->by_asset[asset].count == 0;
    cellar_recorder_switch(world->recorder, CELLAR_TRACE_ASSET_HOLD, name, false);
    return CELLAR_OK;
}

cellar_result cellar_asset_held(const cellar_world *world, const char *name,
                                cellar_held_asset *out) {
    const uint32_t asset =
        cellar_world_may_be_asked(world) ? find_by_name(world, name) : CELLAR_NO_INDEX;
    if (asset == CELLAR_NO_INDEX || world->generation->holdings.by_asset[asset].count == 0) {
        return CELLAR_ERROR_ARGUMENT;
    }
    const cellar_generation *generation = world->generation;
    const cellar_manifest *manifest = &generation->catalog.manifest;
    const cellar_asset_record *record = &manifest->assets[asset];
    const cellar_holding *holding = &generation->holdings.by_asset[asset];
    cellar_held_asset held = {
        .state = holding->state,
        .id = record->id,
        .hold_count = holding->count,
        .batch_count = holding->batch_count,
        .batch_stride = sizeof(cellar_draw_batch),
        .batches = holding->batches,
        .splat_batch_count = holding->splat_batch_count,
        .splat_batch_stride = sizeof(cellar_splat_batch),
        .splat_batches = holding->splat_batches,
    };
    if (held.state == CELLAR_HELD_READY && record->kind == CELLAR_ASSET_RECORD_DATA &&
        record->blobs.count > 0) {
        held.data = generation->resources[manifest->indices[record->blobs.first]]->held.handle;
    }
    return cellar_struct_write(out, &held, sizeof(held));
}

static bool are_resident(const cellar_generation *generation, cellar_range fixtures) {
    for (uint32_t i = 0; i < fixtures.count; i++) {
        const uint32_t blob = generation->catalog.manifest.fixtures[fixtures.first + i].blob;
        if (generation->resources[blob]->state != CELLAR_RESOURCE_RESIDENT) {
            return false;
        }
    }
    return true;
}

static cellar_asset_shape describe_fixture(const cellar_generation *generation, uint32_t index) {
    const cellar_fixture_record *fixture = &generation->catalog.manifest.fixtures[index];
    cellar_asset_shape shape = CELLAR_STRUCT(
        cellar_asset_shape, .handle = generation->resources[fixture->blob]->content->shape);
    for (int i = 0; i < CELLAR_TRANSFORM_VALUES; i++) {
        shape.transform[i] = fixture->matrix[i / 4][i % 4];
    }
    return shape;
}

_Static_assert(sizeof(cellar_asset_shape) == 112,
               "older programs have this stride, which the check below must go on taking");

uint32_t cellar_asset_shapes(const cellar_world *world, uint64_t asset_id, cellar_asset_shape *out,
                             size_t stride, uint32_t capacity) {
    if (!cellar_world_may_be_asked(world) || (out != NULL && stride < sizeof(*out))) {
        return 0;
    }
    const cellar_generation *generation = world->generation;
    const cellar_manifest *manifest = &generation->catalog.manifest;
    const uint32_t asset = cellar_manifest_find_asset(manifest, asset_id);
    if (asset == CELLAR_NO_INDEX || !are_resident(generation, manifest->assets[asset].fixtures)) {
        return 0;
    }

    const cellar_range fixtures = manifest->assets[asset].fixtures;
    for (uint32_t i = 0; out != NULL && i < fixtures.count && i < capacity; i++) {
        const cellar_asset_shape shape = describe_fixture(generation, fixtures.first + i);
        char *element = (char *)out + stride * i;
        memset(element, 0, stride);
        memcpy(element, &shape, sizeof(shape));
    }
    return fixtures.count;
}
