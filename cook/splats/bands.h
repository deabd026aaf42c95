/* Harmonics as the cook holds them from the reader on: for each splat a row, which is its bands'
 * stored records one after another. That is under a third of their floats. */
#ifndef CELLAR_COOK_SPLATS_BANDS_H
#define CELLAR_COOK_SPLATS_BANDS_H

#include "formats/splats.h"

enum { CELLAR_BANDS_MAX_ROW_BYTES = 52 };

/* A band's record starts at the row bytes of the degree below it. */
size_t cellar_bands_row_bytes(uint32_t degree);

/* From each splat's finite floats, with channel c of coefficient k at 3k + c. */
void cellar_bands_pack(uint32_t degree, const float *values, uint32_t count, uint8_t *rows);

/* One row, to floats in that order. */
void cellar_bands_unpack(uint32_t degree, const uint8_t *row, float *values);

typedef struct cellar_bands_share {
    const uint8_t *row;
    float share;
} cellar_bands_share;

/* Row i is the weighted sum of the shares from ends[i - 1], or from 0, up to ends[i]. */
void cellar_bands_blend(uint32_t degree, const cellar_bands_share *shares, const uint32_t *ends,
                        uint32_t count, uint8_t *rows);

#endif
