/* Noise that depends only on its arguments, so that threads and order never reach the output. */
#ifndef CELLAR_COOK_SAMPLE_NOISE_H
#define CELLAR_COOK_SAMPLE_NOISE_H

#include "cook/sample/maths.h"

/* From 0 up to, but never, 1; unrelated to the neighbours' values. */
double cellar_noise_white(int column, int row, uint32_t seed);

/* From -1 to 1, with features about a wavelength wide. */
double cellar_noise_smooth(cellar_xz at, double wavelength, uint32_t seed);

/* From -1 to 1: smooth noise with ever finer and fainter copies of itself. */
double cellar_noise_fractal(cellar_xz at, double wavelength, int octaves, uint32_t seed);

/* From 0 to 1, with sharp crests and smooth hollows (Musgrave's ridged multifractal). */
double cellar_noise_ridged(cellar_xz at, double wavelength, int octaves, uint32_t seed);

/* From -1 to 1: ridges and furrows that run along the unit vector `along`. */
double cellar_noise_furrows(cellar_xz at, cellar_xz along, double wavelength, uint32_t seed);

#endif
