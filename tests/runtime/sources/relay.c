#include "tests/runtime/sources/relay.h"

#include <math.h>
#include <string.h>

typedef struct direction {
    relay *owner;
    GSocketConnection *from;
    GSocketConnection *to;
} direction;

static bool receive(const direction *way, void *bytes, size_t size) {
    gsize got = 0;
    return g_input_stream_read_all(g_io_stream_get_input_stream(G_IO_STREAM(way->from)), bytes,
                                   size, &got, way->owner->stop, NULL) &&
           got == size;
}

static bool transmit(const direction *way, const void *bytes, size_t size) {
    return g_output_stream_write_all(g_io_stream_get_output_stream(G_IO_STREAM(way->to)), bytes,
                                     size, NULL, way->owner->stop, NULL);
}

/* Returns whether the message is passed on. */
static bool tamper(relay_lie lie, cellar_link_header *header, uint8_t *body) {
    const bool is_blob = header->kind == CELLAR_LINK_BLOB;
    const bool names_manifest = header->kind == CELLAR_LINK_GENERATION ||
                                header->kind == CELLAR_LINK_FETCH ||
                                header->kind == CELLAR_LINK_CHUNK;
    if (lie == RELAY_FLIP_BLOBS && is_blob) {
        body[header->body_bytes - 1] ^= 1;
    } else if (lie == RELAY_SHORTEN_BLOBS && is_blob) {
        header->body_bytes--;
    } else if (lie == RELAY_RENAME_MANIFEST && names_manifest) {
        body[0] ^= 1;
    } else if (lie == RELAY_BABBLE && header->kind == CELLAR_LINK_WELCOME) {
        memcpy(header, "HTTP/1.1", sizeof(*header));
        header->body_bytes = 0;
    }
    return lie != RELAY_KEEP_BLOBS || (!is_blob && header->kind != CELLAR_LINK_BATCH);
}

static void take_notes(relay *self, const cellar_link_header *header, const uint8_t *body) {
    g_mutex_lock(&self->lock);
    if (header->kind == CELLAR_LINK_WANT) {
        g_array_append_vals(self->wants, body,
                            (guint)(header->body_bytes / sizeof(cellar_link_want)));
    } else if (header->kind == CELLAR_LINK_ACK) {
        cellar_link_ack ack;
        memcpy(&ack, body, sizeof(ack));
        self->blobs_per_tick = ack.blobs_per_tick;
    }
    g_mutex_unlock(&self->lock);
    g_atomic_int_inc(&self->counts[header->kind]);
}

static bool pass_message(const direction *way) {
    cellar_link_header header;
    if (!receive(way, &header, sizeof(header))) {
        return false;
    }
    g_assert_true(cellar_link_header_is_sound(&header));
    g_assert_cmpuint(header.kind, <=, CELLAR_LINK_PING);
    g_autofree uint8_t *message = g_malloc(sizeof(header) + header.body_bytes);
    uint8_t *body = message + sizeof(header);
    if (!receive(way, body, header.body_bytes)) {
        return false;
    }
    take_notes(way->owner, &header, body);
    if (!tamper((relay_lie)g_atomic_int_get(&way->owner->lie), &header, body)) {
        return true;
    }
    memcpy(message, &header, sizeof(header));
    return transmit(way, message, sizeof(header) + header.body_bytes);
}

static gpointer pump(gpointer data) {
    const direction *way = data;
    while (pass_message(way)) {
    }
    g_socket_shutdown(g_socket_connection_get_socket(way->to), TRUE, TRUE, NULL);
    return NULL;
}

static gpointer run(gpointer data) {
    relay *self = data;
    g_autoptr(GSocketClient) dialler = g_socket_client_new();
    g_socket_client_set_enable_proxy(dialler, FALSE);
    g_autoptr(GSocketAddress) address =
        g_inet_socket_address_new_from_string("127.0.0.1", self->server_port);
    for (;;) {
        g_autoptr(GSocketConnection) client =
            g_socket_listener_accept(self->listener, NULL, self->stop, NULL);
        if (client == NULL) {
            return NULL;
        }
        g_autoptr(GSocketConnection) server =
            g_socket_client_connect(dialler, G_SOCKET_CONNECTABLE(address), self->stop, NULL);
        if (server != NULL) {
            direction up = {self, client, server};
            GThread *other = g_thread_new("relay", pump, &up);
            pump(&(direction){self, server, client});
            g_thread_join(other);
        }
    }
}

relay *relay_start(const char *server_url) {
    relay *self = g_new0(relay, 1);
    self->server_port = (guint16)g_ascii_strtoull(strrchr(server_url, ':') + 1, NULL, 10);
    g_mutex_init(&self->lock);
    self->wants = g_array_new(FALSE, FALSE, sizeof(cellar_link_want));
    self->blobs_per_tick = INFINITY;
    self->stop = g_cancellable_new();
    self->listener = g_socket_listener_new();
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) address = NULL;
    g_assert_true(g_socket_listener_add_address(self->listener, any_port, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &address, NULL));
    self->url = g_strdup_printf("cellar://127.0.0.1:%u",
                                g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(address)));
    self->thread = g_thread_new("relay", run, self);
    return self;
}

void relay_stop(relay *self) {
    g_cancellable_cancel(self->stop);
    g_thread_join(self->thread);
    g_object_unref(self->listener);
    g_object_unref(self->stop);
    g_array_unref(self->wants);
    g_mutex_clear(&self->lock);
    g_free(self->url);
    g_free(self);
}

int relay_count(relay *self, cellar_link_kind kind) {
    return g_atomic_int_get(&self->counts[kind]);
}

double relay_rate(relay *self) {
    g_mutex_lock(&self->lock);
    const double blobs_per_tick = self->blobs_per_tick;
    g_mutex_unlock(&self->lock);
    return blobs_per_tick;
}

GArray *relay_take_wants(relay *self) {
    g_mutex_lock(&self->lock);
    GArray *wants = g_array_copy(self->wants);
    g_array_set_size(self->wants, 0);
    g_mutex_unlock(&self->lock);
    return wants;
}
