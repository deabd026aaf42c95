/* The store's upkeep: its cap, what killed cooks leave, and its temporary file. */
#include "cook/steps/cache.h"
#include "cook/steps/store.h"
#include "tests/support/support.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_store, cellar_store_free)

/* Each entry here takes one block. */
#define ENTRIES(count) (UINT64_C(4096) * (count))

static const cellar_hash NO_SALT = {0};

static cellar_product *save(cellar_store *store, uint64_t number) {
    g_autoptr(cellar_draft) draft = cellar_draft_new();
    cellar_draft_add_blob(
        draft, cellar_loose_blob_new(CELLAR_BLOB_DATA, &number, sizeof(number), sizeof(number)));
    return cellar_store_save(store, (cellar_hash){number, 0}, draft, NULL);
}

static bool holds(const cellar_product *product, uint64_t number) {
    g_autofree uint64_t *payload =
        cellar_blob_ref_read_payload((cellar_blob_ref){product, 0}, NULL);
    return payload != NULL && *payload == number;
}

/* A cook that needs these entries. Returns how many it lacked. */
static int cook(const char *cache, uint64_t first, uint64_t count, uint64_t max_bytes) {
    /* File times move in ticks of up to 10 ms. */
    g_usleep(11000);
    g_autoptr(cellar_store) store = cellar_store_new(cache, NO_SALT);
    g_autoptr(GPtrArray) products =
        g_ptr_array_new_with_free_func((GDestroyNotify)cellar_product_free);
    int built = 0;
    for (uint64_t number = first; number < first + count; number++) {
        cellar_product *product = cellar_store_load(store, (cellar_hash){number, 0});
        built += product == NULL;
        g_ptr_array_add(products, product != NULL ? product : save(store, number));
    }
    g_autofree char *warning = cellar_store_end_run(store, max_bytes);
    g_assert_true((warning != NULL) == (ENTRIES(count) > max_bytes));
    return built;
}

static uint64_t weigh(const char *cache) {
    g_autoptr(GHashTable) none = g_hash_table_new(g_str_hash, g_str_equal);
    return cellar_cache_entries_prune(test_path(cache, "steps"), UINT64_MAX, none).bytes;
}

static void test_the_entries_unused_for_longest_go_first(void) {
    const char *cache = test_folder();
    cook(cache, 100, 4, ENTRIES(10));
    cook(cache, 200, 4, ENTRIES(10));
    g_assert_cmpint(cook(cache, 100, 4, ENTRIES(10)), ==, 0);
    cook(cache, 300, 4, ENTRIES(10));
    g_assert_cmpuint(weigh(cache), ==, ENTRIES(8));
    g_assert_cmpint(cook(cache, 100, 4, ENTRIES(10)), ==, 0);
    g_assert_cmpint(cook(cache, 300, 4, ENTRIES(10)), ==, 0);
}

static void test_a_cooks_own_entries_go_last_but_the_cap_holds(void) {
    const char *cache = test_folder();
    cook(cache, 100, 4, ENTRIES(10));
    cook(cache, 200, 10, ENTRIES(10));
    g_assert_cmpint(cook(cache, 200, 10, ENTRIES(10)), ==, 0);
    g_assert_cmpint(cook(cache, 200, 10, ENTRIES(3)), ==, 0);
    g_assert_cmpuint(weigh(cache), ==, ENTRIES(3));
}

static void test_files_of_others_are_left(void) {
    static const char *const NAMES[] = {
        "notes.txt",
        "steps/notes.txt",
        "steps/ab/notes.txt",
        "steps/ab/cd000000000000000000000000000000",
        "steps/ab/ab000000000000000000000000000000.txt",
        "steps/unfinished/notes.txt",
        "steps/unfinished/00000000-0000-4000-8000-000000000000.txt",
    };
    const char *cache = test_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        test_write(cache, NAMES[i], "mine", -1);
    }
    cook(cache, 0, 4, 1);
    g_assert_cmpuint(weigh(cache), ==, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_assert_true(g_file_test(test_path(cache, NAMES[i]), G_FILE_TEST_EXISTS));
    }
}

/* An entry that no cook counted is found only by one that looks at them all. */
static void test_entries_are_looked_at_only_when_their_count_is_in_doubt(void) {
    const char *cache = test_folder();
    cook(cache, 0, 2, ENTRIES(3));
    test_write(cache, "steps/ab/ab000000000000000000000000000000", "x", -1);
    cook(cache, 0, 3, ENTRIES(3));
    g_assert_cmpuint(weigh(cache), ==, ENTRIES(4));

    test_write(cache, "steps/cellar-usage", "\0\0\0\0\0\0\0\0 has no checksum", 24);
    cook(cache, 0, 3, ENTRIES(3));
    g_assert_cmpuint(weigh(cache), ==, ENTRIES(3));
}

/* A small entry is written where it belongs, so a kill can leave it empty. */
static void test_an_entry_left_empty_is_replaced(void) {
    const char *cache = test_folder();
    cook(cache, 7, 1, ENTRIES(3));
    const cellar_hash salted_key[2] = {NO_SALT, {7, 0}};
    g_autofree char *path = cellar_cache_entry_path(
        test_path(cache, "steps"), cellar_hash_bytes(salted_key, sizeof(salted_key)));
    g_assert_cmpint(truncate(path, 0), ==, 0);
    g_assert_cmpint(cook(cache, 7, 1, ENTRIES(3)), ==, 1);
    g_assert_cmpint(cook(cache, 7, 1, ENTRIES(3)), ==, 0);
}

static bool stop_halfway(int fd, G_GNUC_UNUSED const void *data) {
    return write(fd, "half", 4) == 4 && raise(SIGSTOP) == 0;
}

static int count_files(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int count = 0;
    while (g_dir_read_name(listing) != NULL) {
        count++;
    }
    return count;
}

static void test_what_a_cook_leaves_is_cleared_and_counted_once_it_is_dead(void) {
    const char *cache = test_folder();
    const char *unfinished = test_path(cache, "steps/unfinished");
    cook(cache, 0, 2, ENTRIES(3));
    const pid_t other = fork();
    if (other == 0) {
        cellar_store *store = cellar_store_new(cache, NO_SALT);
        save(store, 100);
        save(store, 101);
        cellar_cache_add(cellar_cache_new(test_path(cache, "steps")), "", stop_halfway, NULL);
        _exit(1);
    }
    g_assert_cmpint(waitpid(other, NULL, WUNTRACED), ==, other);
    const int left = count_files(unfinished);
    cook(cache, 0, 2, ENTRIES(3));
    const int still_left = count_files(unfinished);
    kill(other, SIGKILL);
    waitpid(other, NULL, 0);
    g_assert_cmpint(left, >, 0);
    g_assert_cmpint(still_left, ==, left);

    g_assert_cmpint(cook(cache, 0, 2, ENTRIES(3)), ==, 0);
    g_assert_cmpint(count_files(unfinished), ==, 0);
    g_assert_cmpuint(weigh(cache), ==, ENTRIES(2));
}

static void test_a_loss_is_noticed_and_cannot_come_twice(void) {
    const char *cache = test_folder();
    g_autoptr(cellar_store) store = cellar_store_new(cache, NO_SALT);
    cellar_product *trusting = save(store, 1);
    g_assert_true(holds(trusting, 1));
    g_assert_false(cellar_store_has_lost(store));
    cook(cache, 0, 0, 1);
    g_assert_false(holds(trusting, 1));
    g_assert_true(cellar_store_has_lost(store));
    cellar_product_free(trusting);

    cellar_store_distrust_cache(store);
    cook(cache, 2, 1, ENTRIES(9));
    g_autoptr(cellar_product) saved = save(store, 1);
    g_autoptr(cellar_product) loaded = cellar_store_load(store, (cellar_hash){2, 0});
    cook(cache, 0, 0, 1);
    g_assert_cmpuint(weigh(cache), ==, 0);
    g_assert_true(holds(saved, 1));
    g_assert_true(holds(loaded, 2));
    g_assert_false(cellar_store_has_lost(store));
}

static void test_the_temporary_file_does_not_grow_as_products_come_and_go(void) {
    enum { LIVING = 5 };
    g_autoptr(cellar_store) store = cellar_store_new(NULL, NO_SALT);
    cellar_product *products[LIVING] = {0};
    for (uint64_t number = 0; number < 1000; number++) {
        cellar_product **slot = &products[g_test_rand_int_range(0, LIVING)];
        if (*slot != NULL) {
            g_assert_true(holds(*slot, (*slot)->key.low));
            cellar_product_free(*slot);
        }
        *slot = save(store, number);
    }
    g_assert_cmpint(lseek(products[0]->fd, 0, SEEK_END), <=, LIVING * sizeof(uint64_t));
    for (int i = 0; i < LIVING; i++) {
        cellar_product_free(products[i]);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/cache/oldest", test_the_entries_unused_for_longest_go_first);
    g_test_add_func("/cache/own", test_a_cooks_own_entries_go_last_but_the_cap_holds);
    g_test_add_func("/cache/others", test_files_of_others_are_left);
    g_test_add_func("/cache/count", test_entries_are_looked_at_only_when_their_count_is_in_doubt);
    g_test_add_func("/cache/killed",
                    test_what_a_cook_leaves_is_cleared_and_counted_once_it_is_dead);
    g_test_add_func("/cache/empty", test_an_entry_left_empty_is_replaced);
    g_test_add_func("/cache/loss", test_a_loss_is_noticed_and_cannot_come_twice);
    g_test_add_func("/cache/spill", test_the_temporary_file_does_not_grow_as_products_come_and_go);
    return g_test_run();
}
