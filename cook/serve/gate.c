#include "cook/serve/gate.h"

#include "cook/world/report.h"
#include "formats/access.h"
#include "formats/link.h"

#include <stdint.h>
#include <string.h>

enum { BACKLOG = 512 };

static GSocket *listen_at(GSocketAddress *address, GError **error) {
    g_autoptr(GSocket) socket = g_socket_new(g_socket_address_get_family(address),
                                             G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, error);
    if (socket == NULL) {
        return NULL;
    }
    g_socket_set_blocking(socket, FALSE);
    g_socket_set_listen_backlog(socket, BACKLOG);
    /* With reuse, a restarted server need not wait for its old connections to time out. */
    if (!g_socket_bind(socket, address, TRUE, error) || !g_socket_listen(socket, error)) {
        return NULL;
    }
    return g_steal_pointer(&socket);
}

static GSocket *listen_on_loopback(uint16_t port, GError **error) {
    g_autoptr(GSocketAddress) address = g_inet_socket_address_new_from_string("127.0.0.1", port);
    return listen_at(address, error);
}

static GSocketAddress *resolve(const char *text, GError **error) {
    g_autoptr(GSocketConnectable) name =
        g_network_address_parse(text, CELLAR_GATE_DEFAULT_PORT, NULL);
    const char *host = name != NULL ? g_network_address_get_hostname(G_NETWORK_ADDRESS(name)) : "";
    if (!cellar_access_names_host(host)) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: it is not an address; give HOST:PORT, such as 127.0.0.1:%d", text,
                    CELLAR_GATE_DEFAULT_PORT);
        return NULL;
    }

    g_autoptr(GResolver) resolver = g_resolver_get_default();
    GList *found = g_resolver_lookup_by_name(resolver, host, NULL, error);
    if (found == NULL) {
        g_prefix_error(error, "%s: ", text);
        return NULL;
    }
    GSocketAddress *address =
        g_inet_socket_address_new(found->data, g_network_address_get_port(G_NETWORK_ADDRESS(name)));
    g_resolver_free_addresses(found);
    return address;
}

GSocket *cellar_gate_listen(const char *address, const char *token, GError **error) {
    if (address == NULL) {
        GSocket *socket = listen_on_loopback(CELLAR_GATE_DEFAULT_PORT, NULL);
        return socket != NULL ? socket : listen_on_loopback(0, error);
    }
    g_autoptr(GSocketAddress) resolved = resolve(address, error);
    if (resolved == NULL) {
        return NULL;
    }

    GInetAddress *host = g_inet_socket_address_get_address(G_INET_SOCKET_ADDRESS(resolved));
    if (!cellar_access_may_listen(g_inet_address_to_bytes(host),
                                  g_inet_address_get_native_size(host), token)) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: other machines can reach it, so it needs a --token-file with a token of "
                    "at least %d bytes; %s",
                    address, CELLAR_ACCESS_MIN_TOKEN_BYTES, CELLAR_ACCESS_MAKE_A_TOKEN);
        return NULL;
    }

    g_autoptr(GError) cause = NULL;
    GSocket *socket = listen_at(resolved, &cause);
    if (socket == NULL) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_FAILED,
                    "%s: cannot listen there (%s); give another address, or port 0 for a free one",
                    address, cause->message);
    }
    return socket;
}

char *cellar_gate_url(GSocketAddress *address) {
    GInetSocketAddress *place = G_INET_SOCKET_ADDRESS(address);
    /* "Every address" is none that a client can dial. */
    if (g_inet_address_get_is_any(g_inet_socket_address_get_address(place))) {
        return g_strdup_printf("%s%s:%u", CELLAR_LINK_SCHEME, g_get_host_name(),
                               (unsigned)g_inet_socket_address_get_port(place));
    }
    g_autofree char *text = cellar_gate_address_text(g_object_ref(address));
    return g_strconcat(CELLAR_LINK_SCHEME, text, NULL);
}

char *cellar_gate_address_text(GSocketAddress *address) {
    if (address == NULL) {
        return g_strdup("an unknown address");
    }
    g_autoptr(GInetSocketAddress) owned = G_INET_SOCKET_ADDRESS(address);
    g_autofree char *host = g_inet_address_to_string(g_inet_socket_address_get_address(owned));
    const unsigned port = g_inet_socket_address_get_port(owned);
    if (strchr(host, ':') != NULL) {
        return g_strdup_printf("[%s]:%u", host, port);
    }
    return g_strdup_printf("%s:%u", host, port);
}
