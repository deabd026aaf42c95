#define _GNU_SOURCE
#include "cook/import/store.h"

#include "cook/import/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ALIGNMENT_BYTES = 8,
    /* Large enough to make system calls rare, small enough to stay in the processor's cache. */
    BLOCK_BYTES = 256 << 10,
};

typedef struct loaded_file {
    uint8_t *bytes;
    size_t size;
    uint64_t offset;
    bool used;
} loaded_file;

struct cellar_import_store {
    int fd;
    int failure;
    uint32_t thread_count;
    uint64_t written_bytes;
    GByteArray *pending; /* Follows what is written. */
    GArray *loaded;      /* Of loaded_file. */
};

cellar_import_store *cellar_import_store_new(int fd) {
    cellar_import_store *store = g_new0(cellar_import_store, 1);
    store->fd = fd;
    store->written_bytes = ALIGNMENT_BYTES; /* Offset 0 stands for NULL. */
    store->pending = g_byte_array_new();
    store->loaded = g_array_new(FALSE, FALSE, sizeof(loaded_file));
    return store;
}

void cellar_import_store_free(cellar_import_store *store) {
    for (guint i = 0; i < store->loaded->len; i++) {
        const loaded_file *file = &g_array_index(store->loaded, loaded_file, i);
        munmap(file->bytes, file->size);
    }
    g_array_unref(store->loaded);
    g_byte_array_unref(store->pending);
    g_free(store);
}

void cellar_import_store_use_threads(cellar_import_store *store, uint32_t thread_count) {
    store->thread_count = thread_count;
}

int cellar_import_store_failure(const cellar_import_store *store) {
    return store->failure;
}

static uint64_t round_up(uint64_t value, uint64_t step) {
    return (value + step - 1) / step * step;
}

static void write_through(cellar_import_store *store, const uint8_t *bytes, size_t size) {
    size_t done = 0;
    while (done < size && store->failure == 0) {
        const off_t offset = (off_t)(store->written_bytes + done);
        const ssize_t count = pwrite(store->fd, bytes + done, size - done, offset);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            store->failure = errno;
        }
    }
    store->written_bytes += size;
}

static void flush(cellar_import_store *store) {
    write_through(store, store->pending->data, store->pending->len);
    g_byte_array_set_size(store->pending, 0);
}

static bool copy_file(cellar_import_store *store, int source_fd, uint64_t max_bytes) {
    const uint64_t copied = cellar_import_copy(&(cellar_import_copy_desc){
        source_fd, max_bytes, store->fd, store->written_bytes, store->thread_count});
    store->written_bytes += copied;
    uint64_t left = max_bytes - copied;
    g_autofree uint8_t *block = left > 0 ? g_malloc(BLOCK_BYTES) : NULL;
    while (left > 0 && store->failure == 0) {
        const ssize_t count = read(source_fd, block, MIN(left, BLOCK_BYTES));
        if (count == 0) {
            break;
        }
        if (count > 0) {
            write_through(store, block, (size_t)count);
            left -= (uint64_t)count;
        } else if (errno != EINTR) {
            return false;
        }
    }
    errno = store->failure;
    return store->failure == 0;
}

GBytes *cellar_import_store_load(cellar_import_store *store, int source_fd, uint64_t max_bytes) {
    flush(store);
    store->written_bytes = round_up(store->written_bytes, (uint64_t)sysconf(_SC_PAGESIZE));
    loaded_file file = {.offset = store->written_bytes};
    if (!copy_file(store, source_fd, max_bytes)) {
        return NULL;
    }
    file.size = store->written_bytes - file.offset;
    if (file.size == 0) {
        return g_bytes_new_static("", 0);
    }

    file.bytes = mmap(NULL, file.size, PROT_READ, MAP_SHARED, store->fd, (off_t)file.offset);
    if (file.bytes == MAP_FAILED) {
        store->failure = errno;
        return NULL;
    }
    g_array_append_val(store->loaded, file);
    return g_bytes_new_static(file.bytes, file.size);
}

/* 0 if the bytes are not part of a loaded file. */
static uint64_t find_loaded(cellar_import_store *store, const void *bytes) {
    for (guint i = 0; i < store->loaded->len; i++) {
        loaded_file *file = &g_array_index(store->loaded, loaded_file, i);
        const uintptr_t distance = (uintptr_t)bytes - (uintptr_t)file->bytes;
        if (distance < file->size) {
            file->used = true;
            return file->offset + distance;
        }
    }
    return 0;
}

static uint64_t append(cellar_import_store *store, const void *bytes, size_t size) {
    static const uint8_t PADDING[ALIGNMENT_BYTES] = {0};
    const uint64_t end = store->written_bytes + store->pending->len;
    const uint64_t offset = round_up(end, ALIGNMENT_BYTES);
    g_byte_array_append(store->pending, PADDING, (guint)(offset - end));

    if (store->pending->len + size > BLOCK_BYTES) {
        flush(store);
        write_through(store, bytes, size);
    } else {
        g_byte_array_append(store->pending, bytes, (guint)size);
    }
    return offset;
}

const void *cellar_import_store_put(cellar_import_store *store, const void *bytes, size_t size) {
    if (bytes == NULL || size == 0) {
        return NULL;
    }
    const uint64_t loaded = find_loaded(store, bytes);
    return GSIZE_TO_POINTER(loaded != 0 ? loaded : append(store, bytes, size));
}

const char *cellar_import_store_put_text(cellar_import_store *store, const char *text) {
    return text == NULL ? NULL : GSIZE_TO_POINTER(append(store, text, strlen(text) + 1));
}

void cellar_import_store_finish(cellar_import_store *store, const cellar_scene *scene) {
    append(store, scene, sizeof(*scene));
    flush(store);

    for (guint i = 0; i < store->loaded->len; i++) {
        const loaded_file *file = &g_array_index(store->loaded, loaded_file, i);
        if (!file->used) {
            /* If this fails, the memory comes back with the scene's. */
            (void)fallocate(store->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                            (off_t)file->offset, (off_t)file->size);
        }
    }
}
