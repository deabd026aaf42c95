/* The hash of a rectangle within a larger array. */
#ifndef CELLAR_COOK_TERRAIN_HASH_ROWS_H
#define CELLAR_COOK_TERRAIN_HASH_ROWS_H

#include "formats/hash.h"

cellar_hash cellar_hash_rows(const void *first_row, size_t row_bytes, size_t stride_bytes,
                             size_t row_count);

#endif
