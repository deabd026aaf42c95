#include "cook/image/coverage.h"

#include <math.h>

/* BC3 moves an alpha by up to 255 / 14, which must not carry it across the cutoff. */
enum { MARGIN = 19 };

static int to_alpha(float cutoff) {
    return (int)CLAMP(ceilf(cutoff * UINT8_MAX), 1, UINT8_MAX);
}

static void count_alphas(const cellar_image *image, size_t counts[UINT8_MAX + 1]) {
    size_t size = cellar_image_size(image);
    for (size_t i = CELLAR_IMAGE_ALPHA; i < size; i += CELLAR_IMAGE_PIXEL_BYTES) {
        counts[image->pixels[i]]++;
    }
}

double cellar_coverage_measure(const cellar_image *image, float cutoff) {
    size_t counts[UINT8_MAX + 1] = {0};
    count_alphas(image, counts);

    size_t visible = 0;
    for (int alpha = to_alpha(cutoff); alpha <= UINT8_MAX; alpha++) {
        visible += counts[alpha];
    }
    return (double)visible / ((double)image->width * image->height);
}

static uint8_t place_alpha(int scaled, int cutoff, bool visible) {
    int alpha = visible ? MAX(scaled, cutoff + MARGIN) : MIN(scaled, cutoff - MARGIN);
    return (uint8_t)CLAMP(alpha, 0, UINT8_MAX);
}

void cellar_coverage_restore(cellar_image *image, float cutoff, double coverage) {
    size_t counts[UINT8_MAX + 1] = {0};
    count_alphas(image, counts);

    size_t pixel_count = (size_t)image->width * image->height;
    size_t wanted = MAX((size_t)llround(coverage * (double)pixel_count), coverage > 0 ? 1U : 0U);
    int threshold = UINT8_MAX;
    for (; threshold > 0 && counts[threshold] < wanted; threshold--) {
        wanted -= counts[threshold];
    }

    /* A fine pattern averages to one alpha, so pixels at the threshold take turns to be visible. */
    int cutoff_alpha = to_alpha(cutoff);
    size_t turn = 0;
    for (size_t i = 0; i < pixel_count; i++) {
        uint8_t *alpha = &image->pixels[i * CELLAR_IMAGE_PIXEL_BYTES + CELLAR_IMAGE_ALPHA];
        bool visible = *alpha > threshold;
        if (*alpha == threshold) {
            turn += wanted;
            visible = turn >= counts[threshold];
            turn -= visible ? counts[threshold] : 0;
        }

        int scaled = *alpha == UINT8_MAX ? UINT8_MAX : *alpha * cutoff_alpha / MAX(threshold, 1);
        *alpha = place_alpha(scaled, cutoff_alpha, visible);
    }
}
