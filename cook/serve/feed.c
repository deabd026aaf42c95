#include "cook/serve/feed.h"

#include "cook/serve/flow.h"
#include "cook/serve/wants.h"

enum {
    /* Nothing is read for a client whose queue holds this much, whatever it has acknowledged. */
    FULL_QUEUE_BYTES = 256 << 10,
    /* Unless its one blob is bigger. An urgent want waits behind no more than this in the queue. */
    MAX_BATCH_BYTES = 1 << 20,
    /* Only a client that asks and never reads can pass this. */
    MAX_QUEUE_BYTES = CELLAR_BLOB_MAX_BYTES + (1 << 20),
};

struct cellar_feed {
    cellar_connection *connection;
    const cellar_stock *stock;
    cellar_reads *reads;
    cellar_wants *wants;
    cellar_flow flow;

    bool is_fetching; /* The newest manifest. */
    uint64_t fetch_offset;

    bool is_batch_due; /* A tick or an acknowledgement has come since the last choice. */
    cellar_choice choice;
    GPtrArray *chosen_reads; /* In the order in which they were chosen. Empty between batches. */
};

cellar_feed *cellar_feed_new(cellar_connection *connection, const cellar_stock *stock,
                             cellar_reads *reads) {
    cellar_feed *feed = g_new0(cellar_feed, 1);
    feed->connection = connection;
    feed->stock = stock;
    feed->reads = reads;
    feed->wants = cellar_wants_new();
    feed->flow = cellar_flow_start();
    feed->chosen_reads = g_ptr_array_new_with_free_func((GDestroyNotify)cellar_read_release);
    return feed;
}

void cellar_feed_free(cellar_feed *feed) {
    g_ptr_array_unref(feed->chosen_reads);
    cellar_wants_free(feed->wants);
    g_free(feed);
}

static bool has_room(const cellar_feed *feed) {
    const cellar_connection_status status = cellar_connection_get_status(feed->connection);
    return status.state == CELLAR_CONNECTION_OPEN && status.queued_bytes < FULL_QUEUE_BYTES;
}

static void give_up_on(cellar_feed *feed, cellar_hash hash) {
    cellar_wants_withdraw(feed->wants, hash);
    const cellar_link_message message = {
        .kind = CELLAR_LINK_MISSING, .tail = (const uint8_t *)&hash, .tail_bytes = sizeof(hash)};
    cellar_connection_send(feed->connection, &message);
}

static void choose_batch(cellar_feed *feed) {
    feed->is_batch_due = false;
    const cellar_flow_allowance allowance = cellar_flow_allow(&feed->flow);
    cellar_choice *choice = &feed->choice;
    cellar_wants_choose(feed->wants, allowance.blobs, choice);

    uint32_t count = 0;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < choice->count; i++) {
        const cellar_stock_item item = cellar_stock_find(feed->stock, choice->hashes[i]);
        if (item.blob == NULL) {
            give_up_on(feed, choice->hashes[i]);
            continue;
        }
        bytes += item.blob->stored_bytes;
        if (bytes > allowance.bytes || (count > 0 && bytes > MAX_BATCH_BYTES)) {
            break;
        }
        choice->hashes[count++] = choice->hashes[i];
        g_ptr_array_add(feed->chosen_reads, cellar_reads_acquire(feed->reads, item));
    }
    choice->count = count;
    cellar_reads_start(feed->reads);
}

static bool is_batch_read(const cellar_feed *feed) {
    for (guint i = 0; i < feed->chosen_reads->len; i++) {
        if (!cellar_read_is_done(g_ptr_array_index(feed->chosen_reads, i))) {
            return false;
        }
    }
    return feed->chosen_reads->len > 0;
}

/* Returns the bytes of each blob of the reviewed choice, from which it drops the unreadable. */
static GPtrArray *collect_blobs(cellar_feed *feed) {
    GPtrArray *blobs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    cellar_choice *choice = &feed->choice;
    uint32_t next = 0;
    for (guint i = 0; i < feed->chosen_reads->len && next < choice->count; i++) {
        cellar_shared_read *read = g_ptr_array_index(feed->chosen_reads, i);
        const cellar_hash hash = cellar_read_hash(read);
        if (!cellar_hash_equal(hash, choice->hashes[next])) {
            continue;
        }
        next++;
        GBytes *bytes = cellar_read_bytes(read);
        if (bytes == NULL) {
            give_up_on(feed, hash);
            continue;
        }
        choice->hashes[blobs->len] = hash;
        g_ptr_array_add(blobs, bytes);
    }
    choice->count = blobs->len;
    return blobs;
}

static void commit_batch(cellar_feed *feed) {
    cellar_choice *choice = &feed->choice;
    cellar_wants_review(feed->wants, choice);
    g_autoptr(GPtrArray) blobs = collect_blobs(feed);
    g_ptr_array_set_size(feed->chosen_reads, 0);
    if (choice->count == 0) {
        return;
    }

    uint64_t bytes = 0;
    for (uint32_t i = 0; i < choice->count; i++) {
        bytes += g_bytes_get_size(g_ptr_array_index(blobs, i));
    }
    const uint64_t number =
        cellar_flow_send(&feed->flow, choice->count, bytes, g_get_monotonic_time());
    cellar_wants_commit(feed->wants, choice, number);

    const cellar_link_message message = {
        .kind = CELLAR_LINK_BATCH,
        .record.batch = {.number = number, .epoch = choice->epoch, .blob_count = choice->count},
    };
    cellar_connection_send(feed->connection, &message);
    for (uint32_t i = 0; i < choice->count; i++) {
        cellar_connection_send_blob(feed->connection, choice->hashes[i],
                                    g_ptr_array_index(blobs, i));
    }
}

static void send_chunk(cellar_feed *feed) {
    cellar_link_chunk chunk = {.offset = feed->fetch_offset};
    gsize size = 0;
    const uint8_t *file = g_bytes_get_data(cellar_stock_manifest(feed->stock, &chunk.hash), &size);
    chunk.plain_bytes = (uint32_t)MIN(size - chunk.offset, CELLAR_LINK_CHUNK_BYTES);

    g_autofree uint8_t *packed = g_malloc(chunk.plain_bytes);
    const cellar_link_message message = {
        .kind = CELLAR_LINK_CHUNK,
        .record.chunk = chunk,
        .tail = packed,
        .tail_bytes = cellar_link_pack_chunk(file + chunk.offset, chunk.plain_bytes, packed),
    };
    cellar_connection_send(feed->connection, &message);
    feed->fetch_offset += chunk.plain_bytes;
    feed->is_fetching = feed->fetch_offset < size;
}

void cellar_feed_resume(cellar_feed *feed) {
    if (is_batch_read(feed)) {
        commit_batch(feed);
    }
    if (!has_room(feed)) {
        return;
    }

    /* Both take their turn at the same room, so that neither starves the other. */
    if (feed->is_batch_due && feed->chosen_reads->len == 0) {
        choose_batch(feed);
    }
    while (feed->is_fetching && has_room(feed)) {
        send_chunk(feed);
    }

    /* Other clients' queues may have held all of it. */
    if (is_batch_read(feed)) {
        commit_batch(feed);
    }
}

void cellar_feed_announce(cellar_feed *feed) {
    cellar_link_message message = {.kind = CELLAR_LINK_GENERATION};
    GBytes *manifest = cellar_stock_manifest(feed->stock, &message.record.generation.hash);
    if (manifest == NULL) {
        return;
    }
    message.record.generation.file_bytes = g_bytes_get_size(manifest);
    cellar_connection_send(feed->connection, &message);
    feed->is_fetching = false;
    cellar_wants_begin_epoch(feed->wants);
}

static void take_fetch(cellar_feed *feed, const cellar_link_fetch *fetch) {
    cellar_hash newest;
    GBytes *manifest = cellar_stock_manifest(feed->stock, &newest);
    feed->is_fetching = manifest != NULL && cellar_hash_equal(fetch->hash, newest) &&
                        fetch->offset < g_bytes_get_size(manifest);
    feed->fetch_offset = fetch->offset;
    cellar_feed_resume(feed);
}

static const char *take_wants(cellar_feed *feed, const cellar_link_message *message) {
    for (size_t i = 0; i < cellar_link_list_count(message); i++) {
        const cellar_link_want want = cellar_link_want_at(message, i);
        if (cellar_stock_find(feed->stock, want.hash).blob == NULL) {
            give_up_on(feed, want.hash);
        } else if (!cellar_wants_add(feed->wants, want)) {
            return "the client wants too many blobs at once";
        }
    }
    if (cellar_connection_get_status(feed->connection).queued_bytes > MAX_QUEUE_BYTES) {
        return "the client asks, but does not read the answers";
    }
    return NULL;
}

static const char *take_acknowledgement(cellar_feed *feed, const cellar_link_ack *ack) {
    if (!cellar_flow_acknowledge(&feed->flow, ack->number, ack->blobs_per_tick,
                                 g_get_monotonic_time())) {
        return "the client acknowledged a batch that was not waiting for it";
    }
    cellar_wants_acknowledge(feed->wants, ack->number);
    feed->is_batch_due = true;
    cellar_feed_resume(feed);
    return NULL;
}

const char *cellar_feed_take(cellar_feed *feed, const cellar_link_message *message) {
    switch (message->kind) {
    case CELLAR_LINK_FETCH:
        take_fetch(feed, &message->record.fetch);
        return NULL;
    case CELLAR_LINK_WANT:
        return take_wants(feed, message);
    case CELLAR_LINK_WITHDRAW:
        for (size_t i = 0; i < cellar_link_list_count(message); i++) {
            cellar_wants_withdraw(feed->wants, cellar_link_hash_at(message, i));
        }
        return NULL;
    case CELLAR_LINK_TELEPORT:
        cellar_wants_begin_epoch(feed->wants);
        return NULL;
    case CELLAR_LINK_ACK:
        return take_acknowledgement(feed, &message->record.ack);
    default:
        return NULL;
    }
}

const char *cellar_feed_tick(cellar_feed *feed, int64_t now_us, int64_t acknowledge_us) {
    if (cellar_flow_has_timed_out(&feed->flow, now_us, acknowledge_us)) {
        return "the client did not acknowledge a batch in time";
    }
    cellar_flow_tick(&feed->flow);
    feed->is_batch_due = true;
    cellar_feed_resume(feed);
    return NULL;
}
