/* Fewer splats that look the same from afar. */
#ifndef CELLAR_COOK_SPLATS_MERGE_H
#define CELLAR_COOK_SPLATS_MERGE_H

#include "cook/splats/cloud.h"

/* The clouds have one degree, and at least `splat_count` splats together, which is not 0.
 * `are_sorted` says that each is in the order of cellar_spots_sort(), and saves sorting them as
 * one. */
cellar_cloud *cellar_clouds_merge(cellar_cloud *const *clouds, uint32_t cloud_count,
                                  uint32_t splat_count, bool are_sorted);

#endif
