/* Reads the manifests of a new cook and makes an heir of them, within an allowance of memory.
 * What that takes is not known until it is done, so the allowance is charged first, and the
 * allocator refuses to pass it. */
#ifndef CELLAR_RUNTIME_GENERATION_RECOOK_H
#define CELLAR_RUNTIME_GENERATION_RECOOK_H

#include "runtime/generation/lookout.h"
#include "runtime/generation/overlap.h"

typedef struct cellar_recook {
    /* Set these before building. */
    const cellar_manifest_stamp *in_use; /* By origin, for the world's generation. */
    cellar_manifest_stamp *stamps;       /* By origin; each is replaced as its manifest is read. */
    cellar_meter meter;

    cellar_error error;
    bool is_new; /* It was built, and differs from the world's generation. */
    cellar_overlap overlap;
    struct cellar_manifest_copy *copies; /* For the trace, of those that have changed. */
} cellar_recook;

/* On a worker, into the world's other generation, which is an empty heir. */
void cellar_recook_build(cellar_recook *recook, cellar_world *world);

/* Adds the manifests that have changed to the trace. */
void cellar_recook_record(const cellar_recook *recook, cellar_recorder *recorder);

#endif
