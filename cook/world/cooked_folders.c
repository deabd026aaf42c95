#include "cook/world/cooked_folders.h"

#include "cook/world/unsaved.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PRIVATE_FOLDER_MODE = 0700, PRIVATE_FILE_MODE = 0600, HASH_DIGITS = 16 };

static char *fail_to_make(const char *path, GError **error) {
    const int code = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code),
                "%s cannot be made: %s; put the cache in a folder that you can write, as "
                "XDG_CACHE_HOME does",
                path, g_strerror(code));
    return NULL;
}

/* In a shared folder, each cook would remove paks that the other process is still reading. */
char *cellar_claim_cooked_folder(const char *cache, const char *source, int *claim_fd,
                                 GError **error) {
    if (g_mkdir_with_parents(cache, PRIVATE_FOLDER_MODE) != 0) {
        return fail_to_make(cache, error);
    }

    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
    for (unsigned number = 1;; number++) {
        g_autofree char *stem = g_strdup_printf("%s/%.*s-%u", cache, HASH_DIGITS, hash, number);
        g_autofree char *lock_path = g_strconcat(stem, ".lock", NULL);
        const int fd = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, PRIVATE_FILE_MODE);
        if (fd < 0) {
            return fail_to_make(lock_path, error);
        }

        /* A file system without locks still gets a folder. */
        if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
            futimens(fd, NULL); /* Pruning goes by this time. */
            *claim_fd = fd;
            return g_strconcat(stem, ".cooked", NULL);
        }
        close(fd);
    }
}

/* A claim renews the time of the folder's lock file. */
typedef struct cooked_folder {
    char *path;
    char *lock_path;
    gint64 opened_us;
} cooked_folder;

static void clear_folder(gpointer data) {
    cooked_folder *folder = data;
    g_free(folder->path);
    g_free(folder->lock_path);
}

static int compare_newest_first(const void *a, const void *b) {
    const gint64 left_us = ((const cooked_folder *)a)->opened_us;
    const gint64 right_us = ((const cooked_folder *)b)->opened_us;
    return (left_us < right_us) - (left_us > right_us);
}

static void list_folders(const char *cache, GArray *folders) {
    g_autoptr(GDir) entries = g_dir_open(cache, 0, NULL);
    if (entries == NULL) {
        return;
    }

    for (const char *name = g_dir_read_name(entries); name != NULL;
         name = g_dir_read_name(entries)) {
        if (!g_str_has_suffix(name, ".cooked")) {
            continue;
        }
        const int stem_length = (int)(strrchr(name, '.') - name);
        g_autofree char *lock_path = g_strdup_printf("%s/%.*s.lock", cache, stem_length, name);
        GStatBuf status;
        if (g_stat(lock_path, &status) == 0) {
            const cooked_folder folder = {
                .path = g_build_filename(cache, name, NULL),
                .lock_path = g_steal_pointer(&lock_path),
                .opened_us = (gint64)status.st_mtime * G_USEC_PER_SEC,
            };
            g_array_append_val(folders, folder);
        }
    }
}

/* Links are removed, never followed. */
static void remove_tree(const char *path) {
    g_autoptr(GDir) entries =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
    if (entries != NULL) {
        for (const char *name = g_dir_read_name(entries); name != NULL;
             name = g_dir_read_name(entries)) {
            g_autofree char *child = g_build_filename(path, name, NULL);
            remove_tree(child);
        }
    }
    g_remove(path);
}

/* The empty lock file stays: another process may have opened it, and be about to lock it. */
static void remove_unless_held(const cooked_folder *folder) {
    const int fd = open(folder->lock_path, O_RDWR | O_CLOEXEC);
    if (fd < 0) {
        return;
    }
    if (flock(fd, LOCK_EX | LOCK_NB) == 0) {
        g_autofree char *unsaved = cellar_unsaved_folder_beside(folder->path);
        remove_tree(unsaved);
        remove_tree(folder->path);
    }
    close(fd);
}

void cellar_prune_cooked_folders(const char *cache) {
    g_autoptr(GArray) folders = g_array_new(FALSE, FALSE, sizeof(cooked_folder));
    g_array_set_clear_func(folders, clear_folder);
    list_folders(cache, folders);
    g_array_sort(folders, compare_newest_first);

    const gint64 stale_us = g_get_real_time() - CELLAR_PRUNING_KEPT_DAYS * G_TIME_SPAN_DAY;
    for (guint i = 0; i < folders->len; i++) {
        const cooked_folder *folder = &g_array_index(folders, cooked_folder, i);
        if (i >= CELLAR_PRUNING_KEPT_COUNT || folder->opened_us < stale_us) {
            remove_unless_held(folder);
        }
    }
}
