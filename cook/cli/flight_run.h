/* A flight with the files that its options name: the route in, and the trace out. */
#ifndef CELLAR_COOK_CLI_FLIGHT_RUN_H
#define CELLAR_COOK_CLI_FLIGHT_RUN_H

#include "cook/cli/flight_options.h"

/* Runs `base` as changed by `options`. The flight's trace is also appended to `copy`, if given.
 * Clear `log` afterwards, even on failure. */
bool cellar_flight_run_as_asked(const cellar_flight_desc *base,
                                const cellar_flight_options *options, GString *copy,
                                cellar_flight_log *log, GError **error);

#endif
