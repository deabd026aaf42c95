/* What a server has to offer: the newest manifest of a cooked folder, which it follows, and the
 * blobs of that and of the few before it, which clients draw until they have swapped.
 * Threads: it lives in the default main context, and loads on another thread. */
#ifndef CELLAR_COOK_SERVE_STOCK_H
#define CELLAR_COOK_SERVE_STOCK_H

#include "cook/serve/generation.h"

typedef struct cellar_stock_desc {
    const char *folder; /* Copied. It need not exist yet. */
    void (*on_generation)(void *user);
    void (*warn)(void *user, const char *message); /* The last good manifest stays. */
    void *user;
} cellar_stock_desc;

typedef struct cellar_stock cellar_stock;

cellar_stock *cellar_stock_new(const cellar_stock_desc *desc);

/* Runs the main context until a load under way has ended. */
void cellar_stock_free(cellar_stock *stock);

/* Starts to load the manifest if it has changed. */
void cellar_stock_poll(cellar_stock *stock);

/* Loads it before returning. */
void cellar_stock_refresh(cellar_stock *stock);

/* The newest manifest's file, borrowed, and its hash; NULL before the first. */
GBytes *cellar_stock_manifest(const cellar_stock *stock, cellar_hash *hash);

typedef struct cellar_stock_item {
    cellar_served_generation *generation; /* Borrowed. */
    const cellar_blob_record *blob;       /* NULL if no generation has it. */
} cellar_stock_item;

cellar_stock_item cellar_stock_find(const cellar_stock *stock, cellar_hash hash);

#endif
