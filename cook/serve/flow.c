#include "cook/serve/flow.h"

#include "formats/link.h"

#include <assert.h>
#include <math.h>

static const double FIRST_BLOBS_PER_TICK = 9;
static const double MIN_BLOBS_PER_TICK = 0.1;

/* Ten tenths add up to a hair under one. */
static const double ROUNDING_BLOBS = 1e-9;

static uint64_t outstanding_count(const cellar_flow *flow) {
    return flow->sent_count - flow->acknowledged_count;
}

static const cellar_flow_batch *oldest_batch(const cellar_flow *flow) {
    return &flow->outstanding[flow->acknowledged_count % CELLAR_FLOW_WINDOW_BATCHES];
}

static bool is_window_full(const cellar_flow *flow) {
    /* Until a client has answered, nothing is known of what it can take. */
    const uint64_t window = flow->acknowledged_count == 0 ? 1 : CELLAR_FLOW_WINDOW_BATCHES;
    return outstanding_count(flow) >= window || flow->outstanding_bytes >= CELLAR_FLOW_WINDOW_BYTES;
}

static double max_credit(const cellar_flow *flow) {
    return fmax(flow->blobs_per_tick, 1);
}

cellar_flow cellar_flow_start(void) {
    return (cellar_flow){.blobs_per_tick = FIRST_BLOBS_PER_TICK, .credit_blobs = 1};
}

void cellar_flow_tick(cellar_flow *flow) {
    if (!is_window_full(flow)) {
        flow->credit_blobs = fmin(flow->credit_blobs + flow->blobs_per_tick, max_credit(flow));
    }
}

cellar_flow_allowance cellar_flow_allow(const cellar_flow *flow) {
    if (is_window_full(flow)) {
        return (cellar_flow_allowance){0};
    }
    return (cellar_flow_allowance){
        .blobs = (uint32_t)(flow->credit_blobs + ROUNDING_BLOBS),
        .bytes = CELLAR_FLOW_WINDOW_BYTES - flow->outstanding_bytes,
    };
}

uint64_t cellar_flow_send(cellar_flow *flow, uint32_t blobs, uint64_t bytes, int64_t now_us) {
    assert(!is_window_full(flow));
    flow->outstanding[flow->sent_count % CELLAR_FLOW_WINDOW_BATCHES] =
        (cellar_flow_batch){.bytes = bytes, .sent_us = now_us};
    flow->outstanding_bytes += bytes;
    /* The rate may have fallen since the allowance was given. */
    flow->credit_blobs = fmax(flow->credit_blobs - blobs, 0);
    flow->sent_count++;
    return flow->sent_count;
}

static double clamp_rate(double blobs_per_tick) {
    if (isnan(blobs_per_tick)) {
        return MIN_BLOBS_PER_TICK;
    }
    return fmin(fmax(blobs_per_tick, MIN_BLOBS_PER_TICK), CELLAR_LINK_MAX_BATCH_BLOBS);
}

bool cellar_flow_acknowledge(cellar_flow *flow, uint64_t number, double blobs_per_tick,
                             int64_t now_us) {
    if (outstanding_count(flow) == 0 || number != flow->acknowledged_count + 1) {
        return false;
    }
    flow->outstanding_bytes -= oldest_batch(flow)->bytes;
    flow->acknowledged_count++;
    flow->acknowledged_us = now_us;

    flow->blobs_per_tick = clamp_rate(blobs_per_tick);
    flow->credit_blobs = fmin(flow->credit_blobs, max_credit(flow));
    if (outstanding_count(flow) == 0) {
        flow->credit_blobs = fmax(flow->credit_blobs, 1);
    }
    return true;
}

bool cellar_flow_has_timed_out(const cellar_flow *flow, int64_t now_us, int64_t limit_us) {
    return outstanding_count(flow) > 0 && now_us - oldest_batch(flow)->sent_us >= limit_us &&
           now_us - flow->acknowledged_us >= limit_us;
}
