/* How much one client may be sent, and when. It has no clock, socket or allocation of its own. */
#ifndef CELLAR_COOK_SERVE_FLOW_H
#define CELLAR_COOK_SERVE_FLOW_H

#include <stdbool.h>
#include <stdint.h>

enum {
    CELLAR_FLOW_WINDOW_BATCHES = 10,
    /* Fills 80 MB/s at a round trip of 100 ms, and holds any one blob. */
    CELLAR_FLOW_WINDOW_BYTES = 8 << 20,
};

typedef struct cellar_flow_batch {
    uint64_t bytes;
    int64_t sent_us;
} cellar_flow_batch;

typedef struct cellar_flow {
    double blobs_per_tick;
    double credit_blobs;
    uint64_t sent_count; /* Of batches, like the next. */
    uint64_t acknowledged_count;
    int64_t acknowledged_us;
    uint64_t outstanding_bytes;
    cellar_flow_batch outstanding[CELLAR_FLOW_WINDOW_BATCHES]; /* A ring. */
} cellar_flow;

/* The most that the next batch may hold. Both are 0 while the window is full. */
typedef struct cellar_flow_allowance {
    uint32_t blobs;
    uint64_t bytes;
} cellar_flow_allowance;

cellar_flow cellar_flow_start(void);
void cellar_flow_tick(cellar_flow *flow);
cellar_flow_allowance cellar_flow_allow(const cellar_flow *flow);

/* Counts a batch that an allowance covered, and returns its number. */
uint64_t cellar_flow_send(cellar_flow *flow, uint32_t blobs, uint64_t bytes, int64_t now_us);

/* Refuses, and changes nothing, unless `number` is that of the oldest outstanding batch. */
bool cellar_flow_acknowledge(cellar_flow *flow, uint64_t number, double blobs_per_tick,
                             int64_t now_us);

/* A batch's time runs from when it became the oldest, so a slow line is not taken for a dead one.
 */
bool cellar_flow_has_timed_out(const cellar_flow *flow, int64_t now_us, int64_t limit_us);

#endif
