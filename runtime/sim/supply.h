/* Where a flight's bytes come from: cooked folders, or a trace that stands in for them; and unless
 * the flight is in real time, the modelled disk in front. */
#ifndef CELLAR_RUNTIME_SIM_SUPPLY_H
#define CELLAR_RUNTIME_SIM_SUPPLY_H

#include "runtime/sim/flight.h"
#include "runtime/sim/logbook.h"

typedef struct cellar_supply cellar_supply;

/* Borrows all three. `logbook` may be NULL. */
cellar_supply *cellar_supply_new(const cellar_flight_desc *flight, cellar_logbook *logbook,
                                 double *clock_s);

/* After the world has been closed. */
void cellar_supply_free(cellar_supply *supply);

/* Sets the paths and the sources, which the supply owns. */
void cellar_supply_connect(const cellar_supply *supply, cellar_world_desc *world);

/* In a replay: the first of the trace's later manifests that is not in place yet, or NULL. */
const cellar_recorded_mount *cellar_supply_next_recook(const cellar_supply *supply);

/* Puts that one in place, with those of other mounts that took over in the same update. */
void cellar_supply_recook(cellar_supply *supply);

#endif
