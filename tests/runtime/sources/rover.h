/* A game on the plains. After each frame it checks, from what its host and its allocator were
 * given, that there is no hole, that the wall holds and that each cell is drawn with its own mesh.
 */
#ifndef CELLAR_TESTS_RUNTIME_SOURCES_ROVER_H
#define CELLAR_TESTS_RUNTIME_SOURCES_ROVER_H

#include "tests/runtime/sources/plains.h"

enum { ROVER_RANGE_M = 40 };

typedef struct rover {
    /* Set these before opening; the shares may be changed at any time. */
    plains map;
    uint64_t memory_bytes; /* Default: 16 MiB. */
    uint32_t max_cells;
    bool threaded;
    double later_share;  /* Of uploads and releases: finished a frame later. */
    double idle_share;   /* Of frames: the workers get nothing done. */
    double failed_share; /* Of allocations, without threads. */

    cellar_world *world;
    cellar_viewer_id viewer;
    double x;
    double z;
    double now_s;
    cellar_stats stats;
    GString *alerts; /* "kind: message", a line each. */
    uint32_t activation_count;
    uint32_t upload_count;
    uint32_t leaves_drawn;
    gssize allocated_bytes;

    GHashTable *meshes;   /* By handle: the floats x, level and z. */
    GHashTable *entities; /* Of the ids that are active. */
    GArray *tickets;
} rover;

/* Close it even if this fails. */
cellar_result rover_open(rover *self);

/* Asserts that nothing is left allocated, held or active. */
void rover_close(rover *self);

void rover_frame(rover *self);
void rover_settle(rover *self);

/* In a straight line, asserting that each frame has the whole picture. */
void rover_drive(rover *self, double x, double z, double speed_m_s);

/* Of the cells drawn and the entities active. */
uint64_t rover_state(const rover *self);

cellar_world_info rover_info(const rover *self);

#endif
