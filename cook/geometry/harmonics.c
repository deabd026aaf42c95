/* The basis is orthonormal, so a turned function's coefficients are its integrals against the
 * basis. Those are polynomials of degree 6 at most, which four Gauss-Legendre rings of seven
 * directions integrate exactly. Unlike a recurrence over rotations, that holds for mirrors too. */
#include "cook/geometry/harmonics.h"

#include <math.h>
#include <string.h>

enum { COUNT = CELLAR_HARMONICS_MAX_COEFFICIENTS, RINGS = 4, RING_DIRECTIONS = 7 };

static const double RING_HEIGHTS[RINGS] = {-0.8611363115940526, -0.3399810435848563,
                                           0.3399810435848563, 0.8611363115940526};
static const double RING_WEIGHTS[RINGS] = {0.3478548451374538, 0.6521451548625461,
                                           0.6521451548625461, 0.3478548451374538};

/* A weight this near to zero is the integration's rounding. */
static const double NEGLIGIBLE = 1e-9;

static void evaluate_basis(const double direction[3], double basis[COUNT]) {
    const double x = direction[0];
    const double y = direction[1];
    const double z = direction[2];
    const double xx = x * x;
    const double yy = y * y;
    const double zz = z * z;

    basis[0] = -0.4886025119029199 * y;
    basis[1] = 0.4886025119029199 * z;
    basis[2] = -0.4886025119029199 * x;

    basis[3] = 1.0925484305920792 * x * y;
    basis[4] = -1.0925484305920792 * y * z;
    basis[5] = 0.31539156525252005 * (2 * zz - xx - yy);
    basis[6] = -1.0925484305920792 * x * z;
    basis[7] = 0.5462742152960396 * (xx - yy);

    basis[8] = -0.5900435899266435 * y * (3 * xx - yy);
    basis[9] = 2.890611442640554 * x * y * z;
    basis[10] = -0.4570457994644658 * y * (4 * zz - xx - yy);
    basis[11] = 0.3731763325901154 * z * (2 * zz - 3 * xx - 3 * yy);
    basis[12] = -0.4570457994644658 * x * (4 * zz - xx - yy);
    basis[13] = 1.445305721320277 * z * (xx - yy);
    basis[14] = -0.5900435899266435 * x * (xx - 3 * yy);
}

static void add_direction(double sums[COUNT][COUNT], const double matrix[9],
                          const double direction[3], double weight) {
    double turned[3];
    for (size_t row = 0; row < 3; row++) {
        const double *m = &matrix[3 * row];
        turned[row] = m[0] * direction[0] + m[1] * direction[1] + m[2] * direction[2];
    }
    double before[COUNT];
    double after[COUNT];
    evaluate_basis(direction, before);
    evaluate_basis(turned, after);

    for (uint32_t band = 1; band <= CELLAR_SPLATS_MAX_DEGREE; band++) {
        const uint32_t first = cellar_harmonics_coefficients(band - 1);
        const uint32_t end = cellar_harmonics_coefficients(band);
        for (uint32_t to = first; to < end; to++) {
            for (uint32_t from = first; from < end; from++) {
                sums[to][from] += weight * after[to] * before[from];
            }
        }
    }
}

void cellar_harmonics_turn_init(cellar_harmonics_turn *turn, const double matrix[9]) {
    const double step = 2 * M_PI / RING_DIRECTIONS;
    double sums[COUNT][COUNT] = {{0}};
    for (int ring = 0; ring < RINGS; ring++) {
        const double height = RING_HEIGHTS[ring];
        const double radius = sqrt(1 - height * height);
        for (int i = 0; i < RING_DIRECTIONS; i++) {
            const double direction[3] = {radius * cos(i * step), radius * sin(i * step), height};
            add_direction(sums, matrix, direction, RING_WEIGHTS[ring] * step);
        }
    }

    turn->only_signs = true;
    for (int to = 0; to < COUNT; to++) {
        for (int from = 0; from < COUNT; from++) {
            const bool is_zero = fabs(sums[to][from]) < NEGLIGIBLE;
            turn->weights[to][from] = is_zero ? 0 : (float)sums[to][from];
            turn->only_signs &= is_zero || to == from;
        }
    }
}

static void turn_band(const cellar_harmonics_turn *turn, uint32_t band, float *values) {
    const size_t first = cellar_harmonics_coefficients(band - 1);
    const size_t end = cellar_harmonics_coefficients(band);
    float before[CELLAR_SPLATS_MAX_BAND_VALUES];
    memcpy(before, &values[3 * first], 3 * (end - first) * sizeof *before);

    for (size_t to = first; to < end; to++) {
        float sum[3] = {0};
        for (size_t from = first; from < end; from++) {
            const float weight = turn->weights[to][from];
            const float *color = &before[3 * (from - first)];
            sum[0] += weight * color[0];
            sum[1] += weight * color[1];
            sum[2] += weight * color[2];
        }
        memcpy(&values[3 * to], sum, sizeof sum);
    }
}

void cellar_harmonics_turn_apply(const cellar_harmonics_turn *turn, uint32_t degree,
                                 float *values) {
    if (!turn->only_signs) {
        for (uint32_t band = 1; band <= degree; band++) {
            turn_band(turn, band, values);
        }
        return;
    }

    const size_t count = cellar_harmonics_coefficients(degree);
    for (size_t k = 0; k < count; k++) {
        const float sign = turn->weights[k][k];
        values[3 * k] *= sign;
        values[3 * k + 1] *= sign;
        values[3 * k + 2] *= sign;
    }
}
