/* The link's frames on a socket that never blocks, in the default main context. */
#ifndef CELLAR_COOK_SERVE_CONNECTION_H
#define CELLAR_COOK_SERVE_CONNECTION_H

#include "formats/link.h"

#include <gio/gio.h>

/* A callback may send or refuse, but not free the connection. */
typedef struct cellar_connection_desc {
    GSocket *socket;
    void (*on_message)(void *user, const cellar_link_message *message);
    void (*on_garbage)(void *user); /* It must refuse. */
    void (*on_sent)(void *user);    /* The queue has shrunk. */
    void *user;
} cellar_connection_desc;

typedef enum cellar_connection_state {
    CELLAR_CONNECTION_OPEN,
    CELLAR_CONNECTION_CLOSING, /* Refused: it takes and gives no more messages. */
    CELLAR_CONNECTION_CLOSED,
} cellar_connection_state;

typedef struct cellar_connection_status {
    cellar_connection_state state;
    size_t queued_bytes; /* With an allowance for each piece's bookkeeping. */
    int64_t heard_us;    /* When a whole message last came; monotonic. */
    int64_t spoke_us;    /* When one was last queued. */
} cellar_connection_status;

typedef struct cellar_connection cellar_connection;

cellar_connection *cellar_connection_new(const cellar_connection_desc *desc);
void cellar_connection_free(cellar_connection *connection);
cellar_connection_status cellar_connection_get_status(const cellar_connection *connection);

/* Queues a copy. */
void cellar_connection_send(cellar_connection *connection, const cellar_link_message *message);

/* Queues a reference to the bytes. */
void cellar_connection_send_blob(cellar_connection *connection, cellar_hash hash, GBytes *bytes);

/* Says why, and waits for the peer to hang up: closing first could discard the reason unread. */
void cellar_connection_refuse(cellar_connection *connection, cellar_link_reason reason,
                              const char *text);

#endif
