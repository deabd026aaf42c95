/* The smallest host, run as the manual says. */
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "tests/support/support.h"

static test_run run_minimal(const char *cooked) {
    const char *arguments[] = {TEST_MINIMAL_PROGRAM, cooked, NULL};
    char *out = NULL;
    char *err = NULL;
    int status = 0;
    g_assert_true(g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out,
                               &err, &status, NULL));
    g_test_queue_free(out);
    g_test_queue_free(err);
    g_assert_true(WIFEXITED(status));
    return (test_run){.status = WEXITSTATUS(status), .out = out, .err = err};
}

static const char *cook_three_squares(void) {
    const char *folder = test_folder();
    test_write(folder, "square.obj", "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nf 1 2 3 4\n", -1);
    test_write(folder, "rows.csv", "asset,x,y,z\nsquare,10,0,10\nsquare,20,0,10\nsquare,-20,0,10\n",
               -1);
    test_write(folder, "world.json",
               "{\"version\": 1, \"assets\": {\"square\": \"square.obj\"},"
               " \"layers\": [{\"name\": \"world\", \"placements\": [\"rows.csv\"]}]}",
               -1);
    const char *cooked = test_path(folder, "out.cooked");
    g_assert_cmpint(test_cellar("cook", folder, "-o", cooked, NULL).status, ==, 0);
    return cooked;
}

static void test_counts_what_it_would_draw(void) {
    const test_run run = run_minimal(cook_three_squares());
    g_assert_cmpint(run.status, ==, 0);
    g_assert_cmpstr(run.out, ==, "6 triangles in 2 cells\n");
}

static void test_says_what_is_missing(void) {
    const test_run no_world = run_minimal(test_path(test_folder(), "absent.cooked"));
    g_assert_cmpint(no_world.status, ==, 1);
    test_assert_contains(no_world.err, "absent.cooked");

    const char *cooked = cook_three_squares();
    g_autoptr(GDir) files = g_dir_open(cooked, 0, NULL);
    for (const char *name = g_dir_read_name(files); name != NULL; name = g_dir_read_name(files)) {
        if (g_str_has_suffix(name, ".pak")) {
            g_assert_cmpint(remove(test_path(cooked, name)), ==, 0);
        }
    }
    const test_run no_paks = run_minimal(cooked);
    g_assert_cmpint(no_paks.status, ==, 1);
    test_assert_contains(no_paks.err, ".pak");
}

static char *read_unindented(const char *name) {
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(test_path(TEST_DOCS, name), &text, NULL, NULL));
    g_autoptr(GRegex) indent = g_regex_new("^ +", G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(indent, text, -1, 0, "", 0, NULL);
}

static void test_manual_quotes_it_as_it_is(void) {
    g_autofree char *program = read_unindented("examples/minimal.c");
    g_auto(GStrv) lines = g_strsplit(program, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), <=, 60);

    g_autofree char *manual = read_unindented("embedding.md");
    g_auto(GStrv) sections = g_strsplit(manual, "\n## ", -1);
    g_auto(GStrv) quotes = g_strsplit(sections[1], "```c\n", -1);
    g_assert_cmpuint(g_strv_length(quotes), >, 1);
    for (char **quote = &quotes[1]; *quote != NULL; quote++) {
        *strstr(*quote, "```") = '\0';
        test_assert_contains(program, *quote);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/minimal/counts-what-it-would-draw", test_counts_what_it_would_draw);
    g_test_add_func("/minimal/says-what-is-missing", test_says_what_is_missing);
    g_test_add_func("/minimal/manual-quotes-it-as-it-is", test_manual_quotes_it_as_it_is);
    return g_test_run();
}
