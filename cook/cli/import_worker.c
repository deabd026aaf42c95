/* `cellar import-worker`: the process in which `cook` reads one model. */
#include "cook/cli/cli.h"
#include "cook/cli/commands.h"
#include "cook/import/import.h"

int cellar_command_import_worker(int argc, char **argv) {
    if (argc != 2 || !cellar_import_run_worker(argv[1])) {
        return cellar_cli_usage_error(NULL, "`import-worker` is for `cellar cook` to start");
    }
    return CELLAR_EXIT_DONE;
}
