/* PlayCanvas's SOG: lossless WebP images with a pixel for each splat. */
#include "cook/image/image.h"
#include "cook/import/splats/readers.h"
#include "cook/import/splats/sog_meta.h"
#include "cook/import/splats/zip_archive.h"
#include "cook/steps/io.h"

#include <math.h>
#include <webp/decode.h>

enum {
    MAX_IMAGE_BYTES = G_MAXINT,
    /* Writers pad to a near square, or to powers of two. More is not worth unpacking. */
    MAX_PIXELS_PER_USED = 4,
    MAX_SPARE_PIXELS = 1 << 22,
    PALETTE_ROW_ENTRIES = 64,
    FIRST_ROTATION_TAG = 252,
    WEBP_LOSSY = 1,
};

typedef struct sog_file {
    const cellar_capture_reading *reading;
    cellar_zip_archive *archive; /* NULL if it is loose. */
    cellar_sog_meta meta;
    GBytes *stored[CELLAR_SOG_IMAGE_COUNT];
    cellar_image *images[CELLAR_SOG_IMAGE_COUNT];
    GError *image_errors[CELLAR_SOG_IMAGE_COUNT];
} sog_file;

static void clear_file(sog_file *sog) {
    g_clear_pointer(&sog->archive, cellar_zip_archive_free);
    cellar_sog_meta_clear(&sog->meta);
    for (int i = 0; i < CELLAR_SOG_IMAGE_COUNT; i++) {
        g_clear_pointer(&sog->stored[i], g_bytes_unref);
        g_clear_pointer(&sog->images[i], cellar_image_free);
        g_clear_error(&sog->image_errors[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sog_file, clear_file)

static const uint8_t *pixel_of(const sog_file *sog, cellar_sog_image image, size_t index) {
    return sog->images[image]->pixels + index * CELLAR_IMAGE_PIXEL_BYTES;
}

static bool decode_splat(const sog_file *sog, size_t index, cellar_splat_values *splat) {
    const cellar_sog_meta *meta = &sog->meta;
    const uint8_t *low = pixel_of(sog, CELLAR_SOG_POSITIONS_LOW, index);
    const uint8_t *high = pixel_of(sog, CELLAR_SOG_POSITIONS_HIGH, index);
    const uint8_t *scale = pixel_of(sog, CELLAR_SOG_SCALES, index);
    const uint8_t *rotation = pixel_of(sog, CELLAR_SOG_ROTATIONS, index);
    const uint8_t *color = pixel_of(sog, CELLAR_SOG_COLORS, index);
    if (rotation[CELLAR_IMAGE_ALPHA] < FIRST_ROTATION_TAG) {
        return false;
    }

    float smaller[3];
    for (int i = 0; i < 3; i++) {
        const double share = (low[i] + 256 * high[i]) / 65535.0;
        const double logarithm = meta->least[i] + (meta->greatest[i] - meta->least[i]) * share;
        splat->position[i] = (float)copysign(exp(fabs(logarithm)) - 1, logarithm);
        splat->scale[i] = expf(meta->log_scales[scale[i]]);
        splat->color[i] = 0.5F + CELLAR_HARMONICS_C0 * meta->constants[color[i]];
        smaller[i] = ((float)rotation[i] / 255 - 0.5F) * (float)G_SQRT2;
    }
    splat->opacity = (float)color[CELLAR_IMAGE_ALPHA] / 255;
    cellar_capture_complete_rotation(smaller, rotation[CELLAR_IMAGE_ALPHA] - FIRST_ROTATION_TAG,
                                     true, splat->rotation);
    return true;
}

static bool decode_harmonics(const sog_file *sog, size_t index, size_t coefficients,
                             float *values) {
    const uint8_t *code = pixel_of(sog, CELLAR_SOG_LABELS, index);
    const uint32_t label = code[0] + 256U * code[1];
    if (label >= sog->meta.palette_count) {
        return false;
    }
    for (size_t k = 0; k < coefficients; k++) {
        const uint8_t *entry = pixel_of(sog, CELLAR_SOG_PALETTE, label * coefficients + k);
        for (size_t channel = 0; channel < 3; channel++) {
            values[3 * k + channel] = sog->meta.harmonics[entry[channel]];
        }
    }
    return true;
}

static bool fail_at_pixel(const sog_file *sog, cellar_sog_image image, size_t index,
                          GError **error) {
    return cellar_capture_fail_damaged(sog->reading, error, "pixel %zu of %s is not valid", index,
                                       sog->meta.image_names[image]);
}

static bool decode_batch(const void *data, const cellar_capture_batch *batch, GError **error) {
    const sog_file *sog = data;
    const size_t coefficients = batch->coefficients;
    for (size_t i = 0; i < batch->count; i++) {
        const size_t index = batch->first + i;
        if (!decode_splat(sog, index, &batch->splats[i])) {
            return fail_at_pixel(sog, CELLAR_SOG_ROTATIONS, index, error);
        }
        if (coefficients > 0 &&
            !decode_harmonics(sog, index, coefficients, &batch->harmonics[3 * coefficients * i])) {
            return fail_at_pixel(sog, CELLAR_SOG_LABELS, index, error);
        }
    }
    return true;
}

static GBytes *load_image(const sog_file *sog, const char *name, GError **error) {
    if (sog->archive != NULL) {
        return cellar_zip_archive_read(sog->archive, name, MAX_IMAGE_BYTES, error);
    }
    g_autofree char *path = cellar_sog_image_path(sog->reading->desc->file.path, name);
    g_autofree char *shown = g_strdup_printf("%s: %s", sog->reading->name, name);
    return cellar_io_read_file(path, shown, MAX_IMAGE_BYTES, error);
}

static bool check_image(const sog_file *sog, cellar_sog_image image, GError **error) {
    const char *name = sog->meta.image_names[image];
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(sog->stored[image], &size);
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(bytes, size, &features) != VP8_STATUS_OK) {
        return cellar_capture_fail_damaged(sog->reading, error, "%s is no WebP image", name);
    }
    if (features.format == WEBP_LOSSY) {
        return cellar_capture_fail_damaged(
            sog->reading, error, "%s was saved as lossy WebP, which scrambles splats", name);
    }

    const bool is_palette = image == CELLAR_SOG_PALETTE;
    const uint64_t coefficients = cellar_harmonics_coefficients(sog->meta.degree);
    const uint64_t used = is_palette ? sog->meta.palette_count * coefficients : sog->meta.count;
    const uint64_t pixels = (uint64_t)features.width * (uint64_t)features.height;
    const bool has_width =
        !is_palette || (uint64_t)features.width == PALETTE_ROW_ENTRIES * coefficients;
    if (!has_width || pixels < used || pixels > used * MAX_PIXELS_PER_USED + MAX_SPARE_PIXELS) {
        return cellar_capture_fail_damaged(
            sog->reading, error,
            "%s is %d by %d pixels, which does not fit the counts in meta.json", name,
            features.width, features.height);
    }
    return true;
}

static void decode_image(void *data, size_t image) {
    sog_file *sog = data;
    size_t size = 0;
    const void *bytes = g_bytes_get_data(sog->stored[image], &size);
    g_autofree char *shown =
        g_strdup_printf("%s: %s", sog->reading->name, sog->meta.image_names[image]);
    sog->images[image] = cellar_image_decode(bytes, size, shown, &sog->image_errors[image]);
}

static bool read_sog(sog_file *sog, GBytes *meta_text, GError **error) {
    const cellar_capture_reading *reading = sog->reading;
    const cellar_sog_meta *meta = &sog->meta;
    if (!cellar_sog_meta_parse(reading, meta_text, &sog->meta, error)) {
        return false;
    }
    if (meta->antialiased) {
        reading->capture->flags |= CELLAR_SPLATS_ANTIALIASED;
    }

    uint64_t stored_bytes = 0;
    for (cellar_sog_image i = 0; i < meta->image_count; i++) {
        sog->stored[i] = load_image(sog, meta->image_names[i], error);
        if (sog->stored[i] == NULL || !check_image(sog, i, error)) {
            return false;
        }
        stored_bytes += g_bytes_get_size(sog->stored[i]);
    }
    if (!cellar_capture_check_count(reading, meta->count, stored_bytes, error)) {
        return false;
    }

    cellar_capture_for_each(reading, meta->image_count, decode_image, sog);
    for (uint32_t i = 0; i < meta->image_count; i++) {
        if (sog->images[i] == NULL) {
            g_propagate_error(error, g_steal_pointer(&sog->image_errors[i]));
            return false;
        }
    }
    return cellar_capture_fill(reading, meta->count, meta->degree, decode_batch, sog, error);
}

bool cellar_capture_read_loose_sog(cellar_capture_reading *reading, GError **error) {
    g_auto(sog_file) sog = {.reading = reading};
    g_autoptr(GBytes) text = cellar_io_read_file(reading->desc->file.path, reading->name,
                                                 CELLAR_SOG_MAX_META_BYTES, error);
    return text != NULL && read_sog(&sog, text, error);
}

bool cellar_capture_read_zipped_sog(cellar_capture_reading *reading, GError **error) {
    g_auto(sog_file) sog = {.reading = reading, .archive = cellar_zip_archive_open(reading, error)};
    if (sog.archive == NULL) {
        return false;
    }
    g_autoptr(GBytes) text =
        cellar_zip_archive_read(sog.archive, "meta.json", CELLAR_SOG_MAX_META_BYTES, error);
    return text != NULL && read_sog(&sog, text, error);
}
