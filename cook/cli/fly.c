/* cellar fly: streams a cooked world along a route and reports how it went. */
#include "cook/cli/commands.h"
#include "cook/cli/flight_report.h"
#include "cook/cli/flight_run.h"

int cellar_command_fly(int argc, char **argv) {
    const cellar_cli_usage usage = {
        .command = "fly",
        .arguments = "COOKED",
        .summary = "Stream a cooked world along a route, on a virtual clock, and report how it "
                   "went.\nCOOKED may be cellar://HOST:PORT, which implies --realtime.",
        .example = "cellar fly valley.cooked --route drive.csv --memory 256M --disk-rate 10M",
        .min_arguments = 1,
        .max_arguments = 1,
    };
    g_auto(cellar_flight_options) options = {0};
    if (!cellar_flight_options_parse(&options, &usage, &argc, &argv)) {
        return CELLAR_EXIT_USAGE;
    }

    if (cellar_stream_options_use_link(&options.streaming, argv[1])) {
        if (options.disk_rate != NULL || options.disk_latency != NULL ||
            options.disk_faults != NULL) {
            cellar_cli_usage_error(usage.command, "a link is flown in real time, so it takes no "
                                                  "--disk-rate, --disk-latency or --disk-faults");
            return CELLAR_EXIT_USAGE;
        }
        options.realtime = true;
    }

    const cellar_flight_desc desc = {.path = argv[1], .disk = CELLAR_DISK_DEFAULT_MODEL};
    g_auto(cellar_flight_log) log = {0};
    g_autoptr(GError) error = NULL;
    if (!cellar_check_cooked_argument(argv[1], &error) ||
        !cellar_flight_run_as_asked(&desc, &options, NULL, &log, &error)) {
        return cellar_cli_fail(error, options.json);
    }
    cellar_flight_report_print(&log, options.json);
    return cellar_flight_report_judge(&log, options.strict);
}
