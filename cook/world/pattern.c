#include "cook/world/pattern.h"

#include "formats/hash.h"

#include <limits.h>
#include <string.h>

typedef struct expansion {
    const char *base_folder;
    GHashTable *visited; /* Several `**` reach a folder by exponentially many ways. */
    cellar_pattern_result *result;
} expansion;

static void expand(expansion *search, const char *reached, char **parts);

bool cellar_pattern_has_wildcard(const char *pattern) {
    return strpbrk(pattern, "*?") != NULL;
}

char *cellar_pattern_fold(const char *name) {
    if (g_str_is_ascii(name)) {
        return g_ascii_strdown(name, -1);
    }
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

static char *respell_part(const char *folder, const char *part) {
    g_autofree char *exact = g_build_filename(folder, part, NULL);
    g_autoptr(GDir) listing =
        g_file_test(exact, G_FILE_TEST_EXISTS) ? NULL : g_dir_open(folder, 0, NULL);
    if (listing == NULL) {
        return g_strdup(part);
    }

    g_autofree char *wanted = cellar_pattern_fold(part);
    g_autoptr(GPtrArray) fits = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
        g_autofree char *folded = cellar_pattern_fold(name);
        if (strcmp(folded, wanted) == 0) {
            g_ptr_array_add(fits, g_strdup(name));
        }
    }
    return g_strdup(fits->len == 1 ? fits->pdata[0] : part);
}

char *cellar_pattern_respell(const char *path) {
    if (strlen(path) >= PATH_MAX || g_file_test(path, G_FILE_TEST_EXISTS)) {
        return g_strdup(path);
    }
    g_auto(GStrv) parts = g_strsplit(path + 1, "/", -1);
    char *reached = g_strdup("/");
    for (char **part = parts; *part != NULL; part++) {
        g_autofree char *folder = reached;
        g_autofree char *name = respell_part(folder, *part);
        reached = g_build_filename(folder, name, NULL);
    }
    return reached;
}

bool cellar_pattern_part_matches(const char *part, const char *name) {
    bool hidden = name[0] == '.' || g_str_has_prefix(name, "~$");
    if (hidden && part[0] != name[0]) {
        return false;
    }

    g_autofree char *folded_name = cellar_pattern_fold(name);
    g_autofree char *folded_part = cellar_pattern_fold(part);
    return g_pattern_match_simple(folded_part, folded_name);
}

static void add_folder(expansion *search, const char *path) {
    if (search->result->folders != NULL) {
        g_ptr_array_add(search->result->folders, g_strdup(path));
    }
}

static void add_finding(expansion *search, GPtrArray *list, const char *path) {
    search->result->digest += cellar_hash_name(path, strlen(path));
    if (list != NULL) {
        g_ptr_array_add(list, g_strdup(path));
    }
}

static void expand_into(expansion *search, const char *reached, const char *name, char **parts) {
    g_autofree char *child = g_build_filename(reached, name, NULL);
    expand(search, child, parts);
}

/* A link could lead back up, and the search would never end. */
static bool is_real_folder(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static void expand_wildcard(expansion *search, const char *reached, const char *folder,
                            char **parts) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (listing == NULL) {
        if (g_file_test(folder, G_FILE_TEST_IS_DIR)) {
            add_finding(search, search->result->unreadable, folder);
        }
        return;
    }

    bool any_depth = strcmp(parts[0], "**") == 0;
    if (any_depth) {
        expand(search, reached, parts + 1);
    }
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
        if (!cellar_pattern_part_matches(parts[0], name)) {
            continue;
        }
        if (any_depth && is_real_folder(folder, name)) {
            expand_into(search, reached, name, parts);
        } else if (!any_depth || parts[1] == NULL) {
            expand_into(search, reached, name, parts + 1);
        }
    }
}

static void expand(expansion *search, const char *reached, char **parts) {
    g_autofree char *path = g_canonicalize_filename(reached, search->base_folder);
    if (!g_hash_table_add(search->visited, g_strdup_printf("%u %s", g_strv_length(parts), path))) {
        return;
    }

    bool is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (parts[0] == NULL && is_file) {
        add_finding(search, search->result->files, reached);
    } else if (parts[0] == NULL && g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
        /* It will be a match once the file that it points to is there. */
        add_folder(search, path);
    }
    if (parts[0] == NULL || is_file) {
        return;
    }

    bool wildcard = cellar_pattern_has_wildcard(parts[0]);
    if (wildcard || parts[1] == NULL) {
        add_folder(search, path);
    }
    if (wildcard) {
        expand_wildcard(search, reached, path, parts);
    } else {
        g_autofree char *name = respell_part(path, parts[0]);
        expand_into(search, reached, name, parts + 1);
    }
}

void cellar_pattern_expand(const char *folder, const char *pattern, cellar_pattern_result *result) {
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) parts = g_strsplit(pattern, "/", -1);
    expansion search = {folder, visited, result};
    expand(&search, pattern[0] == '/' ? "/" : "", parts);
}
