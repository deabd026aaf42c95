#include "tests/runtime/simulation/judge.h"

#include "tests/runtime/simulation/judge_splats.h"

#include <math.h>
#include <string.h>

enum {
    /* What the library allocates without charging it: its lock and its threads. */
    UNCHARGED_BYTES = 1024,
    /* Out of time, each stage of the update still takes one step: two of these are uploads and
     * releases, and three are slices of eight entities. */
    OVERTIME_CALLS = 2 + 3 * 8,
    /* A generation that is going takes two steps more: a release, and a slice of entities. */
    RETIRING_CALLS = 1 + 8,
    /* Each frame asks whether one cell in so many is ready. */
    READY_STRIDE = 8,
};

/* Placing a world rounds, so nothing is asked of what lies this close to a threshold. */
static const double MARGIN = 1e-3;
static const double EARLY_SHARE = 1.25;

static const cellar_manifest *manifest_of(const session *self) {
    return &self->machine.world->manifest;
}

static double distance_to(const cellar_bounds *box, const double point[3]) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double gap = point[axis] - CLAMP(point[axis], box->min[axis], box->max[axis]);
        squared += gap * gap;
    }
    return sqrt(squared);
}

static bool sees(const player *one) {
    return one->present && !one->desc.blind;
}

/* From the nearest player who sees; infinite if none does. */
static double sight_distance(const session *self, const cellar_bounds *box) {
    double nearest_m = INFINITY;
    for (int i = 0; i < SESSION_MAX_PLAYERS; i++) {
        if (sees(&self->heeded[i])) {
            nearest_m = MIN(nearest_m, distance_to(box, self->heeded[i].pose.position));
        }
    }
    return nearest_m;
}

static bool is_base(const cellar_layer_record *layer) {
    return layer->strategy == CELLAR_LAYER_RECORD_GRID ||
           layer->strategy == CELLAR_LAYER_RECORD_ALWAYS;
}

static bool is_switched_on(const session *self, uint32_t index) {
    const cellar_layer_record *layer = &manifest_of(self)->layers[index];
    if (layer->strategy != CELLAR_LAYER_RECORD_ZONE) {
        return is_base(layer) || self->told.triggered[index];
    }
    for (int i = 0; i < SESSION_MAX_PLAYERS; i++) {
        const player *one = &self->heeded[i];
        if (one->present && distance_to(&layer->volume, one->pose.position) == 0) {
            return true;
        }
    }
    return false;
}

static bool may_be_drawn(const session *self, uint32_t index) {
    const cellar_layer_record *layer = &manifest_of(self)->layers[index];
    return !self->told.hidden[index] && isfinite(sight_distance(self, &layer->volume)) &&
           (layer->strategy != CELLAR_LAYER_RECORD_TRIGGER || self->told.triggered[index]);
}

void judge_time(const session *self, double update_s) {
    const int calls = OVERTIME_CALLS + (self->editions->len > 0 ? RETIRING_CALLS : 0);
    const double overtime_s = (calls + MARGIN) * self->engine.habits.call_s;
    g_assert_cmpfloat(update_s, <=, self->budget_ms / 1000 + overtime_s);
}

static void judge_memory(session *self, const cellar_stats *before) {
    const cellar_stats *stats = &self->stats;
    machine *box = &self->machine;
    const uint64_t budget_bytes = self->told.settings.memory_bytes;
    /* Above a budget that was lowered, memory may only fall. */
    const uint64_t wall_bytes = MAX(budget_bytes, before->memory_bytes);
    g_assert_cmpuint(stats->memory_bytes, <=, wall_bytes);
    g_assert_cmpuint(stats->memory_peak_bytes, <=, MAX(budget_bytes, before->memory_peak_bytes));
    g_assert_cmpuint(box->peak_bytes, <=, wall_bytes + UNCHARGED_BYTES);
    box->peak_bytes = 0;

    g_assert_cmpuint(box->heap_bytes + box->copied_bytes + space_shape_bytes(self->engine.space),
                     <=, stats->memory_bytes + UNCHARGED_BYTES);
    g_assert_cmpuint(self->engine.charged_bytes + stats->fixed_bytes, <=, stats->memory_bytes);
}

/* The finest mip of the texture that the cell must not be shown without. */
static uint32_t needed_mip(const archive *world, const cellar_cell_record *cell, uint32_t texture) {
    uint32_t mip = UINT32_MAX;
    for (uint32_t i = 0; i < cell->closure.count; i++) {
        const uint32_t blob = world->manifest.indices[cell->closure.first + i];
        if (world->manifest.blobs[blob].kind == CELLAR_BLOB_MIPS &&
            archive_fact(world, blob).owner == texture) {
            mip = MIN(mip, archive_fact(world, blob).mip);
        }
    }
    return mip;
}

static void judge_material(const session *self, const cellar_cell_record *cell,
                           const cellar_draw_material *material) {
    /* A mount's materials are numbered after the base's. */
    const uint32_t index = material->index % manifest_of(self)->material_count;
    const cellar_slot_record *slots = manifest_of(self)->materials[index].slots;
    for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        const uint32_t texture = slots[slot].texture;
        if (texture == CELLAR_NO_INDEX) {
            continue;
        }
        const cellar_draw_texture *drawn = material->maps[slot]->texture;
        g_assert_cmpuint(engine_finest_mip(&self->engine, drawn->handle, texture), <=,
                         drawn->first_mip);
        g_assert_cmpuint(drawn->first_mip, <=, needed_mip(self->machine.world, cell, texture));
    }
}

static const prop *find_prop(const session *self, uint64_t id) {
    static const prop UNTOUCHED = {0};
    const uint32_t index = cellar_manifest_find_dynamic(manifest_of(self), id);
    return index != CELLAR_NO_INDEX ? &self->told.props[index] : &UNTOUCHED;
}

/* Of what is drawn apart from any cell. */
static void judge_prop_batches(const session *self, const cellar_draw_batch *batches,
                               uint32_t count) {
    const cellar_manifest *manifest = manifest_of(self);
    const cellar_range parts = manifest->geometries[0].parts;
    /* Splats come after the meshes. */
    g_assert_true(
        count == parts.count ||
        (count < parts.count && cellar_part_is_splats(&manifest->parts[parts.first + count])));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t blob = manifest->parts[parts.first + i].mesh;
        g_assert_cmpuint(engine_mesh_blob(&self->engine, batches[i].mesh), ==, blob);
        g_assert_cmpuint(engine_mesh_revision(&self->engine, batches[i].mesh), ==,
                         archive_revision(self->edition, blob));
    }
}

/* Returns whether the prop is not held, or is ready. */
static bool judge_props(const session *self) {
    const cellar_draws *draws = cellar_world_draws(self->world);
    for (uint32_t i = 0; i < draws->moved_count; i++) {
        const cellar_draw_cell *moved = &draws->moved[i];
        judge_prop_batches(self, moved->batches, moved->batch_count);
        const prop *told = find_prop(self, moved->batches->instances->entity);
        g_assert_cmpuint(told->flags, ==, CELLAR_OVERRIDE_MOVED);
        double at[3];
        session_place(self, told->position, at);
        g_assert_cmpfloat_with_epsilon(moved->frame[3], at[0], MARGIN);
    }

    cellar_held_asset held = CELLAR_EMPTY(cellar_held_asset);
    g_assert_true((cellar_asset_held(self->world, REALM_PROP, &held) == CELLAR_OK) ==
                  self->told.holds_prop);
    if (held.batch_count > 0) {
        judge_prop_batches(self, held.batches, held.batch_count);
    }
    return !self->told.holds_prop || held.state == CELLAR_HELD_READY;
}

/* The engine holds all that the cell draws with, and it is the cell's own. Returns its index. */
static uint32_t judge_listed_cell(const session *self, const cellar_draw_cell *listed) {
    const cellar_manifest *manifest = manifest_of(self);
    const uint32_t index = session_cell_index(self, listed->id);
    const cellar_cell_record *cell = &manifest->cells[index];
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < listed->batch_count; i++) {
        const cellar_draw_batch *batch =
            CELLAR_AT(cellar_draw_batch, listed->batches, listed->batch_stride, i);
        const uint32_t blob = engine_mesh_blob(&self->engine, batch->mesh);
        g_assert_true(cellar_manifest_closure_has(manifest, cell->closure, blob));
        if (manifest->blobs[blob].kind == CELLAR_BLOB_MESH) {
            g_assert_cmpuint(engine_mesh_revision(&self->engine, batch->mesh), ==,
                             archive_revision(self->edition, blob));
        }
        g_assert_cmpfloat(batch->instances->transform[0], ==, 1);
        for (uint32_t k = 0; k < batch->instance_count; k++) {
            g_assert_cmpuint(find_prop(self, batch->instances[k].entity)->flags, ==, 0);
        }
        judge_material(self, cell, batch->material);
        triangles += (uint64_t)batch->triangles * batch->instance_count;
    }
    const bool lacks_prop = find_prop(self, stock_entity_id(index, 0))->flags != 0;
    g_assert_cmpuint(triangles + (lacks_prop ? manifest->geometries[0].triangles : 0), ==,
                     cell->triangles);
    g_assert_cmpuint(triangles, ==, listed->triangles);

    double origin[3];
    session_place(self, cell->origin, origin);
    for (int row = 0; row < 3; row++) {
        g_assert_cmpfloat_with_epsilon(listed->frame[4 * row + 3], origin[row], MARGIN);
    }
    return index;
}

static void judge_draws(session *self) {
    const cellar_draws *draws = cellar_world_draws(self->world);
    bool drawn[REALM_MAX_CELLS] = {false};
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const uint32_t cell = judge_listed_cell(
            self, CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i));
        g_assert_false(drawn[cell]);
        drawn[cell] = true;
    }
    for (uint32_t i = 0; i < draws->fading_count; i++) {
        const uint32_t cell = judge_listed_cell(
            self, CELLAR_AT(cellar_draw_cell, draws->fading, draws->cell_stride, i));
        g_assert_false(drawn[cell]);
    }

    g_assert_true(draws->revision != self->draws_revision ||
                  memcmp(drawn, self->drawn, sizeof(drawn)) == 0);
    self->draws_revision = draws->revision;
    memcpy(self->drawn, drawn, sizeof(drawn));
}

static void judge_cover(const session *self, cellar_range cells, bool is_owed, bool is_covered) {
    const cellar_manifest *manifest = manifest_of(self);
    for (uint32_t index = cells.first; index < cells.first + cells.count; index++) {
        const cellar_cell_record *cell = &manifest->cells[index];
        const bool is_drawn_twice = is_covered && self->drawn[index];
        g_assert_false(is_drawn_twice);
        judge_cover(self, cell->children, is_owed, is_covered || self->drawn[index]);

        if (is_owed && cell->level == 0 && !is_covered && !self->drawn[index]) {
            const double limit_m = manifest->layers[cell->layer].draw_distance_m;
            const bool is_hole =
                limit_m == 0 || sight_distance(self, &cell->bounds) < limit_m - MARGIN;
            g_assert_false(is_hole);
        }
    }
}

static void judge_layer(session *self, uint32_t index) {
    const cellar_layer_record *layer = &manifest_of(self)->layers[index];
    cellar_layer_info info = CELLAR_EMPTY(cellar_layer_info);
    g_assert_cmpint(cellar_world_layer(self->world, index, &info), ==, CELLAR_OK);

    const bool is_allowed = may_be_drawn(self, index);
    const bool has_vanished = self->layer_was_drawn[index] && is_allowed && !info.drawn;
    g_assert_false(has_vanished && is_base(layer));
    self->layer_was_drawn[index] = info.drawn;

    /* Only a base layer may show the roots that it has before it has them all. */
    const bool is_forbidden = !is_allowed || (!info.drawn && !is_base(layer));
    judge_cover(self, (cellar_range){layer->cells.first, layer->root_count}, info.drawn,
                is_forbidden);
}

/* Roots are drawn whatever they weigh: over the budget is better than a missing layer. */
static void judge_weight(const session *self) {
    const cellar_manifest *manifest = manifest_of(self);
    const cellar_settings *settings = &self->told.settings;
    uint64_t triangles = 0;
    uint64_t root_triangles = 0;
    uint64_t splats = 0;
    uint64_t root_splats = 0;
    for (uint32_t index = 0; index < manifest->cell_count; index++) {
        const cellar_cell_record *cell = &manifest->cells[index];
        if (manifest->layers[cell->layer].strategy != CELLAR_LAYER_RECORD_ALWAYS) {
            triangles += self->drawn[index] ? cell->triangles : 0;
            splats += self->drawn[index] ? cell->splats : 0;
            root_triangles += cell->parent == CELLAR_NO_INDEX ? cell->triangles : 0;
            root_splats += cell->parent == CELLAR_NO_INDEX ? cell->splats : 0;
        }
    }
    if (settings->detail != CELLAR_DETAIL_LEVEL) {
        g_assert_cmpuint(triangles, <=, MAX(settings->triangles, root_triangles));
        g_assert_true(splats <= MAX(settings->splats, root_splats) ||
                      self->engine.habits.lacks_splats);
    }
}

static bool is_near(const session *self, const cellar_layer_record *layer, const cellar_bounds *box,
                    double share, bool of_preloaders) {
    bool is_within = layer->strategy == CELLAR_LAYER_RECORD_ALWAYS;
    for (int i = 0; i < SESSION_MAX_PLAYERS && !is_within; i++) {
        const player *one = &self->heeded[i];
        const double range_m = layer->range_m > 0 ? layer->range_m : one->desc.range_m;
        is_within = one->present && (of_preloaders || !one->desc.preloads) &&
                    distance_to(box, one->pose.position) <= range_m * share;
    }
    return is_within;
}

/* Whether the cell, or a prop that has left it, is within this share of some player's range. */
static bool is_in_range(const session *self, uint32_t index, double share, bool of_preloaders) {
    const cellar_cell_record *cell = &manifest_of(self)->cells[index];
    const cellar_layer_record *layer = &manifest_of(self)->layers[cell->layer];
    const prop *moved = find_prop(self, stock_entity_id(index, 0));
    const double *at = moved->position;
    const cellar_bounds point = {{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
    const bool is_on = is_switched_on(self, cell->layer);
    const bool roams = moved->flags == CELLAR_OVERRIDE_MOVED &&
                       (is_on || layer->strategy == CELLAR_LAYER_RECORD_ZONE);
    return (is_on && is_near(self, layer, &cell->bounds, share, of_preloaders)) ||
           (roams && is_near(self, layer, &point, share, of_preloaders));
}

static void judge_revisions(const session *self, uint32_t cell) {
    for (uint32_t place = 0; place < manifest_of(self)->cells[cell].entities; place++) {
        if ((self->engine.active[cell] >> place & 1) != 0) {
            g_assert_cmpuint(self->engine.revisions[cell][place], ==,
                             archive_revision(self->edition, stock_entity_id(cell, place)));
        }
    }
}

static void judge_play(const session *self) {
    g_assert_cmpuint(self->stats.active_entities, ==, self->engine.active_count);
    for (uint32_t cell = 0; cell < manifest_of(self)->cell_count && !self->stats.late; cell++) {
        const bool is_incomplete =
            self->engine.active[cell] != engine_accepted(&self->engine, cell);
        const bool is_late = is_incomplete && is_in_range(self, cell, 1 - MARGIN, false);
        g_assert_false(is_late);
        if (self->edition > 0 && is_in_range(self, cell, 1 - MARGIN, false)) {
            judge_revisions(self, cell);
        }
    }
}

/* The host has all of the cell's colliders, as they were last cooked and where the world now is. */
static void judge_colliders(const session *self, uint32_t index) {
    space *physics = self->engine.space;
    const cellar_cell_record *cell = &manifest_of(self)->cells[index];
    const bool is_terrain =
        (manifest_of(self)->layers[cell->layer].flags & CELLAR_LAYER_RECORD_TERRAIN) != 0;
    for (uint32_t place = 0; place < space_cooked_count(physics, index); place++) {
        const space_collider *collider = space_find(physics, index, place);
        const prop *told = find_prop(self, stock_entity_id(index, place));
        if ((told->flags & CELLAR_OVERRIDE_HIDDEN) != 0) {
            g_assert_null(collider);
            continue;
        }
        g_assert_nonnull(collider);
        space_check_edition(physics, collider, self->edition);

        const double *at = told->flags != 0 ? told->position : cell->origin;
        double cooked[3] = {at[0], at[1], at[2]};
        cooked[0] +=
            is_terrain ? 0 : archive_revision(self->edition, stock_entity_id(index, place));
        double placed[3];
        session_place(self, cooked, placed);
        for (int axis = 0; axis < 3; axis++) {
            g_assert_cmpfloat_with_epsilon(collider->position[axis], placed[axis], MARGIN);
        }
    }
}

/* Wherever ready() says so, whether or not a player is there. */
static void judge_collision(const session *self) {
    g_assert_cmpuint(self->stats.colliders, ==, self->engine.space->collider_count);
    const cellar_manifest *manifest = manifest_of(self);
    for (uint32_t index = 0; self->engine.habits.collides && index < manifest->cell_count;
         index++) {
        if (space_cooked_count(self->engine.space, index) == 0) {
            continue;
        }
        const cellar_cell_record *cell = &manifest->cells[index];
        double placed[3];
        session_place(self, cell->origin, placed);
        const bool is_ready = is_base(&manifest->layers[cell->layer]) &&
                              (index + self->stats.frame) % READY_STRIDE == 0 &&
                              cellar_world_ready(self->world, placed, MARGIN) == 1;
        if (is_ready || (!self->stats.late && is_in_range(self, index, 1 - MARGIN, false))) {
            judge_colliders(self, index);
        }
    }
}

/* Where terrain is drawn there is ground, from a tile that lies there. */
static void judge_ground(const session *self) {
    const cellar_manifest *manifest = manifest_of(self);
    const cellar_layer_record *layer = &manifest->layers[0];
    if ((layer->flags & CELLAR_LAYER_RECORD_TERRAIN) == 0 || layer->cells.count == 0) {
        return;
    }
    const uint32_t index = self->stats.frame % layer->cells.count;
    const cellar_cell_record *cell = &manifest->cells[index];
    const double spot[3] = {cell->origin[0] + MARGIN, 0, cell->origin[2] + MARGIN};
    double placed[3];
    session_place(self, spot, placed);
    double height = 0;
    const cellar_ground ground = cellar_world_ground(self->world, placed[0], placed[2], &height);
    if (ground == CELLAR_GROUND_NONE) {
        g_assert_false(self->drawn[index]);
        return;
    }

    const uint32_t blob = (uint32_t)((height - placed[1]) / session_scale(self));
    const cellar_cell_record *tile =
        &manifest->cells[archive_fact(self->machine.world, blob).owner];
    g_assert_cmpfloat(distance_to(&tile->bounds, spot), ==, 0);
    g_assert_true(!self->drawn[index] || tile->level <= cell->level);
    g_assert_true(ground != CELLAR_GROUND_EXACT || tile->level == 0);
}

void judge_frame(session *self, const cellar_stats *before) {
    judge_memory(self, before);
    judge_draws(self);
    judge_splats(self, false);
    judge_props(self);
    for (uint32_t layer = 0; layer < manifest_of(self)->layer_count; layer++) {
        judge_layer(self, layer);
    }
    judge_weight(self);
    judge_play(self);
    judge_ground(self);
    judge_collision(self);
}

static void judge_detail(const session *self, const cellar_cell_record *cell) {
    const cellar_settings *settings = &self->told.settings;
    if (settings->detail == CELLAR_DETAIL_LEVEL) {
        g_assert_cmpuint(cell->level, <=, settings->level);
        return;
    }

    const double leeway = MAX(settings->behind_penalty, 1) * (1 + MARGIN);
    for (int i = 0; i < SESSION_MAX_PLAYERS; i++) {
        const player *one = &self->heeded[i];
        if (!sees(one)) {
            continue;
        }
        const double distance_m = MAX(distance_to(&cell->bounds, one->pose.position), 0.1) * leeway;
        const double half_fov_rad = one->desc.fov_degrees * G_PI / 360;
        const double focal_px = one->desc.picture_height_px / (2 * tan(half_fov_rad));
        if (settings->detail == CELLAR_DETAIL_PIXEL_ERROR) {
            g_assert_cmpfloat(cell->error_m * focal_px / distance_m, <=, settings->pixel_error);
        } else {
            g_assert_cmpfloat(distance_m, >=, ldexp(settings->lod_distance_m, cell->level - 1));
        }
    }
}

void judge_rest(session *self) {
    judge_splats(self, true);
    const cellar_manifest *manifest = manifest_of(self);
    const bool is_unlimited = !self->stats.over_budget;
    g_assert_cmpuint(self->stats.in_flight_bytes, ==, 0);
    g_assert_false(self->stats.coarse);
    g_assert_false(is_unlimited && self->stats.late);
    g_assert_true(judge_props(self) || !is_unlimited);

    for (uint32_t index = 0; index < manifest->layer_count; index++) {
        const bool must_fit = is_unlimited || is_base(&manifest->layers[index]);
        const bool is_wanted = may_be_drawn(self, index) && is_switched_on(self, index);
        g_assert_true(self->layer_was_drawn[index] ? is_wanted : !(is_wanted && must_fit));
    }
    uint32_t collider_count = 0;
    for (uint32_t index = 0; index < manifest->cell_count; index++) {
        const cellar_cell_record *cell = &manifest->cells[index];
        if (is_unlimited && self->drawn[index] && cell->level > 0) {
            judge_detail(self, cell);
        }
        const uint32_t hidden_count =
            (find_prop(self, stock_entity_id(index, 0))->flags & CELLAR_OVERRIDE_HIDDEN) != 0;
        if (space_find(self->engine.space, index, hidden_count) != NULL) {
            g_assert_true(is_in_range(self, index, EARLY_SHARE + MARGIN, true));
            judge_colliders(self, index);
            collider_count += space_cooked_count(self->engine.space, index) - hidden_count;
        }
        if (self->engine.active[index] != 0) {
            g_assert_cmphex(self->engine.active[index], ==, engine_accepted(&self->engine, index));
            g_assert_true(is_in_range(self, index, EARLY_SHARE + MARGIN, true));
            judge_revisions(self, index);
        }
    }
    g_assert_cmpuint(self->stats.colliders, ==, collider_count);
    g_assert_cmpuint(self->stats.shape_bytes, <=, space_shape_bytes(self->engine.space));
}
