#include "runtime/base/memory.h"
#include "runtime/os/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* A lost server must not kill the game with SIGPIPE. Where there is no flag, there is an option. */
#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0
#endif

enum { BACKLOG = 64 };

/* Of an accepted socket. Left to grow, it would hold minutes of old news for a slow reader. */
static const int SEND_BUFFER_BYTES = 128 << 10;

struct cellar_os_socket {
    int connection; /* Or -1. */
    bool has_failed;
    int bell[2]; /* A pipe; -1 in a socket that was accepted. */
};

static bool prepare(int descriptor) {
    return fcntl(descriptor, F_SETFL, O_NONBLOCK) == 0 &&
           fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0;
}

cellar_os_socket *cellar_os_socket_open(const cellar_allocator *allocator) {
    cellar_os_socket *self = cellar_allocate(allocator, sizeof(*self));
    if (self == NULL) {
        return NULL;
    }
    *self = (cellar_os_socket){.connection = -1};
    if (pipe(self->bell) != 0) {
        cellar_free(allocator, self, sizeof(*self));
        return NULL;
    }
    if (!prepare(self->bell[0]) || !prepare(self->bell[1])) {
        cellar_os_socket_close(self, allocator);
        return NULL;
    }
    return self;
}

void cellar_os_socket_close(cellar_os_socket *self, const cellar_allocator *allocator) {
    if (self != NULL) {
        cellar_os_socket_hang_up(self);
        if (self->bell[0] >= 0) {
            close(self->bell[0]);
            close(self->bell[1]);
        }
        cellar_free(allocator, self, sizeof(*self));
    }
}

static bool prepare_connection(const cellar_os_socket *self) {
    const int on = 1;
    setsockopt(self->connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
#ifdef SO_NOSIGPIPE
    setsockopt(self->connection, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof(on));
#endif
    return prepare(self->connection);
}

static cellar_result connect_to(cellar_os_socket *self, const struct addrinfo *address) {
    self->has_failed = false;
    self->connection = socket(address->ai_family, address->ai_socktype, address->ai_protocol);
    if (self->connection < 0) {
        return CELLAR_ERROR_IO;
    }
    if (prepare_connection(self) &&
        (connect(self->connection, address->ai_addr, address->ai_addrlen) == 0 ||
         errno == EINPROGRESS || errno == EINTR)) {
        return CELLAR_OK;
    }
    cellar_os_socket_hang_up(self);
    return CELLAR_ERROR_IO;
}

cellar_result cellar_os_socket_dial(cellar_os_socket *self, const char *host, const char *port,
                                    uint32_t number) {
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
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
    if (self->connection >= 0) {
        close(self->connection);
        self->connection = -1;
    }
}

static bool is_worth_retrying(const cellar_os_socket *self) {
    return errno == EAGAIN || errno == EINTR || (errno == ENOTCONN && !self->has_failed);
}

bool cellar_os_socket_send(cellar_os_socket *self, const void *bytes, size_t size, size_t *moved) {
    const ssize_t count = send(self->connection, bytes, size, MSG_NOSIGNAL);
    *moved = count > 0 ? (size_t)count : 0;
    return count >= 0 || is_worth_retrying(self);
}

bool cellar_os_socket_receive(cellar_os_socket *self, void *bytes, size_t size, size_t *moved) {
    const ssize_t count = recv(self->connection, bytes, size, 0);
    *moved = count > 0 ? (size_t)count : 0;
    return count > 0 || (count < 0 && is_worth_retrying(self));
}

void cellar_os_socket_wait(cellar_os_socket *self, bool has_output, double seconds) {
    struct pollfd watched[] = {
        {.fd = self->bell[0], .events = POLLIN},
        {.fd = self->connection, .events = has_output ? POLLIN | POLLOUT : POLLIN},
    };
    poll(watched, 2, (int)ceil(seconds * 1000));
    self->has_failed |= (watched[1].revents & (POLLERR | POLLHUP)) != 0;

    char rings[64];
    bool has_rung = watched[0].revents != 0;
    while (has_rung) {
        has_rung = read(self->bell[0], rings, sizeof(rings)) == sizeof(rings);
    }
}

void cellar_os_socket_wake(cellar_os_socket *self) {
    /* It fails only when the pipe is full, which is ringing enough. */
    const ssize_t written = write(self->bell[1], "", 1);
    (void)written;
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
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *address = NULL;
    if (getaddrinfo(host, port, &hints, &address) != 0) {
        return CELLAR_ERROR_NOT_FOUND;
    }
    self->connection = socket(address->ai_family, address->ai_socktype, address->ai_protocol);

    /* With reuse, a restarted game need not wait for its old connections to time out. */
    const int on = 1;
    const bool is_bound =
        self->connection >= 0 && prepare(self->connection) &&
        setsockopt(self->connection, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) == 0 &&
        bind(self->connection, address->ai_addr, address->ai_addrlen) == 0 && describe(self, bound);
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
    cellar_os_socket accepted = {.connection = accept(self->connection, NULL, NULL),
                                 .bell = {-1, -1}};
    cellar_os_socket *kept = NULL;
    if (accepted.connection >= 0 && prepare_connection(&accepted)) {
        kept = cellar_allocate(allocator, sizeof(*kept));
    }
    if (kept == NULL) {
        cellar_os_socket_hang_up(&accepted);
        return NULL;
    }
    setsockopt(accepted.connection, SOL_SOCKET, SO_SNDBUF, &SEND_BUFFER_BYTES,
               sizeof(SEND_BUFFER_BYTES));
    *kept = accepted;
    return kept;
}
