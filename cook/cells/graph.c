#include "cook/cells/graph.h"

#include "cook/cells/capacity.h"
#include "cook/cells/layer.h"

#include <string.h>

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

static void add_terrain(cellar_graph *graph, const cellar_context *context,
                        cellar_carryover *kept) {
    g_autoptr(GString) name = g_string_new("terrain");
    while (has_layer(context->world, name->str)) {
        g_string_append_c(name, '_');
    }
    cellar_cell *root = cellar_carryover_terrain(kept, context, name->str);
    if (root == NULL) {
        return;
    }

    const cellar_graph_layer layer = {
        .name = g_strdup(name->str),
        .roots = g_ptr_array_new_with_free_func((GDestroyNotify)cellar_cell_unref),
    };
    g_ptr_array_add(layer.roots, cellar_cell_ref(root));
    g_array_append_val(graph->layers, layer);
    cellar_bounds_add(&graph->bounds, &root->bounds);
}

static bool add_extents(cellar_graph *graph, const cellar_context *context,
                        const GPtrArray *sheets) {
    for (guint i = 0; i < sheets->len; i++) {
        cellar_bounds_add(&graph->bounds, &((const cellar_sheet *)sheets->pdata[i])->extent.inner);
    }
    for (guint i = 0; i < sheets->len; i++) {
        cellar_sheet *sheet = sheets->pdata[i];
        g_autoptr(GError) error = NULL;
        if (!cellar_extent_refine(&graph->bounds, &sheet->extent, sheet->strand.items, &error)) {
            cellar_context_fail(context, error);
            return false;
        }
    }
    return true;
}

static bool add_layer(cellar_graph *graph, const cellar_context *context, cellar_carryover *kept,
                      uint32_t index) {
    g_autoptr(GPtrArray) sheets = cellar_sheets_of_layer(kept->sheets, index);
    for (guint i = 0; i < sheets->len; i++) {
        const cellar_sheet *sheet = sheets->pdata[i];
        const size_t count = sheet->strand.items.count;
        graph->placements += sheet->placements;
        cellar_progress_expect(context->progress, count * CELLAR_WORK_PER_PLACEMENT);
    }

    const cellar_source_layer *source = &context->world->layers[index];
    g_autoptr(GArray) strands = cellar_sheets_list_strands(kept->sheets, index);
    GPtrArray *roots = cellar_layer_build(context, source, strands, kept->shelf);
    if (roots == NULL) {
        return false;
    }
    const cellar_graph_layer layer = {source, g_strdup(source->name), roots};
    g_array_append_val(graph->layers, layer);
    return add_extents(graph, context, sheets);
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

cellar_graph *cellar_graph_build(const cellar_context *context, cellar_carryover *kept,
                                 bool keep_going) {
    context->progress->stage = "placements";
    if (!cellar_sheets_read(kept->sheets, context) ||
        !cellar_sheets_gather(kept->sheets, context, &kept->assets) ||
        !cellar_capacity_check(context, kept->sheets, CELLAR_MANIFEST_MAX_CELLS)) {
        return NULL;
    }
    const cellar_source_world *world = context->world;
    g_autoptr(cellar_graph) graph = g_new0(cellar_graph, 1);
    graph->assets = kept->assets;
    graph->assets_edition = kept->assets_edition;
    graph->bounds = CELLAR_BOUNDS_EMPTY;
    graph->layers = g_array_new(FALSE, FALSE, sizeof(cellar_graph_layer));
    g_array_set_clear_func(graph->layers, clear_layer);
    if (world->terrain != NULL) {
        context->progress->stage = "terrain";
        add_terrain(graph, context, kept);
    }

    context->progress->stage = "cells";
    for (uint32_t i = 0; i < world->layer_count && !cellar_context_must_stop(context, keep_going);
         i++) {
        if (!add_layer(graph, context, kept, i)) {
            return NULL;
        }
    }
    settle_bounds(graph);
    graph->is_provisional = cellar_stand_ins_were_used(context->stand_ins);
    return cellar_context_must_stop(context, keep_going) ? NULL : g_steal_pointer(&graph);
}

void cellar_graph_free(cellar_graph *graph) {
    g_array_unref(graph->layers);
    g_free(graph);
}

GPtrArray *cellar_graph_list_roots(const cellar_graph *graph) {
    GPtrArray *roots = g_ptr_array_new();
    for (guint i = 0; i < graph->layers->len; i++) {
        g_ptr_array_extend(roots, g_array_index(graph->layers, cellar_graph_layer, i).roots, NULL,
                           NULL);
    }
    return roots;
}
