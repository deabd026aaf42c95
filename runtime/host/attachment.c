#include "runtime/host/attachment.h"

#include "runtime/placement.h"

#include <math.h>
#include <string.h>

/* An instance's place is a float in its cell, and so lies this close to its entity's. */
static const double ROUNDING_M = 1e-3;

static bool is_at_its_entity(const cellar_dynamic_record *entity, const double *transform) {
    bool is_there = true;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            is_there = is_there && transform[4 * row + column] == entity->linear[row][column];
        }
        is_there = is_there && fabs(transform[4 * row + 3] - entity->position[row]) < ROUNDING_M;
    }
    return is_there;
}

/* By cofactors. False if the matrix is flat. */
static bool invert(const float matrix[3][3], double out[3][3]) {
    for (int row = 0; row < 3; row++) {
        const float *below = matrix[(row + 1) % 3];
        const float *above = matrix[(row + 2) % 3];
        for (int column = 0; column < 3; column++) {
            const int right = (column + 1) % 3;
            const int left = (column + 2) % 3;
            out[column][row] =
                (double)below[right] * above[left] - (double)below[left] * above[right];
        }
    }
    const double determinant =
        matrix[0][0] * out[0][0] + matrix[0][1] * out[1][0] + matrix[0][2] * out[2][0];
    for (int i = 0; i < 9 && determinant != 0; i++) {
        out[i / 3][i % 3] /= determinant;
    }
    return determinant != 0;
}

void cellar_attachment_follow(const cellar_dynamic_record *entity, const double moved[12],
                              double transform[12]) {
    double inverse[3][3];
    if (is_at_its_entity(entity, transform) || !invert(entity->linear, inverse)) {
        memcpy(transform, moved, CELLAR_TRANSFORM_VALUES * sizeof(*transform));
        return;
    }

    double local[3][4] = {{0}};
    for (int i = 0; i < 3; i++) {
        transform[4 * i + 3] -= entity->position[i];
        for (int k = 0; k < CELLAR_TRANSFORM_VALUES; k++) {
            local[k / 4][k % 4] += inverse[k / 4][i] * transform[4 * i + k % 4];
        }
    }
    for (int row = 0; row < 3; row++) {
        const double *by = &moved[4 * row];
        for (int column = 0; column < 4; column++) {
            transform[4 * row + column] =
                by[0] * local[0][column] + by[1] * local[1][column] + by[2] * local[2][column];
        }
        transform[4 * row + 3] += by[3];
    }
}
