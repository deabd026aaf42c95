/* cellar fly: streams a cooked world along a route and reports how it went. */
#include "cook/cli/cli.h"
#include "cook/cli/commands.h"
#include "cook/cli/flight_report.h"
#include "cook/cli/route_file.h"

/* Past these, simulating the wait itself would take too long. */
static const uint64_t MIN_DISK_BYTES_PER_S = 1024;
static const double MAX_DISK_LATENCY_MS = 10000;

typedef struct fly_options {
    cellar_stream_options streaming;
    char *route;
    char *disk_rate;
    char *disk_latency;
    char *disk_faults;
    char *seed;
    gboolean realtime;
    gboolean strict;
    gboolean json;
} fly_options;

static void fly_options_clear(fly_options *options) {
    cellar_stream_options_clear(&options->streaming);
    g_free(options->route);
    g_free(options->disk_rate);
    g_free(options->disk_latency);
    g_free(options->disk_faults);
    g_free(options->seed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fly_options, fly_options_clear)

static bool parse_options(fly_options *options, int *argc, char ***argv) {
    const GOptionEntry entries[] = {
        {"route", 0, 0, G_OPTION_ARG_FILENAME, &options->route,
         "CSV with t,x,y,z (default: a tour of the world)", "FILE"},
        {"disk-rate", 0, 0, G_OPTION_ARG_STRING, &options->disk_rate,
         "What the modelled disk reads in a second (200M)", "SIZE"},
        {"disk-latency", 0, 0, G_OPTION_ARG_STRING, &options->disk_latency,
         "Its delay before each read (1)", "MS"},
        {"disk-faults", 0, 0, G_OPTION_ARG_STRING, &options->disk_faults,
         "The share of its reads that fail (0)", "FRACTION"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &options->seed, "Chooses which reads fail (0)", "N"},
        {"realtime", 0, 0, G_OPTION_ARG_NONE, &options->realtime,
         "Use the real clock, threads and disk", NULL},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &options->strict,
         "Exit with 1 on a hole, a late frame or a hitch", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Report as JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const cellar_cli_usage usage = {
        .command = "fly",
        .arguments = "COOKED",
        .summary = "Streams a cooked world along a route, on a virtual clock, and reports how it "
                   "went.",
        .example = "cellar fly town.cooked --route drive.csv --memory 256M --disk-rate 10M",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = entries,
        .group = cellar_stream_options_group(&options->streaming),
    };
    return cellar_cli_parse(&usage, argc, argv);
}

static bool parse_disk_rate(const char *text, uint64_t *out, GError **error) {
    if (!cellar_parse_size(text, out, error)) {
        return false;
    }
    if (*out < MIN_DISK_BYTES_PER_S) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "\"%s\" bytes a second is less than 1K; add a unit, as in 10M", text);
        return false;
    }
    return true;
}

/* Returns the option that is wrong, or NULL. */
static const char *parse_disk(const fly_options *options, cellar_disk_model *disk, GError **error) {
    uint64_t seed = 0;
    if (options->disk_rate != NULL &&
        !parse_disk_rate(options->disk_rate, &disk->bytes_per_s, error)) {
        return "--disk-rate";
    }
    if (options->disk_latency != NULL &&
        !cellar_parse_number(options->disk_latency, 0, MAX_DISK_LATENCY_MS, &disk->latency_ms,
                             error)) {
        return "--disk-latency";
    }
    if (options->disk_faults != NULL &&
        !cellar_parse_number(options->disk_faults, 0, 1, &disk->fault_share, error)) {
        return "--disk-faults";
    }
    if (options->seed != NULL && !cellar_parse_count(options->seed, 0, UINT32_MAX, &seed, error)) {
        return "--seed";
    }
    disk->seed = (uint32_t)seed;
    return NULL;
}

static int fly(const fly_options *options, const cellar_flight_desc *given) {
    g_autoptr(GError) error = NULL;
    g_autoptr(cellar_route) route = NULL;
    if (options->route != NULL) {
        route = cellar_route_file_read(options->route, &error);
        if (route == NULL) {
            return cellar_cli_fail(error, options->json);
        }
    }

    cellar_flight_desc desc = *given;
    desc.route = route;
    g_auto(cellar_flight_log) log = {0};
    if (!cellar_flight_run(&desc, &log, &error)) {
        return cellar_cli_fail(error, options->json);
    }
    cellar_flight_report_print(&log, options->json);

    if (options->strict && log.hole_frames + log.late_frames + log.hitches > 0) {
        cellar_cli_print_error("the flight had a hole, a late frame or a hitch; see its alerts");
        return CELLAR_EXIT_FAILED;
    }
    return CELLAR_EXIT_DONE;
}

int cellar_command_fly(int argc, char **argv) {
    g_auto(fly_options) options = {0};
    if (!parse_options(&options, &argc, &argv)) {
        return CELLAR_EXIT_USAGE;
    }
    if (options.realtime && (options.disk_rate != NULL || options.disk_latency != NULL ||
                             options.disk_faults != NULL)) {
        return cellar_cli_usage_error("fly", "--realtime uses the real disk, so it takes no "
                                             "--disk-rate, --disk-latency or --disk-faults");
    }

    cellar_flight_desc desc = {
        .path = argv[1],
        .options = &options.streaming,
        .realtime = options.realtime,
        .disk = {.bytes_per_s = CELLAR_DISK_DEFAULT_BYTES_PER_S,
                 .latency_ms = CELLAR_DISK_DEFAULT_LATENCY_MS},
    };
    g_autoptr(GError) error = NULL;
    const char *wrong = parse_disk(&options, &desc.disk, &error);
    if (wrong != NULL) {
        return cellar_cli_usage_error("fly", "%s: %s", wrong, error->message);
    }
    return fly(&options, &desc);
}
