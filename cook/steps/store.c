#include "cook/steps/store.h"

#include "cook/steps/io.h"
#include "cook/world/report.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Names the key inside its entry, so that a file under the wrong name is not believed. */
typedef struct entry_header {
    cellar_hash name;
    uint64_t arrays_bytes;
} entry_header;

struct cellar_store {
    char *folder;
    cellar_hash salt;

    GMutex lock; /* Guards the rest. */
    int spill_fd;
    uint64_t spill_bytes;
    char *complaint;
};

cellar_store *cellar_store_new(const char *cache_folder, cellar_hash salt) {
    cellar_store *store = g_new0(cellar_store, 1);
    store->folder = cache_folder != NULL ? g_build_filename(cache_folder, "steps", NULL) : NULL;
    store->salt = salt;
    store->spill_fd = -1;
    g_mutex_init(&store->lock);
    return store;
}

void cellar_store_free(cellar_store *store) {
    if (store->spill_fd >= 0) {
        close(store->spill_fd);
    }
    g_mutex_clear(&store->lock);
    g_free(store->complaint);
    g_free(store->folder);
    g_free(store);
}

static cellar_hash entry_name(const cellar_store *store, cellar_hash key) {
    const cellar_hash both[2] = {store->salt, key};
    return cellar_hash_bytes(both, sizeof(both));
}

static char *entry_path(const cellar_store *store, cellar_hash name) {
    char text[CELLAR_HASH_TEXT_BYTES];
    cellar_hash_format(name, text);
    return g_strdup_printf("%s/%.2s/%s", store->folder, text, text);
}

static bool blobs_are_whole(const cellar_product *product, int fd) {
    for (uint32_t i = 0; i < product->blob_count; i++) {
        const cellar_blob_record *blob = &product->blobs[i];
        g_autofree void *stored = g_malloc(blob->stored_bytes);
        if (!cellar_io_read_at(fd, stored, blob->stored_bytes,
                               product->blobs_offset + blob->offset) ||
            !cellar_hash_equal(cellar_hash_bytes(stored, blob->stored_bytes), blob->hash)) {
            return false;
        }
    }
    return true;
}

static cellar_product *read_entry(int fd, cellar_hash key, cellar_hash name) {
    struct stat status;
    entry_header header;
    if (fstat(fd, &status) != 0 || !cellar_io_read_at(fd, &header, sizeof(header), 0) ||
        !cellar_hash_equal(header.name, name) || header.arrays_bytes > (uint64_t)status.st_size) {
        return NULL;
    }

    g_autofree uint8_t *arrays = g_malloc(header.arrays_bytes);
    if (!cellar_io_read_at(fd, arrays, header.arrays_bytes, sizeof(header)) ||
        cellar_sections_check(CELLAR_DRAFT_FILE, arrays, header.arrays_bytes) != CELLAR_FORMAT_OK) {
        return NULL;
    }

    g_autoptr(cellar_product) product = cellar_product_new(key, g_steal_pointer(&arrays));
    product->blobs_offset = sizeof(header) + header.arrays_bytes;
    return blobs_are_whole(product, fd) ? g_steal_pointer(&product) : NULL;
}

cellar_product *cellar_store_load(cellar_store *store, cellar_hash key) {
    if (store->folder == NULL) {
        return NULL;
    }
    const cellar_hash name = entry_name(store, key);
    g_autofree char *path = entry_path(store, name);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return NULL;
    }

    cellar_product *product = read_entry(fd, key, name);
    if (product != NULL) {
        product->path = g_steal_pointer(&path);
    }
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

static int create_aside(const char *path, char **aside) {
    *aside = g_strconcat(path, ".XXXXXX", NULL);
    const int fd = g_mkstemp_full(*aside, O_WRONLY | O_CLOEXEC, 0666);
    if (fd >= 0 || errno != ENOENT) {
        return fd;
    }

    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return -1;
    }
    memset(*aside + strlen(path) + 1, 'X', 6);
    return g_mkstemp_full(*aside, O_WRONLY | O_CLOEXEC, 0666);
}

/* Entries are not synced: after a power cut their checksums tell which to build again. */
static bool save_to_cache(const cellar_store *store, const cellar_draft *draft, size_t arrays_bytes,
                          cellar_product *product) {
    const entry_header header = {entry_name(store, product->key), arrays_bytes};
    g_autofree char *path = entry_path(store, header.name);
    g_autofree char *aside = NULL;
    const int fd = create_aside(path, &aside);
    if (fd < 0) {
        return false;
    }

    product->blobs_offset = sizeof(header) + arrays_bytes;
    const bool is_written = cellar_io_write_at(fd, &header, sizeof(header), 0) &&
                            cellar_io_write_at(fd, product->arrays, arrays_bytes, sizeof(header)) &&
                            write_blobs(fd, draft, product->blobs_offset);
    if (close(fd) != 0 || !is_written || g_rename(aside, path) != 0) {
        const int cause = errno;
        g_unlink(aside);
        errno = cause;
        return false;
    }
    product->path = g_steal_pointer(&path);
    return true;
}

static bool save_to_spill(cellar_store *store, const cellar_draft *draft, cellar_product *product) {
    if (product->blob_count == 0) {
        return true;
    }
    const cellar_blob_record *last = &product->blobs[product->blob_count - 1];

    g_mutex_lock(&store->lock);
    if (store->spill_fd < 0) {
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), "cellar-XXXXXX", NULL);
        store->spill_fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
        if (store->spill_fd >= 0) {
            g_unlink(path);
        }
    }
    product->fd = store->spill_fd;
    product->blobs_offset = store->spill_bytes;
    store->spill_bytes += (uint64_t)last->offset + last->stored_bytes;
    g_mutex_unlock(&store->lock);

    return product->fd >= 0 && write_blobs(product->fd, draft, product->blobs_offset);
}

static void complain(cellar_store *store, int cause) {
    g_autoptr(GError) error = NULL;
    cellar_io_set_error(&error, store->folder, "used as a cache", cause);
    g_mutex_lock(&store->lock);
    if (store->complaint == NULL) {
        store->complaint = g_strconcat(error->message, ", or choose another with --cache", NULL);
    }
    g_mutex_unlock(&store->lock);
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
    g_autoptr(cellar_product) product = cellar_product_new(key, arrays);

    if (store->folder != NULL) {
        if (save_to_cache(store, draft, arrays_bytes, product)) {
            return g_steal_pointer(&product);
        }
        complain(store, errno);
    }
    if (!save_to_spill(store, draft, product)) {
        cellar_io_set_error(error, g_get_tmp_dir(), "used for the cook's temporary file", errno);
        return NULL;
    }
    return g_steal_pointer(&product);
}

char *cellar_store_take_complaint(cellar_store *store) {
    g_mutex_lock(&store->lock);
    char *complaint = g_steal_pointer(&store->complaint);
    g_mutex_unlock(&store->lock);
    return complaint;
}
