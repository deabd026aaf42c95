#include "cook/pack/manifest.h"

#include "cook/pack/amender.h"
#include "cook/pack/closure.h"
#include "cook/pack/movables.h"

#include <string.h>

enum { PREFETCHED_CELLS = 16 };

static const uint32_t STRATEGIES[] = {
    [CELLAR_SOURCE_STREAM_GRID] = CELLAR_LAYER_RECORD_GRID,
    [CELLAR_SOURCE_STREAM_ALWAYS] = CELLAR_LAYER_RECORD_ALWAYS,
    [CELLAR_SOURCE_STREAM_ZONE] = CELLAR_LAYER_RECORD_ZONE,
    [CELLAR_SOURCE_STREAM_TRIGGER] = CELLAR_LAYER_RECORD_TRIGGER,
};

static const uint16_t ASSET_KINDS[] = {
    [CELLAR_SOURCE_MODEL] = CELLAR_ASSET_RECORD_MODEL,
    [CELLAR_SOURCE_SPLATS] = CELLAR_ASSET_RECORD_SPLATS,
    [CELLAR_SOURCE_DATA] = CELLAR_ASSET_RECORD_DATA,
};

typedef struct describer {
    const cellar_graph *graph;
    cellar_tables *tables;
    const cellar_cell_record *last_cells; /* Of the manifest that the tables made before. */
    uint32_t number;
    GArray *list; /* Scratch, like the next. */
    GArray *second_list;
} describer;

static cellar_bounds or_point(cellar_bounds bounds) {
    return cellar_bounds_is_empty(&bounds) ? (cellar_bounds){0} : bounds;
}

static cellar_asset_record describe_asset(const describer *self, const cellar_asset *asset) {
    cellar_asset_record record = {
        .id = asset->source->id,
        .bounds = CELLAR_BOUNDS_EMPTY,
        .placements = asset->placements,
        .data_bytes = asset->data_bytes,
        .name = cellar_tables_add_text(self->tables, asset->source->name),
        .kind = ASSET_KINDS[asset->source->kind],
        .flags = asset->source->dynamic ? CELLAR_ASSET_RECORD_DYNAMIC : 0,
    };
    for (uint32_t i = 0; i < asset->recipe.node_count; i++) {
        const cellar_recipe_node *node = &asset->recipe.nodes[i];
        if (node->model != CELLAR_NO_INDEX) {
            const cellar_model *model = asset->models[node->model];
            const cellar_bounds bounds = cellar_bounds_transform(&model->bounds, &node->matrix);
            cellar_bounds_add(&record.bounds, &bounds);
            record.triangles += model->triangles;
        }
    }
    record.bounds = or_point(record.bounds);
    cellar_closure_of_asset(self->tables->layout, asset, self->list);
    record.blobs = cellar_tables_add_list(self->tables, self->list);
    record.fixtures = cellar_movables_add_fixtures(self->tables, asset);
    return record;
}

static gint compare_assets(gconstpointer a, gconstpointer b) {
    const uint64_t first = (*(const cellar_asset *const *)a)->source->id;
    const uint64_t second = (*(const cellar_asset *const *)b)->source->id;
    return (first > second) - (first < second);
}

static cellar_range describe_needs(const describer *self, const cellar_source_asset *source) {
    const cellar_manifest so_far = cellar_tables_view(self->tables);
    g_array_set_size(self->list, 0);
    for (uint32_t i = 0; i < source->need_count; i++) {
        const uint64_t id = self->graph->assets.at[source->needs[i]].source->id;
        const uint32_t need = cellar_manifest_find_asset(&so_far, id);
        if (need != CELLAR_NO_INDEX) {
            g_array_append_val(self->list, need);
        }
    }
    return cellar_tables_add_list(self->tables, self->list);
}

static void recount_assets(const describer *self) {
    const cellar_manifest so_far = cellar_tables_view(self->tables);
    for (uint32_t i = 0; i < self->graph->assets.count; i++) {
        const cellar_asset *asset = &self->graph->assets.at[i];
        const uint32_t index = cellar_manifest_find_asset(&so_far, asset->source->id);
        if (index != CELLAR_NO_INDEX) {
            g_array_index(self->tables->assets, cellar_asset_record, index).placements =
                asset->placements;
        }
    }
}

static void add_assets(const describer *self) {
    g_autoptr(GPtrArray) by_id = g_ptr_array_new();
    for (uint32_t i = 0; i < self->graph->assets.count; i++) {
        if (self->graph->assets.at[i].is_cooked) {
            g_ptr_array_add(by_id, &self->graph->assets.at[i]);
        }
    }
    g_ptr_array_sort(by_id, compare_assets);

    for (guint i = 0; i < by_id->len; i++) {
        const cellar_asset_record record = describe_asset(self, by_id->pdata[i]);
        g_array_append_val(self->tables->assets, record);
    }
    for (guint i = 0; i < by_id->len; i++) {
        const cellar_range needs =
            describe_needs(self, ((const cellar_asset *)by_id->pdata[i])->source);
        g_array_index(self->tables->assets, cellar_asset_record, i).needs = needs;
        const cellar_range nodes = cellar_movables_add_nodes(self->tables, by_id->pdata[i]);
        g_array_index(self->tables->assets, cellar_asset_record, i).nodes = nodes;
    }
}

static cellar_cell_record describe_cell(const describer *self, const cellar_cell *cell) {
    cellar_tables *tables = self->tables;
    cellar_cell_record record = {
        .id = cellar_hash_name(cell->name, strlen(cell->name)),
        .bounds = cell->bounds,
        .origin = {cell->origin[0], cell->origin[1], cell->origin[2]},
        .name = cellar_tables_add_text(tables, cell->name),
        .frame = cellar_tables_add_frame(tables, cell->frame),
        .level = (uint8_t)cell->level,
        .flags = cell->is_proxy || cell->has_swarm ? CELLAR_CELL_RECORD_PROXY : 0,
        .error_m = cell->error_m,
        .triangles = (uint32_t)MIN(cell->triangles, UINT32_MAX),
        .splats = (uint32_t)MIN(cell->splats, UINT32_MAX),
        .draw_list = cellar_pak_layout_find(tables->layout, cell->draw_list),
        .play = cellar_pak_layout_find(tables->layout, cell->play),
        .entities = cell->entities,
    };

    g_array_set_size(self->list, cell->shapes->len);
    for (guint i = 0; i < cell->shapes->len; i++) {
        const cellar_shape *shape = g_array_index(cell->shapes, cellar_shape_use, i).shape;
        g_array_index(self->list, uint32_t, i) = cellar_tables_add_geometry(tables, shape);
    }
    record.geometries = cellar_tables_add_list(tables, self->list);

    cellar_closure_of_cell(tables->layout, &self->graph->assets, cell, self->list,
                           self->second_list);
    record.closure = cellar_tables_add_list(tables, self->list);
    record.play_closure = cellar_tables_add_list(tables, self->second_list);
    return record;
}

/* Children come after their parents, so one pass backward carries the flag to the roots. */
static void link_cells(GArray *cells, cellar_range range) {
    for (uint32_t i = range.first + range.count; i-- > range.first;) {
        cellar_cell_record *cell = &g_array_index(cells, cellar_cell_record, i);
        cell->flags |= cell->play_closure.count > 0 ? CELLAR_CELL_RECORD_LEADS_TO_PLAY : 0;
        for (uint32_t k = 0; k < cell->children.count; k++) {
            cellar_cell_record *child =
                &g_array_index(cells, cellar_cell_record, cell->children.first + k);
            child->parent = i;
            cell->flags |= child->flags & CELLAR_CELL_RECORD_LEADS_TO_PLAY;
        }
    }
}

static cellar_range add_cells(const describer *self, const GPtrArray *roots) {
    GArray *cells = self->tables->cells;
    const uint32_t first = cells->len;
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_extend(queue, (GPtrArray *)roots, NULL, NULL);

    for (guint i = 0; i < queue->len; i++) {
        cellar_cell *cell = queue->pdata[i];
        /* The cells are scattered over memory, and waiting for each would take most of the time. */
        if (i + PREFETCHED_CELLS < queue->len) {
            const cellar_cell *soon = queue->pdata[i + PREFETCHED_CELLS];
            __builtin_prefetch(&soon->children);
            __builtin_prefetch(&soon->described_in, 1);
        }
        cellar_cell_record record = cellar_cell_is_described_in(cell, self->tables->number)
                                        ? self->last_cells[cell->record]
                                        : describe_cell(self, cell);
        record.layer = (uint16_t)self->tables->layers->len;
        record.parent = CELLAR_NO_INDEX;
        cell->described_in = self->number;
        cell->record = cells->len;
        if (cell->children != NULL) {
            record.children = (cellar_range){first + queue->len, cell->children->len};
            g_ptr_array_extend(queue, cell->children, NULL, NULL);
        }
        g_array_append_val(cells, record);
    }

    const cellar_range range = {first, queue->len};
    link_cells(cells, range);
    return range;
}

static void add_layer(const describer *self, const cellar_graph_layer *layer) {
    cellar_layer_record record = {
        .id = cellar_hash_name(layer->name, strlen(layer->name)),
        .name = cellar_tables_add_text(self->tables, layer->name),
        .flags = CELLAR_LAYER_RECORD_TERRAIN | CELLAR_LAYER_RECORD_SCENERY,
        .root_count = layer->roots->len,
    };
    record.cells = add_cells(self, layer->roots);

    const cellar_source_layer *source = layer->source;
    if (source != NULL) {
        memcpy(record.volume.min, source->volume_min, sizeof(record.volume.min));
        memcpy(record.volume.max, source->volume_max, sizeof(record.volume.max));
        record.strategy = STRATEGIES[source->stream];
        record.flags = source->entities ? 0 : CELLAR_LAYER_RECORD_SCENERY;
        record.range_m = (float)source->range_m;
        record.draw_distance_m = (float)source->draw_distance_m;
    }
    g_array_append_val(self->tables->layers, record);
}

static void describe_graph(const cellar_manifest_desc *desc, cellar_tables *tables) {
    /* The cells are written over. Fresh memory for them would cost more than all the rest. */
    const bool is_base_last = desc->base != NULL && desc->base->number == tables->number;
    g_autoptr(GArray) copy = is_base_last ? NULL : g_array_copy(tables->cells);
    const cellar_cell_record *last_cells =
        is_base_last ? desc->base->manifest.cells : (const cellar_cell_record *)copy->data;
    g_array_set_size(tables->cells, 0);
    g_array_set_size(tables->layers, 0);
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) second_list = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const describer self = {desc->graph, tables, last_cells, desc->number, list, second_list};

    if (tables->number == 0) {
        add_assets(&self);
    } else {
        recount_assets(&self);
    }
    for (guint i = 0; i < desc->graph->layers->len; i++) {
        add_layer(&self, &g_array_index(desc->graph->layers, cellar_graph_layer, i));
    }
    cellar_movables_list_dynamics(tables, desc->graph);
    tables->number = desc->number;
}

static bool is_sound(const cellar_manifest *manifest, const cellar_base *base) {
    g_autofree uint32_t *twins = NULL;
    if (base != NULL && cellar_manifest_extends(manifest, &base->manifest)) {
        twins = g_new(uint32_t, manifest->cell_count);
        cellar_manifest_find_twins(manifest, &base->manifest, twins);
    }
    return cellar_manifest_is_sound_given(manifest, twins);
}

static GBytes *write_file(const cellar_manifest *manifest, const cellar_manifest_desc *desc) {
    GBytes *amendment =
        desc->may_amend ? cellar_amend(desc->base->file, &desc->base->manifest, manifest) : NULL;
    if (amendment != NULL) {
        return amendment;
    }
    const size_t size = cellar_manifest_size(manifest);
    void *bytes = g_malloc(size);
    cellar_manifest_write(manifest, bytes);
    return g_bytes_new_take(bytes, size);
}

typedef struct finishing {
    const cellar_manifest *manifest;
    const cellar_manifest_desc *desc;
    GBytes *file;
    bool is_sound;
} finishing;

static void check_or_write(void *data, size_t turn) {
    finishing *job = data;
    if (turn == 0) {
        job->is_sound = is_sound(job->manifest, job->desc->base);
    } else {
        job->file = write_file(job->manifest, job->desc);
    }
}

void cellar_pack_describe(const cellar_context *context, const cellar_manifest_desc *desc,
                          cellar_tables *tables) {
    const cellar_graph *graph = desc->graph;
    tables->world = (cellar_world_record){
        .bounds = or_point(graph->bounds),
        .cell_size_m = context->cell_size_m,
        .placements = graph->placements,
        .flags = graph->is_provisional ? CELLAR_WORLD_RECORD_PROVISIONAL : 0,
    };
    tables->world.name = cellar_tables_add_text(tables, context->world->name);
    tables->world.cooker = cellar_tables_add_text(tables, desc->versions);
    describe_graph(desc, tables);
}

GBytes *cellar_pack_manifest(const cellar_context *context, const cellar_manifest_desc *desc,
                             const cellar_tables *tables, GError **error) {
    cellar_manifest manifest = cellar_tables_view(tables);
    manifest.world = &tables->world;
    manifest.paks = desc->paks;
    manifest.pak_count = tables->layout->paks->len;
    const size_t size = cellar_manifest_size(&manifest);
    if (size > CELLAR_MANIFEST_MAX_BYTES || manifest.cell_count > CELLAR_MANIFEST_MAX_CELLS) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_LIMIT,
                    "%s: its %u cells are more than one manifest holds (%d cells, 2000 MiB); give "
                    "it a larger cell_size",
                    context->world->name, manifest.cell_count, CELLAR_MANIFEST_MAX_CELLS);
        return NULL;
    }

    finishing job = {.manifest = &manifest, .desc = desc};
    cellar_jobs_for_each(context->jobs, 2, check_or_write, &job);
    if (!job.is_sound) {
        g_bytes_unref(job.file);
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_FAILED,
                    "%s: it cooks to a manifest that could not be read back; look for extreme "
                    "scales or coordinates",
                    context->world->name);
        return NULL;
    }

    return job.file;
}
