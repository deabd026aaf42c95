#include "cook/steps/store.h"

#include "cook/steps/cache.h"
#include "cook/steps/io.h"
#include "cook/steps/spill.h"
#include "cook/world/report.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Up to this size an entry is written in one piece. */
enum { SMALL_ENTRY_BYTES = 64 << 10 };

/* An entry is this, the product's arrays, and its blobs. The arrays have a checksum and hold each
 * blob's, and the name is here so that a file under the wrong one is not believed. */
typedef struct entry_header {
    cellar_hash name;
    uint64_t arrays_bytes;
} entry_header;

typedef struct new_entry {
    entry_header header;
    const uint8_t *arrays;
    const cellar_draft *draft;
} new_entry;

struct cellar_store {
    char *folder;        /* NULL without a cache. */
    cellar_cache *cache; /* The same. */
    cellar_spill *spill;
    cellar_hash salt;
    bool distrusts_cache;
    _Atomic bool has_lost;
    _Atomic int write_failure; /* An errno value, or 0. */

    GMutex lock;
    GHashTable *living; /* A set of products. */
};

cellar_store *cellar_store_new(const char *cache_folder, cellar_hash salt) {
    cellar_store *store = g_new0(cellar_store, 1);
    if (cache_folder != NULL) {
        store->folder = g_build_filename(cache_folder, "steps", NULL);
        store->cache = cellar_cache_new(store->folder);
    }
    store->spill = cellar_spill_new();
    store->salt = salt;
    g_mutex_init(&store->lock);
    store->living = g_hash_table_new(NULL, NULL);
    return store;
}

void cellar_store_free(cellar_store *store) {
    g_hash_table_unref(store->living);
    g_mutex_clear(&store->lock);
    cellar_spill_free(store->spill);
    g_clear_pointer(&store->cache, cellar_cache_free);
    g_free(store->folder);
    g_free(store);
}

static cellar_hash entry_name(const cellar_store *store, cellar_hash key) {
    const cellar_hash both[2] = {store->salt, key};
    return cellar_hash_bytes(both, sizeof(both));
}

static char *entry_path(const cellar_store *store, cellar_hash key) {
    return cellar_cache_entry_path(store->folder, entry_name(store, key));
}

static uint64_t blob_bytes(const cellar_product *product) {
    if (product->blob_count == 0) {
        return 0;
    }
    const cellar_blob_record *last = &product->blobs[product->blob_count - 1];
    return (uint64_t)last->offset + last->stored_bytes;
}

/* Takes `arrays`. */
static cellar_product *new_product(cellar_store *store, cellar_hash key, uint8_t *arrays) {
    cellar_product *product = cellar_product_new(key, arrays);
    product->store = store;
    g_mutex_lock(&store->lock);
    g_hash_table_add(store->living, product);
    g_mutex_unlock(&store->lock);
    return product;
}

void cellar_store_release(const cellar_product *product) {
    cellar_store *store = product->store;
    if (product->fd >= 0) {
        cellar_spill_give_back(store->spill, blob_bytes(product), product->blobs_offset);
    }
    g_mutex_lock(&store->lock);
    g_hash_table_remove(store->living, product);
    g_mutex_unlock(&store->lock);
}

static bool take_spill_room(cellar_product *product) {
    if (product->blob_count == 0) {
        return true;
    }
    product->fd =
        cellar_spill_take(product->store->spill, blob_bytes(product), &product->blobs_offset);
    return product->fd >= 0;
}

static bool read_blob(int fd, uint64_t blobs_offset, const cellar_blob_record *blob, void *stored) {
    return cellar_io_read_at(fd, stored, blob->stored_bytes, blobs_offset + blob->offset) &&
           cellar_hash_equal(cellar_hash_bytes(stored, blob->stored_bytes), blob->hash);
}

/* Checks each blob of the entry, and copies it if the product has room in the temporary file. */
static bool load_blobs(const cellar_product *product, int fd, uint64_t blobs_offset) {
    for (uint32_t i = 0; i < product->blob_count; i++) {
        const cellar_blob_record *blob = &product->blobs[i];
        g_autofree void *stored = g_malloc(blob->stored_bytes);
        if (!read_blob(fd, blobs_offset, blob, stored)) {
            return false;
        }
        if (product->fd >= 0 && !cellar_io_write_at(product->fd, stored, blob->stored_bytes,
                                                    product->blobs_offset + blob->offset)) {
            return false;
        }
    }
    return true;
}

static cellar_product *read_entry(cellar_store *store, int fd, cellar_hash key) {
    struct stat status;
    entry_header header;
    if (fstat(fd, &status) != 0 || !cellar_io_read_at(fd, &header, sizeof(header), 0) ||
        !cellar_hash_equal(header.name, entry_name(store, key)) ||
        header.arrays_bytes > (uint64_t)status.st_size) {
        return NULL;
    }

    g_autofree uint8_t *arrays = g_malloc(header.arrays_bytes);
    if (!cellar_io_read_at(fd, arrays, header.arrays_bytes, sizeof(header)) ||
        cellar_sections_check(CELLAR_DRAFT_FILE, arrays, header.arrays_bytes) != CELLAR_FORMAT_OK) {
        return NULL;
    }

    g_autoptr(cellar_product) product = new_product(store, key, g_steal_pointer(&arrays));
    const uint64_t blobs_offset = sizeof(header) + header.arrays_bytes;
    product->blobs_offset = blobs_offset;
    if (store->distrusts_cache && !take_spill_room(product)) {
        return NULL;
    }
    return load_blobs(product, fd, blobs_offset) ? g_steal_pointer(&product) : NULL;
}

/* Without O_NONBLOCK, a named pipe in its place would be waited on for ever. */
static int open_entry(const cellar_store *store, cellar_hash key) {
    g_autofree char *path = entry_path(store, key);
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

cellar_product *cellar_store_load(cellar_store *store, cellar_hash key) {
    const int fd = store->cache != NULL ? open_entry(store, key) : -1;
    if (fd < 0) {
        return NULL;
    }
    cellar_product *product = read_entry(store, fd, key);
    cellar_cache_entry_mark_used(fd);
    close(fd);
    return product;
}

static bool write_blobs(int fd, const cellar_draft *draft, uint64_t offset) {
    const GPtrArray *blobs = cellar_draft_blobs(draft);
    for (guint i = 0; i < blobs->len; i++) {
        const cellar_loose_blob *blob = blobs->pdata[i];
        if (!cellar_io_write_at(fd, blob->stored, blob->record.stored_bytes,
                                offset + blob->record.offset)) {
            return false;
        }
    }
    return true;
}

static bool write_entry(int fd, const void *data) {
    const new_entry *entry = data;
    const entry_header *header = &entry->header;
    return cellar_io_write_at(fd, header, sizeof(*header), 0) &&
           cellar_io_write_at(fd, entry->arrays, header->arrays_bytes, sizeof(*header)) &&
           write_blobs(fd, entry->draft, sizeof(*header) + header->arrays_bytes);
}

static bool add_if_small(cellar_cache *cache, const char *path, const new_entry *entry,
                         uint64_t blobs_bytes) {
    const uint64_t size = sizeof(entry->header) + entry->header.arrays_bytes + blobs_bytes;
    if (size > SMALL_ENTRY_BYTES) {
        return false;
    }
    g_autoptr(GByteArray) whole = g_byte_array_sized_new((guint)size);
    g_byte_array_append(whole, (const guint8 *)&entry->header, sizeof(entry->header));
    g_byte_array_append(whole, entry->arrays, (guint)entry->header.arrays_bytes);
    const GPtrArray *blobs = cellar_draft_blobs(entry->draft);
    for (guint i = 0; i < blobs->len; i++) {
        const cellar_loose_blob *blob = blobs->pdata[i];
        g_byte_array_append(whole, blob->stored, blob->record.stored_bytes);
    }
    return cellar_cache_add_in_place(cache, path, whole->data, whole->len);
}

static bool save_to_cache(cellar_product *product, const cellar_draft *draft, size_t arrays_bytes) {
    cellar_store *store = product->store;
    const new_entry entry = {
        .header = {entry_name(store, product->key), arrays_bytes},
        .arrays = product->arrays,
        .draft = draft,
    };
    g_autofree char *path = entry_path(store, product->key);
    if (!add_if_small(store->cache, path, &entry, blob_bytes(product)) &&
        !cellar_cache_add(store->cache, path, write_entry, &entry)) {
        store->write_failure = errno;
        return false;
    }
    product->blobs_offset = sizeof(entry.header) + arrays_bytes;
    return true;
}

cellar_product *cellar_store_save(cellar_store *store, cellar_hash key, const cellar_draft *draft,
                                  GError **error) {
    if (!cellar_draft_fits(draft)) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_LIMIT,
                    "one asset cooks to more than the limit of 4 GiB; split it into tiles");
        return NULL;
    }
    size_t arrays_bytes = 0;
    uint8_t *arrays = cellar_draft_write_arrays(draft, &arrays_bytes);
    g_autoptr(cellar_product) product = new_product(store, key, arrays);

    const bool is_cached = store->cache != NULL && save_to_cache(product, draft, arrays_bytes);
    if (is_cached && !store->distrusts_cache) {
        return g_steal_pointer(&product);
    }
    if (!take_spill_room(product) || !write_blobs(product->fd, draft, product->blobs_offset)) {
        cellar_io_set_error(error, g_get_tmp_dir(), "used for the cook's temporary file", errno);
        return NULL;
    }
    return g_steal_pointer(&product);
}

static bool read_cached_blob(cellar_blob_ref blob, void *stored) {
    const cellar_product *product = blob.product;
    const int fd = open_entry(product->store, product->key);
    if (fd < 0) {
        return false;
    }
    const bool is_read = read_blob(fd, product->blobs_offset, cellar_blob_ref_record(blob), stored);
    close(fd);
    return is_read;
}

bool cellar_store_read_blob(cellar_blob_ref blob, void *stored, GError **error) {
    const cellar_product *product = blob.product;
    const bool is_cached = product->fd < 0;
    const bool is_read = is_cached ? read_cached_blob(blob, stored)
                                   : read_blob(product->fd, product->blobs_offset,
                                               cellar_blob_ref_record(blob), stored);
    if (!is_read) {
        product->store->has_lost = true;
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_FAILED,
                    "%s: what the cook put there did not come back; check that disk",
                    is_cached ? product->store->folder : g_get_tmp_dir());
    }
    return is_read;
}

bool cellar_store_has_lost(cellar_store *store) {
    return store->has_lost;
}

void cellar_store_distrust_cache(cellar_store *store) {
    store->has_lost = false;
    store->distrusts_cache = true;
}

static GHashTable *list_entries_in_use(void *data) {
    const cellar_store *store = data;
    GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter place;
    gpointer product = NULL;
    g_hash_table_iter_init(&place, store->living);
    while (g_hash_table_iter_next(&place, &product, NULL)) {
        g_hash_table_add(paths, entry_path(store, ((const cellar_product *)product)->key));
    }
    return paths;
}

static char *describe_write_failure(const cellar_store *store, int cause) {
    g_autoptr(GError) error = NULL;
    cellar_io_set_error(&error, store->folder, "used as a cache", cause);
    return g_strconcat(error->message, ", or choose another with --cache", NULL);
}

static char *describe_lack_of_room(const cellar_store *store, uint64_t needed_bytes) {
    g_autofree char *needed = g_format_size_full(needed_bytes, G_FORMAT_SIZE_IEC_UNITS);
    return g_strdup_printf("%s: this world needs %s of cache, which is over the cap, so the next "
                           "cook will build some of it again; raise --cache-size",
                           store->folder, needed);
}

char *cellar_store_end_run(cellar_store *store, uint64_t max_bytes) {
    const int write_failure = store->write_failure;
    store->write_failure = 0;
    store->has_lost = false;
    store->distrusts_cache = false;
    if (store->cache == NULL) {
        return NULL;
    }

    const uint64_t needed_bytes =
        cellar_cache_tidy(store->cache, max_bytes, list_entries_in_use, store);
    if (write_failure != 0) {
        return describe_write_failure(store, write_failure);
    }
    return needed_bytes > 0 ? describe_lack_of_room(store, needed_bytes) : NULL;
}
