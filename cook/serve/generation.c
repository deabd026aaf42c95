#include "cook/serve/generation.h"

#include "cook/serve/hash_keys.h"
#include "cook/steps/io.h"
#include "cook/world/report.h"
#include "formats/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    SPARED_DESCRIPTORS = 640, /* For connections, reads and the cook. */
    MAX_HELD_PAKS = 4096,
};

typedef struct pak {
    cellar_hash hash;
    char *path;
    int held_fd; /* Or -1. */
} pak;

struct cellar_served_generation {
    cellar_blob_record *blobs;
    GHashTable *blobs_by_hash;
    GPtrArray *paks;
    GHashTable *paks_by_hash;
};

/* Descriptors are the process's, so this count is too. */
static gint held_pak_count;

static int max_held_paks(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur < SPARED_DESCRIPTORS) {
        return 0;
    }
    return (int)MIN(limit.rlim_cur - SPARED_DESCRIPTORS, MAX_HELD_PAKS);
}

/* A pipe in a pak's place must not block. */
static int open_to_read(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static pak *open_pak(const char *folder, const cellar_pak_record *record) {
    char name[CELLAR_PAK_NAME_BYTES];
    cellar_pak_name(record, name);
    pak *self = g_atomic_rc_box_new(pak);
    *self = (pak){record->hash, g_build_filename(folder, name, NULL), -1};
    if (g_atomic_int_get(&held_pak_count) < max_held_paks()) {
        self->held_fd = open_to_read(self->path);
    }
    if (self->held_fd >= 0) {
        g_atomic_int_inc(&held_pak_count);
    }
    return self;
}

static void clear_pak(gpointer data) {
    pak *self = data;
    if (self->held_fd >= 0) {
        close(self->held_fd);
        g_atomic_int_add(&held_pak_count, -1);
    }
    g_free(self->path);
}

static void release_pak(gpointer data) {
    g_atomic_rc_box_release_full(data, clear_pak);
}

static void add_paks(cellar_served_generation *self, const char *folder,
                     const cellar_manifest *manifest, const cellar_served_generation *previous) {
    self->paks = g_ptr_array_new_full(manifest->pak_count, release_pak);
    self->paks_by_hash = cellar_hash_keys_new(NULL);
    for (uint32_t i = 0; i < manifest->pak_count; i++) {
        const cellar_pak_record *record = &manifest->paks[i];
        pak *known =
            previous != NULL ? g_hash_table_lookup(previous->paks_by_hash, &record->hash) : NULL;
        pak *added = known != NULL ? g_atomic_rc_box_acquire(known) : open_pak(folder, record);
        g_ptr_array_add(self->paks, added);
        g_hash_table_add(self->paks_by_hash, added);
    }
}

cellar_served_generation *cellar_served_generation_new(const char *folder, GBytes *file,
                                                       const cellar_served_generation *previous,
                                                       GError **error) {
    /* Reading may rearrange the bytes, and clients must get them as they are. */
    const size_t size = g_bytes_get_size(file);
    g_autofree void *copy = g_memdup2(g_bytes_get_data(file, NULL), size);
    cellar_manifest manifest;
    const cellar_format_status status = cellar_manifest_read(copy, size, &manifest);
    if (status != CELLAR_FORMAT_OK) {
        g_autofree char *path = g_build_filename(folder, CELLAR_MANIFEST_NAME, NULL);
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: %s; cook the world again", path, cellar_format_status_text(status));
        return NULL;
    }

    cellar_served_generation *self = g_atomic_rc_box_new0(cellar_served_generation);
    add_paks(self, folder, &manifest, previous);
    self->blobs = g_memdup2(manifest.blobs, manifest.blob_count * sizeof(*manifest.blobs));
    self->blobs_by_hash = cellar_hash_keys_new(NULL);
    for (uint32_t i = 0; i < manifest.blob_count; i++) {
        g_hash_table_add(self->blobs_by_hash, &self->blobs[i]);
    }
    return self;
}

cellar_served_generation *cellar_served_generation_ref(cellar_served_generation *generation) {
    return g_atomic_rc_box_acquire(generation);
}

static void clear_generation(gpointer data) {
    cellar_served_generation *self = data;
    g_hash_table_unref(self->blobs_by_hash);
    g_hash_table_unref(self->paks_by_hash);
    g_ptr_array_unref(self->paks);
    g_free(self->blobs);
}

void cellar_served_generation_unref(cellar_served_generation *generation) {
    g_atomic_rc_box_release_full(generation, clear_generation);
}

const cellar_blob_record *cellar_served_generation_find(const cellar_served_generation *generation,
                                                        cellar_hash hash) {
    return g_hash_table_lookup(generation->blobs_by_hash, &hash);
}

static bool read_checked(int fd, const cellar_blob_record *blob, void *out) {
    return cellar_io_read_at(fd, out, blob->stored_bytes, blob->offset) &&
           cellar_hash_equal(cellar_hash_bytes(out, blob->stored_bytes), blob->hash);
}

static bool read_by_name(const char *path, const cellar_blob_record *blob, void *out,
                         GError **error) {
    const int fd = open_to_read(path);
    if (fd < 0) {
        cellar_io_set_error(error, path, "read", errno);
        return false;
    }
    const bool is_read = read_checked(fd, blob, out);
    close(fd);
    if (!is_read) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: the blob at byte %u is damaged; cook the world again", path, blob->offset);
    }
    return is_read;
}

GBytes *cellar_served_generation_read(const cellar_served_generation *generation,
                                      const cellar_blob_record *blob, GError **error) {
    const pak *source = g_ptr_array_index(generation->paks, blob->pak);
    g_autofree void *bytes = g_malloc(MAX(blob->stored_bytes, 1));
    /* If the held file is damaged, a cook may have put a good one under its name. */
    const bool is_read = (source->held_fd >= 0 && read_checked(source->held_fd, blob, bytes)) ||
                         read_by_name(source->path, blob, bytes, error);
    return is_read ? g_bytes_new_take(g_steal_pointer(&bytes), blob->stored_bytes) : NULL;
}
