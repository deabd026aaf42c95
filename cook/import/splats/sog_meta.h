/* The meta.json of PlayCanvas's SOG, version 2. */
#ifndef CELLAR_COOK_IMPORT_SPLATS_SOG_META_H
#define CELLAR_COOK_IMPORT_SPLATS_SOG_META_H

#include "cook/import/splats/reading.h"

enum { CELLAR_SOG_MAX_META_BYTES = 1 << 20, CELLAR_SOG_CODES = 256 };

typedef enum cellar_sog_image {
    CELLAR_SOG_POSITIONS_LOW,
    CELLAR_SOG_POSITIONS_HIGH,
    CELLAR_SOG_SCALES,
    CELLAR_SOG_ROTATIONS,
    CELLAR_SOG_COLORS,
    CELLAR_SOG_PALETTE,
    CELLAR_SOG_LABELS,
    CELLAR_SOG_IMAGE_COUNT,
} cellar_sog_image;

typedef struct cellar_sog_meta {
    uint32_t count;
    uint32_t degree;
    uint32_t palette_count;
    bool antialiased;
    double least[3]; /* Of the positions' logarithms. */
    double greatest[3];
    float log_scales[CELLAR_SOG_CODES]; /* NaN past the end of a short codebook. */
    float constants[CELLAR_SOG_CODES];
    float harmonics[CELLAR_SOG_CODES];
    uint32_t image_count; /* The last two come with harmonics only. */
    char *image_names[CELLAR_SOG_IMAGE_COUNT];
} cellar_sog_meta;

/* `meta` starts from zero, and is to be cleared whatever the result. */
bool cellar_sog_meta_parse(const cellar_capture_reading *reading, GBytes *text,
                           cellar_sog_meta *meta, GError **error);
void cellar_sog_meta_clear(cellar_sog_meta *meta);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_sog_meta, cellar_sog_meta_clear)

/* Where a loose SOG has the image. The caller frees it. */
char *cellar_sog_image_path(const char *meta_path, const char *image_name);

#endif
