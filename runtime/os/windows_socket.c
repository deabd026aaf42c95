#include "runtime/base/memory.h"
#include "runtime/os/socket.h"

#define WIN32_LEAN_AND_MEAN
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <winsock2.h>
#include <ws2tcpip.h>

enum { BACKLOG = 64 };

/* Of an accepted socket. Left to grow, it would hold minutes of old news for a slow reader. */
static const int SEND_BUFFER_BYTES = 128 << 10;

struct cellar_os_socket {
    SOCKET connection; /* Or INVALID_SOCKET. */
    bool has_failed;
    HANDLE bell; /* These two are NULL in a socket that was accepted. */
    HANDLE activity;
};

cellar_os_socket *cellar_os_socket_open(const cellar_allocator *allocator) {
    cellar_os_socket *self = cellar_allocate(allocator, sizeof(*self));
    WSADATA library;
    if (self == NULL || WSAStartup(MAKEWORD(2, 2), &library) != 0) {
        cellar_free(allocator, self, sizeof(*self));
        return NULL;
    }
    *self = (cellar_os_socket){.connection = INVALID_SOCKET,
                               .bell = CreateEventW(NULL, FALSE, FALSE, NULL),
                               .activity = CreateEventW(NULL, TRUE, FALSE, NULL)};
    if (self->bell == NULL || self->activity == NULL) {
        cellar_os_socket_close(self, allocator);
        return NULL;
    }
    return self;
}

static void close_event(HANDLE event) {
    if (event != NULL) {
        CloseHandle(event);
    }
}

void cellar_os_socket_close(cellar_os_socket *self, const cellar_allocator *allocator) {
    if (self != NULL) {
        cellar_os_socket_hang_up(self);
        close_event(self->bell);
        close_event(self->activity);
        WSACleanup();
        cellar_free(allocator, self, sizeof(*self));
    }
}

static cellar_result connect_to(cellar_os_socket *self, const struct addrinfo *address) {
    self->has_failed = false;
    self->connection = WSASocketW(address->ai_family, address->ai_socktype, address->ai_protocol,
                                  NULL, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (self->connection == INVALID_SOCKET) {
        return CELLAR_ERROR_IO;
    }
    const BOOL on = TRUE;
    setsockopt(self->connection, IPPROTO_TCP, TCP_NODELAY, (const char *)&on, sizeof(on));

    /* This also stops the socket from blocking. */
    const long events = FD_CONNECT | FD_READ | FD_WRITE | FD_CLOSE;
    if (WSAEventSelect(self->connection, self->activity, events) == 0 &&
        (connect(self->connection, address->ai_addr, (int)address->ai_addrlen) == 0 ||
         WSAGetLastError() == WSAEWOULDBLOCK)) {
        return CELLAR_OK;
    }
    cellar_os_socket_hang_up(self);
    return CELLAR_ERROR_IO;
}

cellar_result cellar_os_socket_dial(cellar_os_socket *self, const char *host, const char *port,
                                    uint32_t number) {
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    struct addrinfo *list = NULL;
    if (getaddrinfo(host, port, &hints, &list) != 0) {
        return CELLAR_ERROR_NOT_FOUND;
    }
    const struct addrinfo *address = list;
    for (uint32_t i = 0; i < number && address != NULL; i++) {
        address = address->ai_next;
    }
    const cellar_result result =
        address != NULL ? connect_to(self, address) : CELLAR_ERROR_NOT_FOUND;
    freeaddrinfo(list);
    return result;
}

void cellar_os_socket_hang_up(cellar_os_socket *self) {
    if (self->connection != INVALID_SOCKET) {
        closesocket(self->connection);
        if (self->activity != NULL) {
            ResetEvent(self->activity);
        }
        self->connection = INVALID_SOCKET;
    }
}

static bool is_worth_retrying(const cellar_os_socket *self) {
    const int code = WSAGetLastError();
    return !self->has_failed && (code == WSAEWOULDBLOCK || code == WSAENOTCONN);
}

bool cellar_os_socket_send(cellar_os_socket *self, const void *bytes, size_t size, size_t *moved) {
    /* FD_WRITE comes only after a send that would have blocked, so go on until one would. */
    int count = 1;
    for (*moved = 0; *moved < size && count > 0;) {
        count = send(self->connection, (const char *)bytes + *moved, (int)(size - *moved), 0);
        *moved += count > 0 ? (size_t)count : 0;
    }
    return count >= 0 || is_worth_retrying(self);
}

bool cellar_os_socket_receive(cellar_os_socket *self, void *bytes, size_t size, size_t *moved) {
    const int count = recv(self->connection, bytes, (int)size, 0);
    *moved = count > 0 ? (size_t)count : 0;
    return count > 0 || (count < 0 && is_worth_retrying(self));
}

void cellar_os_socket_wait(cellar_os_socket *self, bool has_output, double seconds) {
    (void)has_output;
    const HANDLE watched[] = {self->bell, self->activity};
    WaitForMultipleObjects(ARRAYSIZE(watched), watched, FALSE, (DWORD)ceil(seconds * 1000));

    WSANETWORKEVENTS events;
    if (self->connection != INVALID_SOCKET &&
        WSAEnumNetworkEvents(self->connection, self->activity, &events) == 0) {
        self->has_failed |=
            (events.lNetworkEvents & FD_CONNECT) != 0 && events.iErrorCode[FD_CONNECT_BIT] != 0;
    }
}

void cellar_os_socket_wake(cellar_os_socket *self) {
    SetEvent(self->bell);
}

static bool describe(const cellar_os_socket *self, cellar_os_address *out) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address = {0};
    socklen_t size = sizeof(address);
    char host[CELLAR_OS_ADDRESS_TEXT_BYTES - sizeof("[]:65535")];
    if (getsockname(self->connection, &address.any, &size) != 0 ||
        getnameinfo(&address.any, size, host, sizeof(host), NULL, 0, NI_NUMERICHOST) != 0) {
        return false;
    }

    if (address.any.sa_family == AF_INET6) {
        out->byte_count = sizeof(address.v6.sin6_addr);
        memcpy(out->bytes, &address.v6.sin6_addr, out->byte_count);
        snprintf(out->text, sizeof(out->text), "[%s]:%d", host, ntohs(address.v6.sin6_port));
    } else {
        out->byte_count = sizeof(address.v4.sin_addr);
        memcpy(out->bytes, &address.v4.sin_addr, out->byte_count);
        snprintf(out->text, sizeof(out->text), "%s:%d", host, ntohs(address.v4.sin_port));
    }
    return true;
}

cellar_result cellar_os_socket_bind(cellar_os_socket *self, const char *host, const char *port,
                                    cellar_os_address *bound) {
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    struct addrinfo *address = NULL;
    if (getaddrinfo(host, port, &hints, &address) != 0) {
        return CELLAR_ERROR_NOT_FOUND;
    }
    self->connection = WSASocketW(address->ai_family, address->ai_socktype, address->ai_protocol,
                                  NULL, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);

    /* No SO_REUSEADDR: here it would let a second game take a port that is in use. */
    const bool is_bound = self->connection != INVALID_SOCKET &&
                          WSAEventSelect(self->connection, self->activity, FD_ACCEPT) == 0 &&
                          bind(self->connection, address->ai_addr, (int)address->ai_addrlen) == 0 &&
                          describe(self, bound);
    freeaddrinfo(address);
    if (!is_bound) {
        cellar_os_socket_hang_up(self);
    }
    return is_bound ? CELLAR_OK : CELLAR_ERROR_IO;
}

bool cellar_os_socket_listen(cellar_os_socket *self) {
    return listen(self->connection, BACKLOG) == 0;
}

cellar_os_socket *cellar_os_socket_accept(cellar_os_socket *self,
                                          const cellar_allocator *allocator) {
    cellar_os_socket accepted = {.connection = accept(self->connection, NULL, NULL)};
    if (accepted.connection == INVALID_SOCKET) {
        return NULL;
    }
    /* It has inherited the listener's event. Without it, it still does not block. */
    WSAEventSelect(accepted.connection, NULL, 0);
    const BOOL on = TRUE;
    setsockopt(accepted.connection, IPPROTO_TCP, TCP_NODELAY, (const char *)&on, sizeof(on));

    /* Closing any socket lets go of the library once. */
    cellar_os_socket *kept = cellar_allocate(allocator, sizeof(*kept));
    WSADATA library;
    if (kept == NULL || WSAStartup(MAKEWORD(2, 2), &library) != 0) {
        cellar_free(allocator, kept, sizeof(*kept));
        cellar_os_socket_hang_up(&accepted);
        return NULL;
    }
    setsockopt(accepted.connection, SOL_SOCKET, SO_SNDBUF, (const char *)&SEND_BUFFER_BYTES,
               sizeof(SEND_BUFFER_BYTES));
    *kept = accepted;
    return kept;
}
