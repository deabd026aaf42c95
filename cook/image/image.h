/* Pictures in memory, and the files that they come from. Threads: nothing here shares state. */
#ifndef CELLAR_COOK_IMAGE_IMAGE_H
#define CELLAR_COOK_IMAGE_IMAGE_H

#include "cook/world/report.h"

enum {
    CELLAR_IMAGE_MAX_SIDE = 16384, /* What current GPUs take. */
    CELLAR_IMAGE_PIXEL_BYTES = 4,
    CELLAR_IMAGE_ALPHA = 3, /* Its place in a pixel. */
};

/* RGBA8 with straight alpha, top row first, rows tightly packed. */
typedef struct cellar_image {
    uint32_t width;
    uint32_t height;
    uint8_t *pixels;
} cellar_image;

/* The pixels are zero. */
cellar_image *cellar_image_new(uint32_t width, uint32_t height);
void cellar_image_free(cellar_image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_image, cellar_image_free)

/* PNG, JPEG, TGA, BMP, WebP or DDS, told by content. An error's message starts with `name`. */
cellar_image *cellar_image_decode(const void *bytes, size_t size, const char *name, GError **error);

/* A magenta and black chequer that nobody takes for art, to stand for a lost texture. */
cellar_image *cellar_image_new_placeholder(void);

bool cellar_image_is_opaque(const cellar_image *image);

static inline size_t cellar_image_size(const cellar_image *image) {
    return (size_t)image->width * image->height * CELLAR_IMAGE_PIXEL_BYTES;
}

static inline uint8_t *cellar_image_pixel(const cellar_image *image, uint32_t x, uint32_t y) {
    return image->pixels + ((size_t)y * image->width + x) * CELLAR_IMAGE_PIXEL_BYTES;
}

#endif
