#include "runtime/base/error.h"
#include "runtime/base/memory.h"
#include "runtime/link/pace.h"
#include "runtime/link/state.h"

#include <string.h>

/* The socket, the thread and the monitor. */
enum { SYSTEM_OBJECT_BYTES = 1024 };

typedef struct explanation {
    const char *cause;
    const char *remedy;
} explanation;

static const explanation EXPLANATIONS[] = {
    [CELLAR_TROUBLE_NO_HOST] = {"the host's name is not known", "check its spelling"},
    [CELLAR_TROUBLE_NO_ANSWER] = {"no server answers there",
                                  "start `cellar serve`, and use the address that it prints"},
    [CELLAR_TROUBLE_HUNG_UP] = {"the server hung up", "look at what it printed"},
    [CELLAR_TROUBLE_SILENT] = {"the server fell silent", "check the network"},
    [CELLAR_TROUBLE_GARBLED] = {"what answers there does not speak Cellar's link",
                                "use the address that `cellar serve` prints"},
    [CELLAR_TROUBLE_NO_WORLD] = {"the server has no cooked world yet",
                                 "look at what it printed, and try again"},
    [CELLAR_TROUBLE_VERSION] = {"the server speaks another version of the link",
                                "use one release of Cellar at both ends"},
    [CELLAR_TROUBLE_TOKEN] = {"the server refused the token",
                              "give the one in its own --token-file"},
    [CELLAR_TROUBLE_BUSY] = {"the server has too many clients", "try again later"},
    [CELLAR_TROUBLE_REFUSED] = {"the server refused this client", "look at what it printed"},
};

bool cellar_path_is_link(const char *path) {
    return path != NULL && strncmp(path, CELLAR_LINK_SCHEME, strlen(CELLAR_LINK_SCHEME)) == 0;
}

static cellar_result configure(cellar_remote *remote, const char *url, const cellar_link_desc *desc,
                               cellar_error *error) {
    if (!cellar_endpoint_parse(url + strlen(CELLAR_LINK_SCHEME), &remote->address)) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT,
                           "%s: this is no server's address; write cellar://HOST:PORT, with a "
                           "port from 1 to 65535",
                           url);
    }
    remote->token_bytes = desc->token != NULL ? strlen(desc->token) : 0;
    if (remote->token_bytes > sizeof(remote->token) || !(desc->patience_s >= 0)) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT,
                           "%s: a token may have %d bytes, and patience_s cannot be negative", url,
                           CELLAR_LINK_MAX_TOKEN_BYTES);
    }
    if (desc->token != NULL) {
        memcpy(remote->token, desc->token, remote->token_bytes);
    }
    remote->patience_s = desc->patience_s > 0 ? desc->patience_s : CELLAR_DEFAULT_LINK_PATIENCE_S;
    remote->blobs_per_tick = cellar_pace_blobs_per_tick(&(cellar_pace){0}, 0);

    const uint64_t cache_bytes =
        desc->cache_bytes != 0 ? desc->cache_bytes : CELLAR_DEFAULT_LINK_CACHE_BYTES;
    if (desc->cache_path != NULL &&
        !cellar_blob_cache_open(&remote->cache, desc->cache_path, cache_bytes)) {
        return cellar_fail(error, CELLAR_ERROR_IO,
                           "%s: the link's cache cannot be written there; name another folder",
                           desc->cache_path);
    }
    return CELLAR_OK;
}

static cellar_result explain(const cellar_remote *remote, cellar_link_trouble trouble,
                             const char *url, cellar_error *error) {
    const bool is_token = trouble == CELLAR_TROUBLE_TOKEN;
    explanation text = EXPLANATIONS[trouble];
    if (is_token && remote->token_bytes == 0) {
        text.cause = "the server needs a token";
    }
    return cellar_fail(error, is_token ? CELLAR_ERROR_ARGUMENT : CELLAR_ERROR_IO, "%s: %s; %s", url,
                       text.cause, text.remedy);
}

static cellar_result start(cellar_remote *remote, const char *url, cellar_error *error) {
    remote->monitor = cellar_os_monitor_open(remote->allocator);
    remote->socket = cellar_os_socket_open(remote->allocator);
    if (remote->monitor != NULL && remote->socket != NULL) {
        remote->thread = cellar_os_thread_start(cellar_line_run, remote, remote->allocator);
    }
    if (remote->thread == NULL) {
        return cellar_fail_for_memory(error, url);
    }

    cellar_os_lock(remote->monitor);
    while (remote->presence == CELLAR_PRESENCE_AWAITED) {
        cellar_os_wait(remote->monitor);
    }
    const cellar_link_trouble trouble = remote->trouble;
    cellar_os_unlock(remote->monitor);
    return trouble == CELLAR_TROUBLE_NONE ? CELLAR_OK : explain(remote, trouble, url, error);
}

cellar_remote *cellar_remote_open(const char *url, const cellar_link_desc *desc,
                                  const cellar_allocator *allocator, cellar_error *error) {
    cellar_remote *remote = cellar_allocate(allocator, sizeof(*remote));
    if (remote == NULL) {
        cellar_fail_for_memory(error, url);
        return NULL;
    }
    memset(remote, 0, sizeof(*remote));
    remote->allocator = allocator;

    cellar_link_desc copy;
    cellar_struct_read(&copy, sizeof(copy), desc);
    if (configure(remote, url, &copy, error) != CELLAR_OK ||
        start(remote, url, error) != CELLAR_OK) {
        cellar_remote_close(remote);
        return NULL;
    }
    return remote;
}

void cellar_remote_stop(cellar_remote *remote) {
    if (remote->thread == NULL) {
        return;
    }
    cellar_os_lock(remote->monitor);
    remote->is_stopping = true;
    cellar_os_unlock(remote->monitor);
    cellar_os_socket_wake(remote->socket);
    cellar_os_thread_join(remote->thread, remote->allocator);
    remote->thread = NULL;

    cellar_os_lock(remote->monitor);
    remote->manifest.stage = CELLAR_ORDER_ENDED;
    remote->manifest.result = CELLAR_ERROR_IO;
    cellar_os_wake_all(remote->monitor);
    cellar_os_unlock(remote->monitor);
}

void cellar_remote_close(cellar_remote *remote) {
    cellar_remote_stop(remote);
    cellar_os_socket_close(remote->socket, remote->allocator);
    cellar_os_monitor_close(remote->monitor, remote->allocator);
    cellar_free(remote->allocator, remote, sizeof(*remote));
}

uint64_t cellar_remote_bytes(void) {
    return sizeof(cellar_remote) + SYSTEM_OBJECT_BYTES;
}

static cellar_result measure_manifest(void *user, const char *file, uint64_t *byte_count) {
    (void)file;
    cellar_remote *remote = user;
    cellar_os_lock(remote->monitor);
    remote->measured = remote->generation;
    *byte_count = remote->measured.file_bytes;
    cellar_os_unlock(remote->monitor);
    return CELLAR_OK;
}

static cellar_result read_manifest(void *user, const cellar_read *read) {
    cellar_remote *remote = user;
    cellar_result result = CELLAR_ERROR_IO;
    cellar_os_lock(remote->monitor);
    if (!remote->is_stopping) {
        remote->manifest = (cellar_manifest_order){.stage = CELLAR_ORDER_NEW,
                                                   .generation = remote->measured,
                                                   .destination = read->destination};
        cellar_os_socket_wake(remote->socket);
        while (remote->manifest.stage != CELLAR_ORDER_ENDED) {
            cellar_os_wait(remote->monitor);
        }
        result = remote->manifest.result;
    }
    cellar_os_unlock(remote->monitor);
    return result;
}

static void begin_read(void *user, const cellar_read *read) {
    cellar_remote *remote = user;
    cellar_os_lock(remote->monitor);
    cellar_orders_add(&remote->orders, read);
    remote->has_news = true;
    cellar_os_unlock(remote->monitor);
}

static void poll_read(void *user, const cellar_read *read, cellar_read_status *status) {
    cellar_remote *remote = user;
    cellar_os_lock(remote->monitor);
    cellar_order *order = cellar_orders_find(&remote->orders, read);
    status->queued = !remote->is_starved;
    status->ended = order->stage == CELLAR_ORDER_ENDED;
    status->result = order->result;
    if (status->ended) {
        cellar_orders_remove(&remote->orders, order);
    } else if (order->want.priority != read->priority) {
        order->want.priority = read->priority;
        order->is_promoted = true;
        remote->has_news = true;
    }
    cellar_os_unlock(remote->monitor);
}

static bool cancel(cellar_remote *remote, const cellar_read *read, bool may_wait) {
    cellar_os_lock(remote->monitor);
    cellar_order *order = cellar_orders_find(&remote->orders, read);
    while (order->is_held && may_wait) {
        cellar_os_wait(remote->monitor);
    }
    const bool is_free = !order->is_held;
    if (is_free) {
        cellar_orders_remove(&remote->orders, order);
        remote->has_news = true;
    }
    cellar_os_unlock(remote->monitor);
    return is_free;
}

static void cancel_read(void *user, const cellar_read *read) {
    cancel(user, read, true);
}

bool cellar_remote_try_cancel(cellar_remote *remote, const cellar_read *read) {
    return cancel(remote, read, false);
}

cellar_source cellar_remote_source(cellar_remote *remote) {
    return CELLAR_STRUCT(cellar_source, .window = CELLAR_MAX_ORDERS, .user = remote,
                         .measure = measure_manifest, .read = read_manifest, .begin = begin_read,
                         .poll = poll_read, .cancel = cancel_read, .by_hash = true);
}

cellar_link_generation cellar_remote_generation(cellar_remote *remote) {
    cellar_os_lock(remote->monitor);
    const cellar_link_generation generation = remote->generation;
    cellar_os_unlock(remote->monitor);
    return generation;
}

void cellar_remote_flush(cellar_remote *remote, double blobs_per_tick, bool has_teleported) {
    cellar_os_lock(remote->monitor);
    const bool has_news = remote->has_news || has_teleported;
    remote->has_news = false;
    remote->has_teleported |= has_teleported;
    remote->blobs_per_tick = blobs_per_tick;
    cellar_os_unlock(remote->monitor);
    if (has_news) {
        cellar_os_socket_wake(remote->socket);
    }
}

bool cellar_remote_is_interrupted(cellar_remote *remote) {
    cellar_os_lock(remote->monitor);
    const bool is_lost = remote->presence == CELLAR_PRESENCE_LOST;
    cellar_os_unlock(remote->monitor);
    return is_lost;
}

const char *cellar_remote_take_loss(cellar_remote *remote, uint32_t *kind) {
    cellar_os_lock(remote->monitor);
    const char *cause = remote->has_new_loss ? EXPLANATIONS[remote->trouble].cause : NULL;
    *kind = remote->trouble;
    remote->has_new_loss = false;
    cellar_os_unlock(remote->monitor);
    return cause;
}

bool cellar_remote_wait(cellar_remote *remote, double timeout_s) {
    cellar_os_lock(remote->monitor);
    const bool is_busy =
        remote->presence == CELLAR_PRESENCE_LOST ||
        cellar_orders_count(&remote->orders, CELLAR_ORDER_FREE) < CELLAR_MAX_ORDERS;
    if (is_busy && cellar_orders_count(&remote->orders, CELLAR_ORDER_ENDED) == 0) {
        cellar_os_wait_for(remote->monitor, timeout_s);
    }
    cellar_os_unlock(remote->monitor);
    return is_busy;
}
