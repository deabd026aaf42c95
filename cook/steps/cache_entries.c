#include "cook/steps/cache_entries.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>

enum { BLOCK_BYTES = 4096, NAME_DIGITS = CELLAR_HASH_TEXT_BYTES - 1, SUBFOLDER_COUNT = 256 };

/* Pruning only down to the cap would have every cook of a full cache look at all of it. */
static const double PRUNED_SHARE = 0.8;

typedef struct entry {
    char *path;
    uint64_t bytes;
    int64_t used_us;
    bool is_in_use;
} entry;

char *cellar_cache_entry_path(const char *folder, cellar_hash name) {
    char text[CELLAR_HASH_TEXT_BYTES];
    cellar_hash_format(name, text);
    const char subfolder[] = {'/', text[0], text[1], '/', '\0'};
    return g_strconcat(folder, subfolder, text, NULL);
}

uint64_t cellar_cache_entry_weight(uint64_t file_bytes) {
    return (file_bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
}

/* Most disks are mounted to keep access times roughly or not at all, but they take one that is set.
 * On another user's entry this fails, and the rough time has to do. */
void cellar_cache_entry_mark_used(int fd) {
    const struct timespec times[2] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}};
    futimens(fd, times);
}

static bool is_entry_name(const char *name, const char *subfolder_name) {
    return strspn(name, "0123456789abcdef") == NAME_DIGITS && name[NAME_DIGITS] == '\0' &&
           g_str_has_prefix(name, subfolder_name);
}

static void list_subfolder(const char *folder, unsigned number, GHashTable *in_use,
                           GArray *entries) {
    g_autofree char *subfolder_name = g_strdup_printf("%02x", number);
    g_autofree char *subfolder = g_strconcat(folder, "/", subfolder_name, NULL);
    g_autoptr(GDir) listing = g_dir_open(subfolder, 0, NULL);
    const char *name = listing != NULL ? g_dir_read_name(listing) : NULL;
    for (; name != NULL; name = g_dir_read_name(listing)) {
        g_autofree char *path = g_strconcat(subfolder, "/", name, NULL);
        struct stat status;
        if (!is_entry_name(name, subfolder_name) || lstat(path, &status) != 0 ||
            !S_ISREG(status.st_mode)) {
            continue;
        }
        entry found = {
            .bytes = cellar_cache_entry_weight((uint64_t)status.st_size),
            .used_us = status.st_atim.tv_sec * G_USEC_PER_SEC + status.st_atim.tv_nsec / 1000,
            .is_in_use = g_hash_table_contains(in_use, path),
        };
        found.path = g_steal_pointer(&path);
        g_array_append_val(entries, found);
    }
}

static void clear_entry(gpointer item) {
    g_free(((entry *)item)->path);
}

static gint compare_worth(gconstpointer a, gconstpointer b) {
    const entry *first = a;
    const entry *second = b;
    if (first->is_in_use != second->is_in_use) {
        return first->is_in_use ? 1 : -1;
    }
    return (first->used_us > second->used_us) - (first->used_us < second->used_us);
}

/* Returns the weight that is left of `bytes`. */
static uint64_t remove_oldest(GArray *entries, uint64_t bytes, uint64_t max_bytes) {
    g_array_sort(entries, compare_worth);
    for (guint i = 0; i < entries->len; i++) {
        const entry *oldest = &g_array_index(entries, entry, i);
        const double share = oldest->is_in_use ? 1 : PRUNED_SHARE;
        if ((double)bytes <= share * (double)max_bytes) {
            break;
        }
        if (g_unlink(oldest->path) == 0) {
            bytes -= oldest->bytes;
        }
    }
    return bytes;
}

cellar_cache_census cellar_cache_entries_prune(const char *folder, uint64_t max_bytes,
                                               GHashTable *in_use) {
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(entry));
    g_array_set_clear_func(entries, clear_entry);
    for (unsigned number = 0; number < SUBFOLDER_COUNT; number++) {
        list_subfolder(folder, number, in_use, entries);
    }

    cellar_cache_census census = {0};
    for (guint i = 0; i < entries->len; i++) {
        const entry *found = &g_array_index(entries, entry, i);
        census.bytes += found->bytes;
        census.in_use_bytes += found->is_in_use ? found->bytes : 0;
    }
    if (census.bytes > max_bytes) {
        census.bytes = remove_oldest(entries, census.bytes, max_bytes);
    }
    return census;
}
