#include "cook/cells/graph.h"

#include "cook/cells/extent.h"
#include "cook/cells/ground.h"
#include "cook/cells/layer.h"

#include <string.h>

/* Every placements file of the world, layer after layer. */
typedef struct tables {
    const cellar_context *context;
    GPtrArray *sources;
    cellar_placements **at;
} tables;

static void clear_tables(tables *self) {
    for (guint i = 0; i < self->sources->len; i++) {
        cellar_placements_free(self->at[i]);
    }
    g_free(self->at);
    g_ptr_array_unref(self->sources);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tables, clear_tables)

static void read_table(void *data, size_t index) {
    const tables *self = data;
    const cellar_context *context = self->context;
    const cellar_source_file *file = self->sources->pdata[index];
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = cellar_sources_read(context->sources, *file, NULL, &error);
    if (bytes == NULL) {
        cellar_context_fail(context, error);
        self->at[index] = cellar_placements_new_empty(file->name);
        return;
    }
    self->at[index] =
        cellar_placements_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), file->name,
                                context->world, context->report);
}

static tables read_tables(const cellar_context *context) {
    const cellar_source_world *world = context->world;
    tables self = {.context = context, .sources = g_ptr_array_new()};
    if (world->single_file) {
        g_ptr_array_add(self.sources, (gpointer)&world->assets->file);
        self.at = g_new(cellar_placements *, 1);
        self.at[0] = cellar_placements_new_single(world->assets->file.name);
        return self;
    }

    for (uint32_t i = 0; i < world->layer_count; i++) {
        for (uint32_t k = 0; k < world->layers[i].file_count; k++) {
            g_ptr_array_add(self.sources, (gpointer)&world->layers[i].files[k]);
        }
    }
    self.at = g_new0(cellar_placements *, self.sources->len);
    cellar_jobs_for_each(context->jobs, self.sources->len, read_table, &self);
    cellar_placements_identify(self.at, self.sources->len, context->report);
    return self;
}

static void clear_layer(gpointer data) {
    cellar_graph_layer *layer = data;
    g_free(layer->name);
    g_ptr_array_unref(layer->roots);
}

static bool has_layer(const cellar_source_world *world, const char *name) {
    for (uint32_t i = 0; i < world->layer_count; i++) {
        if (strcmp(world->layers[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void add_terrain(cellar_graph *graph, const cellar_context *context) {
    g_autoptr(GString) name = g_string_new("terrain");
    while (has_layer(context->world, name->str)) {
        g_string_append_c(name, '_');
    }
    cellar_cell *root = cellar_ground_build(context, name->str);
    if (root == NULL) {
        return;
    }

    const cellar_graph_layer layer = {
        .name = g_strdup(name->str),
        .roots = g_ptr_array_new_with_free_func((GDestroyNotify)cellar_cell_free),
    };
    g_ptr_array_add(layer.roots, root);
    g_array_append_val(graph->layers, layer);
    cellar_bounds_add(&graph->bounds, &root->bounds);
}

static bool add_layer(cellar_graph *graph, const cellar_context *context,
                      const cellar_source_layer *source, cellar_placements *const *files,
                      size_t file_count) {
    cellar_items items;
    if (!cellar_items_gather(context, files, file_count, &graph->assets, &items)) {
        return false;
    }
    g_autofree cellar_item *owned = items.at;
    for (size_t i = 0; i < items.count; i++) {
        graph->placements += owned[i].is_placement;
    }

    cellar_progress_expect(context->progress, items.count * CELLAR_WORK_PER_PLACEMENT);
    GPtrArray *roots = cellar_layer_build(context, source, items);
    if (roots == NULL) {
        return false;
    }
    const cellar_graph_layer layer = {source, g_strdup(source->name), roots};
    g_array_append_val(graph->layers, layer);

    g_autoptr(GError) error = NULL;
    const bool is_measured = cellar_extent_add_items(&graph->bounds, items, &error);
    cellar_context_fail(context, error);
    return is_measured;
}

static bool must_stop(const cellar_context *context, bool keep_going) {
    return cellar_progress_is_cancelled(context->progress) ||
           (!keep_going && cellar_report_count(context->report, CELLAR_SEVERITY_ERROR) > 0);
}

/* A world of markers alone draws nothing, and is as large as they are spread. */
static void settle_bounds(cellar_graph *graph) {
    if (!cellar_bounds_is_empty(&graph->bounds)) {
        return;
    }
    for (guint i = 0; i < graph->layers->len; i++) {
        const GPtrArray *roots = g_array_index(graph->layers, cellar_graph_layer, i).roots;
        for (guint k = 0; k < roots->len; k++) {
            cellar_bounds_add(&graph->bounds, &((const cellar_cell *)roots->pdata[k])->bounds);
        }
    }
}

cellar_graph *cellar_graph_build(const cellar_context *context, bool keep_going) {
    const cellar_source_world *world = context->world;
    g_autoptr(cellar_graph) graph = g_new0(cellar_graph, 1);
    graph->bounds = CELLAR_BOUNDS_EMPTY;
    graph->layers = g_array_new(FALSE, FALSE, sizeof(cellar_graph_layer));
    g_array_set_clear_func(graph->layers, clear_layer);

    context->progress->stage = "placements";
    g_auto(tables) all = read_tables(context);
    context->progress->stage = "assets";
    graph->assets = cellar_assets_cook(context);
    if (world->terrain != NULL) {
        context->progress->stage = "terrain";
        add_terrain(graph, context);
    }

    context->progress->stage = "cells";
    size_t first_file = 0;
    for (uint32_t i = 0; i < world->layer_count && !must_stop(context, keep_going); i++) {
        const size_t file_count = world->single_file ? 1 : world->layers[i].file_count;
        cellar_placements *const *files = file_count > 0 ? &all.at[first_file] : NULL;
        if (!add_layer(graph, context, &world->layers[i], files, file_count)) {
            return NULL;
        }
        first_file += file_count;
    }
    settle_bounds(graph);
    return must_stop(context, keep_going) ? NULL : g_steal_pointer(&graph);
}

void cellar_graph_free(cellar_graph *graph) {
    g_array_unref(graph->layers);
    cellar_assets_clear(&graph->assets);
    g_free(graph);
}
