#include "editor/pruning.h"

#include "cook/world/unsaved.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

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

/* The empty lock file stays: another editor may have opened it, and be about to lock it. */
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
