#include "formats/splats_codes.h"

#include <assert.h>
#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

static const float MIN_SCALE = 2.06e-9f; /* e^-20, where compressed PLY stops too. */
static const float MAX_SCALE = 1e30f;
static const float MAX_POSITION = 1e30f;

enum { MAX_BAND_STRIDE = 24, BATCH_SPLATS = 64, LANES = 4 };

/* For a piece with no extent. */
static const double MIN_POSITION_STEP = 0x1p-40;

typedef struct value_ranges {
    float position_min[3];
    float position_max[3];
    float color_min[3];
    float color_max[3];
    float scale_min;
    float scale_max;
    float opacity_max;
} value_ranges;

static float least(float a, float b) {
    return a < b ? a : b;
}

static float greatest(float a, float b) {
    return a > b ? a : b;
}

static float clamp(float value, float min, float max) {
    return least(greatest(value, min), max);
}

static uint32_t to_code(float steps, uint32_t max) {
    return (uint32_t)(int32_t)(clamp(steps, 0, (float)max) + 0.5f);
}

static float per_step(float step) {
    return step > 0 ? 1 / step : 0;
}

static value_ranges measure(const cellar_splat_values *splats, uint32_t count) {
    value_ranges ranges = {
        .position_min = {INFINITY, INFINITY, INFINITY},
        .position_max = {-INFINITY, -INFINITY, -INFINITY},
        .color_min = {INFINITY, INFINITY, INFINITY},
        .color_max = {-INFINITY, -INFINITY, -INFINITY},
        .scale_min = MAX_SCALE,
        .scale_max = MIN_SCALE,
        .opacity_max = 1,
    };
    for (uint32_t i = 0; i < count; i++) {
        const cellar_splat_values *splat = &splats[i];
        for (int axis = 0; axis < 3; axis++) {
            const float position = clamp(splat->position[axis], -MAX_POSITION, MAX_POSITION);
            const float color =
                clamp(splat->color[axis], -CELLAR_SPLATS_MAX_COLOR, CELLAR_SPLATS_MAX_COLOR);
            ranges.position_min[axis] = least(ranges.position_min[axis], position);
            ranges.position_max[axis] = greatest(ranges.position_max[axis], position);
            ranges.color_min[axis] = least(ranges.color_min[axis], color);
            ranges.color_max[axis] = greatest(ranges.color_max[axis], color);
            if (splat->scale[axis] >= MIN_SCALE) {
                ranges.scale_min = least(ranges.scale_min, splat->scale[axis]);
                ranges.scale_max = greatest(ranges.scale_max, splat->scale[axis]);
            }
        }
        ranges.opacity_max = greatest(ranges.opacity_max, splat->opacity);
    }
    ranges.scale_max = least(ranges.scale_max, MAX_SCALE);
    ranges.scale_min = least(ranges.scale_min, ranges.scale_max);
    ranges.opacity_max = least(ranges.opacity_max, CELLAR_SPLATS_MAX_OPACITY);
    return ranges;
}

float cellar_splats_position_step(const float min[3], const float max[3]) {
    double step = MIN_POSITION_STEP;
    for (int axis = 0; axis < 3; axis++) {
        /* One step may be lost in moving the least down to the lattice. */
        step = fmax(step, ((double)max[axis] - min[axis]) / (CELLAR_SPLATS_POSITION_STEPS - 1));
    }
    return (float)exp2(ceil(log2(step)));
}

static cellar_splats_header make_header(const value_ranges *ranges, uint32_t count,
                                        uint32_t flags) {
    const float codes_above = ceilf(log2f(ranges->opacity_max) * CELLAR_SPLAT_CODES_PER_DOUBLING);
    cellar_splats_header header = {
        .header_bytes = sizeof(header),
        .count = count,
        .flags = (uint16_t)flags,
        .opaque_code = (uint8_t)(UINT8_MAX - codes_above),
        .position_step = cellar_splats_position_step(ranges->position_min, ranges->position_max),
        .log_scale_min = logf(ranges->scale_min),
    };
    header.log_scale_step =
        (logf(ranges->scale_max) - header.log_scale_min) / (CELLAR_SPLAT_FIELD_MASK - 1);
    for (int axis = 0; axis < 3; axis++) {
        const double step = header.position_step;
        header.position_min[axis] = (float)(floor(ranges->position_min[axis] / step) * step);
        header.color_min[axis] = ranges->color_min[axis];
        header.color_step[axis] =
            (ranges->color_max[axis] - ranges->color_min[axis]) / CELLAR_SPLAT_FIELD_MASK;
    }
    return header;
}

static uint32_t pack_rotation(const float rotation[4]) {
    uint32_t largest = 0;
    double squares = 0;
    for (uint32_t i = 0; i < 4; i++) {
        largest = fabsf(rotation[i]) > fabsf(rotation[largest]) ? i : largest;
        squares += (double)rotation[i] * rotation[i];
    }

    const double step = sqrt(squares) * CELLAR_SPLAT_ROTATION_STEP;
    const double factor = step > 0 ? copysign(1 / step, rotation[largest]) : 0;
    uint32_t word = largest;
    for (uint32_t field = 0; field < 3; field++) {
        const float part = rotation[field + (field >= largest)];
        const float steps = (float)(part * factor) + CELLAR_SPLAT_ROTATION_ZERO;
        word |= to_code(steps, CELLAR_SPLAT_FIELD_MASK) << cellar_splat_field_shift((int)field);
    }
    return word;
}

static uint32_t pack_opacity(float opacity, uint32_t opaque_code) {
    const float opaque = (float)opaque_code;
    if (opacity <= 1) {
        return to_code(opacity * opaque, UINT8_MAX);
    }
    return to_code(opaque + log2f(opacity) * CELLAR_SPLAT_CODES_PER_DOUBLING, UINT8_MAX);
}

static uint32_t pack_scale(const cellar_splats_header *header, float scale) {
    if (scale < MIN_SCALE) {
        return 0;
    }
    const float steps = (logf(scale) - header->log_scale_min) * per_step(header->log_scale_step);
    return 1 + to_code(steps, CELLAR_SPLAT_FIELD_MASK - 1);
}

static void pack_splat(const cellar_splats_header *header, const cellar_splat_values *splat,
                       uint32_t words[CELLAR_SPLATS_WORDS]) {
    words[CELLAR_SPLAT_COLOR_WORD] = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = (double)splat->position[axis] - header->position_min[axis];
        const float steps = (float)rint(offset / header->position_step);
        words[axis] = to_code(steps, CELLAR_SPLATS_POSITION_STEPS) << CELLAR_SPLAT_POSITION_SHIFT |
                      pack_scale(header, splat->scale[axis]) << CELLAR_SPLAT_LOW_BITS;

        const float color = splat->color[axis] - header->color_min[axis];
        words[CELLAR_SPLAT_COLOR_WORD] |=
            to_code(color * per_step(header->color_step[axis]), CELLAR_SPLAT_FIELD_MASK)
            << cellar_splat_field_shift(axis);
    }
    words[CELLAR_SPLAT_ROTATION_WORD] = pack_rotation(splat->rotation);

    const uint32_t opacity = pack_opacity(splat->opacity, header->opaque_code);
    for (uint32_t i = 0; i < CELLAR_SPLAT_OPACITY_WORDS; i++) {
        words[i] |= opacity >> i * CELLAR_SPLAT_LOW_BITS & CELLAR_SPLAT_LOW_MASK;
    }
}

/* The least factor that holds them all, so that a stray value coarsens no other splat's. Values
 * that none holds are clamped. */
static uint8_t fit_factor(float *values, uint32_t stride) {
    float reaches[LANES] = {0};
    for (const float *word = values; word < values + stride; word += LANES) {
        for (size_t i = 0; i < LANES; i++) {
            reaches[i] = greatest(fabsf(word[i]), reaches[i]);
        }
    }
    const float reach =
        greatest(greatest(reaches[0], reaches[1]), greatest(reaches[2], reaches[3]));
    const float wanted = reach * CELLAR_SPLAT_BAND_DIVISOR / INT8_MAX;
    if (wanted <= UINT8_MAX) {
        const int whole = (int)wanted;
        return (uint8_t)(whole + (whole == 0 || (float)whole < wanted));
    }
    const float limit = (float)(INT8_MAX * UINT8_MAX) / CELLAR_SPLAT_BAND_DIVISOR;
    for (uint32_t i = 0; i < stride; i++) {
        values[i] = clamp(values[i], -limit, limit);
    }
    return UINT8_MAX;
}

/* Each step is done for a batch of splats, and a word at a time, so that compilers make vectors of
 * it and no splat waits for the last. `padded` has zeros past each splat's values. */
static void pack_batch(float *padded, size_t count, uint32_t stride, uint8_t *restrict records) {
    uint8_t factors[BATCH_SPLATS];
    for (size_t i = 0; i < count; i++) {
        factors[i] = fit_factor(padded + i * stride, stride);
    }
    for (size_t i = 0; i < count; i++) {
        const float steps_per_unit = CELLAR_SPLAT_BAND_DIVISOR / (float)factors[i];
        for (float *word = padded + i * stride; word < padded + (i + 1) * stride; word += LANES) {
            for (size_t k = 0; k < LANES; k++) {
                word[k] *= steps_per_unit;
            }
        }
    }

    uint8_t codes[BATCH_SPLATS * MAX_BAND_STRIDE];
    for (size_t first = 0; first < count * stride; first += BATCH_SPLATS) {
        for (size_t i = 0; i < BATCH_SPLATS; i++) {
            const float raised = padded[first + i] + (INT8_MAX + 0.5f);
            codes[first + i] = (uint8_t)((int32_t)raised - INT8_MAX);
        }
    }
    memcpy(records, codes, count * stride);
    for (size_t i = 0; i < count; i++) {
        records[(i + 1) * stride - 1] = factors[i];
    }
}

/* Where the scratch space starts. */
static size_t payload_bound(uint32_t band, uint32_t count) {
    const size_t stream_bytes = meshopt_encodeVertexBufferBound(count, cellar_splats_stride(band));
    const size_t stream_words = stream_bytes / sizeof(uint32_t) + 1;
    return sizeof(cellar_splats_header) + stream_words * sizeof(uint32_t);
}

size_t cellar_splats_encode_bound(uint32_t band, uint32_t count) {
    return payload_bound(band, count) + cellar_splats_decoded_size(band, count);
}

static size_t write_payload(cellar_splats_header header, uint8_t *out) {
    const size_t bound = payload_bound(header.band, header.count);
    header.stream_bytes = (uint32_t)meshopt_encodeVertexBuffer(
        out + sizeof(header), bound - sizeof(header), out + bound, header.count,
        cellar_splats_stride(header.band));
    memcpy(out, &header, sizeof(header));
    return sizeof(header) + header.stream_bytes;
}

size_t cellar_splats_encode(const cellar_splat_values *splats, uint32_t count, uint32_t flags,
                            void *out) {
    assert(count > 0 && count <= CELLAR_SPLATS_MAX_COUNT);
    const value_ranges ranges = measure(splats, count);
    const cellar_splats_header header = make_header(&ranges, count, flags);
    uint32_t *words = (uint32_t *)out + payload_bound(0, count) / sizeof(uint32_t);
    for (uint32_t i = 0; i < count; i++) {
        pack_splat(&header, &splats[i], words + (size_t)i * CELLAR_SPLATS_WORDS);
    }
    return write_payload(header, out);
}

size_t cellar_splats_encode_band(uint32_t band, const float *values, size_t values_stride,
                                 uint32_t count, void *out) {
    assert(band > 0 && band <= CELLAR_SPLATS_MAX_DEGREE);
    assert(count > 0 && count <= CELLAR_SPLATS_MAX_COUNT);
    const cellar_splats_header header = {
        .header_bytes = sizeof(header), .count = count, .band = (uint8_t)band};
    uint8_t *records = (uint8_t *)out + payload_bound(band, count);
    const uint32_t stride = cellar_splats_stride(band);
    const size_t value_bytes = cellar_splats_band_values(band) * sizeof(float);
    float padded[BATCH_SPLATS * MAX_BAND_STRIDE] = {0};
    for (size_t first = 0; first < count; first += BATCH_SPLATS) {
        const size_t batch = count - first < BATCH_SPLATS ? count - first : BATCH_SPLATS;
        for (size_t i = 0; i < batch; i++) {
            memcpy(padded + i * stride, values + (first + i) * values_stride, value_bytes);
        }
        pack_batch(padded, batch, stride, records + first * stride);
    }
    return write_payload(header, out);
}
