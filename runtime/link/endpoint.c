#include "runtime/link/endpoint.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool parse_port(const char *text, cellar_endpoint *out) {
    const size_t length = strspn(text, "0123456789");
    const bool ends_well = text[length] == '\0' || strcmp(text + length, "/") == 0;
    if (!ends_well || length >= sizeof(out->port)) {
        return false;
    }
    memcpy(out->port, text, length);
    const long number = strtol(out->port, NULL, 10);
    return length > 0 && number <= UINT16_MAX;
}

bool cellar_endpoint_parse_to_listen(const char *text, cellar_endpoint *out) {
    *out = (cellar_endpoint){0};
    const bool has_brackets = text[0] == '[';
    const char *host = has_brackets ? text + 1 : text;
    const size_t length = strcspn(host, has_brackets ? "]/@ " : ":/@ ");
    const char *separator = has_brackets ? "]:" : ":";
    if (length == 0 || length >= sizeof(out->host) ||
        strncmp(host + length, separator, strlen(separator)) != 0) {
        return false;
    }
    memcpy(out->host, host, length);
    return parse_port(host + length + strlen(separator), out);
}

bool cellar_endpoint_parse(const char *text, cellar_endpoint *out) {
    return cellar_endpoint_parse_to_listen(text, out) && strtol(out->port, NULL, 10) > 0;
}
