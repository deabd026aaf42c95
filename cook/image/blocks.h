/* Block-compressed textures as images. */
#ifndef CELLAR_COOK_IMAGE_BLOCKS_H
#define CELLAR_COOK_IMAGE_BLOCKS_H

#include "cook/image/image.h"

typedef enum cellar_block_kind {
    CELLAR_BLOCK_BC1,
    CELLAR_BLOCK_BC2,
    CELLAR_BLOCK_BC3,
    CELLAR_BLOCK_BC4, /* Becomes grey. */
    CELLAR_BLOCK_BC5, /* Becomes a normal, with its Z worked out. */
    CELLAR_BLOCK_BC7,
} cellar_block_kind;

size_t cellar_blocks_size(cellar_block_kind kind, uint32_t width, uint32_t height);

/* `blocks` holds cellar_blocks_size() bytes. */
cellar_image *cellar_blocks_decode(cellar_block_kind kind, const uint8_t *blocks, uint32_t width,
                                   uint32_t height);

#endif
