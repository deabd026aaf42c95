/* The subtrees of a shard. The trees of all layers are laid end to end by weight, and cut into
 * equal stretches. Only the few cells that lie across a cut are in no share. */
#ifndef CELLAR_COOK_FARM_SHARE_CELLS_H
#define CELLAR_COOK_FARM_SHARE_CELLS_H

#include "cook/farm/share.h"

/* The sheets must have been gathered. Adds to the tally's `cells` and `built_cells`. False if a
 * subtree failed, with the reason in the report unless the cook was cancelled. */
bool cellar_share_build_cells(const cellar_context *context, cellar_carryover *kept,
                              cellar_share_tally *tally);

#endif
