/* One opening of a random world by a simulated game. Every frame of it is judged. */
#ifndef CELLAR_TESTS_SIMULATION_SESSION_H
#define CELLAR_TESTS_SIMULATION_SESSION_H

#include "tests/runtime/simulation/engine.h"

enum { SESSION_MAX_PLAYERS = 4 };

/* In the cooked world's space; the session places it before the runtime is told. */
typedef struct player {
    bool present;
    cellar_viewer_desc desc;
    cellar_pose pose;
} player;

typedef struct prop {
    uint32_t flags; /* CELLAR_OVERRIDE_* */
    double position[3];
} prop;

/* All that a game has told the runtime. */
typedef struct situation {
    cellar_settings settings;
    player players[SESSION_MAX_PLAYERS];
    bool triggered[REALM_MAX_LAYERS];
    bool hidden[REALM_MAX_LAYERS];
    prop props[REALM_MAX_DYNAMICS]; /* As the manifest's dynamics. */
    bool holds_prop;
} situation;

/* A cell's splat batches, as they were last listed. */
typedef struct splat_sighting {
    uint64_t frame;
    cellar_cell_id id;
    uint64_t draws_revision;
    uint64_t revision;
    uint64_t digest;
} splat_sighting;

typedef struct session {
    machine machine; /* Set its first fields, and the engine's habits, before opening. */
    engine engine;
    situation wanted; /* Change it freely: each frame passes on what is new. */
    double budget_ms;
    bool is_mounted;     /* Over itself, so that each layer is replaced by its equal. */
    double recook_share; /* Of the script's frames: those before which it is cooked again. */

    cellar_world *world;
    GPtrArray *editions; /* The archives of those cooks. */
    uint32_t generation;
    uint32_t edition; /* The one that is drawn. */
    uint64_t min_memory_bytes;
    double game_s;
    cellar_stats stats;
    situation told;
    cellar_viewer_id viewers[SESSION_MAX_PLAYERS];
    player heeded[SESSION_MAX_PLAYERS]; /* As they were when last not frozen. */
    cellar_cell_id cell_ids[REALM_MAX_CELLS];
    GHashTable *cell_indices;
    bool drawn[REALM_MAX_CELLS];
    bool layer_was_drawn[REALM_MAX_LAYERS];
    uint64_t draws_revision;
    splat_sighting sightings[REALM_MAX_CELLS];
    bool lost_pak_was_named;
} session;

/* The machine's faults begin once the world is open. */
void session_open(session *self, uint32_t seed);

/* Asserts that nothing is left allocated, held or active. */
void session_close(session *self);
void session_reset(session *self);

/* Replaces the folder's files with those of the next edition, and tells nobody. */
void session_recook(session *self, uint32_t seed);

/* Moves both clocks on, and updates. A lockstep game repeats that until play has caught up. */
void session_frame(session *self, double elapsed_s);

/* Ends the faults, stops the players and runs until nothing is left to do. */
void session_settle(session *self);

bool session_is_up_to_date(const session *self);
uint32_t session_cell_index(const session *self, cellar_cell_id id);
double session_scale(const session *self);
void session_place(const session *self, const double point[3], double out[3]);

#endif
