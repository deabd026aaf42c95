/* An image as a GPU takes it: a whole chain of mips. Threads: nothing here shares state. */
#ifndef CELLAR_COOK_IMAGE_MIPS_H
#define CELLAR_COOK_IMAGE_MIPS_H

#include "cook/image/resample.h"
#include "cook/steps/jobs.h"
#include "formats/texture.h"

typedef struct cellar_mips_desc {
    /* Only CELLAR_IMAGE_COLOR_ALPHA keeps alpha, for masked and blended materials. */
    cellar_image_usage usage;
    /* Above 0 for a mask: every mip then keeps the share of texels at or above this alpha. */
    float alpha_cutoff;
    bool uncompressed;
    uint32_t thumbnail_side; /* Above 0 to keep a copy of the image, no larger than this. */
    cellar_jobs *jobs; /* Optional. A big image then takes all cores, and gives the same bytes. */
} cellar_mips_desc;

/* Rows of texels, or of 4x4 blocks, top first and tightly packed. */
typedef struct cellar_mip {
    uint32_t width; /* Of mip i: MAX(1, image width >> i). */
    uint32_t height;
    uint8_t *bytes;
    size_t size;
} cellar_mip;

typedef struct cellar_mips {
    cellar_texel_format format; /* BC1, BC3 with alpha, BC5 for normals, or else RGBA8. */
    uint32_t count;
    cellar_mip mips[CELLAR_TEXELS_MAX_MIPS]; /* From the finest down to 1x1. */
    cellar_image *thumbnail;                 /* If one was asked for. */
} cellar_mips;

cellar_mips *cellar_mips_build(const cellar_image *image, const cellar_mips_desc *desc);
void cellar_mips_free(cellar_mips *mips);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_mips, cellar_mips_free)

#endif
