/* All the levels of a capture: a tree, if it is too big for one cell, and a chain of ever coarser
 * versions of the whole. They are stored as a model's are. */
#ifndef CELLAR_COOK_SPLATS_LEVELS_H
#define CELLAR_COOK_SPLATS_LEVELS_H

#include "cook/lod/tree.h"
#include "cook/splats/cloud.h"

typedef struct cellar_splat_levels_desc {
    const cellar_cloud *source;
    cellar_spots spots; /* Those to cook, at least one. They are reordered. */
    double max_width;   /* Infinite for a capture that gets no branches. */
    cellar_jobs *jobs;
    cellar_progress *progress;
} cellar_splat_levels_desc;

/* Adds the pieces, branches and levels, and sets the bounds of the authored splats. False if the
 * cook was cancelled meanwhile. */
bool cellar_splat_levels_build(const cellar_splat_levels_desc *desc, cellar_draft *draft,
                               cellar_bounds *bounds);

#endif
