/* Looks for the cells that need an asset, in steps that leave the main loop free. It keeps the
 * finest and, among those, the nearest to the camera. */
#ifndef CELLAR_EDITOR_INSPECT_USAGE_H
#define CELLAR_EDITOR_INSPECT_USAGE_H

#include "editor/session/workspace.h"

typedef struct cellar_use {
    cellar_cell_id cell;
    uint32_t level;
    double distance_m;
} cellar_use;

typedef struct cellar_uses {
    uint32_t generation; /* To which the cells' ids belong. */
    uint32_t total;
    GArray *best; /* cellar_use */
} cellar_uses;

typedef struct cellar_usage cellar_usage;

/* `done` is called once, from the main loop, and may free the search. The search must be freed
 * when the world closes. */
cellar_usage *cellar_usage_start(CellarWorkspace *workspace, uint64_t asset_id, guint limit,
                                 void (*done)(gpointer data), gpointer data);
void cellar_usage_free(cellar_usage *usage);

/* NULL until it is done. */
const cellar_uses *cellar_usage_get(const cellar_usage *usage);

#endif
