/* What a simulated game runs on: a clock, a heap and a disk, which fail on request. */
#ifndef CELLAR_TESTS_SIMULATION_MACHINE_H
#define CELLAR_TESTS_SIMULATION_MACHINE_H

#include "tests/runtime/simulation/archive.h"
#include "tests/runtime/simulation/dice.h"

#include <cellar.h>

/* Workers read these, so they are set before opening; `healed` ends all but the lost pak. */
typedef struct machine_faults {
    double failed_allocation_share;
    double failed_read_share;
    double corrupt_read_share;
    double stalled_read_share; /* This and the next: of a polled disk. */
    double max_read_s;
    const char *lost_pak;
} machine_faults;

typedef struct machine {
    const archive *world;
    _Atomic(const archive *) published; /* The edition whose files are on the disk. */
    machine_faults faults;
    bool polled;     /* Reads are begun and polled, where otherwise they block. */
    uint32_t window; /* Above zero. */
    atomic_bool healed;

    double clock_s;
    _Atomic int64_t heap_bytes;
    _Atomic uint64_t allocation_count;
    _Atomic uint64_t read_count;
    int64_t copied_bytes; /* What the host has copied for itself. */
    int64_t peak_bytes;   /* Of the heap and those copies, unless `threaded`. */
    bool threaded;

    dice heap_chance;
    dice disk_chance;
    GArray *reads; /* Those being polled. */
} machine;

/* Completes a machine whose first fields are set. */
void machine_start(machine *self, uint32_t seed);

/* Asserts that nothing is left allocated, and no read under way. */
void machine_stop(machine *self);

/* While set, a blocking read or a measure on the calling thread fails the test. */
void machine_forbid_blocking(bool forbidden);

cellar_clock machine_clock(machine *self);
cellar_allocator machine_allocator(machine *self);
cellar_source machine_source(machine *self);

#endif
