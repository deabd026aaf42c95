/* The link spoken by hand, to a server on this machine. Whatever waits runs the default main
 * context, in which the server may live, and aborts if it waits too long. */
#ifndef CELLAR_TESTS_COOK_SERVE_RAW_CLIENT_H
#define CELLAR_TESTS_COOK_SERVE_RAW_CLIENT_H

#include "formats/link.h"

#include <gio/gio.h>

typedef struct raw_client {
    GSocket *socket;
    GByteArray *input;
    size_t taken_bytes; /* Of the input. */
    bool has_ended;
} raw_client;

/* To the port that ends `url`. The caller owns the socket, which blocks. */
GSocket *raw_socket_connect(const char *url);

raw_client *raw_client_connect(const char *url);
void raw_client_free(raw_client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(raw_client, raw_client_free)

/* Runs the main context for a moment. Aborts long after `start_us`. */
void raw_wait(int64_t start_us);

/* These say nothing if the server has hung up. */
void raw_client_send_bytes(raw_client *client, const void *bytes, size_t size);
void raw_client_send(raw_client *client, cellar_link_message message);
void raw_client_hello(raw_client *client, const char *token);
void raw_client_acknowledge(raw_client *client, uint64_t number, double blobs_per_tick);

/* The first is the most urgent. */
void raw_client_want(raw_client *client, const cellar_hash *hashes, size_t count);

/* Takes a message other than a ping, if one has come. It lives until the next is asked for. A blob
 * is checked against its hash. */
bool raw_client_poll(raw_client *client, cellar_link_message *out);

/* Waits for one. */
cellar_link_message raw_client_next(raw_client *client);

#endif
