/* How far a cook has come, and whether it is still wanted. Threads: any may call these at once. */
#ifndef CELLAR_COOK_STEPS_PROGRESS_H
#define CELLAR_COOK_STEPS_PROGRESS_H

#include <gio/gio.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Work is counted in the time that one triangle of a big model takes. */
enum {
    CELLAR_WORK_PER_ASSET = 20000,
    CELLAR_WORK_PER_MODEL = 10000,
    CELLAR_WORK_PER_PLACEMENT = 20,
    CELLAR_WORK_PER_PROXY = 10000,
    CELLAR_WORK_PER_TILE = 200,
    CELLAR_WORK_PER_PAK = 5000,
};

/* Start from zero. `total` grows as work is discovered. */
typedef struct cellar_progress {
    _Atomic uint64_t done;
    _Atomic uint64_t total;
    const char *_Atomic stage;
    GCancellable *cancellable; /* Borrowed; may be NULL. */
} cellar_progress;

static inline void cellar_progress_expect(cellar_progress *progress, uint64_t work) {
    progress->total += work;
}

static inline void cellar_progress_finish(cellar_progress *progress, uint64_t work) {
    progress->done += work;
}

static inline bool cellar_progress_is_cancelled(const cellar_progress *progress) {
    return g_cancellable_is_cancelled(progress->cancellable);
}

#endif
