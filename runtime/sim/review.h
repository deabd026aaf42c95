/* A trace laid out to be looked at. Its clock and its frames count from the end of the loading
 * screen, so that two flights of one route line up. */
#ifndef CELLAR_RUNTIME_SIM_REVIEW_H
#define CELLAR_RUNTIME_SIM_REVIEW_H

#include "runtime/sim/history.h"
#include "runtime/sim/recording.h"

/* The frame of a game at 60 a second. */
#define CELLAR_FRAME_BUDGET_MS (1000.0F / 60)

typedef enum cellar_total {
    CELLAR_TOTAL_LOADING_MS,
    CELLAR_TOTAL_LATE_FRAMES, /* This and the next: after the loading screen. */
    CELLAR_TOTAL_COARSE_FRAMES,
    CELLAR_TOTAL_ALERTS,
    CELLAR_TOTAL_MEMORY_PEAK_BYTES, /* As the updates left it. */
    CELLAR_TOTAL_TRIANGLES_PEAK,
    CELLAR_TOTAL_SPLATS_PEAK,
    CELLAR_TOTAL_READ_BYTES,
    CELLAR_TOTAL_COUNT,
} cellar_total;

typedef struct cellar_review {
    cellar_history *history;
    cellar_route *route; /* Of the poses that it holds; NULL if there were none. */
    uint64_t totals[CELLAR_TOTAL_COUNT];
} cellar_review;

/* The result does not borrow the recording. */
cellar_review cellar_review_make(const cellar_recording *recording);
void cellar_review_clear(cellar_review *review);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_review, cellar_review_clear)

/* What a timeline shows of one frame. `last` is the frame before it, or NULL if that is unknown. */
cellar_levels cellar_review_levels(const cellar_trace_frame *frame, const cellar_trace_frame *last,
                                   uint64_t read_bytes, uint64_t memory_budget_bytes);
uint64_t cellar_review_memory_bytes(const cellar_trace_frame *frame);

#endif
