#include "cook/world/suggest.h"
#include "tests/cook/world/reading.h"

enum { MANY_LINES = 500 };

static void test_messages_are_sorted_and_distinct(void) {
    g_autoptr(cellar_report) report = cellar_report_new();
    cellar_report_warning(report, "a.csv", 1, "odd");
    g_assert_true(cellar_report_check(report, NULL));

    cellar_report_error(report, "b.csv", 10, "ten");
    cellar_report_error(report, "b.csv", 9, "nine");
    cellar_report_error(report, "a.csv", 0, "whole");
    cellar_report_error(report, "b.csv", 9, "nine");
    cellar_report_error(report, NULL, 0, "alone");
    g_autoptr(GError) error = NULL;
    g_assert_false(cellar_report_check(report, &error));
    g_assert_cmpstr(error->message, ==, "alone\na.csv: whole\nb.csv:9: nine\nb.csv:10: ten");
}

static gpointer add_lines_backwards(gpointer report) {
    for (uint32_t line = MANY_LINES; line > 0; line--) {
        cellar_report_error(report, "a.csv", line, "bad");
    }
    return NULL;
}

static void test_the_cap_keeps_the_first_lines_whatever_the_order(void) {
    g_autoptr(cellar_report) shared = cellar_report_new();
    GThread *other = g_thread_new("reporter", add_lines_backwards, shared);
    add_lines_backwards(shared);
    g_thread_join(other);

    g_autoptr(cellar_report) report = cellar_report_new();
    cellar_report_error(report, "a.csv", 400, "bad");
    cellar_report_error(report, "z.csv", 1, "still seen");
    cellar_report_merge(report, shared);

    g_auto(GStrv) lines = cellar_report_lines(report, CELLAR_SEVERITY_ERROR);
    g_assert_cmpuint(cellar_report_count(report, CELLAR_SEVERITY_ERROR), ==, MANY_LINES + 1);
    g_assert_cmpstr(lines[99], ==, "a.csv:100: bad");
    g_assert_cmpstr(lines[100], ==, "a.csv: and 400 more");
    g_assert_cmpstr(lines[101], ==, "z.csv:1: still seen");
}

static void test_quoted_text_stays_one_harmless_line(void) {
    g_autoptr(cellar_report) report = cellar_report_new();
    cellar_report_error(report, "a\xFF", 0, "%s", "x\n\033[2J");
    test_assert_error(report, "a\uFFFD: x  [2J");
}

static void test_only_near_names_are_suggested(void) {
    const char *const names[] = {"box", "tree", "trees", "cell_size", NULL};
    g_assert_cmpstr(cellar_suggest_nearest("bxo", names), ==, "box");
    g_assert_cmpstr(cellar_suggest_nearest("tre", names), ==, "tree");
    g_assert_cmpstr(cellar_suggest_nearest("TREES", names), ==, "trees");
    g_assert_cmpstr(cellar_suggest_nearest("cellSize", names), ==, "cell_size");
    g_assert_null(cellar_suggest_nearest("castle", names));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/report/sorted", test_messages_are_sorted_and_distinct);
    g_test_add_func("/report/cap", test_the_cap_keeps_the_first_lines_whatever_the_order);
    g_test_add_func("/report/harmless", test_quoted_text_stays_one_harmless_line);
    g_test_add_func("/report/suggestions", test_only_near_names_are_suggested);
    return g_test_run();
}
