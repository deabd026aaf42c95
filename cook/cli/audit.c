/* cellar audit: finds a cooked world's worst spot, and the speed that is safe in it. */
#include "cook/cli/audit_picture.h"
#include "cook/cli/audit_report.h"
#include "cook/cli/commands.h"
#include "cook/cli/flight_options.h"
#include "cook/cli/progress.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { PROGRESS_STEPS = 1000 };

/* Room for a script that multiplies the safe speed of a world in which nothing can be late. */
static const double MAX_SPEED_M_PER_S = 1000 * CELLAR_AUDIT_TOP_SPEED_M_PER_S;

typedef struct audit_options {
    cellar_flight_options flight; /* Only the streaming options, the disk and `json`. */
    char *speed;
    char *route_out;
    char *map;
} audit_options;

static void audit_options_clear(audit_options *options) {
    cellar_flight_options_clear(&options->flight);
    g_free(options->speed);
    g_free(options->route_out);
    g_free(options->map);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(audit_options, audit_options_clear)

static bool read_values(const audit_options *options, cellar_audit_desc *desc) {
    g_autofree char *map = options->map != NULL ? g_ascii_strdown(options->map, -1) : NULL;
    if (map != NULL && !g_str_has_suffix(map, ".png")) {
        cellar_cli_usage_error("audit", "--map: the map is a PNG, so its name must end in .png");
        return false;
    }

    g_autoptr(GError) error = NULL;
    const char *wrong = cellar_flight_options_read_disk(&options->flight, &desc->disk, &error);
    if (wrong == NULL && options->speed != NULL &&
        !cellar_parse_number(options->speed, 0, MAX_SPEED_M_PER_S, &desc->speed_m_per_s, &error)) {
        wrong = "--speed";
    }
    if (wrong != NULL) {
        cellar_cli_usage_error("audit", "%s: %s", wrong, error->message);
    }
    return wrong == NULL;
}

static bool parse(audit_options *options, cellar_audit_desc *desc, int *argc, char ***argv) {
    const GOptionEntry entries[] = {
        {"disk-rate", 0, 0, G_OPTION_ARG_STRING, &options->flight.disk_rate,
         "What the modelled disk reads in a second (default: 200M)", "SIZE"},
        {"disk-latency", 0, 0, G_OPTION_ARG_STRING, &options->flight.disk_latency,
         "The modelled disk's delay before each read (default: 1)", "MS"},
        {"speed", 0, 0, G_OPTION_ARG_STRING, &options->speed,
         "Exit with 1 unless this speed is safe", "M_PER_S"},
        {"route-out", 0, 0, G_OPTION_ARG_FILENAME, &options->route_out,
         "Write a route that is late, for `cellar fly`", "FILE"},
        {"map", 0, 0, G_OPTION_ARG_FILENAME, &options->map, "Draw the heat map", "FILE.png"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->flight.json, "Report as JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const cellar_cli_usage usage = {
        .command = "audit",
        .arguments = "COOKED",
        .summary = "Find the spot that asks the most of the budgets, and the speed at which "
                   "nothing is late.\nExit with 1 if memory cannot hold the range, or --speed is "
                   "not safe.",
        .example =
            "cellar audit valley.cooked --memory 256M --disk-rate 10M --speed 40 --map heat.png",
        .min_arguments = 1,
        .max_arguments = 1,
        .group = cellar_stream_options_group(&options->flight.streaming),
    };
    g_option_group_add_entries(usage.group, entries);
    return cellar_cli_parse(&usage, argc, argv) && read_values(options, desc);
}

static bool note_progress(void *user, double share, const char *stage) {
    cellar_progress *progress = user;
    progress->done = (uint64_t)(share * PROGRESS_STEPS);
    progress->stage = stage;
    return true;
}

static cellar_audit *run_with_progress(cellar_audit_desc desc, GError **error) {
    cellar_progress progress = {.total = PROGRESS_STEPS};
    desc.progress = note_progress;
    desc.user = &progress;
    cellar_progress_display *display = cellar_progress_display_start(&progress, false);
    cellar_audit *audit = cellar_audit_run(&desc, error);
    cellar_progress_display_stop(display);
    return audit;
}

/* In place, since the path may be that of a pipe. */
static bool write_file(const char *path, const char *what, const void *bytes, size_t size,
                       GError **error) {
    FILE *file = fopen(path, "wb");
    bool is_written = file != NULL && fwrite(bytes, 1, size, file) == size;
    is_written = file != NULL && fclose(file) == 0 && is_written;
    if (!is_written) {
        const int failure = errno;
        g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(failure),
                    "%s: the %s cannot be written: %s; name another place", path, what,
                    g_strerror(failure));
    }
    return is_written;
}

static bool write_route(const char *path, const cellar_audit *audit, GError **error) {
    g_autoptr(cellar_route) rest = cellar_route_new();
    if (audit->route == NULL) {
        cellar_route_key key = {0};
        memcpy(key.position, audit->worst.position, sizeof(key.position));
        cellar_route_add(rest, "", &key);
        cellar_cli_print_warning("nothing can be late, so the route only rests at the worst spot");
    }
    g_autofree char *text = cellar_route_format(audit->route != NULL ? audit->route : rest);
    return write_file(path, "route", text, strlen(text), error);
}

static bool write_map(const char *path, const cellar_audit *audit, GError **error) {
    g_autoptr(GByteArray) png = cellar_audit_picture_draw(audit);
    return write_file(path, "map", png->data, png->len, error);
}

int cellar_command_audit(int argc, char **argv) {
    g_auto(audit_options) options = {0};
    cellar_audit_desc desc = {.options = &options.flight.streaming,
                              .disk = CELLAR_DISK_DEFAULT_MODEL};
    if (!parse(&options, &desc, &argc, &argv)) {
        return CELLAR_EXIT_USAGE;
    }
    desc.path = argv[1];

    g_autoptr(GError) error = NULL;
    if (!cellar_check_cooked_argument(desc.path, &error)) {
        return cellar_cli_fail(error, options.flight.json);
    }
    g_autoptr(cellar_audit) audit = run_with_progress(desc, &error);
    if (audit == NULL ||
        (options.route_out != NULL && !write_route(options.route_out, audit, &error)) ||
        (options.map != NULL && !write_map(options.map, audit, &error))) {
        return cellar_cli_fail(error, options.flight.json);
    }
    cellar_audit_report_print(&desc, audit, options.flight.json);
    return audit->ok ? CELLAR_EXIT_DONE : CELLAR_EXIT_FAILED;
}
