#include "cook/import/splats/reading.h"

#include "cook/geometry/rotation.h"
#include "cook/import/import_limits.h"
#include "cook/splats/bands.h"
#include "cook/steps/io.h"
#include "cook/steps/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Marks a splat until the gaps are closed. */
static const float DROPPED_OPACITY = -1;

typedef struct filling {
    const cellar_capture_reading *reading;
    cellar_capture_decode_func decode;
    const void *data;

    float matrix[9]; /* With the scale. */
    float rotation[4];
    float scale;
    cellar_harmonics_turn turn;

    GMutex lock; /* Of the rest. */
    uint32_t dropped;
    size_t failed_batch; /* The earliest, so that the message does not depend on the threads. */
    GError *error;
} filling;

bool cellar_capture_fail(const cellar_capture_reading *reading, cellar_cook_error code,
                         GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_set_error(error, CELLAR_COOK_ERROR, (int)code, "%s: %s", reading->name, valid);
    return false;
}

bool cellar_capture_fail_damaged(const cellar_capture_reading *reading, GError **error,
                                 const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return cellar_capture_fail(reading, CELLAR_COOK_ERROR_BAD_INPUT, error,
                               "%s; copy or export the capture again", text);
}

void cellar_capture_warn(const cellar_capture_reading *reading, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(reading->capture->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

bool cellar_capture_check_count(const cellar_capture_reading *reading, uint64_t count,
                                uint64_t stored_bytes, GError **error) {
    if (count == 0) {
        return cellar_capture_fail_damaged(reading, error, "it holds no splats");
    }
    if (count > CELLAR_CAPTURE_MAX_IMPLIED_SPLATS && count > stored_bytes) {
        return cellar_capture_fail_damaged(
            reading, error, "it claims %" PRIu64 " splats, too many for its %" PRIu64 " bytes",
            count, stored_bytes);
    }
    if (count > CELLAR_CAPTURE_MAX_SPLATS) {
        return cellar_capture_fail(reading, CELLAR_COOK_ERROR_LIMIT, error,
                                   "it has %" PRIu64 " splats, but the limit is %d in one file; "
                                   "split it into several assets",
                                   count, CELLAR_CAPTURE_MAX_SPLATS);
    }
    return true;
}

void *cellar_capture_allocate(const cellar_capture_reading *reading, uint64_t size,
                              GError **error) {
    void *bytes = g_try_malloc(size);
    if (bytes == NULL) {
        g_autofree char *amount = g_format_size(size);
        cellar_capture_fail(reading, CELLAR_COOK_ERROR_FAILED, error,
                            "there is no memory for another %s; split it into several assets",
                            amount);
        return NULL;
    }
    return bytes;
}

bool cellar_capture_read_at(const cellar_capture_reading *reading, void *bytes, size_t size,
                            uint64_t offset, GError **error) {
    if (offset > reading->size || size > reading->size - offset) {
        return cellar_capture_fail_damaged(reading, error, "it is cut short at byte %" PRIu64,
                                           reading->size);
    }
    if (!cellar_io_read_at(reading->fd, bytes, size, offset)) {
        cellar_io_set_error(error, reading->name, "read", errno);
        return false;
    }
    return true;
}

void cellar_capture_for_each(const cellar_capture_reading *reading, size_t count,
                             cellar_job_func func, void *data) {
    if (reading->desc->jobs != NULL) {
        cellar_jobs_for_each(reading->desc->jobs, count, func, data);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        func(data, i);
    }
}

void cellar_capture_complete_rotation(const float smaller[3], uint32_t largest, bool w_first,
                                      float rotation[4]) {
    /* For each largest component: where the others go, and last where it goes itself. */
    static const uint8_t PLACES[2][4][4] = {
        {{1, 2, 3, 0}, {0, 2, 3, 1}, {0, 1, 3, 2}, {0, 1, 2, 3}},
        {{0, 1, 2, 3}, {3, 1, 2, 0}, {3, 0, 2, 1}, {3, 0, 1, 2}},
    };
    const uint8_t *places = PLACES[w_first][largest];
    float rest = 1;
    for (int i = 0; i < 3; i++) {
        rotation[places[i]] = smaller[i];
        rest -= smaller[i] * smaller[i];
    }
    rotation[places[3]] = sqrtf(MAX(rest, 0.0F));
}

/* A NaN is not. */
static bool are_sane(const float *values, size_t count) {
    bool sane = true;
    for (size_t i = 0; i < count; i++) {
        sane &= fabsf(values[i]) <= (float)CELLAR_IMPORT_MAX_COORDINATE;
    }
    return sane;
}

/* The same for many, a block at a time, so that compilers make vectors of it. */
static bool are_all_sane(const float *values, size_t count) {
    enum { BLOCK = 64 };
    int32_t faults = 0;
    size_t first = 0;
    for (; first + BLOCK <= count; first += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++) {
            faults += !(fabsf(values[first + i]) <= (float)CELLAR_IMPORT_MAX_COORDINATE);
        }
    }
    return faults == 0 && (first == count || are_sane(values + first, count - first));
}

static bool is_sane(const cellar_splat_values *splat) {
    return are_sane(splat->position, 3) && are_sane(splat->scale, 3) &&
           are_sane(splat->rotation, 4) && are_sane(splat->color, 3) && !isnan(splat->opacity);
}

static void set_upright(const filling *fill, cellar_splat_values *splat) {
    const float x = splat->position[0];
    const float y = splat->position[1];
    const float z = splat->position[2];
    for (size_t axis = 0; axis < 3; axis++) {
        const float *row = &fill->matrix[3 * axis];
        splat->position[axis] = row[0] * x + row[1] * y + row[2] * z;
        splat->scale[axis] = fabsf(splat->scale[axis]) * fill->scale;
    }
    cellar_splat_turn_rotation(fill->rotation, splat->rotation);
}

/* Returns how many it marked as dropped. */
static uint32_t settle_batch(const filling *fill, const cellar_capture_batch *batch) {
    const uint32_t degree = fill->reading->capture->degree;
    const size_t stride = cellar_capture_harmonics_stride(degree);
    const bool harmonics_sane = are_all_sane(batch->harmonics, stride * batch->count);
    uint32_t dropped = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        cellar_splat_values *splat = &batch->splats[i];
        float *harmonics = degree > 0 ? &batch->harmonics[i * stride] : NULL;
        if (!is_sane(splat) || !(harmonics_sane || are_sane(harmonics, stride))) {
            splat->opacity = DROPPED_OPACITY;
            dropped++;
            for (size_t k = 0; k < stride; k++) {
                harmonics[k] = 0;
            }
            continue;
        }
        set_upright(fill, splat);
        cellar_harmonics_turn_apply(&fill->turn, degree, harmonics);
    }
    return dropped;
}

static void pack_harmonics(const cellar_capture *capture, const cellar_capture_batch *batch) {
    const size_t row_bytes = cellar_bands_row_bytes(capture->degree);
    uint8_t *rows = capture->bands + batch->first * row_bytes;
    cellar_memory_prepare(rows, batch->count * row_bytes);
    cellar_bands_pack(capture->degree, batch->harmonics, batch->count, rows);
}

static void fill_batch(void *data, size_t index) {
    filling *fill = data;
    g_mutex_lock(&fill->lock);
    const bool is_needless = fill->failed_batch < index;
    g_mutex_unlock(&fill->lock);
    if (is_needless) {
        return;
    }

    const cellar_capture *capture = fill->reading->capture;
    const size_t first = index * CELLAR_CAPTURE_BATCH_SPLATS;
    const size_t stride = cellar_capture_harmonics_stride(capture->degree);
    g_autofree float *harmonics = g_new(float, stride *CELLAR_CAPTURE_BATCH_SPLATS);
    const cellar_capture_batch batch = {
        .first = (uint32_t)first,
        .count = (uint32_t)MIN(capture->count - first, CELLAR_CAPTURE_BATCH_SPLATS),
        .coefficients = cellar_harmonics_coefficients(capture->degree),
        .splats = &capture->splats[first],
        .harmonics = harmonics,
    };
    cellar_memory_prepare(batch.splats, batch.count * sizeof *batch.splats);
    g_autoptr(GError) error = NULL;
    const bool decoded =
        !g_cancellable_set_error_if_cancelled(fill->reading->desc->cancellable, &error) &&
        fill->decode(fill->data, &batch, &error);
    const uint32_t dropped = decoded ? settle_batch(fill, &batch) : 0;
    if (decoded && capture->degree > 0) {
        pack_harmonics(capture, &batch);
    }

    g_mutex_lock(&fill->lock);
    fill->dropped += dropped;
    if (!decoded && index < fill->failed_batch) {
        fill->failed_batch = index;
        g_clear_error(&fill->error);
        fill->error = g_steal_pointer(&error);
    }
    g_mutex_unlock(&fill->lock);
}

static void choose_turn(filling *fill) {
    const cellar_capture_desc *desc = fill->reading->desc;
    cellar_source_asset asset = {.up = desc->up, .scale = 1};
    if (fill->reading->upside_down && desc->up == CELLAR_SOURCE_UP_Y) {
        asset.up = CELLAR_SOURCE_UP_MINUS_Y;
    }
    double matrix[9];
    cellar_source_asset_matrix(&asset, matrix);

    fill->scale = (float)desc->scale;
    for (int i = 0; i < 9; i++) {
        fill->matrix[i] = (float)(matrix[i] * desc->scale);
    }
    /* Every `up` is a turn about X. */
    const double cosine = matrix[4];
    const double sine = matrix[7];
    fill->rotation[0] = (float)copysign(sqrt((1 - cosine) / 2), sine);
    fill->rotation[3] = (float)sqrt((1 + cosine) / 2);
    cellar_harmonics_turn_init(&fill->turn, matrix);
}

static void close_gaps(cellar_capture *capture) {
    const size_t row_bytes = cellar_bands_row_bytes(capture->degree);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < capture->count; i++) {
        if (capture->splats[i].opacity == DROPPED_OPACITY) {
            continue;
        }
        capture->splats[kept] = capture->splats[i];
        if (row_bytes > 0) {
            memmove(&capture->bands[kept * row_bytes], &capture->bands[i * row_bytes], row_bytes);
        }
        kept++;
    }
    capture->count = kept;
}

static bool make_room(const cellar_capture_reading *reading, uint32_t count, uint32_t degree,
                      GError **error) {
    cellar_capture *capture = reading->capture;
    capture->count = count;
    capture->degree = MIN(degree, CELLAR_SPLATS_MAX_DEGREE);
    if (capture->degree < degree) {
        cellar_capture_warn(reading,
                            "its harmonics go up to degree %u; those above %u are left out", degree,
                            capture->degree);
    }

    capture->splats = cellar_capture_allocate(reading, count * sizeof *capture->splats, error);
    if (capture->splats == NULL || degree == 0) {
        return capture->splats != NULL;
    }
    const uint64_t bytes = (uint64_t)count * cellar_bands_row_bytes(capture->degree);
    capture->bands = cellar_capture_allocate(reading, bytes, error);
    return capture->bands != NULL;
}

bool cellar_capture_fill(const cellar_capture_reading *reading, uint32_t count, uint32_t degree,
                         cellar_capture_decode_func decode, const void *data, GError **error) {
    if (!make_room(reading, count, degree, error)) {
        return false;
    }

    filling fill = {.reading = reading, .decode = decode, .data = data, .failed_batch = SIZE_MAX};
    choose_turn(&fill);
    g_mutex_init(&fill.lock);
    const size_t batches = (count + CELLAR_CAPTURE_BATCH_SPLATS - 1) / CELLAR_CAPTURE_BATCH_SPLATS;
    cellar_capture_for_each(reading, batches, fill_batch, &fill);
    g_mutex_clear(&fill.lock);
    if (fill.error != NULL) {
        g_propagate_error(error, fill.error);
        return false;
    }

    if (fill.dropped == count) {
        return cellar_capture_fail_damaged(
            reading, error, "every splat has a value that is NaN, infinite or absurdly large");
    }
    if (fill.dropped > 0) {
        cellar_capture_warn(reading,
                            "dropped %u of its %u splats for a value that is NaN, infinite or "
                            "absurdly large",
                            fill.dropped, count);
        close_gaps(reading->capture);
    }
    return true;
}
