#include "tests/runtime/game.h"

#include <string.h>

enum { MAX_SETTLING_FRAMES = 100000, NO_MIP = 99 };

static bool happens(game *self, double share) {
    return share > 0 && g_rand_double(self->random) < share;
}

static void *allocate(void *user, size_t bytes) {
    game *self = user;
    if (happens(self, self->failed_allocation_share)) {
        return NULL;
    }
    g_atomic_int_inc(&self->allocation_count);
    g_atomic_pointer_add(&self->allocated_bytes, (gssize)bytes);
    return g_malloc(bytes);
}

static void release(void *user, void *memory, size_t bytes) {
    game *self = user;
    g_atomic_pointer_add(&self->allocated_bytes, -(gssize)bytes);
    g_free(memory);
}

static double now_s(void *user) {
    return ((game *)user)->clock_s;
}

static cellar_answer answer(game *self, uint64_t ticket) {
    if (!happens(self, self->later_share)) {
        return CELLAR_ANSWER_DONE;
    }
    g_array_append_val(self->tickets, ticket);
    return CELLAR_ANSWER_LATER;
}

static cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh,
                                 cellar_handle *handle) {
    game *self = user;
    g_assert_nonnull(cellar_mesh_attribute(mesh, CELLAR_ATTRIBUTE_POSITION));
    g_assert_cmpuint(mesh->indices[mesh->index_count - 1], <, mesh->vertex_count);
    self->inner_host.upload_mesh(self->witness, mesh, handle);
    return answer(self, mesh->ticket);
}

static cellar_answer release_mesh(void *user, const cellar_release *gone) {
    game *self = user;
    self->inner_host.release_mesh(self->witness, gone);
    return answer(self, gone->ticket);
}

static cellar_answer upload_texture(void *user, const cellar_texture_upload *texture,
                                    cellar_handle *handle) {
    game *self = user;
    if (happens(self, self->refused_share)) {
        return CELLAR_ANSWER_REFUSED;
    }
    if (texture->first) {
        g_array_append_val(self->texture_mips, texture->mip_count);
        *handle = self->texture_mips->len;
    }
    uint32_t *finest = &g_array_index(self->texture_mips, uint32_t, *handle - 1);
    for (uint32_t i = 0; i < texture->slice_count; i++) {
        const cellar_texture_slice *slice =
            CELLAR_AT(cellar_texture_slice, texture->slices, texture->slice_stride, i);
        g_assert_cmpuint(slice->mip + 1, ==, *finest);
        *finest = slice->mip;
    }
    self->inner_host.upload_texture(self->witness, texture, handle);
    return answer(self, texture->ticket);
}

static cellar_answer release_texture(void *user, const cellar_release *gone) {
    game *self = user;
    uint32_t *finest = &g_array_index(self->texture_mips, uint32_t, gone->handle - 1);
    g_assert_cmpuint(gone->first_mip, >, *finest);
    *finest = gone->last ? NO_MIP : gone->first_mip;
    self->inner_host.release_texture(self->witness, gone);
    return answer(self, gone->ticket);
}

static cellar_answer upload_data(void *user, const cellar_data_upload *data,
                                 cellar_handle *handle) {
    game *self = user;
    g_assert_cmpstr(data->asset_name, ==, "song");
    self->data_bytes = data->offset + data->byte_count;
    self->inner_host.upload_data(self->witness, data, handle);
    return answer(self, data->ticket);
}

static cellar_answer release_data(void *user, const cellar_release *gone) {
    game *self = user;
    self->data_bytes = 0;
    self->inner_host.release_data(self->witness, gone);
    return answer(self, gone->ticket);
}

static bool activate(void *user, const cellar_entity *entity) {
    game *self = user;
    if (entity->id == cellar_name_id("inn")) {
        g_assert_cmpuint(self->data_bytes, >, 0);
        g_strlcpy(self->inn_keeper, cellar_entity_property(entity, "keeper"),
                  sizeof(self->inn_keeper));
        self->nested_result = cellar_world_update(self->world, self->clock_s, 1);
    }
    self->clock_s += self->activation_s;
    return self->inner_host.activate(self->witness, entity);
}

static void deactivate(void *user, const cellar_entity *entity) {
    game *self = user;
    self->inner_host.deactivate(self->witness, entity);
}

static cellar_result measure_file(void *user, const char *file, uint64_t *byte_count) {
    const game *self = user;
    return self->inner_source.measure(self->inner_source.user, file, byte_count);
}

static cellar_result read_file(void *user, const cellar_read *read) {
    const game *self = user;
    return self->inner_source.read(self->inner_source.user, read);
}

static void begin_read(void *user, const cellar_read *read) {
    const game *self = user;
    self->inner_source.begin(self->inner_source.user, read);
}

static void poll_read(void *user, const cellar_read *read, cellar_read_status *status) {
    const game *self = user;
    if (!self->stuck) {
        self->inner_source.poll(self->inner_source.user, read, status);
    }
}

static void cancel_read(void *user, const cellar_read *read) {
    const game *self = user;
    self->inner_source.cancel(self->inner_source.user, read);
}

static void make_parts(game *self, const char *path) {
    if (self->disk_model.bytes_per_s == 0) {
        self->disk_model.bytes_per_s = CELLAR_DISK_DEFAULT_BYTES_PER_S;
    }
    self->settings.size = sizeof(self->settings);
    self->random = g_rand_new_with_seed(self->disk_model.seed);
    self->tickets = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    self->texture_mips = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    self->witness = cellar_witness_new(&self->clock_s);
    self->inner_host = cellar_witness_host(self->witness);
    self->folder = cellar_folder_open(path, NULL);
    self->disk = cellar_disk_new(&self->disk_model, self->folder, &self->clock_s);
    self->inner_source = cellar_disk_source(self->disk);
}

cellar_result game_open(game *self, const char *path) {
    make_parts(self, path);
    const cellar_host host =
        CELLAR_HOST(.keep_bytes = !self->threaded, .user = self, .upload_mesh = upload_mesh,
                    .release_mesh = release_mesh, .upload_texture = upload_texture,
                    .release_texture = release_texture, .upload_data = upload_data,
                    .release_data = release_data, .activate = activate, .deactivate = deactivate);
    const cellar_source source =
        CELLAR_STRUCT(cellar_source, .user = self, .measure = measure_file, .read = read_file,
                      .begin = begin_read, .poll = poll_read, .cancel = cancel_read);
    const cellar_allocator allocator =
        CELLAR_STRUCT(cellar_allocator, .user = self, .allocate = allocate, .release = release);
    const cellar_clock clock = CELLAR_STRUCT(cellar_clock, .user = self, .now_s = now_s);
    const cellar_world_desc desc =
        CELLAR_WORLD_DESC(.path = path, .settings = &self->settings, .host = &host,
                          .source = self->threaded ? NULL : &source, .allocator = &allocator,
                          .clock = &clock, .no_workers = !self->threaded);

    cellar_error error = CELLAR_EMPTY(cellar_error);
    self->world = cellar_world_open(&desc, &error);
    g_assert_true((self->world != NULL) == (error.code == CELLAR_OK));
    if (self->world != NULL) {
        cellar_witness_survey(self->witness, self->world);
        self->viewer = cellar_viewer_add(self->world, &CELLAR_VIEWER_DESC(.range_m = 100));
        game_move(self, 0, 30, 0);
    }
    return error.code;
}

void game_close(game *self) {
    if (self->world != NULL) {
        g_assert_cmpint(cellar_world_reset(self->world), ==, CELLAR_OK);
        const cellar_testimony left = cellar_witness_testify(self->witness);
        g_assert_cmpuint(left.held_bytes + left.active_entities + left.triangles, ==, 0);
    }
    cellar_world_close(self->world);
    g_assert_cmpint(self->allocated_bytes, ==, 0);
    cellar_disk_free(self->disk);
    cellar_folder_close(self->folder);
    cellar_witness_free(self->witness);
    g_array_unref(self->texture_mips);
    g_array_unref(self->tickets);
    g_rand_free(self->random);
}

void game_move(game *self, double x, double y, double z) {
    self->pose = CELLAR_POSE(.position = {x, y, z});
    g_assert_cmpint(cellar_viewer_move(self->world, self->viewer, &self->pose), ==, CELLAR_OK);
}

void game_frame(game *self) {
    const double start_s = self->clock_s;
    while (self->tickets->len > 0 && self->later_share < 1 && happens(self, 0.8)) {
        const gint index = g_rand_int_range(self->random, 0, (gint)self->tickets->len);
        const uint64_t ticket = g_array_index(self->tickets, uint64_t, index);
        g_assert_cmpint(cellar_world_finish(self->world, ticket, true), ==, CELLAR_OK);
        g_array_remove_index_fast(self->tickets, (guint)index);
    }
    g_assert_cmpint(cellar_world_update(self->world, self->clock_s, 1), ==, CELLAR_OK);
    if (self->threaded) {
        cellar_world_wait(self->world, 100);
    } else {
        cellar_world_work(self->world);
    }

    self->stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(self->world, &self->stats);
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (cellar_world_next_alert(self->world, &alert)) {
        self->alert_counts[alert.kind]++;
        self->last_alerts[alert.kind] = alert;
    }
    self->clock_s = MAX(self->clock_s, start_s + 1.0 / 60);
}

void game_settle(game *self) {
    int frames = 0;
    do {
        game_frame(self);
        g_assert_cmpint(++frames, <, MAX_SETTLING_FRAMES);
    } while (!self->stats.settled);
}

uint64_t game_min_memory(const char *path) {
    cellar_world *world = cellar_world_open(&CELLAR_WORLD_DESC(.path = path), NULL);
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    g_assert_cmpint(cellar_world_describe(world, &info), ==, CELLAR_OK);
    cellar_world_close(world);
    return info.min_memory_bytes;
}
