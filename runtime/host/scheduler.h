/* The scheduler: gives the host its uploads and releases, a slice at a time, within the frame's
 * budget. Each kind of work gets one slice however late it is, so that none can starve. */
#ifndef CELLAR_RUNTIME_HOST_SCHEDULER_H
#define CELLAR_RUNTIME_HOST_SCHEDULER_H

#include "formats/manifest.h"
#include "runtime/load/loader.h"

typedef struct cellar_scheduler {
    const cellar_host *host;
    const cellar_clock *clock;
    cellar_residency *residency;
    cellar_loader *loader;
    cellar_watchdog *watchdog;
    cellar_recorder *recorder;
    double deadline_s;
    double slice_start_s;
    uint64_t last_ticket;
    uint64_t arrival_count; /* Resources that have become resident. */
} cellar_scheduler;

void cellar_scheduler_begin_slice(cellar_scheduler *scheduler);

/* Tells the watchdog how long it took the host to do `what`. Returns whether time is left. */
bool cellar_scheduler_end_slice(cellar_scheduler *scheduler, const char *what);

/* Of a cached resource, as one slice. Returns whether time is left. */
bool cellar_scheduler_release(cellar_scheduler *scheduler, cellar_resource *resource);

/* Releases the least recently wanted resources for as long as memory is crowded. */
void cellar_scheduler_evict(cellar_scheduler *scheduler);

/* Hands decoded resources over, and drops those that are no longer wanted. `coming` is the
 * manifest of an heir that is loading, or NULL. */
void cellar_scheduler_upload(cellar_scheduler *scheduler, const cellar_manifest *manifest,
                             const cellar_manifest *coming);

/* False if no such ticket is open. */
bool cellar_scheduler_finish(cellar_scheduler *scheduler, uint64_t ticket, bool succeeded);

/* Makes every resource absent, without waiting for the host. No cell may be held. */
void cellar_scheduler_empty(cellar_scheduler *scheduler);

#endif
