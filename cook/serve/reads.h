/* Reads blobs on other threads. All who want a blob while it is being read, or is still held by a
 * queue, share one read and one copy. Threads: call from the default main context's alone. */
#ifndef CELLAR_COOK_SERVE_READS_H
#define CELLAR_COOK_SERVE_READS_H

#include "cook/serve/stock.h"

typedef struct cellar_reads_desc {
    void (*on_done)(void *user); /* Some reads have ended. */
    void (*warn)(void *user, const char *message);
    void *user;
} cellar_reads_desc;

typedef struct cellar_reads cellar_reads;
typedef struct cellar_shared_read cellar_shared_read;

cellar_reads *cellar_reads_new(const cellar_reads_desc *desc);

/* Release every read first. Runs the main context until the threads have ended. */
void cellar_reads_free(cellar_reads *reads);

/* The caller releases the result. A new read waits for cellar_reads_start(). */
cellar_shared_read *cellar_reads_acquire(cellar_reads *reads, cellar_stock_item item);
void cellar_reads_start(cellar_reads *reads);

/* How many blobs have been asked of the disk. */
uint64_t cellar_reads_count(const cellar_reads *reads);

void cellar_read_release(cellar_shared_read *read);
cellar_hash cellar_read_hash(const cellar_shared_read *read);
bool cellar_read_is_done(const cellar_shared_read *read);

/* Of a read that is done: new bytes that keep it alive, or NULL if it failed. */
GBytes *cellar_read_bytes(cellar_shared_read *read);

#endif
