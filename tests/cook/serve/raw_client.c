#include "tests/cook/serve/raw_client.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>

enum { PATIENCE_S = 120, READ_BYTES = 256 << 10 };

GSocket *raw_socket_connect(const char *url) {
    const guint port = (guint)g_ascii_strtoull(strrchr(url, ':') + 1, NULL, 10);
    g_autoptr(GSocketAddress) address = g_inet_socket_address_new_from_string("127.0.0.1", port);
    g_autoptr(GError) error = NULL;
    GSocket *socket =
        g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, &error);
    g_assert_no_error(error);
    g_socket_set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1, NULL);
    g_socket_connect(socket, address, NULL, &error);
    g_assert_no_error(error);
    return socket;
}

raw_client *raw_client_connect(const char *url) {
    raw_client *client = g_new0(raw_client, 1);
    client->socket = raw_socket_connect(url);
    client->input = g_byte_array_new();
    g_socket_set_blocking(client->socket, FALSE);
    return client;
}

void raw_client_free(raw_client *client) {
    g_object_unref(client->socket);
    g_byte_array_unref(client->input);
    g_free(client);
}

void raw_wait(int64_t start_us) {
    g_assert_cmpint(g_get_monotonic_time() - start_us, <, PATIENCE_S * G_TIME_SPAN_SECOND);
    if (!g_main_context_iteration(NULL, FALSE)) {
        g_usleep(G_TIME_SPAN_MILLISECOND);
    }
}

void raw_client_send_bytes(raw_client *client, const void *bytes, size_t size) {
    const int64_t start_us = g_get_monotonic_time();
    for (size_t done = 0; done < size;) {
        g_autoptr(GError) error = NULL;
        const gssize count =
            g_socket_send(client->socket, (const char *)bytes + done, size - done, NULL, &error);
        if (count >= 0) {
            done += (size_t)count;
        } else if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK)) {
            raw_wait(start_us);
        } else {
            return;
        }
    }
}

void raw_client_send(raw_client *client, cellar_link_message message) {
    g_autofree void *bytes = g_malloc(cellar_link_size(&message));
    cellar_link_write(&message, bytes);
    raw_client_send_bytes(client, bytes, cellar_link_size(&message));
}

void raw_client_hello(raw_client *client, const char *token) {
    const cellar_link_message message = {
        .kind = CELLAR_LINK_HELLO,
        .record.hello = {.magic = CELLAR_LINK_MAGIC, .version = CELLAR_LINK_VERSION},
        .tail = (const uint8_t *)token,
        .tail_bytes = strlen(token),
    };
    raw_client_send(client, message);
}

void raw_client_acknowledge(raw_client *client, uint64_t number, double blobs_per_tick) {
    raw_client_send(client, (cellar_link_message){.kind = CELLAR_LINK_ACK,
                                                  .record.ack = {number, blobs_per_tick}});
}

void raw_client_want(raw_client *client, const cellar_hash *hashes, size_t count) {
    for (size_t first = 0; first < count; first += CELLAR_LINK_MAX_LIST) {
        const size_t listed = MIN(count - first, CELLAR_LINK_MAX_LIST);
        /* Listed from the last, so that the order of arrival cannot pass for the priority. */
        cellar_link_want wants[CELLAR_LINK_MAX_LIST];
        for (size_t i = 0; i < listed; i++) {
            wants[listed - 1 - i] = (cellar_link_want){hashes[first + i], first + i};
        }
        raw_client_send(client, (cellar_link_message){.kind = CELLAR_LINK_WANT,
                                                      .tail = (const uint8_t *)wants,
                                                      .tail_bytes = listed * sizeof(*wants)});
    }
}

static bool receive(raw_client *client) {
    if (g_socket_condition_check(client->socket, G_IO_IN) == 0) {
        return false;
    }
    g_byte_array_remove_range(client->input, 0, (guint)client->taken_bytes);
    client->taken_bytes = 0;
    const guint held = client->input->len;
    g_byte_array_set_size(client->input, held + READ_BYTES);
    const gssize count = g_socket_receive(client->socket, (char *)client->input->data + held,
                                          READ_BYTES, NULL, NULL);
    g_byte_array_set_size(client->input, held + (guint)MAX(count, 0));
    client->has_ended = count <= 0;
    return count > 0;
}

static bool take(raw_client *client, cellar_link_message *out) {
    if (client->taken_bytes == client->input->len) {
        return false;
    }
    size_t used_bytes = 0;
    const cellar_format_status status =
        cellar_link_read(client->input->data + client->taken_bytes,
                         client->input->len - client->taken_bytes, out, &used_bytes);
    if (status == CELLAR_FORMAT_TRUNCATED) {
        return false;
    }
    g_assert_cmpint(status, ==, CELLAR_FORMAT_OK);
    client->taken_bytes += used_bytes;
    if (out->kind == CELLAR_LINK_BLOB) {
        const cellar_hash hash = cellar_hash_bytes(out->tail, out->tail_bytes);
        g_assert_true(cellar_hash_equal(hash, out->record.blob));
    }
    return true;
}

bool raw_client_poll(raw_client *client, cellar_link_message *out) {
    do {
        while (take(client, out)) {
            if (out->kind != CELLAR_LINK_PING) {
                return true;
            }
        }
    } while (receive(client));
    return false;
}

cellar_link_message raw_client_next(raw_client *client) {
    const int64_t start_us = g_get_monotonic_time();
    cellar_link_message message;
    while (!raw_client_poll(client, &message)) {
        g_assert_false(client->has_ended);
        raw_wait(start_us);
    }
    return message;
}
