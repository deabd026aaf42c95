/* The .splat of antimatter15's viewer: records with no header. */
#include "cook/import/splats/readers.h"

#include <inttypes.h>

typedef struct splat_record {
    float position[3];
    float scale[3];
    uint8_t color[3];
    uint8_t opacity;
    uint8_t rotation[4]; /* w, x, y, z */
} splat_record;
CELLAR_STORED_SIZE(splat_record, 32);

static bool decode_batch(const void *data, const cellar_capture_batch *batch, GError **error) {
    g_autofree splat_record *records = g_new(splat_record, batch->count);
    if (!cellar_capture_read_at(data, records, batch->count * sizeof *records,
                                batch->first * sizeof *records, error)) {
        return false;
    }

    for (uint32_t i = 0; i < batch->count; i++) {
        const splat_record *record = &records[i];
        cellar_splat_values *splat = &batch->splats[i];
        for (int axis = 0; axis < 3; axis++) {
            splat->position[axis] = record->position[axis];
            splat->scale[axis] = record->scale[axis];
            splat->color[axis] = (float)record->color[axis] / 255;
        }
        for (int part = 0; part < 4; part++) {
            splat->rotation[part] = (float)(record->rotation[(part + 1) % 4] - 128) / 128;
        }
        splat->opacity = (float)record->opacity / 255;
    }
    return true;
}

/* With no magic to go by, the rotations tell splats from other bytes: theirs have length 1, which
 * one in eight of random ones come near. */
static bool check_rotations(const cellar_capture_reading *reading, uint64_t count, GError **error) {
    enum { SAMPLES = 64, UNIT = 128 * 128 };
    splat_record records[SAMPLES];
    const size_t sampled = MIN(count, SAMPLES);
    if (!cellar_capture_read_at(reading, records, sampled * sizeof *records, 0, error)) {
        return false;
    }

    size_t plausible = 0;
    for (size_t i = 0; i < sampled; i++) {
        int square = 0;
        for (int part = 0; part < 4; part++) {
            square += (records[i].rotation[part] - 128) * (records[i].rotation[part] - 128);
        }
        plausible += square == 0 || ABS(square - UNIT) < UNIT / 10;
    }
    return 2 * plausible >= sampled ||
           cellar_capture_fail_damaged(reading, error,
                                       "its bytes are not splats: few rotations have length 1");
}

bool cellar_capture_read_records(cellar_capture_reading *reading, GError **error) {
    if (reading->size % sizeof(splat_record) != 0) {
        return cellar_capture_fail_damaged(
            reading, error, "it is cut short: a .splat has 32 bytes a splat, but it has %" PRIu64,
            reading->size);
    }
    const uint64_t count = reading->size / sizeof(splat_record);
    return cellar_capture_check_count(reading, count, reading->size, error) &&
           check_rotations(reading, count, error) &&
           cellar_capture_fill(reading, (uint32_t)count, 0, decode_batch, reading, error);
}
