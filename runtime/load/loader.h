/* The loader: takes wanted resources from absent to decoded, in the order in which they are asked
 * for, merging neighbours into one read. It starts nothing that the budget has no room for. */
#ifndef CELLAR_RUNTIME_LOAD_LOADER_H
#define CELLAR_RUNTIME_LOAD_LOADER_H

#include "runtime/link/pace.h"
#include "runtime/load/residency.h"
#include "runtime/load/workers.h"
#include "runtime/report/recorder.h"
#include "runtime/report/watchdog.h"

/* Longer reads gain little, and hold up what becomes urgent meanwhile. */
enum { CELLAR_MAX_MERGED_BYTES = 256 << 10 };

/* What a request is for. A source with a queue of its own serves them in this order. */
typedef enum cellar_rank {
    CELLAR_RANK_BASE, /* Roots, and the next generation. */
    CELLAR_RANK_PLAY,
    CELLAR_RANK_ASSET,
    CELLAR_RANK_REFINEMENT, /* The most urgent. The others have the ranks up to the next. */
    CELLAR_RANK_AHEAD = 127,
} cellar_rank;

typedef enum cellar_load_stage {
    CELLAR_LOAD_FREE,
    CELLAR_LOAD_GATHERING,
    CELLAR_LOAD_WITH_SOURCE,
    CELLAR_LOAD_WITH_WORKERS,
} cellar_load_stage;

typedef struct cellar_load {
    cellar_job job; /* First, so that a finished job leads back here. */
    cellar_resource *resources[CELLAR_JOB_MAX_BLOBS];
    cellar_load_stage stage;
    cellar_cell_id cell; /* That asked first. */
    uint64_t bytes_done;
    double start_s;
    double progress_s; /* When it last got any further, by the world's clock. */
} cellar_load;

typedef struct cellar_loader {
    const cellar_settings *settings;
    bool is_blind;   /* No viewer draws. */
    uint32_t window; /* Reads that may be with the sources at once. */
    const cellar_clock *clock;
    cellar_residency *residency;
    cellar_watchdog *watchdog;
    cellar_recorder *recorder;
    /* Optional. Whether a blob whose pak is gone is tried again without being called a failure.
     * `asked` is the record by which it was read. */
    bool (*excuses_miss)(void *user, const cellar_resource *resource,
                         const cellar_blob_record *asked);
    void *excuse_user;
    cellar_workers workers;
    cellar_load *loads;
    uint32_t max_loads;
    uint32_t depth;     /* How many of them may be busy at present... */
    uint32_t min_depth; /* ...and at any time. */
    cellar_load *gathering;
    uint32_t busy_count;
    uint32_t with_source_count; /* Links apart. */
    uint32_t with_link_count;
    cellar_rank rank; /* Of the requests that are being made. */
    uint64_t request_count;
    cellar_pace pace;
    uint64_t busy_bytes;
    double now_s;
    double unpaid_bytes; /* Asked for beyond what the limit on bytes a second has allowed. */

    uint64_t bytes_read;
    uint64_t load_count;
    uint64_t reload_count;
    uint64_t failure_count;
} cellar_loader;

/* False when out of memory. */
bool cellar_loader_furnish(cellar_loader *loader, const cellar_origins *origins,
                           cellar_arena *arena);

/* Takes in what has finished, and drops what is no longer wanted or has stalled. */
void cellar_loader_collect(cellar_loader *loader, double now_s);

bool cellar_loader_is_full(const cellar_loader *loader);

/* Starts loading a resource that may load. Returns false if there is no room in the window or the
 * budget; ask for nothing less urgent then. Call cellar_loader_flush() after the last request. */
bool cellar_loader_request(cellar_loader *loader, cellar_resource *resource, cellar_cell_id cell);
void cellar_loader_flush(cellar_loader *loader);

/* Raises a resource that is loading to the present rank. */
void cellar_loader_promote(cellar_loader *loader, cellar_resource *resource);

/* Makes the resource absent, to be tried again later, and raises the alert. */
void cellar_loader_fail(cellar_loader *loader, cellar_resource *resource, cellar_cell_id cell,
                        const char *problem);

/* Fails a resource whose shape, as the host has made it, passes its allowance, and returns false.
 */
bool cellar_loader_admit_shape(cellar_loader *loader, cellar_resource *resource,
                               cellar_cell_id cell);

/* Ends every load, waiting for those that a worker has begun. */
void cellar_loader_abandon(cellar_loader *loader);

#endif
