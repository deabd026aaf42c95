/* Fills reads from the disk cache and from what the server sends, and checks each hash. */
#include "runtime/link/state.h"

#include <string.h>

/* Between two turns at the socket, which a slow disk must not starve. */
enum { MAX_CACHE_READS = 32 };

static void end_order(cellar_remote *remote, cellar_order *order, cellar_result result) {
    order->stage = CELLAR_ORDER_ENDED;
    order->result = result;
    cellar_os_wake_all(remote->monitor);
}

static void hold(cellar_remote *remote, cellar_order *order) {
    order->is_held = true;
    cellar_os_unlock(remote->monitor);
}

static void let_go(cellar_remote *remote, cellar_order *order) {
    cellar_os_lock(remote->monitor);
    order->is_held = false;
    cellar_os_wake_all(remote->monitor);
}

static void end_manifest(cellar_remote *remote, cellar_result result) {
    remote->manifest.stage = CELLAR_ORDER_ENDED;
    remote->manifest.result = result;
    cellar_os_wake_all(remote->monitor);
}

static void search_for_manifest(cellar_remote *remote) {
    cellar_manifest_order *order = &remote->manifest;
    cellar_os_unlock(remote->monitor);
    const bool is_found =
        cellar_blob_cache_load(&remote->cache, order->generation.hash, order->destination,
                               (size_t)order->generation.file_bytes);
    cellar_os_lock(remote->monitor);
    if (is_found) {
        end_manifest(remote, CELLAR_OK);
    } else if (order->generation.file_bytes == 0) {
        end_manifest(remote, CELLAR_ERROR_DAMAGED);
    } else if (!cellar_hash_equal(order->generation.hash, remote->generation.hash)) {
        end_manifest(remote, CELLAR_ERROR_NOT_FOUND);
    } else {
        order->stage = CELLAR_ORDER_DUE;
    }
}

static void search_for_blob(cellar_remote *remote, cellar_order *order) {
    hold(remote, order);
    const bool is_found =
        cellar_blob_cache_load(&remote->cache, order->want.hash, order->destination, order->size);
    let_go(remote, order);
    if (is_found) {
        end_order(remote, order, CELLAR_OK);
    } else {
        order->stage = CELLAR_ORDER_DUE;
    }
}

bool cellar_delivery_search_cache(cellar_remote *remote) {
    if (remote->manifest.stage == CELLAR_ORDER_NEW) {
        search_for_manifest(remote);
    }
    uint32_t read_count = 0;
    for (size_t i = 0; i < CELLAR_MAX_ORDERS && read_count < MAX_CACHE_READS; i++) {
        cellar_order *order = &remote->orders.items[i];
        if (order->stage == CELLAR_ORDER_NEW && remote->cache.folder[0] == '\0') {
            order->stage = CELLAR_ORDER_DUE;
        } else if (order->stage == CELLAR_ORDER_NEW) {
            search_for_blob(remote, order);
            read_count++;
        }
    }
    return read_count == MAX_CACHE_READS;
}

void cellar_delivery_begin_blob(cellar_remote *remote) {
    for (size_t i = 0; i < CELLAR_MAX_ORDERS; i++) {
        cellar_order *order = &remote->orders.items[i];
        if (!cellar_order_awaits(order, remote->line.blob)) {
            continue;
        }
        if (order->size == remote->line.blob_bytes) {
            order->is_arriving = true;
        } else {
            end_order(remote, order, CELLAR_ERROR_DAMAGED);
        }
    }
}

void cellar_delivery_add_bytes(cellar_remote *remote, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < CELLAR_MAX_ORDERS; i++) {
        const cellar_order *order = &remote->orders.items[i];
        if (order->is_arriving) {
            memcpy(order->destination + remote->line.blob_done_bytes, bytes, size);
        }
    }
}

/* Without the lock. */
static cellar_result check_and_keep(cellar_remote *remote, cellar_hash hash, const void *bytes,
                                    size_t size) {
    if (!cellar_hash_equal(cellar_hash_bytes(bytes, size), hash)) {
        return CELLAR_ERROR_DAMAGED;
    }
    cellar_blob_cache_store(&remote->cache, hash, bytes, size);
    return CELLAR_OK;
}

void cellar_delivery_end_blob(cellar_remote *remote) {
    for (size_t i = 0; i < CELLAR_MAX_ORDERS; i++) {
        cellar_order *order = &remote->orders.items[i];
        if (order->is_arriving) {
            order->is_arriving = false;
            hold(remote, order);
            const cellar_result result =
                check_and_keep(remote, order->want.hash, order->destination, order->size);
            let_go(remote, order);
            end_order(remote, order, result);
        } else if (cellar_order_awaits(order, remote->line.blob)) {
            /* It began too late for the first bytes. */
            order->stage = CELLAR_ORDER_DUE;
        }
    }
}

void cellar_delivery_fail_blob(cellar_remote *remote, cellar_hash hash, cellar_result result) {
    for (size_t i = 0; i < CELLAR_MAX_ORDERS; i++) {
        if (cellar_order_awaits(&remote->orders.items[i], hash)) {
            end_order(remote, &remote->orders.items[i], result);
        }
    }
}

bool cellar_delivery_add_chunk(cellar_remote *remote, const cellar_link_message *message) {
    cellar_manifest_order *order = &remote->manifest;
    const cellar_link_chunk *chunk = &message->record.chunk;
    const cellar_link_generation generation = order->generation;
    if (order->stage != CELLAR_ORDER_ASKED || !cellar_hash_equal(chunk->hash, generation.hash) ||
        chunk->offset != order->done_bytes) {
        return true; /* It answers an earlier fetch. */
    }
    if (chunk->plain_bytes > generation.file_bytes - order->done_bytes ||
        cellar_link_unpack_chunk(message, order->destination + order->done_bytes) !=
            CELLAR_FORMAT_OK) {
        return false;
    }

    order->done_bytes += chunk->plain_bytes;
    if (order->done_bytes == generation.file_bytes) {
        cellar_os_unlock(remote->monitor);
        const cellar_result result = check_and_keep(remote, generation.hash, order->destination,
                                                    (size_t)generation.file_bytes);
        cellar_os_lock(remote->monitor);
        end_manifest(remote, result);
    }
    return true;
}

void cellar_delivery_fail_manifest(cellar_remote *remote, cellar_result result) {
    const cellar_order_stage stage = remote->manifest.stage;
    if (stage == CELLAR_ORDER_DUE || stage == CELLAR_ORDER_ASKED) {
        end_manifest(remote, result);
    }
}

void cellar_delivery_give_up(cellar_remote *remote) {
    for (size_t i = 0; i < CELLAR_MAX_ORDERS; i++) {
        if (remote->orders.items[i].stage == CELLAR_ORDER_DUE) {
            end_order(remote, &remote->orders.items[i], CELLAR_ERROR_IO);
        }
    }
}
