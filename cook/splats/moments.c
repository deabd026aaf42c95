#include "cook/splats/moments.h"

#include <math.h>

enum { MAX_SWEEPS = 6 };

/* Axes are taken as found when they mix by less than this, which rounding to 10 bits hides. */
static const float SETTLED = 2e-4f;

/* Keeps a point or a line from weighing nothing at all. */
static const double LEAST_AREA = 1e-24;

cellar_covariance cellar_splat_covariance(const cellar_splat_values *splat) {
    const float x = splat->rotation[0];
    const float y = splat->rotation[1];
    const float z = splat->rotation[2];
    const float w = splat->rotation[3];
    const float *scale = splat->scale;
    const float axes[3][3] = {
        {(1 - 2 * (y * y + z * z)) * scale[0], 2 * (x * y + w * z) * scale[0],
         2 * (x * z - w * y) * scale[0]},
        {2 * (x * y - w * z) * scale[1], (1 - 2 * (x * x + z * z)) * scale[1],
         2 * (y * z + w * x) * scale[1]},
        {2 * (x * z + w * y) * scale[2], 2 * (y * z - w * x) * scale[2],
         (1 - 2 * (x * x + y * y)) * scale[2]},
    };

    cellar_covariance sum = {0};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const float *axis = axes[i];
        sum.diagonal[0] += axis[0] * axis[0];
        sum.diagonal[1] += axis[1] * axis[1];
        sum.diagonal[2] += axis[2] * axis[2];
        sum.across[0] += axis[1] * axis[2];
        sum.across[1] += axis[2] * axis[0];
        sum.across[2] += axis[0] * axis[1];
    }
    return sum;
}

/* One of Jacobi's rotations: turns the frame about an axis until the other two no longer mix. */
static inline void turn_about(int axis, cellar_covariance *matrix, float rotation[4]) {
    const int p = (axis + 1) % 3;
    const int q = (axis + 2) % 3;
    const float mixed = matrix->across[axis];
    if (fabsf(mixed) <= SETTLED * SETTLED) {
        return;
    }
    const float gap = (matrix->diagonal[p] - matrix->diagonal[q]) / 2;
    const float tangent = mixed / (gap + copysignf(sqrtf(gap * gap + mixed * mixed), gap));
    const float cosine = 1 / sqrtf(1 + tangent * tangent);
    const float sine = tangent * cosine;

    const float with_p = matrix->across[q];
    const float with_q = matrix->across[p];
    matrix->diagonal[p] += tangent * mixed;
    matrix->diagonal[q] -= tangent * mixed;
    matrix->across[axis] = 0;
    matrix->across[q] = cosine * with_p + sine * with_q;
    matrix->across[p] = cosine * with_q - sine * with_p;

    /* Times the quaternion of that turn, whose length does not matter until the end. */
    const float half = sine / (1 + cosine);
    const float before[4] = {rotation[0], rotation[1], rotation[2], rotation[3]};
    rotation[axis] += half * before[3];
    rotation[p] += half * before[q];
    rotation[q] -= half * before[p];
    rotation[3] -= half * before[axis];
}

static bool is_settled(const cellar_covariance *matrix) {
    return fabsf(matrix->across[0]) + fabsf(matrix->across[1]) + fabsf(matrix->across[2]) < SETTLED;
}

void cellar_splat_set_covariance(cellar_splat_values *splat, const cellar_covariance *covariance) {
    const float trace = covariance->diagonal[0] + covariance->diagonal[1] + covariance->diagonal[2];
    const float per_trace = trace > LEAST_AREA ? 1 / trace : 0;
    cellar_covariance matrix;
    for (int axis = 0; axis < 3; axis++) {
        matrix.diagonal[axis] = covariance->diagonal[axis] * per_trace;
        matrix.across[axis] = covariance->across[axis] * per_trace;
    }

    float rotation[4] = {0, 0, 0, 1};
    for (int sweep = 0; sweep < MAX_SWEEPS && !is_settled(&matrix); sweep++) {
        turn_about(0, &matrix, rotation);
        turn_about(1, &matrix, rotation);
        turn_about(2, &matrix, rotation);
    }

    const float length = sqrtf(rotation[0] * rotation[0] + rotation[1] * rotation[1] +
                               rotation[2] * rotation[2] + rotation[3] * rotation[3]);
    for (int i = 0; i < 4; i++) {
        splat->rotation[i] = rotation[i] / length;
    }
    for (int axis = 0; axis < 3; axis++) {
        splat->scale[axis] = matrix.diagonal[axis] > 0 ? sqrtf(matrix.diagonal[axis] * trace) : 0;
    }
}

/* The covariance between two directions. */
static float between(const cellar_covariance *covariance, const double *a, const double *b) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int p = (axis + 1) % 3;
        const int q = (axis + 2) % 3;
        sum += covariance->diagonal[axis] * a[axis] * b[axis];
        sum += covariance->across[axis] * (a[p] * b[q] + a[q] * b[p]);
    }
    return (float)sum;
}

cellar_splat_values cellar_splat_transform(const cellar_splat_values *splat,
                                           const cellar_affine *matrix) {
    const cellar_covariance before = cellar_splat_covariance(splat);
    const cellar_vec position = cellar_affine_apply_vec(
        matrix, (cellar_vec){{splat->position[0], splat->position[1], splat->position[2]}});
    cellar_splat_values moved = *splat;
    cellar_covariance after;
    for (int axis = 0; axis < 3; axis++) {
        moved.position[axis] = position.at[axis];
        after.diagonal[axis] = between(&before, matrix->m[axis], matrix->m[axis]);
        after.across[axis] = between(&before, matrix->m[(axis + 1) % 3], matrix->m[(axis + 2) % 3]);
    }
    cellar_splat_set_covariance(&moved, &after);
    return moved;
}

/* Thomsen's formula for an ellipsoid's surface, with an exponent of 2 in place of 1.6075: that is
 * within 16% for every shape, and needs no powers. */
float cellar_splat_area(const cellar_splat_values *splat) {
    const double ab = (double)splat->scale[0] * splat->scale[1];
    const double bc = (double)splat->scale[1] * splat->scale[2];
    const double ca = (double)splat->scale[2] * splat->scale[0];
    return (float)(sqrt(ab * ab + bc * bc + ca * ca) + LEAST_AREA);
}
