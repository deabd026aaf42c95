/* The options that `fly` and `replay` share. */
#ifndef CELLAR_COOK_CLI_FLIGHT_OPTIONS_H
#define CELLAR_COOK_CLI_FLIGHT_OPTIONS_H

#include "cook/cli/cli.h"
#include "runtime/sim/flight.h"

/* Start from zero. What was not given stays so. */
typedef struct cellar_flight_options {
    cellar_stream_options streaming;
    char *route;
    char *disk_rate;
    char *disk_latency;
    char *disk_faults;
    char *seed;
    char *trace;
    char *listen;
    gboolean realtime;
    gboolean strict;
    gboolean json;
} cellar_flight_options;

/* cellar_cli_parse() with these options beside the usage's own. */
bool cellar_flight_options_parse(cellar_flight_options *options, const cellar_cli_usage *usage,
                                 int *argc, char ***argv);

/* Changes `disk` by those that were given. Returns the option that is wrong, or NULL. */
const char *cellar_flight_options_read_disk(const cellar_flight_options *options,
                                            cellar_disk_model *disk, GError **error);

/* `disk`, changed by options that have been parsed. */
cellar_disk_model cellar_flight_options_disk(const cellar_flight_options *options,
                                             cellar_disk_model disk);

void cellar_flight_options_clear(cellar_flight_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_flight_options, cellar_flight_options_clear)

#endif
