#include "cook/serve/reads.h"

#include "cook/serve/hash_keys.h"

#include <gio/gio.h>

struct cellar_reads {
    cellar_reads_desc desc;
    GHashTable *shared; /* Borrows each read that is alive and has not failed. */
    GPtrArray *waiting;
    uint32_t running_count;
    uint64_t read_count;
};

struct cellar_shared_read {
    cellar_hash hash;
    cellar_reads *owner;
    bool is_done;
    /* Until it is done, these belong to its thread. */
    cellar_stock_item item;
    GBytes *bytes;
    GError *error;
};

cellar_reads *cellar_reads_new(const cellar_reads_desc *desc) {
    cellar_reads *reads = g_new0(cellar_reads, 1);
    reads->desc = *desc;
    reads->shared = cellar_hash_keys_new(NULL);
    reads->waiting = g_ptr_array_new();
    return reads;
}

void cellar_reads_free(cellar_reads *reads) {
    cellar_reads_start(reads);
    while (reads->running_count > 0) {
        g_main_context_iteration(NULL, TRUE);
    }
    g_ptr_array_unref(reads->waiting);
    g_hash_table_unref(reads->shared);
    g_free(reads);
}

cellar_shared_read *cellar_reads_acquire(cellar_reads *reads, cellar_stock_item item) {
    cellar_shared_read *read = g_hash_table_lookup(reads->shared, &item.blob->hash);
    if (read == NULL) {
        read = g_rc_box_new(cellar_shared_read);
        *read = (cellar_shared_read){.hash = item.blob->hash, .owner = reads, .item = item};
        cellar_served_generation_ref(item.generation);
        g_hash_table_add(reads->shared, read);
        g_ptr_array_add(reads->waiting, read);
        reads->read_count++;
    }
    return g_rc_box_acquire(read);
}

static void read_on_thread(GTask *task, G_GNUC_UNUSED gpointer object, gpointer data,
                           G_GNUC_UNUSED GCancellable *cancellable) {
    const GPtrArray *list = data;
    for (guint i = 0; i < list->len; i++) {
        cellar_shared_read *read = g_ptr_array_index(list, i);
        read->bytes =
            cellar_served_generation_read(read->item.generation, read->item.blob, &read->error);
    }
    g_task_return_boolean(task, TRUE);
}

static void on_read(G_GNUC_UNUSED GObject *object, GAsyncResult *result, gpointer user) {
    cellar_reads *reads = user;
    g_autoptr(GPtrArray) list = g_task_get_task_data(G_TASK(result));
    for (guint i = 0; i < list->len; i++) {
        cellar_shared_read *read = g_ptr_array_index(list, i);
        read->is_done = true;
        g_clear_pointer(&read->item.generation, cellar_served_generation_unref);
        if (read->bytes == NULL) {
            g_hash_table_remove(reads->shared, read);
            reads->desc.warn(reads->desc.user, read->error->message);
        }
        cellar_read_release(read);
    }
    reads->running_count--;
    reads->desc.on_done(reads->desc.user);
}

void cellar_reads_start(cellar_reads *reads) {
    if (reads->waiting->len == 0) {
        return;
    }
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_read, reads);
    g_task_set_task_data(task, reads->waiting, NULL);
    reads->waiting = g_ptr_array_new();
    reads->running_count++;
    g_task_run_in_thread(task, read_on_thread);
}

uint64_t cellar_reads_count(const cellar_reads *reads) {
    return reads->read_count;
}

static void clear_read(gpointer data) {
    cellar_shared_read *read = data;
    if (read->bytes != NULL) {
        g_hash_table_remove(read->owner->shared, read);
        g_bytes_unref(read->bytes);
    }
    g_clear_error(&read->error);
}

void cellar_read_release(cellar_shared_read *read) {
    g_rc_box_release_full(read, clear_read);
}

cellar_hash cellar_read_hash(const cellar_shared_read *read) {
    return read->hash;
}

bool cellar_read_is_done(const cellar_shared_read *read) {
    return read->is_done;
}

GBytes *cellar_read_bytes(cellar_shared_read *read) {
    if (read->bytes == NULL) {
        return NULL;
    }
    return g_bytes_new_with_free_func(g_bytes_get_data(read->bytes, NULL),
                                      g_bytes_get_size(read->bytes),
                                      (GDestroyNotify)cellar_read_release, g_rc_box_acquire(read));
}
