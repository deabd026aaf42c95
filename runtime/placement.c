#include "runtime/placement.h"

#include "formats/format.h"

#include <math.h>
#include <string.h>

/* Loose enough for a matrix that was worked out in floats. */
static const double TOLERANCE = 1e-5;

static const double IDENTITY[CELLAR_TRANSFORM_VALUES] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

static double dot_rows(const double *matrix, int a, int b) {
    return matrix[4 * a] * matrix[4 * b] + matrix[4 * a + 1] * matrix[4 * b + 1] +
           matrix[4 * a + 2] * matrix[4 * b + 2];
}

double cellar_transform_determinant(const double m[CELLAR_TRANSFORM_VALUES]) {
    return m[0] * (m[5] * m[10] - m[6] * m[9]) - m[1] * (m[4] * m[10] - m[6] * m[8]) +
           m[2] * (m[4] * m[9] - m[5] * m[8]);
}

bool cellar_placement_make(const double matrix[CELLAR_TRANSFORM_VALUES],
                           cellar_world_placement *out) {
    bool is_zero = true;
    bool is_identity = true;
    for (int i = 0; i < CELLAR_TRANSFORM_VALUES; i++) {
        is_zero = is_zero && matrix[i] == 0;
        is_identity = is_identity && matrix[i] == IDENTITY[i];
    }
    memcpy(out->matrix, is_zero ? IDENTITY : matrix, sizeof(out->matrix));
    out->is_identity = is_zero || is_identity;

    const double scale_squared = dot_rows(out->matrix, 0, 0);
    out->scale = sqrt(scale_squared);
    bool is_even = cellar_doubles_are_finite(matrix, CELLAR_TRANSFORM_VALUES) &&
                   isnormal(scale_squared) && cellar_transform_determinant(out->matrix) > 0;
    for (int i = 0; i < 9 && is_even; i++) {
        const double wanted = i / 3 == i % 3 ? 1 : 0;
        is_even = fabs(dot_rows(out->matrix, i / 3, i % 3) / scale_squared - wanted) < TOLERANCE;
    }
    return is_even;
}

bool cellar_placement_equals(const cellar_world_placement *a, const cellar_world_placement *b) {
    for (int i = 0; i < CELLAR_TRANSFORM_VALUES; i++) {
        if (a->matrix[i] != b->matrix[i]) {
            return false;
        }
    }
    return true;
}

/* The inverse of a turn is its transpose. */
void cellar_placement_vector_in(const cellar_world_placement *placement, const double vector[3],
                                double out[3]) {
    const double *m = placement->matrix;
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = (m[axis] * vector[0] + m[4 + axis] * vector[1] + m[8 + axis] * vector[2]) /
                    (placement->scale * placement->scale);
    }
}

void cellar_placement_point_in(const cellar_world_placement *placement, const double point[3],
                               double out[3]) {
    const double *m = placement->matrix;
    const double offset[3] = {point[0] - m[3], point[1] - m[7], point[2] - m[11]};
    cellar_placement_vector_in(placement, offset, out);
}

void cellar_placement_point_out(const cellar_world_placement *placement, const double point[3],
                                double out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double *row = &placement->matrix[axis * 4];
        out[axis] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    }
}

void cellar_transform_box(const double transform[CELLAR_TRANSFORM_VALUES], double min[3],
                          double max[3]) {
    const double low[3] = {min[0], min[1], min[2]};
    const double high[3] = {max[0], max[1], max[2]};
    for (int row = 0; row < 3; row++) {
        const double *m = &transform[4 * row];
        min[row] = m[3];
        max[row] = m[3];
        for (int column = 0; column < 3; column++) {
            min[row] += fmin(m[column] * low[column], m[column] * high[column]);
            max[row] += fmax(m[column] * low[column], m[column] * high[column]);
        }
    }
}

void cellar_placement_box_out(const cellar_world_placement *placement, double min[3],
                              double max[3]) {
    if (!placement->is_identity) {
        cellar_transform_box(placement->matrix, min, max);
    }
}

void cellar_placement_transform_in(const cellar_world_placement *placement,
                                   double transform[CELLAR_TRANSFORM_VALUES]) {
    for (int column = 0; column < 4 && !placement->is_identity; column++) {
        const double outer[3] = {transform[column], transform[4 + column], transform[8 + column]};
        double inner[3];
        (column < 3 ? cellar_placement_vector_in : cellar_placement_point_in)(placement, outer,
                                                                              inner);
        for (int row = 0; row < 3; row++) {
            transform[4 * row + column] = inner[row];
        }
    }
}

void cellar_placement_transform_out(const cellar_world_placement *placement,
                                    double transform[CELLAR_TRANSFORM_VALUES]) {
    if (placement->is_identity) {
        return;
    }
    double inner[CELLAR_TRANSFORM_VALUES];
    memcpy(inner, transform, sizeof(inner));
    for (int row = 0; row < 3; row++) {
        const double *m = &placement->matrix[4 * row];
        for (int column = 0; column < 4; column++) {
            transform[4 * row + column] = m[0] * inner[column] + m[1] * inner[4 + column] +
                                          m[2] * inner[8 + column] + (column == 3 ? m[3] : 0);
        }
    }
}

bool cellar_placement_is_upright(const cellar_world_placement *placement) {
    const double *m = placement->matrix;
    return m[5] > 0 && fabs(m[1]) + fabs(m[9]) < TOLERANCE * placement->scale;
}
