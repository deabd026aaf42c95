/* What the reader and the writer of splats.h agree on. */
#ifndef CELLAR_FORMATS_SPLATS_CODES_H
#define CELLAR_FORMATS_SPLATS_CODES_H

#include "formats/splats.h"

enum {
    CELLAR_SPLAT_COLOR_WORD = 3,
    CELLAR_SPLAT_ROTATION_WORD = 4,
    CELLAR_SPLAT_LOW_BITS = 2,
    CELLAR_SPLAT_LOW_MASK = 3,
    CELLAR_SPLAT_FIELD_BITS = 10,
    CELLAR_SPLAT_FIELD_MASK = 1023,
    CELLAR_SPLAT_POSITION_SHIFT = CELLAR_SPLAT_LOW_BITS + CELLAR_SPLAT_FIELD_BITS,
    CELLAR_SPLAT_OPACITY_WORDS = 4,
    CELLAR_SPLAT_CODES_PER_DOUBLING = 8,
    /* That of a piece which reaches CELLAR_SPLATS_MAX_OPACITY. */
    CELLAR_SPLAT_MIN_OPAQUE_CODE = UINT8_MAX - 8 * CELLAR_SPLAT_CODES_PER_DOUBLING,
    CELLAR_SPLAT_ROTATION_ZERO = 511,
    /* exp() of more is too near the greatest float. */
    CELLAR_SPLAT_MAX_LOG_SCALE = 80,
};

/* None of a quaternion's smallest three is above the root of a half. */
#define CELLAR_SPLAT_ROTATION_STEP (0.70710678f / CELLAR_SPLAT_ROTATION_ZERO)

/* Of the first, second or third of a word's three fields. */
static inline uint32_t cellar_splat_field_shift(int field) {
    return CELLAR_SPLAT_LOW_BITS + (uint32_t)(2 - field) * CELLAR_SPLAT_FIELD_BITS;
}

#endif
