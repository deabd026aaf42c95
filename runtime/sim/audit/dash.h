/* A dash is the worst that a viewer can do to a cell: it rests just short of where the cell would
 * be loaded, waits until the disk is busiest, and then goes straight at it. */
#ifndef CELLAR_RUNTIME_SIM_AUDIT_DASH_H
#define CELLAR_RUNTIME_SIM_AUDIT_DASH_H

#include "runtime/sim/audit/rig.h"

/* What passes, at most, between the start of a dash and all at its end being active. */
typedef struct cellar_delay {
    double detail_s;
    double latency_s;
    double play_s;
    double activation_s;
} cellar_delay;

typedef struct cellar_dash {
    double start[3];
    double direction[3]; /* Of length 1. */
    double length_m;
    uint32_t cell;
    uint32_t wait_frames;
    bool lacks_memory; /* The cell is not loaded earlier because it does not fit. */
    bool enters_zone;
    uint64_t zone_entities; /* Of zones: those that fall due on the way. */
    cellar_delay delay;
    double speed_m_per_s; /* At which it turns late: first a lower bound, later as timed. */
} cellar_dash;

void cellar_dash_point(const cellar_dash *dash, double along_m, double out[3]);

/* The caller frees the route. */
cellar_route *cellar_dash_route(const cellar_dash *dash, double speed_m_per_s);

/* Works out `zone_entities`, `delay` and the bound on the speed, which is infinite if nothing falls
 * due. `detail_s` is that of its start. */
void cellar_dash_bound(cellar_rig *rig, cellar_dash *dash, double detail_s);

/* The longest that detail, asked for at that position, can hold up a play blob. */
double cellar_dash_bound_detail_s(cellar_rig *rig, const double position[3]);

/* The time in which frames get through so much work of the host's. */
double cellar_dash_spread_s(double host_s);

double cellar_delay_total_s(const cellar_delay *delay);

/* For g_array_sort(): the slowest first. */
int cellar_dash_compare(const void *a, const void *b);

#endif
