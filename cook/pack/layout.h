/* Decides which blobs share a pak. What streams together lies together, and an edit touches few
 * paks: a cell's own blobs go with its subtree, and an asset's by its id, whoever uses it. */
#ifndef CELLAR_COOK_PACK_LAYOUT_H
#define CELLAR_COOK_PACK_LAYOUT_H

#include "cook/cells/graph.h"

typedef struct cellar_pak_layout {
    GArray *blobs;   /* Of cellar_blob_record, with their paks and offsets. */
    GArray *sources; /* Of cellar_blob_ref, one for each. */
    GArray *paks;    /* Of cellar_range, in `blobs`. */
    cellar_numbering index;
} cellar_pak_layout;

/* With the assets' blobs. */
cellar_pak_layout cellar_pak_layout_make(const cellar_assets *assets);

/* In new paks. It passes over the subtrees that the tables with this number have described. */
void cellar_pak_layout_add_cells(cellar_pak_layout *layout, const cellar_graph *graph,
                                 uint32_t tables_number);

void cellar_pak_layout_clear(cellar_pak_layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_pak_layout, cellar_pak_layout_clear)

/* The index in `blobs` of any blob of the graph; CELLAR_NO_INDEX for no blob. */
uint32_t cellar_pak_layout_find(const cellar_pak_layout *layout, cellar_blob_ref blob);

#endif
