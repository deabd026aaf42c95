/* What artists say through the names of nodes: collision shapes and hand-made levels. */
#ifndef CELLAR_COOK_IMPORT_CONVENTIONS_H
#define CELLAR_COOK_IMPORT_CONVENTIONS_H

#include "cook/import/scene_draft.h"

typedef struct cellar_node_purpose {
    bool is_collision;
    bool is_convex;
    bool is_coarser;  /* Its mesh is a level of another node's, and no node of the scene. */
    uint32_t coarser; /* The node with the next hand-made level, or CELLAR_SCENE_NONE. */
    uint32_t owner;   /* The drawn node that it is or belongs to, or CELLAR_SCENE_NONE. */
} cellar_node_purpose;

/* One purpose for each of the draft's nodes. The caller frees the array. */
cellar_node_purpose *cellar_scene_draft_read_names(cellar_scene_draft *draft);

#endif
