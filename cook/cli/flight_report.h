/* A flight's log on standard output. */
#ifndef CELLAR_COOK_CLI_FLIGHT_REPORT_H
#define CELLAR_COOK_CLI_FLIGHT_REPORT_H

#include "runtime/sim/flight.h"

void cellar_flight_report_print(const cellar_flight_log *log, bool json);

/* The exit status. With `strict`, trouble fails the flight, with a message. */
int cellar_flight_report_judge(const cellar_flight_log *log, bool strict);

#endif
