/* A route: where each of some viewers is, and looks, at any time. */
#ifndef CELLAR_RUNTIME_SIM_ROUTE_H
#define CELLAR_RUNTIME_SIM_ROUTE_H

#include <cellar.h>
#include <glib.h>

/* A longer flight is more likely a column of timestamps in the wrong unit. */
enum { CELLAR_ROUTE_MAX_HOURS = 24 };

typedef struct cellar_route_key {
    double time_s;
    double position[3];
    double target[3];
    bool has_target; /* Otherwise the viewer looks ahead. */
} cellar_route_key;

typedef struct cellar_route cellar_route;

cellar_route *cellar_route_new(void);
void cellar_route_free(cellar_route *route);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_route, cellar_route_free)

/* A new name is a new viewer. Two keys at one time are a teleport. Returns false, and adds nothing,
 * if the key is earlier than that viewer's last. */
bool cellar_route_add(cellar_route *route, const char *viewer, const cellar_route_key *key);

/* Adds a row of a file to the route that `user` is, within a flight's limits. `target` may be NULL.
 * Returns NULL, or why the row was refused, which the caller frees. */
char *cellar_route_take_row(void *user, const char *viewer, double time_s, const double position[3],
                            const double *target);

/* As CSV, with the viewers numbered from 1. The caller frees it. */
char *cellar_route_format(const cellar_route *route);

/* A lap around the world's middle that ends above it. */
cellar_route *cellar_route_tour(const cellar_world *world);

uint32_t cellar_route_viewer_count(const cellar_route *route);

/* One viewer's keys, in order. Valid until the next is added. */
const cellar_route_key *cellar_route_keys(const cellar_route *route, uint32_t viewer,
                                          uint32_t *count);

/* From the earliest key to the latest. */
double cellar_route_duration_s(const cellar_route *route);

/* The pose `at_s` after the earliest key, flagged if there was a teleport after `since_s`. Before
 * and after its own keys, a viewer stands still. */
cellar_pose cellar_route_pose(const cellar_route *route, uint32_t viewer, double since_s,
                              double at_s);

#endif
