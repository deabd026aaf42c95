/* A world at the other end of a link, as a source. A thread of its own does the socket and the disk
 * cache; the frame only ever takes a lock that is not held during I/O. */
#ifndef CELLAR_RUNTIME_LINK_REMOTE_H
#define CELLAR_RUNTIME_LINK_REMOTE_H

#include "runtime/link/orders.h"

typedef struct cellar_remote cellar_remote;

/* Blocks until the server has named its manifest. `desc` may be NULL; `allocator` is borrowed. */
cellar_remote *cellar_remote_open(const char *url, const cellar_link_desc *desc,
                                  const cellar_allocator *allocator, cellar_error *error);

/* Ends its thread, and with it a read of the manifest that a worker is waiting for. */
void cellar_remote_stop(cellar_remote *remote);
void cellar_remote_close(cellar_remote *remote);

/* All that one ever allocates. */
uint64_t cellar_remote_bytes(void);

/* Its blocking read is for the whole manifest, as last measured: CELLAR_ERROR_NOT_FOUND means that
 * a newer one has taken its place. */
cellar_source cellar_remote_source(cellar_remote *remote);

/* The newest that the server has named. Any thread may ask. */
cellar_link_generation cellar_remote_generation(cellar_remote *remote);

/* Cancels a read, unless that would mean waiting for the disk cache. */
bool cellar_remote_try_cancel(cellar_remote *remote, const cellar_read *read);

/* Once a frame, after its reads have been begun and cancelled: has the server told. */
void cellar_remote_flush(cellar_remote *remote, double blobs_per_tick, bool has_teleported);

/* Whether the server is lost, and still expected back. */
bool cellar_remote_is_interrupted(cellar_remote *remote);

/* Why it was lost, once for each outage, and again if it comes back only to refuse us; otherwise
 * NULL. `kind` tells the causes apart. */
const char *cellar_remote_take_loss(cellar_remote *remote, uint32_t *kind);

/* Until a read has ended. Returns false at once if there is nothing to wait for. */
bool cellar_remote_wait(cellar_remote *remote, double timeout_s);

#endif
