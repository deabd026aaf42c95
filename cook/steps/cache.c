#include "cook/steps/cache.h"

#include "cook/steps/io.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ID_LENGTH = 36 }; /* Of a UUID. */

/* A cook waits this long for another to finish pruning, and then leaves its count for later. */
enum { LOCK_TRIES = 200, LOCK_RETRY_US = 5000 };

typedef struct usage_record {
    uint64_t bytes; /* Too many if entries were replaced or removed by hand; a census mends that. */
    cellar_hash checksum;
} usage_record;

struct cellar_cache {
    char *folder;
    char *unfinished_folder;
    bool is_new; /* It had no folder, so it has no entries but those that claims stand for. */

    GMutex lock;      /* Guards the rest. */
    char *claim_path; /* unfinished/ID; NULL while there is nothing to count. */
    int claim_fd;
    uint64_t aside_count;
    uint64_t added_bytes;
};

cellar_cache *cellar_cache_new(const char *folder) {
    cellar_cache *cache = g_new0(cellar_cache, 1);
    cache->folder = g_strdup(folder);
    cache->unfinished_folder = g_build_filename(folder, "unfinished", NULL);
    cache->is_new = !g_file_test(folder, G_FILE_TEST_EXISTS);
    g_mutex_init(&cache->lock);
    return cache;
}

static void unlock_claim(cellar_cache *cache) {
    if (cache->claim_path != NULL) {
        close(cache->claim_fd);
        g_clear_pointer(&cache->claim_path, g_free);
    }
}

/* A claim that is still there stays, and has the next cook count the entries. */
void cellar_cache_free(cellar_cache *cache) {
    unlock_claim(cache);
    g_mutex_clear(&cache->lock);
    g_free(cache->unfinished_folder);
    g_free(cache->folder);
    g_free(cache);
}

/* On a file system without locks, everyone gets them. */
static bool try_lock(int fd) {
    return flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static bool is_removed(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && status.st_nlink == 0;
}

static bool stake_claim(cellar_cache *cache) {
    while (cache->claim_path == NULL) {
        g_autofree char *id = g_uuid_string_random();
        g_autofree char *path = g_build_filename(cache->unfinished_folder, id, NULL);
        const int fd = g_mkdir_with_parents(cache->unfinished_folder, 0777) == 0
                           ? open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
                           : -1;
        if (fd < 0) {
            return false;
        }
        /* Until it is locked, another cook may take it for a dead one's and remove it. */
        if (try_lock(fd) && !is_removed(fd)) {
            cache->claim_fd = fd;
            cache->claim_path = g_steal_pointer(&path);
        } else {
            close(fd);
        }
    }
    return true;
}

/* The lock is held. */
static bool renew_claim(cellar_cache *cache) {
    /* The user may have removed the whole cache. */
    if (cache->claim_path != NULL && is_removed(cache->claim_fd)) {
        unlock_claim(cache);
    }
    return stake_claim(cache);
}

static char *name_aside(cellar_cache *cache) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    if (!renew_claim(cache)) {
        return NULL;
    }
    return g_strdup_printf("%s.%" G_GUINT64_FORMAT, cache->claim_path, cache->aside_count++);
}

static bool move_into_place(const char *aside, const char *path) {
    if (g_rename(aside, path) == 0) {
        return true;
    }
    g_autofree char *subfolder = g_path_get_dirname(path);
    return g_mkdir_with_parents(subfolder, 0777) == 0 && g_rename(aside, path) == 0;
}

static void count_entry(cellar_cache *cache, uint64_t file_bytes) {
    g_mutex_lock(&cache->lock);
    cache->added_bytes += cellar_cache_entry_weight(file_bytes);
    g_mutex_unlock(&cache->lock);
}

bool cellar_cache_add(cellar_cache *cache, const char *path, cellar_cache_write_func write_entry,
                      const void *data) {
    g_autofree char *aside = name_aside(cache);
    const int fd = aside != NULL ? open(aside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
    if (fd < 0) {
        return false;
    }

    struct stat status;
    const bool is_written = write_entry(fd, data) && fstat(fd, &status) == 0;
    if (close(fd) != 0 || !is_written || !move_into_place(aside, path)) {
        const int cause = errno;
        g_unlink(aside);
        errno = cause;
        return false;
    }

    count_entry(cache, (uint64_t)status.st_size);
    return true;
}

bool cellar_cache_add_in_place(cellar_cache *cache, const char *path, const void *bytes,
                               size_t size) {
    g_mutex_lock(&cache->lock);
    const bool has_claim = renew_claim(cache);
    g_mutex_unlock(&cache->lock);
    const int fd = has_claim ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
    if (fd < 0) {
        return false;
    }

    const bool is_written = cellar_io_write_at(fd, bytes, size, 0);
    if (close(fd) != 0 || !is_written) {
        g_unlink(path);
        return false;
    }
    count_entry(cache, size);
    return true;
}

/* The ID in "ID" or "ID.N", or NULL for a file that is not a cook's. */
static char *owner_of(const char *name) {
    g_autofree char *id = g_strndup(name, ID_LENGTH);
    if (!g_uuid_string_is_valid(id)) {
        return NULL;
    }
    const char *rest = name + ID_LENGTH;
    const bool is_aside =
        rest[0] == '.' && g_ascii_string_to_unsigned(rest + 1, 10, 0, G_MAXUINT64, NULL, NULL);
    return rest[0] == '\0' || is_aside ? g_steal_pointer(&id) : NULL;
}

/* A process's locks end with it, however it ends. */
static bool remove_if_abandoned(const cellar_cache *cache, const char *name) {
    g_autofree char *id = owner_of(name);
    if (id == NULL) {
        return false;
    }
    g_autofree char *claim_path = g_build_filename(cache->unfinished_folder, id, NULL);
    g_autofree char *path = g_build_filename(cache->unfinished_folder, name, NULL);
    const int fd = open(claim_path, O_RDWR | O_CLOEXEC);
    const bool is_abandoned = fd >= 0 ? flock(fd, LOCK_EX | LOCK_NB) == 0 : errno == ENOENT;
    const bool is_gone = is_abandoned && g_unlink(path) == 0;
    if (fd >= 0) {
        close(fd);
    }
    return is_gone;
}

/* Returns whether there was anything. */
static bool remove_abandoned(const cellar_cache *cache) {
    bool has_found = false;
    g_autoptr(GDir) listing = g_dir_open(cache->unfinished_folder, 0, NULL);
    const char *name = listing != NULL ? g_dir_read_name(listing) : NULL;
    for (; name != NULL; name = g_dir_read_name(listing)) {
        has_found |= remove_if_abandoned(cache, name);
    }
    return has_found;
}

static int lock_usage(const cellar_cache *cache) {
    g_autofree char *path = g_build_filename(cache->folder, "cellar-usage", NULL);
    const int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (fd < 0) {
        return -1;
    }
    for (int i = 0; i < LOCK_TRIES; i++) {
        if (try_lock(fd)) {
            return fd;
        }
        g_usleep(LOCK_RETRY_US);
    }
    close(fd);
    return -1;
}

static usage_record usage_of(uint64_t bytes) {
    return (usage_record){bytes, cellar_hash_bytes(&bytes, sizeof(bytes))};
}

static bool read_usage(int fd, uint64_t *bytes) {
    usage_record record = {0};
    const bool is_read = cellar_io_read_at(fd, &record, sizeof(record), 0);
    *bytes = record.bytes;
    return is_read && cellar_hash_equal(record.checksum, usage_of(record.bytes).checksum);
}

uint64_t cellar_cache_tidy(cellar_cache *cache, uint64_t max_bytes,
                           cellar_cache_in_use_func list_in_use, void *data) {
    const int fd = lock_usage(cache);
    if (fd < 0) {
        return 0;
    }

    uint64_t old_bytes = 0;
    const bool has_uncounted = remove_abandoned(cache);
    const bool is_first_count = cache->is_new && lseek(fd, 0, SEEK_END) == 0;
    const bool is_known = (read_usage(fd, &old_bytes) || is_first_count) && !has_uncounted;
    cache->is_new = false;
    cellar_cache_census census = {.bytes = old_bytes + cache->added_bytes};
    if (!is_known || census.bytes > max_bytes) {
        g_autoptr(GHashTable) in_use = list_in_use(data);
        census = cellar_cache_entries_prune(cache->folder, max_bytes, in_use);
    }

    const usage_record record = usage_of(census.bytes);
    const bool is_counted = (is_known && !is_first_count && census.bytes == old_bytes) ||
                            cellar_io_write_at(fd, &record, sizeof(record), 0);
    if (is_counted && cache->claim_path != NULL) {
        g_unlink(cache->claim_path);
        unlock_claim(cache);
        cache->added_bytes = 0;
    }
    close(fd);
    return census.in_use_bytes > max_bytes ? census.in_use_bytes : 0;
}
