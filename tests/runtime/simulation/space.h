/* The physics of a simulated game. It keeps its own books of shapes and colliders, and fails the
 * test on any call that breaks the header's rules. */
#ifndef CELLAR_TESTS_SIMULATION_SPACE_H
#define CELLAR_TESTS_SIMULATION_SPACE_H

#include "tests/runtime/simulation/machine.h"
#include "tests/runtime/simulation/realm.h"
#include "tests/runtime/simulation/stock.h"

#include <pthread.h>

typedef struct space_collider {
    uint32_t cell;
    uint32_t place;
    uint32_t shape_count; /* 0 once it is removed. */
    cellar_handle shapes[STOCK_SOLIDS];
    double position[3];
} space_collider;

typedef struct space {
    const archive *world;
    pthread_mutex_t lock; /* Workers build shapes: it guards the next three. */
    GArray *shapes;
    uint64_t shape_bytes;
    uint32_t shape_count;
    GArray *colliders;
    uint32_t collider_count;
    /* The latest handle of each place. After a recook the one before it may linger. */
    cellar_handle latest[REALM_MAX_CELLS][STOCK_MAX_COLLIDERS];
} space;

space *space_new(const archive *world);
void space_free(space *self);

void space_build(space *self, const cellar_collision_shape *shape, cellar_host_shape *out);
void space_upload(space *self, const cellar_host_shape *made);
void space_free_shape(space *self, cellar_handle shape);
cellar_handle space_add(space *self, const cellar_collider *collider);
void space_move(space *self, const cellar_collider *collider, cellar_handle handle);
void space_remove(space *self, cellar_handle handle);

uint64_t space_shape_bytes(space *self);

/* How many colliders the cell was cooked with. */
uint32_t space_cooked_count(const space *self, uint32_t cell);

/* NULL unless the host has that collider of the cell. */
const space_collider *space_find(const space *self, uint32_t cell, uint32_t place);

/* Asserts that its shapes are as this edition has them. */
void space_check_edition(space *self, const space_collider *collider, uint32_t edition);

#endif
