/* A flight's trace: what the world records, and between its pieces what only the flight knows.
 * For one thread. */
#ifndef CELLAR_RUNTIME_SIM_LOGBOOK_H
#define CELLAR_RUNTIME_SIM_LOGBOOK_H

#include "runtime/sim/disk.h"
#include "runtime/sim/route.h"

typedef struct cellar_logbook cellar_logbook;

/* Nothing reaches `sink` before the start, so a flight that cannot begin overwrites no file. */
cellar_logbook *cellar_logbook_new(const cellar_trace_sink *sink);

/* After the world has been closed. NULL is allowed. */
void cellar_logbook_free(cellar_logbook *logbook);

/* What the world is to write to. */
cellar_trace_sink cellar_logbook_sink(cellar_logbook *logbook);

/* Adds the disk and the route, which may be NULL, and lets all through from now on. */
void cellar_logbook_start(cellar_logbook *logbook, const cellar_disk_model *disk, bool realtime,
                          const cellar_route *route);

/* Notes a read that a real file failed, so that it fails in a replay too. */
void cellar_logbook_add_bad_read(cellar_logbook *logbook, const cellar_read *read,
                                 cellar_result result);

/* Whether the sink has refused a write. NULL has not. */
bool cellar_logbook_has_failed(const cellar_logbook *logbook);

#endif
