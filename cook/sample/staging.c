#include "cook/sample/staging.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

static const char WORLD_FILE[] = "world.json";

struct cellar_staging {
    char *folder;
    char *aside; /* Hidden inside `folder`, so that moving never crosses file systems. */
};

static bool fail_with_errno(const char *path, const char *action, GError **error) {
    const int code = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), "%s: cannot %s: %s", path,
                action, g_strerror(code));
    return false;
}

static bool make_folders(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 || fail_with_errno(path, "make the folder", error);
}

static bool check_empty(const char *folder, GError **error) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (entries == NULL) {
        return false;
    }
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
        if (name[0] != '.') {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                        "%s: the folder already holds \"%s\"; name a new or empty folder", folder,
                        name);
            return false;
        }
    }
    return true;
}

static void remove_tree(const char *path) {
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    const char *name = entries != NULL ? g_dir_read_name(entries) : NULL;
    for (; name != NULL; name = g_dir_read_name(entries)) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        remove_tree(child);
    }
    g_remove(path);
}

static bool move_into_folder(const cellar_staging *staging, const char *name, GError **error) {
    g_autofree char *from = g_build_filename(staging->aside, name, NULL);
    g_autofree char *to = g_build_filename(staging->folder, name, NULL);
    return g_rename(from, to) == 0 || fail_with_errno(to, "write it", error);
}

static bool move_all_but_world_file(const cellar_staging *staging, GError **error) {
    g_autoptr(GDir) entries = g_dir_open(staging->aside, 0, error);
    if (entries == NULL) {
        return false;
    }
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
        if (strcmp(name, WORLD_FILE) != 0 && !move_into_folder(staging, name, error)) {
            return false;
        }
    }
    return true;
}

static bool write_world_file(cellar_staging *staging, const json_t *world, GError **error) {
    char *text = json_dumps(world, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    g_autofree char *lines = g_strconcat(text, "\n", NULL);
    free(text);
    return cellar_staging_write(staging, WORLD_FILE, lines, strlen(lines), error);
}

cellar_staging *cellar_staging_open(const char *folder, GError **error) {
    if (!make_folders(folder, error) || !check_empty(folder, error)) {
        return NULL;
    }
    g_autofree char *aside = g_build_filename(folder, ".cellar-new-XXXXXX", NULL);
    if (g_mkdtemp(aside) == NULL) {
        fail_with_errno(folder, "write in the folder", error);
        return NULL;
    }

    cellar_staging *staging = g_new(cellar_staging, 1);
    *staging = (cellar_staging){g_strdup(folder), g_steal_pointer(&aside)};
    return staging;
}

void cellar_staging_free(cellar_staging *staging) {
    remove_tree(staging->aside);
    g_free(staging->aside);
    g_free(staging->folder);
    g_free(staging);
}

char *cellar_staging_path(cellar_staging *staging, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(staging->aside, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    return make_folders(parent, error) ? g_steal_pointer(&path) : NULL;
}

bool cellar_staging_write(cellar_staging *staging, const char *name, const void *bytes, size_t size,
                          GError **error) {
    g_autofree char *path = cellar_staging_path(staging, name, error);
    return path != NULL && g_file_set_contents_full(path, bytes, (gssize)size,
                                                    G_FILE_SET_CONTENTS_NONE, 0666, error);
}

bool cellar_staging_publish(cellar_staging *staging, const json_t *world, GError **error) {
    /* The user may have saved something there meanwhile. With world.json moved last, a watching
     * cook never sees half a world. */
    return write_world_file(staging, world, error) && check_empty(staging->folder, error) &&
           move_all_but_world_file(staging, error) && move_into_folder(staging, WORLD_FILE, error);
}
