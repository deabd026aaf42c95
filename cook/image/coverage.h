/* Keeps a mask's share of visible texels as it shrinks. Averaging alone takes thin leaves and wires
 * below the cutoff, and they dissolve (Castano, "Computing Alpha Mipmaps", 2010). */
#ifndef CELLAR_COOK_IMAGE_COVERAGE_H
#define CELLAR_COOK_IMAGE_COVERAGE_H

#include "cook/image/image.h"

/* The share of the pixels, from 0 to 1, whose alpha is `cutoff` or more. */
double cellar_coverage_measure(const cellar_image *image, float cutoff);

/* Changes alpha so that this share, of the most opaque pixels, passes; at least one, if any. */
void cellar_coverage_restore(cellar_image *image, float cutoff, double coverage);

#endif
