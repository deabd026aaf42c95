/* Decodes the 4x4 blocks of BC1 to BC5, as the Khronos Data Format Specification has them. */
#ifndef CELLAR_FORMATS_BLOCKS_H
#define CELLAR_FORMATS_BLOCKS_H

#include "formats/texture.h"

enum { CELLAR_TEXEL_BYTES = 4 };

/* RGBA8, row after row. */
typedef uint8_t cellar_block_texels[CELLAR_TEXELS_BLOCK_SIDE * CELLAR_TEXELS_BLOCK_SIDE]
                                   [CELLAR_TEXEL_BYTES];

typedef struct cellar_block_codec {
    size_t block_bytes;
    void (*decode)(const uint8_t *block, cellar_block_texels texels);
} cellar_block_codec;

extern const cellar_block_codec CELLAR_BLOCKS_BC1;
extern const cellar_block_codec CELLAR_BLOCKS_BC2;
extern const cellar_block_codec CELLAR_BLOCKS_BC3;
extern const cellar_block_codec CELLAR_BLOCKS_BC4; /* Becomes grey. */
extern const cellar_block_codec CELLAR_BLOCKS_BC5; /* Becomes a normal, with its Z worked out. */

/* NULL for a format that has no blocks. */
const cellar_block_codec *cellar_block_codec_of(cellar_texel_format format);

/* Fills `out` with width * height texels of RGBA8. */
void cellar_blocks_expand(const cellar_block_codec *codec, const uint8_t *blocks, uint32_t width,
                          uint32_t height, uint8_t *out);

#endif
