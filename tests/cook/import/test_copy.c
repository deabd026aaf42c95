#define _GNU_SOURCE
#include "cook/import/copy.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGE_BYTES = (16 << 20) + 5, OFFSET = 1 << 16 };

/* The source is asked for `wanted` bytes, and has `size`. */
static void check_copy(size_t size, size_t wanted, uint32_t thread_count) {
    g_autofree uint8_t *bytes = g_malloc(size + 1);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(i % 251);
    }
    const int source = open(test_write(test_folder(), "model", bytes, (gssize)size), O_RDONLY);
    const int target = memfd_create("target", 0);
    const size_t copied = MIN(size, wanted);
    const cellar_import_copy_desc desc = {source, wanted, target, OFFSET, thread_count};
    g_assert_cmpuint(cellar_import_copy(&desc), ==, copied);
    g_assert_cmpint(lseek(source, 0, SEEK_CUR), ==, copied);

    g_autofree uint8_t *found = g_malloc(size + 1);
    const ssize_t found_size = pread(target, found, size + 1, OFFSET);
    g_assert_cmpmem(found, found_size, bytes, copied);
    close(source);
    close(target);
}

static void test_a_copy_is_whole_on_any_threads(void) {
    for (uint32_t threads = 0; threads <= 3; threads += 3) {
        check_copy(0, 0, threads);
        check_copy(1000, 1000, threads);
        check_copy(LARGE_BYTES, LARGE_BYTES, threads);
    }
}

static void test_a_source_may_have_shrunk_or_grown(void) {
    check_copy(LARGE_BYTES / 2, LARGE_BYTES, 3);
    check_copy(LARGE_BYTES + 100, LARGE_BYTES, 3);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/copy/whole", test_a_copy_is_whole_on_any_threads);
    g_test_add_func("/copy/changed-size", test_a_source_may_have_shrunk_or_grown);
    return g_test_run();
}
