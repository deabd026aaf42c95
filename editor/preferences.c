#include "editor/preferences.h"

#include <cellar.h>

static const char LAYOUT_FILE[] = "editor.ini";
static const char RECENT_FILE[] = "recent.ini";

enum {
    DEFAULT_WIDTH_PX = 1280,
    DEFAULT_HEIGHT_PX = 720,
    /* No screen is larger, and a window much larger cannot be made. */
    MAX_SIZE_PX = 8192,
    MAX_TAB = 15,
    PRIVATE_FOLDER_MODE = 0700,
};

static const char *const STYLE_NAMES[] = {
    [CELLAR_STYLE_SYSTEM] = "system",
    [CELLAR_STYLE_LIGHT] = "light",
    [CELLAR_STYLE_DARK] = "dark",
};

static const char *const DOCK_GROUPS[] = {
    [CELLAR_DOCK_LEFT] = "left",
    [CELLAR_DOCK_RIGHT] = "right",
    [CELLAR_DOCK_BOTTOM] = "bottom",
};

/* Two workers that add a recent world at once must not lose one. */
static GMutex recent_mutex;

const char *cellar_style_name(cellar_style style) {
    return STYLE_NAMES[style];
}

cellar_style cellar_style_parse(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(STYLE_NAMES); i++) {
        if (g_strcmp0(name, STYLE_NAMES[i]) == 0) {
            return (cellar_style)i;
        }
    }
    return CELLAR_STYLE_SYSTEM;
}

static char *path_of(const char *name) {
    return g_build_filename(g_get_user_config_dir(), "cellar", name, NULL);
}

/* Empty if the file is missing or damaged. */
static GKeyFile *load(const char *name) {
    g_autofree char *path = path_of(name);
    g_autoptr(GKeyFile) keys = g_key_file_new();
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_key_file_load_from_file(keys, path, G_KEY_FILE_NONE, NULL)) {
        return g_key_file_new();
    }
    return g_steal_pointer(&keys);
}

static void save(GKeyFile *keys, const char *name) {
    g_autofree char *path = path_of(name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, PRIVATE_FOLDER_MODE);
    g_key_file_save_to_file(keys, path, NULL);
}

static int read_positive(GKeyFile *keys, const char *group, const char *key, int most,
                         int otherwise) {
    const int value = g_key_file_get_integer(keys, group, key, NULL);
    return value > 0 && value <= most ? value : otherwise;
}

cellar_layout cellar_layout_load(void) {
    g_autoptr(GKeyFile) keys = load(LAYOUT_FILE);
    g_autofree char *style = g_key_file_get_value(keys, "window", "style", NULL);
    cellar_layout layout = {
        .width_px = read_positive(keys, "window", "width", MAX_SIZE_PX, DEFAULT_WIDTH_PX),
        .height_px = read_positive(keys, "window", "height", MAX_SIZE_PX, DEFAULT_HEIGHT_PX),
        .is_maximized = g_key_file_get_boolean(keys, "window", "maximized", NULL),
        .style = cellar_style_parse(style),
    };
    for (size_t i = 0; i < CELLAR_DOCK_COUNT; i++) {
        layout.docks[i] = (cellar_dock_layout){
            .is_hidden = g_key_file_get_boolean(keys, DOCK_GROUPS[i], "hidden", NULL),
            .size_px = read_positive(keys, DOCK_GROUPS[i], "size", MAX_SIZE_PX, 0),
            .tab = read_positive(keys, DOCK_GROUPS[i], "tab", MAX_TAB, 0),
        };
    }
    return layout;
}

void cellar_layout_save(const cellar_layout *layout) {
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_key_file_set_integer(keys, "window", "width", layout->width_px);
    g_key_file_set_integer(keys, "window", "height", layout->height_px);
    g_key_file_set_boolean(keys, "window", "maximized", layout->is_maximized);
    g_key_file_set_value(keys, "window", "style", cellar_style_name(layout->style));
    for (size_t i = 0; i < CELLAR_DOCK_COUNT; i++) {
        g_key_file_set_boolean(keys, DOCK_GROUPS[i], "hidden", layout->docks[i].is_hidden);
        g_key_file_set_integer(keys, DOCK_GROUPS[i], "size", layout->docks[i].size_px);
        g_key_file_set_integer(keys, DOCK_GROUPS[i], "tab", layout->docks[i].tab);
    }
    save(keys, LAYOUT_FILE);
}

/* As URIs, since a key file is UTF-8 and a path need not be. Never NULL. */
static GStrv load_recent_uris(void) {
    g_autoptr(GKeyFile) keys = load(RECENT_FILE);
    GStrv uris = g_key_file_get_string_list(keys, "recent", "worlds", NULL, NULL);
    return uris != NULL ? uris : g_new0(char *, 1);
}

GStrv cellar_recent_load(void) {
    g_auto(GStrv) uris = load_recent_uris();
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (size_t i = 0; i < CELLAR_RECENT_LIMIT && uris[i] != NULL; i++) {
        g_autofree char *path = g_filename_from_uri(uris[i], NULL, NULL);
        if (path != NULL && g_file_test(path, G_FILE_TEST_EXISTS)) {
            g_strv_builder_add(paths, path);
        }
    }
    return g_strv_builder_end(paths);
}

void cellar_recent_add(const char *path) {
    /* Its port and its token may be others by the next time. */
    if (cellar_path_is_link(path)) {
        return;
    }
    g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
    g_return_if_fail(uri != NULL);

    g_mutex_lock(&recent_mutex);
    g_auto(GStrv) earlier = load_recent_uris();
    const char *uris[CELLAR_RECENT_LIMIT] = {uri};
    size_t count = 1;
    for (size_t i = 0; earlier[i] != NULL && count < CELLAR_RECENT_LIMIT; i++) {
        if (!g_str_equal(earlier[i], uri)) {
            uris[count++] = earlier[i];
        }
    }

    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_key_file_set_string_list(keys, "recent", "worlds", uris, count);
    save(keys, RECENT_FILE);
    g_mutex_unlock(&recent_mutex);
}
