/* The commonest kind of PNG: 8-bit RGB or RGBA, not interlaced. libdeflate is faster than
 * stb_image, whose decoding is a third of the wait after a big texture is saved. */
#include <libdeflate.h>
#include <string.h>

#include "cook/image/codecs.h"
#include "cook/image/png.h"

enum { COLOR_TYPE_RGB = 2, COLOR_TYPE_RGBA = 6, MAX_INFLATION = 1032 };

typedef enum row_filter {
    FILTER_NONE,
    FILTER_LEFT,
    FILTER_UP,
    FILTER_MEAN,
    FILTER_PAETH
} row_filter;

typedef uint8_t byte_lanes __attribute__((vector_size(CELLAR_IMAGE_PIXEL_BYTES)));
typedef int16_t lanes __attribute__((vector_size(CELLAR_IMAGE_PIXEL_BYTES * sizeof(int16_t))));

typedef struct plain_shape {
    uint32_t width;
    uint32_t height;
    size_t pixel_bytes;
} plain_shape;

static bool read_shape(const cellar_png_chunk *header, plain_shape *shape) {
    if (!cellar_png_chunk_is(header, "IHDR") || header->size != CELLAR_PNG_HEADER_BYTES) {
        return false;
    }
    static const uint8_t PLAIN_METHODS[3] = {0}; /* Of compression, filtering and interlacing. */
    const uint8_t depth = header->data[8];
    const uint8_t color_type = header->data[9];
    *shape = (plain_shape){cellar_png_word(header->data), cellar_png_word(header->data + 4),
                           color_type == COLOR_TYPE_RGB ? 3 : 4};
    return depth == 8 && (color_type == COLOR_TYPE_RGB || color_type == COLOR_TYPE_RGBA) &&
           memcmp(header->data + 10, PLAIN_METHODS, sizeof PLAIN_METHODS) == 0;
}

/* False if a chunk other than those could change the pixels. */
static bool join_data(cellar_png_chunks *chunks, uint8_t *joined, size_t *size) {
    cellar_png_chunk chunk;
    while (cellar_png_next_chunk(chunks, &chunk) && !cellar_png_chunk_is(&chunk, "IEND")) {
        if (cellar_png_chunk_is(&chunk, "IDAT")) {
            memcpy(joined + *size, chunk.data, chunk.size);
            *size += chunk.size;
        } else if (cellar_png_chunk_is_critical(&chunk) || cellar_png_chunk_is(&chunk, "tRNS")) {
            return false;
        }
    }
    return true;
}

/* With a byte to spare, since the last pixel of three bytes is loaded as four. */
static uint8_t *inflate_rows(cellar_png_chunks *chunks, size_t rows_bytes) {
    g_autofree uint8_t *joined = g_malloc(chunks->size);
    size_t size = 0;
    if (!join_data(chunks, joined, &size) || rows_bytes > size * MAX_INFLATION) {
        return NULL;
    }

    g_autofree uint8_t *rows = g_malloc(rows_bytes + 1);
    rows[rows_bytes] = 0;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const bool is_whole =
        inflater != NULL && libdeflate_zlib_decompress(inflater, joined, size, rows, rows_bytes,
                                                       NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return is_whole ? g_steal_pointer(&rows) : NULL;
}

static inline lanes load(const uint8_t *pixel) {
    byte_lanes bytes;
    memcpy(&bytes, pixel, sizeof bytes);
    return __builtin_convertvector(bytes, lanes);
}

static inline lanes choose(lanes condition, lanes if_set, lanes otherwise) {
    return (if_set & condition) | (otherwise & ~condition);
}

static inline lanes magnitude(lanes value) {
    return choose(value < 0, -value, value);
}

/* Of the three neighbours, the one nearest to left + up - corner. */
static inline lanes predict_paeth(lanes left, lanes up, lanes corner) {
    const lanes left_gap = magnitude(up - corner);
    const lanes up_gap = magnitude(left - corner);
    const lanes corner_gap = magnitude(left + up - corner - corner);
    const lanes of_above = choose(up_gap <= corner_gap, up, corner);
    return choose((left_gap <= up_gap) & (left_gap <= corner_gap), left, of_above);
}

static inline lanes predict(row_filter filter, lanes left, lanes up, lanes corner) {
    switch (filter) {
    case FILTER_NONE:
        break;
    case FILTER_LEFT:
        return left;
    case FILTER_UP:
        return up;
    case FILTER_MEAN:
        return (left + up) >> 1;
    case FILTER_PAETH:
        return predict_paeth(left, up, corner);
    }
    return (lanes){0};
}

static void unfilter_row(plain_shape shape, const uint8_t *row, const uint8_t *above,
                         uint8_t *out) {
    const row_filter filter = *row++;
    const byte_lanes lacking_alpha = {0, 0, 0, shape.pixel_bytes == 3 ? UINT8_MAX : 0};
    lanes left = {0};
    lanes corner = {0};
    for (size_t x = 0; x < shape.width; x++) {
        const lanes up = load(above + x * CELLAR_IMAGE_PIXEL_BYTES);
        left = (load(row + x * shape.pixel_bytes) + predict(filter, left, up, corner)) & UINT8_MAX;
        corner = up;
        const byte_lanes pixel = __builtin_convertvector(left, byte_lanes) | lacking_alpha;
        memcpy(out + x * CELLAR_IMAGE_PIXEL_BYTES, &pixel, sizeof pixel);
    }
}

cellar_image *cellar_png_decode_plain(const uint8_t *bytes, size_t size) {
    cellar_png_chunks chunks = cellar_png_chunks_of(bytes, size);
    cellar_png_chunk header;
    plain_shape shape;
    if (!cellar_png_next_chunk(&chunks, &header) || !read_shape(&header, &shape)) {
        return NULL;
    }
    const size_t row_bytes = 1 + shape.width * shape.pixel_bytes;
    g_autofree uint8_t *rows = inflate_rows(&chunks, row_bytes * shape.height);
    if (rows == NULL) {
        return NULL;
    }

    g_autoptr(cellar_image) image = cellar_image_new(shape.width, shape.height);
    g_autofree uint8_t *zeros = g_malloc0_n(shape.width, CELLAR_IMAGE_PIXEL_BYTES);
    for (uint32_t y = 0; y < shape.height; y++) {
        const uint8_t *row = rows + y * row_bytes;
        if (row[0] > FILTER_PAETH) {
            return NULL;
        }
        const uint8_t *above = y > 0 ? cellar_image_pixel(image, 0, y - 1) : zeros;
        unfilter_row(shape, row, above, cellar_image_pixel(image, 0, y));
    }
    return g_steal_pointer(&image);
}
