/* What follows "cellar://". */
#ifndef CELLAR_RUNTIME_LINK_ENDPOINT_H
#define CELLAR_RUNTIME_LINK_ENDPOINT_H

#include <stdbool.h>

enum { CELLAR_ENDPOINT_HOST_BYTES = 256, CELLAR_ENDPOINT_PORT_BYTES = 6 };

typedef struct cellar_endpoint {
    char host[CELLAR_ENDPOINT_HOST_BYTES];
    char port[CELLAR_ENDPOINT_PORT_BYTES];
} cellar_endpoint;

/* Reads "HOST:PORT" or "[IPV6]:PORT", which may end in a slash. */
bool cellar_endpoint_parse(const char *text, cellar_endpoint *out);

/* The same, but the port may be 0. */
bool cellar_endpoint_parse_to_listen(const char *text, cellar_endpoint *out);

#endif
