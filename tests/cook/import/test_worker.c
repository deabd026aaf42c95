#include "tests/cook/import/fixtures.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

/* Stands in for a worker that goes wrong. */
static const char *write_worker(const char *commands) {
    g_autofree char *script = g_strconcat("#!/bin/sh\n", commands, "\n", NULL);
    const char *path = test_write(test_folder(), "worker", script, -1);
    g_assert_cmpint(g_chmod(path, 0700), ==, 0);
    return path;
}

static void assert_fails(const char *program, cellar_import_options options, GQuark domain,
                         int code) {
    const char *path = write_gltf(test_folder(), "");
    g_autoptr(cellar_import_workers) workers = cellar_import_workers_new(program);
    options.workers = workers;
    g_autoptr(GError) error = NULL;
    g_assert_null(cellar_import_scene(path, &options, NULL, &error));
    g_assert_error(error, domain, code);
    g_assert_true(g_str_has_prefix(error->message, path));
}

static void test_a_crash_is_reported_by_name(void) {
    const cellar_import_options plain = {0};
    assert_fails(write_worker("kill -KILL $$"), plain, CELLAR_IMPORT_ERROR,
                 CELLAR_IMPORT_ERROR_CRASHED);
    assert_fails(write_worker("exit 0"), plain, CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_CRASHED);
    assert_fails(test_path(test_folder(), "none"), plain, CELLAR_IMPORT_ERROR,
                 CELLAR_IMPORT_ERROR_SYSTEM);
}

static void test_a_hang_is_reported_by_name(void) {
    assert_fails(write_worker("exec sleep 1000"), (cellar_import_options){.time_limit_s = 0.2},
                 CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_TIMED_OUT);
}

static void *cancel_soon(void *cancellable) {
    g_usleep(G_USEC_PER_SEC / 20);
    g_cancellable_cancel(cancellable);
    return NULL;
}

static void test_cancelling_ends_the_worker(void) {
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    const char *program = write_worker("exec sleep 1000");
    GThread *thread = g_thread_new("cancel", cancel_soon, cancellable);
    assert_fails(program, (cellar_import_options){.cancellable = cancellable}, G_IO_ERROR,
                 G_IO_ERROR_CANCELLED);
    g_thread_join(thread);
}

typedef struct errand {
    cellar_import_options options;
    const char *square_path;
} errand;

static errand make_errand(cellar_import_workers *workers) {
    return (errand){{.workers = workers}, write_gltf(test_folder(), "'nodes': [{'mesh': 1}]")};
}

static void *import_squares(void *data) {
    const errand *self = data;
    for (int round = 0; round < 4; round++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GPtrArray) files = NULL;
        g_autoptr(cellar_scene) scene =
            cellar_import_scene(self->square_path, &self->options, &files, &error);
        g_assert_no_error(error);
        g_assert_cmpfloat(measure(scene).area, ==, 1);
        g_assert_cmpuint(files->len, ==, 2);
    }
    return NULL;
}

static void test_many_threads_import_at_once(void) {
    g_autoptr(cellar_import_workers) workers = cellar_import_workers_new(TEST_CELLAR_PROGRAM);
    errand shared = make_errand(workers);
    GThread *threads[8];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        threads[i] = g_thread_new("import", import_squares, &shared);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        g_thread_join(threads[i]);
    }
}

/* Real workers, each of which first adds a line with its process id to the roll. */
static cellar_import_workers *enrolled_workers(const char *roll) {
    g_autofree char *quoted_roll = g_shell_quote(roll);
    g_autofree char *quoted_program = g_shell_quote(TEST_CELLAR_PROGRAM);
    g_autofree char *commands =
        g_strdup_printf("echo $$ >>%s\nexec %s \"$@\"", quoted_roll, quoted_program);
    return cellar_import_workers_new(write_worker(commands));
}

/* Returns the last to have started. */
static pid_t assert_started(const char *roll, guint count) {
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(roll, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, count);
    return (pid_t)g_ascii_strtoll(lines[count - 1], NULL, 10);
}

static void test_a_worker_serves_until_it_meets_a_bad_file(void) {
    const char *roll = test_path(test_folder(), "roll");
    cellar_import_workers *workers = enrolled_workers(roll);
    errand good = make_errand(workers);
    import_squares(&good);
    assert_started(roll, 1);

    const char *bad_path = test_write(test_folder(), "bad.glb", "glTF", -1);
    g_autoptr(GError) error = NULL;
    g_assert_null(cellar_import_scene(bad_path, &good.options, NULL, &error));
    g_assert_error(error, CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_INVALID);
    assert_started(roll, 2);

    import_squares(&good);
    const pid_t last = assert_started(roll, 3);
    cellar_import_workers_free(workers);
    g_assert_cmpint(kill(last, 0), ==, -1);
}

static void test_no_file_is_blamed_for_a_used_workers_death(void) {
    const char *roll = test_path(test_folder(), "roll");
    g_autoptr(cellar_import_workers) workers = enrolled_workers(roll);
    errand good = make_errand(workers);
    import_squares(&good);
    g_assert_cmpint(kill(assert_started(roll, 1), SIGKILL), ==, 0);
    import_squares(&good);
    assert_started(roll, 2);
}

static void test_side_files_count_toward_the_allowance(void) {
    const char *folder = test_folder();
    const char *path = write_gltf(folder, "");
    g_assert_cmpint(truncate(test_path(folder, "shapes.bin"), 16 << 20), ==, 0);
    g_autoptr(cellar_import_workers) workers = cellar_import_workers_new(TEST_CELLAR_PROGRAM);
    cellar_import_options options = {.workers = workers, .allowance_bytes = 16 << 20};
    g_autoptr(GError) error = NULL;
    g_autoptr(cellar_scene) scene = cellar_import_scene(path, &options, NULL, &error);
    g_assert_error(error, CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_OVER_ALLOWANCE);

    options.allowance_bytes = 17 << 20;
    scene = cellar_import_scene(path, &options, NULL, NULL);
    g_assert_nonnull(scene);
}

static void test_a_worker_started_by_hand_is_wrong_usage(void) {
    g_assert_cmpint(test_cellar("import-worker", NULL).status, ==, 2);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/worker/crash", test_a_crash_is_reported_by_name);
    g_test_add_func("/worker/hang", test_a_hang_is_reported_by_name);
    g_test_add_func("/worker/cancel", test_cancelling_ends_the_worker);
    g_test_add_func("/worker/threads", test_many_threads_import_at_once);
    g_test_add_func("/worker/reuse", test_a_worker_serves_until_it_meets_a_bad_file);
    g_test_add_func("/worker/death", test_no_file_is_blamed_for_a_used_workers_death);
    g_test_add_func("/worker/allowance", test_side_files_count_toward_the_allowance);
    g_test_add_func("/worker/by-hand", test_a_worker_started_by_hand_is_wrong_usage);
    return g_test_run();
}
