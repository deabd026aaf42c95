/* The link's disk cache, built with a removal that the test can refuse: permissions would not bind
 * root. */
#include "runtime/link/cache.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <time.h>
#include <utime.h>

enum { BLOCK_BYTES = 4096, LIMIT_BLOCKS = 8, DAY_S = 86400 };

static const char *stuck_path;

bool cellar_os_file_remove(const char *path) {
    return g_strcmp0(path, stuck_path) != 0 && g_remove(path) == 0;
}

static cellar_hash hash_of(uint32_t blob) {
    return cellar_hash_bytes(&blob, sizeof(blob));
}

static bool holds(const cellar_blob_cache *cache, uint32_t blob) {
    uint32_t read = 0;
    return cellar_blob_cache_load(cache, hash_of(blob), &read, sizeof(read));
}

/* Returns its path, which the caller frees. */
static char *store_aged(cellar_blob_cache *cache, uint32_t blob, uint32_t age_days) {
    cellar_blob_cache_store(cache, hash_of(blob), &blob, sizeof(blob));
    g_assert_true(holds(cache, blob));

    char digits[CELLAR_HASH_TEXT_BYTES];
    cellar_hash_format(hash_of(blob), digits);
    char *path = g_strdup_printf("%s/%s.blob", cache->folder, digits);
    const time_t then = time(NULL) - (time_t)age_days * DAY_S;
    g_assert_cmpint(g_utime(path, &(struct utimbuf){then, then}), ==, 0);
    return path;
}

static void test_trimming_passes_an_entry_that_cannot_be_removed(void) {
    cellar_blob_cache cache;
    g_assert_true(
        cellar_blob_cache_open(&cache, test_folder(), (uint64_t)LIMIT_BLOCKS * BLOCK_BYTES));
    g_autofree char *oldest = store_aged(&cache, 0, 1000);
    stuck_path = oldest;
    for (uint32_t blob = 1; blob <= LIMIT_BLOCKS; blob++) {
        g_free(store_aged(&cache, blob, LIMIT_BLOCKS - blob));
    }
    g_assert_true(holds(&cache, 0));
    g_assert_false(holds(&cache, 1));
    g_assert_true(holds(&cache, LIMIT_BLOCKS - 1));
    stuck_path = NULL;
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/cache/stuck-entry", test_trimming_passes_an_entry_that_cannot_be_removed);
    return g_test_run();
}
