#include "cook/serve/server.h"

#include "cook/serve/feed.h"
#include "cook/serve/gate.h"
#include "formats/access.h"

enum {
    DEFAULT_MAX_CLIENTS = 256,
    DEFAULT_HELLO_MS = 5000,
    DEFAULT_ACKNOWLEDGE_MS = 30000, /* The largest blob at 1.2 Mbit/s. */
    LINGER_MS = 1000,               /* For a refused peer to read why. */
    WARNING_GAP_MS = 1000,
};

struct cellar_server {
    cellar_server_desc desc; /* Without its strings. */
    char *token;
    char *url;
    GSocket *socket;
    GSource *accepting; /* NULL from a failure to the next tick. */
    guint ticker;
    cellar_stock *stock;
    cellar_reads *reads;
    GPtrArray *peers; /* The oldest first. */
    int64_t warned_us;
    uint64_t unshown_warning_count;
};

typedef struct peer {
    cellar_server *server;
    char *address;
    cellar_connection *connection;
    cellar_feed *feed; /* From its welcome on. */
} peer;

static int64_t to_us(uint32_t ms) {
    return ms * G_TIME_SPAN_MILLISECOND;
}

/* A flood of bad peers must not fill a log, or a pipe that would then block the server. */
static void warn(void *user, const char *message) {
    cellar_server *server = user;
    const int64_t now_us = g_get_monotonic_time();
    if (server->desc.warn == NULL || now_us - server->warned_us < to_us(WARNING_GAP_MS)) {
        server->unshown_warning_count++;
        return;
    }
    g_autoptr(GString) line = g_string_new(message);
    if (server->unshown_warning_count > 0) {
        g_string_append_printf(line, " (after %" G_GUINT64_FORMAT " more that were not shown)",
                               server->unshown_warning_count);
    }
    server->desc.warn(line->str);
    server->warned_us = now_us;
    server->unshown_warning_count = 0;
}

static bool is_client(const peer *self) {
    return self->feed != NULL &&
           cellar_connection_get_status(self->connection).state == CELLAR_CONNECTION_OPEN;
}

static void free_peer(gpointer data) {
    peer *self = data;
    g_clear_pointer(&self->feed, cellar_feed_free);
    cellar_connection_free(self->connection);
    g_free(self->address);
    g_free(self);
}

static void refuse(peer *self, cellar_link_reason reason, const char *text) {
    cellar_connection_refuse(self->connection, reason, text);
    g_autofree char *message = g_strdup_printf("%s is refused: %s", self->address, text);
    warn(self->server, message);
}

static void welcome(peer *self) {
    const cellar_link_message message = {
        .kind = CELLAR_LINK_WELCOME,
        .record.hello = {.magic = CELLAR_LINK_MAGIC, .version = CELLAR_LINK_VERSION},
    };
    cellar_connection_send(self->connection, &message);
    self->feed = cellar_feed_new(self->connection, self->server->stock, self->server->reads);
    cellar_feed_announce(self->feed);
}

static void greet(peer *self, const cellar_link_message *message) {
    const cellar_server *server = self->server;
    if (message->kind != CELLAR_LINK_HELLO) {
        refuse(self, CELLAR_LINK_REFUSED_CONDUCT, "the client did not begin with a hello");
    } else if (message->record.hello.version < CELLAR_LINK_VERSION) {
        refuse(self, CELLAR_LINK_REFUSED_VERSION, "the client's version of the link is too old");
    } else if (server->token != NULL &&
               !cellar_access_token_matches(server->token, message->tail, message->tail_bytes)) {
        refuse(self, CELLAR_LINK_REFUSED_TOKEN, "the token is wrong or missing");
    } else if (cellar_server_get_stats(server).clients >= server->desc.max_clients) {
        refuse(self, CELLAR_LINK_REFUSED_BUSY, "the server has all the clients that it takes");
    } else {
        welcome(self);
    }
}

static void on_message(void *user, const cellar_link_message *message) {
    peer *self = user;
    if (self->feed == NULL) {
        greet(self, message);
        return;
    }
    const char *fault = cellar_feed_take(self->feed, message);
    if (fault != NULL) {
        refuse(self, CELLAR_LINK_REFUSED_CONDUCT, fault);
    }
}

static void on_garbage(void *user) {
    refuse(user, CELLAR_LINK_REFUSED_CONDUCT, "the client sent what is no message of the link");
}

static void on_sent(void *user) {
    const peer *self = user;
    if (is_client(self)) {
        cellar_feed_resume(self->feed);
    }
}

/* The oldest stranger goes, so that silent ones cannot keep a real client out. */
static void make_room_for_a_stranger(cellar_server *server) {
    const cellar_server_stats stats = cellar_server_get_stats(server);
    if (stats.connections - stats.clients < MAX(server->desc.max_clients / 2, 1)) {
        return;
    }
    guint oldest = 0;
    while (is_client(g_ptr_array_index(server->peers, oldest))) {
        oldest++;
    }
    g_ptr_array_remove_index(server->peers, oldest);
}

static void stop_accepting(cellar_server *server) {
    if (server->accepting != NULL) {
        g_source_destroy(server->accepting);
        g_clear_pointer(&server->accepting, g_source_unref);
    }
}

static gboolean on_knock(GSocket *listener, G_GNUC_UNUSED GIOCondition condition, gpointer user) {
    cellar_server *server = user;
    g_autoptr(GError) error = NULL;
    g_autoptr(GSocket) socket = g_socket_accept(listener, NULL, &error);
    if (socket == NULL) {
        /* Out of descriptors, the same knock would be heard again at once, and for ever. */
        if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK)) {
            warn(server, error->message);
            stop_accepting(server);
        }
        return G_SOURCE_CONTINUE;
    }

    make_room_for_a_stranger(server);
    peer *added = g_new0(peer, 1);
    added->server = server;
    added->address = cellar_gate_address_text(g_socket_get_remote_address(socket, NULL));
    added->connection = cellar_connection_new(&(cellar_connection_desc){
        .socket = socket,
        .on_message = on_message,
        .on_garbage = on_garbage,
        .on_sent = on_sent,
        .user = added,
    });
    g_ptr_array_add(server->peers, added);
    return G_SOURCE_CONTINUE;
}

static void start_accepting(cellar_server *server) {
    server->accepting = g_socket_create_source(server->socket, G_IO_IN, NULL);
    g_source_set_callback(server->accepting, G_SOURCE_FUNC(on_knock), server, NULL);
    g_source_attach(server->accepting, NULL);
}

/* Returns NULL, or what the peer has failed to do. */
static const char *tick_open_peer(peer *self, int64_t now_us) {
    const cellar_server_desc *desc = &self->server->desc;
    const cellar_connection_status status = cellar_connection_get_status(self->connection);
    const int64_t silence_us = now_us - status.heard_us;
    if (self->feed == NULL) {
        return silence_us >= to_us(desc->hello_ms) ? "the client sent no hello in time" : NULL;
    }
    if (silence_us >= to_us(desc->silence_ms)) {
        return "the client has fallen silent";
    }
    if (status.queued_bytes == 0 && now_us - status.spoke_us >= to_us(CELLAR_LINK_PING_MS)) {
        cellar_connection_send(self->connection, &(cellar_link_message){.kind = CELLAR_LINK_PING});
    }
    return cellar_feed_tick(self->feed, now_us, to_us(desc->acknowledge_ms));
}

/* Returns whether the peer stays. */
static bool tick_peer(peer *self, int64_t now_us) {
    const cellar_connection_status status = cellar_connection_get_status(self->connection);
    if (status.state != CELLAR_CONNECTION_OPEN) {
        return status.state == CELLAR_CONNECTION_CLOSING &&
               now_us - status.spoke_us < to_us(LINGER_MS);
    }
    const char *fault = tick_open_peer(self, now_us);
    if (fault != NULL) {
        refuse(self, CELLAR_LINK_REFUSED_CONDUCT, fault);
    }
    return true;
}

static gboolean on_tick(gpointer user) {
    cellar_server *server = user;
    if (server->accepting == NULL) {
        start_accepting(server);
    }
    cellar_stock_poll(server->stock);

    const int64_t now_us = g_get_monotonic_time();
    for (guint i = server->peers->len; i > 0; i--) {
        if (!tick_peer(g_ptr_array_index(server->peers, i - 1), now_us)) {
            g_ptr_array_remove_index(server->peers, i - 1);
        }
    }
    return G_SOURCE_CONTINUE;
}

static void for_each_feed(const cellar_server *server, void (*act)(cellar_feed *feed)) {
    for (guint i = 0; i < server->peers->len; i++) {
        const peer *each = g_ptr_array_index(server->peers, i);
        if (is_client(each)) {
            act(each->feed);
        }
    }
}

static void on_generation(void *server) {
    for_each_feed(server, cellar_feed_announce);
}

static void on_reads_done(void *server) {
    for_each_feed(server, cellar_feed_resume);
}

static uint32_t or_default(uint32_t value, uint32_t fallback) {
    return value != 0 ? value : fallback;
}

cellar_server *cellar_server_new(const cellar_server_desc *desc, GError **error) {
    GSocket *socket = cellar_gate_listen(desc->address, desc->token, error);
    if (socket == NULL) {
        return NULL;
    }
    cellar_server *server = g_new0(cellar_server, 1);
    server->desc = (cellar_server_desc){
        .max_clients = or_default(desc->max_clients, DEFAULT_MAX_CLIENTS),
        .hello_ms = or_default(desc->hello_ms, DEFAULT_HELLO_MS),
        .silence_ms = or_default(desc->silence_ms, CELLAR_LINK_SILENCE_MS),
        .acknowledge_ms = or_default(desc->acknowledge_ms, DEFAULT_ACKNOWLEDGE_MS),
        .warn = desc->warn,
    };
    server->token = g_strdup(desc->token);
    server->socket = socket;
    g_autoptr(GSocketAddress) address = g_socket_get_local_address(socket, NULL);
    server->url = cellar_gate_url(address);

    server->peers = g_ptr_array_new_with_free_func(free_peer);
    server->reads = cellar_reads_new(
        &(cellar_reads_desc){.on_done = on_reads_done, .warn = warn, .user = server});
    server->stock = cellar_stock_new(&(cellar_stock_desc){
        .folder = desc->folder, .on_generation = on_generation, .warn = warn, .user = server});
    cellar_stock_refresh(server->stock);
    start_accepting(server);
    server->ticker = g_timeout_add(CELLAR_LINK_TICK_MS, on_tick, server);
    return server;
}

void cellar_server_free(cellar_server *server) {
    g_source_remove(server->ticker);
    stop_accepting(server);
    g_object_unref(server->socket);
    g_ptr_array_set_size(server->peers, 0);
    cellar_reads_free(server->reads);
    cellar_stock_free(server->stock);
    g_ptr_array_unref(server->peers);
    g_free(server->url);
    g_free(server->token);
    g_free(server);
}

const char *cellar_server_url(const cellar_server *server) {
    return server->url;
}

void cellar_server_refresh(cellar_server *server) {
    cellar_stock_refresh(server->stock);
}

cellar_server_stats cellar_server_get_stats(const cellar_server *server) {
    cellar_server_stats stats = {.connections = server->peers->len,
                                 .blobs_read = cellar_reads_count(server->reads)};
    for (guint i = 0; i < server->peers->len; i++) {
        const peer *each = g_ptr_array_index(server->peers, i);
        stats.clients += is_client(each);
        stats.queued_bytes += cellar_connection_get_status(each->connection).queued_bytes;
    }
    return stats;
}
