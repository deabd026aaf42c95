#include "cook/import/paths.h"

#include <stdlib.h>
#include <string.h>

char *cellar_import_to_utf8(const char *text) {
    if (g_utf8_validate(text, -1, NULL)) {
        return g_strdup(text);
    }
    char *converted = g_convert(text, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
    return converted != NULL ? converted : g_utf8_make_valid(text, -1);
}

char *cellar_import_path_resolve(const char *folder, const char *name) {
    g_autofree char *base = folder != NULL ? g_strdup(folder) : g_get_current_dir();
    g_autofree char *path = g_build_filename(name[0] == '/' ? "/" : base, name, NULL);

    /* Past a symbolic link, only the system knows where ".." leads. */
    const char *last_up = g_strrstr(path, "/../");
    if (last_up != NULL) {
        const char *rest = last_up + strlen("/../");
        g_autofree char *start = g_strndup(path, (size_t)(rest - path));
        g_autofree char *real_start = realpath(start, NULL);
        if (real_start != NULL) {
            return g_canonicalize_filename(rest + strspn(rest, "/"), real_start);
        }
    }
    return g_canonicalize_filename(path, "/");
}

bool cellar_import_path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && g_ascii_strcasecmp(dot, extension) == 0;
}

static char *fold(const char *name) {
    g_autofree char *text = cellar_import_to_utf8(name);
    g_autofree char *folded = g_utf8_casefold(text, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFD);
}

GHashTable *cellar_import_path_listings_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_hash_table_unref);
}

/* From each folded name to the first real one that has it. */
static GHashTable *list_folder(const char *folder) {
    GHashTable *listing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    if (entries == NULL) {
        return listing;
    }
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
        g_autofree char *key = fold(name);
        const char *rival = g_hash_table_lookup(listing, key);
        if (rival == NULL || strcmp(name, rival) < 0) {
            g_hash_table_insert(listing, g_steal_pointer(&key), g_strdup(name));
        }
    }
    return listing;
}

static char *match_entry(GHashTable *listings, const char *folder, const char *name) {
    g_autofree char *exact = g_build_filename(folder, name, NULL);
    if (g_file_test(exact, G_FILE_TEST_EXISTS)) {
        return g_steal_pointer(&exact);
    }

    GHashTable *listing = g_hash_table_lookup(listings, folder);
    if (listing == NULL) {
        listing = list_folder(folder);
        g_hash_table_insert(listings, g_strdup(folder), listing);
    }
    g_autofree char *key = fold(name);
    const char *real_name = g_hash_table_lookup(listing, key);
    return real_name != NULL ? g_build_filename(folder, real_name, NULL) : NULL;
}

char *cellar_import_path_match(GHashTable *listings, const char *path) {
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return g_strdup(path);
    }

    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    g_autofree char *match = g_strdup("/");
    for (char **name = names; *name != NULL && match != NULL; name++) {
        g_autofree char *folder = g_steal_pointer(&match);
        match = match_entry(listings, folder, *name);
    }
    if (match == NULL || !g_file_test(match, G_FILE_TEST_IS_REGULAR)) {
        return NULL;
    }
    return g_steal_pointer(&match);
}
