#include "cook/cli/flight_options.h"

void cellar_flight_options_clear(cellar_flight_options *options) {
    cellar_stream_options_clear(&options->streaming);
    g_free(options->route);
    g_free(options->disk_rate);
    g_free(options->disk_latency);
    g_free(options->disk_faults);
    g_free(options->seed);
    g_free(options->trace);
    g_free(options->listen);
}

static GOptionGroup *make_group(cellar_flight_options *options) {
    const GOptionEntry entries[] = {
        {"route", 0, 0, G_OPTION_ARG_FILENAME, &options->route,
         "CSV with t,x,y,z (default: a tour of the world)", "FILE"},
        {"disk-rate", 0, 0, G_OPTION_ARG_STRING, &options->disk_rate,
         "What the modelled disk reads in a second (default: 200M)", "SIZE"},
        {"disk-latency", 0, 0, G_OPTION_ARG_STRING, &options->disk_latency,
         "The modelled disk's delay before each read (default: 1)", "MS"},
        {"disk-faults", 0, 0, G_OPTION_ARG_STRING, &options->disk_faults,
         "The share of reads that fail, 0 to 1 (default: 0)", "FRACTION"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &options->seed, "Choose which reads fail (default: 0)",
         "N"},
        {"realtime", 0, 0, G_OPTION_ARG_NONE, &options->realtime,
         "Use the real clock, threads and disk", NULL},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &options->strict,
         "Exit with 1 on a hole, a late frame or a hitch", NULL},
        {"trace", 0, 0, G_OPTION_ARG_FILENAME, &options->trace,
         "Record the flight, for `cellar replay`", "FILE"},
        {"listen", 0, 0, G_OPTION_ARG_STRING, &options->listen,
         "Open a debug port for `cellar edit --attach`; implies --realtime", "HOST:PORT"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Report as JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = cellar_stream_options_group(&options->streaming);
    g_option_group_add_entries(group, entries);
    return group;
}

static bool parse_disk_rate(const char *text, uint64_t *out, GError **error) {
    if (!cellar_parse_size(text, out, error)) {
        return false;
    }
    if (*out < CELLAR_DISK_MIN_BYTES_PER_S) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "\"%s\" bytes a second is less than 1K; add a unit, as in 10M", text);
        return false;
    }
    return true;
}

const char *cellar_flight_options_read_disk(const cellar_flight_options *options,
                                            cellar_disk_model *disk, GError **error) {
    uint64_t seed = disk->seed;
    if (options->disk_rate != NULL &&
        !parse_disk_rate(options->disk_rate, &disk->bytes_per_s, error)) {
        return "--disk-rate";
    }
    if (options->disk_latency != NULL &&
        !cellar_parse_number(options->disk_latency, 0, CELLAR_DISK_MAX_LATENCY_MS,
                             &disk->latency_ms, error)) {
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

bool cellar_flight_options_parse(cellar_flight_options *options, const cellar_cli_usage *usage,
                                 int *argc, char ***argv) {
    cellar_cli_usage whole = *usage;
    whole.group = make_group(options);
    if (!cellar_cli_parse(&whole, argc, argv)) {
        return false;
    }
    const char *implier = options->realtime ? "--realtime" : "--listen";
    options->realtime |= options->listen != NULL;
    if (options->realtime && (options->disk_rate != NULL || options->disk_latency != NULL ||
                              options->disk_faults != NULL)) {
        cellar_cli_usage_error(usage->command,
                               "%s has no modelled disk, so it takes no "
                               "--disk-rate, --disk-latency or --disk-faults",
                               implier);
        return false;
    }

    cellar_disk_model disk = {0};
    g_autoptr(GError) error = NULL;
    const char *wrong = cellar_flight_options_read_disk(options, &disk, &error);
    if (wrong != NULL) {
        cellar_cli_usage_error(usage->command, "%s: %s", wrong, error->message);
    }
    return wrong == NULL;
}

cellar_disk_model cellar_flight_options_disk(const cellar_flight_options *options,
                                             cellar_disk_model disk) {
    cellar_flight_options_read_disk(options, &disk, NULL);
    return disk;
}
