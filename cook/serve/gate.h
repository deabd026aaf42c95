/* The server's listening socket. */
#ifndef CELLAR_COOK_SERVE_GATE_H
#define CELLAR_COOK_SERVE_GATE_H

#include <gio/gio.h>

enum { CELLAR_GATE_DEFAULT_PORT = 7845 };

/* Listens on HOST or HOST:PORT, which must be loopback if `token` is NULL. With no address, it is
 * loopback's default port, or a free one if that is taken. The socket does not block. */
GSocket *cellar_gate_listen(const char *address, const char *token, GError **error);

/* What clients open to reach a socket that listens there. */
char *cellar_gate_url(GSocketAddress *address);

/* "127.0.0.1:7845" or "[::1]:7845". Takes the address, which may be NULL. */
char *cellar_gate_address_text(GSocketAddress *address);

#endif
