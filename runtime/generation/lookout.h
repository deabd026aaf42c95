/* Notices that a manifest has been replaced, by having a worker read its header now and then.
 * It goes through the sources, so it needs no file watcher and works for any of them. */
#ifndef CELLAR_RUNTIME_GENERATION_LOOKOUT_H
#define CELLAR_RUNTIME_GENERATION_LOOKOUT_H

#include "runtime/load/workers.h"

/* Tells one manifest file from another: its header holds the checksum of the rest. */
typedef struct cellar_manifest_stamp {
    uint64_t hash;
    uint64_t file_bytes;
} cellar_manifest_stamp;

/* `bytes` holds the whole file. A link's is stamped by its hash, which is what its server names. */
cellar_manifest_stamp cellar_manifest_stamp_make(const cellar_origin *origin, const void *bytes,
                                                 uint64_t file_bytes);

/* One stamp for all the origins. */
cellar_manifest_stamp cellar_manifest_stamps_sum(const cellar_manifest_stamp *stamps,
                                                 uint32_t count);

typedef struct cellar_lookout {
    const cellar_origins *origins;
    cellar_workers *workers;
    cellar_follow mode;
    cellar_manifest_stamp *stamps; /* By origin, as last read. The worker's while it has a task. */
    cellar_manifest_stamp seen;    /* Their sum. */
    bool is_asked;                 /* For a look at every origin, which has not begun. */
    bool is_awaited;
    bool is_looking;
    bool is_stale;     /* The look under way began before the one that is awaited was asked for. */
    bool is_answering; /* The look under way was asked for. */
    bool has_failed;   /* It could not read a manifest that is there. */
    bool owes_answer; /* One that was asked for has failed, and is repeated when the next is due. */
    double next_s;    /* By the world's clock. */
    double begun_s;   /* This and the next are by the loader's time. */
    double answered_s; /* When the last look that was asked for, and has ended, began. */
} cellar_lookout;

/* Starts a look if one is asked for or due. The workers must have no other task. */
void cellar_lookout_start(cellar_lookout *lookout, double clock_s, double loader_s);

/* Takes in a look that has ended. */
void cellar_lookout_collect(cellar_lookout *lookout);

/* Asks for a look, and sets `is_awaited` until one that began after this call has ended. */
void cellar_lookout_await(cellar_lookout *lookout);

#endif
