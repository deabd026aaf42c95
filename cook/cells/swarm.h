/* Where captures are too many to stay instances, as in a meadow of captured plants, a far cell
 * merges them into one cloud of its own, without harmonics: what a proxy is to meshes. */
#ifndef CELLAR_COOK_CELLS_SWARM_H
#define CELLAR_COOK_CELLS_SWARM_H

#include "cook/cells/cell.h"

/* Takes each capture that is not dynamic at its level for `error_m`, and merges them into at most
 * `splat_count`. Call it after the proxy is built, and before any instances are drawn. */
bool cellar_swarm_build(cellar_cell *cell, const cellar_context *context, double error_m,
                        uint32_t splat_count, GError **error);

#endif
