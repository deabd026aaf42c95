/* Pictures in memory, and the files that they come from. Threads: nothing here shares state. */
#ifndef CELLAR_COOK_IMAGE_IMAGE_H
#define CELLAR_COOK_IMAGE_IMAGE_H

#include "cook/world/report.h"

enum {
    CELLAR_IMAGE_MAX_SIDE = 16384, /* What current GPUs take. */
    CELLAR_IMAGE_PIXEL_BYTES = 4,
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

#endif
