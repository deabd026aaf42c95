#include <math.h>
#include <string.h>

#include "cook/image/blocks.h"
#include "cook/image/coverage.h"
#include "cook/image/mips.h"
#include "tests/support/support.h"

/* Every `period`th column has the first colour. */
static cellar_image *make_stripes(uint32_t width, uint32_t height, uint32_t period,
                                  const uint8_t colors[2][4]) {
    cellar_image *image = cellar_image_new(width, height);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            memcpy(cellar_image_pixel(image, x, y), colors[x % period != 0], 4);
        }
    }
    return image;
}

static void assert_average(cellar_image_usage usage, const uint8_t colors[2][4],
                           const uint8_t wanted[4]) {
    g_autoptr(cellar_image) image = make_stripes(2, 1, 2, colors);
    g_autoptr(cellar_image) average = cellar_image_resample(image, usage, 1, 1);
    for (int channel = 0; channel < 4; channel++) {
        g_assert_cmpint(ABS(average->pixels[channel] - wanted[channel]), <=, 1);
    }
}

static void test_each_usage_is_averaged_in_its_own_way(void) {
    const uint8_t red_and_clear[2][4] = {{255, 0, 0, 255}, {0, 255, 0, 0}};
    assert_average(CELLAR_IMAGE_COLOR, red_and_clear, (uint8_t[]){188, 188, 0, 128});
    assert_average(CELLAR_IMAGE_COLOR_ALPHA, red_and_clear, (uint8_t[]){255, 0, 0, 128});
    assert_average(CELLAR_IMAGE_DATA, red_and_clear, (uint8_t[]){128, 128, 0, 128});

    const uint8_t east_and_out[2][4] = {{255, 128, 128, 255}, {128, 128, 255, 255}};
    assert_average(CELLAR_IMAGE_NORMAL, east_and_out, (uint8_t[]){218, 128, 218, 255});
}

static void test_a_flat_colour_survives_a_chain_of_any_size(void) {
    for (int value = 0; value < 256; value++) {
        uint32_t width = g_test_rand_int_range(1, 40);
        uint32_t height = g_test_rand_int_range(1, 40);
        const uint8_t colors[2][4] = {{value, 255 - value, 7, 255}};
        g_autoptr(cellar_image) image = make_stripes(width, height, 1, colors);
        g_autoptr(cellar_mips) mips =
            cellar_mips_build(image, &(cellar_mips_desc){.uncompressed = true});

        g_assert_cmpuint(mips->count, ==, g_bit_storage(MAX(width, height)));
        for (uint32_t i = 0; i < mips->count; i++) {
            const cellar_mip *mip = &mips->mips[i];
            g_assert_cmpuint(mip->size, ==, 4 * MAX(1, width >> i) * MAX(1, height >> i));
            g_assert_cmpmem(mip->bytes + mip->size - 4, 4, colors[0], 4);
        }
    }
}

static void test_an_odd_last_column_is_not_lost(void) {
    g_autoptr(cellar_image) image = cellar_image_new(5, 1);
    cellar_image_pixel(image, 4, 0)[0] = 250;
    g_autoptr(cellar_image) halved = cellar_image_resample(image, CELLAR_IMAGE_DATA, 2, 1);
    g_assert_cmpuint(cellar_image_pixel(halved, 0, 0)[0], ==, 0);
    g_assert_cmpuint(cellar_image_pixel(halved, 1, 0)[0], ==, 100);
}

static void assert_compresses(cellar_image_usage usage, uint8_t alpha, cellar_texel_format format,
                              cellar_block_kind kind, const uint8_t wanted[4]) {
    const uint8_t colors[2][4] = {{204, 128, 230, alpha}};
    g_autoptr(cellar_image) image = make_stripes(7, 5, 1, colors);
    g_autoptr(cellar_mips) mips = cellar_mips_build(image, &(cellar_mips_desc){.usage = usage});
    g_assert_cmpint(mips->format, ==, format);
    g_assert_cmpuint(mips->mips[0].size, ==, cellar_blocks_size(kind, 7, 5));

    g_autoptr(cellar_image) decoded = cellar_blocks_decode(kind, mips->mips[0].bytes, 7, 5);
    for (size_t i = 0; i < cellar_image_size(decoded); i++) {
        g_assert_cmpint(ABS(decoded->pixels[i] - wanted[i % 4]), <=, 2);
    }
}

static void test_the_format_follows_usage_and_alpha(void) {
    const uint8_t opaque[4] = {204, 128, 230, 255};
    const uint8_t faint[4] = {204, 128, 230, 90};
    assert_compresses(CELLAR_IMAGE_COLOR, 90, CELLAR_TEXELS_BC1, CELLAR_BLOCK_BC1, opaque);
    assert_compresses(CELLAR_IMAGE_COLOR_ALPHA, 255, CELLAR_TEXELS_BC1, CELLAR_BLOCK_BC1, opaque);
    assert_compresses(CELLAR_IMAGE_COLOR_ALPHA, 90, CELLAR_TEXELS_BC3, CELLAR_BLOCK_BC3, faint);
    assert_compresses(CELLAR_IMAGE_NORMAL, 255, CELLAR_TEXELS_BC5, CELLAR_BLOCK_BC5, opaque);
}

static void test_threads_give_the_same_bytes(void) {
    g_autoptr(cellar_image) image = cellar_image_new(37, 301);
    for (size_t i = 0; i < cellar_image_size(image); i++) {
        image->pixels[i] = (uint8_t)(i / (4 * image->width) / 2 + i % 4);
    }
    g_autoptr(cellar_jobs) jobs = cellar_jobs_new(3);
    g_autoptr(cellar_mips) alone = cellar_mips_build(image, &(cellar_mips_desc){0});
    g_autoptr(cellar_mips) shared = cellar_mips_build(image, &(cellar_mips_desc){.jobs = jobs});
    for (uint32_t i = 0; i < alone->count; i++) {
        const cellar_mip *mip = &shared->mips[i];
        g_assert_cmpmem(mip->bytes, mip->size, alone->mips[i].bytes, alone->mips[i].size);

        /* The ramp shows a strip that is missing or out of place. */
        g_autoptr(cellar_image) decoded =
            cellar_blocks_decode(CELLAR_BLOCK_BC1, mip->bytes, mip->width, mip->height);
        for (uint32_t y = 0; i < 2 && y < mip->height; y++) {
            g_assert_cmpint(ABS(cellar_image_pixel(decoded, 0, y)[0] - (int)(y << i) / 2), <=, 8);
        }
    }
}

static void test_thin_leaves_keep_their_cover_and_colour(void) {
    const uint8_t leaf_and_air[2][4] = {{0, 200, 0, 255}, {0, 0, 0, 0}};
    cellar_mips_desc desc = {.usage = CELLAR_IMAGE_COLOR_ALPHA, .alpha_cutoff = 0.5f};
    for (uint32_t period = 3; period < 9; period++) {
        g_autoptr(cellar_image) image = make_stripes(90, 64, period, leaf_and_air);
        g_autoptr(cellar_mips) mips = cellar_mips_build(image, &desc);
        double wanted = cellar_coverage_measure(image, desc.alpha_cutoff);

        for (uint32_t i = 0; i < mips->count; i++) {
            const cellar_mip *mip = &mips->mips[i];
            g_autoptr(cellar_image) decoded =
                cellar_blocks_decode(CELLAR_BLOCK_BC3, mip->bytes, mip->width, mip->height);
            double coverage = cellar_coverage_measure(decoded, desc.alpha_cutoff);
            g_assert_cmpfloat(coverage, >, 0);
            g_assert_cmpfloat(fabs(coverage - wanted), <, 1.0 / (mip->width * mip->height));
            for (size_t green = 1; green < cellar_image_size(decoded); green += 4) {
                g_assert_cmpuint(decoded->pixels[green], >, 190);
            }
        }
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/mips/threads", test_threads_give_the_same_bytes);
    g_test_add_func("/mips/averages", test_each_usage_is_averaged_in_its_own_way);
    g_test_add_func("/mips/flat", test_a_flat_colour_survives_a_chain_of_any_size);
    g_test_add_func("/mips/odd", test_an_odd_last_column_is_not_lost);
    g_test_add_func("/mips/formats", test_the_format_follows_usage_and_alpha);
    g_test_add_func("/mips/leaves", test_thin_leaves_keep_their_cover_and_colour);
    return g_test_run();
}
