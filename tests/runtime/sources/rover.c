#include "tests/runtime/sources/rover.h"

#include <math.h>

enum { FRAMES_PER_S = 40, MAX_SETTLING_FRAMES = 20000, PROBES = 12 };

static bool happens(double share) {
    return share > 0 && g_test_rand_double() < share;
}

static void *allocate(void *user, size_t bytes) {
    rover *self = user;
    if (happens(self->failed_share)) {
        return NULL;
    }
    g_atomic_pointer_add(&self->allocated_bytes, (gssize)bytes);
    return g_malloc(bytes);
}

static void release(void *user, void *memory, size_t bytes) {
    rover *self = user;
    g_atomic_pointer_add(&self->allocated_bytes, -(gssize)bytes);
    g_free(memory);
}

static double read_clock(void *user) {
    return ((rover *)user)->now_s;
}

static cellar_answer answer(rover *self, uint64_t ticket) {
    if (!happens(self->later_share)) {
        return CELLAR_ANSWER_DONE;
    }
    g_array_append_val(self->tickets, ticket);
    return CELLAR_ANSWER_LATER;
}

static cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh,
                                 cellar_handle *handle) {
    rover *self = user;
    g_assert_cmpuint(mesh->vertex_count, ==, 3);
    g_assert_cmpuint(mesh->index_count, ==, 3);
    float positions[9];
    float uvs[6];
    g_assert_true(cellar_mesh_unpack(mesh, CELLAR_ATTRIBUTE_POSITION, positions, 0));
    g_assert_true(cellar_mesh_unpack(mesh, CELLAR_ATTRIBUTE_UV0, uvs, 0));

    const float place[3] = {uvs[0], positions[1], uvs[1]};
    *handle = ++self->upload_count;
    g_hash_table_insert(self->meshes, GUINT_TO_POINTER(*handle), g_memdup2(place, sizeof(place)));
    return answer(self, mesh->ticket);
}

static cellar_answer release_mesh(void *user, const cellar_release *gone) {
    rover *self = user;
    g_assert_true(g_hash_table_remove(self->meshes, GUINT_TO_POINTER(gone->handle)));
    return answer(self, gone->ticket);
}

static bool activate(void *user, const cellar_entity *entity) {
    rover *self = user;
    g_assert_cmpstr(entity->name, ==, "post");
    g_assert_cmpstr(cellar_entity_property(entity, "wood"), ==, "oak");
    g_autofree char *key =
        g_strdup_printf("%.0f %.0f", entity->transform[3], entity->transform[11]);
    g_assert_cmpuint(entity->id, ==, cellar_name_id(key));
    g_assert_true(g_hash_table_add(self->entities, g_memdup2(&entity->id, sizeof(entity->id))));
    self->activation_count++;
    return true;
}

static void deactivate(void *user, const cellar_entity *entity) {
    const rover *self = user;
    g_assert_true(g_hash_table_remove(self->entities, &entity->id));
}

cellar_result rover_open(rover *self) {
    self->memory_bytes = self->memory_bytes != 0 ? self->memory_bytes : 16 << 20;
    self->meshes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->entities = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    self->tickets = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    self->alerts = g_string_new(NULL);
    self->map.frame_thread = g_thread_self();

    /* Keeping the bytes puts all that is charged through the allocator. */
    const cellar_host host =
        CELLAR_HOST(.user = self, .keep_bytes = true, .upload_mesh = upload_mesh,
                    .release_mesh = release_mesh, .activate = activate, .deactivate = deactivate);
    const cellar_allocator allocator =
        CELLAR_STRUCT(cellar_allocator, .user = self, .allocate = allocate, .release = release);
    const cellar_clock clock = CELLAR_STRUCT(cellar_clock, .user = self, .now_s = read_clock);
    cellar_provider provider = plains_provider(&self->map);
    provider.max_cells = self->max_cells != 0 ? self->max_cells : provider.max_cells;
    cellar_error error = CELLAR_EMPTY(cellar_error);
    self->world = cellar_world_open(
        &CELLAR_WORLD_DESC(.path = "plains", .provider = &provider,
                           .memory_bytes = self->memory_bytes, .host = &host,
                           .allocator = &allocator, .clock = &clock, .no_workers = !self->threaded),
        &error);
    self->viewer = cellar_viewer_add(self->world, &CELLAR_VIEWER_DESC(.range_m = ROVER_RANGE_M));
    return error.code;
}

void rover_close(rover *self) {
    cellar_world_close(self->world);
    g_assert_cmpint(self->allocated_bytes, ==, 0);
    g_assert_cmpuint(g_hash_table_size(self->meshes), ==, 0);
    g_assert_cmpuint(g_hash_table_size(self->entities), ==, 0);
    g_hash_table_unref(self->meshes);
    g_hash_table_unref(self->entities);
    g_array_unref(self->tickets);
    g_string_free(self->alerts, TRUE);
}

static const cellar_draw_cell *drawn_cell(const rover *self, uint32_t index) {
    const cellar_draws *draws = cellar_world_draws(self->world);
    return CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, index);
}

static void check_meshes(rover *self) {
    self->leaves_drawn = 0;
    for (uint32_t i = 0; i < self->stats.cells_drawn; i++) {
        const cellar_draw_cell *cell = drawn_cell(self, i);
        self->leaves_drawn += cell->level == 0;
        const bool is_empty = self->map.fault == PLAINS_EMPTY_MESH && cell->level == 1;
        g_assert_cmpuint(cell->batch_count, ==, is_empty ? 0 : 1);
        if (is_empty) {
            continue;
        }
        const float *place =
            g_hash_table_lookup(self->meshes, GUINT_TO_POINTER(cell->batches->mesh));
        g_assert_nonnull(place);
        g_assert_cmpfloat(place[0], ==, (float)cell->frame[3]);
        g_assert_cmpfloat(place[1], ==, (float)cell->level);
        g_assert_cmpfloat(place[2], ==, (float)cell->frame[11]);
        g_assert_cmpuint(cell->batches->triangles, ==, 1);
    }
}

/* Half of the probes are just inside the horizon, where new roots come in. */
static void check_cover(const rover *self) {
    for (int probe = 0; probe < PROBES; probe++) {
        const double angle = g_test_rand_double_range(0, 2 * G_PI);
        const double share = probe % 2 == 0 ? 1 : pow(g_test_rand_double(), 2);
        const double x = self->x + cos(angle) * share * (PLAINS_HORIZON_M - 1);
        const double z = self->z + sin(angle) * share * (PLAINS_HORIZON_M - 1);
        uint32_t count = 0;
        for (uint32_t i = 0; i < self->stats.cells_drawn; i++) {
            const cellar_draw_cell *cell = drawn_cell(self, i);
            count += x >= cell->bounds_min[0] && x < cell->bounds_max[0] &&
                     z >= cell->bounds_min[2] && z < cell->bounds_max[2];
        }
        g_assert_cmpuint(count, ==, 1);
    }
}

static void let_others_work(rover *self) {
    if (self->threaded) {
        cellar_world_wait(self->world, 1000);
    } else if (!happens(self->idle_share)) {
        self->map.frame_thread = NULL;
        cellar_world_work(self->world);
        self->map.frame_thread = g_thread_self();
    }
    /* A reset voids the tickets that were open. */
    for (guint i = 0; i < self->tickets->len; i++) {
        cellar_world_finish(self->world, g_array_index(self->tickets, uint64_t, i), true);
    }
    g_array_set_size(self->tickets, 0);
}

void rover_frame(rover *self) {
    let_others_work(self);
    self->now_s += 1.0 / FRAMES_PER_S;
    cellar_viewer_move(self->world, self->viewer, &CELLAR_POSE(.position = {self->x, 2, self->z}));
    g_assert_cmpint(cellar_world_update(self->world, self->now_s, 1), ==, CELLAR_OK);

    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (cellar_world_next_alert(self->world, &alert)) {
        g_string_append_printf(self->alerts, "%s: %s\n", cellar_alert_name(alert.kind),
                               alert.message);
    }
    self->stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(self->world, &self->stats);
    g_assert_cmpuint(self->stats.memory_peak_bytes, <=, self->memory_bytes);
    g_assert_cmpuint((gsize)g_atomic_pointer_get(&self->allocated_bytes), <=,
                     self->stats.memory_bytes);
    g_assert_cmpuint(self->stats.active_entities, ==, g_hash_table_size(self->entities));
    check_meshes(self);
    if (self->stats.has_picture) {
        check_cover(self);
    }
}

void rover_settle(rover *self) {
    int frame = 0;
    do {
        g_assert_cmpint(frame++, <, MAX_SETTLING_FRAMES);
        rover_frame(self);
    } while (!self->stats.settled);
}

void rover_drive(rover *self, double x, double z, double speed_m_s) {
    for (int left = (int)ceil(hypot(x - self->x, z - self->z) / speed_m_s * FRAMES_PER_S); left > 0;
         left--) {
        self->x = left > 1 ? self->x + (x - self->x) / left : x;
        self->z = left > 1 ? self->z + (z - self->z) / left : z;
        rover_frame(self);
        g_assert_true(self->stats.has_picture);
    }
}

uint64_t rover_state(const rover *self) {
    uint64_t state = 0;
    for (uint32_t i = 0; i < self->stats.cells_drawn; i++) {
        cellar_cell_info info = CELLAR_EMPTY(cellar_cell_info);
        g_assert_cmpint(cellar_world_cell(self->world, drawn_cell(self, i)->id, &info), ==,
                        CELLAR_OK);
        state += info.name_id;
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, self->entities);
    for (gpointer id = NULL; g_hash_table_iter_next(&iterator, &id, NULL);) {
        state += *(const uint64_t *)id;
    }
    return state;
}

cellar_world_info rover_info(const rover *self) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    g_assert_cmpint(cellar_world_describe(self->world, &info), ==, CELLAR_OK);
    return info;
}
