/* The PLY of Kerbl et al., "3D Gaussian Splatting for Real-Time Radiance Field Rendering". */
#include "cook/import/splats/ply_file.h"
#include "cook/import/splats/readers.h"

#include <math.h>

enum { POSITION = 0, COLOR = 3, OPACITY = 6, ROTATION = 7, SCALE = 11, FIELD_COUNT = 14 };

/* The last is missing from the flat splats of 2DGS. */
static const char *const FIELD_NAMES[FIELD_COUNT] = {
    "x",     "y",     "z",     "f_dc_0", "f_dc_1",  "f_dc_2",  "opacity",
    "rot_1", "rot_2", "rot_3", "rot_0",  "scale_0", "scale_1", "scale_2",
};

typedef struct float_ply {
    const cellar_ply_file *file;
    const cellar_ply_element *vertices;
    const cellar_ply_property *fields[FIELD_COUNT];
    size_t field_count;
    const cellar_ply_property *harmonics[CELLAR_HARMONICS_MAX_VALUES];
} float_ply;

static void decode_splat(const float fields[FIELD_COUNT], cellar_splat_values *splat) {
    for (int i = 0; i < 3; i++) {
        splat->position[i] = fields[POSITION + i];
        splat->scale[i] = expf(fields[SCALE + i]);
        splat->color[i] = 0.5F + CELLAR_HARMONICS_C0 * fields[COLOR + i];
    }
    for (int i = 0; i < 4; i++) {
        splat->rotation[i] = fields[ROTATION + i];
    }
    splat->opacity = 1 / (1 + expf(-fields[OPACITY]));
}

static bool decode_batch(const void *data, const cellar_capture_batch *batch, GError **error) {
    const float_ply *ply = data;
    g_autofree uint8_t *rows =
        cellar_ply_read_rows(ply->file, ply->vertices, batch->first, batch->count, error);
    if (rows == NULL) {
        return false;
    }

    const size_t stride = (size_t)3 * batch->coefficients;
    float fields[FIELD_COUNT] = {[SCALE + 2] = -INFINITY};
    for (size_t i = 0; i < batch->count; i++) {
        const uint8_t *row = rows + i * ply->vertices->row_bytes;
        cellar_ply_gather(row, ply->fields, ply->field_count, fields);
        decode_splat(fields, &batch->splats[i]);
        if (stride > 0) {
            cellar_ply_gather(row, ply->harmonics, stride, &batch->harmonics[i * stride]);
        }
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
           cellar_ply_locate_rows(file, error) &&
           cellar_capture_fill(reading, (uint32_t)vertices->count, degree, decode_batch, &ply,
                               error);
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
