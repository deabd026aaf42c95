/* Every link of the manual leads somewhere, and every page can be found. */
#include "tests/manual/pages.h"
#include "tests/support/support.h"

#include <stdbool.h>
#include <string.h>

/* Code may look like a link or a heading. */
static char *read_prose(const char *page) {
    g_autofree char *text = test_page_read(page);
    return test_replace_all("(?s)^```.*?^```", text, "");
}

/* As GitHub makes it. */
static char *anchor_of(const char *heading) {
    g_autofree char *lower_case = g_utf8_strdown(heading, -1);
    return g_strdelimit(test_replace_all("[^\\w -]", lower_case, ""), " ", '-');
}

static bool has_anchor(const char *page, const char *anchor) {
    g_autofree char *prose = read_prose(page);
    g_auto(GStrv) headings = test_find_all("^#+ (.*)", prose);
    for (char **heading = headings; *heading != NULL; heading++) {
        g_autofree char *made = anchor_of(*heading);
        if (strcmp(made, anchor) == 0) {
            return true;
        }
    }
    return false;
}

static bool resolves(const char *page, const char *link) {
    const size_t file_length = strcspn(link, "#");
    g_autofree char *file = g_strndup(link, file_length);
    g_autofree char *folder = g_path_get_dirname(page);
    g_autofree char *target =
        file_length == 0 ? g_strdup(page) : g_build_filename(folder, file, NULL);
    g_autofree char *absolute = test_page_path(target);
    if (!g_file_test(absolute, G_FILE_TEST_EXISTS)) {
        return false;
    }
    return link[file_length] == '\0' || has_anchor(target, link + file_length + 1);
}

static void test_a_wrong_link_is_noticed(void) {
    g_assert_true(resolves("docs/editor.md", "commands.md#cellar-fly"));
    g_assert_false(resolves("docs/editor.md", "commands.md#cellar-swim"));
    g_assert_false(resolves("docs/editor.md", "#cellar-fly"));
    g_assert_false(resolves("README.md", "commands.md"));
}

static void test_links_and_anchors_resolve(void) {
    g_auto(GStrv) pages = test_pages_list();
    g_autoptr(GString) broken = g_string_new(NULL);
    for (char **page = pages; *page != NULL; page++) {
        g_autofree char *prose = read_prose(*page);
        g_auto(GStrv) links = test_find_all("\\]\\((?!https?:)([^)]+)\\)", prose);
        for (char **link = links; *link != NULL; link++) {
            if (!resolves(*page, *link)) {
                g_string_append_printf(broken, "%s: %s; ", *page, *link);
            }
        }
    }
    g_assert_cmpstr(broken->str, ==, "");
}

static void test_the_readme_lists_every_page(void) {
    g_autofree char *readme = test_page_read("README.md");
    g_auto(GStrv) pages = test_pages_list();
    for (char **page = pages; *page != NULL; page++) {
        if (strcmp(*page, "README.md") != 0) {
            test_assert_contains(readme, *page);
        }
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/manual/a-wrong-link-is-noticed", test_a_wrong_link_is_noticed);
    g_test_add_func("/manual/links-and-anchors-resolve", test_links_and_anchors_resolve);
    g_test_add_func("/manual/the-readme-lists-every-page", test_the_readme_lists_every_page);
    return g_test_run();
}
