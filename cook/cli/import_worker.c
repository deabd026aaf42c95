/* `cellar import-worker`: the process in which `cook` reads models. */
#include "cook/cli/cli.h"
#include "cook/cli/commands.h"
#include "cook/import/import.h"

int cellar_command_import_worker(int argc, G_GNUC_UNUSED char **argv) {
    if (argc != 1 || !cellar_import_run_worker()) {
        return cellar_cli_usage_error(NULL, "`import-worker` is for `cellar cook` to start");
    }
    return CELLAR_EXIT_DONE;
}
