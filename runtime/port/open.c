/* Opens and closes the debug port. */
#include "formats/access.h"
#include "runtime/link/endpoint.h"
#include "runtime/port/state.h"
#include "runtime/world.h"

#include <stdio.h>
#include <string.h>

/* For the sockets, the thread and the monitor. */
enum { SMALL_PARTS_BYTES = 16 << 10 };

_Static_assert(sizeof(cellar_port) + sizeof(cellar_survey) + SMALL_PARTS_BYTES +
                       (size_t)CELLAR_PORT_MAX_WATCHERS * CELLAR_PORT_QUEUE_BYTES <=
                   CELLAR_PORT_MEMORY_BYTES,
               "more than cellar.h promises");

static cellar_result bind_by_default(cellar_port *port, cellar_os_address *bound) {
    char number[CELLAR_ENDPOINT_PORT_BYTES];
    snprintf(number, sizeof(number), "%d", CELLAR_PORT_DEFAULT_NUMBER);
    const cellar_result result = cellar_os_socket_bind(port->listener, "127.0.0.1", number, bound);
    return result == CELLAR_OK ? result
                               : cellar_os_socket_bind(port->listener, "127.0.0.1", "0", bound);
}

static cellar_result start_listening(cellar_port *port, const char *address, cellar_error *error) {
    cellar_os_address bound;
    cellar_endpoint endpoint;
    cellar_result result = CELLAR_OK;
    if (address == NULL) {
        address = "127.0.0.1";
        result = bind_by_default(port, &bound);
    } else if (cellar_endpoint_parse_to_listen(address, &endpoint)) {
        result = cellar_os_socket_bind(port->listener, endpoint.host, endpoint.port, &bound);
    } else {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT,
                           "%s: it is not an address; give HOST:PORT, such as 127.0.0.1:%d",
                           address, CELLAR_PORT_DEFAULT_NUMBER);
    }

    /* What was bound is judged, not what was named, and before anybody can connect. */
    if (result == CELLAR_OK &&
        !cellar_access_may_listen(bound.bytes, bound.byte_count, port->token)) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT,
                           "%s: other machines can reach it, so the debug port needs a token of at "
                           "least %d bytes; give one (--token-file), or listen on 127.0.0.1",
                           address, CELLAR_ACCESS_MIN_TOKEN_BYTES);
    }
    if (result != CELLAR_OK || !cellar_os_socket_listen(port->listener)) {
        return cellar_fail(error, CELLAR_ERROR_IO,
                           "%s: the debug port cannot listen there, as it is taken or is not this "
                           "machine's; give another address, or port 0 for a free one",
                           address);
    }
    memcpy(port->address, bound.text, sizeof(port->address));
    return CELLAR_OK;
}

static uint64_t name_run(const cellar_port *port) {
    const double marks[] = {cellar_os_now_s(), (double)cellar_os_process_id(),
                            (double)(uintptr_t)port};
    return cellar_hash_bytes(marks, sizeof(marks)).low;
}

cellar_result cellar_port_open(cellar_world *world, const cellar_port_desc *desc,
                               cellar_error *error) {
    cellar_port_desc given;
    cellar_struct_read(&given, sizeof(given), desc);
    const char *token = given.token != NULL ? given.token : "";
    if (strlen(token) > CELLAR_LINK_MAX_TOKEN_BYTES) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT, "a token may be at most %d bytes",
                           CELLAR_LINK_MAX_TOKEN_BYTES);
    }
    const char *name = "the debug port";
    cellar_port *port = cellar_allocate(&world->allocator, sizeof(*port));
    if (port == NULL) {
        return cellar_fail_for_memory(error, name);
    }

    memset(port, 0, sizeof(*port));
    world->port = port;
    port->allocator = &world->allocator;
    port->run = name_run(port);
    memcpy(port->token, token, strlen(token) + 1);
    port->monitor = cellar_os_monitor_open(port->allocator);
    port->listener = cellar_os_socket_open(port->allocator);
    if (port->monitor == NULL || port->listener == NULL) {
        return cellar_fail_for_memory(error, name);
    }
    const cellar_result result = start_listening(port, given.address, error);
    if (result != CELLAR_OK) {
        return result;
    }
    port->thread = cellar_os_thread_start(cellar_port_serve, port, port->allocator);
    return port->thread != NULL ? CELLAR_OK : cellar_fail_for_memory(error, name);
}

void cellar_port_close(cellar_port *port) {
    if (port == NULL) {
        return;
    }
    if (port->thread != NULL) {
        cellar_os_lock(port->monitor);
        port->is_closing = true;
        cellar_os_wake_all(port->monitor);
        cellar_os_unlock(port->monitor);
        cellar_os_socket_wake(port->listener);
        cellar_os_thread_join(port->thread, port->allocator);
    }
    cellar_os_socket_close(port->listener, port->allocator);
    cellar_os_monitor_close(port->monitor, port->allocator);
    cellar_free(port->allocator, port->survey, sizeof(*port->survey));
    cellar_free(port->allocator, port, sizeof(*port));
}

const char *cellar_world_port_address(const cellar_world *world) {
    return world != NULL && world->port != NULL ? world->port->address : NULL;
}
