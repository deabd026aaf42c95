#include "runtime/link/pace.h"

#include "formats/link.h"

#include <math.h>

/* What a server assumes until it is told. */
static const double FIRST_BLOBS_PER_TICK = 9;

/* One slow blob is forgotten within a batch or two. */
static const double SAMPLE_WEIGHT = 0.125;

/* Below what a clock can tell. It keeps a mean apart from 0, which is "not measured". */
static const double MIN_SAMPLE_S = 1e-7;

/* An update makes some progress however small its budget, and a host may pause between frames. */
static const double MIN_FRAME_SHARE = 0.02;

void cellar_pace_note(double *mean_s, double sample_s) {
    const double weight = *mean_s > 0 ? SAMPLE_WEIGHT : 1;
    *mean_s += (fmax(sample_s, MIN_SAMPLE_S) - *mean_s) * weight;
}

double cellar_pace_blobs_per_tick(const cellar_pace *pace, uint32_t worker_count) {
    if (pace->decode_s == 0) {
        return FIRST_BLOBS_PER_TICK;
    }
    const double tick_s = CELLAR_LINK_TICK_MS / 1000.0;
    const double decoded = fmax(worker_count, 1) * tick_s / pace->decode_s;
    if (pace->upload_s == 0 || pace->frame_s == 0) {
        return decoded;
    }
    const double share = fmin(fmax(pace->budget_s / pace->frame_s, MIN_FRAME_SHARE), 1);
    return fmin(decoded, share * tick_s / pace->upload_s);
}
