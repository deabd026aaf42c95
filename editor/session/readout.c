#include "editor/session/readout.h"

/* Asking every cell of a huge cut for its reason would take several frames. */
enum { MAX_CELLS_ASKED = 1000 };

bool cellar_readout_is_empty(cellar_readout readout) {
    return readout.world == NULL && readout.snapshot == NULL;
}

cellar_world_info cellar_readout_describe(cellar_readout readout) {
    if (readout.snapshot != NULL) {
        return readout.snapshot->info;
    }
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(readout.world, &info);
    return info;
}

cellar_stats cellar_readout_stats(cellar_readout readout) {
    if (readout.snapshot != NULL) {
        return readout.snapshot->stats;
    }
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(readout.world, &stats);
    return stats;
}

cellar_layer_info cellar_readout_layer(cellar_readout readout, uint32_t index) {
    if (readout.snapshot != NULL) {
        return readout.snapshot->layers[index];
    }
    cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
    cellar_world_layer(readout.world, index, &layer);
    return layer;
}

cellar_level_stats cellar_readout_level(cellar_readout readout, uint32_t level) {
    if (readout.snapshot != NULL) {
        return readout.snapshot->levels[level];
    }
    cellar_level_stats stats = CELLAR_EMPTY(cellar_level_stats);
    cellar_world_level(readout.world, level, &stats);
    return stats;
}

bool cellar_readout_layer_is_always(cellar_readout readout, uint32_t index) {
    return cellar_readout_layer(readout, index).strategy == CELLAR_STRATEGY_ALWAYS;
}

bool cellar_readout_viewer(cellar_readout readout, uint32_t index, cellar_viewer_info *out) {
    if (readout.snapshot == NULL) {
        *out = CELLAR_EMPTY(cellar_viewer_info);
        return cellar_world_viewer(readout.world, index, out) == CELLAR_OK;
    }
    if (index >= readout.snapshot->viewer_count) {
        return false;
    }
    *out = readout.snapshot->viewers[index];
    return true;
}

bool cellar_readout_cell(cellar_readout readout, cellar_cell_id id, cellar_cell_info *out) {
    if (readout.snapshot == NULL) {
        *out = CELLAR_EMPTY(cellar_cell_info);
        return cellar_world_cell(readout.world, id, out) == CELLAR_OK;
    }
    const cellar_cell_info *cell = cellar_snapshot_cell(readout.snapshot, id);
    if (cell == NULL) {
        return false;
    }
    *out = *cell;
    return true;
}

void cellar_readout_visit(cellar_readout readout, cellar_cell_visitor *visit, void *user) {
    if (readout.snapshot != NULL) {
        cellar_snapshot_visit(readout.snapshot, visit, user);
    } else {
        cellar_world_visit(readout.world, visit, user);
    }
}

static bool add_root(void *user, const cellar_cell_info *root) {
    cellar_contents *contents = user;
    contents->has_triangles |= root->triangles > 0;
    contents->has_splats |= root->splats > 0;
    return false;
}

/* The roots may have left out what is too small to see from afar. */
cellar_contents cellar_readout_contents(cellar_readout readout) {
    const cellar_stats stats = cellar_readout_stats(readout);
    cellar_contents contents = {stats.triangles > 0, stats.splats > 0};
    cellar_readout_visit(readout, add_root, &contents);
    contents.has_triangles |= !contents.has_splats;
    return contents;
}

static bool take_limit(const cellar_cell_info *cell, cellar_reason *out) {
    *out = cell->reason;
    return cell->drawn &&
           (cell->reason == CELLAR_REASON_MEMORY || cell->reason == CELLAR_REASON_TRIANGLES ||
            cell->reason == CELLAR_REASON_SPLATS);
}

static bool find_limit_in_world(const cellar_world *world, cellar_reason *out) {
    const cellar_draws *draws = cellar_world_draws(world);
    const uint32_t step = 1 + draws->cell_count / MAX_CELLS_ASKED;
    for (uint32_t i = 0; i < draws->cell_count; i += step) {
        cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
        cellar_world_cell(
            world, CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i)->id, &cell);
        if (take_limit(&cell, out)) {
            return true;
        }
    }
    return false;
}

bool cellar_readout_find_limit(cellar_readout readout, cellar_reason *out) {
    if (readout.snapshot == NULL) {
        return find_limit_in_world(readout.world, out);
    }
    for (uint32_t i = 0; i < readout.snapshot->cell_count; i++) {
        if (take_limit(&readout.snapshot->cells[i], out)) {
            return true;
        }
    }
    return false;
}
