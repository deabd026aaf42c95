#include "tests/bench/proxy.h"

#include "cook/serve/gate.h"
#include "tests/bench/bench.h"
#include "tests/cook/serve/raw_client.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

enum {
    PACKET_BYTES = 16 << 10,
    BACKLOG_MS = 50, /* Like a router's buffer: beyond it, the sender is held back. */
};

struct proxy {
    char *url;
    char *server_url;
    double delay_ms;
    double bytes_per_ms;
    GSocket *listener;
    GThread *thread;
    double filled_share;
};

typedef struct packet {
    double due_ms;
    size_t size;
    char bytes[PACKET_BYTES];
} packet;

typedef struct lane {
    const proxy *owner;
    GSocket *from;
    GSocket *to;
    GQueue packets;
    double free_ms; /* When all that it has taken in will be on the line. */
    double carried_bytes;
    double last_arrival_ms;
} lane;

static bool take_in(lane *self) {
    packet *added = g_new(packet, 1);
    g_queue_push_tail(&self->packets, added);
    const gssize count = g_socket_receive(self->from, added->bytes, PACKET_BYTES, NULL, NULL);
    added->size = (size_t)MAX(count, 0);
    const double sending_ms = (double)added->size / self->owner->bytes_per_ms;
    self->free_ms = MAX(self->free_ms, bench_wall_ms()) + sending_ms;
    added->due_ms = self->free_ms + self->owner->delay_ms;
    return count > 0;
}

static bool hand_on(lane *self) {
    g_autofree packet *first = g_queue_pop_head(&self->packets);
    for (size_t done = 0; done < first->size;) {
        const gssize count =
            g_socket_send(self->to, first->bytes + done, first->size - done, NULL, NULL);
        if (count < 0) {
            return false;
        }
        done += (size_t)count;
    }
    if (first->size > sizeof(cellar_link_header)) {
        self->carried_bytes += (double)first->size;
        self->last_arrival_ms = bench_wall_ms();
    }
    return true;
}

static gpointer run_lane(gpointer data) {
    lane *self = data;
    for (bool is_open = true; is_open;) {
        const packet *first = g_queue_peek_head(&self->packets);
        const double now_ms = bench_wall_ms();
        if (first != NULL && first->due_ms <= now_ms) {
            is_open = hand_on(self);
        } else if (self->free_ms - now_ms < BACKLOG_MS &&
                   g_socket_condition_check(self->from, G_IO_IN) != 0) {
            is_open = take_in(self);
        } else {
            g_usleep(G_TIME_SPAN_MILLISECOND);
        }
    }
    g_socket_shutdown(self->to, TRUE, TRUE, NULL);
    g_queue_clear_full(&self->packets, g_free);
    return NULL;
}

static gpointer run_proxy(gpointer data) {
    proxy *self = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(GSocket) client = g_socket_accept(self->listener, NULL, &error);
    if (client == NULL) {
        bench_fail("the proxy: %s", error->message);
    }
    g_socket_set_option(client, IPPROTO_TCP, TCP_NODELAY, 1, NULL);
    g_autoptr(GSocket) server = raw_socket_connect(self->server_url);

    const double start_ms = bench_wall_ms();
    lane up = {.owner = self, .from = client, .to = server};
    lane down = {.owner = self, .from = server, .to = client};
    GThread *thread = g_thread_new("proxy up", run_lane, &up);
    run_lane(&down);
    g_thread_join(thread);
    self->filled_share =
        down.carried_bytes / (down.last_arrival_ms - start_ms) / self->bytes_per_ms;
    return NULL;
}

proxy *proxy_start(const char *server_url, double delay_ms, double bytes_per_s) {
    g_autoptr(GError) error = NULL;
    GSocket *listener = cellar_gate_listen("127.0.0.1:0", NULL, &error);
    if (listener == NULL) {
        bench_fail("the proxy: %s", error->message);
    }
    g_socket_set_blocking(listener, TRUE);
    g_autofree char *address = cellar_gate_address_text(g_socket_get_local_address(listener, NULL));

    proxy *self = g_new(proxy, 1);
    *self = (proxy){
        .url = g_strconcat(CELLAR_LINK_SCHEME, address, NULL),
        .server_url = g_strdup(server_url),
        .delay_ms = delay_ms,
        .bytes_per_ms = bytes_per_s / 1e3,
        .listener = listener,
    };
    self->thread = g_thread_new("proxy down", run_proxy, self);
    return self;
}

const char *proxy_url(const proxy *self) {
    return self->url;
}

double proxy_finish(proxy *self) {
    g_thread_join(self->thread);
    const double filled_share = self->filled_share;
    g_object_unref(self->listener);
    g_free(self->server_url);
    g_free(self->url);
    g_free(self);
    return filled_share;
}
