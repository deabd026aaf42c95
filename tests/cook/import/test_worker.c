#include "tests/cook/import/fixtures.h"

#include <glib/gstdio.h>

/* Stands in for a worker that goes wrong. */
static const char *write_worker(const char *commands) {
    g_autofree char *script = g_strconcat("#!/bin/sh\n", commands, "\n", NULL);
    const char *path = test_write(test_folder(), "worker", script, -1);
    g_assert_cmpint(g_chmod(path, 0700), ==, 0);
    return path;
}

static void assert_fails(const cellar_import_options *options, GQuark domain, int code) {
    const char *path = write_gltf(test_folder(), "");
    g_autoptr(GError) error = NULL;
    g_assert_null(cellar_import_scene(path, options, NULL, &error));
    g_assert_error(error, domain, code);
    g_assert_true(g_str_has_prefix(error->message, path));
}

static void test_a_crash_is_reported_by_name(void) {
    const cellar_import_options killed = {.worker_program = write_worker("kill -KILL $$")};
    assert_fails(&killed, CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_CRASHED);
    const cellar_import_options silent = {.worker_program = write_worker("exit 0")};
    assert_fails(&silent, CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_CRASHED);
    const cellar_import_options absent = {.worker_program = test_path(test_folder(), "none")};
    assert_fails(&absent, CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_SYSTEM);
}

static void test_a_hang_is_reported_by_name(void) {
    const cellar_import_options options = {.worker_program = write_worker("exec sleep 1000"),
                                           .time_limit_s = 0.2};
    assert_fails(&options, CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_TIMED_OUT);
}

static void *cancel_soon(void *cancellable) {
    g_usleep(G_USEC_PER_SEC / 20);
    g_cancellable_cancel(cancellable);
    return NULL;
}

static void test_cancelling_ends_the_worker(void) {
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    const cellar_import_options options = {.worker_program = write_worker("exec sleep 1000"),
                                           .cancellable = cancellable};
    GThread *thread = g_thread_new("cancel", cancel_soon, cancellable);
    assert_fails(&options, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_thread_join(thread);
}

static void *import_square(void *path) {
    const cellar_import_options options = {.worker_program = TEST_CELLAR_PROGRAM};
    for (int round = 0; round < 4; round++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(cellar_scene) scene = cellar_import_scene(path, &options, NULL, &error);
        g_assert_no_error(error);
        g_assert_cmpfloat(measure(scene).area, ==, 1);
    }
    return NULL;
}

static void test_many_threads_import_at_once(void) {
    g_autofree char *path = g_strdup(write_gltf(test_folder(), "'nodes': [{'mesh': 1}]"));
    GThread *threads[8];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        threads[i] = g_thread_new("import", import_square, path);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        g_thread_join(threads[i]);
    }
}

static void test_a_worker_started_by_hand_is_wrong_usage(void) {
    g_assert_cmpint(test_cellar("import-worker", "model.glb", NULL).status, ==, 2);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/worker/crash", test_a_crash_is_reported_by_name);
    g_test_add_func("/worker/hang", test_a_hang_is_reported_by_name);
    g_test_add_func("/worker/cancel", test_cancelling_ends_the_worker);
    g_test_add_func("/worker/threads", test_many_threads_import_at_once);
    g_test_add_func("/worker/by-hand", test_a_worker_started_by_hand_is_wrong_usage);
    return g_test_run();
}
