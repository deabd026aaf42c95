/* What a running game last showed of its world, as plain data in the structs of cellar.h. */
#ifndef CELLAR_RUNTIME_SIM_SNAPSHOT_H
#define CELLAR_RUNTIME_SIM_SNAPSHOT_H

#include "formats/port.h"

#include <cellar.h>
#include <glib.h>

/* Its texts are valid UTF-8, its boxes finite, its enums in range, and each cell's layer and level
 * are below the counts in `info`. */
typedef struct cellar_snapshot {
    cellar_world_info info; /* Without the counts of materials and assets. */
    cellar_stats stats;     /* Up to `update_ms`. */
    cellar_port_budgets budgets;
    const cellar_layer_info *layers;  /* info.layer_count */
    const cellar_level_stats *levels; /* info.level_count */
    const cellar_viewer_info *viewers;
    uint32_t viewer_count;
    /* The roots, and the cells that are planned, parents first. `child_count` counts only the
     * children that are here. `viewer`, `waiting_for` and `active_entity_count` are 0. */
    const cellar_cell_info *cells;
    uint32_t cell_count;
    uint32_t omitted_cell_count; /* Planned, but past the port's limit. */
} cellar_snapshot;

/* NULL if it has no such cell. */
const cellar_cell_info *cellar_snapshot_cell(const cellar_snapshot *snapshot, cellar_cell_id id);

/* As cellar_world_visit(). */
void cellar_snapshot_visit(const cellar_snapshot *snapshot, cellar_cell_visitor *visit, void *user);

/* A snapshot is made from its messages: CELLAR_PORT_WORLD, and then the others in their order. It
 * may be read once it has taken CELLAR_PORT_END. NULL and false mean that a message is unsound. */
cellar_snapshot *cellar_snapshot_new(const cellar_port_message *world);
bool cellar_snapshot_take(cellar_snapshot *snapshot, const cellar_port_message *message);
void cellar_snapshot_free(cellar_snapshot *snapshot);

#endif
