/* Bakes a placement into splats. */
#ifndef CELLAR_COOK_EXPORT_PLY_SPLAT_PLACE_H
#define CELLAR_COOK_EXPORT_PLY_SPLAT_PLACE_H

#include "cook/geometry/harmonics.h"
#include "cook/geometry/space.h"

typedef struct cellar_splat_place {
    cellar_affine matrix;
    bool is_even; /* It scales every direction alike, by `scale`, and turns by `rotation`. */
    float scale;
    float rotation[4];
    /* Harmonics cannot stretch, so they take the rotation or mirror nearest to the matrix. */
    cellar_harmonics_turn turn;
} cellar_splat_place;

void cellar_splat_place_init(cellar_splat_place *place, const cellar_affine *matrix);
cellar_splat_values cellar_splat_place_apply(const cellar_splat_place *place,
                                             const cellar_splat_values *splat);

#endif
