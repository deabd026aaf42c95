#include "preview/fog.h"

#include <math.h>

/* Slow enough that the brief loads of an ordinary flight hardly show. */
static const double CLOSING_S = 1.2;
static const double LIFTING_S = 0.6;
static const double DRIFTING_S = 0.4;
/* The clear distance is zero inside a coarse cell, and one must still see where one is going. */
static const double NEAREST_M = 120;
static const double NEAREST_PER_CLEARANCE = 3;
/* A smaller change of the distance, as a share of it, is not worth a frame. */
static const double VISIBLE_DRIFT = 0.01;

bool cellar_fog_advance(cellar_fog *fog, double clear_distance_m, double clearance_m,
                        double elapsed_s) {
    const cellar_fog before = *fog;
    if (isinf(clear_distance_m)) {
        fog->strength = fmax(0, fog->strength - elapsed_s / LIFTING_S);
        return before.strength > 0;
    }

    const double nearest_m = fmax(NEAREST_M, clearance_m * NEAREST_PER_CLEARANCE);
    const double wanted_m = fmax(clear_distance_m, nearest_m);
    if (before.strength == 0) {
        fog->start_m = wanted_m;
    } else if (fabs(wanted_m / fog->start_m - 1) > VISIBLE_DRIFT) {
        fog->start_m *= pow(wanted_m / fog->start_m, 1 - exp(-elapsed_s / DRIFTING_S));
    }
    fog->strength = fmin(1, fog->strength + elapsed_s / CLOSING_S);
    return fog->strength != before.strength || fog->start_m != before.start_m;
}
