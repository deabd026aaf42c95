#include "runtime/base/memory.h"
#include "tests/support/support.h"

#include <string.h>

static void *allocate_dirty(G_GNUC_UNUSED void *user, size_t bytes) {
    return memset(g_malloc(bytes), 0xAB, bytes);
}

static void release(G_GNUC_UNUSED void *user, void *memory, G_GNUC_UNUSED size_t bytes) {
    g_free(memory);
}

static void check_lists_are_zero(const cellar_allocator *allocator) {
    cellar_meter meter = {.inner = allocator, .limit_bytes = UINT64_MAX};
    const cellar_allocator metered = cellar_meter_allocator(&meter);
    cellar_arena arena = {.allocator = &metered};
    for (size_t size = 1; size < 8 << 20; size = size * 2 + 1) {
        g_autofree void *zeros = g_malloc0(size);
        void *list = cellar_arena_take_list(&arena, size, 1);
        g_assert_cmpmem(list, size, zeros, size);
        g_assert_cmpuint(meter.bytes, >, size);
        memset(list, 0xCD, size);
        cellar_arena_clear(&arena);
    }
    g_assert_cmpuint(meter.bytes, ==, 0);
}

static void test_a_list_is_zero_and_counted_whole(void) {
    const cellar_allocator system = cellar_allocator_choose(NULL);
    check_lists_are_zero(&system);
    check_lists_are_zero(
        &CELLAR_STRUCT(cellar_allocator, .allocate = allocate_dirty, .release = release));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/arena/lists", test_a_list_is_zero_and_counted_whole);
    return g_test_run();
}
