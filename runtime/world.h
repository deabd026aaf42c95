/* The world: the units of the runtime, wired together. world.c opens, changes and closes it,
 * frame.c updates it, and queries.c and ground.c look into it. */
#ifndef CELLAR_RUNTIME_WORLD_H
#define CELLAR_RUNTIME_WORLD_H

#include "runtime/draw/cut.h"
#include "runtime/draw/detached.h"
#include "runtime/generation/reload.h"
#include "runtime/generation/succession.h"
#include "runtime/host/play.h"
#include "runtime/port/port.h"
#include "runtime/provider/roaming.h"
#include "runtime/viewers.h"

struct cellar_world {
    cellar_allocator allocator;
    cellar_host host;
    cellar_shape_allowance shape_allowance; /* The host's. */
    cellar_clock clock;
    cellar_origins origins;
    cellar_settings settings;
    cellar_world_placement placement; /* Of the settings. */
    cellar_arena arena;
    cellar_dry_run dry_run;
    cellar_recorder *recorder; /* NULL unless a trace is being recorded. */
    cellar_port *port;         /* NULL unless it has a debug port. */

    cellar_viewers viewers;
    cellar_residency residency;
    cellar_watchdog watchdog;
    cellar_loader loader;
    cellar_scheduler scheduler;
    cellar_generation *generation;
    cellar_succession succession;
    cellar_roaming *roaming; /* With a provider, or else... */
    cellar_reload *reload;   /* ...this. */
    cellar_model_cut cut;
    cellar_detached detached;
    cellar_play play;

    uint64_t min_memory_bytes;
    bool in_callback;
    bool needs_plan;
    bool planned_at_rest;
    bool is_trembling;   /* The viewers have moved in this update, and are getting nowhere. */
    bool has_teleported; /* The links have not been told. */
    bool has_been_ready; /* Before that is the loading screen, where nothing is late. */

    /* The game's clock is counted from the first update, so that floats can hold it. */
    double first_update_s;
    double now_s;
    double paused_s;      /* The real time for which it has stood still. */
    double last_update_s; /* By the world's clock. */
    double rest_s;        /* When the viewers will have been still for long enough. */
    double calm_s;        /* When they will have done no more than tremble for as long. */
    uint32_t urgent_cell;

    /* Of the last update. */
    double update_ms;
    bool settled;
    bool late;
    bool play_ready;
    bool play_caught_up;
};

/* Whether this thread is inside a callback, or a worker's hook: the world must not be changed. */
bool cellar_world_is_calling(const cellar_world *world);

/* False for NULL, and on a worker, which would read what the frame is writing. */
bool cellar_world_may_be_asked(const cellar_world *world);

/* CELLAR_OK unless it is NULL, or inside a callback. */
cellar_result cellar_world_check_changeable(const cellar_world *world);

/* For the world's generation, in all the memory that the tables leave. */
cellar_plan_input cellar_world_plan_input(const cellar_world *world, bool at_rest);

#endif
