/* A whole cooked world in memory: its assets, and its layers of cells. */
#ifndef CELLAR_COOK_CELLS_GRAPH_H
#define CELLAR_COOK_CELLS_GRAPH_H

#include "cook/cells/carryover.h"

typedef struct cellar_graph_layer {
    const cellar_source_layer *source; /* NULL for the terrain. */
    char *name;
    GPtrArray *roots; /* Of cellar_cell. */
} cellar_graph_layer;

typedef struct cellar_graph {
    cellar_assets assets; /* The carryover's. */
    uint32_t assets_edition;
    GArray *layers; /* Of cellar_graph_layer. */
    cellar_bounds bounds;
    uint64_t placements;
    bool is_provisional; /* It has stand-ins. */
} cellar_graph;

/* Faults go to the report. Unless `keep_going`, it stops after the authored files have been read if
 * there are any; with it, it leaves out what is faulty. NULL if there is no world to pack. The
 * graph is good until the next is built from `kept`, whose assets must be up to date. */
cellar_graph *cellar_graph_build(const cellar_context *context, cellar_carryover *kept,
                                 bool keep_going);
void cellar_graph_free(cellar_graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_graph, cellar_graph_free)

/* Of all layers. The caller owns the array, and not the cells. */
GPtrArray *cellar_graph_list_roots(const cellar_graph *graph);

#endif
