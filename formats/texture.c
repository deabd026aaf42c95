#include "formats/texture.h"

#include <string.h>

uint32_t cellar_mip_side(uint32_t side, uint32_t mip) {
    return side >> mip > 0 ? side >> mip : 1;
}

uint32_t cellar_texels_mip_count(uint32_t width, uint32_t height) {
    uint32_t count = 0;
    for (uint32_t side = width > height ? width : height; side > 0; side /= 2) {
        count++;
    }
    return count;
}

size_t cellar_texels_size(cellar_texel_format format, uint32_t width, uint32_t height) {
    if (format == CELLAR_TEXELS_RGBA8) {
        return (size_t)width * height * 4;
    }
    const size_t columns = (width + CELLAR_TEXELS_BLOCK_SIDE - 1) / CELLAR_TEXELS_BLOCK_SIDE;
    const size_t rows = (height + CELLAR_TEXELS_BLOCK_SIDE - 1) / CELLAR_TEXELS_BLOCK_SIDE;
    return columns * rows * (format == CELLAR_TEXELS_BC1 ? 8 : 16);
}

bool cellar_texels_are_possible(cellar_texel_format format, uint32_t width, uint32_t height,
                                uint32_t mip_count) {
    return format >= CELLAR_TEXELS_RGBA8 && format <= CELLAR_TEXELS_BC5 && width > 0 &&
           height > 0 && width <= CELLAR_TEXELS_MAX_SIDE && height <= CELLAR_TEXELS_MAX_SIDE &&
           mip_count > 0 && mip_count <= cellar_texels_mip_count(width, height);
}

size_t cellar_mips_texel_size(const cellar_mips_header *header) {
    size_t size = 0;
    for (uint32_t i = 0; i < header->mip_count; i++) {
        const uint32_t mip = header->first_mip + i;
        const uint32_t rows = i == 0 ? header->row_count : cellar_mip_side(header->height, mip);
        size += cellar_texels_size(header->format, cellar_mip_side(header->width, mip), rows);
    }
    return size;
}

void cellar_mips_write(const cellar_mips_header *header, const void *texels, void *out) {
    memcpy(out, header, sizeof(*header));
    memcpy((uint8_t *)out + sizeof(*header), texels, cellar_mips_texel_size(header));
}

static bool header_is_sound(const cellar_mips_header *header) {
    if (!cellar_texels_are_possible(header->format, header->width, header->height,
                                    header->texture_mip_count) ||
        header->mip_count == 0 ||
        header->first_mip + header->mip_count > header->texture_mip_count) {
        return false;
    }

    const uint32_t height = cellar_mip_side(header->height, header->first_mip);
    const uint32_t end_row = (uint32_t)header->first_row + header->row_count;
    if (header->mip_count > 1) {
        return header->first_row == 0 && end_row == height;
    }
    return header->row_count > 0 && header->first_row % CELLAR_TEXELS_BLOCK_SIDE == 0 &&
           (end_row == height || (end_row < height && end_row % CELLAR_TEXELS_BLOCK_SIDE == 0));
}

cellar_format_status cellar_mips_read(const void *payload, size_t payload_bytes,
                                      cellar_mips_view *out) {
    cellar_mips_view view;
    size_t body_bytes = 0;
    const cellar_format_status status = cellar_format_read_header(
        payload, payload_bytes, &view.header, sizeof(view.header), &view.texels, &body_bytes);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    if (!header_is_sound(&view.header)) {
        return CELLAR_FORMAT_MALFORMED;
    }

    view.texel_bytes = cellar_mips_texel_size(&view.header);
    if (view.texel_bytes > body_bytes) {
        return CELLAR_FORMAT_TRUNCATED;
    }
    *out = view;
    return CELLAR_FORMAT_OK;
}
