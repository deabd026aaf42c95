#include "cook/terrain/hash_rows.h"

#include <glib.h>

cellar_hash cellar_hash_rows(const void *first_row, size_t row_bytes, size_t stride_bytes,
                             size_t row_count) {
    g_autofree cellar_hash *rows = g_new(cellar_hash, row_count);
    for (size_t row = 0; row < row_count; row++) {
        rows[row] = cellar_hash_bytes((const uint8_t *)first_row + row * stride_bytes, row_bytes);
    }
    return cellar_hash_bytes(rows, row_count * sizeof *rows);
}
