#include "cook/steps/io.h"
#include "cook/steps/jobs.h"
#include "cook/steps/steps.h"
#include "tests/support/support.h"

#include <stdatomic.h>

enum { KEYS = 5, TURNS = 40 };

typedef struct kitchen {
    cellar_jobs *jobs;
    cellar_store *store;
    cellar_steps *steps;
    atomic_int builds;
    atomic_int inner_turns;
} kitchen;

static void open_kitchen(kitchen *self, const char *cache) {
    self->jobs = cellar_jobs_new(4);
    self->store = cellar_store_new(cache, (cellar_hash){0});
    self->steps = cellar_steps_new(self->store);
    self->builds = 0;
    self->inner_turns = 0;
}

static void close_kitchen(kitchen *self) {
    cellar_steps_free(self->steps);
    cellar_store_free(self->store);
    cellar_jobs_free(self->jobs);
}

static void count_turn(void *data, G_GNUC_UNUSED size_t index) {
    ((kitchen *)data)->inner_turns++;
    g_thread_yield();
}

static bool build(void *data, cellar_draft *draft, G_GNUC_UNUSED GError **error) {
    kitchen *self = data;
    self->builds++;
    cellar_jobs_for_each(self->jobs, TURNS, count_turn, self);
    cellar_draft_add_blob(draft, cellar_loose_blob_new(CELLAR_BLOB_DATA, "payload", 8, 8));
    return true;
}

static void ask(void *data, size_t index) {
    kitchen *self = data;
    const cellar_product *product =
        cellar_steps_run(self->steps, (cellar_hash){index % KEYS, 0}, build, self, NULL);
    g_autofree char *payload = cellar_blob_ref_read_payload((cellar_blob_ref){product, 0}, NULL);
    g_assert_cmpstr(payload, ==, "payload");
}

static int builds_with(const char *cache) {
    kitchen self;
    open_kitchen(&self, cache);
    cellar_jobs_for_each(self.jobs, TURNS, ask, &self);
    g_assert_cmpint(self.inner_turns, ==, self.builds * TURNS);
    close_kitchen(&self);
    return self.builds;
}

/* Returns only when a second thread has come too. */
static void meet(void *data, G_GNUC_UNUSED size_t index) {
    atomic_int *arrivals = data;
    const gint64 deadline_us = g_get_monotonic_time() + 60 * G_TIME_SPAN_SECOND;
    ++*arrivals;
    while (*arrivals < 2) {
        g_assert_cmpint(g_get_monotonic_time(), <, deadline_us);
        g_usleep(100);
    }
}

static bool build_in_pairs(void *data, G_GNUC_UNUSED cellar_draft *draft,
                           G_GNUC_UNUSED GError **error) {
    kitchen *self = data;
    self->builds++;
    cellar_jobs_for_each(self->jobs, 2, meet, &self->inner_turns);
    return true;
}

static void ask_together(void *data, size_t index) {
    static atomic_int askers;
    kitchen *self = data;
    meet(&askers, index);
    g_assert_nonnull(cellar_steps_run(self->steps, (cellar_hash){0}, build_in_pairs, self, NULL));
}

static void test_a_thread_helps_with_the_step_that_it_waits_for(void) {
    kitchen self;
    open_kitchen(&self, NULL);
    cellar_jobs_free(self.jobs);
    self.jobs = cellar_jobs_new(2);
    cellar_jobs_for_each(self.jobs, 2, ask_together, &self);
    g_assert_cmpint(self.builds, ==, 1);
    close_kitchen(&self);
}

static void test_a_step_is_built_once_however_many_threads_ask(void) {
    for (int round = 0; round < 20; round++) {
        g_assert_cmpint(builds_with(NULL), ==, KEYS);
    }
}

static const char *first_entry(const char *path) {
    while (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
        const char *name = g_dir_read_name(folder);
        while (!g_ascii_isxdigit(name[0])) {
            name = g_dir_read_name(folder);
        }
        path = test_path(path, name);
    }
    return path;
}

static void test_a_damaged_entry_is_built_again(void) {
    const char *cache = test_folder();
    g_assert_cmpint(builds_with(cache), ==, KEYS);
    g_assert_cmpint(builds_with(cache), ==, 0);

    const char *entry = first_entry(test_path(cache, "steps"));
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(entry, &bytes, &size, NULL));
    for (gsize i = 0; i < size; i += 7) {
        bytes[i] ^= 0x40;
        test_write(entry, NULL, bytes, size);
        g_assert_cmpint(builds_with(cache), ==, 1);
        bytes[i] ^= 0x40;
        test_write(entry, NULL, bytes, i);
        g_assert_cmpint(builds_with(cache), ==, 1);
    }
}

static void test_a_cache_that_cannot_be_written_costs_only_a_complaint(void) {
    kitchen self;
    open_kitchen(&self, test_write(test_folder(), "a-file", "", 0));
    ask(&self, 0);
    g_autofree char *complaint = cellar_store_end_run(self.store, CELLAR_STORE_DEFAULT_MAX_BYTES);
    test_assert_contains(complaint, "a-file");
    close_kitchen(&self);
}

/* Sizes with no part, with whole parts only, and with a last part of one byte. */
static void test_a_file_read_in_parts_is_whole(void) {
    const size_t sizes[] = {0, 8 << 20, (8 << 20) + 1};
    g_autoptr(cellar_jobs) jobs = cellar_jobs_new(3);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree uint8_t *bytes = g_malloc(sizes[i] + 1);
        for (size_t k = 0; k < sizes[i]; k++) {
            bytes[k] = (uint8_t)(k % 251);
        }
        const char *path = test_write(test_folder(), "heights", bytes, (gssize)sizes[i]);
        g_autoptr(GBytes) found = cellar_io_read_file_on(jobs, path, "heights", UINT32_MAX, NULL);
        g_assert_cmpmem(g_bytes_get_data(found, NULL), g_bytes_get_size(found), bytes, sizes[i]);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/steps/once", test_a_step_is_built_once_however_many_threads_ask);
    g_test_add_func("/steps/help", test_a_thread_helps_with_the_step_that_it_waits_for);
    g_test_add_func("/steps/damage", test_a_damaged_entry_is_built_again);
    g_test_add_func("/steps/no-cache", test_a_cache_that_cannot_be_written_costs_only_a_complaint);
    g_test_add_func("/steps/read-in-parts", test_a_file_read_in_parts_is_whole);
    return g_test_run();
}
