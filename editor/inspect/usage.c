#include "editor/inspect/usage.h"

#include "preview/vector.h"

enum { STEP_US = 2000, CELLS_PER_LOOK = 128 };

struct cellar_usage {
    CellarWorkspace *workspace;
    uint64_t asset_id;
    guint limit;
    void (*done)(gpointer data);
    gpointer data;
    cellar_camera camera;
    uint32_t next_cell;
    cellar_uses uses;
    guint step_id;
};

static bool is_better(const cellar_use *a, const cellar_use *b) {
    return a->level != b->level ? a->level < b->level : a->distance_m < b->distance_m;
}

static void consider(cellar_usage *usage, const cellar_world *world, cellar_cell_id id) {
    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    cellar_world_cell(world, id, &cell);
    const cellar_use use = {
        id, cell.level,
        cellar_dvec_distance_to_box(usage->camera.position, cell.bounds_min, cell.bounds_max)};

    GArray *best = usage->uses.best;
    guint place = best->len;
    while (place > 0 && is_better(&use, &g_array_index(best, cellar_use, place - 1))) {
        place--;
    }
    g_array_insert_val(best, place, use);
    g_array_set_size(best, MIN(best->len, usage->limit));
    usage->uses.total++;
}

static gboolean step(gpointer data) {
    cellar_usage *usage = data;
    const cellar_world *world = cellar_workspace_get_world(usage->workspace);
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    if (info.generation != usage->uses.generation) {
        usage->next_cell = 0;
        usage->uses.generation = info.generation;
        usage->uses.total = 0;
        g_array_set_size(usage->uses.best, 0);
    }

    const gint64 end_us = g_get_monotonic_time() + STEP_US;
    for (; usage->next_cell < info.cell_count; usage->next_cell += CELLS_PER_LOOK) {
        if (g_get_monotonic_time() >= end_us) {
            return G_SOURCE_CONTINUE;
        }
        cellar_cell_id cells[CELLS_PER_LOOK];
        const uint32_t count =
            cellar_asset_cells(world, usage->asset_id, usage->next_cell, cells, CELLS_PER_LOOK);
        for (uint32_t i = 0; i < count; i++) {
            consider(usage, world, cells[i]);
        }
    }
    usage->step_id = 0;
    usage->done(usage->data);
    return G_SOURCE_REMOVE;
}

cellar_usage *cellar_usage_start(CellarWorkspace *workspace, uint64_t asset_id, guint limit,
                                 void (*done)(gpointer data), gpointer data) {
    cellar_usage *usage = g_new(cellar_usage, 1);
    *usage = (cellar_usage){
        .workspace = workspace,
        .asset_id = asset_id,
        .limit = limit,
        .done = done,
        .data = data,
        .camera = cellar_viewpoint_get_camera(cellar_workspace_get_viewpoint(workspace)),
        .uses.best = g_array_new(FALSE, FALSE, sizeof(cellar_use)),
        /* Not as an idle, which frames that follow each other closely would starve. */
        .step_id = g_timeout_add(1, step, usage),
    };
    return usage;
}

void cellar_usage_free(cellar_usage *usage) {
    g_clear_handle_id(&usage->step_id, g_source_remove);
    g_array_unref(usage->uses.best);
    g_free(usage);
}

const cellar_uses *cellar_usage_get(const cellar_usage *usage) {
    return usage->step_id == 0 ? &usage->uses : NULL;
}
