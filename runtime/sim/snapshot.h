/* What a running game last showed of its world, as plain data in the structs of cellar.h. */
#ifndef CELLAR_RUNTIME_SIM_SNAPSHOT_H
#define CELLAR_RUNTIME_SIM_SNAPSHOT_H

#include "formats/port_budgets.h"

#include <cellar.h>
#include <glib.h>

/* Its texts are valid UTF-8, its boxes finite, its enums in range, and each cell's layer and level
 * are below the counts in `info`. */
typedef struct cellar_snapshot {
    cellar_world_info info;
    cellar_stats stats;
    cellar_port_budgets budgets;
    const cellar_layer_info *layers;  /* info.layer_count */
    const cellar_level_stats *levels; /* info.level_count */
    const cellar_viewer_info *viewers;
    uint32_t viewer_count;
    /* The roots, and the cells that are planned, parents first. `child_count` counts only the
     * children that are here. `waiting_for`, `splats` and `active_entity_count` are 0. */
    const cellar_cell_info *cells;
    uint32_t cell_count;
    uint32_t omitted_cell_count; /* Planned, but past the port's limit. */
} cellar_snapshot;

/* NULL if it has no such cell. */
const cellar_cell_info *cellar_snapshot_cell(const cellar_snapshot *snapshot, cellar_cell_id id);

/* As cellar_world_visit(). */
void cellar_snapshot_visit(const cellar_snapshot *snapshot, cellar_cell_visitor *visit, void *user);

#endif
