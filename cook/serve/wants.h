/* What one client is waiting for, and what is on its way to it. No IO, clock or lock. */
#ifndef CELLAR_COOK_SERVE_WANTS_H
#define CELLAR_COOK_SERVE_WANTS_H

#include "formats/link.h"

#include <glib.h>

typedef struct cellar_wants cellar_wants;

cellar_wants *cellar_wants_new(void);
void cellar_wants_free(cellar_wants *wants);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_wants, cellar_wants_free)

/* A repeat sets the priority, and is ignored while the blob is on its way. Returns false if
 * CELLAR_LINK_MAX_WANTS others are pending. */
bool cellar_wants_add(cellar_wants *wants, cellar_link_want want);
void cellar_wants_withdraw(cellar_wants *wants, cellar_hash hash);

/* No choice that was made before can be committed. */
void cellar_wants_begin_epoch(cellar_wants *wants);

typedef struct cellar_choice {
    uint32_t epoch;
    uint32_t count;
    cellar_hash hashes[CELLAR_LINK_MAX_BATCH_BLOBS];
} cellar_choice;

/* The most urgent, and of equals the oldest. They stay pending. */
void cellar_wants_choose(const cellar_wants *wants, uint32_t max_count, cellar_choice *out);

/* Drops from the choice what has been withdrawn, or all if its epoch is over. */
void cellar_wants_review(const cellar_wants *wants, cellar_choice *choice);

/* Moves a reviewed choice from pending to sent, where it stays until its batch is acknowledged. */
void cellar_wants_commit(cellar_wants *wants, const cellar_choice *choice, uint64_t batch);
void cellar_wants_acknowledge(cellar_wants *wants, uint64_t batch);

#endif
