/* What the files of the link share. remote.c is the side of the frame and the workers; the rest is
 * the link's thread: line.c keeps the connection, intake.c reads the server's messages, and
 * delivery.c fills the reads. */
#ifndef CELLAR_RUNTIME_LINK_STATE_H
#define CELLAR_RUNTIME_LINK_STATE_H

#include "runtime/link/cache.h"
#include "runtime/link/endpoint.h"
#include "runtime/link/remote.h"
#include "runtime/os/socket.h"

enum {
    /* The longest message, but for a blob, which passes through in pieces. */
    CELLAR_LINE_IN_BYTES = CELLAR_LINK_CHUNK_BYTES + 1024,
    CELLAR_LINE_OUT_BYTES = 32 << 10,
};

typedef enum cellar_link_trouble {
    CELLAR_TROUBLE_NONE,
    CELLAR_TROUBLE_NO_HOST,
    CELLAR_TROUBLE_NO_ANSWER,
    CELLAR_TROUBLE_HUNG_UP,
    CELLAR_TROUBLE_SILENT,
    CELLAR_TROUBLE_GARBLED,
    CELLAR_TROUBLE_NO_WORLD,
    CELLAR_TROUBLE_VERSION,
    CELLAR_TROUBLE_TOKEN,
    CELLAR_TROUBLE_BUSY,
    CELLAR_TROUBLE_REFUSED,
} cellar_link_trouble;

typedef enum cellar_link_presence {
    CELLAR_PRESENCE_AWAITED, /* For the first time. */
    CELLAR_PRESENCE_HERE,
    CELLAR_PRESENCE_LOST,      /* Reads wait. */
    CELLAR_PRESENCE_DESPAIRED, /* Reads fail, though it is still tried. */
} cellar_link_presence;

/* One connection. */
typedef struct cellar_line {
    bool is_open;
    bool is_welcomed;
    bool has_generation;
    double dialled_s;
    double heard_s;
    double spoke_s;
    double fed_s; /* When a blob last came, or none was awaited. */
    uint64_t batch_count;
    uint64_t acknowledged_count;
    uint32_t blobs_left; /* Of the last batch, with the one that is coming in. */
    bool is_in_blob;
    cellar_hash blob;
    size_t blob_bytes;
    size_t blob_done_bytes;
    size_t in_bytes;
    size_t out_bytes;
} cellar_line;

/* The read of a manifest. Its worker waits until it has ended, so it needs no holding. */
typedef struct cellar_manifest_order {
    cellar_order_stage stage;
    cellar_result result;
    cellar_link_generation generation;
    uint8_t *destination;
    uint64_t done_bytes;
} cellar_manifest_order;

struct cellar_remote {
    /* Fixed once it is open. */
    const cellar_allocator *allocator;
    cellar_endpoint address;
    char token[CELLAR_LINK_MAX_TOKEN_BYTES];
    size_t token_bytes;
    double patience_s;
    cellar_os_socket *socket;
    cellar_os_thread *thread;
    cellar_os_monitor *monitor;

    /* Guarded by the monitor. */
    cellar_orders orders;
    cellar_manifest_order manifest;
    cellar_link_generation generation;
    cellar_link_generation measured;
    cellar_link_presence presence;
    cellar_link_trouble trouble; /* That began the last outage. */
    double blobs_per_tick;
    bool has_new_loss;
    bool has_teleported;
    bool has_news; /* For the thread, which has not been woken. */
    bool is_starved;
    bool is_stopping;

    /* The thread's own. */
    cellar_blob_cache cache;
    cellar_line line;
    uint32_t address_number; /* Of those that the host's name has. */
    double lost_s;
    double redial_s;
    double back_off_s;
    uint8_t in[CELLAR_LINE_IN_BYTES];
    uint8_t out[CELLAR_LINE_OUT_BYTES];
};

/* The thread, and the rest are called on it with the lock held, which they may let go of. */
void cellar_line_run(void *user);

/* Acts on the whole messages in `in`, and keeps the rest. */
cellar_link_trouble cellar_intake_digest(cellar_remote *remote);

/* Looks in the disk cache for some of the new orders. Returns whether any are left. */
bool cellar_delivery_search_cache(cellar_remote *remote);

/* The line's blob, from its hash to its last byte. */
void cellar_delivery_begin_blob(cellar_remote *remote);
void cellar_delivery_add_bytes(cellar_remote *remote, const uint8_t *bytes, size_t size);
void cellar_delivery_end_blob(cellar_remote *remote);

void cellar_delivery_fail_blob(cellar_remote *remote, cellar_hash hash, cellar_result result);

/* False if the chunk makes no sense. */
bool cellar_delivery_add_chunk(cellar_remote *remote, const cellar_link_message *message);
void cellar_delivery_fail_manifest(cellar_remote *remote, cellar_result result);

/* Fails the blobs that only the server could give. */
void cellar_delivery_give_up(cellar_remote *remote);

#endif
