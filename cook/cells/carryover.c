#include "cook/cells/carryover.h"

#include "cook/assets/keeping.h"
#include "cook/cells/ground.h"

cellar_carryover *cellar_carryover_new(void) {
    cellar_carryover *kept = g_new0(cellar_carryover, 1);
    kept->sheets = cellar_sheets_new();
    kept->shelf = cellar_shelf_new();
    return kept;
}

static void forget_terrain(cellar_carryover *kept) {
    g_clear_pointer(&kept->terrain, cellar_cell_unref);
    g_clear_pointer(&kept->terrain_report, cellar_report_free);
}

void cellar_carryover_free(cellar_carryover *kept) {
    forget_terrain(kept);
    cellar_shelf_free(kept->shelf);
    cellar_sheets_free(kept->sheets);
    cellar_assets_clear(&kept->assets);
    g_free(kept);
}

/* With the assets' kinds, which may come from their files. */
static cellar_hash hash_world(const cellar_context *context) {
    cellar_key key = cellar_key_begin("world");
    cellar_key_add_hash(&key, context->world_hash);
    for (uint32_t i = 0; i < context->world->asset_count; i++) {
        cellar_key_add_count(&key, context->world->assets[i].kind);
    }
    return cellar_key_finish(&key);
}

static void forget_assets(cellar_carryover *kept) {
    cellar_shelf_empty(kept->shelf);
    cellar_sheets_forget_items(kept->sheets);
    cellar_assets_clear(&kept->assets);
}

/* Their faults are reported when the graph asks for them. */
static void read_sheets_ahead(cellar_sheets *sheets, const cellar_context *context) {
    g_autoptr(cellar_report) unread = cellar_report_new();
    cellar_context own = *context;
    own.report = unread;
    if (cellar_sheets_read(sheets, &own)) {
        /* This hashes the files, which the receipt would do on one thread. */
        cellar_sheets_are_current(sheets, &own);
    }
}

typedef struct refreshing {
    const cellar_context *context;
    cellar_sheets *sheets;
    cellar_assets assets;
} refreshing;

static void cook_assets_or_read_sheets(void *data, size_t turn) {
    refreshing *job = data;
    if (turn == 0) {
        job->assets = cellar_assets_cook(job->context);
    } else {
        read_sheets_ahead(job->sheets, job->context);
    }
}

bool cellar_carryover_refresh_assets(cellar_carryover *kept, const cellar_context *context,
                                     bool reads_ahead) {
    const cellar_hash world_hash = hash_world(context);
    if (!cellar_hash_equal(world_hash, kept->world_hash)) {
        forget_assets(kept);
        cellar_sheets_forget_files(kept->sheets);
        kept->world_hash = world_hash;
    }

    context->progress->stage = "assets";
    refreshing job = {.context = context, .sheets = kept->sheets};
    cellar_jobs_for_each(context->jobs, reads_ahead ? 2 : 1, cook_assets_or_read_sheets, &job);
    cellar_assets assets = job.assets;
    if (cellar_progress_is_cancelled(context->progress)) {
        cellar_assets_clear(&assets);
        return false;
    }
    cellar_keeping_check_names(context, &assets);
    const cellar_assets_change change = cellar_assets_take_over(&kept->assets, &assets);
    if (change == CELLAR_ASSETS_REPLACED) {
        forget_assets(kept);
        kept->assets = assets;
    } else {
        cellar_assets_clear(&assets);
    }
    if (change == CELLAR_ASSETS_REPAINTED) {
        cellar_shelf_drop_parents(kept->shelf);
    }
    kept->assets_edition += change != CELLAR_ASSETS_SAME;
    return true;
}

static bool is_terrain_current(const cellar_carryover *kept, const cellar_context *context) {
    return kept->terrain != NULL &&
           cellar_hash_equal(kept->terrain_made_from, cellar_ground_inputs(context));
}

bool cellar_carryover_is_current(const cellar_carryover *kept, const cellar_context *context) {
    return cellar_sheets_are_current(kept->sheets, context) &&
           (context->world->terrain == NULL || is_terrain_current(kept, context));
}

cellar_cell *cellar_carryover_terrain(cellar_carryover *kept, const cellar_context *context,
                                      const char *layer_name) {
    if (!is_terrain_current(kept, context)) {
        forget_terrain(kept);
        kept->terrain_report = cellar_report_new();
        cellar_context own = *context;
        own.report = kept->terrain_report;
        kept->terrain = cellar_ground_build(&own, layer_name, &kept->terrain_made_from);
    }
    cellar_report_merge(context->report, kept->terrain_report);
    return kept->terrain;
}

static void keep_products(cellar_steps *steps, const cellar_cell *cell) {
    cellar_steps_keep(steps, cell->draw_list.product);
    cellar_steps_keep(steps, cell->play.product);
    cellar_steps_keep(steps, cell->colliders.product);
    for (uint32_t i = 0; cell->own_shape != NULL && i < cell->own_shape->part_count; i++) {
        cellar_steps_keep(steps, cell->own_shape->parts[i].mesh.product);
    }
    for (int slot = 0; cell->own_material != NULL && slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        cellar_steps_keep(steps, cell->own_material->textures[slot].product);
    }
}

static void mark_cells(const GPtrArray *cells, cellar_steps *steps, uint32_t mark) {
    for (guint i = 0; cells != NULL && i < cells->len; i++) {
        cellar_cell *cell = cells->pdata[i];
        cell->mark = mark;
        cell->built = 0;
        keep_products(steps, cell);
        mark_cells(cell->children, steps, mark);
    }
}

void cellar_carryover_settle(cellar_carryover *kept, cellar_steps *steps, const GPtrArray *roots) {
    mark_cells(roots, steps, ++kept->mark);
    cellar_shelf_sweep(kept->shelf, kept->mark);
    if (kept->terrain != NULL && kept->terrain->mark != kept->mark) {
        forget_terrain(kept);
    }
    cellar_steps_sweep(steps);
}
