#include "cook/image/blocks.h"

#include "cook/image/bc7.h"
#include "formats/blocks.h"

enum { SIDE = CELLAR_TEXELS_BLOCK_SIDE, BC7_BLOCK_BYTES = 16 };

static const cellar_block_codec BC7 = {BC7_BLOCK_BYTES, cellar_bc7_decode_block};

static const cellar_block_codec *const CODECS[] = {
    [CELLAR_BLOCK_BC1] = &CELLAR_BLOCKS_BC1, [CELLAR_BLOCK_BC2] = &CELLAR_BLOCKS_BC2,
    [CELLAR_BLOCK_BC3] = &CELLAR_BLOCKS_BC3, [CELLAR_BLOCK_BC4] = &CELLAR_BLOCKS_BC4,
    [CELLAR_BLOCK_BC5] = &CELLAR_BLOCKS_BC5, [CELLAR_BLOCK_BC7] = &BC7,
};

size_t cellar_blocks_size(cellar_block_kind kind, uint32_t width, uint32_t height) {
    return CODECS[kind]->block_bytes * ((width + SIDE - 1) / SIDE) * ((height + SIDE - 1) / SIDE);
}

cellar_image *cellar_blocks_decode(cellar_block_kind kind, const uint8_t *blocks, uint32_t width,
                                   uint32_t height) {
    cellar_image *image = cellar_image_new(width, height);
    cellar_blocks_expand(CODECS[kind], blocks, width, height, image->pixels);
    return image;
}
