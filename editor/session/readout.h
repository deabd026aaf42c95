/* What the map and the budgets ask about streaming, answered alike by the editor's own world and by
 * the snapshot of an attached game. Each call is that of cellar.h. No GTK. */
#ifndef CELLAR_EDITOR_SESSION_READOUT_H
#define CELLAR_EDITOR_SESSION_READOUT_H

#include "runtime/sim/snapshot.h"

/* At most one is set, and it is borrowed. */
typedef struct cellar_readout {
    const cellar_world *world;
    const cellar_snapshot *snapshot;
} cellar_readout;

/* Nothing else may be asked of one that is. */
bool cellar_readout_is_empty(cellar_readout readout);

cellar_world_info cellar_readout_describe(cellar_readout readout);
cellar_stats cellar_readout_stats(cellar_readout readout);

/* The index must be below the count in the description. */
cellar_layer_info cellar_readout_layer(cellar_readout readout, uint32_t index);
cellar_level_stats cellar_readout_level(cellar_readout readout, uint32_t level);
bool cellar_readout_layer_is_always(cellar_readout readout, uint32_t index);

/* Both are false if there is none such. */
bool cellar_readout_viewer(cellar_readout readout, uint32_t index, cellar_viewer_info *out);
bool cellar_readout_cell(cellar_readout readout, cellar_cell_id id, cellar_cell_info *out);

void cellar_readout_visit(cellar_readout readout, cellar_cell_visitor *visit, void *user);

/* What the world is drawn with, so that a panel can leave out the other's figures. One with neither
 * counts as having triangles. */
typedef struct cellar_contents {
    bool has_triangles;
    bool has_splats;
} cellar_contents;

cellar_contents cellar_readout_contents(cellar_readout readout);

/* The budget that a drawn cell gives as its reason, if any does. */
bool cellar_readout_find_limit(cellar_readout readout, cellar_reason *out);

#endif
