/* The rows of a route's CSV: t, x, y and z, and optionally viewer and tx, ty and tz. */
#ifndef CELLAR_COOK_WORLD_ROUTE_TABLE_H
#define CELLAR_COOK_WORLD_ROUTE_TABLE_H

#include <glib.h>
#include <stdbool.h>

/* `target` is NULL for a viewer that looks ahead. Returns NULL, or what is wrong with the row and
 * what to do, which the reader frees. */
typedef char *cellar_route_row_taker(void *user, const char *viewer, double time_s,
                                     const double position[3], const double *target);

/* On failure the error has a line for each fault. Either way the caller owns the warnings, which
 * are NULL if the file cannot be read. */
bool cellar_route_table_read(const char *path, cellar_route_row_taker *take, void *user,
                             GStrv *warnings, GError **error);

#endif
