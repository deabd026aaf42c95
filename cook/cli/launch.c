/* `render` and `edit` are programs of their own, so that a build server needs no GL or GTK. */
#include "cook/cli/cli.h"
#include "cook/cli/commands.h"

#include <errno.h>
#include <unistd.h>

/* Looks beside `cellar`, then in the room's folder of a build tree, then on the path. */
static char *find_program(const char *name, const char *room) {
    g_autofree char *own_path = cellar_cli_own_path();
    g_autofree char *folder = g_path_get_dirname(own_path != NULL ? own_path : ".");

    g_autofree char *beside = g_build_filename(folder, name, NULL);
    if (g_file_test(beside, G_FILE_TEST_IS_EXECUTABLE)) {
        return g_steal_pointer(&beside);
    }
    g_autofree char *built = g_build_filename(folder, "..", "..", room, name, NULL);
    if (g_file_test(built, G_FILE_TEST_IS_EXECUTABLE)) {
        return g_steal_pointer(&built);
    }
    return g_find_program_in_path(name);
}

static int launch(const char *name, const char *room, int argc, char **argv) {
    g_autofree char *path = find_program(name, room);
    const char *cause = "it is not installed";
    if (path != NULL) {
        g_autofree char **arguments = g_memdup2(argv, (size_t)(argc + 1) * sizeof(*argv));
        arguments[0] = path;
        execv(path, arguments);
        cause = g_strerror(errno);
    }

    g_autofree char *message = g_strdup_printf(
        "`cellar %s` cannot start %s: %s; install it beside cellar", argv[0], name, cause);
    cellar_cli_print_error(message);
    return CELLAR_EXIT_FAILED;
}

int cellar_command_render(int argc, char **argv) {
    return launch("cellar-preview", "preview", argc, argv);
}

int cellar_command_edit(int argc, char **argv) {
    return launch("cellar-editor", "editor", argc, argv);
}
