/* A mips blob: a texture's smallest mips together, or one mip, or a band of a big mip's rows.
 *
 * The payload is a cellar_mips_header and then the texels, finest mip first, tightly packed. */
#ifndef CELLAR_FORMATS_TEXTURE_H
#define CELLAR_FORMATS_TEXTURE_H

#include "formats/format.h"

enum {
    CELLAR_TEXELS_MAX_SIDE = 16384,
    CELLAR_TEXELS_MAX_MIPS = 15,
    /* The height of a compressed block. Bands start on a multiple of it. */
    CELLAR_TEXELS_BLOCK_SIDE = 4,
};

typedef enum cellar_texel_format {
    CELLAR_TEXELS_RGBA8 = 1,
    CELLAR_TEXELS_BC1 = 2, /* Opaque. */
    CELLAR_TEXELS_BC3 = 3,
    CELLAR_TEXELS_BC5 = 4, /* A normal's X and Y. */
} cellar_texel_format;

enum { CELLAR_TEXELS_SRGB = 1 << 0 };

typedef struct cellar_mips_header {
    uint32_t header_bytes; /* sizeof(cellar_mips_header) */
    uint8_t format;        /* cellar_texel_format */
    uint8_t flags;
    uint16_t texture_mip_count;
    uint64_t texture_id;
    uint32_t width; /* Of the texture's mip 0. */
    uint32_t height;
    uint16_t first_mip; /* The finest here. */
    uint16_t mip_count; /* If more than one, they are whole. */
    uint16_t first_row; /* In texels of first_mip. */
    uint16_t row_count;
} cellar_mips_header;
CELLAR_STORED_SIZE(cellar_mips_header, 32);

typedef struct cellar_mips_view {
    cellar_mips_header header;
    const uint8_t *texels;
    size_t texel_bytes;
} cellar_mips_view;

/* max(1, side >> mip) */
uint32_t cellar_mip_side(uint32_t side, uint32_t mip);

/* The mips in a chain that ends at one texel. */
uint32_t cellar_texels_mip_count(uint32_t width, uint32_t height);

size_t cellar_texels_size(cellar_texel_format format, uint32_t width, uint32_t height);

bool cellar_texels_are_possible(cellar_texel_format format, uint32_t width, uint32_t height,
                                uint32_t mip_count);

/* The bytes of texels that follow this header. */
size_t cellar_mips_texel_size(const cellar_mips_header *header);

/* `out` holds the header and cellar_mips_texel_size() bytes more. */
void cellar_mips_write(const cellar_mips_header *header, const void *texels, void *out);

/* *out points into the payload. */
cellar_format_status cellar_mips_read(const void *payload, size_t payload_bytes,
                                      cellar_mips_view *out);

#endif
