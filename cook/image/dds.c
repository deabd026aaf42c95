/* The finest mip of a DirectDraw Surface file. */
#include <string.h>

#include "cook/image/blocks.h"
#include "cook/image/codecs.h"

/* Offsets from the start of the file. */
enum {
    HEIGHT_OFFSET = 12,
    WIDTH_OFFSET = 16,
    PIXEL_FLAGS_OFFSET = 80,
    FOUR_CC_OFFSET = 84,
    PIXEL_BITS_OFFSET = 88,
    MASKS_OFFSET = 92,
    HEADER_BYTES = 128,
    DXGI_FORMAT_OFFSET = 128,
    DX10_HEADER_BYTES = 148,
};

enum { HAS_ALPHA = 0x1, HAS_FOUR_CC = 0x4, HAS_RGB = 0x40, HAS_LUMINANCE = 0x20000 };

/* Pixels are in blocks when pixel_bytes is 0. */
typedef struct layout {
    cellar_block_kind block_kind;
    uint32_t pixel_bytes;
    uint32_t masks[CELLAR_IMAGE_PIXEL_BYTES];
} layout;

static const struct {
    const char *code;
    cellar_block_kind kind;
} FOUR_CC_FORMATS[] = {
    {"DXT1", CELLAR_BLOCK_BC1}, {"DXT3", CELLAR_BLOCK_BC2}, {"DXT5", CELLAR_BLOCK_BC3},
    {"ATI1", CELLAR_BLOCK_BC4}, {"BC4U", CELLAR_BLOCK_BC4}, {"ATI2", CELLAR_BLOCK_BC5},
    {"BC5U", CELLAR_BLOCK_BC5},
};

/* Runs of DXGI_FORMAT values: a format's typeless, normalised and sRGB forms have the same bytes.
 */
static const struct {
    uint32_t first;
    uint32_t last;
    layout pixels;
} DXGI_FORMATS[] = {
    {27, 29, {.pixel_bytes = 4, .masks = {0xFF, 0xFF00, 0xFF0000, 0xFF000000}}},
    {61, 61, {.pixel_bytes = 1, .masks = {0xFF, 0xFF, 0xFF, 0}}},
    {70, 72, {.block_kind = CELLAR_BLOCK_BC1}},
    {73, 75, {.block_kind = CELLAR_BLOCK_BC2}},
    {76, 78, {.block_kind = CELLAR_BLOCK_BC3}},
    {79, 80, {.block_kind = CELLAR_BLOCK_BC4}},
    {82, 83, {.block_kind = CELLAR_BLOCK_BC5}},
    {87, 87, {.pixel_bytes = 4, .masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
    {88, 88, {.pixel_bytes = 4, .masks = {0xFF0000, 0xFF00, 0xFF, 0}}},
    {90, 91, {.pixel_bytes = 4, .masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
    {92, 93, {.pixel_bytes = 4, .masks = {0xFF0000, 0xFF00, 0xFF, 0}}},
    {97, 99, {.block_kind = CELLAR_BLOCK_BC7}},
};

static uint32_t read_bytes(const uint8_t *bytes, size_t count) {
    uint32_t value = 0;
    memcpy(&value, bytes, count);
    return GUINT32_FROM_LE(value);
}

static uint32_t read_word(const uint8_t *file, size_t offset) {
    return read_bytes(file + offset, sizeof(uint32_t));
}

static bool has_four_cc(const uint8_t *file, const char *code) {
    return (read_word(file, PIXEL_FLAGS_OFFSET) & HAS_FOUR_CC) != 0 &&
           memcmp(file + FOUR_CC_OFFSET, code, strlen(code)) == 0;
}

static bool find_dxgi_layout(const uint8_t *file, layout *pixels) {
    uint32_t format = read_word(file, DXGI_FORMAT_OFFSET);
    for (size_t i = 0; i < G_N_ELEMENTS(DXGI_FORMATS); i++) {
        if (format >= DXGI_FORMATS[i].first && format <= DXGI_FORMATS[i].last) {
            *pixels = DXGI_FORMATS[i].pixels;
            return true;
        }
    }
    return false;
}

static bool find_legacy_layout(const uint8_t *file, layout *pixels) {
    for (size_t i = 0; i < G_N_ELEMENTS(FOUR_CC_FORMATS); i++) {
        if (has_four_cc(file, FOUR_CC_FORMATS[i].code)) {
            *pixels = (layout){.block_kind = FOUR_CC_FORMATS[i].kind};
            return true;
        }
    }

    uint32_t flags = read_word(file, PIXEL_FLAGS_OFFSET);
    uint32_t bits = read_word(file, PIXEL_BITS_OFFSET);
    if ((flags & (HAS_RGB | HAS_LUMINANCE)) == 0 || bits == 0 || bits > 32 || bits % 8 != 0) {
        return false;
    }

    *pixels = (layout){.pixel_bytes = bits / 8};
    for (size_t channel = 0; channel < CELLAR_IMAGE_PIXEL_BYTES; channel++) {
        pixels->masks[channel] = read_word(file, MASKS_OFFSET + channel * sizeof(uint32_t));
    }
    if ((flags & HAS_LUMINANCE) != 0) {
        /* Writers disagree on these masks, but all put 8 bits of grey before any alpha. */
        bool grey_is_byte = bits == 8 || (flags & HAS_ALPHA) != 0;
        uint32_t grey = grey_is_byte ? 0xFF : 0xFFFF;
        *pixels = (layout){.pixel_bytes = bits / 8, .masks = {grey, grey, grey, 0xFF00}};
    }
    if ((flags & HAS_ALPHA) == 0) {
        pixels->masks[CELLAR_IMAGE_ALPHA] = 0;
    }
    return (flags & HAS_LUMINANCE) == 0 || bits == 16 || (bits == 8 && (flags & HAS_ALPHA) == 0);
}

static cellar_image *decode_masked(const layout *pixels, const uint8_t *data, uint32_t width,
                                   uint32_t height) {
    cellar_image *image = cellar_image_new(width, height);
    uint8_t *out = image->pixels;
    for (size_t i = 0; i < (size_t)width * height; i++) {
        uint32_t pixel = read_bytes(data + i * pixels->pixel_bytes, pixels->pixel_bytes);
        for (int channel = 0; channel < CELLAR_IMAGE_PIXEL_BYTES; channel++) {
            uint64_t mask = pixels->masks[channel];
            uint64_t absent = channel == CELLAR_IMAGE_ALPHA ? UINT8_MAX : 0;
            *out++ = (uint8_t)(mask != 0 ? ((pixel & mask) * UINT8_MAX + mask / 2) / mask : absent);
        }
    }
    return image;
}

cellar_image *cellar_dds_decode(const uint8_t *bytes, size_t size, GError **error) {
    bool dx10 = size >= HEADER_BYTES && has_four_cc(bytes, "DX10");
    size_t header_bytes = dx10 ? DX10_HEADER_BYTES : HEADER_BYTES;
    if (size < header_bytes) {
        cellar_image_set_damaged(error, "DDS");
        return NULL;
    }

    uint32_t width = read_word(bytes, WIDTH_OFFSET);
    uint32_t height = read_word(bytes, HEIGHT_OFFSET);
    if (!cellar_image_check_size(width, height, CELLAR_IMAGE_MAX_SIDE, error)) {
        return NULL;
    }

    layout pixels;
    if (!(dx10 ? find_dxgi_layout(bytes, &pixels) : find_legacy_layout(bytes, &pixels))) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_UNSUPPORTED,
                    "this DDS file is not BC1 to BC5, BC7 or plain RGBA; save it as PNG");
        return NULL;
    }

    bool in_blocks = pixels.pixel_bytes == 0;
    size_t data_bytes = in_blocks ? cellar_blocks_size(pixels.block_kind, width, height)
                                  : (size_t)width * height * pixels.pixel_bytes;
    if (data_bytes > size - header_bytes) {
        cellar_image_set_damaged(error, "DDS");
        return NULL;
    }
    if (in_blocks) {
        return cellar_blocks_decode(pixels.block_kind, bytes + header_bytes, width, height);
    }
    return decode_masked(&pixels, bytes + header_bytes, width, height);
}
