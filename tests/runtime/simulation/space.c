#include "tests/runtime/simulation/space.h"

#include <string.h>

typedef struct held_shape {
    uint32_t blob;
    uint32_t revision;
    uint32_t user_count;
    uint64_t bytes;
    bool is_uploaded;
    bool is_freed;
} held_shape;

space *space_new(const archive *world) {
    space *self = g_new0(space, 1);
    self->world = world;
    pthread_mutex_init(&self->lock, NULL);
    self->shapes = g_array_new(FALSE, FALSE, sizeof(held_shape));
    self->colliders = g_array_new(FALSE, FALSE, sizeof(space_collider));
    return self;
}

void space_free(space *self) {
    g_array_unref(self->shapes);
    g_array_unref(self->colliders);
    pthread_mutex_destroy(&self->lock);
    g_free(self);
}

/* With the lock held. */
static held_shape *shape_of(const space *self, cellar_handle handle) {
    g_assert_cmpuint(handle - 1, <, self->shapes->len);
    held_shape *shape = &g_array_index(self->shapes, held_shape, handle - 1);
    g_assert_false(shape->is_freed);
    return shape;
}

static space_collider *collider_of(const space *self, cellar_handle handle) {
    g_assert_cmpuint(handle - 1, <, self->colliders->len);
    space_collider *collider = &g_array_index(self->colliders, space_collider, handle - 1);
    g_assert_cmpuint(collider->shape_count, >, 0);
    return collider;
}

void space_build(space *self, const cellar_collision_shape *shape, cellar_host_shape *out) {
    g_autofree float *positions = g_new(float, 3 * shape->vertex_count);
    g_assert_true(cellar_collision_shape_unpack(shape, positions, NULL));
    held_shape held = {.blob = (uint32_t)positions[1], .revision = (uint32_t)positions[0]};
    held.bytes = shape->allowed_bytes / (1 + held.blob % 4);

    pthread_mutex_lock(&self->lock);
    /* However many cells want it, it is built once. */
    for (guint i = 0; i < self->shapes->len; i++) {
        const held_shape *other = &g_array_index(self->shapes, held_shape, i);
        g_assert_true(other->is_freed || other->blob != held.blob ||
                      other->revision != held.revision);
    }
    g_array_append_val(self->shapes, held);
    self->shape_bytes += held.bytes;
    self->shape_count++;
    out->handle = self->shapes->len;
    out->bytes = held.bytes;
    pthread_mutex_unlock(&self->lock);
}

void space_upload(space *self, const cellar_host_shape *made) {
    pthread_mutex_lock(&self->lock);
    held_shape *shape = shape_of(self, made->handle);
    g_assert_false(shape->is_uploaded);
    g_assert_cmpuint(made->bytes, ==, shape->bytes);
    shape->is_uploaded = true;
    pthread_mutex_unlock(&self->lock);
}

void space_free_shape(space *self, cellar_handle shape) {
    pthread_mutex_lock(&self->lock);
    held_shape *held = shape_of(self, shape);
    g_assert_cmpuint(held->user_count, ==, 0);
    held->is_freed = true;
    self->shape_bytes -= held->bytes;
    self->shape_count--;
    pthread_mutex_unlock(&self->lock);
}

static void take_position(space_collider *held, const cellar_collider *collider) {
    for (int row = 0; row < 3; row++) {
        held->position[row] = collider->transform[4 * row + 3];
    }
}

cellar_handle space_add(space *self, const cellar_collider *collider) {
    space_collider held = {.cell = stock_entity_cell(collider->entity),
                           .place = stock_entity_place(collider->entity),
                           .shape_count = collider->shape_count};
    take_position(&held, collider);
    g_assert_cmpuint(held.shape_count, ==, collider->entity != 0 ? stock_solid_of(held.place) : 1);

    pthread_mutex_lock(&self->lock);
    for (uint32_t i = 0; i < held.shape_count; i++) {
        held_shape *shape = shape_of(self, collider->shapes[i]);
        g_assert_true(shape->is_uploaded);
        shape->user_count++;
        held.shapes[i] = collider->shapes[i];
        if (collider->entity == 0) {
            held.cell = archive_fact(self->world, shape->blob).owner;
        }
    }
    pthread_mutex_unlock(&self->lock);

    g_array_append_val(self->colliders, held);
    self->collider_count++;
    self->latest[held.cell][held.place] = self->colliders->len;
    return self->colliders->len;
}

void space_move(space *self, const cellar_collider *collider, cellar_handle handle) {
    take_position(collider_of(self, handle), collider);
}

void space_remove(space *self, cellar_handle handle) {
    space_collider *held = collider_of(self, handle);
    pthread_mutex_lock(&self->lock);
    for (uint32_t i = 0; i < held->shape_count; i++) {
        shape_of(self, held->shapes[i])->user_count--;
    }
    pthread_mutex_unlock(&self->lock);

    held->shape_count = 0;
    self->collider_count--;
    if (self->latest[held->cell][held->place] == handle) {
        self->latest[held->cell][held->place] = 0;
    }
}

uint64_t space_shape_bytes(space *self) {
    pthread_mutex_lock(&self->lock);
    const uint64_t bytes = self->shape_bytes;
    pthread_mutex_unlock(&self->lock);
    return bytes;
}

uint32_t space_cooked_count(const space *self, uint32_t cell) {
    const cellar_manifest *manifest = &self->world->manifest;
    const cellar_range closure = manifest->cells[cell].play_closure;
    for (uint32_t i = 0; i < closure.count; i++) {
        const uint32_t blob = archive_index(self->world, closure, i);
        if (manifest->blobs[blob].kind == CELLAR_BLOB_GROUND) {
            return 1;
        }
        if (manifest->blobs[blob].kind == CELLAR_BLOB_COLLIDERS) {
            return archive_fact(self->world, blob).collider_count;
        }
    }
    return 0;
}

const space_collider *space_find(const space *self, uint32_t cell, uint32_t place) {
    const cellar_handle handle = self->latest[cell][place];
    return handle != 0 ? collider_of(self, handle) : NULL;
}

void space_check_edition(space *self, const space_collider *collider, uint32_t edition) {
    pthread_mutex_lock(&self->lock);
    for (uint32_t i = 0; i < collider->shape_count; i++) {
        const held_shape *shape = shape_of(self, collider->shapes[i]);
        if (self->world->manifest.blobs[shape->blob].kind == CELLAR_BLOB_COLLISION) {
            g_assert_cmpuint(shape->revision, ==, archive_revision(edition, shape->blob));
        }
    }
    pthread_mutex_unlock(&self->lock);
}
