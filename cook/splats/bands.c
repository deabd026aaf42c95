#include "cook/splats/bands.h"

#include "cook/geometry/harmonics.h"

#include <glib.h>
#include <string.h>

enum { LANES = 4, BATCH_ROWS = 64 };

typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t whole_lanes __attribute__((vector_size(LANES * sizeof(int32_t))));

size_t cellar_bands_row_bytes(uint32_t degree) {
    size_t bytes = 0;
    for (uint32_t band = 1; band <= degree; band++) {
        bytes += cellar_splats_stride(band);
    }
    return bytes;
}

static size_t count_values(uint32_t degree) {
    return (size_t)3 * cellar_harmonics_coefficients(degree);
}

void cellar_bands_pack(uint32_t degree, const float *values, uint32_t count, uint8_t *rows) {
    for (uint32_t band = 1; band <= degree; band++) {
        cellar_splats_pack_band(band, values + count_values(band - 1), count_values(degree), count,
                                rows + cellar_bands_row_bytes(band - 1),
                                cellar_bands_row_bytes(degree));
    }
}

void cellar_bands_unpack(uint32_t degree, const uint8_t *row, float *values) {
    for (uint32_t band = 1; band <= degree; band++) {
        const cellar_splats_view view = {.header = {.count = 1, .band = (uint8_t)band},
                                         .records = row + cellar_bands_row_bytes(band - 1)};
        cellar_splats_band_value(&view, 0, values + count_values(band - 1));
    }
}

/* Four signed bytes as floats, each still 256 times the one before it for its place in the word. */
static lanes spread_codes(const uint8_t *codes) {
    int32_t word = 0;
    memcpy(&word, codes, sizeof(word));
    const whole_lanes masks = {0xFF, 0xFF00, 0xFF0000, -0x1000000};
    const whole_lanes signs = {0x80, 0x8000, 0x800000, 0};
    return __builtin_convertvector(((word & masks) ^ signs) - signs, lanes);
}

/* The sums lie as the codes do in a row. Those in the factors' places mean nothing. */
static void add_share(cellar_bands_share part, uint32_t degree, const uint32_t *strides,
                      lanes *sums) {
    const lanes per_place = {1, 0x1p-8f, 0x1p-16f, 0x1p-24f};
    const uint8_t *record = part.row;
#pragma GCC unroll 3
    for (uint32_t band = 1; band <= degree; band++) {
        const uint32_t stride = strides[band];
        const lanes weight = part.share * cellar_splats_band_step(record, stride) * per_place;
        for (uint32_t i = 0; i < stride; i += LANES) {
            *sums++ += weight * spread_codes(record + i);
        }
        record += stride;
    }
}

void cellar_bands_blend(uint32_t degree, const cellar_bands_share *shares, const uint32_t *ends,
                        uint32_t count, uint8_t *rows) {
    const size_t row_bytes = cellar_bands_row_bytes(degree);
    uint32_t strides[CELLAR_SPLATS_MAX_DEGREE + 1] = {0};
    for (uint32_t band = 1; band <= degree; band++) {
        strides[band] = cellar_splats_stride(band);
    }

    uint32_t next = 0;
    for (uint32_t first = 0; first < count; first += BATCH_ROWS) {
        const uint32_t batch = MIN(count - first, BATCH_ROWS);
        lanes sums[BATCH_ROWS][CELLAR_BANDS_MAX_ROW_BYTES / LANES] = {0};
        for (uint32_t i = 0; i < batch; i++) {
            for (; next < ends[first + i]; next++) {
                add_share(shares[next], degree, strides, sums[i]);
            }
        }
        for (uint32_t band = 1; band <= degree; band++) {
            const size_t offset = cellar_bands_row_bytes(band - 1);
            cellar_splats_pack_band(band, (const float *)sums + offset, CELLAR_BANDS_MAX_ROW_BYTES,
                                    batch, rows + first * row_bytes + offset, row_bytes);
        }
    }
}
