#include "cook/serve/wants.h"

#include "cook/serve/hash_keys.h"

typedef struct pending_blob {
    cellar_hash hash;
    uint64_t priority;
    uint64_t arrival;
    GSequenceIter *place;
} pending_blob;

typedef struct sent_blob {
    cellar_hash hash;
    uint64_t batch;
} sent_blob;

struct cellar_wants {
    GHashTable *pending;
    GSequence *by_urgency; /* Borrows from `pending`. */
    GHashTable *sent;
    uint64_t arrival_count;
    uint32_t epoch;
};

cellar_wants *cellar_wants_new(void) {
    cellar_wants *wants = g_new0(cellar_wants, 1);
    wants->pending = cellar_hash_keys_new(g_free);
    wants->by_urgency = g_sequence_new(NULL);
    wants->sent = cellar_hash_keys_new(g_free);
    return wants;
}

void cellar_wants_free(cellar_wants *wants) {
    g_sequence_free(wants->by_urgency);
    g_hash_table_unref(wants->pending);
    g_hash_table_unref(wants->sent);
    g_free(wants);
}

static int compare_urgency(gconstpointer left, gconstpointer right, G_GNUC_UNUSED gpointer user) {
    const pending_blob *a = left;
    const pending_blob *b = right;
    if (a->priority != b->priority) {
        return a->priority < b->priority ? -1 : 1;
    }
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

bool cellar_wants_add(cellar_wants *wants, cellar_link_want want) {
    if (g_hash_table_contains(wants->sent, &want.hash)) {
        return true;
    }
    pending_blob *blob = g_hash_table_lookup(wants->pending, &want.hash);
    if (blob != NULL) {
        blob->priority = want.priority;
        g_sequence_sort_changed(blob->place, compare_urgency, NULL);
        return true;
    }
    if (g_hash_table_size(wants->pending) >= CELLAR_LINK_MAX_WANTS) {
        return false;
    }

    blob = g_new(pending_blob, 1);
    *blob = (pending_blob){
        .hash = want.hash, .priority = want.priority, .arrival = wants->arrival_count++};
    blob->place = g_sequence_insert_sorted(wants->by_urgency, blob, compare_urgency, NULL);
    g_hash_table_add(wants->pending, blob);
    return true;
}

void cellar_wants_withdraw(cellar_wants *wants, cellar_hash hash) {
    /* The client may drop one that is on its way, so a later want must count as new. */
    g_hash_table_remove(wants->sent, &hash);

    const pending_blob *blob = g_hash_table_lookup(wants->pending, &hash);
    if (blob != NULL) {
        g_sequence_remove(blob->place);
        g_hash_table_remove(wants->pending, &hash);
    }
}

void cellar_wants_begin_epoch(cellar_wants *wants) {
    wants->epoch++;
}

void cellar_wants_choose(const cellar_wants *wants, uint32_t max_count, cellar_choice *out) {
    out->epoch = wants->epoch;
    out->count = 0;
    const uint32_t count = MIN(max_count, CELLAR_LINK_MAX_BATCH_BLOBS);
    GSequenceIter *place = g_sequence_get_begin_iter(wants->by_urgency);
    while (out->count < count && !g_sequence_iter_is_end(place)) {
        const pending_blob *blob = g_sequence_get(place);
        out->hashes[out->count++] = blob->hash;
        place = g_sequence_iter_next(place);
    }
}

void cellar_wants_review(const cellar_wants *wants, cellar_choice *choice) {
    uint32_t kept_count = 0;
    for (uint32_t i = 0; choice->epoch == wants->epoch && i < choice->count; i++) {
        if (g_hash_table_contains(wants->pending, &choice->hashes[i])) {
            choice->hashes[kept_count++] = choice->hashes[i];
        }
    }
    choice->count = kept_count;
}

void cellar_wants_commit(cellar_wants *wants, const cellar_choice *choice, uint64_t batch) {
    for (uint32_t i = 0; i < choice->count; i++) {
        cellar_wants_withdraw(wants, choice->hashes[i]);
        const sent_blob blob = {.hash = choice->hashes[i], .batch = batch};
        g_hash_table_add(wants->sent, g_memdup2(&blob, sizeof(blob)));
    }
}

static gboolean is_in_batch(gpointer key, G_GNUC_UNUSED gpointer value, gpointer batch) {
    const sent_blob *blob = key;
    return blob->batch == *(const uint64_t *)batch;
}

void cellar_wants_acknowledge(cellar_wants *wants, uint64_t batch) {
    g_hash_table_foreach_remove(wants->sent, is_in_batch, &batch);
}
