/* A world on the modelled disk, with one viewer and a host that keeps a diary of its entities. */
#ifndef CELLAR_TESTS_RUNTIME_FEATURES_RIG_H
#define CELLAR_TESTS_RUNTIME_FEATURES_RIG_H

#include "runtime/sim/disk.h"
#include "tests/runtime/town.h"

typedef struct rig {
    /* Set these before opening. */
    cellar_settings settings;
    cellar_disk_model disk_model;
    cellar_host host; /* Its `user` becomes the rig, and its entity callbacks the diary's. */
    const cellar_trace_sink *trace;
    const char *mount; /* A cooked folder, read without the modelled disk. */

    cellar_world *world;
    cellar_viewer_id viewer;
    cellar_stats stats;
    cellar_source *folder;
    cellar_disk *disk;
    double clock_s;
    double game_s;
    GString *diary;
    double inn_transform[12];
    uint32_t alert_counts[CELLAR_ALERT_GROWTH + 1];
} rig;

void rig_open(rig *self, const char *path);
void rig_close(rig *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rig, rig_close)

/* It looks along X, forward if `facing` is positive. */
void rig_move(rig *self, double x, double y, double z, double facing);

/* One update, with the game's clock as it stands. */
void rig_update(rig *self);

void rig_frame(rig *self);
void rig_settle(rig *self);

/* The names of the cells for which `pick` holds, a line each. It lives until the test ends. */
const char *rig_list(const rig *self, bool (*pick)(const cellar_cell_info *cell));

#endif
