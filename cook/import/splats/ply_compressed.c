/* PlayCanvas's compressed PLY: four words a splat, within the ranges of its chunk. */
#include "cook/import/splats/ply_file.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { CHUNK_SPLATS = 256 };
G_STATIC_ASSERT(CELLAR_CAPTURE_BATCH_SPLATS % CHUNK_SPLATS == 0);

/* Each range is three least values and then three greatest. Older files have none for colour. */
enum { POSITION_RANGE = 0, SCALE_RANGE = 6, COLOR_RANGE = 12, RANGE_COUNT = 18 };
static const char *const RANGE_NAMES[RANGE_COUNT] = {
    "min_x",       "min_y",       "min_z",       "max_x",       "max_y",       "max_z",
    "min_scale_x", "min_scale_y", "min_scale_z", "max_scale_x", "max_scale_y", "max_scale_z",
    "min_r",       "min_g",       "min_b",       "max_r",       "max_g",       "max_b",
};

enum { POSITION, ROTATION, SCALE, COLOR, WORD_COUNT };
static const char *const WORD_NAMES[WORD_COUNT] = {"packed_position", "packed_rotation",
                                                   "packed_scale", "packed_color"};

typedef struct compressed_ply {
    const cellar_ply_file *file;
    const cellar_ply_element *chunks;
    const cellar_ply_element *vertices;
    const cellar_ply_element *bands;
    const cellar_ply_property *ranges[RANGE_COUNT];
    size_t range_count;
    const cellar_ply_property *words[WORD_COUNT];
    const cellar_ply_property *harmonics[CELLAR_HARMONICS_MAX_VALUES];
    float harmonic_of_byte[256];
} compressed_ply;

/* From 0 to 1. */
static float field(uint32_t word, uint32_t lowest_bit, uint32_t bits) {
    const uint32_t greatest = (1U << bits) - 1;
    return (float)((word >> lowest_bit) & greatest) / (float)greatest;
}

static float within(const float *range, float share) {
    return range[0] + share * (range[3] - range[0]);
}

static void unpack_vector(uint32_t word, const float *ranges, float vector[3]) {
    vector[0] = within(&ranges[0], field(word, 21, 11));
    vector[1] = within(&ranges[1], field(word, 11, 10));
    vector[2] = within(&ranges[2], field(word, 0, 11));
}

static void decode_splat(const uint32_t words[WORD_COUNT], const float ranges[RANGE_COUNT],
                         cellar_splat_values *splat) {
    unpack_vector(words[POSITION], &ranges[POSITION_RANGE], splat->position);
    unpack_vector(words[SCALE], &ranges[SCALE_RANGE], splat->scale);
    float smaller[3];
    for (uint32_t i = 0; i < 3; i++) {
        splat->scale[i] = expf(splat->scale[i]);
        splat->color[i] = within(&ranges[COLOR_RANGE + i], field(words[COLOR], 24 - 8 * i, 8));
        smaller[i] = (field(words[ROTATION], 20 - 10 * i, 10) - 0.5F) * (float)G_SQRT2;
    }
    splat->opacity = field(words[COLOR], 0, 8);
    cellar_capture_complete_rotation(smaller, words[ROTATION] >> 30, true, splat->rotation);
}

static bool decode_harmonics(const compressed_ply *ply, const cellar_capture_batch *batch,
                             GError **error) {
    g_autofree uint8_t *rows =
        cellar_ply_read_rows(ply->file, ply->bands, batch->first, batch->count, error);
    if (rows == NULL) {
        return false;
    }

    const size_t stride = (size_t)3 * batch->coefficients;
    for (size_t i = 0; i < batch->count; i++) {
        const uint8_t *row = rows + i * ply->bands->row_bytes;
        for (size_t k = 0; k < stride; k++) {
            batch->harmonics[i * stride + k] =
                ply->harmonic_of_byte[row[ply->harmonics[k]->offset]];
        }
    }
    return true;
}

static bool decode_batch(const void *data, const cellar_capture_batch *batch, GError **error) {
    const compressed_ply *ply = data;
    const uint32_t chunk_count = (batch->count + CHUNK_SPLATS - 1) / CHUNK_SPLATS;
    g_autofree uint8_t *chunks = cellar_ply_read_rows(
        ply->file, ply->chunks, batch->first / CHUNK_SPLATS, chunk_count, error);
    if (chunks == NULL) {
        return false;
    }
    g_autofree uint8_t *rows =
        cellar_ply_read_rows(ply->file, ply->vertices, batch->first, batch->count, error);
    if (rows == NULL) {
        return false;
    }

    float ranges[RANGE_COUNT] = {[COLOR_RANGE] = 0, 0, 0, 1, 1, 1};
    for (size_t i = 0; i < batch->count; i++) {
        if (i % CHUNK_SPLATS == 0) {
            const uint8_t *chunk = chunks + i / CHUNK_SPLATS * ply->chunks->row_bytes;
            cellar_ply_gather_rows(chunk, 0, 1, ply->ranges, ply->range_count, ranges);
        }
        const uint8_t *row = rows + i * ply->vertices->row_bytes;
        uint32_t words[WORD_COUNT];
        for (int word = 0; word < WORD_COUNT; word++) {
            memcpy(&words[word], row + ply->words[word]->offset, sizeof *words);
        }
        decode_splat(words, ranges, &batch->splats[i]);
    }
    return batch->coefficients == 0 || decode_harmonics(ply, batch, error);
}

static bool check_types(const cellar_ply_file *file, const cellar_ply_property *const *properties,
                        size_t count, cellar_ply_type type, GError **error) {
    for (size_t i = 0; i < count; i++) {
        if (properties[i]->type != type) {
            return cellar_capture_fail_damaged(file->reading, error,
                                               "its property \"%s\" has the wrong type",
                                               properties[i]->name);
        }
    }
    return true;
}

static bool find_chunks(compressed_ply *ply, GError **error) {
    const uint64_t needed = (ply->vertices->count + CHUNK_SPLATS - 1) / CHUNK_SPLATS;
    ply->chunks = cellar_ply_find_element(ply->file, "chunk");
    if (ply->chunks == NULL || ply->chunks->count < needed) {
        return cellar_capture_fail_damaged(
            ply->file->reading, error,
            "its %" PRIu64 " splats need %" PRIu64 " chunks, but it has %" PRIu64,
            ply->vertices->count, needed, ply->chunks != NULL ? ply->chunks->count : 0);
    }
    const bool has_colors = cellar_ply_find_property(ply->chunks, RANGE_NAMES[COLOR_RANGE]) != NULL;
    ply->range_count = has_colors ? RANGE_COUNT : COLOR_RANGE;
    return cellar_ply_require(ply->file, ply->chunks, RANGE_NAMES, ply->range_count, ply->ranges,
                              error);
}

static bool find_bands(compressed_ply *ply, uint32_t *degree, GError **error) {
    ply->bands = cellar_ply_find_element(ply->file, "sh");
    if (ply->bands == NULL) {
        return true;
    }
    if (!cellar_ply_find_harmonics(ply->file, ply->bands, ply->harmonics, degree, error)) {
        return false;
    }
    if (*degree > 0 && ply->bands->count != ply->vertices->count) {
        return cellar_capture_fail_damaged(ply->file->reading, error,
                                           "it has %" PRIu64 " splats, but harmonics for %" PRIu64,
                                           ply->vertices->count, ply->bands->count);
    }

    for (int byte = 0; byte < 256; byte++) {
        ply->harmonic_of_byte[byte] = (((float)byte + 0.5F) / 256 - 0.5F) * 8;
    }
    ply->harmonic_of_byte[0] = -4;
    ply->harmonic_of_byte[255] = 4;
    const size_t kept = cellar_capture_harmonics_stride(MIN(*degree, CELLAR_SPLATS_MAX_DEGREE));
    return check_types(ply->file, ply->harmonics, kept, CELLAR_PLY_UCHAR, error);
}

bool cellar_ply_read_compressed(cellar_ply_file *file, const cellar_ply_element *vertices,
                                GError **error) {
    const cellar_capture_reading *reading = file->reading;
    compressed_ply ply = {.file = file, .vertices = vertices};
    uint32_t degree = 0;
    return cellar_ply_require(file, vertices, WORD_NAMES, WORD_COUNT, ply.words, error) &&
           check_types(file, ply.words, WORD_COUNT, CELLAR_PLY_UINT, error) &&
           cellar_capture_check_count(reading, vertices->count, reading->size, error) &&
           find_chunks(&ply, error) && find_bands(&ply, &degree, error) &&
           cellar_ply_locate_rows(file, error) &&
           cellar_capture_fill(reading, (uint32_t)vertices->count, degree, decode_batch, &ply,
                               error);
}
