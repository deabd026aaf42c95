/* A game's engine as the runtime's host. It keeps its own books of what it holds, fails the test on
 * any call that breaks the header's rules, and is as tardy and as choosy as the header allows. */
#ifndef CELLAR_TESTS_SIMULATION_ENGINE_H
#define CELLAR_TESTS_SIMULATION_ENGINE_H

#include "tests/runtime/simulation/machine.h"
#include "tests/runtime/simulation/realm.h"
#include "tests/runtime/simulation/space.h"
#include "tests/runtime/simulation/stock.h"

/* The shares end with the machine's faults. */
typedef struct engine_habits {
    bool keep_bytes;
    bool whole_chains; /* Only with `keep_bytes`. */
    bool collides;
    bool lacks_splats;
    uint32_t filter_stride; /* It passes over every so-manieth entity; 0: none. */
    double call_s;          /* What each callback costs. */
    double later_share;
    double refused_share;
    double finish_share; /* Of its open tickets, those that it ends before a frame. */
} engine_habits;

typedef enum holding_kind { HOLDING_MESH, HOLDING_TEXTURE, HOLDING_DATA } holding_kind;

/* A mesh, texture or data asset; splats count as a mesh. Its handle is its place in `holdings`,
 * from 1. */
typedef struct holding {
    holding_kind kind;
    uint32_t source; /* The mesh's blob and revision, the texture or the asset. */
    GArray *uploads; /* Those that have not been released, oldest first. */
} holding;

typedef struct engine {
    machine *machine;
    engine_habits habits;
    bool may_be_called;
    uint64_t call_count;
    uint64_t charged_bytes; /* By the runtime's own figures, of all that it holds. */
    uint64_t active_count;
    uint64_t play_digest;             /* Of all activations and deactivations, in their order. */
    uint64_t active[REALM_MAX_CELLS]; /* A bit for each of a cell's entities. */
    uint8_t revisions[REALM_MAX_CELLS][STOCK_MAX_ENTITIES]; /* As they were activated. */

    space *space;

    dice chance;
    GArray *holdings;
    GArray *tickets;
    GHashTable *handles; /* Of what it holds now, by kind and source. */
} engine;

/* Completes an engine whose machine and habits are set. */
void engine_start(engine *self, uint32_t seed);
void engine_stop(engine *self);
cellar_host engine_host(engine *self);

void engine_finish_tickets(engine *self, cellar_world *world);

/* Brackets a reset or a close, in which tickets are void. The second asserts that all is gone. */
void engine_begin_emptying(engine *self);
void engine_end_emptying(engine *self);

/* The blob of a mesh that is whole and not being released. Any other handle fails the test. */
uint32_t engine_mesh_blob(const engine *self, cellar_handle mesh);
uint32_t engine_mesh_revision(const engine *self, cellar_handle mesh);

/* The finest whole mip of this texture, which must be held under this handle. */
uint32_t engine_finest_mip(const engine *self, cellar_handle handle, uint32_t texture);

/* The bits of `active` once the cell has been offered in full. */
uint64_t engine_accepted(const engine *self, uint32_t cell);

#endif
