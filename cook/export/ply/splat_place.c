#include "cook/export/ply/splat_place.h"

#include "cook/geometry/rotation.h"
#include "cook/splats/moments.h"

enum { MAX_POLAR_STEPS = 64 };
static const double POLAR_TOLERANCE = 1e-12;

/* Instances' matrices are floats. */
static const double EVEN_TOLERANCE = 1e-5;

/* Higham, "Computing the polar decomposition, with applications": the mean of a matrix and its
 * inverse transpose tends to the nearest orthogonal one. */
static cellar_affine nearest_orthogonal(const cellar_affine *matrix) {
    cellar_affine nearest = *matrix;
    double change = INFINITY;
    for (int step = 0; step < MAX_POLAR_STEPS && change > POLAR_TOLERANCE; step++) {
        cellar_affine inverse;
        if (!cellar_affine_invert(&nearest, &inverse)) {
            return CELLAR_AFFINE_IDENTITY;
        }
        change = 0;
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++) {
                const double move = (inverse.m[column][row] - nearest.m[row][column]) / 2;
                nearest.m[row][column] += move;
                change += fabs(move);
            }
        }
    }
    return nearest;
}

/* Each row of `products` is the quaternion times four of one of its components. */
static void find_rotation(const double m[9], float rotation[4]) {
    const double products[4][4] = {
        {1 + m[0] - m[4] - m[8], m[1] + m[3], m[2] + m[6], m[7] - m[5]},
        {m[1] + m[3], 1 - m[0] + m[4] - m[8], m[5] + m[7], m[2] - m[6]},
        {m[2] + m[6], m[5] + m[7], 1 - m[0] - m[4] + m[8], m[3] - m[1]},
        {m[7] - m[5], m[2] - m[6], m[3] - m[1], 1 + m[0] + m[4] + m[8]},
    };
    int largest = 0;
    for (int i = 1; i < 4; i++) {
        largest = products[i][i] > products[largest][largest] ? i : largest;
    }
    for (int i = 0; i < 4; i++) {
        rotation[i] = (float)(products[largest][i] / (2 * sqrt(products[largest][largest])));
    }
}

void cellar_splat_place_init(cellar_splat_place *place, const cellar_affine *matrix) {
    const cellar_affine nearest = nearest_orthogonal(matrix);
    const double scale = cbrt(fabs(cellar_affine_determinant(matrix)));
    /* A Gaussian is its own image through its centre, so a mirror's negative does as well. */
    const double sign = cellar_affine_determinant(&nearest) < 0 ? -1 : 1;
    double orthogonal[9];
    double proper[9];
    place->is_even = true;
    for (int i = 0; i < 9; i++) {
        orthogonal[i] = nearest.m[i / 3][i % 3];
        proper[i] = sign * orthogonal[i];
        const double unevenness = matrix->m[i / 3][i % 3] - scale * orthogonal[i];
        place->is_even &= fabs(unevenness) <= scale * EVEN_TOLERANCE;
    }

    place->matrix = *matrix;
    place->scale = (float)scale;
    find_rotation(proper, place->rotation);
    cellar_harmonics_turn_init(&place->turn, orthogonal);
}

cellar_splat_values cellar_splat_place_apply(const cellar_splat_place *place,
                                             const cellar_splat_values *splat) {
    if (!place->is_even) {
        return cellar_splat_transform(splat, &place->matrix);
    }

    /* A covariance would round away a thin splat's shortest axis. */
    const float *from = splat->position;
    const cellar_vec position =
        cellar_affine_apply_vec(&place->matrix, (cellar_vec){{from[0], from[1], from[2]}});
    cellar_splat_values moved = *splat;
    for (int axis = 0; axis < 3; axis++) {
        moved.position[axis] = position.at[axis];
        moved.scale[axis] *= place->scale;
    }
    cellar_splat_turn_rotation(place->rotation, moved.rotation);
    return moved;
}
