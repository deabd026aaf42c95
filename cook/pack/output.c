#define _GNU_SOURCE
#include "cook/pack/output.h"

#include "cook/steps/io.h"
#include "formats/amendment.h"
#include "formats/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of a file that is being written. One that a killed cook left is the next cook's to remove. */
static const char ASIDE_PREFIX[] = ".cellar-unfinished-";

enum {
    COMPARED_BYTES = 64 << 10,
    /* So many paks may be on their way to the disk while the next are put together. */
    MAX_UNSYNCED_PAKS = 32,
};

/* A file that is written, and open, but has neither been synced nor got its name. */
typedef struct aside_file {
    int fd;
    char *name;
    char *aside_name;
} aside_file;

struct cellar_output {
    char *folder;
    int fd; /* Of the folder, which is also the lock: a lock file would be litter. */
    cellar_known_paks *known;
    char base_name[CELLAR_BASE_NAME_BYTES]; /* Once one is kept. */
    bool has_made_folder;
    bool is_published;

    GMutex lock;
    GPtrArray *added; /* The paths of the files that were not there before. */
    GQueue unsynced;  /* Of aside_file, the oldest first. */
};

static bool is_still_at(int fd, const char *folder) {
    struct stat opened;
    struct stat named;
    return fstat(fd, &opened) == 0 && stat(folder, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

/* The cook that is waited for removes the folder if it made it and then failed. */
static int lock_folder(const char *folder, bool *existed) {
    enum { MAX_TRIES = 100 };
    for (int i = 0; i < MAX_TRIES; i++) {
        *existed = g_file_test(folder, G_FILE_TEST_EXISTS);
        if (g_mkdir_with_parents(folder, 0777) != 0) {
            return -1;
        }
        const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (fd < 0 && errno == ENOENT) {
            continue;
        }
        if (fd < 0) {
            return -1;
        }
        /* A file system without locks still gets its world. */
        while (flock(fd, LOCK_EX) != 0 && errno == EINTR) {
        }
        if (is_still_at(fd, folder)) {
            return fd;
        }
        close(fd);
    }
    errno = ENOENT;
    return -1;
}

/* Removes unfinished files, and unless `named` is NULL, the paks and bases that are not in it. */
static void remove_leftovers(const cellar_output *output, GHashTable *named) {
    g_autoptr(GDir) folder = g_dir_open(output->folder, 0, NULL);
    const char *name = folder != NULL ? g_dir_read_name(folder) : NULL;
    for (; name != NULL; name = g_dir_read_name(folder)) {
        const bool is_ours = cellar_pak_is_name(name) || cellar_base_is_name(name);
        const bool is_unnamed = named != NULL && is_ours && !g_hash_table_contains(named, name);
        if (is_unnamed || g_str_has_prefix(name, ASIDE_PREFIX)) {
            unlinkat(output->fd, name, 0);
        }
    }
}

cellar_output *cellar_output_open(const char *folder, cellar_known_paks *known, GError **error) {
    bool existed = false;
    const int fd = lock_folder(folder, &existed);
    if (fd < 0) {
        cellar_io_set_error(error, folder, "used as the output folder", errno);
        return NULL;
    }

    cellar_output *output = g_new0(cellar_output, 1);
    output->folder = g_strdup(folder);
    output->fd = fd;
    output->known = known;
    output->has_made_folder = !existed;
    output->added = g_ptr_array_new_with_free_func(g_free);
    g_mutex_init(&output->lock);
    /* A killed cook's finished paks may yet be of use; the rest only takes up room. */
    remove_leftovers(output, NULL);
    return output;
}

static void free_aside_file(aside_file *file) {
    if (file->fd >= 0) {
        close(file->fd);
    }
    g_free(file->name);
    g_free(file->aside_name);
    g_free(file);
}

static void discard(const cellar_output *output, aside_file *file) {
    unlinkat(output->fd, file->aside_name, 0);
    free_aside_file(file);
}

static void discard_all(const cellar_output *output, GQueue *files) {
    while (!g_queue_is_empty(files)) {
        discard(output, g_queue_pop_head(files));
    }
}

void cellar_output_close(cellar_output *output) {
    discard_all(output, &output->unsynced);
    for (guint i = 0; i < output->added->len && !output->is_published; i++) {
        g_unlink(output->added->pdata[i]);
    }
    if (output->has_made_folder && !output->is_published) {
        g_rmdir(output->folder);
    }
    close(output->fd);
    g_mutex_clear(&output->lock);
    g_ptr_array_unref(output->added);
    g_free(output->folder);
    g_free(output);
}

static GBytes *read_if_sized(const cellar_output *output, const char *name, uint64_t max_bytes) {
    g_autofree char *path = g_build_filename(output->folder, name, NULL);
    return cellar_io_read_file(path, name, max_bytes, NULL);
}

bool cellar_output_has_pak(cellar_output *output, const cellar_pak_record *pak) {
    char name[CELLAR_PAK_NAME_BYTES];
    cellar_pak_name(pak, name);
    struct stat status;
    if (fstatat(output->fd, name, &status, 0) != 0) {
        return false;
    }
    if (cellar_known_paks_has(output->known, name, &status)) {
        return true;
    }

    g_autoptr(GBytes) bytes = read_if_sized(output, name, pak->file_bytes);
    if (bytes == NULL || cellar_pak_check(pak, g_bytes_get_data(bytes, NULL),
                                          g_bytes_get_size(bytes)) != CELLAR_FORMAT_OK) {
        return false;
    }
    cellar_known_paks_add(output->known, name, &status);
    return true;
}

static bool fail_to_write(const cellar_output *output, const aside_file *file, GError **error) {
    const int cause = errno;
    g_autofree char *path = g_build_filename(output->folder, file->name, NULL);
    cellar_io_set_error(error, path, "written", cause);
    return false;
}

static aside_file *write_aside(const cellar_output *output, const char *name, const void *bytes,
                               size_t size, GError **error) {
    aside_file *file = g_new(aside_file, 1);
    file->name = g_strdup(name);
    file->aside_name = g_strconcat(ASIDE_PREFIX, name, NULL);
    unlinkat(output->fd, file->aside_name, 0);
    file->fd = openat(output->fd, file->aside_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file->fd < 0 || !cellar_io_write_at(file->fd, bytes, size, 0)) {
        fail_to_write(output, file, error);
        discard(output, file);
        return NULL;
    }
    /* This only sets the disk going. If it fails, syncing does the work or tells the cause. */
    (void)sync_file_range(file->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
    return file;
}

static void note_as_sound(const cellar_output *output, const char *name) {
    struct stat status;
    if (fstatat(output->fd, name, &status, 0) == 0) {
        cellar_known_paks_add(output->known, name, &status);
    }
}

/* Takes the files. None is renamed until all are synced, which spares a journal commit for each. */
static bool sync_and_rename(const cellar_output *output, GQueue *files, GError **error) {
    bool is_sound = true;
    for (const GList *link = files->head; link != NULL && is_sound; link = link->next) {
        aside_file *file = link->data;
        is_sound = (fsync(file->fd) == 0 && close(g_steal_fd(&file->fd)) == 0) ||
                   fail_to_write(output, file, error);
    }
    while (is_sound && !g_queue_is_empty(files)) {
        const aside_file *file = g_queue_peek_head(files);
        if (renameat(output->fd, file->aside_name, output->fd, file->name) != 0) {
            is_sound = fail_to_write(output, file, error);
            break;
        }
        if (cellar_pak_is_name(file->name)) {
            note_as_sound(output, file->name);
        }
        free_aside_file(g_queue_pop_head(files));
    }
    discard_all(output, files);
    return is_sound;
}

bool cellar_output_add_pak(cellar_output *output, const cellar_pak_record *pak, const void *bytes,
                           GError **error) {
    char name[CELLAR_PAK_NAME_BYTES];
    cellar_pak_name(pak, name);
    /* One that is there, damaged, belongs to the old world too, and must outlive a failure. */
    if (faccessat(output->fd, name, F_OK, 0) != 0) {
        g_mutex_lock(&output->lock);
        g_ptr_array_add(output->added, g_build_filename(output->folder, name, NULL));
        g_mutex_unlock(&output->lock);
    }
    aside_file *file = write_aside(output, name, bytes, pak->file_bytes, error);
    if (file == NULL) {
        return false;
    }

    GQueue due = G_QUEUE_INIT;
    g_mutex_lock(&output->lock);
    g_queue_push_tail(&output->unsynced, file);
    if (output->unsynced.length == MAX_UNSYNCED_PAKS) {
        due = output->unsynced;
        g_queue_init(&output->unsynced);
    }
    g_mutex_unlock(&output->lock);
    return sync_and_rename(output, &due, error);
}

static bool is_known(const cellar_output *output, const char *name) {
    struct stat status;
    return fstatat(output->fd, name, &status, 0) == 0 &&
           cellar_known_paks_has(output->known, name, &status);
}

bool cellar_output_keep_base(cellar_output *output, cellar_hash checksum) {
    char *name = output->base_name;
    cellar_base_name(checksum, name);
    if (is_known(output, name)) {
        return true;
    }
    if (!is_known(output, CELLAR_MANIFEST_NAME) ||
        linkat(output->fd, CELLAR_MANIFEST_NAME, output->fd, name, 0) != 0) {
        return false;
    }
    g_ptr_array_add(output->added, g_build_filename(output->folder, name, NULL));
    return true;
}

static GHashTable *names_of(const cellar_pak_record *paks, uint32_t pak_count) {
    GHashTable *named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < pak_count; i++) {
        char name[CELLAR_PAK_NAME_BYTES];
        cellar_pak_name(&paks[i], name);
        g_hash_table_add(named, g_strdup(name));
    }
    return named;
}

/* The header has a checksum, so another generation differs in the first chunk. */
static bool has_manifest(const cellar_output *output, const uint8_t *bytes, size_t size) {
    const int fd = openat(output->fd, CELLAR_MANIFEST_NAME, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        return false;
    }
    uint8_t chunk[COMPARED_BYTES];
    bool is_same = lseek(fd, 0, SEEK_END) == (off_t)size;
    for (size_t done = 0; done < size && is_same; done += sizeof(chunk)) {
        const size_t count = MIN(size - done, sizeof(chunk));
        is_same =
            cellar_io_read_at(fd, chunk, count, done) && memcmp(chunk, bytes + done, count) == 0;
    }
    close(fd);
    return is_same;
}

bool cellar_output_publish(cellar_output *output, GBytes *manifest, const cellar_pak_record *paks,
                           uint32_t pak_count, GError **error) {
    if (!sync_and_rename(output, &output->unsynced, error)) {
        return false;
    }
    size_t size = 0;
    const void *bytes = g_bytes_get_data(manifest, &size);
    if (!has_manifest(output, bytes, size)) {
        /* The other files' names must be on the disk before a manifest that needs them. */
        fsync(output->fd);
        aside_file *file = write_aside(output, CELLAR_MANIFEST_NAME, bytes, size, error);
        if (file == NULL) {
            return false;
        }
        g_queue_push_tail(&output->unsynced, file);
        if (!sync_and_rename(output, &output->unsynced, error)) {
            return false;
        }
        fsync(output->fd);
    }
    output->is_published = true;
    g_autoptr(GHashTable) named = names_of(paks, pak_count);
    const char *whole = cellar_is_amendment(bytes, size) ? output->base_name : CELLAR_MANIFEST_NAME;
    g_hash_table_add(named, g_strdup(whole));
    remove_leftovers(output, named);
    cellar_known_paks_keep_only(output->known, named);
    /* Last, because a file's change time moves whenever it gains or loses a name. */
    note_as_sound(output, whole);
    return true;
}
