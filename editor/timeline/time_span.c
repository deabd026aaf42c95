#include "editor/timeline/time_span.h"

#include <math.h>

/* A handful of frames. */
static const double MIN_LENGTH_S = 0.1;

double cellar_time_span_at(cellar_time_span span, double share) {
    return span.start_s + share * span.length_s;
}

double cellar_time_span_share(cellar_time_span span, double time_s) {
    return (time_s - span.start_s) / span.length_s;
}

static cellar_time_span keep_inside(cellar_time_span span, cellar_time_span whole) {
    const double latest_s = whole.start_s + whole.length_s - span.length_s;
    span.start_s = fmax(fmin(span.start_s, latest_s), whole.start_s);
    return span;
}

cellar_time_span cellar_time_span_zoom(cellar_time_span span, double share, double factor,
                                       cellar_time_span whole) {
    const double length_s = fmax(fmin(span.length_s / factor, whole.length_s), MIN_LENGTH_S);
    const double start_s = cellar_time_span_at(span, share) - share * length_s;
    return keep_inside((cellar_time_span){start_s, length_s}, whole);
}

cellar_time_span cellar_time_span_pan(cellar_time_span span, double share, cellar_time_span whole) {
    span.start_s = cellar_time_span_at(span, share);
    return keep_inside(span, whole);
}

double cellar_time_span_tick_s(cellar_time_span span, double count) {
    const double least_s = span.length_s / count;
    const double power_s = pow(10, floor(log10(least_s)));
    static const double STEPS[] = {1, 2, 5};
    for (unsigned i = 0; i < sizeof(STEPS) / sizeof(*STEPS); i++) {
        if (STEPS[i] * power_s >= least_s) {
            return STEPS[i] * power_s;
        }
    }
    return 10 * power_s;
}
