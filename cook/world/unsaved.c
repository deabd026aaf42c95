#include "cook/world/unsaved.h"

#include "formats/hash.h"

#include <glib/gstdio.h>
#include <string.h>

enum { PRIVATE_FOLDER_MODE = 0700, PRIVATE_FILE_MODE = 0600 };

char *cellar_unsaved_folder_beside(const char *cooked_path) {
    return g_strconcat(cooked_path, ".unsaved", NULL);
}

char *cellar_unsaved_path(const char *folder, const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    char name[CELLAR_HASH_TEXT_BYTES];
    cellar_hash_format(cellar_hash_bytes(absolute, strlen(absolute)), name);
    return g_build_filename(folder, name, NULL);
}

static bool write_if_different(const char *path, GBytes *bytes, GError **error) {
    gsize size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    g_autofree char *old_text = NULL;
    gsize old_size = 0;
    if (g_file_get_contents(path, &old_text, &old_size, NULL) && old_size == size &&
        memcmp(old_text, text, size) == 0) {
        return true;
    }
    return g_file_set_contents_full(path, text, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                    PRIVATE_FILE_MODE, error);
}

static void remove_others(const char *folder, GHashTable *kept) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (listing == NULL) {
        return;
    }
    for (const char *name = g_dir_read_name(listing); name != NULL;
         name = g_dir_read_name(listing)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_hash_table_contains(kept, path)) {
            g_unlink(path);
        }
    }
}

bool cellar_unsaved_publish(const char *folder, GHashTable *files, GError **error) {
    g_autoptr(GHashTable) kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* If this fails, so does the first file, which says why. */
    g_mkdir_with_parents(folder, PRIVATE_FOLDER_MODE);

    g_autoptr(GList) paths = files != NULL ? g_hash_table_get_keys(files) : NULL;
    for (const GList *path = paths; path != NULL; path = path->next) {
        char *own_path = cellar_unsaved_path(folder, path->data);
        g_hash_table_add(kept, own_path);
        if (!write_if_different(own_path, g_hash_table_lookup(files, path->data), error)) {
            return false;
        }
    }
    remove_others(folder, kept);
    return true;
}
