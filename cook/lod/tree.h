/* The levels of a model that is too big for one cell: its pieces, and their ever coarser parents.
 * Whatever two nodes share stays in both at every level, so any mix of levels is closed. */
#ifndef CELLAR_COOK_LOD_TREE_H
#define CELLAR_COOK_LOD_TREE_H

#include "cook/lod/chain.h"
#include "cook/lod/model_cut.h"
#include "cook/steps/progress.h"

#define CELLAR_BRANCHES_TAG "BRCH"

/* The top is first, and children follow their parents. */
typedef struct cellar_branch {
    cellar_bounds bounds;
    cellar_range pieces;
    cellar_range children;
    uint32_t triangles;
    float error; /* In the model's units. */
} cellar_branch;

typedef struct cellar_tree_top {
    cellar_trimesh *mesh; /* The caller's. */
    cellar_level level;
    cellar_bounds bounds;
    cellar_probes probes;
} cellar_tree_top;

/* Adds the branches. False if the cook was cancelled meanwhile. */
bool cellar_tree_build(const cellar_surface *surface, const cellar_model_cut_node *root,
                       const cellar_palette *palette, cellar_jobs *jobs, cellar_progress *progress,
                       cellar_draft *draft, cellar_tree_top *top);

#endif
