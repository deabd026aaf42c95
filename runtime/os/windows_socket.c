#include "runtime/memory.h"
#include "runtime/os/socket.h"

#define WIN32_LEAN_AND_MEAN
#include <math.h>
#include <winsock2.h>
#include <ws2tcpip.h>

struct cellar_os_socket {
    SOCKET connection; /* Or INVALID_SOCKET. */
    bool has_failed;
    HANDLE bell;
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
        ResetEvent(self->activity);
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
