#include "tests/support/spawn.h"
#include "tests/support/support.h"

#include <windows.h>

/* CreateProcess() would start a Linux program too, but could not wait for it. */
typedef LONG(WINAPI *wine_spawn)(char *const *arguments, int should_wait);

static char SCRIPT[] = "export XDG_CACHE_HOME=$1; exec >\"$2\" 2>\"$3\"; shift 3; \"$@\"; exit $?";

/* Wine shows the root as Z:. What is no such path stays as it is. */
static char *for_linux(const char *argument) {
    if (!g_str_has_prefix(argument, "Z:\\")) {
        return g_strdup(argument);
    }
    return g_strdelimit(g_strdup(argument + 2), "\\", '/');
}

int test_spawn(const char *const *arguments, const char *cache_folder, char **out, char **err) {
    const FARPROC found = GetProcAddress(GetModuleHandleA("ntdll.dll"), "__wine_unix_spawnvp");
    if (found == NULL) {
        g_error("only Wine can run %s", arguments[0]);
    }
    const wine_spawn spawn = (wine_spawn)(void (*)(void))found;

    const char *folder = test_folder();
    const char *out_path = test_path(folder, "out");
    const char *err_path = test_path(folder, "err");
    const char *const shell[] = {"/bin/sh", "-c", SCRIPT, "sh", cache_folder, out_path, err_path};
    g_autoptr(GPtrArray) command = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(shell); i++) {
        g_ptr_array_add(command, for_linux(shell[i]));
    }
    for (size_t i = 0; arguments[i] != NULL; i++) {
        g_ptr_array_add(command, for_linux(arguments[i]));
    }
    g_ptr_array_add(command, NULL);

    const int status = spawn((char *const *)command->pdata, TRUE);
    g_assert_true(g_file_get_contents(out_path, out, NULL, NULL));
    g_assert_true(g_file_get_contents(err_path, err, NULL, NULL));
    return status;
}
