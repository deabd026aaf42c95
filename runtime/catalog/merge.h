/* Makes one catalog of a base and its mounts, so that the rest of the runtime knows only one. */
#ifndef CELLAR_RUNTIME_CATALOG_MERGE_H
#define CELLAR_RUNTIME_CATALOG_MERGE_H

#include "runtime/catalog/catalog.h"

/* Fills the manifest and the blobs of `out`, in `arena`, from those of `parts`, the base first.
 * It keeps no pointer into them. A layer takes the place of an earlier one of its name; equal blobs
 * become the earliest of them. CELLAR_ERROR_ARGUMENT means that the sum is too big. */
cellar_result cellar_catalogs_merge(const cellar_catalog *parts, uint32_t part_count,
                                    cellar_arena *arena, cellar_catalog *out);

#endif
