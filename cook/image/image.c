#include "cook/image/image.h"

#include <string.h>

enum { PLACEHOLDER_SIDE = 64, PLACEHOLDER_SQUARE = 8 };

cellar_image *cellar_image_new(uint32_t width, uint32_t height) {
    cellar_image *image = g_new(cellar_image, 1);
    image->width = width;
    image->height = height;
    image->pixels = g_malloc0_n((size_t)width * height, CELLAR_IMAGE_PIXEL_BYTES);
    return image;
}

void cellar_image_free(cellar_image *image) {
    if (image != NULL) {
        g_free(image->pixels);
        g_free(image);
    }
}

cellar_image *cellar_image_new_placeholder(void) {
    static const uint8_t COLORS[2][CELLAR_IMAGE_PIXEL_BYTES] = {{255, 0, 255, 255}, {0, 0, 0, 255}};
    cellar_image *image = cellar_image_new(PLACEHOLDER_SIDE, PLACEHOLDER_SIDE);
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            uint32_t square = x / PLACEHOLDER_SQUARE + y / PLACEHOLDER_SQUARE;
            memcpy(cellar_image_pixel(image, x, y), COLORS[square % 2], CELLAR_IMAGE_PIXEL_BYTES);
        }
    }
    return image;
}

bool cellar_image_is_opaque(const cellar_image *image) {
    size_t size = cellar_image_size(image);
    for (size_t i = CELLAR_IMAGE_ALPHA; i < size; i += CELLAR_IMAGE_PIXEL_BYTES) {
        if (image->pixels[i] != UINT8_MAX) {
            return false;
        }
    }
    return true;
}
