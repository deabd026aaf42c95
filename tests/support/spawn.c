#include "tests/support/spawn.h"

#include <sys/wait.h>

int test_spawn(const char *const *arguments, const char *cache_folder, char **out, char **err) {
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "XDG_CACHE_HOME", cache_folder, TRUE);
    int wait_status = 0;
    g_autoptr(GError) error = NULL;
    g_spawn_sync(NULL, (char **)arguments, environment, G_SPAWN_DEFAULT, NULL, NULL, out, err,
                 &wait_status, &error);
    g_assert_no_error(error);
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}
