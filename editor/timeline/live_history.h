/* A session's frames and alerts, in the terms of a history. */
#ifndef CELLAR_EDITOR_TIMELINE_LIVE_HISTORY_H
#define CELLAR_EDITOR_TIMELINE_LIVE_HISTORY_H

#include "editor/session/session.h"
#include "runtime/sim/history.h"

/* Start it from zero, with a history. */
typedef struct cellar_live_history {
    cellar_history *history;
    double time_s; /* These two: as of the last frame. */
    uint64_t bytes_read;
} cellar_live_history;

/* After an update. Returns the seconds since the one before. */
double cellar_live_history_add_frame(cellar_live_history *live, CellarSession *session);

/* For an alert of the update that has just ended. */
const cellar_incident *cellar_live_history_add_alert(cellar_live_history *live,
                                                     CellarSession *session,
                                                     const cellar_alert *alert);

#endif
