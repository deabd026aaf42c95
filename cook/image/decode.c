/* Tells an image file's format, and hands it to the library that reads it. */
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>

#include "cook/image/codecs.h"

enum {
    TGA_HEADER_BYTES = 18,
    /* Deflate packs 1032 bytes into one at best, and a byte holds at most eight pixels. A header
     * that claims more is not worth a gigabyte of memory to disprove. */
    MAX_PIXELS_PER_BYTE = 1032 * 8,
};

/* stb_image takes the bytes past a file's end for zeros, so it reads through this, which notices.
 */
typedef struct watched_stream {
    const uint8_t *bytes;
    size_t size;
    size_t offset;
    const char *refill_buffer;
    bool overran;
} watched_stream;

bool cellar_image_check_size(int64_t width, int64_t height, uint32_t max_side, GError **error) {
    if (width <= 0 || height <= 0) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "the picture has no pixels; export it again");
        return false;
    }
    if (width > max_side || height > max_side) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_LIMIT,
                    "the picture is %" G_GINT64_FORMAT " by %" G_GINT64_FORMAT
                    " pixels, but the limit is %u a side; scale it down",
                    width, height, max_side);
        return false;
    }
    return true;
}

void cellar_image_set_damaged(GError **error, const char *format_name) {
    g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                "this %s file is cut short, damaged or of a rare variant; export it again",
                format_name);
}

static int read_stream(void *data, char *out, int wanted) {
    watched_stream *stream = data;
    size_t count = MIN((size_t)wanted, stream->size - stream->offset);
    memcpy(out, stream->bytes + stream->offset, count);
    stream->offset += count;

    /* The first read fills stb's own buffer, for which it asks more than it needs. */
    if (stream->refill_buffer == NULL) {
        stream->refill_buffer = out;
    }
    stream->overran |= out == stream->refill_buffer ? count == 0 : count < (size_t)wanted;
    return (int)count;
}

static void skip_stream(void *data, int count) {
    watched_stream *stream = data;
    stream->offset += MIN((size_t)count, stream->size - stream->offset);
}

static int is_stream_over(void *data) {
    const watched_stream *stream = data;
    return stream->offset == stream->size;
}

static cellar_image *decode_with_stb(const uint8_t *bytes, size_t size, const char *format_name,
                                     GError **error) {
    int width = 0;
    int height = 0;
    if (size > G_MAXINT || !stbi_info_from_memory(bytes, (int)size, &width, &height, NULL)) {
        cellar_image_set_damaged(error, format_name);
        return NULL;
    }
    /* A BMP that starts at its top row has a negative height. */
    int64_t rows = llabs(height);
    if (!cellar_image_check_size(width, rows, CELLAR_IMAGE_MAX_SIDE, error)) {
        return NULL;
    }

    static const stbi_io_callbacks CALLBACKS = {read_stream, skip_stream, is_stream_over};
    watched_stream stream = {.bytes = bytes, .size = size};
    uint8_t *pixels = NULL;
    int channels = 0;
    if ((size_t)(width * rows) <= size * MAX_PIXELS_PER_BYTE) {
        pixels = stbi_load_from_callbacks(&CALLBACKS, &stream, &width, &height, &channels,
                                          CELLAR_IMAGE_PIXEL_BYTES);
    }
    if (pixels == NULL || stream.overran) {
        stbi_image_free(pixels);
        cellar_image_set_damaged(error, format_name);
        return NULL;
    }

    /* Both stb and GLib allocate with malloc(), so the image can take the pixels over. */
    cellar_image *image = g_new(cellar_image, 1);
    *image = (cellar_image){(uint32_t)width, (uint32_t)height, pixels};
    return image;
}

static cellar_image *decode_png(const uint8_t *bytes, size_t size, GError **error) {
    if (!cellar_png_check(bytes, size, CELLAR_IMAGE_MAX_SIDE, error)) {
        return NULL;
    }
    cellar_image *image = cellar_png_decode_plain(bytes, size);
    return image != NULL ? image : decode_with_stb(bytes, size, "PNG", error);
}

static cellar_image *decode_webp(const uint8_t *bytes, size_t size, GError **error) {
    int width = 0;
    int height = 0;
    if (!WebPGetInfo(bytes, size, &width, &height)) {
        cellar_image_set_damaged(error, "WebP");
        return NULL;
    }
    if (!cellar_image_check_size(width, height, CELLAR_IMAGE_MAX_SIDE, error)) {
        return NULL;
    }

    g_autoptr(cellar_image) image = cellar_image_new((uint32_t)width, (uint32_t)height);
    if (WebPDecodeRGBAInto(bytes, size, image->pixels, cellar_image_size(image),
                           width * CELLAR_IMAGE_PIXEL_BYTES) == NULL) {
        cellar_image_set_damaged(error, "WebP");
        return NULL;
    }
    return g_steal_pointer(&image);
}

static bool starts_with(const uint8_t *bytes, size_t size, const char *magic) {
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

/* TGA has no magic: only a flag for a palette, and one of three kinds, plain or run-length coded.
 */
static bool looks_like_tga(const uint8_t *bytes, size_t size) {
    const int run_length_flag = 8;
    if (size < TGA_HEADER_BYTES || bytes[1] > 1) {
        return false;
    }
    int kind = bytes[2] & ~run_length_flag;
    return kind >= 1 && kind <= 3;
}

static cellar_image *decode_any(const uint8_t *bytes, size_t size, GError **error) {
    if (cellar_png_has_signature(bytes, size)) {
        return decode_png(bytes, size, error);
    }
    if (starts_with(bytes, size, "\xFF\xD8\xFF")) {
        return decode_with_stb(bytes, size, "JPEG", error);
    }
    if (starts_with(bytes, size, "BM")) {
        return decode_with_stb(bytes, size, "BMP", error);
    }
    if (starts_with(bytes, size, "RIFF")) {
        return decode_webp(bytes, size, error);
    }
    if (starts_with(bytes, size, "DDS ")) {
        return cellar_dds_decode(bytes, size, error);
    }
    if (looks_like_tga(bytes, size)) {
        return decode_with_stb(bytes, size, "TGA", error);
    }

    if (size == 0) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "the file is empty; export it again");
    } else if (starts_with(bytes, size, "version https://git-lfs")) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "this is only a Git LFS pointer; run `git lfs pull`");
    } else {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_UNSUPPORTED,
                    "this is no PNG, JPEG, TGA, BMP, WebP or DDS picture; save it as PNG");
    }
    return NULL;
}

cellar_image *cellar_image_decode(const void *bytes, size_t size, const char *name,
                                  GError **error) {
    cellar_image *image = decode_any(bytes, size, error);
    if (image == NULL) {
        g_prefix_error(error, "%s: ", name);
    }
    return image;
}
