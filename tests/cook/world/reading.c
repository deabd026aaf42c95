#include "tests/cook/world/reading.h"

#include <string.h>

char *test_report_text(cellar_report *report, cellar_severity severity) {
    g_auto(GStrv) lines = cellar_report_lines(report, severity);
    return g_strjoinv("\n", lines);
}

void test_assert_error(cellar_report *report, const char *part) {
    g_autofree char *text = test_report_text(report, CELLAR_SEVERITY_ERROR);
    test_assert_contains(text, part);
}

void test_assert_warning(cellar_report *report, const char *part) {
    g_autofree char *text = test_report_text(report, CELLAR_SEVERITY_WARNING);
    test_assert_contains(text, part);
}

void test_assert_no_error(cellar_report *report) {
    g_autofree char *text = test_report_text(report, CELLAR_SEVERITY_ERROR);
    g_assert_cmpstr(text, ==, "");
}

GBytes *test_mutate(const void *bytes, size_t size) {
    g_autoptr(GString) copy = g_string_new_len(bytes, (gssize)size);
    for (int edits = g_test_rand_int_range(1, 4); edits > 0 && copy->len > 0; edits--) {
        int place = g_test_rand_int_range(0, (int)copy->len);
        char borrowed = copy->str[g_test_rand_int_range(0, (int)copy->len)];
        switch (g_test_rand_int_range(0, 8)) {
        case 0:
            g_string_truncate(copy, place);
            break;
        case 1:
            g_string_erase(copy, place, 1);
            break;
        case 2:
            g_string_insert_c(copy, place, borrowed);
            break;
        case 3:
        case 4:
            copy->str[place] = (char)g_test_rand_int();
            break;
        default:
            copy->str[place] = borrowed;
        }
    }
    return g_bytes_new(copy->str, copy->len);
}
