/* Who may connect: the listening socket, and the token that guards it. */
#ifndef CELLAR_COOK_SERVE_GATE_H
#define CELLAR_COOK_SERVE_GATE_H

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    CELLAR_GATE_DEFAULT_PORT = 7845,
    CELLAR_GATE_MIN_TOKEN_BYTES = 16, /* Off loopback, where it could be guessed at. */
};

/* The file's one line, without the white space around it. No error quotes it. */
char *cellar_gate_read_token(const char *path, GError **error);

/* Takes a time that does not depend on where the two differ. */
bool cellar_gate_token_matches(const char *token, const void *offered, size_t offered_bytes);

/* Listens on HOST or HOST:PORT, which must be loopback if `token` is NULL. With no address, it is
 * loopback's default port, or a free one if that is taken. The socket does not block. */
GSocket *cellar_gate_listen(const char *address, const char *token, GError **error);

/* "127.0.0.1:7845" or "[::1]:7845". Takes the address, which may be NULL. */
char *cellar_gate_address_text(GSocketAddress *address);

#endif
