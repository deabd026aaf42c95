#include "cook/serve/stock.h"

#include "cook/inspect/cooked.h"
#include "cook/steps/stamp.h"
#include "formats/manifest.h"

#include <gio/gio.h>

/* The newest, and those of two saves before it, each with its provisional one. */
enum { MAX_GENERATIONS = 5 };

struct cellar_stock {
    cellar_stock_desc desc;
    char *folder;
    char *manifest_path;
    cellar_stamp stamp; /* Of the file that was last tried. */
    bool was_settled;
    bool is_loading;

    GBytes *manifest;
    cellar_hash manifest_hash;
    GQueue generations; /* The newest first. */
};

typedef struct load {
    const cellar_stock *stock; /* Its paths alone are read. */
    cellar_served_generation *previous;
    cellar_hash previous_hash;

    GBytes *manifest;
    cellar_hash hash;
    cellar_served_generation *generation; /* NULL after a failure, or if nothing has changed. */
    GError *error;
} load;

cellar_stock *cellar_stock_new(const cellar_stock_desc *desc) {
    cellar_stock *stock = g_new0(cellar_stock, 1);
    stock->desc = *desc;
    stock->folder = g_canonicalize_filename(desc->folder, NULL);
    stock->manifest_path = g_build_filename(stock->folder, CELLAR_MANIFEST_NAME, NULL);
    return stock;
}

void cellar_stock_free(cellar_stock *stock) {
    while (stock->is_loading) {
        g_main_context_iteration(NULL, TRUE);
    }
    g_queue_clear_full(&stock->generations, (GDestroyNotify)cellar_served_generation_unref);
    g_bytes_unref(stock->manifest);
    g_free(stock->manifest_path);
    g_free(stock->folder);
    g_free(stock);
}

/* NULL if there is nothing new to load. */
static load *begin_load(cellar_stock *stock) {
    const cellar_stamp stamp = cellar_stamp_of(stock->manifest_path);
    /* A young file may have changed and kept its stamp, so it is read again once it has settled. */
    const bool is_settled = cellar_stamp_is_settled(&stamp, g_get_real_time());
    if (!cellar_stamp_exists(&stamp) ||
        (cellar_stamp_equal(&stamp, &stock->stamp) && is_settled == stock->was_settled)) {
        return NULL;
    }
    stock->stamp = stamp;
    stock->was_settled = is_settled;

    load *self = g_new(load, 1);
    *self = (load){.stock = stock, .previous_hash = stock->manifest_hash};
    if (stock->manifest != NULL) {
        self->previous = cellar_served_generation_ref(g_queue_peek_head(&stock->generations));
    }
    return self;
}

static void run_load(load *self) {
    self->manifest = cellar_cooked_read_manifest_file(self->stock->folder, &self->error);
    if (self->manifest == NULL) {
        return;
    }
    self->hash =
        cellar_hash_bytes(g_bytes_get_data(self->manifest, NULL), g_bytes_get_size(self->manifest));
    if (!cellar_hash_equal(self->hash, self->previous_hash)) {
        self->generation = cellar_served_generation_new(self->stock->folder, self->manifest,
                                                        self->previous, &self->error);
    }
}

static void adopt(cellar_stock *stock, const load *loaded) {
    g_bytes_unref(stock->manifest);
    stock->manifest = g_bytes_ref(loaded->manifest);
    stock->manifest_hash = loaded->hash;
    g_queue_push_head(&stock->generations, cellar_served_generation_ref(loaded->generation));
    if (stock->generations.length > MAX_GENERATIONS) {
        cellar_served_generation_unref(g_queue_pop_tail(&stock->generations));
    }
    stock->desc.on_generation(stock->desc.user);
}

static void end_load(cellar_stock *stock, load *self) {
    /* A refresh has overtaken it, and may have read a newer file. */
    const bool is_overtaken = !cellar_hash_equal(self->previous_hash, stock->manifest_hash);
    if (is_overtaken) {
        stock->stamp = (cellar_stamp){0};
    } else if (self->error != NULL) {
        stock->desc.warn(stock->desc.user, self->error->message);
    } else if (self->generation != NULL) {
        adopt(stock, self);
    }

    g_clear_pointer(&self->previous, cellar_served_generation_unref);
    g_clear_pointer(&self->generation, cellar_served_generation_unref);
    g_bytes_unref(self->manifest);
    g_clear_error(&self->error);
    g_free(self);
}

static void load_on_thread(GTask *task, G_GNUC_UNUSED gpointer object, gpointer data,
                           G_GNUC_UNUSED GCancellable *cancellable) {
    run_load(data);
    g_task_return_boolean(task, TRUE);
}

static void on_loaded(G_GNUC_UNUSED GObject *object, GAsyncResult *result, gpointer user) {
    cellar_stock *stock = user;
    stock->is_loading = false;
    end_load(stock, g_task_get_task_data(G_TASK(result)));
}

void cellar_stock_poll(cellar_stock *stock) {
    load *started = stock->is_loading ? NULL : begin_load(stock);
    if (started == NULL) {
        return;
    }
    stock->is_loading = true;
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_loaded, stock);
    g_task_set_task_data(task, started, NULL);
    g_task_run_in_thread(task, load_on_thread);
}

void cellar_stock_refresh(cellar_stock *stock) {
    stock->stamp = (cellar_stamp){0};
    load *started = begin_load(stock);
    if (started != NULL) {
        run_load(started);
        end_load(stock, started);
    }
}

GBytes *cellar_stock_manifest(const cellar_stock *stock, cellar_hash *hash) {
    *hash = stock->manifest_hash;
    return stock->manifest;
}

cellar_stock_item cellar_stock_find(const cellar_stock *stock, cellar_hash hash) {
    for (const GList *link = stock->generations.head; link != NULL; link = link->next) {
        const cellar_blob_record *blob = cellar_served_generation_find(link->data, hash);
        if (blob != NULL) {
            return (cellar_stock_item){.generation = link->data, .blob = blob};
        }
    }
    return (cellar_stock_item){0};
}
