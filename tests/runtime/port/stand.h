/* A game with its debug port on, and those who connect to it, all turned by the test's thread. */
#ifndef CELLAR_TESTS_RUNTIME_PORT_STAND_H
#define CELLAR_TESTS_RUNTIME_PORT_STAND_H

#include "runtime/sim/port_client.h"

#include <gio/gio.h>

#define STAND_BUDGET_MS 8.0

typedef struct stand {
    cellar_world *world;
    cellar_viewer_id viewer;
    double now_s;
    bool rests; /* It updates only when cellar_world_poll() says so. */
    GThread *thread;
    gssize allocated_bytes;
    gint frame_allocation_count; /* Made on the test's thread. */
} stand;

/* With a viewer at the origin. Returns the message of a failure, or NULL. Close it either way. */
char *stand_open(stand *self, cellar_world_desc desc);

/* Asserts that nothing is left allocated. */
void stand_close(stand *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stand, stand_close)

cellar_stats stand_stats(const stand *self);
void stand_update(stand *self);
void stand_settle(stand *self);

/* A frame, unless `self` is NULL, and a turn of the main loop. It fails once the deadline is past.
 */
void stand_turn(stand *self, gint64 deadline_us);

#define stand_run_until(self, condition)                                   \
    do {                                                                   \
        const gint64 end_us = g_get_monotonic_time() + G_TIME_SPAN_MINUTE; \
        while (!(condition)) {                                             \
            stand_turn(self, end_us);                                      \
        }                                                                  \
    } while (0)

typedef struct watcher {
    cellar_port_client *client;
    cellar_port_state state;
    const cellar_snapshot *snapshot;
    uint32_t snapshot_count;
    uint32_t incident_count;
    uint32_t loss_count;
    char *refusal;
} watcher;

void watcher_open(watcher *self, const char *address, const char *token);
void watcher_close(watcher *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(watcher, watcher_close)

/* Of its last snapshot; -1 before the first. */
double watcher_budget(const watcher *self, cellar_port_budget budget);
void watcher_change(watcher *self, cellar_port_budget budget, double value);

/* A connection that says only what the test has it say. */
GSocket *caller_connect(const stand *game);
void caller_send(GSocket *caller, const void *bytes, size_t size);
void caller_greet(GSocket *caller, uint64_t features);

/* Adds what has come to `heard`. Returns whether the game has hung up. */
bool caller_is_dropped(GSocket *caller, GByteArray *heard);

#endif
