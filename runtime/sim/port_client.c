#include "runtime/sim/port_client.h"

#include "formats/access.h"
#include "runtime/sim/port_feed.h"

#include <gio/gio.h>
#include <string.h>

enum {
    FIRST_RETRY_MS = 50,
    LAST_RETRY_MS = 1000,
    CONNECT_TIMEOUT_S = 5,
    /* The most that one turn of the main loop takes in. Any message of a port's is shorter. */
    IN_BYTES = 256 << 10,
};

struct cellar_port_client {
    char *address;
    char *token;
    GSocketConnectable *place;
    cellar_port_listener listener;
    GMainContext *context;
    GCancellable *cancellable;
    cellar_port_state state;
    char *problem;
    cellar_port_feed feed;
    guint retry_ms;
    GSource *timer; /* To try again, or, with a connection, to ping. */

    GSocketConnection *connection; /* Or NULL. */
    GSource *reader;
    guint quiet_ms;
    cellar_port_change unsent;
    bool awaits_answer;
    size_t in_bytes;
    uint8_t in[IN_BYTES];
};

static void dial(cellar_port_client *self);

static void tell(const cellar_port_client *self, void (*callback)(void *user)) {
    if (callback != NULL) {
        callback(self->listener.user);
    }
}

/* Takes `problem`. */
static void set_state(cellar_port_client *self, cellar_port_state state, char *problem) {
    const bool is_new = state != self->state || g_strcmp0(problem, self->problem) != 0;
    self->state = state;
    g_free(self->problem);
    self->problem = problem;
    if (is_new) {
        tell(self, self->listener.state_changed);
    }
}

static void end_source(GSource *source) {
    g_source_destroy(source);
    g_source_unref(source);
}

static void start_timer(cellar_port_client *self, guint interval_ms, GSourceFunc callback) {
    self->timer = g_timeout_source_new(interval_ms);
    g_source_set_callback(self->timer, callback, self, NULL);
    g_source_attach(self->timer, self->context);
}

static void hang_up(cellar_port_client *self) {
    g_clear_pointer(&self->timer, end_source);
    g_clear_pointer(&self->reader, end_source);
    g_clear_object(&self->connection);
    self->quiet_ms = 0;
    self->unsent.which = 0;
    self->awaits_answer = false;
    self->in_bytes = 0;
}

static gboolean on_retry(gpointer data) {
    cellar_port_client *self = data;
    g_clear_pointer(&self->timer, end_source);
    dial(self);
    return G_SOURCE_REMOVE;
}

static void lose(cellar_port_client *self, const char *cause) {
    hang_up(self);
    start_timer(self, self->retry_ms, on_retry);
    self->retry_ms = MIN(2 * self->retry_ms, LAST_RETRY_MS);
    set_state(self, self->state == CELLAR_PORT_CONNECTING ? self->state : CELLAR_PORT_LOST,
              g_strdup_printf("%s: %s", self->address, cause));
}

static void give_up(cellar_port_client *self, const char *cause) {
    hang_up(self);
    set_state(self, CELLAR_PORT_REFUSED, g_strdup_printf("%s: %s", self->address, cause));
}

/* A watcher says so little that the system has room for it, unless the game has long stopped
 * reading. A failure ends the stream, which the reader then reports. */
static void send_bytes(cellar_port_client *self, const void *bytes, size_t size) {
    GSocket *socket = g_socket_connection_get_socket(self->connection);
    if (g_socket_send(socket, bytes, size, NULL, NULL) != (gssize)size) {
        g_socket_shutdown(socket, TRUE, TRUE, NULL);
    }
}

static void send_link_message(cellar_port_client *self, const cellar_link_message *message) {
    g_autofree uint8_t *bytes = g_malloc(cellar_link_size(message));
    cellar_link_write(message, bytes);
    send_bytes(self, bytes, cellar_link_size(message));
}

static void send_change(cellar_port_client *self) {
    if (self->awaits_answer || self->unsent.which == 0) {
        return;
    }
    uint8_t bytes[CELLAR_PORT_MAX_REQUEST_BYTES];
    send_bytes(self, bytes,
               cellar_port_write(CELLAR_PORT_CHANGE, &self->unsent, NULL, bytes, sizeof(bytes)));
    self->unsent.which = 0;
    self->awaits_answer = true;
}

static void take_refusal(cellar_port_client *self, const cellar_link_message *refusal) {
    g_autofree char *text =
        g_utf8_make_valid((const char *)refusal->tail, (gssize)refusal->tail_bytes);
    if (refusal->record.refusal.reason == CELLAR_LINK_REFUSED_TOKEN) {
        give_up(self, "the token is wrong or missing; give the game's with --token-file");
    } else if (refusal->record.refusal.reason == CELLAR_LINK_REFUSED_VERSION) {
        give_up(self, text);
    } else {
        lose(self, text);
    }
}

static void take_welcome(cellar_port_client *self, const cellar_link_message *welcome) {
    if (welcome->kind != CELLAR_LINK_WELCOME ||
        (welcome->record.hello.features & CELLAR_PORT_VERSION_1) == 0) {
        give_up(self, "it is not a game's debug port; give the address that the game listens at");
    } else {
        set_state(self, CELLAR_PORT_ATTACHED, NULL);
    }
}

static void take_answer(cellar_port_client *self, const cellar_port_message *answer) {
    self->awaits_answer = false;
    send_change(self);
    if (answer->record.number != CELLAR_OK && self->listener.change_refused != NULL) {
        g_autofree char *reason = g_utf8_make_valid(answer->text, (gssize)answer->text_bytes);
        self->listener.change_refused(self->listener.user, reason);
    }
}

static void lose_to_nonsense(cellar_port_client *self) {
    lose(self, "what it sends is not a debug port's messages; check the address");
}

/* Returns whether it brought a frame. */
static bool take_port_message(cellar_port_client *self, const cellar_link_message *frame) {
    cellar_port_message message;
    cellar_port_news news;
    if (cellar_port_read(frame, &message) != CELLAR_FORMAT_OK ||
        !cellar_port_feed_take(&self->feed, &message, &news)) {
        lose_to_nonsense(self);
        return false;
    }

    if (message.kind == CELLAR_PORT_ANSWER) {
        take_answer(self, &message);
    }
    if (news.incident != NULL && self->listener.incident_added != NULL) {
        self->listener.incident_added(self->listener.user, news.incident);
    }
    if (news.has_snapshot) {
        self->retry_ms = FIRST_RETRY_MS;
        tell(self, self->listener.snapshot_changed);
    }
    return news.has_frame;
}

static void take_messages(cellar_port_client *self) {
    size_t offset = 0;
    bool has_frames = false;
    while (self->connection != NULL) {
        cellar_link_message frame;
        size_t used_bytes = 0;
        const size_t left_bytes = self->in_bytes - offset;
        const cellar_format_status status =
            cellar_link_read(self->in + offset, left_bytes, &frame, &used_bytes);
        if (status == CELLAR_FORMAT_TRUNCATED && left_bytes < IN_BYTES) {
            memmove(self->in, self->in + offset, left_bytes);
            self->in_bytes = left_bytes;
            break;
        }

        offset += used_bytes;
        if (status != CELLAR_FORMAT_OK) {
            lose_to_nonsense(self);
        } else if (frame.kind == CELLAR_LINK_REFUSAL) {
            take_refusal(self, &frame);
        } else if (self->state != CELLAR_PORT_ATTACHED) {
            take_welcome(self, &frame);
        } else {
            has_frames |= take_port_message(self, &frame);
        }
    }
    if (has_frames) {
        tell(self, self->listener.frames_added);
    }
}

static gboolean on_readable(GSocket *socket, GIOCondition condition G_GNUC_UNUSED, gpointer data) {
    cellar_port_client *self = data;
    g_autoptr(GError) error = NULL;
    const gssize count = g_socket_receive(socket, (char *)self->in + self->in_bytes,
                                          IN_BYTES - self->in_bytes, NULL, &error);
    if (count > 0) {
        self->in_bytes += (size_t)count;
        self->quiet_ms = 0;
        take_messages(self);
    } else if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK)) {
        lose(self, "the game has closed the connection");
    }
    return G_SOURCE_CONTINUE;
}

static gboolean on_ping_due(gpointer data) {
    cellar_port_client *self = data;
    self->quiet_ms += CELLAR_LINK_PING_MS;
    if (self->quiet_ms > CELLAR_LINK_SILENCE_MS) {
        lose(self, "the game does not answer");
    } else {
        send_link_message(self, &(cellar_link_message){.kind = CELLAR_LINK_PING});
    }
    return G_SOURCE_CONTINUE;
}

static void greet(cellar_port_client *self) {
    GSocket *socket = g_socket_connection_get_socket(self->connection);
    g_socket_set_blocking(socket, FALSE);
    g_socket_set_timeout(socket, 0);
    self->reader = g_socket_create_source(socket, G_IO_IN, NULL);
    g_source_set_callback(self->reader, G_SOURCE_FUNC(on_readable), self, NULL);
    g_source_attach(self->reader, self->context);
    start_timer(self, CELLAR_LINK_PING_MS, on_ping_due);

    cellar_link_message hello = {
        .kind = CELLAR_LINK_HELLO,
        .record.hello = {.version = CELLAR_LINK_VERSION, .features = CELLAR_PORT_VERSION_1},
        .tail = (const uint8_t *)self->token,
        .tail_bytes = strlen(self->token),
    };
    memcpy(hello.record.hello.magic, CELLAR_LINK_MAGIC, sizeof(hello.record.hello.magic));
    send_link_message(self, &hello);
}

static void on_dialled(GObject *dialler, GAsyncResult *result, gpointer data) {
    g_autoptr(GError) error = NULL;
    GSocketConnection *connection =
        g_socket_client_connect_finish(G_SOCKET_CLIENT(dialler), result, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        return; /* The client has been freed. */
    }

    cellar_port_client *self = data;
    self->connection = connection;
    if (connection != NULL) {
        greet(self);
    } else if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED)) {
        lose(self, "no game listens there; start one with its debug port on");
    } else {
        lose(self, error->message);
    }
}

static void dial(cellar_port_client *self) {
    g_autoptr(GSocketClient) dialler = g_socket_client_new();
    g_socket_client_set_enable_proxy(dialler, FALSE);
    g_socket_client_set_timeout(dialler, CONNECT_TIMEOUT_S);
    g_socket_client_connect_async(dialler, self->place, self->cancellable, on_dialled, self);
}

cellar_port_client *cellar_port_client_new(const char *address, const char *token,
                                           const cellar_port_listener *listener, GError **error) {
    g_autoptr(GSocketConnectable) place =
        g_network_address_parse(address, CELLAR_PORT_DEFAULT_NUMBER, NULL);
    GNetworkAddress *named = G_NETWORK_ADDRESS(place);
    if (place == NULL || !cellar_access_names_host(g_network_address_get_hostname(named)) ||
        g_network_address_get_port(named) == 0 || strchr(address, '/') != NULL) {
        g_autofree char *shown = g_utf8_make_valid(address, -1);
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                    "%s: it is not an address; give HOST:PORT, such as 127.0.0.1:%d", shown,
                    CELLAR_PORT_DEFAULT_NUMBER);
        return NULL;
    }

    cellar_port_client *self = g_new0(cellar_port_client, 1);
    self->address = g_utf8_make_valid(address, -1);
    self->token = g_strdup(token != NULL ? token : "");
    self->place = g_steal_pointer(&place);
    self->listener = listener != NULL ? *listener : (cellar_port_listener){0};
    self->context = g_main_context_ref_thread_default();
    self->cancellable = g_cancellable_new();
    self->feed = cellar_port_feed_make();
    self->retry_ms = FIRST_RETRY_MS;
    dial(self);
    return self;
}

void cellar_port_client_free(cellar_port_client *client) {
    if (client == NULL) {
        return;
    }
    g_cancellable_cancel(client->cancellable);
    hang_up(client);
    cellar_port_feed_clear(&client->feed);
    g_object_unref(client->cancellable);
    g_main_context_unref(client->context);
    g_object_unref(client->place);
    g_free(client->problem);
    g_free(client->token);
    g_free(client->address);
    g_free(client);
}

cellar_port_state cellar_port_client_state(const cellar_port_client *client) {
    return client->state;
}

const char *cellar_port_client_problem(const cellar_port_client *client) {
    return client->problem;
}

const cellar_snapshot *cellar_port_client_snapshot(const cellar_port_client *client) {
    return client->feed.snapshot;
}

const cellar_history *cellar_port_client_history(const cellar_port_client *client) {
    return client->feed.history;
}

bool cellar_port_client_change(cellar_port_client *client, uint32_t which,
                               const cellar_port_budgets *budgets) {
    if (client->state != CELLAR_PORT_ATTACHED) {
        return false;
    }
    for (int budget = 0; budget < CELLAR_PORT_BUDGET_COUNT; budget++) {
        if ((which >> budget & 1) != 0) {
            client->unsent.which |= 1U << budget;
            client->unsent.budgets.values[budget] = budgets->values[budget];
        }
    }
    send_change(client);
    return true;
}
