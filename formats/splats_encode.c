#include "formats/splats_codes.h"

#include <assert.h>
#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

static const float MIN_SCALE = 2.06e-9f; /* e^-20, where compressed PLY stops too. */
static const float MAX_SCALE = 1e30f;
static const float MAX_POSITION = 1e30f;

enum { MAX_BAND_STRIDE = 24, BATCH_SPLATS = 64 };

/* For a piece with no extent. */
static const double MIN_POSITION_STEP = 0x1p-40;

typedef uint32_t splat_words[CELLAR_SPLATS_WORDS];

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
    static const uint8_t OTHERS[4][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};
    /* Without a branch, which would be guessed wrong half the time. */
    const uint32_t of_first_two = fabsf(rotation[1]) > fabsf(rotation[0]);
    const uint32_t of_last_two = 2 + (fabsf(rotation[3]) > fabsf(rotation[2]));
    const uint32_t is_later = fabsf(rotation[of_last_two]) > fabsf(rotation[of_first_two]);
    const uint32_t largest = of_first_two + is_later * (of_last_two - of_first_two);

    double squares = 0;
    for (uint32_t i = 0; i < 4; i++) {
        squares += (double)rotation[i] * rotation[i];
    }
    const double step = sqrt(squares) * CELLAR_SPLAT_ROTATION_STEP;
    const double factor = step > 0 ? copysign(1 / step, rotation[largest]) : 0;
    uint32_t word = largest;
    for (int field = 0; field < 3; field++) {
        const float part = rotation[OTHERS[largest][field]];
        const float steps = (float)(part * factor) + CELLAR_SPLAT_ROTATION_ZERO;
        word |= to_code(steps, CELLAR_SPLAT_FIELD_MASK) << cellar_splat_field_shift(field);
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

/* These three each pack one axis of a batch: short loops keep the processor busier than long. */
static void pack_positions(const cellar_splats_header *header, int axis,
                           const cellar_splat_values *splats, size_t count, splat_words *out) {
    const double min = header->position_min[axis];
    const double steps_per_unit = 1.0 / header->position_step;
    for (size_t i = 0; i < count; i++) {
        const double steps = (splats[i].position[axis] - min) * steps_per_unit;
        const double held =
            steps < CELLAR_SPLATS_POSITION_STEPS ? steps : CELLAR_SPLATS_POSITION_STEPS;
        const uint32_t code = (uint32_t)lrint(held > 0 ? held : 0);
        out[i][axis] |= code << CELLAR_SPLAT_POSITION_SHIFT;
    }
}

static void pack_scales(const cellar_splats_header *header, int axis,
                        const cellar_splat_values *splats, size_t count, splat_words *out) {
    const float min = header->log_scale_min;
    const float steps_per_unit = per_step(header->log_scale_step);
    for (size_t i = 0; i < count; i++) {
        if (splats[i].scale[axis] >= MIN_SCALE) {
            const float steps = (logf(splats[i].scale[axis]) - min) * steps_per_unit;
            const uint32_t code = 1 + to_code(steps, CELLAR_SPLAT_FIELD_MASK - 1);
            out[i][axis] |= code << CELLAR_SPLAT_LOW_BITS;
        }
    }
}

static void pack_colors(const cellar_splats_header *header, int axis,
                        const cellar_splat_values *splats, size_t count, splat_words *out) {
    const float min = header->color_min[axis];
    const float steps_per_unit = per_step(header->color_step[axis]);
    for (size_t i = 0; i < count; i++) {
        const float steps = (splats[i].color[axis] - min) * steps_per_unit;
        const uint32_t code = to_code(steps, CELLAR_SPLAT_FIELD_MASK);
        out[i][CELLAR_SPLAT_COLOR_WORD] |= code << cellar_splat_field_shift(axis);
    }
}

static void pack_splats(const cellar_splats_header *header, const cellar_splat_values *splats,
                        size_t count, splat_words *out) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t opacity = pack_opacity(splats[i].opacity, header->opaque_code);
        for (uint32_t k = 0; k < CELLAR_SPLAT_OPACITY_WORDS; k++) {
            out[i][k] = opacity >> k * CELLAR_SPLAT_LOW_BITS & CELLAR_SPLAT_LOW_MASK;
        }
        out[i][CELLAR_SPLAT_ROTATION_WORD] = pack_rotation(splats[i].rotation);
    }
    for (int axis = 0; axis < 3; axis++) {
        pack_positions(header, axis, splats, count, out);
        pack_scales(header, axis, splats, count, out);
        pack_colors(header, axis, splats, count, out);
    }
}

static uint8_t to_band_code(float steps) {
    return (uint8_t)((int32_t)(steps + (INT8_MAX + 0.5f)) - INT8_MAX);
}

/* With the least factor that holds them all, so that a stray value coarsens no other splat's.
 * Values that none holds are clamped. */
static void pack_large_values(const float *values, size_t stride, uint8_t *record) {
    float reach = 0;
    for (size_t i = 0; i < stride; i++) {
        reach = greatest(fabsf(values[i]), reach);
    }
    const float wanted = least(reach * CELLAR_SPLAT_BAND_DIVISOR / INT8_MAX, UINT8_MAX);
    const int factor = (int)wanted + ((float)(int)wanted < wanted);
    const float steps_per_unit = CELLAR_SPLAT_BAND_DIVISOR / (float)factor;
    for (size_t i = 0; i < stride; i++) {
        record[i] = to_band_code(clamp(values[i] * steps_per_unit, -INT8_MAX, INT8_MAX));
    }
    record[stride - 1] = (uint8_t)factor;
}

/* With a factor of 1, which holds most splats' values, and marking those that it does not. In whole
 * blocks and without a branch, so that compilers make vectors of it. */
static void pack_small_values(const float *restrict values, size_t count, uint8_t *restrict codes,
                              uint8_t *restrict are_large) {
    const float limit = (float)INT8_MAX / CELLAR_SPLAT_BAND_DIVISOR;
    for (size_t first = 0; first < count; first += BATCH_SPLATS) {
        for (size_t i = 0; i < BATCH_SPLATS; i++) {
            const int32_t is_large = fabsf(values[first + i]) > limit;
            const int32_t steps_per_unit = (is_large - 1) & CELLAR_SPLAT_BAND_DIVISOR;
            codes[first + i] = to_band_code(values[first + i] * (float)steps_per_unit);
            are_large[first + i] = (uint8_t)is_large;
        }
    }
}

/* Of a record's 12 to 24 bytes, which three words cover. */
static bool is_any_set(const uint8_t *marks, size_t stride) {
    uint64_t first = 0;
    uint64_t middle = 0;
    uint64_t last = 0;
    memcpy(&first, marks, sizeof(first));
    memcpy(&middle, marks + (stride - sizeof(middle)) / 2, sizeof(middle));
    memcpy(&last, marks + stride - sizeof(last), sizeof(last));
    return (first | middle | last) != 0;
}

/* A band has 9 to 21 values, which three runs of 8 cover. A copy of a fixed size needs no call. */
static void copy_values(float *restrict to, const float *restrict from, size_t count) {
    const size_t run = 8;
    const size_t last = count - run;
    memcpy(to, from, run * sizeof(float));
    memcpy(to + last / 2, from + last / 2, run * sizeof(float));
    memcpy(to + last, from + last, run * sizeof(float));
}

/* The same for a record. */
static void copy_record(uint8_t *restrict to, const uint8_t *restrict from, size_t stride) {
    const size_t half = MAX_BAND_STRIDE / 2;
    memcpy(to, from, half);
    memcpy(to + stride - half, from + stride - half, half);
}

void cellar_splats_pack_band(uint32_t band, const float *values, size_t values_stride,
                             uint32_t count, uint8_t *records, size_t records_stride) {
    assert(band > 0 && band <= CELLAR_SPLATS_MAX_DEGREE);
    const size_t stride = cellar_splats_stride(band);
    const uint32_t value_count = cellar_splats_band_values(band);
    float padded[BATCH_SPLATS * MAX_BAND_STRIDE] = {0};
    uint8_t codes[BATCH_SPLATS * MAX_BAND_STRIDE] = {0};
    uint8_t are_large[BATCH_SPLATS * MAX_BAND_STRIDE] = {0};
    for (size_t first = 0; first < count; first += BATCH_SPLATS) {
        const size_t batch = count - first < BATCH_SPLATS ? count - first : BATCH_SPLATS;
        for (size_t i = 0; i < batch; i++) {
            copy_values(padded + i * stride, values + (first + i) * values_stride, value_count);
        }
        pack_small_values(padded, batch * stride, codes, are_large);
        for (size_t i = 0; i < batch; i++) {
            uint8_t *record = records + (first + i) * records_stride;
            if (is_any_set(are_large + i * stride, stride)) {
                pack_large_values(padded + i * stride, stride, record);
            } else {
                copy_record(record, codes + i * stride, stride);
                record[stride - 1] = 1;
            }
        }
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
    splat_words *words =
        (splat_words *)((uint32_t *)out + payload_bound(0, count) / sizeof(uint32_t));
    for (size_t first = 0; first < count; first += BATCH_SPLATS) {
        const size_t batch = count - first < BATCH_SPLATS ? count - first : BATCH_SPLATS;
        pack_splats(&header, splats + first, batch, words + first);
    }
    return write_payload(header, out);
}

size_t cellar_splats_encode_band(uint32_t band, const uint8_t *records, size_t records_stride,
                                 uint32_t count, void *out) {
    assert(band > 0 && band <= CELLAR_SPLATS_MAX_DEGREE);
    assert(count > 0 && count <= CELLAR_SPLATS_MAX_COUNT);
    const cellar_splats_header header = {
        .header_bytes = sizeof(header), .count = count, .band = (uint8_t)band};
    uint8_t *side_by_side = (uint8_t *)out + payload_bound(band, count);
    const size_t stride = cellar_splats_stride(band);
    for (size_t i = 0; i < count; i++) {
        copy_record(side_by_side + i * stride, records + i * records_stride, stride);
    }
    return write_payload(header, out);
}
