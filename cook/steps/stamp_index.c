/* The file is a checksum and then records, each followed by its path. It is written in place: a
 * reader that meets half of it, or two writers' halves, finds the checksum wrong. */
#include "cook/steps/stamp_index.h"

#include "cook/steps/io.h"
#include "cook/steps/key.h"

#include <glib/gstdio.h>
#include <string.h>

/* Part of the checksum, so that a file of another layout is not believed. */
static const char LAYOUT[] = "stamp index 1";

enum { MAX_FILE_BYTES = 1 << 30 };

typedef struct record {
    cellar_stamp stamp;
    cellar_hash hash;
} record;

typedef struct entry {
    record known;
    bool is_used; /* By this process. */
} entry;

struct cellar_stamp_index {
    char *file;

    GMutex lock;         /* Guards the rest. */
    GHashTable *entries; /* By path. */
    bool has_news;
};

static cellar_hash checksum(const void *bytes, size_t size) {
    cellar_key key = cellar_key_begin(LAYOUT);
    cellar_key_add_hash(&key, cellar_hash_bytes(bytes, size));
    return cellar_key_finish(&key);
}

static void read_records(cellar_stamp_index *index, const char *bytes, size_t size) {
    size_t offset = 0;
    while (size - offset > sizeof(record)) {
        const char *path = bytes + offset + sizeof(record);
        const char *path_end = memchr(path, '\0', size - offset - sizeof(record));
        if (path_end == NULL) {
            return;
        }
        entry *found = g_new0(entry, 1);
        memcpy(&found->known, bytes + offset, sizeof(record));
        g_hash_table_insert(index->entries, g_strdup(path), found);
        offset = (size_t)(path_end + 1 - bytes);
    }
}

static void load(cellar_stamp_index *index) {
    g_autoptr(GBytes) content = cellar_io_read_file(index->file, "", MAX_FILE_BYTES, NULL);
    cellar_hash expected;
    if (content == NULL || g_bytes_get_size(content) < sizeof(expected)) {
        return;
    }

    const char *bytes = g_bytes_get_data(content, NULL);
    memcpy(&expected, bytes, sizeof(expected));
    const char *records = bytes + sizeof(expected);
    const size_t size = g_bytes_get_size(content) - sizeof(expected);
    if (cellar_hash_equal(checksum(records, size), expected)) {
        read_records(index, records, size);
    }
}

cellar_stamp_index *cellar_stamp_index_open(const char *file) {
    cellar_stamp_index *index = g_new0(cellar_stamp_index, 1);
    index->file = g_strdup(file);
    index->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_mutex_init(&index->lock);
    if (file != NULL) {
        load(index);
    }
    return index;
}

void cellar_stamp_index_free(cellar_stamp_index *index) {
    g_mutex_clear(&index->lock);
    g_hash_table_unref(index->entries);
    g_free(index->file);
    g_free(index);
}

bool cellar_stamp_index_find(cellar_stamp_index *index, const char *path, const cellar_stamp *stamp,
                             cellar_hash *hash) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->lock);
    entry *found = g_hash_table_lookup(index->entries, path);
    if (found == NULL || !cellar_stamp_equal(&found->known.stamp, stamp)) {
        return false;
    }
    found->is_used = true;
    *hash = found->known.hash;
    return true;
}

void cellar_stamp_index_add(cellar_stamp_index *index, const char *path, const cellar_stamp *stamp,
                            cellar_hash hash) {
    const entry added = {.known = {*stamp, hash}, .is_used = true};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->lock);
    const entry *old = g_hash_table_lookup(index->entries, path);
    if (old == NULL || memcmp(&old->known, &added.known, sizeof(record)) != 0) {
        index->has_news = true;
    }
    g_hash_table_insert(index->entries, g_strdup(path), g_memdup2(&added, sizeof(added)));
}

/* Being unused is not enough: a cook that fails early asks for few of its files. */
static gboolean is_outdated(gpointer path, gpointer value, G_GNUC_UNUSED gpointer user) {
    const entry *candidate = value;
    if (candidate->is_used) {
        return FALSE;
    }
    const cellar_stamp stamp = cellar_stamp_of(path);
    return !cellar_stamp_equal(&stamp, &candidate->known.stamp);
}

static void append_record(gpointer path, gpointer value, gpointer content) {
    const entry *kept = value;
    g_string_append_len(content, (const char *)&kept->known, sizeof(record));
    g_string_append_len(content, path, (gssize)strlen(path) + 1);
}

void cellar_stamp_index_save(cellar_stamp_index *index) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->lock);
    if (index->file == NULL || !index->has_news) {
        return;
    }
    index->has_news = false;

    g_hash_table_foreach_remove(index->entries, is_outdated, NULL);
    g_autoptr(GString) content = g_string_new(NULL);
    g_hash_table_foreach(index->entries, append_record, content);
    const cellar_hash sum = checksum(content->str, content->len);
    g_string_prepend_len(content, (const char *)&sum, sizeof(sum));

    g_autofree char *folder = g_path_get_dirname(index->file);
    if (g_mkdir_with_parents(folder, 0777) == 0) {
        /* Written over in place, a longer file would keep its tail in GLib 2.74. */
        g_unlink(index->file);
        g_file_set_contents_full(index->file, content->str, (gssize)content->len,
                                 G_FILE_SET_CONTENTS_NONE, 0666, NULL);
    }
}
