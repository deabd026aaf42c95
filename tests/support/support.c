#include "tests/support/support.h"

#include "tests/support/spawn.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

static const char *keep_until_test_ends(char *text) {
    g_test_queue_free(text);
    return text;
}

void test_init(int *argc, char ***argv) {
    static char fixed_seed[] = "--seed=R02S00000001000000020000000300000004";
    static char *arguments[64];
    g_assert_cmpint(*argc + 2, <=, G_N_ELEMENTS(arguments));

    arguments[0] = (*argv)[0];
    arguments[1] = fixed_seed;
    memcpy(&arguments[2], &(*argv)[1], (size_t)*argc * sizeof(char *));
    (*argc)++;
    *argv = arguments;
    /* Not G_TEST_OPTION_ISOLATE_DIRS: it leaks by design, which LeakSanitizer fails. */
    g_test_init(argc, argv, NULL);
}

static void remove_tree(const char *path) {
    if (g_remove(path) == 0 || g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
        return;
    }
    GDir *folder = g_dir_open(path, 0, NULL);
    if (folder == NULL) {
        return;
    }
    for (const char *name = g_dir_read_name(folder); name != NULL; name = g_dir_read_name(folder)) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        remove_tree(entry);
    }
    g_dir_close(folder);
    g_rmdir(path);
}

static void remove_folder(void *folder) {
    remove_tree(folder);
    g_free(folder);
}

const char *test_folder(void) {
    const char *chosen = g_getenv("CELLAR_TEST_SCRATCH");
    char *folder = g_canonicalize_filename("cellar-test-XXXXXX", chosen ? chosen : g_get_tmp_dir());
    g_assert_nonnull(g_mkdtemp(folder));
    g_test_queue_destroy(remove_folder, folder);
    return folder;
}

/* One for all the runs of a test, so that the user's own cache is left alone. */
static const char *cache_folder(void) {
    static const char *folder;
    if (folder == NULL) {
        folder = test_folder();
        g_test_queue_destroy((GDestroyNotify)g_nullify_pointer, (void *)&folder);
    }
    return folder;
}

const char *test_path(const char *folder, const char *name) {
    return keep_until_test_ends(g_build_filename(folder, name, NULL));
}

const char *test_write(const char *folder, const char *name, const void *bytes, gssize size) {
    const char *path = test_path(folder, name);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);

    g_autoptr(GError) error = NULL;
    g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error);
    g_assert_no_error(error);
    return path;
}

const char *test_sample_data(const char *name) {
    const char *path = test_path(TEST_SAMPLE_DATA, name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_test_skip_printf("the sample data has no %s", name);
        return NULL;
    }
    return path;
}

static test_run run_cellar(const char *first, va_list rest, const char *last) {
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, TEST_CELLAR_PROGRAM);
    for (const char *next = first; next != NULL; next = va_arg(rest, const char *)) {
        g_ptr_array_add(arguments, (gpointer)next);
    }
    g_ptr_array_add(arguments, (gpointer)last);
    g_ptr_array_add(arguments, NULL);

    char *out = NULL;
    char *err = NULL;
    const int status = test_spawn((const char **)arguments->pdata, cache_folder(), &out, &err);
    if (status < 0 || status > 2) {
        g_error("cellar %s ended with %d: %s", first, status, err);
    }
    return (test_run){status, keep_until_test_ends(out), keep_until_test_ends(err)};
}

test_run test_cellar(const char *first, ...) {
    va_list rest;
    va_start(rest, first);
    const test_run run = run_cellar(first, rest, NULL);
    va_end(rest);
    return run;
}

json_t *test_cellar_json(const char *first, ...) {
    va_list rest;
    va_start(rest, first);
    const test_run run = run_cellar(first, rest, "--json");
    va_end(rest);

    if (run.status != 0) {
        g_error("cellar %s ended with %d: %s", first, run.status, run.err);
    }
    json_t *object = json_loads(run.out, 0, NULL);
    g_assert_true(json_is_object(object));
    return object;
}

double test_number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (!json_is_number(value)) {
        g_error("the JSON has no number \"%s\"", key);
    }
    return json_number_value(value);
}
