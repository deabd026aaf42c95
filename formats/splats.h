/* Gaussian splats. A *piece* of a capture is a splats blob, and then one blob for each band of
 * spherical harmonics that it has, with the same splats in the same order.
 *
 * A payload is a header and then the records, through meshoptimizer's vertex codec. Decoded, it is
 * the records alone, which a GPU reads as they are. A splat is five words:
 *
 *   word     bits 31 to 12     11 to 2            1 and 0
 *   0, 1, 2  position x, y, z  scale x, y, z      opacity, from its lowest two bits up
 *   word     bits 31 to 22, 21 to 12, 11 to 2
 *   3        red, green, blue                     opacity's highest two bits
 *   4        the rotation's smallest three        which of x, y, z and w is the largest
 *
 * A band's record is a signed byte for each value, then zeros, and last a factor for all of them.
 */
#ifndef CELLAR_FORMATS_SPLATS_H
#define CELLAR_FORMATS_SPLATS_H

#include "formats/blob.h"

enum {
    CELLAR_SPLATS_MAX_COUNT = 65536, /* In one piece. */
    CELLAR_SPLATS_WORDS = 5,
    CELLAR_SPLATS_MAX_DEGREE = 3,
    CELLAR_SPLATS_MAX_BAND_VALUES = 21,
    CELLAR_SPLAT_BAND_DIVISOR = 256,              /* value = code * factor / this */
    CELLAR_SPLATS_POSITION_STEPS = (1 << 20) - 1, /* Across a piece, along each axis. */
    CELLAR_SPLATS_MAX_OPACITY = 256,
    CELLAR_SPLATS_MAX_COLOR = 8, /* To either side of zero. One stray must not coarsen the rest. */
};

/* In the asset's space. Packing clamps what is out of range; it takes finite values only. */
typedef struct cellar_splat_values {
    float position[3];
    float scale[3];    /* Standard deviations. One under e^-20 becomes 0, as a flat splat's is. */
    float rotation[4]; /* x, y, z and w, of any length but 0. Unpacked, of length 1. */
    float color[3];    /* 0.5 + C0 * f_dc: display values, which may lie outside 0 to 1. */
    float opacity;     /* Above 1 for a merged splat that covers more than one opaque splat does. */
} cellar_splat_values;

/* Trained with the opacity scaled down as the footprint is widened to a pixel. */
enum { CELLAR_SPLATS_ANTIALIASED = 1 << 0 };

/* In that of a band, all that follows `band` is zero. */
typedef struct cellar_splats_header {
    uint32_t header_bytes; /* sizeof(cellar_splats_header) */
    uint32_t count;
    uint32_t stream_bytes; /* Of the encoded records. */
    uint8_t band;          /* 0 for the splats themselves. */
    /* Opacity is code / opaque_code up to 1, and from there doubles with every 8 codes. */
    uint8_t opaque_code;
    uint16_t flags;
    float position_min[3]; /* position = position_min + code * position_step */
    float position_step;   /* A power of two, of which position_min is a multiple. */
    float log_scale_min;   /* scale = exp(log_scale_min + (code - 1) * log_scale_step), or 0 at 0 */
    float log_scale_step;
    float color_min[3]; /* color = color_min + code * color_step */
    float color_step[3];
} cellar_splats_header;
CELLAR_STORED_SIZE(cellar_splats_header, 64);

typedef struct cellar_splats_view {
    cellar_splats_header header;
    const void *records;
} cellar_splats_view;

/* Of band 0 to 3. */
cellar_blob_kind cellar_splats_kind(uint32_t band);
uint32_t cellar_splats_stride(uint32_t band);

/* Whether the kind is one of the four; and which. */
bool cellar_blob_kind_is_splats(cellar_blob_kind kind);
uint32_t cellar_splats_band(cellar_blob_kind kind);

/* Of a blob of one of those kinds. */
uint32_t cellar_splats_count(const cellar_blob_record *blob);

/* A splat's values in band 1, 2 or 3: red, green and blue of each of its 2 * band + 1 coefficients,
 * which are in the order and the signs of 3DGS. They are for directions in the asset's space. */
uint32_t cellar_splats_band_values(uint32_t band);

/* The step with which positions are stored in a piece of this extent. Where that is coarse for its
 * smallest splats, as beside far floaters, store the far ones as a piece of their own. */
float cellar_splats_position_step(const float min[3], const float max[3]);

size_t cellar_splats_decoded_size(uint32_t band, uint32_t count);

/* The room that the two encoders need, their scratch space included. */
size_t cellar_splats_encode_bound(uint32_t band, uint32_t count);

/* Makes a band's records. Splat i's values start at values[i * values_stride], and its record at
 * records[i * records_stride]. */
void cellar_splats_pack_band(uint32_t band, const float *values, size_t values_stride,
                             uint32_t count, uint8_t *records, size_t records_stride);

/* What one code of a band's record is worth. */
static inline float cellar_splats_band_step(const uint8_t *record, uint32_t stride) {
    return (float)record[stride - 1] / CELLAR_SPLAT_BAND_DIVISOR;
}

/* Both return the payload's size. Neighbours in the array that are neighbours in space compress
 * best. See cellar_mesh_pin_codecs(). */
size_t cellar_splats_encode(const cellar_splat_values *splats, uint32_t count, uint32_t flags,
                            void *out);
size_t cellar_splats_encode_band(uint32_t band, const uint8_t *records, size_t records_stride,
                                 uint32_t count, void *out);

/* Fills `decoded`, which must be exactly the blob's decoded size; *out points into it. After
 * success every record unpacks to finite values. */
cellar_format_status cellar_splats_decode(uint32_t band, const void *payload, size_t payload_bytes,
                                          void *decoded, size_t decoded_bytes,
                                          cellar_splats_view *out);

cellar_splat_values cellar_splats_value(const cellar_splats_view *splats, uint32_t index);

/* Writes cellar_splats_band_values() floats. */
void cellar_splats_band_value(const cellar_splats_view *band, uint32_t index, float *out);

#endif
