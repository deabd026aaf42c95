#include "editor/session/world_name.h"

#include <glib.h>
#include <stdbool.h>

static char *named_path(const char *path) {
    const bool is_generic = g_str_has_suffix(path, "/world.json") ||
                            g_str_has_suffix(path, "/world.cellar") ||
                            g_str_has_suffix(path, "/meta.json");
    return is_generic ? g_path_get_dirname(path) : g_strdup(path);
}

char *cellar_world_name(const char *path) {
    g_autofree char *named = named_path(path);
    return g_filename_display_basename(named);
}

char *cellar_world_place(const char *path) {
    g_autofree char *named = named_path(path);
    g_autofree char *folder = g_path_get_dirname(named);
    const char *home = g_get_home_dir();
    if (g_str_has_prefix(folder, home)) {
        const char *rest = folder + strlen(home);
        if (*rest == '\0' || *rest == G_DIR_SEPARATOR) {
            g_autofree char *shortened = g_strconcat("~", rest, NULL);
            return g_filename_display_name(shortened);
        }
    }
    return g_filename_display_name(folder);
}
