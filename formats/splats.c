/* The reader. The writer is splats_encode.c. */
#include "formats/splats_codes.h"

#include <float.h>
#include <math.h>
#include <meshoptimizer.h>

/* Whole words, with a byte to spare in each band for its factor. */
static const uint8_t STRIDES[] = {CELLAR_SPLATS_WORDS * sizeof(uint32_t), 12, 16, 24};

cellar_blob_kind cellar_splats_kind(uint32_t band) {
    return (cellar_blob_kind)(CELLAR_BLOB_SPLATS + band);
}

uint32_t cellar_splats_stride(uint32_t band) {
    return STRIDES[band];
}

bool cellar_blob_kind_is_splats(cellar_blob_kind kind) {
    return kind >= CELLAR_BLOB_SPLATS && kind <= CELLAR_BLOB_BAND_3;
}

uint32_t cellar_splats_band(cellar_blob_kind kind) {
    return (uint32_t)kind - CELLAR_BLOB_SPLATS;
}

uint32_t cellar_splats_count(const cellar_blob_record *blob) {
    return blob->decoded_bytes / STRIDES[cellar_splats_band(blob->kind)];
}

uint32_t cellar_splats_band_values(uint32_t band) {
    return 3 * (2 * band + 1);
}

size_t cellar_splats_decoded_size(uint32_t band, uint32_t count) {
    return (size_t)count * STRIDES[band];
}

static bool range_is_within(float min, float step, uint32_t steps, double limit) {
    return step >= 0 && min >= -limit && min + (double)step * steps <= limit;
}

static bool ranges_are_sound(const cellar_splats_header *header) {
    for (int axis = 0; axis < 3; axis++) {
        if (!range_is_within(header->position_min[axis], header->position_step,
                             CELLAR_SPLATS_POSITION_STEPS, FLT_MAX / 2) ||
            !range_is_within(header->color_min[axis], header->color_step[axis],
                             CELLAR_SPLAT_FIELD_MASK, CELLAR_SPLATS_MAX_COLOR + 1)) {
            return false;
        }
    }
    return header->opaque_code >= CELLAR_SPLAT_MIN_OPAQUE_CODE &&
           range_is_within(header->log_scale_min, header->log_scale_step, CELLAR_SPLAT_FIELD_MASK,
                           CELLAR_SPLAT_MAX_LOG_SCALE + 1);
}

cellar_format_status cellar_splats_decode(uint32_t band, const void *payload, size_t payload_bytes,
                                          void *decoded, size_t decoded_bytes,
                                          cellar_splats_view *out) {
    cellar_splats_header header;
    const uint8_t *stream = NULL;
    size_t stream_bytes = 0;
    const cellar_format_status status = cellar_format_read_header(
        payload, payload_bytes, &header, sizeof(header), &stream, &stream_bytes);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    if ((header.flags & ~CELLAR_SPLATS_ANTIALIASED) != 0) {
        return CELLAR_FORMAT_TOO_NEW;
    }
    if (header.stream_bytes > stream_bytes) {
        return CELLAR_FORMAT_TRUNCATED;
    }
    if (header.band != band || header.count == 0 || header.count > CELLAR_SPLATS_MAX_COUNT ||
        decoded_bytes != cellar_splats_decoded_size(band, header.count) ||
        (band == 0 && !ranges_are_sound(&header))) {
        return CELLAR_FORMAT_MALFORMED;
    }
    if (meshopt_decodeVertexBuffer(decoded, header.count, STRIDES[band], stream,
                                   header.stream_bytes) != 0) {
        return CELLAR_FORMAT_MALFORMED;
    }

    *out = (cellar_splats_view){.header = header, .records = decoded};
    return CELLAR_FORMAT_OK;
}

static uint32_t field_of(uint32_t word, int field) {
    return word >> cellar_splat_field_shift(field) & CELLAR_SPLAT_FIELD_MASK;
}

static void unpack_rotation(uint32_t word, float out[4]) {
    const uint32_t largest = word & CELLAR_SPLAT_LOW_MASK;
    float squares = 0;
    int field = 0;
    for (uint32_t i = 0; i < 4; i++) {
        if (i != largest) {
            const int steps = (int)field_of(word, field++) - CELLAR_SPLAT_ROTATION_ZERO;
            out[i] = (float)steps * CELLAR_SPLAT_ROTATION_STEP;
            squares += out[i] * out[i];
        }
    }
    out[largest] = squares < 1 ? sqrtf(1 - squares) : 0;
}

static float unpack_opacity(const uint32_t *words, uint32_t opaque_code) {
    uint32_t code = 0;
    for (uint32_t i = 0; i < CELLAR_SPLAT_OPACITY_WORDS; i++) {
        code |= (words[i] & CELLAR_SPLAT_LOW_MASK) << i * CELLAR_SPLAT_LOW_BITS;
    }
    if (code <= opaque_code) {
        return (float)code / (float)opaque_code;
    }
    return exp2f((float)(code - opaque_code) / CELLAR_SPLAT_CODES_PER_DOUBLING);
}

cellar_splat_values cellar_splats_value(const cellar_splats_view *splats, uint32_t index) {
    const cellar_splats_header *header = &splats->header;
    const uint32_t *words = (const uint32_t *)splats->records + (size_t)index * CELLAR_SPLATS_WORDS;
    cellar_splat_values out = {.opacity = unpack_opacity(words, header->opaque_code)};
    for (int axis = 0; axis < 3; axis++) {
        const float steps = (float)(words[axis] >> CELLAR_SPLAT_POSITION_SHIFT);
        out.position[axis] = header->position_min[axis] + steps * header->position_step;

        const uint32_t scale = field_of(words[axis], 2);
        if (scale > 0) {
            out.scale[axis] =
                expf(header->log_scale_min + (float)(scale - 1) * header->log_scale_step);
        }

        const float color = (float)field_of(words[CELLAR_SPLAT_COLOR_WORD], axis);
        out.color[axis] = header->color_min[axis] + color * header->color_step[axis];
    }
    unpack_rotation(words[CELLAR_SPLAT_ROTATION_WORD], out.rotation);
    return out;
}

void cellar_splats_band_value(const cellar_splats_view *band, uint32_t index, float *out) {
    const uint32_t stride = STRIDES[band->header.band];
    const int8_t *record = (const int8_t *)band->records + (size_t)index * stride;
    const float step = cellar_splats_band_step((const uint8_t *)record, stride);
    for (uint32_t i = 0; i < cellar_splats_band_values(band->header.band); i++) {
        out[i] = (float)record[i] * step;
    }
}
