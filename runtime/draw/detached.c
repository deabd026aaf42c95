#include "runtime/draw/detached.h"

#include "runtime/draw/batches.h"
#include "runtime/world.h"

#include <string.h>

/* The buffer has room to grow where the budget allows this many times the need. */
enum { PLENTY = 16 };

/* Draw cells are written from the front of the buffer, and what they point to from the back. */
typedef struct writer {
    cellar_world *world;
    cellar_generation *generation;
    char *front;
    char *back;
} writer;

/* What one entity or held asset draws. */
typedef struct figure {
    uint32_t asset;
    cellar_range nodes;
    bool is_bare; /* The nodes' own matrices are left out. */
    bool is_mirrored;
    uint64_t entity;
} figure;

static figure figure_of(const cellar_manifest *manifest, const cellar_override_state *state) {
    const cellar_dynamic_record *record = state->record;
    figure made = {.asset = record->asset,
                   .nodes = manifest->assets[record->asset].nodes,
                   .is_mirrored = cellar_transform_determinant(state->transform) < 0,
                   .entity = record->id};
    if (record->node != CELLAR_NO_INDEX) {
        made.nodes =
            (cellar_range){made.nodes.first + record->node, record->node < made.nodes.count};
        made.is_bare = true;
    }
    return made;
}

typedef struct batch_counts {
    uint64_t meshes;
    uint64_t pieces;
} batch_counts;

static batch_counts count_batches(const cellar_manifest *manifest, cellar_range nodes) {
    batch_counts counts = {0};
    for (uint32_t i = 0; i < nodes.count; i++) {
        const uint32_t geometry = manifest->nodes[nodes.first + i].geometry;
        const cellar_range parts = manifest->geometries[geometry].parts;
        for (uint32_t k = 0; k < parts.count; k++) {
            const cellar_part_record *part = &manifest->parts[parts.first + k];
            counts.meshes += !cellar_part_is_splats(part);
            counts.pieces += manifest->blobs[part->mesh].kind == CELLAR_BLOB_SPLATS;
        }
    }
    return counts;
}

static uint64_t count_bytes(const cellar_manifest *manifest, cellar_range nodes) {
    const batch_counts counts = count_batches(manifest, nodes);
    return (uint64_t)nodes.count * sizeof(cellar_draw_instance) +
           counts.meshes * sizeof(cellar_draw_batch) + counts.pieces * sizeof(cellar_splat_batch);
}

uint64_t cellar_detached_held_bytes(const cellar_generation *generation) {
    const cellar_manifest *manifest = &generation->catalog.manifest;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < manifest->asset_count && generation->holdings.held_count > 0; i++) {
        if (generation->holdings.by_asset[i].count > 0) {
            bytes += count_bytes(manifest, manifest->assets[i].nodes);
        }
    }
    return bytes;
}

static uint64_t count_needed_bytes(const cellar_generation *generation) {
    const cellar_manifest *manifest = &generation->catalog.manifest;
    uint64_t bytes = cellar_detached_held_bytes(generation);
    for (const cellar_override_state *state = generation->overrides.first; state != NULL;
         state = state->next) {
        if (cellar_override_is_abroad(state)) {
            bytes +=
                sizeof(cellar_draw_cell) + count_bytes(manifest, figure_of(manifest, state).nodes);
        }
    }
    return bytes;
}

static void promise(cellar_world *world, uint64_t bytes) {
    world->residency.promised_bytes -= world->detached.promised_bytes;
    world->residency.promised_bytes += bytes;
    world->detached.promised_bytes = bytes;
}

static void resize(cellar_world *world, uint64_t bytes) {
    cellar_detached *detached = &world->detached;
    cellar_free(&world->allocator, detached->buffer, (size_t)detached->capacity_bytes);
    cellar_residency_refund(&world->residency, CELLAR_ACCOUNT_FIXED, detached->capacity_bytes);
    detached->buffer = bytes > 0 ? cellar_allocate(&world->allocator, (size_t)bytes) : NULL;
    detached->capacity_bytes = detached->buffer != NULL ? bytes : 0;
    cellar_residency_charge(&world->residency, CELLAR_ACCOUNT_FIXED, detached->capacity_bytes);
}

/* The base comes first. */
static uint64_t count_allowed_bytes(const cellar_world *world) {
    const cellar_residency *residency = &world->residency;
    const uint64_t floor_bytes = residency->accounts[CELLAR_ACCOUNT_FIXED] -
                                 world->detached.capacity_bytes + residency->buffer_bytes +
                                 world->generation->base_bytes;
    const uint64_t bytes =
        residency->budget_bytes > floor_bytes ? residency->budget_bytes - floor_bytes : 0;
    return bytes - bytes % sizeof(uint64_t);
}

/* It depends on the need and the budget alone, so that the plans do not depend on the route. */
static uint64_t choose_capacity(uint64_t needed_bytes, uint64_t allowed_bytes) {
    if (needed_bytes == 0 || needed_bytes > allowed_bytes / PLENTY) {
        return needed_bytes < allowed_bytes ? needed_bytes : allowed_bytes;
    }
    uint64_t bytes = sizeof(uint64_t);
    while (bytes < needed_bytes) {
        bytes *= 2;
    }
    return bytes;
}

void cellar_detached_fit(cellar_world *world) {
    cellar_detached *detached = &world->detached;
    const uint64_t needed_bytes = world->viewers.draws ? count_needed_bytes(world->generation) : 0;
    const uint64_t allowed_bytes = count_allowed_bytes(world);
    const uint64_t bytes = choose_capacity(needed_bytes, allowed_bytes);
    const uint64_t taken_bytes = detached->capacity_bytes + detached->promised_bytes;
    world->needs_plan |= bytes != taken_bytes;
    if (bytes < detached->capacity_bytes ||
        (bytes > detached->capacity_bytes &&
         cellar_residency_has_room(&world->residency, bytes - detached->capacity_bytes))) {
        resize(world, bytes);
    }
    promise(world, bytes - detached->capacity_bytes);
    detached->is_short = needed_bytes > allowed_bytes;
    detached->is_waiting = detached->promised_bytes > 0;
    detached->is_incomplete = detached->is_waiting;
}

static cellar_held_state judge_side(const writer *self, uint32_t asset, cellar_side side) {
    cellar_generation *generation = self->generation;
    const uint32_t entry = cellar_catalog_asset_entry(&generation->catalog, asset);
    if (!cellar_plan_has_asset(generation->plan, asset, side)) {
        return CELLAR_HELD_OVER_BUDGET;
    }
    if (cellar_cell_has_arrived(generation, entry, side)) {
        if (side == CELLAR_SIDE_DRAW && cellar_cell_lacks_bands(generation, entry)) {
            cellar_cell_set_band_count(generation, entry, generation->catalog.band_count);
        }
        return CELLAR_HELD_READY;
    }
    const uint32_t failures = cellar_cell_failures(generation, entry, side);
    self->world->detached.is_incomplete = true;
    self->world->detached.is_waiting |= failures < CELLAR_HOPELESS_FAILURES;
    /* What only waits for more harmonics does not blink. */
    if (side == CELLAR_SIDE_DRAW && generation->cells[entry].band_count > 0) {
        return CELLAR_HELD_READY;
    }
    return failures > 0 ? CELLAR_HELD_FAILED : CELLAR_HELD_LOADING;
}

static cellar_held_state worse_of(cellar_held_state a, cellar_held_state b) {
    if (a == CELLAR_HELD_READY || b == CELLAR_HELD_READY) {
        return a == CELLAR_HELD_READY ? b : a;
    }
    return a > b ? a : b;
}

static cellar_held_state judge_held(const writer *self, uint32_t asset) {
    cellar_planner *planner = &self->generation->planner;
    const uint32_t count = cellar_planner_list_family(planner, asset);
    cellar_held_state state = CELLAR_HELD_READY;
    for (uint32_t i = 0; i < count; i++) {
        state = worse_of(state, judge_side(self, planner->family[i], CELLAR_SIDE_PLAY));
        if (self->world->viewers.draws) {
            state = worse_of(state, judge_side(self, planner->family[i], CELLAR_SIDE_DRAW));
        }
    }
    return state;
}

static bool instance_mirrors(const cellar_draw_instance *instance) {
    double transform[CELLAR_TRANSFORM_VALUES];
    for (int i = 0; i < CELLAR_TRANSFORM_VALUES; i++) {
        transform[i] = instance->transform[i];
    }
    return cellar_transform_determinant(transform) < 0;
}

/* Fills in the batches and counts of `out`, unless that would leave less than `spare_bytes`. */
static bool write_figure(writer *self, const figure *what, size_t spare_bytes,
                         cellar_draw_cell *out) {
    const cellar_manifest *manifest = &self->generation->catalog.manifest;
    const uint64_t bytes = count_bytes(manifest, what->nodes);
    if (bytes + spare_bytes > (uint64_t)(self->back - self->front)) {
        return false;
    }
    self->back -= bytes;
    cellar_draw_instance *instances = (void *)self->back;
    cellar_draw_batch *batches = (void *)(instances + what->nodes.count);
    cellar_splat_batch *splats = (void *)(batches + count_batches(manifest, what->nodes).meshes);
    const uint32_t entry = cellar_catalog_asset_entry(&self->generation->catalog, what->asset);
    const uint32_t band_count = self->generation->cells[entry].band_count;
    out->batches = batches;
    out->splat_batches = splats;
    for (uint32_t i = 0; i < what->nodes.count; i++) {
        const cellar_node_record *node = &manifest->nodes[what->nodes.first + i];
        instances[i] = (cellar_draw_instance){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, what->entity};
        if (!what->is_bare) {
            memcpy(instances[i].transform, node->matrix, sizeof(node->matrix));
        }
        const bool is_mirrored = instance_mirrors(&instances[i]) != what->is_mirrored;
        out->batch_count += cellar_batches_write(self->generation, node->geometry, &instances[i],
                                                 is_mirrored, batches + out->batch_count);
        out->triangles += manifest->geometries[node->geometry].triangles;
        out->splat_batch_count +=
            cellar_batches_write_splats(self->generation, node->geometry, &instances[i], band_count,
                                        splats + out->splat_batch_count);
    }
    for (uint32_t i = 0; i < out->splat_batch_count; i++) {
        out->splats += splats[i].splat_count;
    }
    return true;
}

static void write_held(writer *self, uint32_t asset) {
    cellar_holding *holding = &self->generation->holdings.by_asset[asset];
    const figure whole = {.asset = asset,
                          .nodes = self->generation->catalog.manifest.assets[asset].nodes};
    cellar_draw_cell drawn = {0};
    holding->state = judge_held(self, asset);
    const bool is_drawn = self->world->viewers.draws && whole.nodes.count > 0;
    if (holding->state == CELLAR_HELD_READY && is_drawn && !write_figure(self, &whole, 0, &drawn)) {
        holding->state =
            self->world->detached.is_short ? CELLAR_HELD_OVER_BUDGET : CELLAR_HELD_LOADING;
    }
    holding->batches = drawn.batches;
    holding->batch_count = drawn.batch_count;
    holding->splat_batches = drawn.splat_batches;
    holding->splat_batch_count = drawn.splat_batch_count;
}

static bool is_in_sight(const writer *self, uint32_t layer, const cellar_bounds *bounds) {
    const cellar_viewers *viewers = &self->world->viewers;
    const double distance_m = self->generation->catalog.manifest.layers[layer].draw_distance_m;
    bool is_near = distance_m == 0;
    for (uint32_t i = 0; i < viewers->planned_count && !is_near; i++) {
        is_near = !viewers->planned[i].blind &&
                  cellar_bounds_distance(bounds, viewers->planned[i].position) <= distance_m;
    }
    return is_near && !self->generation->hidden[layer];
}

static void write_moved(writer *self, const cellar_override_state *state) {
    const cellar_manifest *manifest = &self->generation->catalog.manifest;
    const figure what = figure_of(manifest, state);
    cellar_draw_cell drawn = {.layer = manifest->cells[state->record->cell].layer,
                              .opacity = 1,
                              .batch_stride = sizeof(cellar_draw_batch),
                              .splat_batch_stride = sizeof(cellar_splat_batch)};
    if (judge_side(self, state->record->asset, CELLAR_SIDE_DRAW) != CELLAR_HELD_READY ||
        !is_in_sight(self, drawn.layer, &state->bounds) ||
        !write_figure(self, &what, sizeof(drawn), &drawn) ||
        drawn.batch_count + drawn.splat_batch_count == 0) {
        return;
    }

    memcpy(drawn.frame, state->transform, sizeof(drawn.frame));
    memcpy(drawn.bounds_min, state->bounds.min, sizeof(drawn.bounds_min));
    memcpy(drawn.bounds_max, state->bounds.max, sizeof(drawn.bounds_max));
    cellar_placement_transform_out(&self->world->placement, drawn.frame);
    cellar_placement_box_out(&self->world->placement, drawn.bounds_min, drawn.bounds_max);
    memcpy(self->front, &drawn, sizeof(drawn));
    self->front += sizeof(drawn);
    self->world->cut.draws.moved_count++;
    self->world->detached.triangles += drawn.triangles;
    self->world->detached.splats += drawn.splats;
}

void cellar_detached_set(cellar_world *world) {
    cellar_generation *generation = world->generation;
    const cellar_manifest *manifest = &generation->catalog.manifest;
    cellar_detached_fit(world);
    writer self = {world, generation, world->detached.buffer, world->detached.buffer};
    if (self.back != NULL) {
        self.back += world->detached.capacity_bytes;
    }
    world->cut.draws.moved = world->detached.buffer;
    world->cut.draws.moved_count = 0;
    world->detached.triangles = 0;
    world->detached.splats = 0;

    for (uint32_t i = 0; i < manifest->asset_count && generation->holdings.held_count > 0; i++) {
        if (generation->holdings.by_asset[i].count > 0) {
            write_held(&self, i);
        }
    }
    for (const cellar_override_state *state = generation->overrides.first; state != NULL;
         state = state->next) {
        if (cellar_planner_lets_roam(manifest, generation->plan, state)) {
            write_moved(&self, state);
        }
    }
}

void cellar_detached_clear(cellar_world *world) {
    const cellar_generation *generation = world->generation;
    promise(world, 0);
    resize(world, 0);
    world->detached = (cellar_detached){0};
    world->cut.draws.moved = NULL;
    world->cut.draws.moved_count = 0;
    for (uint32_t i = 0; i < generation->catalog.manifest.asset_count; i++) {
        cellar_holding *holding = &generation->holdings.by_asset[i];
        *holding = (cellar_holding){.count = holding->count};
    }
}
