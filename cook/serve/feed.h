/* Sends one admitted client what it asks for: manifests in chunks, and blobs in batches. A batch is
 * chosen, read on other threads, and then committed with what is still wanted. */
#ifndef CELLAR_COOK_SERVE_FEED_H
#define CELLAR_COOK_SERVE_FEED_H

#include "cook/serve/connection.h"
#include "cook/serve/reads.h"

typedef struct cellar_feed cellar_feed;

/* All three are borrowed. */
cellar_feed *cellar_feed_new(cellar_connection *connection, const cellar_stock *stock,
                             cellar_reads *reads);
void cellar_feed_free(cellar_feed *feed);

/* These two return NULL, or what the client has done wrong. */
const char *cellar_feed_take(cellar_feed *feed, const cellar_link_message *message);
const char *cellar_feed_tick(cellar_feed *feed, int64_t now_us, int64_t acknowledge_us);

/* Names the stock's newest generation, if it has one, and begins an epoch. */
void cellar_feed_announce(cellar_feed *feed);

/* Goes on with what was waiting for a read, or for room in the queue. */
void cellar_feed_resume(cellar_feed *feed);

#endif
