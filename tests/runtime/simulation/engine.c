#include "tests/runtime/simulation/engine.h"

#include <string.h>

enum { REVISION_SHIFT = 16 };

typedef struct upload {
    uint64_t charged_bytes;
    uint64_t real_bytes;
    bool finished;
    uint64_t end;         /* Rows of `mip`, or bytes of data, that the holding has with it. */
    uint32_t mip;         /* The finest that it has rows of. */
    uint32_t whole_mip;   /* The finest that is whole with it. */
    const uint8_t *bytes; /* Marked, and borrowed from the runtime. May be NULL. */
} upload;

typedef struct ticket {
    uint64_t number;
    cellar_handle handle; /* 0 for a release. */
    upload released;
} ticket;

void engine_start(engine *self, uint32_t seed) {
    dice_seed(&self->chance, seed, DICE_HOST);
    self->space = space_new(self->machine->world);
    self->holdings = g_array_new(FALSE, FALSE, sizeof(holding));
    self->tickets = g_array_new(FALSE, FALSE, sizeof(ticket));
    self->handles = g_hash_table_new(NULL, NULL);
}

void engine_stop(engine *self) {
    space_free(self->space);
    g_array_unref(self->holdings);
    g_array_unref(self->tickets);
    g_hash_table_unref(self->handles);
}

static bool misbehaves(engine *self, double share) {
    return !self->machine->healed && dice_chance(&self->chance, share);
}

static engine *enter(void *user) {
    engine *self = user;
    g_assert_true(self->may_be_called);
    self->call_count++;
    self->machine->clock_s += self->habits.call_s;
    return self;
}

static void *key_of(holding_kind kind, uint32_t source) {
    return GUINT_TO_POINTER(source << 2 | kind);
}

static cellar_handle find_handle(const engine *self, holding_kind kind, uint32_t source) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(self->handles, key_of(kind, source)));
}

static holding *holding_of(const engine *self, cellar_handle handle, holding_kind kind) {
    g_assert_cmpuint(handle - 1, <, self->holdings->len);
    holding *held = &g_array_index(self->holdings, holding, handle - 1);
    g_assert_cmpint(held->kind, ==, kind);
    g_assert_nonnull(held->uploads);
    return held;
}

static upload *last_upload(const holding *held) {
    return &g_array_index(held->uploads, upload, held->uploads->len - 1);
}

/* NULL if not even the first has finished. */
static const upload *last_finished(const holding *held) {
    const upload *last = last_upload(held);
    if (last->finished) {
        return last;
    }
    return held->uploads->len > 1 ? last - 1 : NULL;
}

static void check_mark(const holding *held, const upload *given) {
    if (given->bytes != NULL) {
        g_assert_cmpuint(given->bytes[0], ==, held->source);
    }
}

/* The upload that a further one of the same holding must follow on from. */
static const upload *upload_before(const engine *self, cellar_handle handle, holding_kind kind,
                                   uint32_t source) {
    const holding *held = holding_of(self, handle, kind);
    g_assert_cmpuint(held->source, ==, source);
    g_assert_true(last_upload(held)->finished);
    return last_upload(held);
}

static cellar_handle add_holding(engine *self, holding_kind kind, uint32_t source) {
    /* However many cells want it, it is uploaded once. */
    g_assert_cmpuint(find_handle(self, kind, source), ==, 0);
    const holding held = {kind, source, g_array_new(FALSE, FALSE, sizeof(upload))};
    g_array_append_val(self->holdings, held);
    g_hash_table_insert(self->handles, key_of(kind, source), GUINT_TO_POINTER(self->holdings->len));
    return self->holdings->len;
}

static upload take_last_upload(engine *self, holding *held) {
    const upload last = *last_upload(held);
    g_array_set_size(held->uploads, held->uploads->len - 1);
    if (held->uploads->len == 0) {
        g_clear_pointer(&held->uploads, g_array_unref);
        g_hash_table_remove(self->handles, key_of(held->kind, held->source));
    }
    return last;
}

static void finish_upload(engine *self, holding *held) {
    upload *last = last_upload(held);
    check_mark(held, last);
    last->finished = true;
    if (!self->habits.keep_bytes) {
        last->bytes = NULL;
        self->machine->copied_bytes += (int64_t)last->real_bytes;
    }
}

static void forget(engine *self, const upload *gone) {
    self->charged_bytes -= gone->charged_bytes;
    if (gone->finished && !self->habits.keep_bytes) {
        self->machine->copied_bytes -= (int64_t)gone->real_bytes;
    }
}

static cellar_answer accept(engine *self, cellar_handle handle, upload given, uint64_t number) {
    holding *held = &g_array_index(self->holdings, holding, handle - 1);
    g_assert_cmpuint(given.real_bytes, <=, given.charged_bytes);
    g_array_append_val(held->uploads, given);
    self->charged_bytes += given.charged_bytes;
    if (misbehaves(self, self->habits.later_share)) {
        const ticket open = {.number = number, .handle = handle};
        g_array_append_val(self->tickets, open);
        return CELLAR_ANSWER_LATER;
    }
    finish_upload(self, held);
    return CELLAR_ANSWER_DONE;
}

static cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh,
                                 cellar_handle *handle) {
    engine *self = enter(user);
    if (misbehaves(self, self->habits.refused_share)) {
        return CELLAR_ANSWER_REFUSED;
    }
    const cellar_attribute *positions = cellar_mesh_attribute(mesh, CELLAR_ATTRIBUTE_POSITION);
    float first[3];
    memcpy(first, positions->bytes, sizeof(first));
    g_assert_cmpuint(mesh->indices[mesh->index_count - 1], <, mesh->vertex_count);

    const upload given = {
        .charged_bytes = mesh->charged_bytes,
        .real_bytes = mesh->vertex_count * positions->stride + mesh->index_count * sizeof(uint16_t),
    };
    const uint32_t blob = (uint32_t)first[1];
    const bool is_terrain = self->machine->world->manifest.blobs[blob].kind == CELLAR_BLOB_TERRAIN;
    const uint32_t revision = is_terrain ? 0 : (uint32_t)first[0];
    *handle = add_holding(self, HOLDING_MESH, revision << REVISION_SHIFT | blob);
    return accept(self, *handle, given, mesh->ticket);
}

static cellar_answer upload_splats(void *user, const cellar_splat_upload *splats,
                                   cellar_handle *handle) {
    engine *self = enter(user);
    if (misbehaves(self, self->habits.refused_share)) {
        return CELLAR_ANSWER_REFUSED;
    }
    const uint32_t last = splats->splat_count - 1;
    cellar_splat splat;
    float values[CELLAR_SPLATS_MAX_BAND_VALUES];
    uint32_t revision = 0;
    uint32_t blob = 0;
    if (cellar_splats_unpack(splats, last, 1, &splat, 0)) {
        g_assert_cmpfloat(splat.position[2], ==, last);
        revision = (uint32_t)splat.position[0];
        blob = (uint32_t)splat.position[1];
    } else {
        g_assert_true(cellar_harmonics_unpack(splats, last, 1, values, 0));
        revision = (uint32_t)(values[0] / STOCK_BAND_STEP);
        blob = (uint32_t)((values[1] * STOCK_BAND_BASE + values[2]) / STOCK_BAND_STEP);
    }

    const upload given = {.charged_bytes = splats->charged_bytes,
                          .real_bytes = (uint64_t)splats->splat_count * splats->stride};
    *handle = add_holding(self, HOLDING_MESH, revision << REVISION_SHIFT | blob);
    return accept(self, *handle, given, splats->ticket);
}

/* Rows come from the coarsest mip up and from the top down, without a gap. */
static void add_slice(upload *state, const cellar_texture_slice *slice) {
    const bool starts_mip = state->mip == state->whole_mip;
    g_assert_cmpuint(slice->mip + 1, ==, state->whole_mip);
    g_assert_cmpuint(slice->first_row, ==, starts_mip ? 0 : state->end);
    state->mip = slice->mip;
    state->end = slice->first_row + slice->row_count;
    state->whole_mip -= state->end == slice->height;
    state->real_bytes += slice->byte_count;
    state->bytes = (const uint8_t *)slice->bytes + slice->byte_count - STOCK_MARK_STRIDE;
}

/* Returns the finest mip of a chain, all of which must be whole. */
static uint32_t check_chain(const cellar_texture_upload *chain, uint32_t texture) {
    upload state = {.mip = chain->mip_count, .whole_mip = chain->mip_count};
    for (uint32_t i = 0; i < chain->slice_count; i++) {
        add_slice(&state, CELLAR_AT(cellar_texture_slice, chain->slices, chain->slice_stride, i));
        g_assert_cmpuint(state.bytes[0], ==, texture);
    }
    g_assert_cmpuint(state.mip, ==, state.whole_mip);
    return state.mip;
}

static cellar_answer upload_texture(void *user, const cellar_texture_upload *texture,
                                    cellar_handle *handle) {
    engine *self = enter(user);
    if (misbehaves(self, self->habits.refused_share)) {
        return CELLAR_ANSWER_REFUSED;
    }
    const uint32_t source = *(const uint8_t *)texture->slices->bytes;
    upload given = {.mip = texture->mip_count, .whole_mip = texture->mip_count};
    if (texture->first) {
        *handle = add_holding(self, HOLDING_TEXTURE, source);
    } else {
        given = *upload_before(self, *handle, HOLDING_TEXTURE, source);
    }

    given.charged_bytes = texture->charged_bytes;
    given.real_bytes = 0;
    given.finished = false;
    const uint32_t held_mip = given.whole_mip;
    for (uint32_t i = 0; i < texture->slice_count; i++) {
        const cellar_texture_slice *slice =
            CELLAR_AT(cellar_texture_slice, texture->slices, texture->slice_stride, i);
        if (!self->habits.whole_chains || slice->mip < held_mip) {
            add_slice(&given, slice);
        }
    }
    if (self->habits.whole_chains) {
        g_assert_cmpuint(check_chain(texture, source), ==, given.whole_mip);
    }
    return accept(self, *handle, given, texture->ticket);
}

static cellar_answer upload_data(void *user, const cellar_data_upload *data,
                                 cellar_handle *handle) {
    engine *self = enter(user);
    if (misbehaves(self, self->habits.refused_share)) {
        return CELLAR_ANSWER_REFUSED;
    }
    const uint32_t source =
        cellar_manifest_find_asset(&self->machine->world->manifest, data->asset_id);
    if (data->first) {
        g_assert_cmpuint(data->offset, ==, 0);
        *handle = add_holding(self, HOLDING_DATA, source);
    } else {
        g_assert_cmpuint(data->offset, ==, upload_before(self, *handle, HOLDING_DATA, source)->end);
    }

    const upload given = {
        .charged_bytes = data->charged_bytes,
        .real_bytes = data->byte_count,
        .end = data->offset + data->byte_count,
        .bytes = data->byte_count > 0 ? data->bytes : NULL,
    };
    return accept(self, *handle, given, data->ticket);
}

static cellar_answer release(engine *self, const cellar_release *gone, holding_kind kind) {
    holding *held = holding_of(self, gone->handle, kind);
    g_assert_true(last_upload(held)->finished);
    g_assert_true(gone->last == (held->uploads->len == 1));
    g_assert_cmpuint(gone->charged_bytes, ==, last_upload(held)->charged_bytes);
    check_mark(held, last_upload(held));

    const ticket open = {.number = gone->ticket, .released = take_last_upload(self, held)};
    if (kind == HOLDING_TEXTURE && !gone->last) {
        g_assert_cmpuint(gone->first_mip, ==, last_upload(held)->mip);
        if (self->habits.whole_chains) {
            g_assert_cmpuint(check_chain(gone->remaining, held->source), ==, gone->first_mip);
        }
    }
    if (misbehaves(self, self->habits.later_share)) {
        g_array_append_val(self->tickets, open);
        return CELLAR_ANSWER_LATER;
    }
    forget(self, &open.released);
    return CELLAR_ANSWER_DONE;
}

static cellar_answer release_mesh(void *user, const cellar_release *gone) {
    return release(enter(user), gone, HOLDING_MESH);
}

static cellar_answer release_texture(void *user, const cellar_release *gone) {
    return release(enter(user), gone, HOLDING_TEXTURE);
}

static cellar_answer release_data(void *user, const cellar_release *gone) {
    engine *self = enter(user);
    const archive *world = self->machine->world;
    const cellar_manifest *manifest = &world->manifest;
    const uint32_t asset = holding_of(self, gone->handle, HOLDING_DATA)->source;
    const uint32_t page = archive_index(world, manifest->assets[asset].blobs, 0);
    for (uint32_t cell = 0; cell < manifest->cell_count; cell++) {
        g_assert_false(
            self->active[cell] != 0 &&
            cellar_manifest_closure_has(manifest, manifest->cells[cell].play_closure, page));
    }
    return release(self, gone, HOLDING_DATA);
}

static void check_data_is_whole(const engine *self, uint32_t cell) {
    const archive *world = self->machine->world;
    const cellar_range closure = world->manifest.cells[cell].play_closure;
    for (uint32_t i = 0; i < closure.count; i++) {
        const uint32_t blob = archive_index(world, closure, i);
        if (world->manifest.blobs[blob].kind == CELLAR_BLOB_DATA) {
            const uint32_t asset = archive_fact(world, blob).owner;
            const cellar_handle handle = find_handle(self, HOLDING_DATA, asset);
            g_assert_cmpuint(upload_before(self, handle, HOLDING_DATA, asset)->end, ==,
                             world->manifest.assets[asset].data_bytes);
        }
    }
}

uint64_t engine_accepted(const engine *self, uint32_t cell) {
    const uint32_t count = self->machine->world->manifest.cells[cell].entities;
    const uint32_t stride = self->habits.filter_stride;
    uint64_t accepted = (UINT64_C(1) << count) - 1;
    for (uint32_t place = 0; stride > 0 && place < count; place += stride) {
        accepted &= ~(UINT64_C(1) << place);
    }
    return accepted;
}

static bool activate(void *user, const cellar_entity *entity) {
    engine *self = enter(user);
    const uint32_t cell = stock_entity_cell(entity->id);
    const uint64_t bit = UINT64_C(1) << stock_entity_place(entity->id);
    const uint64_t accepted = engine_accepted(self, cell);
    g_assert_cmpstr(cellar_entity_property(entity, "team"), ==, "red");
    check_data_is_whole(self, cell);
    for (uint32_t i = 0; self->habits.collides && i < space_cooked_count(self->space, cell); i++) {
        g_assert_nonnull(space_find(self->space, cell, i));
    }

    /* Exactly those before it are active: the order is fixed, and nothing comes twice. After a
     * recook, those after it that are unchanged may be active too. */
    const bool was_recooked = self->machine->published != self->machine->world;
    const uint64_t judged = was_recooked ? bit | (bit - 1) : UINT64_MAX;
    g_assert_cmphex(self->active[cell] & judged, ==, accepted & (bit - 1));
    self->revisions[cell][stock_entity_place(entity->id)] = (uint8_t)entity->asset_id;
    self->active[cell] |= accepted & bit;
    self->play_digest = dice_digest(self->play_digest, entity->id);
    self->active_count += (accepted & bit) != 0;
    return (accepted & bit) != 0;
}

static void deactivate(void *user, const cellar_entity *entity) {
    engine *self = enter(user);
    const uint32_t cell = stock_entity_cell(entity->id);
    const uint64_t bit = UINT64_C(1) << stock_entity_place(entity->id);
    g_assert_cmphex(self->active[cell] & bit, ==, bit);
    self->active[cell] &= ~bit;
    self->active_count--;
    self->play_digest = dice_digest(self->play_digest, ~entity->id);
}

/* On a worker, so it touches nothing but the space. */
static bool build_shape(void *user, const cellar_collision_shape *shape, cellar_host_shape *out) {
    space_build(((engine *)user)->space, shape, out);
    return true;
}

static bool upload_shape(void *user, const cellar_collision_shape *shape, cellar_host_shape *out) {
    engine *self = enter(user);
    g_assert_cmpuint(shape->triangle_count, >, 0);
    if (misbehaves(self, self->habits.refused_share)) {
        return false;
    }
    space_upload(self->space, out);
    return true;
}

/* This and moving cost no time: what a failed load or a new placement asks for is not sliced. */
static void free_shape(void *user, cellar_handle shape) {
    engine *self = user;
    g_assert_true(self->may_be_called);
    space_free_shape(self->space, shape);
}

static void move_collider(void *user, const cellar_collider *collider, cellar_handle handle) {
    space_move(((engine *)user)->space, collider, handle);
}

static void add_collider(void *user, const cellar_collider *collider, cellar_handle *handle) {
    *handle = space_add(enter(user)->space, collider);
}

static void remove_collider(void *user, cellar_handle handle) {
    space_remove(enter(user)->space, handle);
}

cellar_host engine_host(engine *self) {
    cellar_host host =
        CELLAR_HOST(.keep_bytes = self->habits.keep_bytes && !self->habits.whole_chains,
                    .whole_chains = self->habits.whole_chains, .user = self,
                    .upload_mesh = upload_mesh, .release_mesh = release_mesh,
                    .upload_texture = upload_texture, .release_texture = release_texture,
                    .upload_data = upload_data, .release_data = release_data, .activate = activate,
                    .deactivate = deactivate);
    if (!self->habits.lacks_splats) {
        host.upload_splats = upload_splats;
        host.release_splats = release_mesh;
    }
    if (self->habits.collides) {
        host.build_shape = build_shape;
        host.upload_shape = upload_shape;
        host.free_shape = free_shape;
        host.add_collider = add_collider;
        host.move_collider = move_collider;
        host.remove_collider = remove_collider;
    }
    return host;
}

static void end_ticket(engine *self, guint index, bool succeeded) {
    const ticket open = g_array_index(self->tickets, ticket, index);
    g_array_remove_index_fast(self->tickets, index);
    if (open.handle == 0) {
        forget(self, &open.released);
        return;
    }

    holding *held = &g_array_index(self->holdings, holding, open.handle - 1);
    if (succeeded) {
        finish_upload(self, held);
    } else {
        const upload failed = take_last_upload(self, held);
        forget(self, &failed);
    }
}

void engine_finish_tickets(engine *self, cellar_world *world) {
    for (guint i = self->tickets->len; i-- > 0;) {
        if (!misbehaves(self, 1 - self->habits.finish_share)) {
            const uint64_t number = g_array_index(self->tickets, ticket, i).number;
            const bool succeeded = !misbehaves(self, self->habits.refused_share);
            end_ticket(self, i, succeeded);
            g_assert_cmpint(cellar_world_finish(world, number, succeeded), ==, CELLAR_OK);
        }
    }
}

static void void_tickets(engine *self) {
    while (self->tickets->len > 0) {
        end_ticket(self, 0, true);
    }
}

void engine_begin_emptying(engine *self) {
    void_tickets(self);
    self->may_be_called = true;
}

void engine_end_emptying(engine *self) {
    self->may_be_called = false;
    void_tickets(self);
    g_assert_cmpuint(g_hash_table_size(self->handles), ==, 0);
    g_assert_cmpuint(self->charged_bytes, ==, 0);
    g_assert_cmpuint(self->active_count, ==, 0);
    g_assert_cmpuint(self->space->shape_count, ==, 0);
    g_assert_cmpuint(self->space->collider_count, ==, 0);
}

uint32_t engine_mesh_blob(const engine *self, cellar_handle mesh) {
    const holding *held = holding_of(self, mesh, HOLDING_MESH);
    g_assert_true(last_upload(held)->finished);
    return held->source & ((1U << REVISION_SHIFT) - 1);
}

uint32_t engine_mesh_revision(const engine *self, cellar_handle mesh) {
    return holding_of(self, mesh, HOLDING_MESH)->source >> REVISION_SHIFT;
}

uint32_t engine_finest_mip(const engine *self, cellar_handle handle, uint32_t texture) {
    const holding *held = holding_of(self, handle, HOLDING_TEXTURE);
    const upload *last = last_finished(held);
    g_assert_cmpuint(held->source, ==, texture);
    g_assert_nonnull(last);
    return last->whole_mip;
}
