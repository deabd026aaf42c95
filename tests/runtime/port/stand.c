#include "tests/runtime/port/stand.h"

#include <string.h>

/* The game's clock races, so that nothing but the port is waited for. */
static const double FRAME_S = 0.03;

static void *allocate(void *user, size_t bytes) {
    stand *self = user;
    g_atomic_pointer_add(&self->allocated_bytes, (gssize)bytes);
    if (g_thread_self() == self->thread) {
        self->frame_allocation_count++;
    }
    return g_malloc(bytes);
}

static void release(void *user, void *memory, size_t bytes) {
    stand *self = user;
    g_atomic_pointer_add(&self->allocated_bytes, -(gssize)bytes);
    g_free(memory);
}

char *stand_open(stand *self, cellar_world_desc desc) {
    *self = (stand){.thread = g_thread_self()};
    const cellar_allocator allocator =
        CELLAR_STRUCT(cellar_allocator, .user = self, .allocate = allocate, .release = release);
    desc.allocator = &allocator;
    desc.no_workers = true;
    desc.follow = CELLAR_FOLLOW_ASKED;
    cellar_error error = CELLAR_EMPTY(cellar_error);
    self->world = cellar_world_open(&desc, &error);
    if (self->world == NULL) {
        return g_strdup(error.message);
    }
    self->viewer = cellar_viewer_add(self->world, &CELLAR_VIEWER_DESC(.range_m = 80));
    cellar_viewer_move(self->world, self->viewer,
                       &CELLAR_POSE(.position = {0, 30, 0}, .direction = {1, 0, 0}));
    return NULL;
}

void stand_close(stand *self) {
    g_clear_pointer(&self->world, cellar_world_close);
    g_assert_cmpint(self->allocated_bytes, ==, 0);
}

cellar_stats stand_stats(const stand *self) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(self->world, &stats);
    return stats;
}

void stand_update(stand *self) {
    self->now_s += FRAME_S;
    g_assert_cmpint(cellar_world_update(self->world, self->now_s, STAND_BUDGET_MS), ==, CELLAR_OK);
    cellar_world_work(self->world);
}

void stand_settle(stand *self) {
    do {
        stand_update(self);
    } while (!stand_stats(self).settled);
}

void stand_turn(stand *self, gint64 deadline_us) {
    g_assert_cmpint(g_get_monotonic_time(), <, deadline_us);
    if (self != NULL && (!self->rests || cellar_world_poll(self->world))) {
        stand_update(self);
    }
    if (!g_main_context_iteration(NULL, FALSE)) {
        g_usleep(1000);
    }
}

static void on_state(void *user) {
    watcher *self = user;
    const cellar_port_state state = cellar_port_client_state(self->client);
    self->loss_count += state == CELLAR_PORT_LOST && self->state != state;
    self->state = state;
}

static void on_snapshot(void *user) {
    watcher *self = user;
    self->snapshot = cellar_port_client_snapshot(self->client);
    self->snapshot_count++;
}

static void on_incident(void *user, const cellar_incident *incident G_GNUC_UNUSED) {
    watcher *self = user;
    self->incident_count++;
}

static void on_refusal(void *user, const char *reason) {
    watcher *self = user;
    g_free(self->refusal);
    self->refusal = g_strdup(reason);
}

void watcher_open(watcher *self, const char *address, const char *token) {
    const cellar_port_listener listener = {.user = self,
                                           .state_changed = on_state,
                                           .snapshot_changed = on_snapshot,
                                           .incident_added = on_incident,
                                           .change_refused = on_refusal};
    *self = (watcher){.client = cellar_port_client_new(address, token, &listener, NULL)};
    g_assert_nonnull(self->client);
}

void watcher_close(watcher *self) {
    g_clear_pointer(&self->client, cellar_port_client_free);
    g_clear_pointer(&self->refusal, g_free);
}

double watcher_budget(const watcher *self, cellar_port_budget budget) {
    return self->snapshot != NULL ? self->snapshot->budgets.values[budget] : -1;
}

void watcher_change(watcher *self, cellar_port_budget budget, double value) {
    cellar_port_budgets budgets = {0};
    budgets.values[budget] = value;
    g_assert_true(cellar_port_client_change(self->client, 1U << budget, &budgets));
}

GSocket *caller_connect(const stand *game) {
    const char *number = strrchr(cellar_world_port_address(game->world), ':') + 1;
    g_autoptr(GSocketAddress) address = g_inet_socket_address_new_from_string(
        "127.0.0.1", (guint)g_ascii_strtoull(number, NULL, 10));
    GSocket *caller =
        g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
    g_assert_true(g_socket_connect(caller, address, NULL, NULL));
    return caller;
}

void caller_send(GSocket *caller, const void *bytes, size_t size) {
    g_assert_cmpint(g_socket_send(caller, bytes, size, NULL, NULL), ==, size);
}

void caller_greet(GSocket *caller, uint64_t features) {
    const cellar_link_message hello = {
        .kind = CELLAR_LINK_HELLO,
        .record.hello = {{'C', 'L', 'R', 'L'}, CELLAR_LINK_VERSION, features}};
    uint8_t bytes[CELLAR_PORT_MAX_REQUEST_BYTES];
    cellar_link_write(&hello, bytes);
    caller_send(caller, bytes, cellar_link_size(&hello));
}

bool caller_is_dropped(GSocket *caller, GByteArray *heard) {
    char bytes[1 << 16];
    g_autoptr(GError) error = NULL;
    const gssize count =
        g_socket_receive_with_blocking(caller, bytes, sizeof(bytes), FALSE, NULL, &error);
    if (count > 0) {
        g_byte_array_append(heard, (const guint8 *)bytes, (guint)count);
    }
    return count <= 0 && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK);
}
