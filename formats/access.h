/* Who may connect. The rules of every socket that Cellar listens on, the server's and a game's. */
#ifndef CELLAR_FORMATS_ACCESS_H
#define CELLAR_FORMATS_ACCESS_H

#include <stdbool.h>
#include <stddef.h>

/* The remedy in a message about a token. */
#define CELLAR_ACCESS_MAKE_A_TOKEN "make one with `head -c 24 /dev/urandom | base64 > token`"

enum {
    CELLAR_ACCESS_MIN_TOKEN_BYTES = 16, /* Off loopback, where it could be guessed at. */
};

/* False for nothing, and for a port that stands alone, which a resolver would take for a host. */
bool cellar_access_names_host(const char *host);

/* An address is 4 bytes of IPv4 or 16 of IPv6, in the network's order. */
bool cellar_access_is_loopback(const void *address, size_t address_bytes);

/* On loopback, or else with a long enough token. `token` may be NULL. */
bool cellar_access_may_listen(const void *address, size_t address_bytes, const char *token);

/* Takes a time that depends on the length of what is offered, and not on where the two differ. */
bool cellar_access_token_matches(const char *token, const void *offered, size_t offered_bytes);

#endif
