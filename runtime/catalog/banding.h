/* The part of the catalog that lets splats be read with more or fewer bands of harmonics: what
 * draws any has its closure listed again, in the order of the bands, so that each choice is a
 * prefix of it. A *band count* is 0 for no splats at all, and otherwise one more than the degree.
 */
#ifndef CELLAR_RUNTIME_CATALOG_BANDING_H
#define CELLAR_RUNTIME_CATALOG_BANDING_H

#include "formats/splats.h"
#include "runtime/base/memory.h"

enum { CELLAR_BAND_COUNTS = CELLAR_SPLATS_MAX_DEGREE + 2 };

typedef struct cellar_banded {
    uint64_t sole_bytes[CELLAR_BAND_COUNTS]; /* These two are by band count. */
    uint32_t blob_counts[CELLAR_BAND_COUNTS];
    uint32_t batch_limit; /* The most batches of splats that it can draw. */
    uint32_t blobs[];
} cellar_banded;

struct cellar_catalog;

/* The last step of pricing. `uses` is by blob: how many cells' closures have it. False when out of
 * memory. */
bool cellar_banding_make(struct cellar_catalog *catalog, const uint32_t *uses, cellar_arena *arena);

#endif
