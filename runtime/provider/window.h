/* A window on a provider's endless map: a catalog of the cells around some places. It has the roots
 * within the horizon and a margin, and below them the cells that look biggest, up to max_cells.
 * It depends on nothing but those places. Safe on any thread. */
#ifndef CELLAR_RUNTIME_PROVIDER_WINDOW_H
#define CELLAR_RUNTIME_PROVIDER_WINDOW_H

#include "runtime/catalog/catalog.h"

enum { CELLAR_WINDOW_NAME_BYTES = 72 };

typedef struct cellar_places {
    double points[2 * CELLAR_MAX_VIEWERS][3];
    uint32_t count;       /* Where the viewers are... */
    uint32_t ahead_count; /* ...and after those, where they are heading. These get only roots. */
} cellar_places;

typedef struct cellar_window_report {
    double slack_m;      /* A viewer that strays farther from the places needs a new window. */
    const char *problem; /* Of the first cell that was left out for its description, or NULL. */
    char problem_cell[CELLAR_WINDOW_NAME_BYTES];
} cellar_window_report;

/* Fills the zeroed `catalog`, in `arena`. CELLAR_ERROR_BUDGET means more roots than max_cells. */
cellar_result cellar_window_make(cellar_catalog *catalog, const cellar_origin *origin,
                                 const cellar_places *places, cellar_arena *arena,
                                 cellar_window_report *report);

/* A window of blank cells that is as big as any can be: to measure, or with `count` 0 to start. */
bool cellar_window_make_blank(cellar_catalog *catalog, const cellar_origin *origin, uint32_t count,
                              cellar_arena *arena);

/* Within this distance of a place, the window has all that is within the horizon. */
double cellar_window_margin_m(const cellar_provider *provider);

/* From the nearest place; infinite if there is none. */
double cellar_places_distance(const cellar_places *places, const double point[3]);

void cellar_window_name_cell(const cellar_provided_cell *cell, char name[CELLAR_WINDOW_NAME_BYTES]);

#endif
