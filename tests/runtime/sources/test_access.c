/* Who may connect, decided with no socket. */
#include "formats/access.h"
#include "formats/link.h"
#include "runtime/sim/token_file.h"
#include "tests/support/support.h"

#include <gio/gio.h>
#include <string.h>

#define TOKEN "sixteen-byte-key"

static bool may_listen(const char *text, const char *token) {
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string(text);
    return cellar_access_may_listen(g_inet_address_to_bytes(address),
                                    g_inet_address_get_native_size(address), token);
}

static void test_only_loopback_needs_no_token(void) {
    const char *const near[] = {"127.0.0.1", "127.255.3.4", "::1", "::ffff:127.0.0.1"};
    for (size_t i = 0; i < G_N_ELEMENTS(near); i++) {
        g_assert_true(may_listen(near[i], NULL));
        g_assert_true(may_listen(near[i], "short"));
    }

    const char *const far[] = {"0.0.0.0", "192.0.2.127", "128.0.0.1",   "::",
                               "7f00::1", "::127.0.0.1", "2001:db8::1", "::ffff:192.0.2.1"};
    for (size_t i = 0; i < G_N_ELEMENTS(far); i++) {
        g_assert_false(may_listen(far[i], NULL));
        g_assert_false(may_listen(far[i], &TOKEN[1]));
        g_assert_true(may_listen(far[i], TOKEN));
    }
}

static void test_only_the_whole_token_matches(void) {
    static const char TWICE[] = TOKEN "\0" TOKEN;
    for (size_t size = 0; size <= sizeof(TWICE); size++) {
        g_assert_true(cellar_access_token_matches(TOKEN, TWICE, size) == (size == strlen(TOKEN)));
    }
    for (size_t bit = 0; bit < 8 * strlen(TOKEN); bit++) {
        uint8_t offered[] = TOKEN;
        offered[bit / 8] ^= (uint8_t)(1U << bit % 8);
        g_assert_false(cellar_access_token_matches(TOKEN, offered, strlen(TOKEN)));
    }
}

static void test_a_token_file_may_be_saved_in_any_editor(void) {
    const char *const files[] = {TOKEN, TOKEN "\n", "\xef\xbb\xbf" TOKEN "\r\n",
                                 "\n \t" TOKEN " \r\r"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *token =
            cellar_token_file_read(test_write(test_folder(), "token", files[i], -1), NULL);
        g_assert_cmpstr(token, ==, TOKEN);
    }
}

static void assert_refused(const char *bytes, gssize size, const char *cause) {
    const char *path = test_write(test_folder(), "token", bytes, size);
    g_autoptr(GError) error = NULL;
    g_assert_null(cellar_token_file_read(path, &error));
    test_assert_contains(error->message, path);
    test_assert_contains(error->message, cause);
    g_assert_null(strstr(error->message, TOKEN));
}

static void test_a_bad_token_file_is_refused_and_not_quoted(void) {
    assert_refused("\xef\xbb\xbf\r\n", -1, "empty");
    assert_refused(TOKEN "\n" TOKEN, -1, "several lines");
    assert_refused(TOKEN "\r" TOKEN, -1, "several lines");
    assert_refused(TOKEN "\0", sizeof(TOKEN), "binary");
    assert_refused("\xff\xfek\0e\0y\0", 8, "UTF-16");

    g_autofree char *letters = g_strnfill((gsize)4 * CELLAR_LINK_MAX_TOKEN_BYTES, 'x');
    assert_refused(letters, -1, "too long");
    assert_refused(letters, CELLAR_LINK_MAX_TOKEN_BYTES + 1, "too long");
    const char *path = test_write(test_folder(), "token", letters, CELLAR_LINK_MAX_TOKEN_BYTES);
    g_autofree char *longest = cellar_token_file_read(path, NULL);
    g_assert_cmpuint(strlen(longest), ==, CELLAR_LINK_MAX_TOKEN_BYTES);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/access/loopback", test_only_loopback_needs_no_token);
    g_test_add_func("/access/token", test_only_the_whole_token_matches);
    g_test_add_func("/access/token-file", test_a_token_file_may_be_saved_in_any_editor);
    g_test_add_func("/access/bad-token-file", test_a_bad_token_file_is_refused_and_not_quoted);
    return g_test_run();
}
