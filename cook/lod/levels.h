/* All of a model's levels. Kept materials and the rest each have a chain of their own, and an
 * instance draws one level of each. */
#ifndef CELLAR_COOK_LOD_LEVELS_H
#define CELLAR_COOK_LOD_LEVELS_H

#include "cook/lod/chain.h"

#define CELLAR_LEVELS_TAG "LEVL"
#define CELLAR_OUTLINE_TAG "OUTL"

/* Adds the levels, the base first, and the outline of what a proxy may merge. The desc is of the
 * whole model, for both uses; one that is all kept gets no level FOR_PROXIES, and no outline. */
void cellar_levels_build(const cellar_chain_desc *whole, cellar_draft *draft);

#endif
