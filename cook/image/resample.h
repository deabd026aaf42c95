/* Filtering in linear light. Threads: nothing here shares mutable state. */
#ifndef CELLAR_COOK_IMAGE_RESAMPLE_H
#define CELLAR_COOK_IMAGE_RESAMPLE_H

#include "cook/image/image.h"
#include "cook/steps/jobs.h"

/* What the channels mean, and so how they are averaged. */
typedef enum cellar_image_usage {
    CELLAR_IMAGE_COLOR,       /* sRGB, each channel on its own. */
    CELLAR_IMAGE_COLOR_ALPHA, /* sRGB weighted by alpha, so that hidden colours do not bleed. */
    CELLAR_IMAGE_NORMAL,      /* Unit vectors. */
    CELLAR_IMAGE_DATA,        /* Linear, each channel on its own. */
} cellar_image_usage;

/* A rectangle in pixels, where pixel (x, y) covers x to x + 1. Outside the image, its edge goes on.
 */
typedef struct cellar_image_region {
    double left;
    double top;
    double width;
    double height;
} cellar_image_region;

/* Each new pixel is the average of the area that it covers; enlarging is bilinear. */
cellar_image *cellar_image_resample(const cellar_image *image, cellar_image_usage usage,
                                    uint32_t width, uint32_t height);
cellar_image *cellar_image_resample_on(cellar_jobs *jobs, const cellar_image *image,
                                       cellar_image_usage usage, uint32_t width, uint32_t height);
cellar_image *cellar_image_resample_region(const cellar_image *image, cellar_image_usage usage,
                                           cellar_image_region region, uint32_t width,
                                           uint32_t height);

float cellar_srgb_to_linear(uint8_t value);
const float *cellar_srgb_to_linear_table(void); /* Of that, for all 256 values. */
uint8_t cellar_linear_to_srgb(float value);

#endif
