/* A rig whose host keeps the triangles of its shapes and meshes, so that a test can drop things. */
#ifndef CELLAR_TESTS_RUNTIME_FEATURES_PHYSICS_H
#define CELLAR_TESTS_RUNTIME_FEATURES_PHYSICS_H

#include "tests/runtime/features/rig.h"

typedef struct physics_body {
    cellar_collider collider; /* Without its `shapes`. */
    cellar_handle first_shape;
} physics_body;

typedef struct physics {
    rig game; /* First: it is the host's `user`. */
    /* Set these before opening. */
    cellar_shape_allowance allowance;
    uint64_t shape_bytes; /* What it reports for each. */
    void (*on_build)(struct physics *self);

    GHashTable *surfaces; /* Shapes and meshes, by handle. */
    GHashTable *bodies;   /* physics_body by handle. */
    guint last_handle;
    uint32_t mesh_count; /* From here on: calls so far. */
    uint32_t built_counts[CELLAR_SHAPE_HEIGHTS + 1];
    uint32_t freed_count;
    uint32_t added_count;
    uint32_t moved_count;
    uint32_t removed_count;
} physics;

void physics_open(physics *self, const char *path);

/* Asserts that closing the world leaves the host with nothing. */
void physics_close(physics *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(physics, physics_close)

uint32_t physics_shape_count(const physics *self);

/* The entity's collider, or NULL. It must not have two. */
const physics_body *physics_find(const physics *self, const char *entity);

/* The surface of an entity, or with 0 of the terrain; -INFINITY if there is none. */
double physics_solid_height(const physics *self, uint64_t entity, double x, double z);

/* The same of the terrain in the draw list, and the level of its cell. */
double physics_drawn_height(const physics *self, double x, double z, uint32_t *level);

#endif
