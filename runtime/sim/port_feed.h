/* Turns a debug port's messages into a history and snapshots. It knows of no socket. */
#ifndef CELLAR_RUNTIME_SIM_PORT_FEED_H
#define CELLAR_RUNTIME_SIM_PORT_FEED_H

#include "runtime/sim/history.h"
#include "runtime/sim/snapshot.h"

typedef struct cellar_port_feed {
    cellar_history *history;
    cellar_snapshot *snapshot; /* The last whole one, or NULL. */
    cellar_snapshot *draft;
    uint64_t run;
    double run_start_s;           /* In the history's time. */
    cellar_port_frame last_frame; /* These two are of this run, and 0 before its first. */
    uint64_t last_alert;
} cellar_port_feed;

/* What a message brought. */
typedef struct cellar_port_news {
    bool has_frame;
    bool has_snapshot;
    const cellar_incident *incident; /* Or NULL. */
} cellar_port_news;

cellar_port_feed cellar_port_feed_make(void);
void cellar_port_feed_clear(cellar_port_feed *feed);

/* False if the message is unsound, or out of place. */
bool cellar_port_feed_take(cellar_port_feed *feed, const cellar_port_message *message,
                           cellar_port_news *news);

#endif
