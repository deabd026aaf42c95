#include "cook/image/channels.h"

#include "cook/image/resample.h"

#include <string.h>

enum { RED, GREEN, BLUE };

static cellar_image *new_white_for(const cellar_image *first, const cellar_image *second) {
    const cellar_image *a = first != NULL ? first : second;
    const cellar_image *b = second != NULL ? second : first;
    g_assert(a != NULL && b != NULL);
    cellar_image *image = cellar_image_new(MAX(a->width, b->width), MAX(a->height, b->height));
    memset(image->pixels, UINT8_MAX, cellar_image_size(image));
    return image;
}

/* Copies `count` channels from `from` on, to those from `to` on. */
static void copy_channels(const cellar_image *source, cellar_image_usage usage, size_t from,
                          size_t count, cellar_image *target, size_t to) {
    if (source == NULL) {
        return;
    }
    g_autoptr(cellar_image) enlarged = NULL;
    if (source->width != target->width || source->height != target->height) {
        enlarged = cellar_image_resample(source, usage, target->width, target->height);
        source = enlarged;
    }
    for (size_t i = 0; i < cellar_image_size(target); i += CELLAR_IMAGE_PIXEL_BYTES) {
        memcpy(&target->pixels[i + to], &source->pixels[i + from], count);
    }
}

cellar_image *cellar_image_merge_opacity(const cellar_image *color, const cellar_image *opacity) {
    cellar_image *merged = new_white_for(color, opacity);
    const bool has_alpha = opacity != NULL && !cellar_image_is_opaque(opacity);
    copy_channels(color, CELLAR_IMAGE_COLOR, RED, 3, merged, RED);
    copy_channels(opacity, CELLAR_IMAGE_DATA, has_alpha ? CELLAR_IMAGE_ALPHA : GREEN, 1, merged,
                  CELLAR_IMAGE_ALPHA);
    return merged;
}

cellar_image *cellar_image_merge_finish(const cellar_image *roughness, const cellar_image *metal) {
    cellar_image *merged = new_white_for(roughness, metal);
    copy_channels(roughness, CELLAR_IMAGE_DATA, GREEN, 1, merged, GREEN);
    copy_channels(metal, CELLAR_IMAGE_DATA, BLUE, 1, merged, BLUE);
    return merged;
}
