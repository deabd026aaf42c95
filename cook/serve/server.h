/* Serves a cooked folder over the link, and pushes each generation that appears in it.
 * Threads: it lives in the default main context, and reads the disk on other threads. */
#ifndef CELLAR_COOK_SERVE_SERVER_H
#define CELLAR_COOK_SERVE_SERVER_H

#include <glib.h>
#include <stdint.h>

/* A field left zero takes its default. The strings are copied. */
typedef struct cellar_server_desc {
    const char *folder;      /* Required. Clients wait while it has no manifest. */
    const char *address;     /* As for cellar_gate_listen(). */
    const char *token;       /* Default: none, and anyone on this machine may connect. */
    uint32_t max_clients;    /* Default: 256. Half as many more may be coming or going. */
    uint32_t hello_ms;       /* Default: 5 s. */
    uint32_t silence_ms;     /* Default: CELLAR_LINK_SILENCE_MS. */
    uint32_t acknowledge_ms; /* Default: 30 s. */
    /* Hears of refusals and unreadable files, at most once a second. May be NULL. */
    void (*warn)(const char *message);
} cellar_server_desc;

typedef struct cellar_server_stats {
    uint32_t clients;
    uint32_t connections; /* With those that are not admitted. */
    uint64_t queued_bytes;
    uint64_t blobs_read;
} cellar_server_stats;

typedef struct cellar_server cellar_server;

cellar_server *cellar_server_new(const cellar_server_desc *desc, GError **error);

/* Runs the main context until its threads have ended. */
void cellar_server_free(cellar_server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_server, cellar_server_free)

/* "cellar://HOST:PORT" */
const char *cellar_server_url(const cellar_server *server);

/* Looks at the folder now, and not at the next tick. */
void cellar_server_refresh(cellar_server *server);

cellar_server_stats cellar_server_get_stats(const cellar_server *server);

#endif
