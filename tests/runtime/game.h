/* A game on a virtual clock, whose host and allocator misbehave on request and check every call. */
#ifndef CELLAR_TESTS_RUNTIME_GAME_H
#define CELLAR_TESTS_RUNTIME_GAME_H

#include "runtime/sim/disk.h"
#include "runtime/sim/witness.h"

typedef struct game {
    /* Set these before opening; the shares may be changed at any time. */
    cellar_settings settings;
    cellar_disk_model disk_model;
    bool threaded;
    double later_share;   /* Of uploads and releases: finished some frames later. */
    double refused_share; /* Of uploads of textures. */
    double failed_allocation_share;
    double activation_s; /* What each entity costs, beyond the witness's own figure. */
    bool stuck;          /* Reads begin, and get nowhere. */

    cellar_world *world;
    cellar_viewer_id viewer;
    cellar_pose pose;
    cellar_stats stats;
    cellar_witness *witness;
    double clock_s;
    uint32_t alert_counts[CELLAR_ALERT_LINK_LOST + 1];
    cellar_alert last_alerts[CELLAR_ALERT_LINK_LOST + 1];
    gssize allocated_bytes;
    gint allocation_count;
    uint64_t data_bytes;
    char inn_keeper[8];
    cellar_result nested_result; /* Of an update called from a callback. */

    cellar_host inner_host;
    cellar_source inner_source;
    cellar_source *folder;
    cellar_disk *disk;
    GRand *random;
    GArray *tickets;
    GArray *texture_mips; /* By handle - 1: the finest mip that the host has. */
} game;

/* Returns the result of cellar_world_open(). Close the game either way. */
cellar_result game_open(game *self, const char *path);

/* Asserts that nothing is left allocated, held or active. */
void game_close(game *self);

void game_move(game *self, double x, double y, double z);
void game_frame(game *self);
void game_settle(game *self);
uint64_t game_min_memory(const char *path);

#endif
