#include "editor/locations.h"

#include <errno.h>

static const char MANIFEST_NAME[] = "world.cellar";
static const char WORLD_NAME[] = "world.json";
enum { PRIVATE_FOLDER_MODE = 0700, HASH_DIGITS = 16 };

static gboolean holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

char *cellar_find_cooked_folder(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    if (g_str_equal(name, MANIFEST_NAME)) {
        return g_path_get_dirname(path);
    }

    /* A folder that is named as cooked but lacks its manifest gets the runtime's error for that. */
    const gboolean looks_cooked = holds(path, MANIFEST_NAME) || g_str_has_suffix(name, ".cooked");
    return looks_cooked && !holds(path, WORLD_NAME) ? g_strdup(path) : NULL;
}

char *cellar_prepare_cook_output(const char *source, GError **error) {
    g_autofree char *parent = g_build_filename(g_get_user_cache_dir(), "cellar-editor", NULL);
    if (g_mkdir_with_parents(parent, PRIVATE_FOLDER_MODE) != 0) {
        const int code = errno;
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code),
                    "%s cannot be made: %s; set XDG_CACHE_HOME to a folder that you can write",
                    parent, g_strerror(code));
        return NULL;
    }

    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
    return g_strdup_printf("%s/%.*s.cooked", parent, HASH_DIGITS, hash);
}
