#include "runtime/base/text.h"
#include "tests/support/support.h"

#include <string.h>

static void test_text_is_cut_between_characters(void) {
    const char *whole = "a é 世界 🌍🌍é";
    for (size_t capacity = 1; capacity <= strlen(whole) + 2; capacity++) {
        const char *end = NULL;
        g_utf8_validate_len(whole, MIN(capacity - 1, strlen(whole)), &end);
        g_autofree char *wanted = g_strndup(whole, end - whole);
        g_autofree char *text = g_malloc(capacity);
        g_assert_cmpint(cellar_text_print(text, capacity, "%s", whole), ==, *end == '\0');
        g_assert_cmpstr(text, ==, wanted);
    }
}

static void test_an_error_about_a_long_path_is_valid_text(void) {
    for (int shift = 0; shift < 3; shift++) {
        g_autoptr(GString) path = g_string_new_len("ab", shift);
        while (path->len < CELLAR_MESSAGE_BYTES) {
            g_string_append(path, "界");
        }
        cellar_error error = CELLAR_EMPTY(cellar_error);
        g_assert_null(cellar_world_open(&CELLAR_WORLD_DESC(.path = path->str), &error));
        g_assert_cmpuint(strlen(error.message), >=, CELLAR_MESSAGE_BYTES - 3);
        g_assert_true(g_utf8_validate(error.message, -1, NULL));
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/text/cut", test_text_is_cut_between_characters);
    g_test_add_func("/text/long-path", test_an_error_about_a_long_path_is_valid_text);
    return g_test_run();
}
