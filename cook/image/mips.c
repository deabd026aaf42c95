#include "cook/image/mips.h"

#include <stb_dxt.h>
#include <string.h>

#include "cook/image/coverage.h"

enum { BLOCK_SIDE = CELLAR_TEXELS_BLOCK_SIDE, BLOCK_TEXELS = BLOCK_SIDE * BLOCK_SIDE };

/* Of one thread's turn: whole rows of blocks. */
enum { STRIP_ROWS = 16 * BLOCK_SIDE };

G_STATIC_ASSERT((int)CELLAR_IMAGE_MAX_SIDE <= (int)CELLAR_TEXELS_MAX_SIDE);

typedef struct block {
    uint8_t texels[BLOCK_TEXELS][CELLAR_IMAGE_PIXEL_BYTES];
} block;

static cellar_texel_format choose_format(const cellar_mips_desc *desc, bool has_alpha) {
    if (desc->uncompressed) {
        return CELLAR_TEXELS_RGBA8;
    }
    if (desc->usage == CELLAR_IMAGE_NORMAL) {
        return CELLAR_TEXELS_BC5;
    }
    return has_alpha ? CELLAR_TEXELS_BC3 : CELLAR_TEXELS_BC1;
}

static cellar_image *copy_image(const cellar_image *image, bool keep_alpha) {
    cellar_image *copy = cellar_image_new(image->width, image->height);
    size_t size = cellar_image_size(image);
    memcpy(copy->pixels, image->pixels, size);
    for (size_t i = CELLAR_IMAGE_ALPHA; !keep_alpha && i < size; i += CELLAR_IMAGE_PIXEL_BYTES) {
        copy->pixels[i] = UINT8_MAX;
    }
    return copy;
}

/* A GPU blends a transparent texel's colour into its neighbours', which gives leaves a dark rim. */
static void fill_hidden_colors(cellar_image *image, const cellar_image *coarser) {
    for (uint32_t y = 0; y < image->height; y++) {
        uint32_t coarser_y = y * coarser->height / image->height;
        for (uint32_t x = 0; x < image->width; x++) {
            uint8_t *pixel = cellar_image_pixel(image, x, y);
            if (pixel[CELLAR_IMAGE_ALPHA] == 0) {
                uint32_t coarser_x = x * coarser->width / image->width;
                memcpy(pixel, cellar_image_pixel(coarser, coarser_x, coarser_y),
                       CELLAR_IMAGE_ALPHA);
            }
        }
    }
}

static void mend_alpha(cellar_image **chain, uint32_t count, float cutoff) {
    for (uint32_t i = count - 1; i > 0; i--) {
        fill_hidden_colors(chain[i - 1], chain[i]);
    }
    if (cutoff > 0) {
        double coverage = cellar_coverage_measure(chain[0], cutoff);
        for (uint32_t i = 1; i < count; i++) {
            cellar_coverage_restore(chain[i], cutoff, coverage);
        }
    }
}

/* Past the image's edge, its last texels repeat. */
static block gather_block(const cellar_image *image, uint32_t left, uint32_t top) {
    block gathered;
    for (uint32_t i = 0; i < BLOCK_TEXELS; i++) {
        uint32_t x = MIN(left + i % BLOCK_SIDE, image->width - 1);
        uint32_t y = MIN(top + i / BLOCK_SIDE, image->height - 1);
        memcpy(gathered.texels[i], cellar_image_pixel(image, x, y), CELLAR_IMAGE_PIXEL_BYTES);
    }
    return gathered;
}

static void compress_block(const block *source, cellar_texel_format format, uint8_t *out) {
    if (format != CELLAR_TEXELS_BC5) {
        stb_compress_dxt_block(out, (const uint8_t *)source->texels, format == CELLAR_TEXELS_BC3,
                               STB_DXT_NORMAL);
        return;
    }

    uint8_t pairs[BLOCK_TEXELS][2];
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        memcpy(pairs[i], source->texels[i], sizeof pairs[i]);
    }
    stb_compress_bc5_block(out, (const uint8_t *)pairs);
}

typedef struct compression {
    const cellar_image *image;
    cellar_texel_format format;
    uint8_t *bytes;
} compression;

static void compress_strip(void *data, size_t strip) {
    const compression *self = data;
    const cellar_image *image = self->image;
    const cellar_texel_format format = self->format;
    const uint32_t first_row = (uint32_t)strip * STRIP_ROWS;
    const uint32_t end_row = MIN(first_row + STRIP_ROWS, image->height);
    const size_t block_bytes = cellar_texels_size(format, BLOCK_SIDE, BLOCK_SIDE);
    uint8_t *out = self->bytes + cellar_texels_size(format, image->width, first_row);
    for (uint32_t top = first_row; top < end_row; top += BLOCK_SIDE) {
        for (uint32_t left = 0; left < image->width; left += BLOCK_SIDE) {
            block source = gather_block(image, left, top);
            compress_block(&source, format, out);
            out += block_bytes;
        }
    }
}

static cellar_mip encode_mip(const cellar_image *image, cellar_texel_format format,
                             cellar_jobs *jobs) {
    cellar_mip mip = {.width = image->width, .height = image->height};
    mip.size = cellar_texels_size(format, mip.width, mip.height);
    if (format == CELLAR_TEXELS_RGBA8) {
        mip.bytes = g_memdup2(image->pixels, mip.size);
    } else {
        mip.bytes = g_malloc(mip.size);
        compression work = {image, format, mip.bytes};
        cellar_jobs_for_each(jobs, (mip.height + STRIP_ROWS - 1) / STRIP_ROWS, compress_strip,
                             &work);
    }
    return mip;
}

/* From the coarsest mip that is fine enough. */
static cellar_image *make_thumbnail(const cellar_image *const *chain, uint32_t count,
                                    const cellar_mips_desc *desc) {
    const uint32_t width = MIN(chain[0]->width, desc->thumbnail_side);
    const uint32_t height = MIN(chain[0]->height, desc->thumbnail_side);
    uint32_t mip = 0;
    while (mip + 1 < count && chain[mip + 1]->width >= width && chain[mip + 1]->height >= height) {
        mip++;
    }
    return cellar_image_resample_on(desc->jobs, chain[mip], desc->usage, width, height);
}

cellar_mips *cellar_mips_build(const cellar_image *image, const cellar_mips_desc *desc) {
    const bool is_opaque = cellar_image_is_opaque(image);
    const bool has_alpha = desc->usage == CELLAR_IMAGE_COLOR_ALPHA && !is_opaque;
    cellar_mips *mips = g_new0(cellar_mips, 1);
    mips->format = choose_format(desc, has_alpha);
    mips->count = cellar_texels_mip_count(image->width, image->height);
    g_assert(mips->count <= CELLAR_TEXELS_MAX_MIPS);

    /* An opaque image is its own first mip. */
    cellar_image *made[CELLAR_TEXELS_MAX_MIPS] = {is_opaque ? NULL : copy_image(image, has_alpha)};
    const cellar_image *chain[CELLAR_TEXELS_MAX_MIPS] = {is_opaque ? image : made[0]};
    for (uint32_t i = 1; i < mips->count; i++) {
        made[i] = cellar_image_resample_on(desc->jobs, chain[i - 1], desc->usage,
                                           cellar_mip_side(image->width, i),
                                           cellar_mip_side(image->height, i));
        chain[i] = made[i];
    }
    if (desc->thumbnail_side > 0) {
        mips->thumbnail = make_thumbnail(chain, mips->count, desc);
    }
    if (has_alpha) {
        mend_alpha(made, mips->count, desc->alpha_cutoff);
    }

    for (uint32_t i = 0; i < mips->count; i++) {
        mips->mips[i] = encode_mip(chain[i], mips->format, desc->jobs);
        cellar_image_free(made[i]);
    }
    return mips;
}

void cellar_mips_free(cellar_mips *mips) {
    if (mips == NULL) {
        return;
    }
    for (uint32_t i = 0; i < mips->count; i++) {
        g_free(mips->mips[i].bytes);
    }
    cellar_image_free(mips->thumbnail);
    g_free(mips);
}
