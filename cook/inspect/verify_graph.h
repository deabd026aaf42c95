/* The second half of verifying: the manifest against what its blobs were found to hold. */
#ifndef CELLAR_COOK_INSPECT_VERIFY_GRAPH_H
#define CELLAR_COOK_INSPECT_VERIFY_GRAPH_H

#include "cook/inspect/cooked.h"

/* What is kept of a blob after it has been decoded. Fields of other kinds stay zero. */
typedef struct cellar_blob_facts {
    uint32_t count;     /* Triangles without skirts, or entities. */
    GArray *groups;     /* cellar_draw_group, of a draw list or of colliders. */
    GArray *asset_ids;  /* uint64_t, of a play blob: each that its entities name, once. */
    bool is_misflagged; /* A draw list's group is wrong about whether it mirrors. */
    cellar_mips_header mips;
    cellar_page_header page;
    cellar_collision_header collision;
} cellar_blob_facts;

/* `facts` has one for each of the manifest's blobs, all of which decoded. Adds to `problems` the
 * first contradiction among the meshes, the textures, the assets, the needs and the cells. */
void cellar_verify_graph(const cellar_cooked *cooked, const cellar_blob_facts *facts,
                         GPtrArray *problems);

#endif
