#include "cook/image/blocks.h"

#include <math.h>
#include <string.h>

#include "cook/image/bc7.h"

enum { SIDE = 4, TEXELS = SIDE * SIDE, HALF_BLOCK_BYTES = 8 };

typedef uint8_t block_texels[TEXELS][CELLAR_IMAGE_PIXEL_BYTES];

static uint64_t read_half_block(const uint8_t *bytes) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    return GUINT64_FROM_LE(bits);
}

static void expand_565(unsigned packed, uint8_t color[CELLAR_IMAGE_PIXEL_BYTES]) {
    unsigned red = (packed >> 11) & 31;
    unsigned green = (packed >> 5) & 63;
    unsigned blue = packed & 31;
    color[0] = (uint8_t)(red << 3 | red >> 2);
    color[1] = (uint8_t)(green << 2 | green >> 4);
    color[2] = (uint8_t)(blue << 3 | blue >> 2);
    color[CELLAR_IMAGE_ALPHA] = UINT8_MAX;
}

/* In BC1 alone, ends in ascending order mean three colours and a transparent one. */
static void decode_colors(uint64_t bits, bool may_be_transparent, block_texels texels) {
    unsigned ends[2] = {bits & 0xFFFF, (bits >> 16) & 0xFFFF};
    uint8_t palette[4][CELLAR_IMAGE_PIXEL_BYTES] = {{0}};
    expand_565(ends[0], palette[0]);
    expand_565(ends[1], palette[1]);
    for (int channel = 0; channel < CELLAR_IMAGE_PIXEL_BYTES; channel++) {
        int first = palette[0][channel];
        int second = palette[1][channel];
        if (may_be_transparent && ends[0] <= ends[1]) {
            palette[2][channel] = (uint8_t)((first + second) / 2);
        } else {
            palette[2][channel] = (uint8_t)((2 * first + second) / 3);
            palette[3][channel] = (uint8_t)((first + 2 * second) / 3);
        }
    }

    for (int i = 0; i < TEXELS; i++) {
        memcpy(texels[i], palette[(bits >> (32 + 2 * i)) & 3], CELLAR_IMAGE_PIXEL_BYTES);
    }
}

/* Ends in ascending order mean six values, then 0 and 255. */
static void decode_channel(uint64_t bits, int channel, block_texels texels) {
    uint8_t palette[8] = {(uint8_t)bits, (uint8_t)(bits >> 8), [7] = UINT8_MAX};
    int steps = palette[0] > palette[1] ? 7 : 5;
    for (int step = 1; step < steps; step++) {
        palette[step + 1] = (uint8_t)(((steps - step) * palette[0] + step * palette[1]) / steps);
    }

    for (int i = 0; i < TEXELS; i++) {
        texels[i][channel] = palette[(bits >> (16 + 3 * i)) & 7];
    }
}

static void decode_explicit_alpha(uint64_t bits, block_texels texels) {
    for (int i = 0; i < TEXELS; i++) {
        texels[i][CELLAR_IMAGE_ALPHA] = (uint8_t)(((bits >> (4 * i)) & 15) * 17);
    }
}

static void complete_normals(block_texels texels) {
    for (int i = 0; i < TEXELS; i++) {
        float x = (float)texels[i][0] / 127.5f - 1;
        float y = (float)texels[i][1] / 127.5f - 1;
        float z = sqrtf(MAX(0, 1 - x * x - y * y));
        texels[i][2] = (uint8_t)((z + 1) * 127.5f + 0.5f);
    }
}

static size_t block_size(cellar_block_kind kind) {
    bool half = kind == CELLAR_BLOCK_BC1 || kind == CELLAR_BLOCK_BC4;
    return half ? HALF_BLOCK_BYTES : 2 * HALF_BLOCK_BYTES;
}

static void decode_block(cellar_block_kind kind, const uint8_t *block, block_texels texels) {
    uint64_t first = read_half_block(block);
    uint64_t last = read_half_block(block + block_size(kind) - HALF_BLOCK_BYTES);
    memset(texels, UINT8_MAX, sizeof(block_texels));
    switch (kind) {
    case CELLAR_BLOCK_BC1:
        decode_colors(first, true, texels);
        break;
    case CELLAR_BLOCK_BC2:
        decode_colors(last, false, texels);
        decode_explicit_alpha(first, texels);
        break;
    case CELLAR_BLOCK_BC3:
        decode_colors(last, false, texels);
        decode_channel(first, CELLAR_IMAGE_ALPHA, texels);
        break;
    case CELLAR_BLOCK_BC4:
        for (int channel = 0; channel < CELLAR_IMAGE_ALPHA; channel++) {
            decode_channel(first, channel, texels);
        }
        break;
    case CELLAR_BLOCK_BC5:
        decode_channel(first, 0, texels);
        decode_channel(last, 1, texels);
        complete_normals(texels);
        break;
    case CELLAR_BLOCK_BC7:
        cellar_bc7_decode_block(block, texels);
        break;
    }
}

size_t cellar_blocks_size(cellar_block_kind kind, uint32_t width, uint32_t height) {
    return block_size(kind) * ((width + SIDE - 1) / SIDE) * ((height + SIDE - 1) / SIDE);
}

cellar_image *cellar_blocks_decode(cellar_block_kind kind, const uint8_t *blocks, uint32_t width,
                                   uint32_t height) {
    cellar_image *image = cellar_image_new(width, height);
    for (uint32_t top = 0; top < height; top += SIDE) {
        for (uint32_t left = 0; left < width; left += SIDE) {
            block_texels texels;
            decode_block(kind, blocks, texels);
            blocks += block_size(kind);

            size_t row_bytes = MIN(SIDE, width - left) * CELLAR_IMAGE_PIXEL_BYTES;
            for (uint32_t row = 0; row < MIN(SIDE, height - top); row++) {
                memcpy(cellar_image_pixel(image, left, top + row), &texels[row * SIDE], row_bytes);
            }
        }
    }
    return image;
}
