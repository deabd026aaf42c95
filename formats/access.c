#include "formats/access.h"

#include <stdint.h>
#include <string.h>

enum { IPV4_BYTES = 4, IPV6_BYTES = 16, IPV4_LOOPBACK_NETWORK = 127 };

static const uint8_t IPV6_LOOPBACK[IPV6_BYTES] = {[15] = 1};
/* "::ffff:127.0.0.1" is an IPv4 address written as IPv6. */
static const uint8_t IPV4_MAPPED_PREFIX[IPV6_BYTES - IPV4_BYTES] = {[10] = 0xff, [11] = 0xff};

bool cellar_access_names_host(const char *host) {
    return host[strspn(host, "0123456789")] != '\0';
}

bool cellar_access_is_loopback(const void *address, size_t address_bytes) {
    const uint8_t *bytes = address;
    if (address_bytes != IPV6_BYTES) {
        return address_bytes == IPV4_BYTES && bytes[0] == IPV4_LOOPBACK_NETWORK;
    }
    if (memcmp(bytes, IPV4_MAPPED_PREFIX, sizeof(IPV4_MAPPED_PREFIX)) == 0) {
        return bytes[sizeof(IPV4_MAPPED_PREFIX)] == IPV4_LOOPBACK_NETWORK;
    }
    return memcmp(bytes, IPV6_LOOPBACK, IPV6_BYTES) == 0;
}

bool cellar_access_may_listen(const void *address, size_t address_bytes, const char *token) {
    const bool is_guarded = token != NULL && strlen(token) >= CELLAR_ACCESS_MIN_TOKEN_BYTES;
    return is_guarded || cellar_access_is_loopback(address, address_bytes);
}

bool cellar_access_token_matches(const char *token, const void *offered, size_t offered_bytes) {
    const uint8_t *given = offered;
    const size_t token_bytes = strlen(token);

    /* Volatile, so that the compiler cannot stop at the first difference. An offer that is too
     * long goes round the token again, its terminator included, which spares the loop a branch. */
    volatile size_t difference = token_bytes ^ offered_bytes;
    for (size_t i = 0; i < offered_bytes; i++) {
        difference |= (size_t)((uint8_t)token[i % (token_bytes + 1)] ^ given[i]);
    }
    return difference == 0;
}
