/* A server that passes one client at a time on to a real one, counts what is said, and can lie. */
#ifndef CELLAR_TESTS_RUNTIME_SOURCES_RELAY_H
#define CELLAR_TESTS_RUNTIME_SOURCES_RELAY_H

#include "formats/link.h"

#include <gio/gio.h>

typedef enum relay_lie {
    RELAY_TRUTH,
    RELAY_FLIP_BLOBS,
    RELAY_SHORTEN_BLOBS,
    RELAY_RENAME_MANIFEST, /* It is sound, but not the one whose hash is given. */
    RELAY_BABBLE,
    RELAY_KEEP_BLOBS, /* No batch gets through. */
} relay_lie;

typedef struct relay {
    char *url;
    gint lie;                          /* A relay_lie. These are atomic. */
    gint counts[CELLAR_LINK_PING + 1]; /* Of messages, by kind. */

    GMutex lock;
    GArray *wants;         /* Of cellar_link_want, as they passed. */
    double blobs_per_tick; /* In the last acknowledgement; infinite before the first. */

    guint16 server_port;
    GSocketListener *listener;
    GCancellable *stop;
    GThread *thread;
} relay;

relay *relay_start(const char *server_url);
void relay_stop(relay *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(relay, relay_stop)

int relay_count(relay *self, cellar_link_kind kind);
double relay_rate(relay *self);

/* Those since the last call. The caller owns the array. */
GArray *relay_take_wants(relay *self);

#endif
