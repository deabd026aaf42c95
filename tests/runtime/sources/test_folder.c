/* The local files' source, which is where systems differ. */
#include "tests/support/support.h"

#include <cellar.h>
#include <glib/gstdio.h>

static cellar_result read_at(const cellar_source *source, const char *name, uint64_t offset,
                             uint64_t byte_count, void *destination) {
    return source->read(source->user,
                        &CELLAR_STRUCT(cellar_read, .file = name, .offset = offset,
                                       .byte_count = byte_count, .destination = destination));
}

static void assert_holds_a_greeting(const char *folder) {
    cellar_source *source = cellar_folder_open(folder, NULL);
    uint64_t byte_count = 0;
    g_assert_cmpint(source->measure(source->user, "größe", &byte_count), ==, CELLAR_OK);
    g_assert_cmpuint(byte_count, ==, 5);
    char text[5] = "";
    g_assert_cmpint(read_at(source, "größe", 1, 4, text), ==, CELLAR_OK);
    g_assert_cmpstr(text, ==, "ello");
    cellar_folder_close(source);
}

static void test_paths_are_utf8_however_they_are_spelled(void) {
    const char *top = test_folder();
    test_write(test_path(top, "мир 世界 🌍"), "größe", "hello", -1);
    assert_holds_a_greeting(test_path(top, "мир 世界 🌍"));
    assert_holds_a_greeting(test_path(top, "./мир 世界 🌍//../мир 世界 🌍/"));
#ifdef G_OS_WIN32
    g_autofree char *prefixed = g_strconcat("\\\\?\\", top, "\\мир 世界 🌍", NULL);
    assert_holds_a_greeting(prefixed);
#endif

    g_autofree char *before = g_get_current_dir();
    g_assert_cmpint(g_chdir(top), ==, 0);
    assert_holds_a_greeting("мир 世界 🌍");
    g_assert_cmpint(g_chdir(before), ==, 0);
}

static void test_paths_may_be_long(void) {
    g_autofree char *name = g_strnfill(200, 'x');
    const char *folder = test_path(test_path(test_path(test_folder(), name), name), name);
    test_write(folder, "größe", "hello", -1);
    assert_holds_a_greeting(folder);
}

static void test_each_fault_has_its_result(void) {
    const char *folder = test_folder();
    test_write(folder, "sub/file", "hello", -1);
    g_autofree char *endless = g_strnfill(5000, 'x');
    const struct {
        const char *name;
        uint64_t offset;
        cellar_result result;
    } cases[] = {
        {"sub/file", 1, CELLAR_OK},
        {"sub/file", 2, CELLAR_ERROR_DAMAGED},
        {"sub/file", 5, CELLAR_ERROR_DAMAGED},
        {"sub/file", UINT64_C(1) << 32, CELLAR_ERROR_DAMAGED},
        {"sub/file", UINT64_MAX - 1, CELLAR_ERROR_IO},
        {"sub", 0, CELLAR_ERROR_IO},
        {endless, 0, CELLAR_ERROR_IO},
        {"none", 0, CELLAR_ERROR_NOT_FOUND},
        {"none/file", 0, CELLAR_ERROR_NOT_FOUND},
        {"sub/file/file", 0, CELLAR_ERROR_NOT_FOUND},
        {"not UTF-8 \xff", 0, CELLAR_ERROR_NOT_FOUND},
    };

    cellar_source *source = cellar_folder_open(folder, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        char text[4];
        g_test_message("case %u", (unsigned)i);
        g_assert_cmpint(read_at(source, cases[i].name, cases[i].offset, sizeof(text), text), ==,
                        cases[i].result);
    }
    cellar_folder_close(source);
}

enum { NUMBER_COUNT = 500 };

static void *read_numbers(void *source) {
    for (uint32_t i = 0; i < NUMBER_COUNT; i++) {
        uint32_t number = 0;
        g_assert_cmpint(read_at(source, "numbers", i * sizeof(i), sizeof(i), &number), ==,
                        CELLAR_OK);
        g_assert_cmpuint(number, ==, i);
    }
    return NULL;
}

static void test_threads_share_a_file(void) {
    uint32_t numbers[NUMBER_COUNT];
    for (uint32_t i = 0; i < NUMBER_COUNT; i++) {
        numbers[i] = i;
    }
    const char *folder = test_folder();
    test_write(folder, "numbers", numbers, sizeof(numbers));

    cellar_source *source = cellar_folder_open(folder, NULL);
    GThread *threads[4];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        threads[i] = g_thread_new("reader", read_numbers, source);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        g_thread_join(threads[i]);
    }
    cellar_folder_close(source);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/folder/paths-are-utf8-however-they-are-spelled",
                    test_paths_are_utf8_however_they_are_spelled);
    g_test_add_func("/folder/paths-may-be-long", test_paths_may_be_long);
    g_test_add_func("/folder/each-fault-has-its-result", test_each_fault_has_its_result);
    g_test_add_func("/folder/threads-share-a-file", test_threads_share_a_file);
    return g_test_run();
}
