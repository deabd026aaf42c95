#include "editor/session/sample.h"

#include "editor/session/cook_process.h"

static bool generate(const char *folder, GError **error) {
    g_autofree char *parent = g_path_get_dirname(folder);
    g_mkdir_with_parents(parent, 0777);

    g_autofree char *cellar = cellar_find_program();
    g_autoptr(GSubprocess) child =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE, error,
                         cellar, "new", "--sample", folder, NULL);
    g_autoptr(GBytes) complaint = NULL;
    if (child == NULL || !g_subprocess_communicate(child, NULL, NULL, NULL, &complaint, error)) {
        return false;
    }
    if (!g_subprocess_get_successful(child)) {
        gsize size = 0;
        const char *bytes = g_bytes_get_data(complaint, &size);
        g_autofree char *text =
            size > 0 ? g_utf8_make_valid(bytes, (gssize)size) : g_strdup("`cellar new` has died");
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strstrip(text));
        return false;
    }
    return true;
}

static void provide(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED,
                    GCancellable *cancellable G_GNUC_UNUSED) {
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "cellar", "sample", NULL);
    g_autofree char *world = g_build_filename(folder, "world.json", NULL);
    GError *error = NULL;
    if (!g_file_test(world, G_FILE_TEST_EXISTS) && !generate(folder, &error)) {
        g_prefix_error(&error, "The sample cannot be made: ");
        g_task_return_error(task, error);
        return;
    }
    g_task_return_pointer(task, g_steal_pointer(&folder), g_free);
}

void cellar_sample_provide(GCancellable *cancellable, GAsyncReadyCallback done, gpointer data) {
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, done, data);
    g_task_run_in_thread(task, provide);
}

char *cellar_sample_provide_finish(GAsyncResult *result, GError **error) {
    return g_task_propagate_pointer(G_TASK(result), error);
}
