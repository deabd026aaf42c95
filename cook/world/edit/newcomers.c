#include "cook/world/edit/newcomers.h"

#include "cook/world/asset_kind.h"

#include <string.h>

GHashTable *cellar_newcomers_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* Both are canonical. A path that climbs keeps working when the two folders move together. */
static char *relative_path(const char *folder, const char *path) {
    g_autofree char *base = g_strdup(folder);
    GString *relative = g_string_new(NULL);
    while (strcmp(base, "/") != 0 && !(g_str_has_prefix(path, base) && path[strlen(base)] == '/')) {
        char *parent = g_path_get_dirname(base);
        g_free(base);
        base = parent;
        g_string_append(relative, "../");
    }
    const char *rest = path + strlen(base);
    g_string_append(relative, rest + strspn(rest, "/"));
    return g_string_free(relative, FALSE);
}

static char *free_name(GHashTable *newcomers, const cellar_source_world *world, const char *path) {
    g_autofree char *stem = g_path_get_basename(path);
    char *suffix = strrchr(stem, '.');
    if (suffix != NULL && suffix != stem) {
        *suffix = '\0';
    }
    g_strstrip(stem);

    char *name = g_strdup(stem[0] != '\0' ? stem : "model");
    for (guint number = 2; g_hash_table_contains(newcomers, name) ||
                           cellar_source_world_find_asset(world, name) != CELLAR_WORLD_NO_ASSET;
         number++) {
        g_free(name);
        name = g_strdup_printf("%s-%u", stem, number);
    }
    return name;
}

static gboolean has_path(gpointer name, gpointer path, gpointer wanted) {
    if (strcmp(path, *(const char **)wanted) != 0) {
        return FALSE;
    }
    *(const char **)wanted = name;
    return TRUE;
}

static bool check_model(const char *path, GError **error) {
    cellar_source_kind kind = CELLAR_SOURCE_DATA;
    const char *fault = NULL;
    if (!g_utf8_validate(path, -1, NULL)) {
        fault = "its path is not UTF-8, which world.json needs; rename it";
    } else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fault = "there is no such file; check the path";
    } else if (!cellar_asset_kind_guess(path, &kind) || kind == CELLAR_SOURCE_DATA) {
        fault = "it is not a model; choose one such as a .glb, .fbx or .obj file";
    }
    if (fault != NULL) {
        g_autofree char *shown = g_filename_display_basename(path);
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT, "%s: %s", shown, fault);
    }
    return fault == NULL;
}

const char *cellar_newcomers_adopt(GHashTable *newcomers, const cellar_authored *authored,
                                   const char *path, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    const cellar_source_world *world = cellar_authored_world(authored);
    for (uint32_t i = 0; i < world->asset_count; i++) {
        if (g_strcmp0(world->assets[i].file.path, absolute) == 0) {
            return world->assets[i].name;
        }
    }
    if (!check_model(absolute, error)) {
        return NULL;
    }

    g_autofree char *folder = g_path_get_dirname(cellar_authored_path(authored));
    g_autofree char *relative = relative_path(folder, absolute);
    const char *found = relative;
    if (g_hash_table_find(newcomers, has_path, (gpointer)&found) != NULL) {
        return found;
    }
    char *name = free_name(newcomers, world, absolute);
    g_hash_table_insert(newcomers, name, g_steal_pointer(&relative));
    return name;
}
