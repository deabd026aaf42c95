/* A take: one flight, with its trace and what that shows. It never changes, so threads may share
 * it. Making or saving one is slow, and needs no GTK: do it in a worker. */
#ifndef CELLAR_EDITOR_TIMELINE_FLIGHT_TAKE_H
#define CELLAR_EDITOR_TIMELINE_FLIGHT_TAKE_H

#include "editor/session/venue.h"
#include "runtime/sim/review.h"

#include <gio/gio.h>

/* Over two hours of a game with one viewer. */
enum { CELLAR_TAKE_MAX_TRACE_BYTES = 256 << 20 };

typedef struct cellar_take {
    char *name;
    cellar_recording *recording;
    cellar_review review;
    GPtrArray *warnings; /* Of texts, ended by NULL. */
} cellar_take;

/* What a replay changes. A field left zero stays as it was. */
typedef struct cellar_what_if {
    uint64_t memory_bytes;
    uint64_t triangles;
    uint64_t splats;
    uint64_t disk_bytes_per_s;
    double range_m;
} cellar_what_if;

/* Flies a route on the venue's modelled disk. */
cellar_take *cellar_take_fly(const cellar_route *route, const char *name, const cellar_venue *venue,
                             GCancellable *cancellable, GError **error);

/* Opens a trace, or flies a route's file. */
cellar_take *cellar_take_open(const char *path, const cellar_venue *venue,
                              GCancellable *cancellable, GError **error);

cellar_take *cellar_take_replay(const cellar_take *take, const cellar_what_if *changes,
                                GCancellable *cancellable, GError **error);

cellar_take *cellar_take_ref(cellar_take *take);
void cellar_take_unref(cellar_take *take);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_take, cellar_take_unref)

/* NULL for a game that never placed a viewer. */
const cellar_route *cellar_take_get_route(const cellar_take *take);

/* The conditions under which its play began, with defaults filled in. */
cellar_what_if cellar_take_get_conditions(const cellar_take *take);

/* Both replace the file in one step. */
bool cellar_take_save_route(const cellar_take *take, const char *path, GError **error);
bool cellar_take_save_trace(const cellar_take *take, const char *path, GError **error);

#endif
