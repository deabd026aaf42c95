/* Random routes that try to be late: sharp turns, reversals, stops and sudden starts, dives from
 * outside the world, and steps over the thresholds of zones. */
#ifndef CELLAR_TESTS_AUDIT_WANDER_H
#define CELLAR_TESTS_AUDIT_WANDER_H

#include "formats/manifest.h"
#include "runtime/sim/route.h"

/* It never goes faster than that, and takes about `duration_s`. The caller frees it. */
cellar_route *wander_make(GRand *random, const cellar_manifest *manifest, double range_m,
                          double speed_m_per_s, double duration_s);

#endif
