/* What the port's two threads have each, and what they share. */
#ifndef CELLAR_RUNTIME_PORT_STATE_H
#define CELLAR_RUNTIME_PORT_STATE_H

#include "formats/port.h"
#include "runtime/os/os.h"
#include "runtime/os/socket.h"
#include "runtime/port/port.h"
#include "runtime/port/survey.h"
#include "runtime/report/watchdog.h"

enum {
    CELLAR_PORT_MAX_WATCHERS = 4,
    CELLAR_PORT_MAX_PEERS = 12, /* With those that have not been admitted. */
    CELLAR_PORT_KEPT_FRAMES = 1024,
    CELLAR_PORT_UNSHARED_FRAMES = 24, /* That can wait while the other thread has the lock. */
    /* A snapshot, and room beside it for frames and alerts. */
    CELLAR_PORT_QUEUE_BYTES = CELLAR_SURVEY_BYTES + (64 << 10),
};

typedef struct cellar_port_peer {
    cellar_os_socket *socket; /* NULL: the place is free. */
    uint8_t *queue;           /* NULL until it is admitted. */
    size_t queued_bytes;
    size_t sent_bytes; /* Of those. */
    double heard_s;    /* Until it is admitted: when it came. */
    double sent_s;
    double snapshot_due_s;
    uint64_t next_frame;
    uint64_t next_alert;
    bool has_snapshot; /* The latest. */
    bool has_waited;   /* A snapshot that was ready when it came may be of any age. */
    size_t in_bytes;
    uint8_t in[CELLAR_PORT_MAX_REQUEST_BYTES];
} cellar_port_peer;

typedef enum cellar_port_errand_state {
    CELLAR_PORT_ERRAND_NONE,
    CELLAR_PORT_ERRAND_ASKED,
    CELLAR_PORT_ERRAND_ANSWERED,
} cellar_port_errand_state;

/* A peer's change, on its way to the frame and back. */
typedef struct cellar_port_errand {
    cellar_port_errand_state state;
    cellar_result result;
    uint64_t min_memory_bytes;
    cellar_port_change change;
} cellar_port_errand;

typedef struct cellar_port_kept_alert {
    cellar_port_alert record;
    char message[CELLAR_MESSAGE_BYTES];
} cellar_port_kept_alert;

/* The survey is the frame's while a snapshot is asked for, and otherwise the port thread's. */
typedef enum cellar_port_snapshot_state {
    CELLAR_PORT_SNAPSHOT_NONE,
    CELLAR_PORT_SNAPSHOT_ASKED,
    CELLAR_PORT_SNAPSHOT_READY,
} cellar_port_snapshot_state;

struct cellar_port {
    /* Set before the thread starts. */
    const cellar_allocator *allocator;
    cellar_os_monitor *monitor;
    cellar_os_socket *listener;
    cellar_os_thread *thread;
    uint64_t run;
    char address[CELLAR_OS_ADDRESS_TEXT_BYTES];
    char token[CELLAR_LINK_MAX_TOKEN_BYTES + 1];

    /* The frame's. */
    double first_start_s;     /* Of the first update, by the world's clock. */
    double budget_ms;         /* Of the update that is under way. */
    double imposed_budget_ms; /* Or 0. */
    bool is_surveying;
    bool is_stale; /* The world may have changed since the last snapshot began. */
    uint32_t unshared_count;
    cellar_port_frame unshared[CELLAR_PORT_UNSHARED_FRAMES];

    /* The port thread's. */
    cellar_port_peer peers[CELLAR_PORT_MAX_PEERS];

    /* Under the lock. Frames and alerts are rings, which hold the latest. */
    bool is_closing;
    bool has_newcomer; /* A watcher has had no snapshot yet. */
    cellar_port_snapshot_state snapshot;
    cellar_survey *survey; /* Made for the first watcher. */
    cellar_port_errand errands[CELLAR_PORT_MAX_PEERS];
    uint64_t frame_count;
    uint64_t alert_count;
    cellar_port_frame frames[CELLAR_PORT_KEPT_FRAMES];
    cellar_port_kept_alert alerts[CELLAR_WATCHDOG_KEPT_ALERTS];
};

/* The port thread's whole life. */
void cellar_port_serve(void *user);

#endif
