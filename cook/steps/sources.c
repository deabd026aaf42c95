#include "cook/steps/sources.h"

#include "cook/steps/io.h"
#include "cook/steps/stamp_index.h"
#include "cook/world/source_path.h"
#include "cook/world/unsaved.h"

struct cellar_sources {
    cellar_stamp_index *index;
    cellar_inputs *inputs;
    const char *unsaved_folder;

    GMutex lock;
    GHashTable *hashes; /* By path: the answers given in this cook. */
    GHashTable *sound_paths;
};

/* How a file stood just before it was read. */
typedef struct sighting {
    cellar_stamp stamp;
    bool is_settled;
} sighting;

static char *index_path(const char *cache_folder, const char *source) {
    char name[CELLAR_HASH_TEXT_BYTES];
    cellar_hash_format(cellar_source_hash_place(source), name);
    return g_build_filename(cache_folder, "sources", name, NULL);
}

cellar_sources *cellar_sources_new(const char *cache_folder, const char *source,
                                   cellar_inputs *inputs) {
    g_autofree char *path = cache_folder != NULL ? index_path(cache_folder, source) : NULL;
    cellar_sources *sources = g_new0(cellar_sources, 1);
    sources->index = cellar_stamp_index_open(path);
    sources->inputs = inputs;
    g_mutex_init(&sources->lock);
    sources->hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    sources->sound_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return sources;
}

void cellar_sources_free(cellar_sources *sources) {
    g_hash_table_unref(sources->sound_paths);
    g_hash_table_unref(sources->hashes);
    g_mutex_clear(&sources->lock);
    cellar_stamp_index_free(sources->index);
    g_free(sources);
}

void cellar_sources_prefer_unsaved(cellar_sources *sources, const char *folder) {
    sources->unsaved_folder = folder;
}

void cellar_sources_begin_cook(cellar_sources *sources) {
    g_hash_table_remove_all(sources->hashes);
}

void cellar_sources_end_cook(cellar_sources *sources) {
    cellar_stamp_index_save(sources->index);
}

cellar_inputs *cellar_sources_inputs(const cellar_sources *sources) {
    return sources->inputs;
}

/* The path at which the file's bytes are to be read. */
static char *locate(const cellar_sources *sources, const char *path) {
    if (sources->unsaved_folder == NULL) {
        return g_strdup(path);
    }
    g_autofree char *unsaved = cellar_unsaved_path(sources->unsaved_folder, path);
    cellar_inputs_add_file(sources->inputs, path);
    cellar_inputs_add_file(sources->inputs, unsaved);
    return g_strdup(g_file_test(unsaved, G_FILE_TEST_EXISTS) ? unsaved : path);
}

static sighting sight(const cellar_sources *sources, const char *path) {
    cellar_inputs_add_file(sources->inputs, path);
    const int64_t now_us = g_get_real_time();
    const cellar_stamp stamp = cellar_stamp_of(path);
    return (sighting){stamp, cellar_stamp_is_settled(&stamp, now_us)};
}

static void remember(const cellar_sources *sources, const char *path, const sighting *before,
                     cellar_hash hash) {
    const cellar_stamp after = cellar_stamp_of(path);
    if (before->is_settled && cellar_stamp_equal(&before->stamp, &after)) {
        cellar_stamp_index_add(sources->index, path, &after, hash);
    }
}

static bool find_answer(cellar_sources *sources, const char *path, cellar_hash *hash) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sources->lock);
    const cellar_hash *known = g_hash_table_lookup(sources->hashes, path);
    if (known != NULL) {
        *hash = *known;
    }
    return known != NULL;
}

/* Of two threads that hashed one file at once, the first gives the answer for both. */
static cellar_hash agree_on_answer(cellar_sources *sources, const char *path, cellar_hash hash) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sources->lock);
    const cellar_hash *known = g_hash_table_lookup(sources->hashes, path);
    if (known != NULL) {
        return *known;
    }
    g_hash_table_insert(sources->hashes, g_strdup(path), g_memdup2(&hash, sizeof(hash)));
    return hash;
}

bool cellar_sources_hash_anew(cellar_sources *sources, cellar_source_file file, cellar_hash *hash,
                              GError **error) {
    g_autofree char *path = locate(sources, file.path);
    const sighting before = sight(sources, path);
    if (!cellar_stamp_index_find(sources->index, path, &before.stamp, hash)) {
        if (!cellar_io_hash_file(path, file.name, hash, error)) {
            return false;
        }
        remember(sources, path, &before, *hash);
    }
    return true;
}

bool cellar_sources_hash(cellar_sources *sources, cellar_source_file file, cellar_hash *hash,
                         GError **error) {
    if (find_answer(sources, file.path, hash)) {
        return true;
    }
    if (!cellar_sources_hash_anew(sources, file, hash, error)) {
        return false;
    }
    *hash = agree_on_answer(sources, file.path, *hash);
    return true;
}

static GBytes *read_source(cellar_sources *sources, cellar_jobs *jobs, cellar_source_file file,
                           uint64_t max_bytes, cellar_hash *hash, GError **error) {
    g_autofree char *path = locate(sources, file.path);
    const sighting before = sight(sources, path);
    GBytes *bytes = cellar_io_read_file_on(jobs, path, file.name, max_bytes, error);
    if (bytes != NULL && hash != NULL) {
        *hash = cellar_hash_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        remember(sources, path, &before, *hash);
    }
    return bytes;
}

GBytes *cellar_sources_read_at_most(cellar_sources *sources, cellar_source_file file,
                                    uint64_t max_bytes, cellar_hash *hash, GError **error) {
    return read_source(sources, NULL, file, max_bytes, hash, error);
}

GBytes *cellar_sources_read_on(cellar_sources *sources, cellar_jobs *jobs, cellar_source_file file,
                               cellar_hash *hash, GError **error) {
    return read_source(sources, jobs, file, CELLAR_SOURCE_MAX_BYTES, hash, error);
}

GBytes *cellar_sources_read(cellar_sources *sources, cellar_source_file file, cellar_hash *hash,
                            GError **error) {
    return cellar_sources_read_at_most(sources, file, CELLAR_SOURCE_MAX_BYTES, hash, error);
}

GBytes *cellar_sources_read_as(cellar_sources *sources, cellar_source_file file, cellar_hash hash,
                               GError **error) {
    cellar_hash found;
    g_autoptr(GBytes) bytes = cellar_sources_read(sources, file, &found, error);
    if (bytes != NULL && !cellar_hash_equal(found, hash)) {
        cellar_sources_set_changed_error(error, file.name);
        return NULL;
    }
    return g_steal_pointer(&bytes);
}

void cellar_sources_mark_sound(cellar_sources *sources, const char *path) {
    if (sources->inputs != NULL) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sources->lock);
        g_hash_table_add(sources->sound_paths, g_strdup(path));
    }
}

bool cellar_sources_was_sound(cellar_sources *sources, const char *path) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sources->lock);
    return g_hash_table_contains(sources->sound_paths, path);
}

void cellar_sources_set_changed_error(GError **error, const char *name) {
    g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_FAILED,
                "%s: it changed while it was being cooked; cook again", name);
}
