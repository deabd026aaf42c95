/* Turns spherical harmonics of degree 1 to 3, in the order and the signs of 3DGS. */
#ifndef CELLAR_COOK_GEOMETRY_HARMONICS_H
#define CELLAR_COOK_GEOMETRY_HARMONICS_H

#include "formats/splats.h"

/* Base colour = 0.5 + this * the constant term, which files call f_dc. */
#define CELLAR_HARMONICS_C0 0.28209479177387814F

enum {
    CELLAR_HARMONICS_MAX_COEFFICIENTS = 15,
    CELLAR_HARMONICS_MAX_VALUES = 3 * CELLAR_HARMONICS_MAX_COEFFICIENTS,
};

/* Without the constant term. */
static inline uint32_t cellar_harmonics_coefficients(uint32_t degree) {
    return (degree + 1) * (degree + 1) - 1;
}

typedef struct cellar_harmonics_turn {
    float weights[CELLAR_HARMONICS_MAX_COEFFICIENTS][CELLAR_HARMONICS_MAX_COEFFICIENTS];
    bool only_signs; /* As after a half turn about an axis. */
} cellar_harmonics_turn;

/* `matrix` is row-major and orthogonal: a rotation, with or without a mirror. The colour that was
 * seen along d is afterwards seen along matrix * d. */
void cellar_harmonics_turn_init(cellar_harmonics_turn *turn, const double matrix[9]);

/* One splat's, in place. Channel c of coefficient k is at 3k + c. */
void cellar_harmonics_turn_apply(const cellar_harmonics_turn *turn, uint32_t degree, float *values);

#endif
