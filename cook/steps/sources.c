#include "cook/steps/sources.h"

#include "cook/steps/io.h"

struct cellar_sources {
    GMutex lock;
    GHashTable *hashes; /* By path. */
};

cellar_sources *cellar_sources_new(void) {
    cellar_sources *sources = g_new0(cellar_sources, 1);
    g_mutex_init(&sources->lock);
    sources->hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return sources;
}

void cellar_sources_free(cellar_sources *sources) {
    g_hash_table_unref(sources->hashes);
    g_mutex_clear(&sources->lock);
    g_free(sources);
}

bool cellar_sources_hash(cellar_sources *sources, cellar_source_file file, cellar_hash *hash,
                         GError **error) {
    g_mutex_lock(&sources->lock);
    const cellar_hash *known = g_hash_table_lookup(sources->hashes, file.path);
    if (known != NULL) {
        *hash = *known;
    }
    g_mutex_unlock(&sources->lock);
    if (known != NULL) {
        return true;
    }

    if (!cellar_io_hash_file(file.path, file.name, hash, error)) {
        return false;
    }
    g_mutex_lock(&sources->lock);
    g_hash_table_insert(sources->hashes, g_strdup(file.path), g_memdup2(hash, sizeof(*hash)));
    g_mutex_unlock(&sources->lock);
    return true;
}

GBytes *cellar_sources_read(cellar_sources *sources, cellar_source_file file, cellar_hash *hash,
                            GError **error) {
    (void)sources;
    GBytes *bytes = cellar_io_read_file(file.path, file.name, CELLAR_SOURCE_MAX_BYTES, error);
    if (bytes != NULL && hash != NULL) {
        *hash = cellar_hash_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    }
    return bytes;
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

void cellar_sources_set_changed_error(GError **error, const char *name) {
    g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_FAILED,
                "%s: it changed while it was being cooked; cook again", name);
}
