/* A modelled disk in front of a real source: real bytes, arriving on a virtual clock. */
#ifndef CELLAR_RUNTIME_SIM_DISK_H
#define CELLAR_RUNTIME_SIM_DISK_H

#include <cellar.h>
#include <glib.h>

#define CELLAR_DISK_DEFAULT_BYTES_PER_S (UINT64_C(200) << 20)
#define CELLAR_DISK_DEFAULT_LATENCY_MS 1.0
#define CELLAR_DISK_DEFAULT_MODEL                                        \
    ((cellar_disk_model){.bytes_per_s = CELLAR_DISK_DEFAULT_BYTES_PER_S, \
                         .latency_ms = CELLAR_DISK_DEFAULT_LATENCY_MS})

/* Past these, simulating the wait itself would take too long. */
enum { CELLAR_DISK_MIN_BYTES_PER_S = 1024, CELLAR_DISK_MAX_LATENCY_MS = 10000 };

/* Reads wait out their latency side by side, and then take turns at the rate. */
typedef struct cellar_disk_model {
    uint64_t bytes_per_s; /* Above zero. */
    double latency_ms;
    double fault_share; /* Of the reads of blobs, those that fail. */
    uint32_t seed;
} cellar_disk_model;

typedef struct cellar_disk cellar_disk;

/* Borrows `files` and the clock, which a blocking read moves on. For one thread. */
cellar_disk *cellar_disk_new(const cellar_disk_model *model, const cellar_source *files,
                             double *clock_s);
void cellar_disk_free(cellar_disk *disk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_disk, cellar_disk_free)

cellar_source cellar_disk_source(cellar_disk *disk);

/* Other files on the same disk, likewise borrowed. If all come this way, its own may be NULL. */
cellar_source cellar_disk_share(cellar_disk *disk, const cellar_source *files);

#endif
