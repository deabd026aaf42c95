/* An edge collapse for the inside of one dense, connected surface, such as a scan's. It measures
 * errors as meshoptimizer does, and is quicker since it handles no border or seam: every vertex
 * that is not ringed by one closed fan stays where it is. */
#ifndef CELLAR_COOK_LOD_SWEEP_H
#define CELLAR_COOK_LOD_SWEEP_H

#include "cook/lod/collapse.h"

/* As cellar_collapse_run() with locked borders, no pruning and no folds, but returns 0 if it cannot
 * reach the target. No triangle may name a vertex twice. */
size_t cellar_sweep_run(const cellar_collapse *job, uint32_t *out, float *error);

#endif
