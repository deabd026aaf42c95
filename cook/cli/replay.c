/* cellar replay: flies a trace again, as it was or under other conditions. */
#include "cook/cli/commands.h"
#include "cook/cli/flight_report.h"
#include "cook/cli/flight_run.h"
#include "cook/cli/perfetto.h"
#include "runtime/sim/script.h"

#include <sys/stat.h>

typedef struct replay_options {
    cellar_flight_options flight;
    char **layers_off;
    char *chrome;
} replay_options;

static void replay_options_clear(replay_options *options) {
    cellar_flight_options_clear(&options->flight);
    g_strfreev(options->layers_off);
    g_free(options->chrome);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(replay_options, replay_options_clear)

static bool parse_options(replay_options *options, int *argc, char ***argv) {
    const GOptionEntry entries[] = {
        {"no-layer", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->layers_off,
         "Keep a trigger layer off; may be repeated", "NAME"},
        {"chrome", 0, 0, G_OPTION_ARG_FILENAME, &options->chrome,
         "Write the timeline as JSON for Perfetto", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    const cellar_cli_usage usage = {
        .command = "replay",
        .arguments = "TRACE",
        .summary = "Fly a trace again, without its cooked world, and report how it went.\n"
                   "An option asks \"what if\": one that is left out is as in the trace, whatever "
                   "its default below.",
        .example = "cellar replay drive.trace --memory 128M --chrome drive.json",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = entries,
    };
    return cellar_flight_options_parse(&options->flight, &usage, argc, argv);
}

static bool is_same_file(const char *path, const char *other) {
    struct stat first;
    struct stat second;
    return other != NULL && stat(path, &first) == 0 && stat(other, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool asks_what_if(const replay_options *options) {
    const cellar_flight_options *flight = &options->flight;
    const cellar_stream_options *streaming = &flight->streaming;
    const bool changes_disk = flight->disk_rate != NULL || flight->disk_latency != NULL ||
                              flight->disk_faults != NULL || flight->seed != NULL ||
                              flight->realtime;
    return changes_disk || flight->route != NULL || options->layers_off != NULL ||
           streaming->layers != NULL || streaming->mounts != NULL || streaming->range_m != 0 ||
           cellar_settings_change_anything(&streaming->settings);
}

static void warn_of_limits(const cellar_recording *recording) {
    g_auto(GStrv) limits = cellar_recording_list_limits(recording);
    for (char **limit = limits; *limit != NULL; limit++) {
        cellar_cli_print_warning(*limit);
    }
}

static bool write_replayed_timeline(const GString *trace, const char *path, GError **error) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(trace->str, trace->len);
    g_autoptr(cellar_recording) replayed = cellar_recording_new("the replay", bytes, error);
    return replayed != NULL && cellar_perfetto_write(replayed, path, error);
}

/* Unless something is changed, the timeline is the recorded one, with a game's real timings. */
static bool replay(const cellar_recording *recording, const replay_options *options,
                   cellar_flight_log *log, GError **error) {
    const cellar_flight_desc desc = {
        .path = recording->name,
        .recording = recording,
        .layers_off = options->layers_off,
        .disk = recording->disk,
    };
    g_autoptr(GString) trace =
        options->chrome != NULL && asks_what_if(options) ? g_string_new(NULL) : NULL;
    if (!cellar_flight_run_as_asked(&desc, &options->flight, trace, log, error)) {
        return false;
    }
    if (trace != NULL) {
        return write_replayed_timeline(trace, options->chrome, error);
    }
    return options->chrome == NULL || cellar_perfetto_write(recording, options->chrome, error);
}

int cellar_command_replay(int argc, char **argv) {
    g_auto(replay_options) options = {0};
    if (!parse_options(&options, &argc, &argv)) {
        return CELLAR_EXIT_USAGE;
    }
    if (is_same_file(argv[1], options.chrome) || is_same_file(argv[1], options.flight.trace)) {
        return cellar_cli_usage_error("replay", "%s would be overwritten; name another output",
                                      argv[1]);
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(cellar_recording) recording = cellar_recording_load(argv[1], &error);
    if (recording == NULL) {
        return cellar_cli_fail(error, options.flight.json);
    }
    warn_of_limits(recording);

    g_auto(cellar_flight_log) log = {0};
    if (!replay(recording, &options, &log, &error)) {
        return cellar_cli_fail(error, options.flight.json);
    }
    cellar_flight_report_print(&log, options.flight.json);

    /* A script must not take the report on a part for one on the whole. */
    const int status = cellar_flight_report_judge(&log, options.flight.strict);
    return recording->is_whole ? status : CELLAR_EXIT_FAILED;
}
