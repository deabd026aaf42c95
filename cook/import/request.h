/* What the cook asks of a worker: to read one model into one store. Each request is a message on a
 * SOCK_SEQPACKET socket, which holds a count of threads and the path, and carries the store's
 * descriptor. */
#ifndef CELLAR_COOK_IMPORT_REQUEST_H
#define CELLAR_COOK_IMPORT_REQUEST_H

#include <stdbool.h>
#include <stdint.h>

/* The descriptors with which a worker starts. */
enum { CELLAR_WORKER_REQUESTS_FD = 3, CELLAR_WORKER_JOURNAL_FD = 4 };

/* On failure the cause is in errno. */
bool cellar_import_request_send(int socket_fd, const char *path, int store_fd,
                                uint32_t thread_count);

/* Waits for a request and returns its path, or NULL once the cook has closed its end. The caller
 * frees the path and closes the store. */
char *cellar_import_request_receive(int socket_fd, int *store_fd, uint32_t *thread_count);

#endif
