#include "formats/blocks.h"

#include <math.h>
#include <string.h>

enum { SIDE = CELLAR_TEXELS_BLOCK_SIDE, TEXELS = SIDE * SIDE, ALPHA = 3 };
enum { HALF_BYTES = 8, WHOLE_BYTES = 2 * HALF_BYTES };

static uint64_t read_half(const uint8_t *bytes) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, sizeof(bits));
    return bits;
}

static void expand_565(unsigned packed, uint8_t color[CELLAR_TEXEL_BYTES]) {
    unsigned red = (packed >> 11) & 31;
    unsigned green = (packed >> 5) & 63;
    unsigned blue = packed & 31;
    color[0] = (uint8_t)(red << 3 | red >> 2);
    color[1] = (uint8_t)(green << 2 | green >> 4);
    color[2] = (uint8_t)(blue << 3 | blue >> 2);
    color[ALPHA] = UINT8_MAX;
}

/* In BC1 alone, ends in ascending order mean three colours and a transparent one. */
static void decode_colors(uint64_t bits, bool may_be_transparent, cellar_block_texels texels) {
    unsigned ends[2] = {bits & 0xFFFF, (bits >> 16) & 0xFFFF};
    uint8_t palette[4][CELLAR_TEXEL_BYTES] = {{0}};
    expand_565(ends[0], palette[0]);
    expand_565(ends[1], palette[1]);
    for (int channel = 0; channel < CELLAR_TEXEL_BYTES; channel++) {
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
        memcpy(texels[i], palette[(bits >> (32 + 2 * i)) & 3], CELLAR_TEXEL_BYTES);
    }
}

/* Ends in ascending order mean six values, then 0 and 255. */
static void decode_channel(uint64_t bits, int channel, cellar_block_texels texels) {
    uint8_t palette[8] = {(uint8_t)bits, (uint8_t)(bits >> 8), [7] = UINT8_MAX};
    int steps = palette[0] > palette[1] ? 7 : 5;
    for (int step = 1; step < steps; step++) {
        palette[step + 1] = (uint8_t)(((steps - step) * palette[0] + step * palette[1]) / steps);
    }

    for (int i = 0; i < TEXELS; i++) {
        texels[i][channel] = palette[(bits >> (16 + 3 * i)) & 7];
    }
}

static void decode_explicit_alpha(uint64_t bits, cellar_block_texels texels) {
    for (int i = 0; i < TEXELS; i++) {
        texels[i][ALPHA] = (uint8_t)(((bits >> (4 * i)) & 15) * 17);
    }
}

static void complete_normals(cellar_block_texels texels) {
    for (int i = 0; i < TEXELS; i++) {
        float x = (float)texels[i][0] / 127.5f - 1;
        float y = (float)texels[i][1] / 127.5f - 1;
        float z = sqrtf(fmaxf(0, 1 - x * x - y * y));
        texels[i][2] = (uint8_t)((z + 1) * 127.5f + 0.5f);
    }
}

static void decode_bc1(const uint8_t *block, cellar_block_texels texels) {
    decode_colors(read_half(block), true, texels);
}

static void decode_bc2(const uint8_t *block, cellar_block_texels texels) {
    decode_colors(read_half(block + HALF_BYTES), false, texels);
    decode_explicit_alpha(read_half(block), texels);
}

static void decode_bc3(const uint8_t *block, cellar_block_texels texels) {
    decode_colors(read_half(block + HALF_BYTES), false, texels);
    decode_channel(read_half(block), ALPHA, texels);
}

static void decode_bc4(const uint8_t *block, cellar_block_texels texels) {
    memset(texels, UINT8_MAX, sizeof(cellar_block_texels));
    for (int channel = 0; channel < ALPHA; channel++) {
        decode_channel(read_half(block), channel, texels);
    }
}

static void decode_bc5(const uint8_t *block, cellar_block_texels texels) {
    memset(texels, UINT8_MAX, sizeof(cellar_block_texels));
    decode_channel(read_half(block), 0, texels);
    decode_channel(read_half(block + HALF_BYTES), 1, texels);
    complete_normals(texels);
}

const cellar_block_codec CELLAR_BLOCKS_BC1 = {HALF_BYTES, decode_bc1};
const cellar_block_codec CELLAR_BLOCKS_BC2 = {WHOLE_BYTES, decode_bc2};
const cellar_block_codec CELLAR_BLOCKS_BC3 = {WHOLE_BYTES, decode_bc3};
const cellar_block_codec CELLAR_BLOCKS_BC4 = {HALF_BYTES, decode_bc4};
const cellar_block_codec CELLAR_BLOCKS_BC5 = {WHOLE_BYTES, decode_bc5};

const cellar_block_codec *cellar_block_codec_of(cellar_texel_format format) {
    switch (format) {
    case CELLAR_TEXELS_BC1:
        return &CELLAR_BLOCKS_BC1;
    case CELLAR_TEXELS_BC3:
        return &CELLAR_BLOCKS_BC3;
    case CELLAR_TEXELS_BC5:
        return &CELLAR_BLOCKS_BC5;
    case CELLAR_TEXELS_RGBA8:
        break;
    }
    return NULL;
}

static size_t within_block(size_t texels_left) {
    return texels_left < SIDE ? texels_left : SIDE;
}

void cellar_blocks_expand(const cellar_block_codec *codec, const uint8_t *blocks, uint32_t width,
                          uint32_t height, uint8_t *out) {
    for (size_t top = 0; top < height; top += SIDE) {
        for (size_t left = 0; left < width; left += SIDE) {
            cellar_block_texels texels;
            codec->decode(blocks, texels);
            blocks += codec->block_bytes;

            const size_t row_bytes = within_block(width - left) * CELLAR_TEXEL_BYTES;
            for (size_t row = 0; row < within_block(height - top); row++) {
                uint8_t *first = out + ((top + row) * width + left) * CELLAR_TEXEL_BYTES;
                memcpy(first, &texels[row * SIDE], row_bytes);
            }
        }
    }
}
