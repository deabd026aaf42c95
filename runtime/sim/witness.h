/* A host that draws nothing, and judges the runtime from outside by what it was given. */
#ifndef CELLAR_RUNTIME_SIM_WITNESS_H
#define CELLAR_RUNTIME_SIM_WITNESS_H

#include <cellar.h>
#include <glib.h>

typedef struct cellar_witness cellar_witness;

/* Each callback moves *clock_s on by what it would cost a game. `clock_s` may be NULL. */
cellar_witness *cellar_witness_new(double *clock_s);

/* After the world that it hosts has been closed. */
void cellar_witness_free(cellar_witness *witness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_witness, cellar_witness_free)

cellar_host cellar_witness_host(cellar_witness *witness);

/* What that host spends on one upload, and on activating entities. */
double cellar_witness_upload_s(uint64_t bytes);
double cellar_witness_activation_s(uint64_t entity_count);

/* Has that host take collision too. Each shape takes all that it is allowed. */
void cellar_witness_take_collision(cellar_host *host, const cellar_shape_allowance *allowance);

/* Learns the world's layers and trees. Call it before the first update, and when the world has
 * been placed elsewhere. */
void cellar_witness_survey(cellar_witness *witness, const cellar_world *world);

/* After each update. Of a new generation it learns the cells, and takes the runtime's word for how
 * many entities each has kept. */
void cellar_witness_keep_up(cellar_witness *witness);

/* Whether some part of a streamed layer is drawn by no cell, by two, or with a mesh or splats that
 * the host does not hold. `poses` are the viewers'. */
bool cellar_witness_sees_hole(cellar_witness *witness, const cellar_pose *poses, uint32_t count);

/* Whether something within the viewer's range is not active. */
bool cellar_witness_sees_late(const cellar_witness *witness, const cellar_pose *pose,
                              double range_m);

typedef struct cellar_testimony {
    uint64_t held_bytes;
    uint64_t active_entities;
    uint64_t triangles; /* In the draw list. */
    uint64_t splats;
    uint64_t state_hash; /* Of the cells drawn and the entities active, in any order. */
} cellar_testimony;

cellar_testimony cellar_witness_testify(const cellar_witness *witness);

#endif
