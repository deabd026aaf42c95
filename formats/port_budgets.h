/* The budgets that a game's debug port shows, and lets a watcher change. */
#ifndef CELLAR_FORMATS_PORT_BUDGETS_H
#define CELLAR_FORMATS_PORT_BUDGETS_H

#include <stdint.h>

typedef enum cellar_port_budget {
    CELLAR_PORT_BUDGET_MEMORY_BYTES,
    CELLAR_PORT_BUDGET_TRIANGLES,
    CELLAR_PORT_BUDGET_SPLATS,
    CELLAR_PORT_BUDGET_PIXEL_ERROR,
    CELLAR_PORT_BUDGET_BYTES_PER_SECOND, /* 0: no limit. */
    CELLAR_PORT_BUDGET_UPDATE_MS, /* In place of the update's `budget_ms`, until it is set to 0. */
    CELLAR_PORT_BUDGET_RANGE_M,   /* The first viewer's. A change is to that of each viewer. */
    CELLAR_PORT_BUDGET_HARMONICS, /* The highest degree that is read, from 0 to 3. */
    CELLAR_PORT_BUDGET_FILL,      /* 1 if the budgets are targets, and 0 if they are limits. */
    CELLAR_PORT_BUDGET_COUNT,
} cellar_port_budget;

typedef struct cellar_port_budgets {
    double values[CELLAR_PORT_BUDGET_COUNT];
} cellar_port_budgets;

#endif
