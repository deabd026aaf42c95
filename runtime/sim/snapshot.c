#include "runtime/sim/snapshot.h"

#include "runtime/sim/review.h"

#include <string.h>

/* Where a cell's family is among the cells; CELLAR_NO_INDEX if there is none. */
typedef struct kin {
    uint32_t first_child;
    uint32_t last_child;
    uint32_t next_sibling;
} kin;

typedef struct whole_snapshot {
    cellar_snapshot shown;
    GStringChunk *texts;
    GArray *layers;
    GArray *viewers;
    GArray *cells;
    GArray *kins;
    cellar_level_stats *levels;
    GHashTable *places; /* By a cell's id: its index, plus 1. */
} whole_snapshot;

static uint32_t find_place(const whole_snapshot *self, cellar_cell_id id) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(self->places, &id)) - 1;
}

const cellar_cell_info *cellar_snapshot_cell(const cellar_snapshot *snapshot, cellar_cell_id id) {
    const uint32_t place = find_place((const whole_snapshot *)snapshot, id);
    return place != CELLAR_NO_INDEX ? &snapshot->cells[place] : NULL;
}

static void visit_family(const whole_snapshot *self, uint32_t place, cellar_cell_visitor *visit,
                         void *user) {
    if (!visit(user, &self->shown.cells[place])) {
        return;
    }
    const kin *kins = (const void *)self->kins->data;
    for (uint32_t i = kins[place].first_child; i != CELLAR_NO_INDEX; i = kins[i].next_sibling) {
        visit_family(self, i, visit, user);
    }
}

void cellar_snapshot_visit(const cellar_snapshot *snapshot, cellar_cell_visitor *visit,
                           void *user) {
    for (uint32_t i = 0; i < snapshot->cell_count; i++) {
        if (snapshot->cells[i].parent == 0) {
            visit_family((const whole_snapshot *)snapshot, i, visit, user);
        }
    }
}

static const char *keep_text(whole_snapshot *self, const cellar_port_message *message) {
    g_autofree char *text = g_utf8_make_valid(message->text, (gssize)message->text_bytes);
    return g_string_chunk_insert(self->texts, text);
}

static cellar_stats make_stats(const cellar_port_world *world) {
    const cellar_trace_frame *figures = &world->figures;
    return (cellar_stats){
        .size = sizeof(cellar_stats),
        .has_picture = (figures->flags & CELLAR_TRACE_FRAME_HAS_PICTURE) != 0,
        .settled = (figures->flags & CELLAR_TRACE_FRAME_SETTLED) != 0,
        .coarse = (figures->flags & CELLAR_TRACE_FRAME_COARSE) != 0,
        .late = (figures->flags & CELLAR_TRACE_FRAME_LATE) != 0,
        .over_budget = (figures->flags & CELLAR_TRACE_FRAME_OVER_BUDGET) != 0,
        .play_ready = (figures->flags & CELLAR_TRACE_FRAME_PLAY_READY) != 0,
        .frame = world->frame,
        .memory_bytes = cellar_review_memory_bytes(figures),
        .fixed_bytes = figures->fixed_bytes,
        .mesh_bytes = figures->mesh_bytes,
        .texture_bytes = figures->texture_bytes,
        .data_bytes = figures->data_bytes,
        .in_flight_bytes = figures->in_flight_bytes,
        .cached_bytes = figures->cached_bytes,
        .memory_peak_bytes = world->memory_peak_bytes,
        .triangles = figures->triangles,
        .splats = figures->splats,
        .bytes_read = world->bytes_read,
        .loads = world->loads,
        .reloads = world->reloads,
        .splat_bytes = world->splat_bytes,
        .failures = world->failures,
        .active_entities = figures->active_entities,
        .cells_drawn = figures->cells_drawn,
        .cells_planned = world->cells_planned,
        .cells_loading = figures->cells_loading,
        .blobs_pending = figures->blobs_pending,
        .update_ms = MAX(figures->update_ms, 0),
    };
}

cellar_snapshot *cellar_snapshot_new(const cellar_port_message *world) {
    const cellar_port_world *record = &world->record.world;
    if (record->level_count > CELLAR_PORT_MAX_LEVELS) {
        return NULL;
    }
    whole_snapshot *self = g_new(whole_snapshot, 1);
    *self = (whole_snapshot){
        .shown.stats = make_stats(record),
        .texts = g_string_chunk_new(CELLAR_MESSAGE_BYTES),
        .layers = g_array_new(FALSE, FALSE, sizeof(cellar_layer_info)),
        .viewers = g_array_new(FALSE, FALSE, sizeof(cellar_viewer_info)),
        .cells = g_array_new(FALSE, FALSE, sizeof(cellar_cell_info)),
        .kins = g_array_new(FALSE, FALSE, sizeof(kin)),
        .levels = g_new(cellar_level_stats, record->level_count),
        .places = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
    for (uint32_t level = 0; level < record->level_count; level++) {
        self->levels[level] = CELLAR_EMPTY(cellar_level_stats);
    }

    cellar_world_info *info = &self->shown.info;
    *info = (cellar_world_info){
        .size = sizeof(*info),
        .generation = record->generation,
        .name = keep_text(self, world),
        .min_memory_bytes = record->min_memory_bytes,
        .level_count = record->level_count,
        .cell_count = record->cell_count,
        .changed_cell_count = record->changed_cell_count,
        .provisional = record->provisional != 0,
    };
    memcpy(info->bounds_min, record->bounds_min, sizeof(info->bounds_min));
    memcpy(info->bounds_max, record->bounds_max, sizeof(info->bounds_max));
    return &self->shown;
}

void cellar_snapshot_free(cellar_snapshot *snapshot) {
    whole_snapshot *self = (whole_snapshot *)snapshot;
    if (self != NULL) {
        g_string_chunk_free(self->texts);
        g_array_unref(self->layers);
        g_array_unref(self->viewers);
        g_array_unref(self->cells);
        g_array_unref(self->kins);
        g_free(self->levels);
        g_hash_table_unref(self->places);
        g_free(self);
    }
}

static bool take_budgets(whole_snapshot *self, const cellar_port_budgets *budgets) {
    for (int budget = 0; budget < CELLAR_PORT_BUDGET_COUNT; budget++) {
        if (budgets->values[budget] < 0) {
            return false;
        }
    }
    self->shown.budgets = *budgets;
    return true;
}

static bool take_viewer(whole_snapshot *self, const cellar_port_viewer *record) {
    if (self->viewers->len == CELLAR_PORT_MAX_VIEWERS || record->range_m < 0) {
        return false;
    }
    cellar_viewer_info viewer = CELLAR_STRUCT(cellar_viewer_info, .blind = record->blind != 0,
                                              .viewer = record->id, .range_m = record->range_m);
    memcpy(viewer.position, record->position, sizeof(viewer.position));
    memcpy(viewer.predicted, record->predicted, sizeof(viewer.predicted));
    g_array_append_val(self->viewers, viewer);
    return true;
}

static bool take_layer(whole_snapshot *self, const cellar_port_message *message) {
    const cellar_port_layer *record = &message->record.layer;
    if (self->layers->len == CELLAR_PORT_MAX_LAYERS || record->strategy > CELLAR_STRATEGY_TRIGGER) {
        return false;
    }
    cellar_layer_info layer = {
        .size = sizeof(layer),
        .strategy = (cellar_strategy)record->strategy,
        .name = keep_text(self, message),
        .range_m = record->range_m,
        .draw_distance_m = record->draw_distance_m,
        .triggered = record->triggered != 0,
        .hidden = record->hidden != 0,
        .drawn = record->drawn != 0,
        .cell_count = record->cell_count,
    };
    memcpy(layer.volume_min, record->volume_min, sizeof(layer.volume_min));
    memcpy(layer.volume_max, record->volume_max, sizeof(layer.volume_max));
    g_array_append_val(self->layers, layer);
    return true;
}

static cellar_cell_info make_cell(const cellar_port_message *message) {
    const cellar_port_cell *record = &message->record.cell;
    cellar_cell_info cell = {
        .size = sizeof(cell),
        .level = record->level,
        .id = record->id,
        .parent = record->parent,
        .layer = record->layer,
        .name_id = record->name_id,
        .error_m = record->error_m,
        .error_px = record->error_px,
        .triangles = record->triangles,
        .splats = record->splats,
        .bytes = record->bytes,
        .state = (cellar_cell_state)record->state,
        .reason = (cellar_reason)record->reason,
        .entity_count = record->entity_count,
        .drawn = (record->flags & CELLAR_PORT_CELL_DRAWN) != 0,
        .has_play = (record->flags & CELLAR_PORT_CELL_HAS_PLAY) != 0,
        .active = (record->flags & CELLAR_PORT_CELL_ACTIVE) != 0,
        .due = (record->flags & CELLAR_PORT_CELL_DUE) != 0,
        .distance_m = record->distance_m,
        .changed = (record->flags & CELLAR_PORT_CELL_CHANGED) != 0,
        .proxy = (record->flags & CELLAR_PORT_CELL_PROXY) != 0,
        .sole_bytes = record->sole_bytes,
    };
    memcpy(cell.bounds_min, record->bounds_min, sizeof(cell.bounds_min));
    memcpy(cell.bounds_max, record->bounds_max, sizeof(cell.bounds_max));

    /* It ends at a flaw, such as a letter that was cut in two. */
    const char *end = NULL;
    g_utf8_validate_len(message->text, MIN(message->text_bytes, sizeof(cell.name) - 1), &end);
    memcpy(cell.name, message->text, (size_t)(end - message->text));
    return cell;
}

/* A child is of a lower level than its parent, which bounds the depth of a walk. */
static bool cell_fits(const whole_snapshot *self, const cellar_port_cell *cell) {
    const uint32_t parent = find_place(self, cell->parent);
    const bool has_place =
        parent == CELLAR_NO_INDEX
            ? cell->parent == 0
            : cell->level < g_array_index(self->cells, cellar_cell_info, parent).level;
    return has_place && self->cells->len < CELLAR_PORT_MAX_CELLS && cell->id != 0 &&
           find_place(self, cell->id) == CELLAR_NO_INDEX && cell->layer < self->layers->len &&
           cell->level < self->shown.info.level_count && cell->state <= CELLAR_CELL_FAILED &&
           cell->reason <= CELLAR_REASON_REFINED;
}

static void adopt(whole_snapshot *self, uint32_t parent, uint32_t child) {
    kin *family = &g_array_index(self->kins, kin, parent);
    if (family->first_child == CELLAR_NO_INDEX) {
        family->first_child = child;
    } else {
        g_array_index(self->kins, kin, family->last_child).next_sibling = child;
    }
    family->last_child = child;
    g_array_index(self->cells, cellar_cell_info, parent).child_count++;
}

static void count_in_level(cellar_level_stats *level, const cellar_cell_info *cell) {
    if (cell->state == CELLAR_CELL_UNLOADED) {
        return;
    }
    level->cells_planned++;
    if (cell->state == CELLAR_CELL_RESIDENT) {
        level->cells_resident++;
        level->bytes += cell->sole_bytes;
    } else {
        level->cells_loading++;
    }
    if (cell->drawn) {
        level->cells_drawn++;
        level->triangles += cell->triangles;
        level->splats += cell->splats;
    }
}

static bool take_cell(whole_snapshot *self, const cellar_port_message *message) {
    if (!cell_fits(self, &message->record.cell)) {
        return false;
    }
    const cellar_cell_info cell = make_cell(message);
    const kin alone = {CELLAR_NO_INDEX, CELLAR_NO_INDEX, CELLAR_NO_INDEX};
    g_array_append_val(self->cells, cell);
    g_array_append_val(self->kins, alone);
    g_hash_table_insert(self->places, g_memdup2(&cell.id, sizeof(cell.id)),
                        GUINT_TO_POINTER(self->cells->len));
    if (cell.parent != 0) {
        adopt(self, find_place(self, cell.parent), self->cells->len - 1);
    }
    count_in_level(&self->levels[cell.level], &cell);
    return true;
}

static void finish(whole_snapshot *self, uint64_t omitted_count) {
    cellar_snapshot *shown = &self->shown;
    shown->layers = (const void *)self->layers->data;
    shown->info.layer_count = self->layers->len;
    shown->levels = self->levels;
    shown->viewers = (const void *)self->viewers->data;
    shown->viewer_count = self->viewers->len;
    shown->cells = (const void *)self->cells->data;
    shown->cell_count = self->cells->len;
    shown->omitted_cell_count = (uint32_t)MIN(omitted_count, UINT32_MAX);
}

bool cellar_snapshot_take(cellar_snapshot *snapshot, const cellar_port_message *message) {
    whole_snapshot *self = (whole_snapshot *)snapshot;
    switch (message->kind) {
    case CELLAR_PORT_BUDGETS:
        return take_budgets(self, &message->record.budgets);
    case CELLAR_PORT_VIEWER:
        return take_viewer(self, &message->record.viewer);
    case CELLAR_PORT_LAYER:
        return take_layer(self, message);
    case CELLAR_PORT_CELL:
        return take_cell(self, message);
    case CELLAR_PORT_END:
        finish(self, message->record.number);
        return true;
    default:
        return true;
    }
}
