/* One TCP connection or listener at a time, which never blocks, and a way to wake the thread that
 * waits on it. A port implements this header too. All but the waking is for one thread. */
#ifndef CELLAR_RUNTIME_OS_SOCKET_H
#define CELLAR_RUNTIME_OS_SOCKET_H

#include <cellar.h>

/* Opening returns NULL on failure; closing takes NULL. */
typedef struct cellar_os_socket cellar_os_socket;
cellar_os_socket *cellar_os_socket_open(const cellar_allocator *allocator);
void cellar_os_socket_close(cellar_os_socket *self, const cellar_allocator *allocator);

/* Looks the name up, which may block, and begins to connect to its address of that number, from 0.
 * CELLAR_ERROR_NOT_FOUND if it has no such address. */
cellar_result cellar_os_socket_dial(cellar_os_socket *self, const char *host, const char *port,
                                    uint32_t number);
void cellar_os_socket_hang_up(cellar_os_socket *self);

/* Both move what they can, which may be nothing. False: the connection has failed or ended. */
bool cellar_os_socket_send(cellar_os_socket *self, const void *bytes, size_t size, size_t *moved);
bool cellar_os_socket_receive(cellar_os_socket *self, void *bytes, size_t size, size_t *moved);

/* Until either is worth trying again, or it has been woken since the last wait. It may end early,
 * and needs no connection. */
void cellar_os_socket_wait(cellar_os_socket *self, bool has_output, double seconds);
void cellar_os_socket_wake(cellar_os_socket *self);

enum { CELLAR_OS_ADDRESS_TEXT_BYTES = 96 };

typedef struct cellar_os_address {
    uint8_t bytes[16];
    size_t byte_count;                       /* 4 or 16. */
    char text[CELLAR_OS_ADDRESS_TEXT_BYTES]; /* "HOST:PORT" or "[HOST]:PORT", in numbers. */
} cellar_os_address;

/* In place of dialling: looks the name up, which may block, and takes its first address. Nobody can
 * connect until it listens; a wait then also ends when somebody has. */
cellar_result cellar_os_socket_bind(cellar_os_socket *self, const char *host, const char *port,
                                    cellar_os_address *bound);
bool cellar_os_socket_listen(cellar_os_socket *self);

/* NULL if nobody has connected. The new socket can only send, receive and be closed. */
cellar_os_socket *cellar_os_socket_accept(cellar_os_socket *self,
                                          const cellar_allocator *allocator);

#endif
