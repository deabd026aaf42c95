#include "cook/serve/connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>

enum {
    MAX_PIECES_A_SEND = 256,
    PIECE_OVERHEAD_BYTES = 128,
};

struct cellar_connection {
    cellar_connection_desc desc;
    cellar_connection_status status;
    GSource *readable;
    GSource *writable; /* NULL while the queue is empty. */
    GQueue pieces;     /* Of GBytes. */
    size_t first_piece_sent_bytes;
    size_t input_bytes;
    uint8_t input[sizeof(cellar_link_header) + CELLAR_LINK_MAX_REQUEST_BYTES];
};

static GSource *watch(cellar_connection *self, GIOCondition condition, GSocketSourceFunc callback) {
    GSource *source = g_socket_create_source(self->desc.socket, condition, NULL);
    g_source_set_callback(source, G_SOURCE_FUNC(callback), self, NULL);
    g_source_attach(source, NULL);
    return source;
}

static void unwatch(GSource *source) {
    g_source_destroy(source);
    g_source_unref(source);
}

static void close_connection(cellar_connection *self) {
    g_clear_pointer(&self->readable, unwatch);
    g_clear_pointer(&self->writable, unwatch);
    g_queue_clear_full(&self->pieces, (GDestroyNotify)g_bytes_unref);
    g_socket_close(self->desc.socket, NULL);
    self->status.state = CELLAR_CONNECTION_CLOSED;
    self->status.queued_bytes = 0;
}

static bool would_block(const GError *error) {
    return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK);
}

static bool starts_too_long(const uint8_t *bytes, size_t size) {
    cellar_link_header header;
    if (size < sizeof(header)) {
        return false;
    }
    memcpy(&header, bytes, sizeof(header));
    return header.body_bytes > CELLAR_LINK_MAX_REQUEST_BYTES;
}

static void deliver_input(cellar_connection *self) {
    size_t offset = 0;
    while (self->status.state == CELLAR_CONNECTION_OPEN) {
        const uint8_t *rest = self->input + offset;
        const size_t rest_bytes = self->input_bytes - offset;
        cellar_link_message message;
        size_t used_bytes = 0;
        const cellar_format_status status =
            cellar_link_read(rest, rest_bytes, &message, &used_bytes);
        if (status == CELLAR_FORMAT_TRUNCATED && !starts_too_long(rest, rest_bytes)) {
            memmove(self->input, rest, rest_bytes);
            self->input_bytes = rest_bytes;
            return;
        }
        if (status != CELLAR_FORMAT_OK) {
            self->desc.on_garbage(self->desc.user);
            break;
        }
        offset += used_bytes;
        self->status.heard_us = g_get_monotonic_time();
        self->desc.on_message(self->desc.user, &message);
    }
    self->input_bytes = 0;
}

/* One read a turn, so that a flood from one peer does not hold up the others. */
static gboolean on_readable(GSocket *socket, G_GNUC_UNUSED GIOCondition condition, gpointer user) {
    cellar_connection *self = user;
    g_autoptr(GError) error = NULL;
    const gssize count = g_socket_receive(socket, (char *)self->input + self->input_bytes,
                                          sizeof(self->input) - self->input_bytes, NULL, &error);
    if (count > 0) {
        self->input_bytes += (size_t)count;
        deliver_input(self);
    } else if (!would_block(error)) {
        close_connection(self);
    }
    return G_SOURCE_CONTINUE;
}

static gssize send_pieces(const cellar_connection *self, GError **error) {
    GOutputVector vectors[MAX_PIECES_A_SEND];
    int count = 0;
    size_t skipped_bytes = self->first_piece_sent_bytes;
    for (const GList *link = self->pieces.head; link != NULL && count < MAX_PIECES_A_SEND;
         link = link->next) {
        gsize size = 0;
        const uint8_t *bytes = g_bytes_get_data(link->data, &size);
        vectors[count++] = (GOutputVector){bytes + skipped_bytes, size - skipped_bytes};
        skipped_bytes = 0;
    }
    return g_socket_send_message(self->desc.socket, NULL, vectors, count, NULL, 0, 0, NULL, error);
}

static void drop_sent_pieces(cellar_connection *self, size_t sent_bytes) {
    self->first_piece_sent_bytes += sent_bytes;
    while (self->pieces.length > 0) {
        const size_t size = g_bytes_get_size(g_queue_peek_head(&self->pieces));
        if (size > self->first_piece_sent_bytes) {
            return;
        }
        self->first_piece_sent_bytes -= size;
        self->status.queued_bytes -= size + PIECE_OVERHEAD_BYTES;
        g_bytes_unref(g_queue_pop_head(&self->pieces));
    }
}

static gboolean on_writable(GSocket *socket, G_GNUC_UNUSED GIOCondition condition, gpointer user) {
    cellar_connection *self = user;
    g_autoptr(GError) error = NULL;
    const gssize count = send_pieces(self, &error);
    if (count < 0) {
        if (!would_block(error)) {
            close_connection(self);
        }
        return G_SOURCE_CONTINUE;
    }

    drop_sent_pieces(self, (size_t)count);
    if (self->status.state == CELLAR_CONNECTION_OPEN) {
        self->desc.on_sent(self->desc.user);
    }
    if (self->pieces.length == 0) {
        g_clear_pointer(&self->writable, unwatch);
        if (self->status.state == CELLAR_CONNECTION_CLOSING) {
            g_socket_shutdown(socket, FALSE, TRUE, NULL);
        }
    }
    return G_SOURCE_CONTINUE;
}

cellar_connection *cellar_connection_new(const cellar_connection_desc *desc) {
    cellar_connection *self = g_new0(cellar_connection, 1);
    self->desc = *desc;
    g_object_ref(desc->socket);
    g_socket_set_blocking(desc->socket, FALSE);
    g_socket_set_option(desc->socket, IPPROTO_TCP, TCP_NODELAY, 1, NULL);
    self->status.heard_us = g_get_monotonic_time();
    self->status.spoke_us = self->status.heard_us;
    self->readable = watch(self, G_IO_IN, on_readable);
    return self;
}

void cellar_connection_free(cellar_connection *connection) {
    close_connection(connection);
    g_object_unref(connection->desc.socket);
    g_free(connection);
}

cellar_connection_status cellar_connection_get_status(const cellar_connection *connection) {
    return connection->status;
}

static void queue_piece(cellar_connection *self, GBytes *piece) {
    if (self->status.state != CELLAR_CONNECTION_OPEN) {
        return;
    }
    g_queue_push_tail(&self->pieces, g_bytes_ref(piece));
    self->status.queued_bytes += g_bytes_get_size(piece) + PIECE_OVERHEAD_BYTES;
    self->status.spoke_us = g_get_monotonic_time();
    if (self->writable == NULL) {
        self->writable = watch(self, G_IO_OUT, on_writable);
    }
}

void cellar_connection_send(cellar_connection *connection, const cellar_link_message *message) {
    const size_t left_out_bytes = message->tail == NULL ? message->tail_bytes : 0;
    const size_t size = cellar_link_size(message) - left_out_bytes;
    void *bytes = g_malloc(size);
    cellar_link_write(message, bytes);
    g_autoptr(GBytes) piece = g_bytes_new_take(bytes, size);
    queue_piece(connection, piece);
}

void cellar_connection_send_blob(cellar_connection *connection, cellar_hash hash, GBytes *bytes) {
    const cellar_link_message head = {
        .kind = CELLAR_LINK_BLOB, .record.blob = hash, .tail_bytes = g_bytes_get_size(bytes)};
    cellar_connection_send(connection, &head);
    queue_piece(connection, bytes);
}

void cellar_connection_refuse(cellar_connection *connection, cellar_link_reason reason,
                              const char *text) {
    if (connection->status.state != CELLAR_CONNECTION_OPEN) {
        return;
    }
    const cellar_link_message message = {
        .kind = CELLAR_LINK_REFUSAL,
        .record.refusal.reason = reason,
        .tail = (const uint8_t *)text,
        .tail_bytes = MIN(strlen(text), CELLAR_LINK_MAX_TEXT_BYTES),
    };
    cellar_connection_send(connection, &message);
    connection->status.state = CELLAR_CONNECTION_CLOSING;
}
