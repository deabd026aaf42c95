/* The PLY of Kerbl et al., "3D Gaussian Splatting for Real-Time Radiance Field Rendering". */
#include "cook/import/import_limits.h"
#include "cook/import/splats/ply_file.h"
#include "cook/import/splats/readers.h"

#include <math.h>

enum { POSITION = 0, COLOR = 3, OPACITY = 6, ROTATION = 7, SCALE = 11, FIELD_COUNT = 14 };

enum { ROWS_AT_ONCE = 32 };

/* Narrowing a position to floats is worth a warning if it moves a splat by more than both. */
static const double MAX_SHIFT_M = 1e-3;
static const double MAX_SHIFT_PER_SCALE = 0.1;

/* The last is missing from the flat splats of 2DGS. */
static const char *const FIELD_NAMES[FIELD_COUNT] = {
    "x",     "y",     "z",     "f_dc_0", "f_dc_1",  "f_dc_2",  "opacity",
    "rot_1", "rot_2", "rot_3", "rot_0",  "scale_0", "scale_1", "scale_2",
};

typedef struct worst_shift {
    double distance_m;
    double position[3]; /* In the file. */
} worst_shift;

typedef struct float_ply {
    const cellar_ply_file *file;
    const cellar_ply_element *vertices;
    const cellar_ply_property *fields[FIELD_COUNT];
    size_t field_count;
    const cellar_ply_property *harmonics[CELLAR_HARMONICS_MAX_VALUES];
    worst_shift *shifts; /* One for each batch. NULL if the positions are floats. */
} float_ply;

static void decode_splat(const float *fields, bool is_flat, cellar_splat_values *splat) {
    for (int i = 0; i < 3; i++) {
        splat->position[i] = fields[POSITION + i];
        splat->color[i] = 0.5F + CELLAR_HARMONICS_C0 * fields[COLOR + i];
    }
    splat->scale[0] = expf(fields[SCALE]);
    splat->scale[1] = expf(fields[SCALE + 1]);
    splat->scale[2] = is_flat ? 0 : expf(fields[SCALE + 2]);
    for (int i = 0; i < 4; i++) {
        splat->rotation[i] = fields[ROTATION + i];
    }
    splat->opacity = 1 / (1 + expf(-fields[OPACITY]));
}

static void measure_shift(const float_ply *ply, const uint8_t *row,
                          const cellar_splat_values *splat, worst_shift *worst) {
    worst_shift shift = {0};
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const cellar_ply_property *property = ply->fields[POSITION + axis];
        shift.position[axis] = cellar_ply_number(property->type, row + property->offset);
        if (!(fabs(shift.position[axis]) <= CELLAR_IMPORT_MAX_COORDINATE)) {
            return; /* It will be dropped. */
        }
        const double gap = shift.position[axis] - splat->position[axis];
        square += gap * gap;
    }

    const float longest = MAX(MAX(splat->scale[0], splat->scale[1]), splat->scale[2]);
    shift.distance_m = sqrt(square) * ply->file->reading->desc->scale;
    if (sqrt(square) > MAX_SHIFT_PER_SCALE * longest && shift.distance_m > worst->distance_m) {
        *worst = shift;
    }
}

static void decode_rows(const float_ply *ply, const uint8_t *rows, size_t count,
                        cellar_splat_values *splats) {
    float fields[ROWS_AT_ONCE * FIELD_COUNT];
    cellar_ply_gather_rows(rows, ply->vertices->row_bytes, count, ply->fields, ply->field_count,
                           fields);
    for (size_t i = 0; i < count; i++) {
        decode_splat(&fields[i * ply->field_count], ply->field_count < FIELD_COUNT, &splats[i]);
    }
}

static bool decode_batch(const void *data, const cellar_capture_batch *batch, GError **error) {
    const float_ply *ply = data;
    g_autofree uint8_t *rows =
        cellar_ply_read_rows(ply->file, ply->vertices, batch->first, batch->count, error);
    if (rows == NULL) {
        return false;
    }

    const size_t row_bytes = ply->vertices->row_bytes;
    const size_t stride = (size_t)3 * batch->coefficients;
    for (size_t i = 0; i < batch->count; i += ROWS_AT_ONCE) {
        const size_t count = MIN(batch->count - i, ROWS_AT_ONCE);
        decode_rows(ply, rows + i * row_bytes, count, &batch->splats[i]);
        if (stride > 0) {
            cellar_ply_gather_rows(rows + i * row_bytes, row_bytes, count, ply->harmonics, stride,
                                   &batch->harmonics[i * stride]);
        }
    }
    for (size_t i = 0; ply->shifts != NULL && i < batch->count; i++) {
        measure_shift(ply, rows + i * row_bytes, &batch->splats[i],
                      &ply->shifts[batch->first / CELLAR_CAPTURE_BATCH_SPLATS]);
    }
    return true;
}

static bool has_float_positions(const float_ply *ply) {
    bool has = true;
    for (int axis = 0; axis < 3; axis++) {
        has = has && ply->fields[POSITION + axis]->type == CELLAR_PLY_FLOAT;
    }
    return has;
}

static void warn_of_shifts(const float_ply *ply, size_t batch_count) {
    const worst_shift *worst = ply->shifts;
    for (size_t i = 1; i < batch_count; i++) {
        worst = ply->shifts[i].distance_m > worst->distance_m ? &ply->shifts[i] : worst;
    }
    if (worst->distance_m > MAX_SHIFT_M) {
        cellar_capture_warn(ply->file->reading,
                            "its splats lie so far from its origin that storing them as floats "
                            "moves them by up to %.0f mm; export it with (%lld, %lld, %lld) taken "
                            "off every position, and let its placement carry that distance",
                            ceil(worst->distance_m * 1000), llround(worst->position[0]),
                            llround(worst->position[1]), llround(worst->position[2]));
    }
}

static bool fill(float_ply *ply, uint32_t degree, GError **error) {
    const uint32_t count = (uint32_t)ply->vertices->count;
    const size_t batch_count = count / CELLAR_CAPTURE_BATCH_SPLATS + 1;
    g_autofree worst_shift *shifts =
        has_float_positions(ply) ? NULL : g_new0(worst_shift, batch_count);
    ply->shifts = shifts;
    if (!cellar_capture_fill(ply->file->reading, count, degree, decode_batch, ply, error)) {
        return false;
    }
    if (shifts != NULL) {
        warn_of_shifts(ply, batch_count);
    }
    return true;
}

static bool read_floats(cellar_ply_file *file, const cellar_ply_element *vertices, GError **error) {
    const cellar_capture_reading *reading = file->reading;
    const bool is_flat = cellar_ply_find_property(vertices, FIELD_NAMES[SCALE + 2]) == NULL;
    float_ply ply = {.file = file, .vertices = vertices, .field_count = FIELD_COUNT - is_flat};
    uint32_t degree = 0;
    return cellar_ply_require(file, vertices, FIELD_NAMES, ply.field_count, ply.fields, error) &&
           cellar_ply_find_harmonics(file, vertices, ply.harmonics, &degree, error) &&
           cellar_capture_check_count(reading, vertices->count, reading->size, error) &&
           cellar_ply_locate_rows(file, error) && fill(&ply, degree, error);
}

bool cellar_capture_read_ply(cellar_capture_reading *reading, GError **error) {
    g_autoptr(cellar_ply_file) file = cellar_ply_read_header(reading, error);
    if (file == NULL) {
        return false;
    }
    if (file->antialiased) {
        reading->capture->flags |= CELLAR_SPLATS_ANTIALIASED;
    }

    const cellar_ply_element *vertices = cellar_ply_find_element(file, "vertex");
    if (vertices == NULL) {
        return cellar_capture_fail_damaged(reading, error, "it has no element \"vertex\"");
    }
    if (cellar_ply_find_property(vertices, "packed_position") != NULL) {
        return cellar_ply_read_compressed(file, vertices, error);
    }
    if (cellar_ply_find_property(vertices, FIELD_NAMES[COLOR]) == NULL) {
        return cellar_capture_fail(reading, CELLAR_COOK_ERROR_UNSUPPORTED, error,
                                   "it has no property \"f_dc_0\", so it is a mesh or a point "
                                   "cloud and not Gaussian splats; leave out the asset's \"kind\"");
    }
    return read_floats(file, vertices, error);
}
