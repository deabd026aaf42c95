#include "tests/manual/pages.h"

static void add_pages(GStrvBuilder *pages, const char *folder) {
    g_autofree char *absolute = test_page_path(folder);
    g_autoptr(GDir) entries = g_dir_open(absolute, 0, NULL);
    if (entries == NULL) {
        return;
    }
    for (const char *name = g_dir_read_name(entries); name != NULL;
         name = g_dir_read_name(entries)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, ".md")) {
            g_strv_builder_add(pages, path);
        } else {
            add_pages(pages, path);
        }
    }
}

GStrv test_pages_list(void) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "README.md");
    add_pages(builder, "docs");

    GStrv pages = g_strv_builder_end(builder);
    g_assert_true(g_strv_contains((const char *const *)pages, "docs/commands.md"));
    return pages;
}

char *test_page_path(const char *path) {
    return g_canonicalize_filename(path, TEST_SOURCE_ROOT);
}

char *test_page_read(const char *path) {
    g_autofree char *absolute = test_page_path(path);
    g_autoptr(GError) error = NULL;
    char *text = NULL;
    g_file_get_contents(absolute, &text, NULL, &error);
    g_assert_no_error(error);
    return text;
}

static GRegex *compile(const char *pattern) {
    g_autoptr(GError) error = NULL;
    GRegex *regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, &error);
    g_assert_no_error(error);
    return regex;
}

GStrv test_find_all(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = compile(pattern);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(regex, text, 0, &match);
    while (g_match_info_matches(match)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        g_strv_builder_add(found, group);
        g_match_info_next(match, NULL);
    }
    return g_strv_builder_end(found);
}

char *test_replace_all(const char *pattern, const char *text, const char *replacement) {
    g_autoptr(GRegex) regex = compile(pattern);
    return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}
