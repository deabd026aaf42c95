/* A splat as a Gaussian's covariance, and back. */
#ifndef CELLAR_COOK_SPLATS_MOMENTS_H
#define CELLAR_COOK_SPLATS_MOMENTS_H

#include "cook/geometry/space.h"
#include "formats/splats.h"

typedef struct cellar_covariance {
    float diagonal[3];
    float across[3]; /* Each between the two other axes: yz, zx and xy. */
} cellar_covariance;

cellar_covariance cellar_splat_covariance(const cellar_splat_values *splat);

/* Sets its scale and rotation. */
void cellar_splat_set_covariance(cellar_splat_values *splat, const cellar_covariance *covariance);

/* The matrix may stretch, shear and mirror. */
cellar_splat_values cellar_splat_transform(const cellar_splat_values *splat,
                                           const cellar_affine *matrix);

/* In proportion to its outline's area, averaged over all directions. Above 0. */
float cellar_splat_area(const cellar_splat_values *splat);

#endif
