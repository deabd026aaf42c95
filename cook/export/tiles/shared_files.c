#include "cook/export/tiles/shared_files.h"

/* A smaller mesh costs a viewer less as a copy in each tile than as one more request. */
enum { MIN_SHARED_BYTES = 2048 };

typedef struct entry {
    GMutex lock; /* Held while it is made, so that others wait for it. */
    cellar_made made;
} entry;

struct cellar_shared_files {
    const cellar_cooked *cooked;
    cellar_tile_folder *folder;
    uint32_t *users; /* By blob: the cells that draw with it. */
    GMutex lock;
    GHashTable *entries;
};

static void free_entry(void *data) {
    entry *item = data;
    cellar_made_clear(&item->made);
    g_mutex_clear(&item->lock);
    g_free(item);
}

cellar_shared_files *cellar_shared_files_new(const cellar_cooked *cooked,
                                             cellar_tile_folder *folder) {
    const cellar_manifest *manifest = &cooked->manifest;
    cellar_shared_files *files = g_new0(cellar_shared_files, 1);
    files->cooked = cooked;
    files->folder = folder;
    files->users = g_new0(uint32_t, manifest->blob_count);
    for (uint32_t cell = 0; cell < manifest->cell_count; cell++) {
        const cellar_range closure = manifest->cells[cell].closure;
        for (uint32_t i = 0; i < closure.count; i++) {
            files->users[manifest->indices[closure.first + i]]++;
        }
    }
    g_mutex_init(&files->lock);
    files->entries = cellar_ingredient_table_new(free_entry);
    return files;
}

void cellar_shared_files_free(cellar_shared_files *files) {
    g_hash_table_unref(files->entries);
    g_mutex_clear(&files->lock);
    g_free(files->users);
    g_free(files);
}

static bool is_worth_a_file(const cellar_shared_files *files, const cellar_ingredient *ingredient) {
    const uint32_t blob = ingredient->blobs[0];
    const bool is_large = files->cooked->manifest.blobs[blob].decoded_bytes >= MIN_SHARED_BYTES;
    return files->users[blob] > 1 && (is_large || ingredient->kind == CELLAR_INGREDIENT_IMAGE);
}

static entry *entry_for(cellar_shared_files *files, const cellar_ingredient *ingredient) {
    g_autoptr(GBytes) key = g_bytes_new(ingredient, sizeof(*ingredient));
    g_mutex_lock(&files->lock);
    entry *item = g_hash_table_lookup(files->entries, key);
    if (item == NULL) {
        item = g_new0(entry, 1);
        g_mutex_init(&item->lock);
        g_hash_table_insert(files->entries, g_steal_pointer(&key), item);
    }
    g_mutex_unlock(&files->lock);
    return item;
}

/* The bytes are let go, so memory does not grow with the world. */
static bool make_file(const cellar_shared_files *files, const cellar_ingredient *ingredient,
                      cellar_made *made, GError **error) {
    if (!cellar_ingredient_make(files->cooked, ingredient, made, error)) {
        return false;
    }
    const bool is_image = ingredient->kind == CELLAR_INGREDIENT_IMAGE;
    const cellar_tile_file kind = is_image ? CELLAR_TILE_FILE_IMAGE : CELLAR_TILE_FILE_BUFFER;
    g_autoptr(GBytes) bytes = g_steal_pointer(&made->bytes);
    made->uri = cellar_tile_folder_add(files->folder, kind, bytes, error);
    return made->uri != NULL;
}

bool cellar_shared_files_find(void *user, const cellar_ingredient *ingredient,
                              const cellar_made **out, GError **error) {
    cellar_shared_files *files = user;
    *out = NULL;
    if (!is_worth_a_file(files, ingredient)) {
        return true;
    }

    entry *item = entry_for(files, ingredient);
    g_mutex_lock(&item->lock);
    const bool is_made = item->made.uri != NULL || make_file(files, ingredient, &item->made, error);
    g_mutex_unlock(&item->lock);
    *out = &item->made;
    return is_made;
}
