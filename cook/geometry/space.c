#include "cook/geometry/space.h"

#include <glib.h>

/* Roberts's R2 sequence, folded from the square onto the triangle. It starts at the centre. */
cellar_vec cellar_triangle_spread(uint32_t index) {
    const double u_turns = 1.0 / 3 + index * 0.7548776662466927;
    const double v_turns = 1.0 / 3 + index * 0.5698402909980532;
    float u = (float)(u_turns - floor(u_turns));
    float v = (float)(v_turns - floor(v_turns));
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }
    return (cellar_vec){{1 - u - v, u, v}};
}

cellar_affine cellar_affine_multiply(const cellar_affine *outer, const cellar_affine *inner) {
    cellar_affine product;
    for (int row = 0; row < 3; row++) {
        const double *m = outer->m[row];
        for (int column = 0; column < 4; column++) {
            product.m[row][column] = m[0] * inner->m[0][column] + m[1] * inner->m[1][column] +
                                     m[2] * inner->m[2][column];
        }
        product.m[row][3] += m[3];
    }
    return product;
}

static double cofactor(const cellar_affine *affine, int row, int column) {
    const double *next = affine->m[(row + 1) % 3];
    const double *last = affine->m[(row + 2) % 3];
    return next[(column + 1) % 3] * last[(column + 2) % 3] -
           next[(column + 2) % 3] * last[(column + 1) % 3];
}

double cellar_affine_determinant(const cellar_affine *affine) {
    return affine->m[0][0] * cofactor(affine, 0, 0) + affine->m[0][1] * cofactor(affine, 0, 1) +
           affine->m[0][2] * cofactor(affine, 0, 2);
}

bool cellar_affine_invert(const cellar_affine *affine, cellar_affine *out) {
    const double determinant = cellar_affine_determinant(affine);
    if (!isnormal(determinant)) {
        return false;
    }

    cellar_affine inverse = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            inverse.m[row][column] = cofactor(affine, column, row) / determinant;
            inverse.m[row][3] -= inverse.m[row][column] * affine->m[column][3];
        }
    }
    *out = inverse;
    return true;
}

cellar_affine cellar_affine_for_tangents(const cellar_affine *affine) {
    const double stretch = cellar_affine_stretch(affine);
    cellar_affine turn = {0};
    for (int row = 0; row < 3 && stretch > 0; row++) {
        for (int column = 0; column < 3; column++) {
            turn.m[row][column] = affine->m[row][column] / stretch;
        }
    }
    return turn;
}

/* Cofactors are the inverse transpose times the determinant, and exist even when that is zero. */
cellar_affine cellar_affine_for_normals(const cellar_affine *affine) {
    const double sign = cellar_affine_determinant(affine) < 0 ? -1 : 1;
    cellar_affine cofactors = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            cofactors.m[row][column] = sign * cofactor(affine, row, column);
        }
    }
    return cellar_affine_for_tangents(&cofactors);
}

/* Gershgorin's bound on the greatest eigenvalue of the columns' dot products. */
double cellar_affine_stretch(const cellar_affine *affine) {
    const double(*m)[4] = affine->m;
    double greatest = 0;
    for (int i = 0; i < 3; i++) {
        double sum = 0;
        for (int k = 0; k < 3; k++) {
            sum += fabs(m[0][i] * m[0][k] + m[1][i] * m[1][k] + m[2][i] * m[2][k]);
        }
        greatest = MAX(greatest, sum);
    }
    return sqrt(greatest);
}

bool cellar_bounds_is_empty(const cellar_bounds *bounds) {
    return bounds->min[0] > bounds->max[0];
}

void cellar_bounds_add(cellar_bounds *bounds, const cellar_bounds *other) {
    if (!cellar_bounds_is_empty(other)) {
        cellar_bounds_add_point(bounds, other->min);
        cellar_bounds_add_point(bounds, other->max);
    }
}

int cellar_bounds_longest_axis(const cellar_bounds *bounds) {
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (cellar_bounds_size(bounds, axis) > cellar_bounds_size(bounds, longest)) {
            longest = axis;
        }
    }
    return longest;
}

double cellar_bounds_extent(const cellar_bounds *bounds) {
    if (cellar_bounds_is_empty(bounds)) {
        return 0;
    }
    return cellar_bounds_size(bounds, cellar_bounds_longest_axis(bounds));
}

/* Arvo, "Transforming Axis-Aligned Bounding Boxes", Graphics Gems, 1990. */
cellar_bounds cellar_bounds_transform(const cellar_bounds *bounds, const cellar_affine *affine) {
    if (cellar_bounds_is_empty(bounds)) {
        return *bounds;
    }
    cellar_bounds moved;
    for (int row = 0; row < 3; row++) {
        moved.min[row] = affine->m[row][3];
        moved.max[row] = affine->m[row][3];
        for (int column = 0; column < 3; column++) {
            const double from_min = affine->m[row][column] * bounds->min[column];
            const double from_max = affine->m[row][column] * bounds->max[column];
            moved.min[row] += MIN(from_min, from_max);
            moved.max[row] += MAX(from_min, from_max);
        }
    }
    return moved;
}
