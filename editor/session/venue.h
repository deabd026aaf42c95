/* A world with its budgets and a modelled disk: where a route is flown, or an audit is made. It
 * holds its own copies, so a worker may have one. */
#ifndef CELLAR_EDITOR_SESSION_VENUE_H
#define CELLAR_EDITOR_SESSION_VENUE_H

#include "runtime/sim/disk.h"
#include "runtime/sim/options.h"

typedef struct cellar_venue {
    char *cooked_path;
    cellar_stream_options options;
    cellar_disk_model disk;
} cellar_venue;

cellar_venue cellar_venue_copy(const cellar_venue *venue);

void cellar_venue_clear(cellar_venue *venue);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_venue, cellar_venue_clear)

#endif
