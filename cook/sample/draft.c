#include "cook/sample/draft.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

static const char WORLD_FILE[] = "world.json";

struct cellar_draft {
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

static bool move_into_folder(const cellar_draft *draft, const char *name, GError **error) {
    g_autofree char *from = g_build_filename(draft->aside, name, NULL);
    g_autofree char *to = g_build_filename(draft->folder, name, NULL);
    return g_rename(from, to) == 0 || fail_with_errno(to, "write it", error);
}

static bool move_all_but_world_file(const cellar_draft *draft, GError **error) {
    g_autoptr(GDir) entries = g_dir_open(draft->aside, 0, error);
    if (entries == NULL) {
        return false;
    }
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
        if (strcmp(name, WORLD_FILE) != 0 && !move_into_folder(draft, name, error)) {
            return false;
        }
    }
    return true;
}

static bool write_world_file(cellar_draft *draft, const json_t *world, GError **error) {
    char *text = json_dumps(world, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    g_autofree char *lines = g_strconcat(text, "\n", NULL);
    free(text);
    return cellar_draft_write(draft, WORLD_FILE, lines, strlen(lines), error);
}

cellar_draft *cellar_draft_open(const char *folder, GError **error) {
    if (!make_folders(folder, error) || !check_empty(folder, error)) {
        return NULL;
    }
    g_autofree char *aside = g_build_filename(folder, ".cellar-new-XXXXXX", NULL);
    if (g_mkdtemp(aside) == NULL) {
        fail_with_errno(folder, "write in the folder", error);
        return NULL;
    }

    cellar_draft *draft = g_new(cellar_draft, 1);
    *draft = (cellar_draft){g_strdup(folder), g_steal_pointer(&aside)};
    return draft;
}

void cellar_draft_free(cellar_draft *draft) {
    remove_tree(draft->aside);
    g_free(draft->aside);
    g_free(draft->folder);
    g_free(draft);
}

char *cellar_draft_path(cellar_draft *draft, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(draft->aside, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    return make_folders(parent, error) ? g_steal_pointer(&path) : NULL;
}

bool cellar_draft_write(cellar_draft *draft, const char *name, const void *bytes, size_t size,
                        GError **error) {
    g_autofree char *path = cellar_draft_path(draft, name, error);
    return path != NULL && g_file_set_contents_full(path, bytes, (gssize)size,
                                                    G_FILE_SET_CONTENTS_NONE, 0666, error);
}

bool cellar_draft_publish(cellar_draft *draft, const json_t *world, GError **error) {
    /* The user may have saved something there meanwhile. With world.json moved last, a watching
     * cook never sees half a world. */
    return write_world_file(draft, world, error) && check_empty(draft->folder, error) &&
           move_all_but_world_file(draft, error) && move_into_folder(draft, WORLD_FILE, error);
}
