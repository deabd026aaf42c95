#include "tests/runtime/features/physics.h"

#include <math.h>
#include <string.h>

typedef struct surface {
    float *positions;
    uint32_t *indices;
    uint32_t triangle_count;
} surface;

static void free_surface(void *data) {
    surface *gone = data;
    g_free(gone->positions);
    g_free(gone->indices);
    g_free(gone);
}

static surface *add_surface(physics *self, uint32_t vertex_count, uint32_t triangle_count,
                            cellar_handle *handle) {
    surface *made = g_new0(surface, 1);
    made->positions = g_new(float, 3 * vertex_count);
    made->indices = g_new(uint32_t, 3 * triangle_count);
    made->triangle_count = triangle_count;
    *handle = ++self->last_handle;
    g_hash_table_insert(self->surfaces, GUINT_TO_POINTER(*handle), made);
    return made;
}

static const surface *surface_of(const physics *self, cellar_handle handle) {
    const surface *found = g_hash_table_lookup(self->surfaces, GUINT_TO_POINTER(handle));
    g_assert_nonnull(found);
    return found;
}

static cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh,
                                 cellar_handle *handle) {
    physics *self = user;
    surface *made = add_surface(self, mesh->vertex_count, mesh->index_count / 3, handle);
    cellar_mesh_unpack(mesh, CELLAR_ATTRIBUTE_POSITION, made->positions, 0);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        made->indices[i] = mesh->indices[i];
    }
    self->mesh_count++;
    return CELLAR_ANSWER_DONE;
}

static cellar_answer release_mesh(void *user, const cellar_release *release) {
    const physics *self = user;
    g_assert_true(g_hash_table_remove(self->surfaces, GUINT_TO_POINTER(release->handle)));
    return CELLAR_ANSWER_DONE;
}

static bool build_shape(void *user, const cellar_collision_shape *shape, cellar_host_shape *out) {
    physics *self = user;
    if (self->on_build != NULL) {
        self->on_build(self);
    }
    surface *made = add_surface(self, shape->vertex_count, shape->triangle_count, &out->handle);
    g_assert_true(cellar_collision_shape_unpack(shape, made->positions, made->indices));
    out->bytes = self->shape_bytes;
    self->built_counts[shape->kind]++;
    return true;
}

static void free_shape(void *user, cellar_handle shape) {
    physics *self = user;
    g_assert_true(g_hash_table_remove(self->surfaces, GUINT_TO_POINTER(shape)));
    self->freed_count++;
}

static void add_collider(void *user, const cellar_collider *collider, cellar_handle *handle) {
    physics *self = user;
    physics_body *body = g_new(physics_body, 1);
    *body = (physics_body){*collider, collider->shapes[0]};
    body->collider.shapes = NULL;
    *handle = ++self->last_handle;
    g_hash_table_insert(self->bodies, GUINT_TO_POINTER(*handle), body);
    self->added_count++;
    self->game.clock_s += 1e-5;
}

static void move_collider(void *user, const cellar_collider *collider, cellar_handle handle) {
    physics *self = user;
    physics_body *body = g_hash_table_lookup(self->bodies, GUINT_TO_POINTER(handle));
    memcpy(body->collider.transform, collider->transform, sizeof(collider->transform));
    self->moved_count++;
}

static void remove_collider(void *user, cellar_handle handle) {
    physics *self = user;
    g_assert_true(g_hash_table_remove(self->bodies, GUINT_TO_POINTER(handle)));
    self->removed_count++;
    self->game.clock_s += 1e-5;
}

void physics_open(physics *self, const char *path) {
    self->surfaces = g_hash_table_new_full(NULL, NULL, NULL, free_surface);
    self->bodies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->allowance.size = sizeof(self->allowance);
    cellar_host *host = &self->game.host;
    host->upload_mesh = upload_mesh;
    host->release_mesh = release_mesh;
    host->build_shape = build_shape;
    host->free_shape = free_shape;
    host->add_collider = add_collider;
    host->move_collider = move_collider;
    host->remove_collider = remove_collider;
    host->shape_allowance = &self->allowance;
    rig_open(&self->game, path);
}

void physics_close(physics *self) {
    rig_close(&self->game);
    g_assert_cmpuint(g_hash_table_size(self->surfaces), ==, 0);
    g_assert_cmpuint(g_hash_table_size(self->bodies), ==, 0);
    g_hash_table_unref(self->surfaces);
    g_hash_table_unref(self->bodies);
}

uint32_t physics_shape_count(const physics *self) {
    return self->built_counts[CELLAR_SHAPE_MESH] + self->built_counts[CELLAR_SHAPE_CONVEX] +
           self->built_counts[CELLAR_SHAPE_HEIGHTS] - self->freed_count;
}

const physics_body *physics_find(const physics *self, const char *entity) {
    const uint64_t id = cellar_name_id(entity);
    const physics_body *found = NULL;
    GHashTableIter bodies;
    g_hash_table_iter_init(&bodies, self->bodies);
    for (void *body = NULL; g_hash_table_iter_next(&bodies, NULL, &body);) {
        if (((const physics_body *)body)->collider.entity == id) {
            g_assert_null(found);
            found = body;
        }
    }
    return found;
}

/* Twice the area of (a, b, the point), as seen from above. */
static double turn(const float *a, const float *b, double x, double z) {
    return ((double)b[2] - a[2]) * (x - a[0]) - ((double)b[0] - a[0]) * (z - a[2]);
}

/* Only faces that look up count, so a wrong winding is a hole. `frame` just moves it. */
static double find_height(const surface *mesh, const double frame[12], double x, double z) {
    const double local_x = x - frame[3];
    const double local_z = z - frame[11];
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const float *a = &mesh->positions[3 * mesh->indices[3 * i]];
        const float *b = &mesh->positions[3 * mesh->indices[3 * i + 1]];
        const float *c = &mesh->positions[3 * mesh->indices[3 * i + 2]];
        const double share_a = turn(b, c, local_x, local_z);
        const double share_b = turn(c, a, local_x, local_z);
        const double share_c = turn(a, b, local_x, local_z);
        const double area = share_a + share_b + share_c;
        if (share_a >= 0 && share_b >= 0 && share_c >= 0 && area > 0) {
            return frame[7] + (share_a * a[1] + share_b * b[1] + share_c * c[1]) / area;
        }
    }
    return -INFINITY;
}

double physics_solid_height(const physics *self, uint64_t entity, double x, double z) {
    double height = -INFINITY;
    GHashTableIter bodies;
    g_hash_table_iter_init(&bodies, self->bodies);
    for (void *data = NULL; g_hash_table_iter_next(&bodies, NULL, &data);) {
        const physics_body *body = data;
        if (body->collider.entity == entity) {
            const surface *shape = surface_of(self, body->first_shape);
            height = fmax(height, find_height(shape, body->collider.transform, x, z));
        }
    }
    return height;
}

double physics_drawn_height(const physics *self, double x, double z, uint32_t *level) {
    const cellar_draws *draws = cellar_world_draws(self->game.world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
        cellar_world_layer(self->game.world, cell->layer, &layer);
        if (strcmp(layer.name, "terrain") == 0 && x >= cell->bounds_min[0] &&
            x <= cell->bounds_max[0] && z >= cell->bounds_min[2] && z <= cell->bounds_max[2]) {
            *level = cell->level;
            return find_height(surface_of(self, cell->batches->mesh), cell->frame, x, z);
        }
    }
    return -INFINITY;
}
