#include <stb_image_write.h>
#include <string.h>
#include <webp/encode.h>

#include "cook/image/blocks.h"
#include "cook/image/codecs.h"
#include "cook/image/mips.h"
#include "formats/hash.h"
#include "tests/cook/world/reading.h"

enum { WIDTH = 21, HEIGHT = 10, DDS_HEADER_WORDS = 32 };

typedef enum file_kind {
    PNG,
    JPEG,
    TGA,
    TGA_RLE,
    BMP,
    WEBP,
    DDS_BGRA,
    DDS_DXT5,
    FILE_KIND_COUNT,
} file_kind;

static cellar_image *make_gradient(void) {
    cellar_image *image = cellar_image_new(WIDTH, HEIGHT);
    for (uint32_t y = 0; y < HEIGHT; y++) {
        for (uint32_t x = 0; x < WIDTH; x++) {
            const uint8_t pixel[] = {200 + 2 * x, 100 + 4 * y, 20, 255 - 3 * x};
            memcpy(cellar_image_pixel(image, x, y), pixel, sizeof pixel);
        }
    }
    return image;
}

static void append(void *file, void *bytes, int size) {
    g_byte_array_append(file, bytes, size);
}

static void write_dds(GByteArray *file, const cellar_image *image, bool compressed) {
    uint32_t header[DDS_HEADER_WORDS] = {0x20534444, 124, 0x1007,   HEIGHT, WIDTH, [19] = 32, 0x41,
                                         0,          32,  0xFF0000, 0xFF00, 0xFF,  0xFF000000};
    if (compressed) {
        header[20] = 0x4;
        header[21] = 0x35545844;
    }
    append(file, header, sizeof header);

    if (compressed) {
        cellar_mips_desc desc = {.usage = CELLAR_IMAGE_COLOR_ALPHA};
        g_autoptr(cellar_mips) mips = cellar_mips_build(image, &desc);
        append(file, mips->mips[0].bytes, (int)mips->mips[0].size);
        return;
    }
    for (size_t i = 0; i < cellar_image_size(image); i += 4) {
        const uint8_t *pixel = image->pixels + i;
        append(file, (uint8_t[]){pixel[2], pixel[1], pixel[0], pixel[3]}, 4);
    }
}

static void write_webp(GByteArray *file, const cellar_image *image) {
    uint8_t *bytes = NULL;
    size_t size = WebPEncodeLosslessRGBA(image->pixels, WIDTH, HEIGHT, 4 * WIDTH, &bytes);
    append(file, bytes, (int)size);
    WebPFree(bytes);
}

static GByteArray *write_file(const cellar_image *image, file_kind kind) {
    GByteArray *file = g_byte_array_new();
    stbi_write_tga_with_rle = kind == TGA_RLE;
    if (kind == PNG) {
        stbi_write_png_to_func(append, file, WIDTH, HEIGHT, 4, image->pixels, 0);
    } else if (kind == JPEG) {
        stbi_write_jpg_to_func(append, file, WIDTH, HEIGHT, 4, image->pixels, 95);
    } else if (kind == TGA || kind == TGA_RLE) {
        stbi_write_tga_to_func(append, file, WIDTH, HEIGHT, 4, image->pixels);
    } else if (kind == BMP) {
        stbi_write_bmp_to_func(append, file, WIDTH, HEIGHT, 4, image->pixels);
    } else if (kind == WEBP) {
        write_webp(file, image);
    } else {
        write_dds(file, image, kind == DDS_DXT5);
    }
    return file;
}

static void test_every_format_gives_the_picture(void) {
    g_autoptr(cellar_image) wanted = make_gradient();
    for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        g_autoptr(GByteArray) file = write_file(wanted, kind);
        g_autoptr(GError) error = NULL;
        g_autoptr(cellar_image) image = cellar_image_decode(file->data, file->len, "p", &error);
        g_assert_no_error(error);
        g_assert_true(image->width == WIDTH && image->height == HEIGHT);

        int tolerance = kind == JPEG || kind == DDS_DXT5 ? 8 : 0;
        for (size_t i = 0; i < cellar_image_size(image); i++) {
            int value = kind == JPEG && i % 4 == 3 ? 255 : wanted->pixels[i];
            g_assert_cmpint(ABS(image->pixels[i] - value), <=, tolerance);
        }
    }
}

static void test_plain_pngs_give_the_picture_with_every_filter(void) {
    enum { FILTERS = 5 };
    for (int round = 0; round < 200; round++) {
        const int width = g_test_rand_int_range(1, 12);
        const int height = g_test_rand_int_range(1, 12);
        const int channels = 3 + round % 2;
        /* Few values make the ties that the Paeth filter has to break. */
        const int step = round % 4 < 2 ? 1 : 85;
        g_autofree uint8_t *pixels = g_malloc(width * height * channels);
        for (int i = 0; i < width * height * channels; i++) {
            pixels[i] = g_test_rand_int_range(0, 255 / step + 1) * step;
        }
        g_autoptr(GByteArray) file = g_byte_array_new();
        stbi_write_force_png_filter = round % FILTERS;
        stbi_write_png_to_func(append, file, width, height, channels, pixels, 0);

        g_autoptr(cellar_image) image = cellar_png_decode_plain(file->data, file->len);
        g_assert_nonnull(image);
        for (int i = 0; i < width * height * 4; i++) {
            const int wanted = i % 4 < channels ? pixels[i / 4 * channels + i % 4] : 255;
            g_assert_cmpint(image->pixels[i], ==, wanted);
        }
    }
    stbi_write_force_png_filter = -1;
}

static void test_a_png_may_name_a_transparent_color(void) {
    enum { HEADER_END = 33 };
    const uint8_t pixels[] = {1, 2, 3, 4, 5, 6};
    const uint8_t key[] = {0, 0, 0, 6, 't', 'R', 'N', 'S', 0, 4, 0, 5, 0, 6, 0, 0, 0, 0};
    g_autoptr(GByteArray) plain = g_byte_array_new();
    stbi_write_png_to_func(append, plain, 2, 1, 3, pixels, 0);
    g_autoptr(GByteArray) file = g_byte_array_new();
    g_byte_array_append(file, plain->data, HEADER_END);
    g_byte_array_append(file, key, sizeof key);
    g_byte_array_append(file, plain->data + HEADER_END, plain->len - HEADER_END);

    g_autoptr(cellar_image) image = cellar_image_decode(file->data, file->len, "p", NULL);
    const uint8_t wanted[] = {1, 2, 3, 255, 4, 5, 6, 0};
    g_assert_cmpmem(image->pixels, cellar_image_size(image), wanted, sizeof wanted);
}

static void test_a_file_cut_short_is_refused_by_name(void) {
    g_autoptr(cellar_image) image = make_gradient();
    for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        g_autoptr(GByteArray) file = write_file(image, kind);
        for (size_t size = 0; size < file->len; size++) {
            g_autofree uint8_t *prefix = g_memdup2(file->data, size);
            g_autoptr(GError) error = NULL;
            g_assert_null(cellar_image_decode(prefix, size, "wall.png", &error));
            g_assert_true(g_str_has_prefix(error->message, "wall.png: "));
        }
    }
}

static void test_a_picture_past_the_limit_is_refused(void) {
    const uint8_t tga[18] = {[2] = 2, [12] = 0x01, 0x40, 0x00, 0x40, 32};
    g_autoptr(GError) error = NULL;
    g_assert_null(cellar_image_decode(tga, sizeof tga, "huge.tga", &error));
    g_assert_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_LIMIT);
    test_assert_contains(error->message, "16385 by 16384");
}

static void test_damage_gives_a_picture_or_an_error(void) {
    g_autoptr(cellar_image) wanted = make_gradient();
    for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        g_autoptr(GByteArray) file = write_file(wanted, kind);
        for (int round = 0; round < 300; round++) {
            g_autoptr(GBytes) bytes = test_mutate(file->data, file->len);
            g_autoptr(GError) error = NULL;
            g_autoptr(cellar_image) image = cellar_image_decode(
                g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), "p", &error);
            g_assert_true((image == NULL) != (error == NULL));
            if (image != NULL && kind == PNG) {
                g_assert_cmpmem(image->pixels, cellar_image_size(image), wanted->pixels,
                                cellar_image_size(wanted));
            }
        }
    }
}

/* The hash is that of Pillow's decoding of the same blocks, which take each mode in turn. */
static void test_bc7_agrees_with_another_decoder(void) {
    enum { SIDE = 256, BLOCK_BYTES = 16, MODES = 8 };
    g_autofree uint8_t *blocks = g_malloc(SIDE * SIDE);
    uint32_t state = 1;
    for (int i = 0; i < SIDE * SIDE; i++) {
        state = state * 1664525 + 1013904223;
        blocks[i] = state >> 24;
        if (i % BLOCK_BYTES == 0) {
            blocks[i] = (blocks[i] << 1 | 1) << (i / BLOCK_BYTES % MODES);
        }
    }

    g_autoptr(cellar_image) image = cellar_blocks_decode(CELLAR_BLOCK_BC7, blocks, SIDE, SIDE);
    g_assert_cmphex(cellar_hash_name((const char *)image->pixels, cellar_image_size(image)), ==,
                    0x54B922F0AF4EA793U);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/decode/formats", test_every_format_gives_the_picture);
    g_test_add_func("/decode/png-filters", test_plain_pngs_give_the_picture_with_every_filter);
    g_test_add_func("/decode/png-color-key", test_a_png_may_name_a_transparent_color);
    g_test_add_func("/decode/cut-short", test_a_file_cut_short_is_refused_by_name);
    g_test_add_func("/decode/limit", test_a_picture_past_the_limit_is_refused);
    g_test_add_func("/decode/damaged", test_damage_gives_a_picture_or_an_error);
    g_test_add_func("/decode/bc7", test_bc7_agrees_with_another_decoder);
    return g_test_run();
}
