/* A route as CSV: t, x, y and z, and optionally viewer and tx, ty and tz. */
#ifndef CELLAR_COOK_CLI_ROUTE_FILE_H
#define CELLAR_COOK_CLI_ROUTE_FILE_H

#include "runtime/sim/route.h"

/* The caller owns the route. On failure the error has a line for each fault. Prints warnings. */
cellar_route *cellar_route_file_read(const char *path, GError **error);

#endif
